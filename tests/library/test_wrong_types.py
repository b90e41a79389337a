"""A caller who passes the wrong kind of thing is told so, and nothing is silently misread."""

import json

import numpy as np
import pytest

import dsai
from dsai import Card, Game, InputError, Move, Position, Record, Rules

GAME = Game(13)
POSITION = GAME.position
MISTAKES = {
    "a card as a move": (lambda: Move(Card("7H")), "'7H' is not a move"),
    "a card played": (lambda: Game(13).play(Card("7H")), "'7H' is not a move"),
    "a move as a card": (lambda: Card(Move("AC-F")), "not a card"),
    "a truth as a move": (lambda: Move(True), "whole number"),
    "an array as a move": (lambda: Move(np.array([416])), "whole number"),
    "text as a seat": (lambda: POSITION.layout("1"), "whole number"),
    "text as the mover": (lambda: Game(13).play("end", seat="1"), "whole number"),
    "text as a rule's number": (lambda: Rules(players="3"), "write players=3"),
    "a number as names": (lambda: GAME.record(3), "names of 2 players"),
    "a game to hint": (lambda: dsai.hint(GAME), "game.position"),
    "a game to review": (lambda: dsai.review(GAME), "game.record"),
    "an engine to review": (lambda: dsai.review(GAME.record(), dsai.create_engine("best")), "spec"),
    "a dict to replay": (lambda: Game.replay(GAME.record().to_dict()), "expected a Record"),
    "text at a table": (lambda: Game.at_table(str(POSITION)), "expected a Position"),
    "no position": (lambda: Position.parse(None), "text of a position"),
    "no record": (lambda: Record.parse(None), "text of a record"),
    "no file": (lambda: dsai.read_records(None), "name of a file"),
    "no spec": (lambda: dsai.create_engine(None), "engine's spec"),
    "a number as an engine": (lambda: dsai.hint(POSITION, 3), "method choose"),
    "a game to a searcher": (lambda: dsai.create_engine("best").choose(GAME), "game.position"),
    "a game to a baseline": (lambda: dsai.create_engine("greedy").choose(GAME), "game.position"),
    "a number as limits": (lambda: dsai.create_engine("best").analyse(POSITION, 100), "dsai.Limits"),
    "text as a limit": (lambda: dsai.Limits(ms="5"), "ms must be a number"),
    "a limit that is never reached": (lambda: dsai.Limits(ms=float("nan")), "ms must be a number"),
    "no engines": (lambda: dsai.run_tournament(None), "list of engines"),
    "a format for a match": (lambda: dsai.run_match("book", "greedy", format="swiss"), "run_tournament"),
    "a number as a folder": (lambda: dsai.run_match("book", "greedy", out=3), "name of a file"),
}


@pytest.mark.parametrize(("mistake", "message"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_gets_a_message(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_numpys_integers_are_integers():
    assert str(Rules(players=np.int64(3), draw=np.uint8(3))) == "players=3,draw=3"
    assert POSITION.after(np.int64(416)) == POSITION.after("end")
    assert POSITION.layout(np.int64(2)) == POSITION.layout(2)
    assert dsai.create_engine("best").analyse(POSITION, dsai.Limits(nodes=1e2)).nodes >= 100
    settings = dict.fromkeys(("pairs", "seed", "jobs"), np.int64(1))
    assert json.dumps(dsai.run_match("book", "greedy", **settings).to_dict()["event"]["seed"]) == "1"


def test_a_notebook_shows_a_resigned_game_as_over():
    game = Game(13)
    game.resign(1)
    assert "The game is over" in game._repr_svg_()
