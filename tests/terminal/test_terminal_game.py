import builtins
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from dsai.coach.hints import hint
from dsai.coach.reasons.sentences import Reason
from dsai.coach.text import hint_text
from dsai.coach.verdicts import Verdict
from dsai.files import data_folder
from dsai.game.cards import END
from dsai.game.record import read_records
from dsai.game.referee import Game, quick_record
from dsai.session.saved import resume
from dsai.session.session import LOCAL
from dsai.store.disk import open_store
from dsai.terminal.screen import ERASE, Screen

AGAINST_GREEDY = ("--engine", "greedy", "--deal", 1)
# Written by the first release. Never change this file: every later release must resume it.
FROZEN = Path(__file__).parent / "save-format-1.json"


@pytest.fixture
def play(run_dsai):
    return lambda *arguments, typed=(): run_dsai(
        "play", *arguments, typed="".join(f"{line}\n" for line in typed)
    )


@pytest.fixture
def browser_games(monkeypatch):
    calls = []
    monkeypatch.setattr("dsai.web.server.serve", lambda *arguments: calls.append(arguments))
    return calls


def saved_games():
    return [each.game for each in open_store().games.history()]


def saved():
    (game,) = saved_games()
    return game.record


def saved_moves():
    return [str(move) for move in saved().moves]


@pytest.mark.parametrize(
    ("rules", "specs"),
    [
        ("standard", ["greedy", "human"]),
        ("mode=one-deck", ["human", "human"]),
        ("start=2,turned=plays", ["greedy", "human"]),
        ("players=4,draw=3,passes=1", ["human:Ann", "greedy", "human:Bo", "greedy"]),
    ],
)
def test_a_whole_game(play, monkeypatch, rules, specs):
    monkeypatch.setattr("dsai.terminal.screen.Screen.show", lambda *_: None)
    expected = quick_record(2, rules, ["greedy"] * len(specs), specs)
    steps = [step for step in Game.replay(expected).history if specs[step.seat - 1] != "greedy"]
    typed = [str(step.move).lower() for step in steps if not str(step.move).startswith("A")]
    code, out, _ = play("--deal", 2, "--rules", rules, *(f"--player={spec}" for spec in specs), typed=typed)
    assert code == 0 and "Cards up:" in out and "dsai analyze" in out
    assert (saved().scores, saved().winners, saved().ending) == (
        expected.scores,
        expected.winners,
        expected.ending,
    )


def test_it_says_why_a_move_is_illegal_and_what_the_computer_did(play):
    out = play(*AGAINST_GREEDY, typed=["6s 3", "xyzzy", "", "6♠", "end"]).out
    assert "The 6♠ cannot go on the 5♠, which takes only a red 4." in out
    assert "'xyzzy' is not a move" in out
    assert "greedy: 4♥ from column 6 onto the 5♣ in column 2, turning the A♥" in out
    assert saved_moves()[:4] == ["6S-1", "AD-F", "end", "AS-F"]


def test_help_and_the_other_things_to_look_at(play):
    out = play(*AGAINST_GREEDY, typed=["help", "moves", "rules", "cards", "text", "quit", "end"]).out
    for part in ("undo, u", "4D-3  4♦ from column 2", "An ace that can go up", "not seen yet", "stock ??x24"):
        assert part in out
    assert saved_moves() == []


def test_a_narrow_terminal_breaks_no_line_that_is_to_be_copied(play, monkeypatch, tmp_path):
    for name, value in {"FORCE_COLOR": "1", "COLUMNS": "30"}.items():
        monkeypatch.setenv(name, value)
    out = play(*AGAINST_GREEDY, typed=["text", "save", f"save {tmp_path / 'copy.json'}"]).out
    assert Game(1).position.text() in out
    assert f"dsai play {tmp_path / 'copy.json'}" in out
    assert next(open_store().games.history()).name in out


def test_a_mistyped_command_is_told_from_a_move(play):
    out = play(
        *AGAINST_GREEDY, typed=["hnt", "quit()", "undo 2", "ten of hearts", "h 10", "four of diamonds"]
    ).out
    assert [line.split()[-1] for line in out.splitlines() if "not a command" in line] == [
        "hint.",
        "quit.",
        "undo.",
    ]
    assert saved_moves() == ["4D-3"]


def test_a_hint_names_legal_moves_and_plays_none(play):
    out = play(*AGAINST_GREEDY, typed=["hint"]).out
    assert "6S-1" in out and "4D-3" in out
    assert saved_moves() == []


