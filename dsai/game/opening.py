"""The start of a game one card at a time, as a real table or a run of chance events shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from dsai.errors import InputError
from dsai.game.cards import CARDS, Card
from dsai.game.layout import COLUMNS, STOCK, Column, Layout
from dsai.game.position import Position
from dsai.game.rules import Rules

CardRows = Sequence[Sequence[Card]]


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
        cuts = [row[COLUMNS:] for row in shown]
        dealing = [seat for seat, row in enumerate(shown, 1) if len(row) < COLUMNS]
        if waiting := dealing or seats_to_cut(self.rules, cuts):
            return Opening(self.rules, shown, waiting[0])
        return opening(self.rules, [row[:COLUMNS] for row in shown], cuts)

    def __str__(self) -> str:
        rows = (" ".join(map(str, row)) or "-" for row in self.shown)
        return f"rules {self.rules}\ndealing {' / '.join(rows)}"


def seats_to_cut(rules: Rules, cuts: CardRows) -> tuple[int, ...]:
    """The seats that must still turn a card in this round of the cut, given what each has turned so far."""
    if rules.start != "cut":
        return ()
    tied, rounds = _contest(rules, cuts)
    if len(tied) == 1 or rounds == STOCK:
        return ()
    return tuple(seat for seat in tied if len(cuts[seat - 1]) == rounds)


def opening(rules: Rules, face_up: CardRows, cuts: CardRows = ()) -> Position:
    """The first position of a real table, with the starter to move. Raises InputError.

    `face_up` has the seven face-up cards of each layout, from column 1. Under `start=cut`, `cuts` has the
    cards that each seat turned, in order, and `seats_to_cut` says who must turn another.
    """
    if len(face_up) != rules.decks or any(len(cards) != COLUMNS for cards in face_up):
        raise InputError(f"the table needs seven face-up cards for each of its {rules.decks} layouts")
    cuts = cuts or [()] * rules.decks
    if len(cuts) != rules.decks or (any(cuts) and rules.start != "cut"):
        raise InputError("only under start=cut is there a cut, and then for each seat")
    if waiting := seats_to_cut(rules, cuts):
        raise InputError(f"player {waiting[0]} has still to turn a card for the cut")
    layouts = []
    for seat, (cards, cut) in enumerate(zip(face_up, cuts, strict=True), 1):
        seen = [*cards, *cut]
        if twice := next((card for card in seen if seen.count(card) > 1), None):
            raise InputError(f"player {seat} has the {twice.pretty} twice")
        if cut and seat not in _still_cutting(rules, cuts, len(cut) - 1):
            raise InputError(f"player {seat} turned more cards than the cut called for")
        columns = tuple(Column(hidden, (card,)) for hidden, card in enumerate(cards))
        layouts.append(Layout(columns, tuple(cut), (None,) * (STOCK - len(cut))))
    starter = _contest(rules, cuts if rules.start == "cut" else face_up)[0][0] if rules.mode == "turns" else 1
    return Position.build(rules, layouts, [()] * rules.players, starter)


def _still_cutting(rules: Rules, cuts: CardRows, rounds: int) -> list[int]:
    tied, played = _contest(rules, [cut[:rounds] for cut in cuts])
    return tied if len(tied) > 1 and played == rounds else []


def _contest(rules: Rules, rows: CardRows) -> tuple[list[int], int]:
    """The seats that are lowest as far as their cards go, and the number of rounds that this took.

    The core has the same rule in `choose_starter`, for numbered deals. A test holds the two equal.
    """
    tied, rounds = list(rules.seats), 0
    while len(tied) > 1 and all(len(rows[seat - 1]) > rounds for seat in tied):
        lowest = min(rows[seat - 1][rounds].rank for seat in tied)
        tied = [seat for seat in tied if rows[seat - 1][rounds].rank == lowest]
        rounds += 1
    return tied, rounds
