"""Worker processes that die, fail or finish."""

import multiprocessing
import os
import signal
import sys
import time
from multiprocessing.connection import Connection

import psutil
import pytest
from arena_helpers import games_in

from dsai.arena.runner import run_match
from dsai.engines.spec import create_engine
from dsai.errors import InputError

GREEDY = create_engine("greedy")


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_while_answering():
    def send_all_but_a_byte(pipe, data):
        send(pipe, data if len(data) == 4 else data[:-1])  # a long message's length goes ahead of it
        if len(data) > 4:
            die()

    send, Connection._send = Connection._send, send_all_but_a_byte


def die_before_a_child():
    runner = os.getppid()
    if os.fork() == 0:
        while psutil.pid_exists(runner) and not os.path.exists("unbroken"):
            time.sleep(0.01)
    die()


def run_out_of_memory():
    raise MemoryError


class Mortal:
    """Greedy, until its third game in a process. Of two workers with three pairs, one gets that far."""

    volatile = ("fate", "games")

    def __init__(self, fate=None):
        self.fate, self.games = fate, 0

    def new_game(self, seed):
        self.games += 1
        if self.fate and self.games == 3:
            self.fate()

    def choose(self, position):
        return GREEDY.choose(position)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
@pytest.mark.parametrize(
    ("fate", "error", "message"),
    [
        (die, InputError, "a worker process died"),
        (die_while_answering, InputError, "a worker process died"),
        (die_before_a_child, InputError, "a worker process died"),
        (run_out_of_memory, MemoryError, "in run_out_of_memory"),
    ],
)
def test_a_worker_that_fails_stops_the_event_and_it_resumes(fate, error, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"pairs": 6, "seed": 1}
    before = set(multiprocessing.active_children())
    with pytest.raises(error, match=message):
        run_match(Mortal(fate), "book", jobs=2, out=tmp_path / "run", **settings)
    assert set(multiprocessing.active_children()) <= before
    kept = games_in(tmp_path / "run")
    run_match(Mortal(), "book", out=tmp_path / "run", **settings)
    run_match(Mortal(), "book", out=tmp_path / "unbroken", **settings)
    unbroken = games_in(tmp_path / "unbroken")
    assert (kept, games_in(tmp_path / "run")) == (unbroken[: len(kept)], unbroken)


class Tidy(Mortal):
    def close(self):
        with open(os.environ["CLOSED"], "a") as file:
            print(self.games, file=file)


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_engine_is_closed_after_its_last_game(jobs, tmp_path, monkeypatch):
    monkeypatch.setenv("CLOSED", str(tmp_path / "closed"))
    run_match(Tidy, "book", pairs=3, jobs=jobs)
    assert sum(map(int, (tmp_path / "closed").read_text().split())) == 6
