"""Following a game with real cards. Its moves, undo and hints take the same routes as any game's."""

from typing import TypedDict

from dsai.errors import InputError
from dsai.game.cards import Card
from dsai.game.opening import Opening
from dsai.game.referee import Game
from dsai.game.rules import Rules
from dsai.game.sketch import Sketch
from dsai.session.entries import deal
from dsai.session.real import RealSession
from dsai.session.seats import Seat
from dsai.session.session import Header, Session
from dsai.session.view import AskingJson
from dsai.web.routes import Call, GameJson, route
from dsai.web.routes.games import start


class FirstCardsJson(TypedDict):
    asking: AskingJson


class CorrectionJson(TypedDict):
    value: str
    words: str


class CorrectionsJson(TypedDict):
    choices: list[CorrectionJson]


@route("POST", "follow")
def follow(
    call: Call,
    seats: list[Seat],
    rules: str = "standard",
    cards: list[Card] | None = None,
    position: str | None = None,
    id: str | None = None,
    replaces: str | None = None,
) -> GameJson | FirstCardsJson:
    """Takes `rules` and the first `cards` in the order shown, or a written `position`."""
    first = deal(Rules.parse(rules), cards or []) if position is None else Sketch.parse(position)
    if first.rules.mode == "race" and any(seat.is_computer for seat in seats):
        raise InputError("the computer cannot keep up with a race on a real table")
    if isinstance(first, Opening):
        choices = [str(card) for card in first.unseen()]
        return {"asking": {"seat": first.seat, "place": first.column or "cut", "choices": choices}}
    return start(call, RealSession(Game.at_table(first), Header(seats, secret=False)), id, replaces)


@route("POST", "games/ID/reveal")
def reveal(call: Call, revision: int, card: Card) -> GameJson:
    return call.act(lambda session: _real(session).reveal(call.caller(revision), card))


@route("POST", "games/ID/correct")
def correct(call: Call, revision: int, entry: int, value: str | None, rest: bool = False) -> GameJson:
    """Plays on from that entry, from 0. A null `value` drops it, and with `rest` all after it."""
    return call.act(lambda session: _real(session).correct(call.caller(revision), entry, value, rest))


@route("POST", "games/ID/choices")
def choices(call: Call, entry: int) -> CorrectionsJson:
    """What the entry could be corrected to."""
    with call.host.open(call.name) as session:
        return {"choices": [{"value": str(c.value), "words": c.words} for c in _real(session).choices(entry)]}


def _real(session: Session) -> RealSession:
    if not isinstance(session, RealSession):
        raise InputError("only in a game with real cards are the cards entered by hand")
    return session