def test_undo_takes_back_one_choice_with_all_that_followed_it(play):
    out = play(*AGAINST_GREEDY, typed=["undo", "4d", "6s", "end", "undo", "undo"]).out
    assert "no move of yours to take back" in out
    assert saved_moves() == ["4D-3"]
    play("--resume", typed=["undo"])
    assert saved_moves() == []


def test_turning_says_why_it_stops_and_one_undo_takes_it_all_back(play):
    out = play(*AGAINST_GREEDY, typed=["turn", "turn"]).out
    assert "The score has changed, and you still have a move." in out and "You have a new move: " in out
    play("--resume", typed=["4d"])
    before = saved_moves()
    out = play("--resume", typed=["turn", "undo"]).out
    assert out.count("Took back: end the turn.") == 1 and saved_moves() == before


def test_turning_alone_brings_a_game_to_its_end(play):
    out = play("--engine", "greedy", "--deal", 2, typed=["turn"] * 200).out
    assert saved().ending == "blocked"
    assert out.count("You> ") < out.count("You: end the turn")
    assert "The game is blocked after" in out  # the last chance to move was offered


@pytest.fixture
def at_a_terminal(monkeypatch):
    monkeypatch.setattr(
        "dsai.terminal.screen.Screen.is_live", property(lambda _: True, lambda *_: None), raising=False
    )
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("LINES", "40")


def test_empty_turns_are_offered_once_and_the_choice_is_kept(play, at_a_terminal):
    out = play("--engine", "greedy", "--deal", 2, typed=["end", "y"] * 30).out
    assert out.count("go by themselves? (y/n)") == 1
    out = play("--engine", "greedy", "--deal", 2, typed=["end"] * 200).out
    assert "(y/n)" not in out and "You have a new move: " in out
    out = play("--engine", "greedy", "--deal", 2, typed=["auto", *["end"] * 20]).out
    assert "Empty turns wait for you" in out and "You have a new move" not in out


def test_a_terminal_has_its_table_drawn_in_place_and_a_pipe_does_not(play, request):
    assert "\x1b" not in play(*AGAINST_GREEDY, typed=["hint", "4d", "end"]).out
    request.getfixturevalue("at_a_terminal")
    _, *screens = play(*AGAINST_GREEDY, typed=["4d", "end"]).out.split(ERASE)
    assert len(screens) == 3 and all(screen.startswith("Foundations") for screen in screens)
    assert "greedy: " in screens[2] and all(screen.count("Foundations") == 1 for screen in screens)


@pytest.fixture
def small_window(at_a_terminal, monkeypatch):
    monkeypatch.setattr("rich.console.Console.is_terminal", True)
    monkeypatch.setattr("builtins.input", lambda prompt, read=input: print(prompt) or read())
    for name, value in {"COLUMNS": "80", "LINES": "24", "NO_COLOR": "1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(
        "dsai.terminal.screen.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True))
    )


def test_a_hint_and_refusals_leave_the_whole_table_in_the_window(play, small_window, monkeypatch):
    monkeypatch.setenv("LINES", "18")
    _, *screens = play("--engine", "greedy", "--deal", 7, typed=["hint", *["4d"] * 6]).out.split(ERASE)
    assert "Type more for the rest" in screens[1] and "to move" not in screens[1]
    for screen in screens:
        assert screen.startswith("Foundations") and "░" in screen
        assert screen[: screen.rindex("You> ")].count("\n") < 18


def test_news_that_has_no_room_is_not_lost(small_window, capsys):
    screen, news = Screen(), [f"move {n}." for n in range(40)]
    screen.say("\n".join(news))
    screen.redraw(Game(7).position, [], [])
    above, below = capsys.readouterr().out.split(ERASE)[1].split("Foundations")
    assert all(line in above + below for line in news)
    assert news[-1] in below and below.count("\n") < 24


def test_the_coachs_lines_are_broken_once_to_suit_the_window(small_window):
    advice = hint(
        (Path(__file__).parents[2] / "docs/examples/position.txt").read_text("utf-8"), "best:nodes=50"
    )
    wide, narrow = (hint_text(advice, more=True, width=width) for width in (999, Screen().width))
    assert max(map(len, narrow.split("\n"))) <= 80 < max(map(len, wide.split("\n")))
    assert narrow.split() == wide.split()


