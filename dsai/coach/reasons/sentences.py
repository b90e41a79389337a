"""A reason's words, kept apart from who reads them, and the cards that they name.

A seat is written `{2's}` or `{2}`, which become "your" and "you" for that seat, and "their" and "them" for
its one opponent. A card with no seat before it is the mover's. What follows a `|` is said if there is room.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from dsai.coach.lines import Played
from dsai.game.cards import CARDS, Card
from dsai.game.position import Position
from dsai.game.words import where
from dsai.text import capitalised

MOST_WORDS = 28
_USUAL_WORDS = 21  # a sentence takes on no optional part that would make it longer
_SEAT = re.compile(r"\{(\d)('s)?\}")
_CARD = re.compile(r"(?:\{(\d)'s\} )?((?:10|[2-9AJQK])[♣♦♥♠])")
_BY_NAME = {card.pretty: card for card in CARDS}


class NamedJson(TypedDict):
    seat: int
    card: str


class Named(NamedTuple):
    seat: int
    card: Card

    def to_dict(self) -> NamedJson:
        return {"seat": self.seat, "card": str(self.card)}


class PlayedJson(TypedDict):
    seat: int
    move: str


class ReasonJson(TypedDict):
    more: str
    cards: list[NamedJson]
    line: list[PlayedJson]


@dataclass(frozen=True)
class Reason:
    position: Position
    text: str  # one sentence
    detail: str = ""  # the same point from the other move's side, for whoever asks
    line: tuple[Played, ...] = ()  # play that shows it, from the move on
    theme: str | None = None

    @property
    def cards(self) -> tuple[Named, ...]:
        """Those that the sentence names, in its order."""
        mover = self.position.turn
        named = (Named(int(seat or mover), _BY_NAME[name]) for seat, name in _CARD.findall(self.text))
        return tuple(dict.fromkeys(each for each in named if where(self.position, *each)))

    @property
    def known_line(self) -> tuple[Played, ...]:
        """The line up to the move that turns a card which nobody has seen."""
        return self.line[: next((n + 1 for n, each in enumerate(self.line) if each.turned), len(self.line))]

    def sentence(self, reader: int | None) -> str:
        """For the seat that reads it. With None every seat goes by its number."""
        return self._worded(self.text, reader)

    def more(self, reader: int | None) -> str:
        return self._worded(self.detail, reader)

    def places(self, reader: int | None) -> str:
        """Where the named cards lie, for a reader who has no table to look at."""
        position = self.position
        places = (f"{card_name(position, *each)} is {where(position, *each)}." for each in self.cards)
        return " ".join(self._worded(place, reader) for place in places)

    def to_dict(self, reader: int | None) -> ReasonJson:
        return {
            "more": self.more(reader),
            "cards": [each.to_dict() for each in self.cards],
            "line": [{"seat": seat, "move": str(move)} for seat, move, _ in self.known_line],
        }

    def _worded(self, text: str, reader: int | None) -> str:
        def person(found: re.Match[str]) -> str:
            seat, owns = int(found[1]), found[2]
            if seat == reader:
                return "your" if owns else "you"
            if reader and self.position.rules.players == 2:
                return "their" if owns else "them"
            return f"player {seat}{owns or ''}"

        return capitalised(_SEAT.sub(person, text))


def whom(seat: int) -> str:
    return f"{{{seat}}}"


def whose(seat: int) -> str:
    return f"{{{seat}'s}}"


def card_name(position: Position, seat: int, card: Card) -> str:
    """With one deck a card is nobody's."""
    return f"{whose(seat) if position.rules.decks > 1 else 'the'} {card.pretty}"


def shortened(words: str) -> str:
    """A sentence with as many of its optional parts, from the first on, as it has room for."""
    said, *optional = words.split("|")
    for part in optional:
        if length(said + part) > _USUAL_WORDS:
            break
        said += part
    return f"{capitalised(said)}."


def in_full(words: str) -> str:
    return f"{capitalised(words.replace('|', ''))}."


def length(words: str) -> int:
    """The most words that any reader gets: "player 3" is two."""
    return len(words.split()) + len(_SEAT.findall(words))
