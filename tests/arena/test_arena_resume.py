"""However a run is broken or spread out, it ends with the games of an unbroken one."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from arena_helpers import DSAI, HERE, games_in, has_games, wait_until

from dsai.arena.plan.event_file import build_event
from dsai.arena.plan.schedule import Match, Pair
from dsai.arena.play.pairs import PairPlayer
from dsai.arena.play.players import Identity
from dsai.arena.runner import run_match, run_tournament
from dsai.arena.storage.folder import Folder
from dsai.errors import InputError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals or limits")


def log_of(folder):
    return (folder / "games.jsonl").read_bytes()


def unbroken(tmp_path, *engines, **settings):
    run_match(*engines, out=tmp_path / "unbroken", **settings)
    return log_of(tmp_path / "unbroken")


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_run_resumes_after_a_signal(name, tmp_path):
    command = [*DSAI, "match", "book", "greedy", "--pairs=1000000", "--jobs=2", "--out=run"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True) as runner:
        try:
            wait_until(lambda: has_games(tmp_path / "run", 4))
        finally:
            os.killpg(runner.pid, signal.Signals[name])
        errors = runner.communicate(timeout=60)[1]
    assert b"Traceback" not in errors
    assert name == "SIGKILL" or (runner.returncode == 130 and b"the same command resumes" in errors)
    pairs = log_of(tmp_path / "run").count(b"\n") // 2 + 5
    seed = run_match("book", "greedy", pairs=pairs, out=tmp_path / "run").event.seed
    assert log_of(tmp_path / "run") == unbroken(tmp_path, "book", "greedy", pairs=pairs, seed=seed)


@posix_only
def test_a_run_resumes_after_a_full_disk(tmp_path):
    import resource

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    command = [*DSAI, "match", "book", "greedy", "--pairs=20", "--seed=1", "--jobs=1", "--out=run"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, preexec_fn=fill_up)
    assert (run.returncode, len(log_of(tmp_path / "run"))) == (2, 10_000)
    assert b"the same command resumes" in run.stderr
    run_match("book", "greedy", pairs=20, out=tmp_path / "run")
    assert log_of(tmp_path / "run") == unbroken(tmp_path, "book", "greedy", pairs=20, seed=1)


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout"])
def test_a_log_cut_anywhere_resumes_to_the_same_games(kind, tmp_path):
    def run():
        return str(run_tournament(["greedy", "book", "greedy"], format=kind, pairs=2, seed=5, out=tmp_path))

    standings, whole = run(), log_of(tmp_path)
    first_line = whole.index(b"\n") + 1
    torn = [whole[:cut] for cut in (0, first_line, len(whole) // 2, len(whole) * 3 // 4, len(whole) - 1)]
    for log in [*torn, whole[:-50] + b"\n", whole[:-50] + bytes(4096), whole]:
        (tmp_path / "games.jsonl").write_bytes(log)
        assert (run(), log_of(tmp_path)) == (standings, whole)


def test_searchers_repeat_across_a_break_and_across_jobs(tmp_path):
    engines, settings = ("expectimax", "mcts"), {"nodes": 100, "seed": 1}
    before = run_match(*engines, pairs=1, out=tmp_path / "run", **settings).timings[0].decisions
    after = run_match(*engines, pairs=3, jobs=2, out=tmp_path / "run", **settings).timings[0].decisions
    results = run_match(*engines, pairs=3, out=tmp_path / "unbroken", **settings)
    assert log_of(tmp_path / "run") == log_of(tmp_path / "unbroken")
    assert 0 < before < after == results.timings[0].decisions
    assert results.forfeits == 0


def test_the_verdict_of_an_sprt_does_not_depend_on_jobs_or_on_a_break(tmp_path):
    def run(folder, **settings):
        return run_match("book", "greedy", seed=1, out=tmp_path / folder, **settings).to_dict()

    alone = run("a", sprt=(0, 20))
    assert (alone["sprt"]["verdict"], alone["games"]) == ("H1", len(games_in(tmp_path / "a")))
    assert run("b", sprt=(0, 20), pairs=alone["pairs"] - 1)["sprt"]["verdict"] is None
    assert run("b", sprt=(0, 20)) == run("b", sprt=(0, 20)) == run("c", sprt=(0, 20), jobs=2) == alone
    assert log_of(tmp_path / "a") == log_of(tmp_path / "b") == log_of(tmp_path / "c")
    assert run_match("greedy", "book", sprt=(0, 20), seed=1).trial.verdict == "H0"


def test_fewer_pairs_count_fewer_games_and_delete_none(tmp_path):
    run_match("book", "greedy", pairs=3, out=tmp_path)
    assert run_match("book", "greedy", pairs=1, out=tmp_path).games == 2
    assert len(games_in(tmp_path)) == 6


def test_one_opponent_of_a_gauntlet_can_be_extended(tmp_path):
    for folder, pairs in (("a", 1), ("a", 3), ("b", 3)):
        engines = ["book", {"spec": "greedy", "pairs": pairs}, "book"]
        run_tournament(engines, format="gauntlet", pairs=2, seed=1, out=tmp_path / folder)
    assert sorted(log_of(tmp_path / "a").splitlines()) == sorted(log_of(tmp_path / "b").splitlines())


class Versioned:
    def __init__(self, **identity):
        self.identity = {"version": "1", "weights": "abc"} | identity

    def choose(self, position):
        raise NotImplementedError


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "its setting 'seed' was '1', and is now '2'"),
        ({"rules": "draw=3"}, "its setting 'rules'"),
        ({"ms": 5}, "its setting 'ms' was unset"),
        ({"second": "book"}, "engine 2's setting 'spec' was 'greedy'"),
        ({"first": Versioned(version="2")}, "engine 1's setting 'version'"),
        ({"first": Versioned(weights="abd")}, "engine 1's weights file has changed"),
    ],
)
def test_the_folder_of_another_event_is_refused(change, message, tmp_path):
    settings = {"first": Versioned(), "second": "greedy", "pairs": 1, "seed": 1, "out": tmp_path}
    run_match(**settings)
    before = log_of(tmp_path)
    with pytest.raises(InputError, match=message):
        run_match(**settings | change)
    assert log_of(tmp_path) == before


def test_a_worker_with_other_weights_is_refused():
    player = PairPlayer(
        build_event([Versioned(), "greedy"], {"seed": 1}), [Identity(**Versioned(weights="abd").identity)]
    )
    with pytest.raises(InputError, match="differs in its weights"):
        player.play([Pair(Match(1, 1, (0, 1), 1), 1)])


def test_a_folder_in_use_is_refused(tmp_path):
    with closing(Folder(tmp_path, build_event(["book", "greedy"], {}), [Identity()] * 2)):
        run = subprocess.run(
            [*DSAI, "match", "book", "greedy", "--out", tmp_path], capture_output=True, text=True
        )
    assert run.returncode == 2
    assert "another dsai is writing it" in run.stderr


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("games.jsonl", lambda lines: [*lines[:2], b"{oops\n", *lines[3:]], "line 3: a game record is JSON"),
        ("games.jsonl", lambda lines: lines[:2] + lines, "line 3: it is not the game that the schedule has"),
        (
            "games.jsonl",
            lambda lines: [*lines[:3], lines[3].replace(b'"end"', b'"End"')],
            "line 4: .* not a move",
        ),
        ("event.json", lambda lines: [b"[]"], "must be a JSON object"),
        ("event.json", lambda lines: [b'{"format": 2}'], "newer dsai"),
        ("event.json", None, "has a games.jsonl but no event.json"),
    ],
)
def test_damage_is_named_and_nothing_is_deleted(name, spoil, message, tmp_path):
    run_match("book", "greedy", pairs=2, out=tmp_path)
    if spoil:
        (tmp_path / name).write_bytes(
            b"".join(spoil((tmp_path / name).read_bytes().splitlines(keepends=True)))
        )
    else:
        (tmp_path / name).unlink()
    before = log_of(tmp_path)
    with pytest.raises(InputError, match=message):
        run_match("book", "greedy", pairs=3, out=tmp_path)
    assert log_of(tmp_path) == before


@pytest.mark.parametrize(
    "row",
    ["[NaN, [[1, 1]]]", "[1, [[999999, 1]]]", "[1, [[1, Infinity]]]", "[1, [[1, 0]]]", "[" * 10**5],
    ids=len,
)
def test_damaged_timings_are_dropped_and_the_games_count(row, tmp_path):
    run_match("book", "greedy", pairs=1, out=tmp_path)
    (tmp_path / "timings.json").write_text(f'{{"format": 1, "engines": [{row}]}}')
    figures = run_match("book", "greedy", pairs=1, out=tmp_path).to_dict()
    assert (figures["games"], figures["engines"][0]["decisions"]) == (2, 0)


def test_the_results_stay_together_though_an_engine_changes_folder(tmp_path, monkeypatch):
    class Wanderer(Versioned):
        def new_game(self, seed):
            os.chdir(tmp_path / "elsewhere")

    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path)
    run_match(Wanderer, "greedy", pairs=1, out="run")
    assert (tmp_path / "run/results.json").exists()
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_a_folder_of_format_1_still_resumes(tmp_path):
    folder = shutil.copytree(HERE / "folder-format-1", tmp_path / "run")
    before = log_of(folder)
    results = run_match(Versioned(), Versioned(), pairs=2, out=folder)
    assert (results.games, results.event.seed, results.timings[0].decisions) == (4, 1, 2)
    assert log_of(folder).startswith(before)
    assert json.loads((folder / "results.json").read_text())["format"] == 1
