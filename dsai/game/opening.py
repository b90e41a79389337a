"""The start of a game one card at a time, as a real table or a run of chance events shows it."""

from dataclasses import dataclass
from typing import Self

from dsai.core import Dealer
from dsai.errors import InputError
from dsai.game.cards import CARDS, Card
from dsai.game.layout import COLUMNS
from dsai.game.position import Position
from dsai.game.rules import Rules


@dataclass(frozen=True)
class Opening:
    """The cards shown so far: of each deck, the last card of each column and then those of the cut."""

    rules: Rules
    shown: tuple[tuple[Card, ...], ...]
    seat: int = 1  # who shows the next one

    @classmethod
    def start(cls, rules: Rules) -> Self:
        return cls(rules, ((),) * rules.decks)

    @property
    def column(self) -> int | None:
        """Where the next card lies, or None in the cut."""
        shown = len(self.shown[self.seat - 1])
        return shown + 1 if shown < COLUMNS else None

    def unseen(self) -> list[Card]:
        """What the next card can be."""
        return [card for card in CARDS if card not in self.shown[self.seat - 1]]

    def reveal(self, card: Card) -> "Opening | Position":
        """Show the next card. The last one gives the first position. Raises InputError."""
        if card not in self.unseen():
            whose = f"player {self.seat} has" if self.rules.decks > 1 else "the face-up cards have"
            raise InputError(f"{whose} the {card.pretty} twice")
        shown = tuple((*row, card) if seat == self.seat else row for seat, row in enumerate(self.shown, 1))
        cuts = {seat: len(row) - COLUMNS for seat, row in enumerate(shown, 1)}
        if dealing := [seat for seat, cut in cuts.items() if cut < 0]:
            return Opening(self.rules, shown, dealing[0])
        # The core opens a deal that begins with these cards. If its cut runs past them, we need more.
        first = Position(self.rules, Dealer.showing(shown).opening(self.rules.core))
        cutting = [(cut, seat) for seat, cut in cuts.items() if cut < len(first.layout(seat).waste)]
        return Opening(self.rules, shown, min(cutting)[1]) if cutting else first

    def __str__(self) -> str:
        rows = (" ".join(map(str, row)) or "-" for row in self.shown)
        return f"rules {self.rules}\ndealing {' / '.join(rows)}"
