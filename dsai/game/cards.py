"""Cards and moves, in their written form. Both are small integers underneath, as the core has them."""

from typing import Self, SupportsIndex

from dsai import convert
from dsai.arguments import whole_number
from dsai.core import carried_by
from dsai.errors import InputError, quoted

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_SIGNS = "♣♦♥♠"
_FOUNDATION = 7


class _Code(int):
    """An integer that is shown by name, and is true even where it is 0."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return True

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self}')"

    @classmethod
    def _from(cls, value: SupportsIndex | str, codes: dict[str, int]) -> Self:
        if isinstance(value, str):
            code = codes.get(value, -1)
        elif isinstance(value, _Code) and not isinstance(value, cls):
            code = -1  # a card's number would be read as some other card's move
        else:
            code = whole_number(f"the code of a {cls.__name__.lower()}", value)
        if not 0 <= code < len(codes):
            raise InputError(f"{quoted(value)} is not a {cls.__name__.lower()}")
        return int.__new__(cls, code)


_CARD_NAMES = [rank + suit for rank in RANKS for suit in SUITS]
_CARD_CODES = {name: code for code, name in enumerate(_CARD_NAMES)}
MOVE_NAMES = [f"{card}-{place}" for card in _CARD_NAMES for place in "1234567F"] + ["end", "done"]
_MOVE_CODES = {name: code for code, name in enumerate(MOVE_NAMES)}


class Card(_Code):
    """`Card("7H")`. Raises InputError for anything but the written form or a code from 0 to 51."""

    __slots__ = ()

    def __new__(cls, value: SupportsIndex | str) -> Self:
        return cls._from(value, _CARD_CODES)

    def __str__(self) -> str:
        return _CARD_NAMES[self]

    @property
    def rank(self) -> int:
        """1 for an ace to 13 for a king."""
        return self // 4 + 1

    @property
    def suit(self) -> str:
        """C, D, H or S."""
        return SUITS[self % 4]

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"

    @property
    def pretty(self) -> str:
        """As people write it: `10♥`."""
        return RANKS[self // 4].replace("T", "10") + SUIT_SIGNS[self % 4]


class Move(_Code):
    """`Move("7H-5")`, `Move("7H-F")`, `Move("end")`, or in a race `Move("done")`.

    Raises InputError for anything but the written form or a code from 0 to 417.
    """

    __slots__ = ()

    def __new__(cls, value: SupportsIndex | str) -> Self:
        return cls._from(value, _MOVE_CODES)

    def __str__(self) -> str:
        return MOVE_NAMES[self]

    @property
    def card(self) -> Card | None:
        """None for `end` and `done`."""
        return CARDS[self // 8] if self < END else None

    @property
    def column(self) -> int | None:
        """The column that the card goes to, from 1, if it goes to one."""
        return self % 8 + 1 if self < END and not self.goes_up else None

    @property
    def goes_up(self) -> bool:
        """Whether the card goes to a foundation."""
        return self % 8 == _FOUNDATION


CARDS = tuple(Card(code) for code in range(len(_CARD_NAMES)))
MOVES = tuple(Move(code) for code in range(len(MOVE_NAMES)))
END, DONE = MOVES[-2:]


def card_of(rank: int, suit: str) -> Card:
    return CARDS[4 * (rank - 1) + SUITS.index(suit)]


def goes_on(card: Card, under: Card) -> bool:
    """Whether one card may lie on another in a column."""
    return card in carried_by(under)


def by_suit(card: Card) -> tuple[str, int]:
    """A sort key for the written order: by suit, and then by rank."""
    return card.suit, card.rank


convert.register(Card, Card, str)
convert.register(Move, Move, str)
