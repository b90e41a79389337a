"""The picture of a position."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest
from sampling import SOME_RULES, played_game

from dsai import Game, IllegalMoveError
from dsai.web.art import generated


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_it_shows_the_face_up_cards_and_no_others_and_needs_nothing_else(rules):
    for step in played_game(2, rules).history[::40]:
        position = step.position
        layouts = [position.layout(seat) for seat in range(1, rules.decks + 1)]
        runs = [run for side in layouts for run in (*(c.cards for c in side.columns), side.waste[-3:])]
        face_up = [card.pretty for run in (position.foundations, *runs) for card in run]
        svg = position.svg(position.legal_moves())
        assert sorted(re.findall(r"<title>(\w+[♣♦♥♠])", svg)) == sorted(face_up)
        assert svg.count("rotate(") == sum(str(move) != "done" for move in position.legal_moves())
        tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(svg).iter()}
        assert tags <= {"svg", "title", "desc", "defs", "g", "path", "use"} and "var(" not in svg


def test_the_command_draws_typed_moves_and_refuses_illegal_ones(run_dsai):
    position = Game(7).position
    assert (
        unescape(run_dsai("show", "--deal=7", "--svg", "--arrow=ac up").out) == position.svg(["AC-F"]) + "\n"
    )
    assert "needs --svg" in run_dsai("show", "--deal=7", "--arrow=end").err
    assert position._repr_svg_() == position.svg()
    with pytest.raises(IllegalMoveError, match="aces go up"):
        position.svg(["end"])


def test_the_page_has_the_same_art():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "run python -m dsai.web.art"