def test_resigning_is_asked_about_first(play):
    out = play(*AGAINST_GREEDY, typed=["resign", "n", "4d", "resign", "y"]).out
    assert "You resigned. greedy wins." in out
    assert (saved_moves(), saved().ending, saved().winners) == (["4D-3"], "resigned", (2,))


def test_ctrl_c_loses_nothing(play, monkeypatch):
    answers = ["4d"]

    def type_or_interrupt(prompt):
        if not answers:
            raise KeyboardInterrupt
        return answers.pop()

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "input", type_or_interrupt)
        code, out, _ = play(*AGAINST_GREEDY)
    assert code == 130 and "dsai play --resume" in out
    play("--resume", typed=["7d"])
    assert saved_moves() == ["4D-3", "7D-7"]


@pytest.mark.parametrize(
    "text",
    ["{", Game(1).record().to_json().replace('"moves": []', '"moves": ["KH-F"]')],
    ids=["cut", "illegal"],
)
def test_a_damaged_save_is_named_and_passed_over(play, text):
    play(*AGAINST_GREEDY, typed=["4d"])
    (data_folder() / "terminal").mkdir()
    (damaged := data_folder() / "terminal" / "damaged.json").write_text(text)
    assert f"{str(damaged)!r} is left where it is" in play("--resume", typed=["7d"]).err
    assert damaged.read_text() == text
    assert saved_moves() == ["4D-3", "7D-7"]


def test_a_save_of_the_first_release_is_resumed(play):
    (folder := data_folder() / "terminal").mkdir(parents=True)
    copy = Path(shutil.copy(FROZEN, folder / "2026-01-31-180000-0a1b.json"))
    code, out, _ = play("--resume")
    assert code == 0 and "Ann> " in out and "Level 1" in out
    assert copy.read_text() == FROZEN.read_text()


def test_added_keys_outlast_a_resumed_game(play, tmp_path):
    file, copy = tmp_path / "game.json", tmp_path / "copy.json"
    file.write_text(json.dumps(Game(1).record(["human", "greedy"]).to_dict() | {"event": 3}))
    play(file, typed=["4d", f"save {copy}"])
    assert saved().extra == read_records(copy)[0].extra == {"event": 3}


def test_a_copy_is_not_given_the_name_of_standard_input(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Name a file" in play(*AGAINST_GREEDY, typed=["save -"]).out
    assert not (tmp_path / "-").exists()


def test_a_users_own_file_is_changed_only_when_they_say_so(play, tmp_path):
    file = tmp_path / "my game.json"
    play(*AGAINST_GREEDY, typed=["4d", f'save "{file}"'])
    first = file.read_text()
    play(file, typed=["7d", f"save {file}", "n"])
    assert file.read_text() == first
    play(file, typed=["7d", f"save {file}", "y"])
    assert json.loads(file.read_text())["moves"] == ["4D-3", "7D-7"]


def test_a_copy_is_written_again_unasked_only_while_it_is_as_it_was_left(play, tmp_path, monkeypatch):
    file, questions = tmp_path / "copy.json", []
    answers = iter([f"save {file}", "4d", f"save {file}", "7d", f"save {file}", "n", "quit"])

    def type_while_another_writes(prompt):
        questions.append(prompt)
        if (answer := next(answers)) == "7d":
            assert json.loads(file.read_text())["moves"] == ["4D-3"]
            file.write_text("another's")
        return answer

    monkeypatch.setattr(builtins, "input", type_while_another_writes)
    play(*AGAINST_GREEDY)
    assert sum("Replace it?" in question for question in questions) == 1
    assert file.read_text() == "another's"


def test_with_nowhere_to_save_the_game_goes_on_and_is_printed(play):
    data_folder().write_text("a file is in the way")
    code, out, _ = play(*AGAINST_GREEDY, typed=["4d", "7d"])
    assert code == 0 and out.count("not being saved") == 1
    assert json.loads(out.splitlines()[-1])["moves"] == ["4D-3", "7D-7"]


def test_a_saved_game_cannot_start_a_program_or_steer_the_terminal(play, tmp_path):
    file = tmp_path / "game.json"
    file.write_text(Game(1).record(["human:\x1b[2J[red]", " exec:no-such-program"]).to_json())
    code, _, err = play(file)
    assert code == 2 and "may not start a program" in err
    code, _, err = play(file, "--engine", "")
    assert code == 2 and "unknown engine ''" in err
    code, out, _ = play(file, "--engine", "greedy")
    assert code == 0 and "?[2J[red]" in out and "\x1b" not in out


def test_an_engine_gets_a_seed_within_the_protocol_s_range(play, monkeypatch):
    seeds = []
    monkeypatch.setattr("dsai.engines.baselines.Baseline.new_game", lambda _, seed=None: seeds.append(seed))
    play(*AGAINST_GREEDY)
    assert 0 <= seeds[-1] < 2**31


def test_the_browser_is_the_default_and_takes_the_race(play, browser_games):
    play()
    play("--port", 8123, "--no-browser", "--level", 2, "--deal", 0)
    assert "browser" in play("--terminal", "--rules", "mode=race").err
    assert browser_games == [
        (None, "127.0.0.1", True, {}),
        (8123, "127.0.0.1", False, {"deal": 0, "level": "level2"}),
        (None, "127.0.0.1", True, {"rules": "mode=race"}),
    ]


def test_the_level_and_the_seat_can_be_chosen(play):
    assert "Level 1" in play("--terminal", "--level", 1, "--seat", 2, "--rules", "players=3").out
    assert saved().players == ("level1", "human", "level1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--level 7", "--level must be 1 to 6"),
        ("--port 70000", "--port must be 0 to 65535"),
        ("--terminal --seat 3", "--seat must be 1 to 2"),
        ("--engine gredy", "did you mean 'greedy'"),
        ("--level 1 --engine greedy", "one way"),
        ("--player human", "2 seats"),
        ("--engine greedy --port 8000", "for the browser"),
        ("--terminal --port 8000", "for the browser"),
        ("--engine greedy --rules mode=race", "in the browser"),
        ("--resume", "no unfinished game"),
        ("--resume --deal 3", "its own rules"),
        ("-", "standard input"),
    ],
)
def test_bad_options_exit_with_2_and_the_cause(play, browser_games, arguments, cause):
    code, out, err = play(*arguments.split())
    assert (code, out, browser_games) == (2, "", [])
    assert cause in err


