"""Reasons teach the right lesson, and what they say of a position is checked by other means."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import median

import pytest

from dsai.coach.hints import hint
from dsai.coach.judge import rank, value_of
from dsai.coach.lines import Branch, played_on
from dsai.coach.reasons.explain import compare
from dsai.coach.reasons.sentences import MOST_WORDS
from dsai.coach.verdicts import judge_move
from dsai.engines.base import Candidate
from dsai.engines.spec import create_engine
from dsai.game.cards import CARDS, END, Move
from dsai.game.position import Position
from dsai.game.referee import Game, quick_record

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


def case_reason(case):
    return reason_for(Position.parse(case["position"]), Move(case["better"]), Move(case["worse"]))


def said(reason):
    return reason.sentence(reason.position.turn)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson["theme"])
def test_a_reason_names_the_card_that_matters(lesson):
    merit, fault, *_ = case_reason(lesson)
    assert merit.theme == fault.theme == lesson["theme"]
    assert lesson["names"] in said(merit) and lesson["names"] in fault.more(fault.position.turn)


@pytest.mark.parametrize("case", CLAIMS, ids=lambda case: case["kind"])
def test_a_reason_says_what_holds_and_not_what_only_seems_to(case):
    merit, _, lesson, _ = case_reason(case)
    words = f"{said(lesson)} {said(merit)} {merit.more(merit.position.turn)}"
    assert re.search(case["says"], words)
    assert not re.search(case["never"], words)


def test_a_lesson_says_first_what_was_wrong():
    assert said(case_reason(LESSONS[0]).lesson) == (
        "Sending the 4♥ up scores a card, but opens the foundation for their 5♥. Ending the turn is better."
    )


def test_a_reason_is_told_from_the_readers_side():
    merit = case_reason(LESSONS[0]).merit
    assert [merit.sentence(reader) for reader in (1, 2, None)] == [
        f"This keeps the 4♥ back: {whose} 5♥ is waiting for it." for whose in ("their", "your", "player 2's")
    ]
    assert merit.to_dict(1)["cards"] == [{"seat": 1, "card": "4H"}, {"seat": 2, "card": "5H"}]
    assert merit.places(1).endswith("Their 5♥ is in the waste, just under the 7♥, which can go up.")


def test_the_line_shows_the_card_that_the_reason_is_about():
    line = case_reason(LESSONS[0]).fault.line
    assert (line[0][:2], line[-1][:2]) == ((1, Move("4H-F")), (2, Move("5H-F")))


@pytest.mark.parametrize("left", [1, 2])
def test_a_losing_move_is_told_by_its_result_its_score_and_the_way_out(left):
    """On the last idle turn of a player who trails and could play on."""
    told = 0
    for deal in range(30, 42):
        steps = Game.replay(quick_record(deal, "standard", ["book"] * 2, ["a", "b"])).history
        trailing = (
            position
            for position, seat, *_ in steps[60:]
            if 0 < position.scores[2 - seat] - position.scores[seat - 1] <= 2 and len(position.plans()) > 1
        )
        if not (found := next(trailing, None)):
            continue
        position = Position.parse(re.sub(r"idle \d+", f"idle {found.blocking[1] - left}", str(found)))
        mine, theirs = position.scores[position.turn - 1], position.scores[2 - position.turn]
        if (verdict := judge_move(position, END, JUDGE)).is_error:
            told += 1
            (rated,) = (each for each in hint(position, JUDGE).moves if each.move == END)
            for words in verdict.lesson, rated.why:
                assert re.search(rf"(loses|lets the game block).* {mine} to {theirs}\W+\w+ing \w", words)
    assert told >= 3


def test_a_best_move_is_not_praised_for_leaving_another_card_alone():
    best, second, *_ = hint(
        "turn 1; foundations AC 2D AH; player 1; played AC AD 2D AH;"
        "columns 2C / ?? 9H 8S 7H 6S / QC / ?? QS / ??x4 2H / ??x4 9D / ??x4 3H; waste -; player 2;"
        "columns TD / ?? TC / ??x2 6D / ??x3 2H / ??x4 3C / ??x5 KH / ??x6 6H; waste -",
        "best:nodes=3000",
    ).moves
    assert "only place for the 2♥" in best.why and "their 3♣" in second.why


def test_every_listed_move_says_what_it_does():
    game, book, whys = Game(4), create_engine("book"), []
    while len(game.history) < 60:
        whys += [each.why for each in hint(game.position, JUDGE).moves]
        game.play(book.choose(game.position))
    assert all(re.fullmatch(r"This [^.%()]+\.", why) and "as good" not in why for why in whys)
    assert len(set(whys)) > 30


def test_a_step_needs_only_the_moves_that_it_could_not_do_without():
    position = Position.parse(next(case for case in CLAIMS if "open anyway" in case["kind"])["position"])
    branch = Branch(JUDGE, position, (Move("5D-F"),), tuple(map(Move, ["5D-F", "8H-F", "9H-F", "end"])))
    assert [str(step.move) for step in branch.needs(branch.steps[2])] == ["8H-F", "9H-F"]
    assert [branch.follows(step) for step in branch.steps] == [True, False, False]


def test_with_no_point_a_reason_says_only_that_the_search_prefers_the_move(monkeypatch):
    monkeypatch.setattr("dsai.coach.reasons.explain.main_point", lambda *_: None)
    case = next(case for case in CLAIMS if case["worse"] == "KH-1")
    merit, *_ = reason_for.__wrapped__(Position.parse(case["position"]), END, Move("KH-1"))
    assert merit.theme is None and merit.line[0].move == END
    assert said(merit).endswith("the search prefers it to moving the K♥ to column 1.")


def test_the_lines_begin_with_the_play_that_the_search_expects():
    position = Position.parse(next(case for case in CLAIMS if case["worse"] == "KH-1")["position"])
    line = tuple(map(Move, ["end", "end", "KH-1"]))
    branch = Branch.of(JUDGE, position, Candidate(line[:1], 0.5, 0, 0, line=line))
    assert branch.line(0).steps[:3] == [(2, line[0]), (1, line[1]), (2, line[2])]


def check(position, contrast):
    """Returns the kinds of claim that were checked."""
    mover, seats = position.turn, position.rules.seats
    for reason in contrast.merit, contrast.fault:
        text, game = said(reason), Game.at_table(position)
        assert re.fullmatch(r"This [^.%()|{}]+\.", text)
        assert len(reason.sentence(None).split()) <= MOST_WORDS
        played_on(game, reason.line)  # raises if it cannot be
        named = {card: seat for seat, card in reason.cards}
        assert set(named) == {BY_NAME[name] for name in re.findall(CARD, text)}
        assert all(card not in position.unseen(seat) for seat, card in reason.cards)
        if found := re.search(rf"(your|their) {CARD}(?:, which| is waiting for it and) covers (\d)", text):
            columns = position.layout(mover if found[1] == "your" else 3 - mover).columns
            assert (int(found[3]), BY_NAME[found[2]]) in [(hidden, run[0]) for hidden, run in columns if run]
            yield "covers"
        if found := re.search(rf"keeps the {CARD} back: their {CARD} is waiting", text):
            held, waiting = map(BY_NAME.get, found.groups())
            assert waiting == held + 4 and not position.can_go_up(waiting)
            assert not any(waiting in run[:-1] for _, run in position.layout(3 - mover).columns)
            yield "held"
        if found := re.search(rf"your {CARD}, which is one card from going up", text):
            assert position.can_go_up(CARDS[BY_NAME[found[1]] - 4])
            yield "near"
        if found := re.search(rf"the {CARD}(?: down as a place|, saving it) for your {CARD}", text):
            under, card = map(BY_NAME.get, found.groups())
            assert (under.rank, under.is_red) == (card.rank + 1, not card.is_red)
            assert any(under in run for _, run in position.layout(mover).columns)
            yield "kept"
        if found := re.search(rf"This makes a place for your {CARD}", text):
            assert not position.fits(BY_NAME[found[1]], mover)
            yield "made"
        if found := re.search(r"your lead of (\d+) to (\d+)", text):
            others = [position.scores[seat - 1] for seat in seats if seat != mover]
            assert (position.scores[mover - 1], max(others)) == (int(found[1]), int(found[2]))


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
    assert set(checked) == {"covers", "held", "kept", "made", "near"}
    assert median(len(said(case_reason(case).merit).split()) for case in (*LESSONS, *CLAIMS)) <= 18
