"""The parts of a position, as plain values."""

from typing import NamedTuple

from dsai.game.cards import Card

COLUMNS = 7
STOCK = 24  # cards dealt to it


class Column(NamedTuple):
    hidden: int
    cards: tuple[Card, ...]  # the face-up ones, bottom card first


class Layout(NamedTuple):
    """One deck's cards that are not on the foundations. None is a card that nobody knows."""

    columns: tuple[Column, ...]
    waste: tuple[Card | None, ...]  # bottom card first
    stock: tuple[Card | None, ...]  # the card that is turned next first
    pass_number: int = 1


class Due(NamedTuple):
    """A place whose card has been turned but not yet named."""

    seat: int  # whose layout; 1 in the one-deck game
    column: int | None  # None for the waste
