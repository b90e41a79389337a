"""Reasons teach the right lesson, and what they say of a position is checked by other means."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from dsai.coach.judge import rank, value_of
from dsai.coach.lines import Branch
from dsai.coach.reasons import compare
from dsai.engines.base import Candidate
from dsai.engines.spec import create_engine
from dsai.game.cards import CARDS, Move
from dsai.game.position import Position
from dsai.game.referee import Game

LESSONS, CLAIMS = (
    [json.loads(line) for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()]
    for name in ("lessons.jsonl", "claims.jsonl")
)
BY_NAME = {card.pretty: card for card in CARDS}
CARD = "((?:10|[2-9AJQK])[♣♦♥♠])"
JUDGE = create_engine("best:nodes=300")


@cache
def reason_for(position, *moves):
    values = tuple(value_of(JUDGE, [position], move, rank(JUDGE, [position])) for move in moves)
    return compare(*(Branch(JUDGE, position, value.plan) for value in values), values)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson["theme"])
def test_a_reason_names_the_card_that_matters(lesson):
    reason = reason_for(Position.parse(lesson["position"]), Move(lesson["better"]), Move(lesson["worse"]))
    assert reason.theme == lesson["theme"]
    assert all(lesson["names"] in text for text in (reason.merit, reason.fault, reason.lesson))


@pytest.mark.parametrize("case", CLAIMS, ids=lambda case: case["kind"])
def test_a_reason_says_what_holds_and_not_what_only_seems_to(case):
    lesson = reason_for(Position.parse(case["position"]), Move(case["better"]), Move(case["worse"])).lesson
    assert re.search(case["says"], lesson)
    assert not re.search(case["never"], lesson)


def test_a_lesson_says_first_what_was_wrong():
    lesson = reason_for(Position.parse(LESSONS[0]["position"]), Move("end"), Move("4H-F")).lesson
    assert re.match(r"Sending the 4♥ up opens the foundation to their 5♥ .*\. Ending the turn holds", lesson)


def test_a_step_needs_only_the_moves_that_it_could_not_do_without():
    position = Position.parse(CLAIMS[-1]["position"])
    branch = Branch(JUDGE, position, (Move("5D-F"),), tuple(map(Move, ["5D-F", "8H-F", "9H-F", "end"])))
    assert [str(step.move) for step in branch.needs(branch.steps[2])] == ["8H-F", "9H-F"]
    assert [branch.follows(step) for step in branch.steps] == [True, False, False]


def test_with_no_story_a_reason_says_what_each_move_gains_and_gives_up(monkeypatch):
    monkeypatch.setattr("dsai.coach.reasons.main_finding", lambda *_: None)
    case = next(case for case in CLAIMS if case["kind"] == "a place that could be taken now is a choice")
    reason = reason_for.__wrapped__(Position.parse(case["position"]), Move("end"), Move("KH-1"))
    assert reason.theme is None
    assert reason.merit.startswith("keeps the place in an empty column open for ")
    assert reason.fault.startswith("turns a face-down card, but gives up the place in an empty column")


def test_the_lines_begin_with_the_play_that_the_search_expects():
    position = Position.parse(next(case for case in CLAIMS if case["worse"] == "KH-1")["position"])
    line = tuple(map(Move, ["end", "end", "KH-1"]))
    branch = Branch.of(JUDGE, position, Candidate(line[:1], 0.5, 0, 0, line=line))
    assert branch.line(0).steps[:3] == [(2, line[0]), (1, line[1]), (2, line[2])]


def check_place(layout, card, place):
    if found := re.fullmatch(
        rf"(last )?in column (\d)(?:, on (\d) face-down cards?)?(?:, under the {CARD})?", place
    ):
        hidden, run = layout.columns[int(found[2]) - 1]
        above = run[run.index(card) + 1 :]
        assert (not above, above[0].pretty if above else None) == (bool(found[1]), found[4])
        assert int(found[3] or 0) == hidden * (run[0] == card)
    elif "stock" in place:
        assert layout.stock.index(card) == int(re.sub(r"\D", "", place) or 0)
    else:
        depth = layout.waste[::-1].index(card)
        assert depth == 0 if place == "on top of the waste" else depth > 0
        assert "just under" not in place or (
            f"just under the {layout.waste[-1].pretty}" in place and depth == 1
        )


def check(position, reason):
    """Returns the kinds of claim that were checked."""
    mover, seats, text = position.turn, position.rules.seats, reason.lesson
    seen = {card for seat in seats for card in CARDS if card not in position.unseen(seat)}
    assert {BY_NAME[name] for name in re.findall(CARD, text)} <= seen
    for whose, name, place in re.findall(rf"(your|the|their|player \d's) {CARD} \((.*?)\)", text):
        seat = mover if whose in ("your", "the") else 3 - mover if whose == "their" else int(whose[7])
        if re.fullmatch(r"ready to go up|\d cards? short of going up", place):
            card, short = BY_NAME[name], int(re.sub(r"\D", "", place) or 0)
            wanted = [position.can_go_up(each) for each in CARDS[card::-4]]
            assert wanted.index(True) == short
        elif not place.startswith(("their own", "player")):
            check_place(position.layout(seat), BY_NAME[name], place)
        yield "place"
    assert not re.search(r"(they get|rival gets) (no|[\d.]+ fewer)", text)  # told only to bear out a gift
    tops = position.foundations
    if found := re.search(rf"{CARD} has nothing to go on", text):
        assert CARDS[BY_NAME[found[1]] - 4] not in tops
        yield "held"
    if found := re.search(
        rf"(?:keeps the place on|frees) the {CARD} (?:as a place )?for (?:your|the) {CARD}", text
    ):
        under, card = map(BY_NAME.get, found.groups())
        assert (under.rank, under.is_red) == (card.rank + 1, not card.is_red)
        assert any(under in run for _, run in position.layout(mover).columns)
        yield "kept"
    if found := re.search(rf"makes a place on the {CARD} for (?:your|the) {CARD}", text):
        under, card = map(BY_NAME.get, found.groups())
        assert (under.rank, under.is_red) == (card.rank + 1, not card.is_red)
        assert not position.fits(card, mover)
        yield "made"
    if found := re.search(r"you lead (\d+) to (\d+)", text, re.IGNORECASE):
        assert sorted(position.scores)[:-3:-1] == [position.scores[mover - 1], int(found[2])]


def test_what_reasons_say_of_the_position_is_true(monkeypatch):
    monkeypatch.setattr("dsai.coach.lines.DEALS", 16)
    checked, book = Counter(), create_engine("book")
    for deal, rules in enumerate(
        ["standard"] * 3 + ["turned=plays", "players=3,draw=3", "mode=race", "mode=one-deck"]
    ):
        game, compared = Game(deal, rules), 0
        while not game.is_over and compared < 5:
            position = game.position
            if len(game.history) > 30 and len(ranking := rank(JUDGE, [position])) > 1:
                best, worst = ranking[0], ranking[-1]
                if best.win - worst.win > 0.02:
                    compared += 1
                    checked.update(check(position, reason_for(position, best.move, worst.move)))
            game.play(book.choose(position))
    monkeypatch.undo()
    for case in *LESSONS, *CLAIMS:
        position = Position.parse(case["position"])
        checked.update(check(position, reason_for(position, Move(case["better"]), Move(case["worse"]))))
    assert set(checked) == {"place", "held", "kept", "made"}
