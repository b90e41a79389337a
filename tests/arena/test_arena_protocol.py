import io
import os
import shlex
import sys
from contextlib import contextmanager
from threading import Event, Thread
from types import SimpleNamespace

import pytest
from arena_helpers import DSAI, faulty, games_in

from dsai.arena.runner import run_match
from dsai.engines.base import Engine, Limits
from dsai.engines.protocol import serve
from dsai.engines.spec import create_engine
from dsai.game.cards import END
from dsai.game.referee import Game

START = Game(7).position


def answers(engine, *lines):
    requests = b"".join((line if isinstance(line, bytes) else line.encode()) + b"\r\n" for line in lines)
    serve(engine, "test", io.BytesIO(requests), output := io.BytesIO())
    return output.getvalue().decode().splitlines()


class Patient(Engine):
    """Searches until it is stopped, if its limit is long."""

    def __init__(self):
        self.stopped, self.limits = Event(), []

    def choose(self, position, limits):
        self.limits.append(limits)
        assert limits.ms != 10**6 or self.stopped.wait(60)
        return END

    def stop(self):
        self.stopped.set()


def test_a_conversation():
    lines = [
        "\ufeffdsi",
        "",
        b"\xff what?",
        "setoption name other value 1",
        "isready",
        f"position {START}",
        "go",
    ]
    said = answers(greedy := create_engine("greedy"), *lines)
    assert said[0] == "id name test"
    assert said[-3:] == ["dsiok", "readyok", f"bestmove {greedy.choose(START)}"]


def test_a_searcher_says_what_it_thinks():
    position = Game(13).position
    engine = create_engine("best:nodes=300")
    engine.choose(position)
    best = engine.last_analysis
    info, move = (
        line.split() for line in answers(create_engine("best:nodes=300"), f"position {position}", "go")
    )
    assert info[:5] == ["info", "win", f"{best.candidates[0].win:.4f}", "nodes", str(best.nodes)]
    assert info[info.index("line") + 1 :] == [str(step) for step in best.candidates[0].line]
    assert move[1] == str(best.candidates[0].line[0])


def test_an_unknown_line_changes_nothing():
    assert answers(Patient(), f"position {START}", "overlong", "go") == ["bestmove end"]


def test_limits_reach_the_engine():
    answers(
        engine := Patient(),
        f"position {START}",
        "go movetime 5 ponder nodes 6 depth 7 time 8 inc 9",
        "go",
        "go seed x",
    )
    assert engine.limits == [Limits(5, 6, 7, 8, 9), Limits(), Limits()]


@pytest.mark.parametrize("word", ["stop", "quit"])
def test_a_search_hears_isready_and_can_be_stopped(word):
    said = answers(Patient(), f"position {START}", "go movetime 1000000", "isready", word, "stop")
    assert said == ["readyok", "bestmove end"]


@pytest.mark.parametrize(
    "bad", ["position AH AH", "position", "position " + "x" * 300_000, "newgame"], ids=len
)
def test_go_never_answers_for_an_earlier_position(bad):
    said = answers(Patient(), f"position {START}", bad, "go", "isready")
    assert said[0].startswith("error ")
    assert said[-3:] == ["error `go` needs a position first", "bestmove none", "readyok"]


@pytest.mark.parametrize(
    "go", ["go nodes", "go nodes -1", "go movetime nan", "go depth " + "9" * 5000], ids=len
)
def test_a_bad_limit_is_an_error(go):
    error, move = answers(Patient(), f"position {START}", go)
    assert error.startswith(f"error {go.split()[1]} must be a whole number")
    assert move == "bestmove none"


@pytest.mark.parametrize(
    ("spec", "rules"), [("random", "passes=1,turned=plays,start=2"), ("mcts", "mode=race,draw=3")]
)
def test_an_engine_plays_the_same_games_through_the_protocol(spec, rules, tmp_path):
    for name, entrant in (("in", spec), ("out", "exec:" + shlex.join([*DSAI, "engine", spec]))):
        run_match(
            {"spec": entrant, "name": "A"},
            "greedy",
            pairs=1,
            seed=1,
            nodes=200,
            rules=rules,
            out=tmp_path / name,
        )
    assert games_in(tmp_path / "in") == games_in(tmp_path / "out")