def test_a_move_may_be_typed_after_the_word_move(play):
    play(*AGAINST_GREEDY, "--seat", Game(1).position.turn, typed=["move 6s to 1", "quit"])
    assert saved_moves()[0] == "6S-1"


def test_the_tutor_stops_a_mistake_before_it_is_made(play, monkeypatch):
    blunder = lambda at, move, **_: Verdict(move, 0.2, END, 0.6, Reason(at.example, ""), False)  # noqa: E731
    monkeypatch.setattr("dsai.session.tutor.judge_move", blunder)
    out = play(*AGAINST_GREEDY, "--tutor", typed=["6s", "n", "4d", "y", "tutor", "7d"]).out
    assert out.count("That looks like a blunder: it leaves you a 20% chance, where you had 60%.") == 2
    assert [(each.aid, each.first) for each in saved_games()[0].header.aided] == [("tutor", 0)]
    assert saved_moves() == ["4D-3", "7D-7"]


def test_a_series_keeps_its_score_takes_turns_to_start_and_resumes(play):
    people = ("--player=human:Ann", "--player=human:Bo", "--rules", "aces=free,start=2")
    out = play(*people, "--series", 2, typed=["resign", "y", "n"]).out
    assert "Wins: Ann 1, Bo 0." in out and "Go on with the series" in out
    out = play("--resume", typed=["y", "resign", "y", "y", "quit"]).out
    assert "Game 3 of a series to 2 wins: Ann 1, Bo 1." in out
    assert "Ann wins the series." in play("--resume", typed=["resign", "y"]).out
    records = [game.record for game in saved_games()]
    assert sorted((r.extra["series"]["game"], r.rules.start) for r in records) == [(1, 2), (2, 1), (3, 2)]
    assert "no unfinished game" in play("--resume").err


def test_a_second_window_is_told_and_erases_nothing(play, monkeypatch):
    play(*AGAINST_GREEDY)
    games = open_store().games
    ((name, game, _),) = games.history()
    (elsewhere := resume(*game)).play(LOCAL, 1, "4d")
    answers = ["quit", "7d", "6s"]

    def type_too_late(prompt):
        if len(answers) == 3:
            games.keep(name, games.text(name), elsewhere)
        return answers.pop()

    monkeypatch.setattr(builtins, "input", type_too_late)
    out = play("--resume").out
    assert "played on in another window" in out and "You: 6♠" not in out
    assert saved_moves() == ["4D-3", "7D-7"]
