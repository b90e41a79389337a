"""Outside engines as real processes, with every fault."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from arena_helpers import DSAI, TOURNAMENTS, faulty, games_in, wait_until

from dsai.arena.runner import run_match
from dsai.engines.outside.process import Process, Silence, split_command
from dsai.errors import InputError
from dsai.game.position import Position
from dsai.game.record import read_records
from dsai.game.referee import Game

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the faults use POSIX signals")


def all_gone(file):
    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(runs(int(pid)) for pid in file.read_text().split())


def until_its_last_words(process, deadline, receive=Process.receive):
    while True:
        try:
            return receive(process, time.monotonic() + 0.01)
        except Silence:
            if "stderr: last words" in process.last_lines:
                raise


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("crash", "it crashed (SIGKILL)"),
        ("exit", "it exited with code 3"),
        ("hang", "it hung"),
        ("flood-output", "it flooded its standard output"),
        ("flood-line", "it flooded its standard output"),
        ("flood-error", "it flooded its standard error"),
        ("binary", "it sent bytes that are not UTF-8 text"),
        ("illegal", "it played the illegal move KH-F"),
        ("whole-turn", "it sent two answers to one `go`"),
        ("garbled", "its bestmove 'kh to 5' is not written like"),
    ],
)
def test_a_fault_forfeits_the_game_and_the_event_goes_on(fault, reason, tmp_path, monkeypatch):
    if fault == "hang":  # time is up once it has begun to hang, however slow the machine
        monkeypatch.setattr(Process, "receive", until_its_last_words)
    results = run_match(faulty(fault), "greedy", pairs=1, seed=1, timeout=60, out=tmp_path)
    assert (results.games, results.forfeits, results.score) == (2, 2, 0)
    for seat, game in enumerate(games_in(tmp_path), 1):
        assert (game["ending"], game["loser"], game["winners"]) == ("forfeit", seat, [3 - seat])
        assert game["reason"].startswith(reason)
        assert ("stderr: info x" if fault == "flood-error" else "stderr: last words") in game["last_lines"]
        assert all(line.isprintable() and len(line) < 400 for line in game["last_lines"])
    assert [Game.replay(record).ending for record in read_records(tmp_path / "games.jsonl")] == [
        "forfeit"
    ] * 2


def test_an_author_is_shown_the_last_words_of_the_first_forfeit(run_dsai):
    code, _, err = run_dsai("match", faulty("exit"), "greedy", "--pairs=1", "--jobs=1")
    assert (code, err.count("it exited with code 3"), err.count("stderr: last words")) == (0, 2, 1)


def test_a_person_is_told_whose_fault_ended_the_game(run_dsai):
    code, out, err = run_dsai("play", "--engine", faulty("exit"), "--deal=1", typed="end\n")
    assert (code, err) == (2, "dsai: Engine cannot go on: it exited with code 3\n")
    assert "The game is saved" in out


def test_an_engine_is_started_afresh_after_a_crash(tmp_path):
    run_match("greedy", faulty("crash-once", tmp_path / "mark"), pairs=1, seed=1, out=tmp_path)
    assert [game["ending"] == "forfeit" for game in games_in(tmp_path)] == [True, False]


def test_lines_that_the_runner_does_not_know_are_skipped(tmp_path):
    assert run_match(faulty("chatty"), "greedy", pairs=1, seed=1, evals=True, out=tmp_path).forfeits == 0
    assert set(games_in(tmp_path)[0]["evals"]) == {0.25, None}


def test_a_forfeit_can_be_replayed_and_the_log_has_its_lines(tmp_path):
    run_match(faulty("illegal"), "greedy", pairs=1, seed=1, out=tmp_path, log=tmp_path / "log")
    game = games_in(tmp_path)[0]
    assert game["position"] == str(Game.replay(read_records(tmp_path / "games.jsonl")[0]).position)
    assert subprocess.check_output(game["replay"], shell=True, text=True).endswith("bestmove KH-F\n")
    first, second = (tmp_path / "log").read_text().split("# match 1, pair 1, game 2\n")
    assert f" > position {game['position']}\n" in first and second.endswith(" < bestmove KH-F\n")


def test_a_game_that_a_pause_spoils_is_played_again(tmp_path, monkeypatch):
    def sleep_through_the_deadline(process, deadline, receive=Process.receive):
        while not (mark.exists() and not slept):
            with suppress(Silence):
                return receive(process, time.monotonic() + 0.01)
        slept.append(3600)
        raise Silence("it did not answer in time")

    mark, slept = tmp_path / "mark", []
    monkeypatch.setattr("dsai.arena.play.pauses.time", lambda: time.time() + sum(slept))
    monkeypatch.setattr(Process, "receive", sleep_through_the_deadline)
    results = run_match(faulty("stuck-once", mark), "greedy", pairs=1, seed=1)
    assert (slept, results.games, results.forfeits) == ([3600], 2, 0)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("depth=10", "'depth' must be a whole number from 1 to 9, not '10'"),
        ("depth=1.5", "must be a whole number"),
        ("depth=nan", "must be a whole number"),
        ("mood=angry", "must be one of calm, very angry"),
        ("depth", "written like style=bold"),
    ],
)
def test_an_option_is_held_to_what_the_engine_declares(option, message, run_dsai, tmp_path):
    code, _, err = run_dsai(
        "match", "greedy", faulty("listen", tmp_path / "log"), "--opponent-option", option
    )
    assert (code, message in err) == (2, True), err


@pytest.mark.skipif(not shutil.which("node"), reason="it needs Node.js")
def test_the_javascript_engines_play(tmp_path):
    manual = (TOURNAMENTS.parent / "docs/protocol.md").read_text(encoding="utf-8")
    (tmp_path / "first.js").write_text(manual.split("```js\n")[1].split("```")[0])
    first, tunable = (
        f"exec:node {shlex.quote(str(s))}" for s in (tmp_path / "first.js", TOURNAMENTS / "tunable_engine.js")
    )
    entrant = {"spec": tunable, "options": {"holdFrom": 14}}
    results = run_match(entrant, first, pairs=1, seed=1, rules="turned=plays,start=2", out=tmp_path)
    assert (results.forfeits, results.score) == (0, 1)


def test_an_engine_that_does_not_read_cannot_block_its_owner():
    process = Process(split_command(faulty("deaf").removeprefix("exec:"), None), None)
    try:
        process.send("x" * 10**6)
        assert [process.receive(time.monotonic() + 60) for _ in range(2)] == ["dsiok", "readyok"]
        with pytest.raises(Silence):
            process.receive(0)
    finally:
        process.kill()
    assert process.has_exited(0)


def test_running_out_of_time_forfeits(tmp_path):
    run_match(faulty("slow"), "greedy", pairs=1, seed=1, clock=0.02, timeout=60, out=tmp_path)
    assert [game["reason"] for game in games_in(tmp_path)] == ["it ran out of time"] * 2


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("exec:no-such-program-here", "no such program"),
        ("exec:", "needs a command"),
        ("exec:'unclosed", "no closing quotation"),
        (f"exec:{shlex.quote(__file__)}", "not executable"),
        (faulty("stillborn"), "did not start: it exited with code 1 (stderr: no weights found)"),
    ],
)
def test_an_engine_that_cannot_start_stops_the_event(spec, message, run_dsai, tmp_path):
    code, out, err = run_dsai("match", "greedy", spec, "--out", tmp_path / "run")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not (tmp_path / "run").exists()


def test_paths_with_spaces_work_and_no_shell_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my engines").mkdir()
    shutil.copy(TOURNAMENTS / "example_engine.py", "my engines/ün o.py")
    assert run_match("exec:'./my engines/ün o.py' ; touch shell", "greedy", pairs=1, seed=1).forfeits == 0
    assert not (tmp_path / "shell").exists()


def test_a_changed_program_is_another_engine(tmp_path):
    script = shutil.copy(TOURNAMENTS / "example_engine.py", tmp_path / "mine.py")
    spec = f"exec:{shlex.join([sys.executable, str(script)])}"
    run_match(spec, "greedy", pairs=1, out=tmp_path / "run")
    assert json.loads((tmp_path / "run/event.json").read_text())["engines"][0]["version"] == "Example 1"
    script.write_text(script.read_text() + "# an idea\n")
    with pytest.raises(InputError, match="engine 1's program file has changed"):
        run_match(spec, "greedy", pairs=2, out=tmp_path / "run")


@pytest.mark.parametrize(("restart", "processes"), [(False, 2), (True, 4)])
def test_what_an_engine_hears(restart, processes, tmp_path):
    entrant = {"spec": faulty("listen", tmp_path / "log"), "options": {"style": "very bold"}, "nodes": 7}
    settings = {"ms": 5, "clock": 100, "increment": 0.25, "seed": 987654321}
    run_match(entrant, "greedy", pairs=2, restart=restart, out=tmp_path, **settings)
    log = (tmp_path / "log").read_text()
    heard = [line.split(" ", 1) for line in log.splitlines()]
    assert len({pid for pid, line in heard if line == "newgame"}) == processes
    assert len({line for _, line in heard if line.startswith("setoption name seed")}) == 4
    assert "setoption name style value very bold" in log
    assert next(line for _, line in heard if line.startswith("go")) == "go nodes 7 time 100000 inc 250"
    assert str(games_in(tmp_path)[0]["deal"]) not in log
    assert "987654321" not in log
    sent = [line for _, line in heard if line.startswith(("position", "legal"))]
    assert sent[1].split()[1:] == [str(move) for move in Position.parse(sent[0][9:]).legal_moves()]


def test_an_option_that_the_engine_lacks_is_refused(tmp_path):
    with pytest.raises(InputError, match="did you mean 'style'"):
        run_match({"spec": faulty("listen", tmp_path / "log"), "options": {"stile": 1}}, "greedy")


def test_no_child_outlives_a_forfeit(tmp_path):
    engine = Process(split_command(faulty("family", tmp_path / "pids").removeprefix("exec:"), None), None)
    engine.send(f"position {Game(1).position}", "go")
    wait_until(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text())
    assert not all_gone(tmp_path / "pids")
    engine.kill()
    wait_until(lambda: all_gone(tmp_path / "pids"))


@pytest.mark.parametrize(("name", "jobs"), [("SIGKILL", 1), ("SIGKILL", 2), ("SIGINT", 2)])
def test_no_process_outlives_the_runner(name, jobs, tmp_path):
    pids = tmp_path / "pids"
    command = [
        *DSAI,
        "match",
        faulty("family", pids),
        "greedy",
        f"--jobs={jobs}",
        "--timeout=200",
        "--out=run",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True) as runner:
        try:
            wait_until(lambda: pids.exists() and pids.read_text().count("\n") == jobs)
            with pids.open("a") as file:
                print(
                    *(child.pid for child in psutil.Process(runner.pid).children(recursive=True)), file=file
                )
            # Ctrl-C goes to the whole group, and kill -9 to the runner alone.
            (os.killpg if name == "SIGINT" else os.kill)(runner.pid, signal.Signals[name])
            assert b"Traceback" not in runner.communicate(timeout=60)[1]
        finally:
            runner.kill()
    wait_until(lambda: all_gone(pids))
    assert games_in(tmp_path / "run") == []


@pytest.mark.parametrize("rules", ["standard", "players=3"])
def test_no_process_meets_a_deal_twice(rules, tmp_path):
    script = tmp_path / "spy.py"
    note = f"open({str(tmp_path / 'met')!r}, 'a').write(f'{{os.getpid()}} ')"
    script.write_text(
        f"import os, sys\nfor command, *words in map(str.split, sys.stdin):\n"
        f"    if command == 'newgame': {note}\n"
        "    if command == 'legal': move = words[-1]\n"
        "    answers = {'dsi': 'wants legal\\ndsiok', 'isready': 'readyok'}\n"
        "    print(f'bestmove {move}' if command == 'go' else answers.get(command, ''), flush=True)\n"
    )
    games = run_match(
        f"exec:{shlex.join([sys.executable, '-S', str(script)])}", "greedy", pairs=2, rules=rules
    ).games
    processes = (tmp_path / "met").read_text().split()
    assert len(set(processes[: games // 2])) == len(set(processes[games // 2 :])) == games // 2
    assert rules != "standard" or len(set(processes)) == 2  # and none was started again


def test_an_endless_command_is_refused_at_once(run_dsai):
    code, _, err = run_dsai("check-engine", "x" * 10**6)
    assert code == 2 and "at most 65,536 characters" in err
