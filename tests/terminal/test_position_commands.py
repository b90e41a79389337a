import os
import signal
import subprocess
import sys

import pytest

from dsai._core.rules.board import Dealer
from dsai.game.referee import Game


def test_show_prints_the_written_position_and_moves_reads_it(run_dsai):
    code, text, _ = run_dsai("show", "--deal", 1, "--moves", "6S-1 ad-f", "--text")
    assert (code, text.splitlines()[:4]) == (0, ["rules standard", "turn 1", "idle 0", "foundations AD"])
    assert run_dsai("moves", "-", typed=text.encode("utf-16")).out == "4D-3\n7D-7\nend\n"
    assert run_dsai("show", "-", "--text", typed=text).out == text


@pytest.mark.parametrize("rules", ["standard", "players=3", "players=4,passes=3,mode=race", "mode=one-deck"])
@pytest.mark.parametrize("width", [40, 80, 200])
def test_the_drawn_table_fits_and_has_every_face_up_card(run_dsai, monkeypatch, rules, width):
    monkeypatch.setenv("COLUMNS", str(width))
    table = run_dsai("show", "--deal", 1, "--rules", rules).out
    position = Game(1, rules).position
    assert max(map(len, table.splitlines())) <= width and "\x1b" not in table
    for seat in position.rules.seats:
        assert all(column.cards[0].pretty in table for column in position.layout(seat).columns)


@pytest.mark.parametrize("rules", ["draw=3 passes=2", " Passes = 2, draw = 3", "draw = 3\tpasses = 2"])
def test_rule_options_may_be_parted_by_spaces(run_dsai, rules):
    assert run_dsai("show", "--deal=1", "--text", "--rules", rules).out.startswith("rules draw=3,passes=2\n")


def test_help_lists_each_command_in_a_whole_sentence(run_dsai):
    code, out, _ = run_dsai("help")
    assert (code, out) == (0, run_dsai("--help").out)
    assert "and last in all." in " ".join(out.split())
    assert run_dsai("help", "perft") == run_dsai("perft", "--help")


def test_colour_is_for_a_terminal_unless_no_color_is_set(run_dsai, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in run_dsai("show", "--deal", 1).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in run_dsai("show", "--deal", 1).out


@pytest.mark.parametrize("depth", [0, 1, 10])
def test_perft_prints_the_total_last(run_dsai, depth):
    *by_move, total = run_dsai("perft", "--deal", 1, "--depth", depth).out.splitlines()
    assert int(total) == Dealer(1).perft(Game(1).position.board, depth)
    assert len(by_move) == (4 if depth else 0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_a_deep_perft():
    script = """if True:
        import signal
        import dsai.game.perft
        from dsai.cli import main

        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)  # Ctrl-C, once it is deep in the count
        main(["perft", "--deal", "1", "--depth", "60"])
    """
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stdout) == (128 + signal.SIGINT, "")
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("show", "say which deal"),
        ("show --deal -1", "deal number must be 0 to"),
        ("show --deal 9007199254740992", "deal number must be 0 to"),
        ("show --deal seven", "'seven'"),
        ("show --deal 1 --rules drw=3", "did you mean 'draw'"),
        ("show --deal 1 --rules race", "write mode=race"),
        ("show --deal 1 --moves end,KH-F", "move 2 of --moves, 'KH-F': "),
        ("show - --deal 1", "stands for itself"),
        ("moves nowhere.txt", "cannot read the position 'nowhere.txt'"),
        ("moves -", "empty"),
        ("perft --deal 1 --depth 65", "0 to 64"),
        ("perft --deal 1 --depth -1", "0 to 64"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(run_dsai, arguments, cause):
    code, out, err = run_dsai(*arguments.split())
    assert (code, out) == (2, "")
    assert cause in err


def test_output_that_lacks_the_suit_signs_gets_their_letters():
    command = [sys.executable, "-m", "dsai", "show", "--deal", "1", "--moves", "6S-2"]
    run = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert b"the 6S" in run.stderr


def test_show_reads_a_record(run_dsai):
    games = [Game(7), Game(8)]
    for game in games:
        for _ in range(9):
            game.play(game.position.legal_moves()[0])
    records = "".join(f"{game.record().to_json()}\n" for game in games)
    assert run_dsai("show", "-", "--text", typed=records).out.strip() == games[0].position.text()
    shown = run_dsai("show", "-", "--text", "--game=2", "--after=4", typed=f"```json\n{records}```")
    assert shown.out.strip() == games[1].history[4].position.text()
    assert "--after must be 0 to 9" in run_dsai("show", "-", "--after=10", typed=records).err
    assert "--game must be 1 to 2" in run_dsai("show", "-", "--game=3", typed=records).err
