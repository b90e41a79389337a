"""Moves, lists and tables in plain words."""

import unicodedata
from collections.abc import Iterable, Sequence

from dsai.game.cards import DONE, Card, Move
from dsai.game.position import Layout, Position


def describe_move(position: Position, move: Move) -> str:
    """A legal move as a phrase, such as `7♥ from the waste onto the 8♠ in column 5`."""
    layout = position.layout(position.turn)
    if (card := move.card) is None:
        return "say done" if move == DONE else _describe_end(position, layout)
    subject, source = card.pretty, "the waste"
    if column := column_of(layout, card):
        run = layout.columns[column - 1].cards
        carried = len(run) - run.index(card) - 1
        subject += f" with {counted(carried, 'card')}" if carried else ""
        source = f"column {column}"
    if move.column is None:
        return f"{subject} from {source} to a foundation"
    if cards := layout.columns[move.column - 1].cards:
        return f"{subject} from {source} onto the {cards[-1].pretty} in column {move.column}"
    return f"{subject} from {source} to the empty column {move.column}"


def column_of(layout: Layout, card: Card) -> int | None:
    """The column, from 1, in which a card lies face up."""
    return next((number for number, column in enumerate(layout.columns, 1) if card in column.cards), None)


def rank_name(rank: int) -> str:
    return {1: "ace", 11: "jack", 12: "queen", 13: "king"}.get(rank, str(rank))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(items: Iterable[object], joint: str = "and") -> str:
    """`a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def aligned(rows: Sequence[Sequence[str]], sides: str, gap: str = "  ") -> list[str]:
    """A table's lines. `sides` has `<` or `>` for each of the first columns, and the rest go to the right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        space = " " * (width - _width(cell))
        return cell + space if side == "<" else space + cell

    return [gap.join(map(padded, row, widths, sides.ljust(len(row), ">"))).rstrip() for row in rows]


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def _describe_end(position: Position, layout: Layout) -> str:
    if not layout.stock and (not layout.waste or layout.pass_number == position.rules.passes):
        return "pass"
    return "end the turn" if position.rules.mode == "turns" else "turn the stock"