@pytest.mark.skipif(sys.platform == "win32", reason="the faults use POSIX signals")
@pytest.mark.parametrize(
    ("fault", "complaints"),
    [
        ("stillborn", ["FAIL  answers dsi", "stderr: no weights found"]),
        ("illegal", ["FAIL  plays whole games", "illegal move KH-F", "sent: position rules standard;"]),
        ("whole-turn", ["one move, not a whole turn"]),
        ("forgetful", ["FAIL  plays after newgame"]),
        ("clinging", ["FAIL  exits on quit"]),
    ],
)
def test_the_checker_says_what_is_wrong(fault, complaints, run_dsai):
    code, out, _ = run_dsai("check-engine", faulty(fault), "--timeout", 1 if fault == "clinging" else 30)
    assert code == 1
    assert all(complaint in out for complaint in complaints), out


@pytest.mark.parametrize("rules", ["players=3,mode=race", "mode=one-deck,passes=2"])
def test_the_example_engine_passes_every_check(rules, run_dsai):
    code, out, _ = run_dsai("check-engine", faulty("sound"), "--rules", rules, "--timeout", 30)
    assert (code, out.count("ok    ")) == (0, 8), out


def test_reading_and_answering_come_out_of_the_time_for_a_move():
    engine, given = create_engine("best"), []
    search = engine._searches[0]

    def run(net, board, seed, seconds, *rest):
        given.append(seconds)
        return search.run(net, board, seed, 0, *rest)

    engine._searches = [SimpleNamespace(run=run)]
    answers(engine, f"position {Game(13).position}", "go movetime 100000", "go movetime 1")
    assert 75 < given[0] < 100
    assert given[1] == 0.00075


@contextmanager
def talking(engine):
    """Gives a function that sends lines, and then reads up to the first line with some beginning."""
    requests, sending, hearing, replies = map(open, [*os.pipe(), *os.pipe()], ["rb", "wb"] * 2, [-1, 0] * 2)
    server = Thread(target=serve, args=(engine, "test", requests, replies), daemon=True)
    server.start()

    def ask(*lines, until):
        sending.write("".join(f"{line}\n" for line in lines).encode())
        said = [hearing.readline().decode().strip()]
        while not said[-1].startswith(until):
            said.append(hearing.readline().decode().strip())
        return said

    with requests, replies, hearing:
        with sending:
            yield ask
        server.join()


def test_an_infinite_search_tells_of_its_moves_until_it_is_stopped():
    with talking(create_engine("best")) as ask:
        start = ["setoption name MultiPV value 2", f"position {Game(13).position}", "go infinite"]
        first, later = ask(*start, until="info multipv 2"), ask(until="info multipv 2")
        assert all(line.startswith("info") for line in ask("isready", until="readyok")[:-1])
        *_, best, second, move = (line.split() for line in ask("newgame", "stop", until="bestmove"))
    nodes = [int(line.split("nodes ")[1].split()[0]) for line in (first[0], later[0], " ".join(best))]
    assert nodes[0] < nodes[1] <= nodes[2]
    assert best[best.index("line") + 1] == move[1] != second[second.index("line") + 1]


@pytest.mark.parametrize("spec", ["greedy", "level3"])
def test_an_engine_that_has_finished_an_infinite_search_waits_for_stop(spec):
    with talking(create_engine(spec)) as ask:
        said = ask(f"position {START}", "go infinite", "isready", until="readyok")
        said += ask("isready", until="readyok")
        assert not [line for line in said if line.startswith("bestmove")]
        assert ask("stop", until="bestmove")[-1] == "bestmove AC-F"


@pytest.mark.parametrize(
    "meanwhile", ["newgame", "setoption name seed value 1", "go infinite", "go nodes 99999999999"]
)
@pytest.mark.parametrize("word", ["stop", "quit"])
def test_a_search_is_stopped_whatever_else_came(meanwhile, word):
    said = answers(
        create_engine("best"), f"position {Game(13).position}", "go movetime 999999999", meanwhile, word
    )
    assert sum(line.startswith("bestmove") for line in said) == 1 + meanwhile.startswith("go")


def test_a_stop_spares_the_searches_after_it_and_the_end_of_input_ends_an_infinite_one():
    lines = [f"position {Game(13).position}", "go infinite", "stop", "go nodes 30000", "go infinite"]
    said = answers(create_engine("best"), *lines)
    assert sum(line.startswith("bestmove") for line in said) == 3
    assert int(next(line for line in said if line.startswith("info win")).split()[4]) >= 30000
