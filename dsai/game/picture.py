"""A position as table.js draws it: in the browser and in reports."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict

from dsai.game.cards import SUITS, Card, Move
from dsai.game.layout import Layout
from dsai.game.position import Position


class ColumnJson(TypedDict):
    hidden: int
    cards: list[str]


LayoutJson = TypedDict(
    "LayoutJson",
    {
        "columns": list[ColumnJson],
        "waste": Annotated[list[str | None], "top card last"],
        "stock": Annotated[list[str | None], "next card first, an unknown one null"],
        "pass": int,
    },
)


class PileJson(TypedDict):
    suit: str
    owners: Annotated[list[int | None], "of its cards, null where that is open"]


class TableJson(TypedDict):
    rules: str
    mode: str
    draw: int
    passes: int | None
    turn: int
    offered: str | None
    scores: list[int]
    done: list[int]
    layouts: list[LayoutJson]
    piles: list[PileJson]


class Piles:
    """Who played each card of each foundation. A position does not say, as twin piles are alike to it."""

    def __init__(self, start: Position, moves: Iterable[tuple[int, Move]] = ()) -> None:
        self._piles: list[tuple[str, list[int]]] = [(s, []) for s in SUITS for _ in range(start.rules.decks)]
        played = [(card, seat) for seat in start.rules.seats for card in start.played(seat)]
        for card, seat in sorted(played):
            self._add(card, seat)
        for seat, move in moves:
            self.follow(seat, move)

    def follow(self, seat: int, move: Move) -> None:
        if move.card and move.goes_up:
            self._add(move.card, seat)

    def to_json(self, sure: Collection[tuple[str, int, int]] | None = None) -> list[PileJson]:
        """Where `sure` is given, an owner is None unless it has that suit, rank and seat."""
        return [
            {
                "suit": suit,
                "owners": [
                    s if sure is None or (suit, r, s) in sure else None for r, s in enumerate(seats, 1)
                ],
            }
            for suit, seats in self._piles
        ]

    def _add(self, card: Card, seat: int) -> None:
        fitting = (pile for suit, pile in self._piles if suit == card.suit and len(pile) == card.rank - 1)
        next(fitting).append(seat)


def table_frame(position: Position, piles: list[PileJson]) -> TableJson:
    """The part of a frame that the table itself needs."""
    rules = position.rules
    return {
        "rules": str(rules),
        "mode": rules.mode,
        "draw": rules.draw,
        "passes": rules.passes,
        "turn": position.turn,
        "offered": str(position.layout(position.turn).waste[-1]) if position.offered else None,
        "scores": list(position.scores),
        "done": list(position.done),
        "layouts": [_layout(position.layout(seat)) for seat in rules.seats[: rules.decks]],
        "piles": piles,
    }


class Picture(NamedTuple):
    heading: str
    view: dict[str, Any]
    words: list[tuple[str, bool]]  # the written position in pieces, each with whether it is a card


def heading(position: Position, names: Sequence[str], winners: Sequence[int]) -> str:
    return "The game is over" if winners else f"{names[position.turn - 1]} to move"


def picture(position: Position, names: Sequence[str], winners: Sequence[int] = ()) -> Picture:
    view = {"frame": table_frame(position, Piles(position).to_json()), "names": names, "winners": winners}
    pieces = enumerate(re.split(r"\b([2-9TJQKA][CDHS])\b", position.text()))
    return Picture(
        heading(position, names, winners),
        view,
        [(Card(p).pretty, True) if index % 2 else (p, False) for index, p in pieces],
    )


def _layout(layout: Layout) -> LayoutJson:
    return {
        "columns": [{"hidden": hidden, "cards": [*map(str, cards)]} for hidden, cards in layout.columns],
        "waste": _names(layout.waste),
        "stock": _names(layout.stock),
        "pass": layout.pass_number,
    }


def _names(cards: Iterable[Card | None]) -> list[str | None]:
    return [str(card) if card else None for card in cards]
