import json
import subprocess
import sys

import pytest

from dsai.cli import main
from dsai.coach.hints import hint
from dsai.coach.judge import SAMPLES, is_swap, rank
from dsai.coach.text import hint_text
from dsai.coach.verdicts import judge_move
from dsai.engines.base import Analysis, Candidate, Searcher
from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.game.cards import END, Move
from dsai.game.position import Position
from dsai.game.referee import Game, quick_record

QUICK = "best:nodes=200"
TABLE = """foundations 3C 2D 2H AH AS AS
turn 2
player 1
columns - / 9C / ??x2 5S 4D / ??x3 JC / ??x4 JH / ??x2 4H / ??x6 8S 7D 6S
waste QC 4S 6C 7C 5C KS
stock 16
player 2
columns QD JC / ?? 5C 4H 3S / ?? 5H / ??x2 9D 8C 7H / ??x4 4D / ??x2 8H 7C / ??x3 TD
waste QH KH 6C"""


class Scripted(Searcher):
    """Proves these wins for the plans, in this order."""

    def __init__(self, *wins, error=0.0):
        self.wins, self.error = wins, error

    def analyse(self, position, limits=None):
        pairs = zip(position.plans(), self.wins, strict=False)
        return Analysis(tuple(Candidate(plan, win, self.error, 1.0, True) for plan, win in pairs), 1, 1, 0)

    def choose(self, position, limits=None):
        return position.plans()[0][0]


def decision():
    return next(
        step.position
        for step in Game.replay(quick_record(3, "standard", ["book"] * 2, ["a", "b"])).history
        if len({plan[0] for plan in step.position.plans()}) == 3
    )


def test_every_sensible_move_is_ranked_and_the_answer_repeats():
    position = decision()
    found = hint(position)
    assert {option.move for option in found.moves} == {plan[0] for plan in position.plans()}
    wins = [option.win for option in found.moves]
    assert wins == sorted(wins, reverse=True) and 0 <= wins[-1] <= wins[0] <= 1
    assert (found.turn[0], found.samples) == (found.moves[0].move, 1)
    assert found == hint(position.text())


def test_the_order_of_the_search_is_kept_in_a_tie():
    position = decision()
    for samples in ([position], [position] * 2):
        ranking = rank(Scripted(0.6, 0.6, 0.4), samples)
        assert [candidate.plan for candidate in ranking] == position.plans()
        assert [candidate.win for candidate in ranking] == [0.6, 0.6, 0.4]


@pytest.mark.parametrize(
    ("second", "error", "close"),
    [(0.595, 0, True), (0.57, 0, False), (0.58, 0.02, True), (0.56, 0.04, False)],
)
def test_a_close_choice_is_called_close(second, error, close):
    assert hint(decision(), Scripted(0.6, second, 0.1, error=error)).close is close


@pytest.mark.parametrize("rules", ["standard", "players=3,draw=3", "mode=race", "mode=one-deck"])
def test_following_the_hints_ends_the_game_without_a_loop(rules):
    game, seen = Game(13, rules), set()
    with create_engine(QUICK) as engine:
        while not game.is_over:
            assert game.position not in seen
            seen.add(game.position)
            game.play(rank(engine, [game.position])[0].move)
    assert game.ending in ("out", "blocked")


def test_the_turn_is_what_asking_again_gives_up_to_the_next_unknown_card():
    game, longest = Game(5), 0
    with create_engine(QUICK) as engine:
        while len(game.history) < 80:
            turn = hint(game.position, engine).turn
            for move in turn:
                assert rank(engine, [game.position])[0].move == move
                step = game.play(move)
                assert not step.turned or move is turn[-1]
            assert step.turned or step.move == END or game.is_over
            longest = max(longest, len(turn))
    assert longest > 2


def test_an_incomplete_position_is_averaged_and_says_so(tmp_path, capsys):
    (file := tmp_path / "table.txt").write_text(TABLE, encoding="utf-16")
    with pytest.raises(SystemExit) as done:
        main(["hint", str(file)])
    assert not done.value.code
    assert f"averages {SAMPLES} samples" in capsys.readouterr().out


def test_an_engine_that_does_not_search_gives_its_move_without_figures():
    position = decision()
    (option,) = hint(position, "greedy").to_dict()["moves"]
    assert (Move(option["move"]), option["win"]) == (create_engine("greedy").choose(position), None)


def test_a_close_hint_names_the_fine_moves_and_explains_the_bad_one():
    found = hint(decision(), Scripted(0.6, 0.6, 0.4))
    first, second, third = found.moves
    assert [option.rating for option in found.moves] == ["best", "fine", "avoid"]
    assert (
        found.summary(found.seat)
        == f"Fine: {first.words} or {second.words}. Your chance is about 60%. Avoid: {third.words}."
    )
    assert hint_text(found).count("60.0%") == 2 and "40.0%" in hint_text(found)


@pytest.mark.parametrize("rules", ["standard", "turned=plays", "mode=race", "mode=one-deck", "players=3"])
def test_any_legal_move_can_be_asked_about_and_gets_the_tutors_figure(rules):
    game, book = Game(3, rules), create_engine("book")
    for _ in range(100):
        game.play(book.choose(game.position))
    position = max(
        (step.position for step in game.history), key=lambda each: len(each.legal_moves()) - len(each.plans())
    )
    assert len(position.legal_moves()) > len(position.plans())
    for move in position.legal_moves():
        (option,) = (each for each in hint(position, QUICK, str(move)).moves if each.move == move)
        assert option.why
        assert is_swap(position, move) or option.win == judge_move(position, move, QUICK).win


def test_a_move_that_the_search_wrote_off_gets_a_second_look():
    position = Position.parse(TABLE.replace("stock 16", "played 2C AD AH AS").replace("QH KH 6C", "QH KH 9S"))

    class Hasty(Scripted):
        def analyse(self, asked, limits=None):
            wins = [0.5 if asked != position or plan == (END,) else 0.1 for plan in asked.plans()]
            found = (Candidate(plan, win, 0, 0) for plan, win in zip(asked.plans(), wins, strict=True))
            return Analysis(tuple(sorted(found, key=lambda each: -each.win)), 1, 1, 0)

    assert rank(Hasty(), [position])[-1].win == 0.1
    assert {option.move: option.win for option in hint(position, Hasty()).moves}[Move("9S-7")] == 0.5
    assert judge_move(position, Move("9S-7"), Hasty()).cost == pytest.approx(0)


def test_a_move_that_is_not_legal_is_refused(run_dsai):
    code, _, err = run_dsai("hint", "-", "--move", "7h f", typed=TABLE)
    assert code == 2 and "no foundation shows the 6♥" in err


def test_a_finished_game_has_no_hint():
    with pytest.raises(InputError, match="the game is over, 4 to 6"):
        hint("idle 99\n" + TABLE)


def test_the_command_prints_the_agreed_json_without_heavy_imports():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "dsai", "hint", "-", "--json"],
        input=TABLE,
        capture_output=True,
        text=True,
        check=True,
    )
    answer = json.loads(ran.stdout)
    assert answer == hint(TABLE).to_dict()
    assert {"move", "win", "error", "margin", "why"} <= set(answer["moves"][0])
    assert answer["turn"][0] == answer["moves"][0]["move"]
    assert not {"numpy", "rich", "fastapi"} & set(ran.stderr.split())
