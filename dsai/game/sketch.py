"""A position that may leave open whose cards are on the foundations."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from dsai.game.cards import Card, Move
from dsai.game.ownership import Ownership, Way
from dsai.game.position import Position
from dsai.game.reading import read_table
from dsai.game.rules import Rules


@dataclass(frozen=True)
class Sketch:
    """What someone copied from a table. It stands for one position, or for several that look alike."""

    example: Position  # one that fits. All of them have the same moves, scores and cards in sight
    ownership: Ownership | None = None  # None where there is only that one

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises InputError with the line and the cause."""
        rules, layouts, ownership, counters = read_table(text)
        example = Position.build(rules, layouts, ownership.example, *counters)
        return cls(example, None if ownership.is_settled else ownership)

    @property
    def rules(self) -> Rules:
        return self.example.rules

    @property
    def is_complete(self) -> bool:
        """Whether it stands for one position. With one deck it is no matter who put which card up."""
        return self.ownership is None or self.rules.decks == 1 or self.ownership.is_settled

    def legal_moves(self) -> list[Move]:
        return self.example.legal_moves()

    def played(self, seat: int) -> tuple[Card, ...]:
        """The cards on the foundations that are surely this seat's."""
        return tuple(card for card in self.example.played(seat) if card not in self._doubts[seat - 1])

    def unseen(self, seat: int) -> tuple[Card, ...]:
        """The cards that may yet come to light in a seat's layout."""
        return tuple(
            sorted({*self.example.unseen(seat), *(() if self.is_complete else self._doubts[seat - 1])})
        )

    def without(self, seat: int, card: Card) -> "Sketch":
        """Once a seat has turned one of its `unseen` cards, and so cannot have played it."""
        if not (ownership := self.ownership and self.ownership.without(seat - 1, card)):
            return self
        guessed_wrong = card in self.example.played(seat)
        return Sketch(self._position(ownership.example) if guessed_wrong else self.example, ownership)

    def samples(self, most: int, seed: int = 0) -> list[Position]:
        """All the positions that fit or, if there are more than `most`, that many drawn at random."""
        if self.ownership is None or self.is_complete:
            return [self.example]
        return [self._position(way) for way in self.ownership.samples(most, seed)]

    def text(self, separator: str = "\n") -> str:
        """The written form, with `??` for each played card that may be another player's."""
        return self.example._text(self.played, separator)

    def __str__(self) -> str:
        return self.text("; ")

    def _position(self, way: Way) -> Position:
        rules, layouts, _, *counters = self.example._parts()
        return Position.build(rules, layouts, way, *counters)

    @cached_property
    def _doubts(self) -> list[set[Card]]:
        """For each seat, the cards that the example says it played, though it need not have."""
        owners = self.ownership
        return [
            {card for card in self.example.played(seat) if owners and owners.without(seat - 1, card)}
            for seat in self.rules.seats
        ]
