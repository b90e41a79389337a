"""The hint, the tutor, the bar, the graph and luck agree. In these endings the right values are proved."""

import re

import pytest

from dsai.coach.hints import hint
from dsai.coach.judge import chances, outcome
from dsai.coach.luck import luck_of
from dsai.coach.text import hint_text
from dsai.coach.verdicts import judge_move
from dsai.engines.base import Candidate
from dsai.game.cards import END, Move
from dsai.game.referee import Game, quick_record


def steps(deal):
    return Game.replay(quick_record(deal, "standard", ["book", "greedy"], ["a", "b"])).history


def test_the_bar_sees_a_win_that_the_hint_sees():
    position = next(
        s.position for s in steps(139) if (s.seat, s.position.scores) == (1, (33, 37)) and s.position.idle[0]
    )
    best = hint(position).moves[0]
    assert (chances(position), best.win, best.exact, best.outcome) == ((1, 0), 1, True, "wins")


def test_a_move_that_keeps_a_forced_win_costs_nothing():
    position, _, move, *_ = steps(815)[231]
    verdict = judge_move(position, move)
    assert (move, verdict.win, verdict.cost, verdict.exact) == (Move("KC-F"), 1, 0, True)


def test_a_move_that_throws_a_forced_win_away_is_a_blunder_in_every_view():
    position, seat, move, *_ = steps(815)[233]
    verdict, found = judge_move(position, move), hint(position)
    assert (verdict.grade, verdict.cost, verdict.best) == ("blunder", 0.5, END)
    assert re.fullmatch(r"Sending the K♦ up draws.* \d+ to \d+; ending the turn wins\.", verdict.lesson)
    moves = found.to_dict()["moves"]
    assert [(each["win"], each["exact"], each["outcome"]) for each in moves] == [
        (1, True, "wins"),
        (0.5, True, "draws"),
    ]
    assert "wins" in hint_text(found) and "draws" in hint_text(found)
    assert chances(position)[seat - 1] == 1


def test_the_luck_of_a_card_accounts_for_the_jump_after_it():
    step, following = steps(49)[157:159]
    before, after = judge_move(step.position, step.move).win, hint(following.position).moves[0].win
    (luck,) = luck_of(157, step)
    assert (step.seat, following.seat) == (1, 1) and after - before > 0.3
    assert luck.gains[0] == pytest.approx(after - before, abs=0.2)


def test_an_exact_half_is_not_called_a_draw_while_cards_could_decide():
    assert outcome(Candidate((END,), 0.5, 0, 0, exact=True), Game(13, "aces=free").position) is None
