"""A position as one SVG picture, which needs no script, font or other file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import atan2, degrees, dist
from typing import SupportsIndex

from dsai.game import art
from dsai.game.cards import END, RANKS, SUITS, Card, Move
from dsai.game.picture import heading
from dsai.game.position import Position
from dsai.game.typed import legal_move

_Point = tuple[float, float]
_WIDTH, _HEIGHT, _PITCH, _MARGIN = 100, 140, 112, 24  # of a card, from one to the next, and round the table
_UNDER_HIDDEN, _UNDER_OPEN, _FAN = 14, 37, 40  # how much shows of a covered card
_SIDE = 7 * _PITCH + 2 * _MARGIN  # of one layout
_FELT, _PALE, _GOLD = "#14573f", "#cfe6d8", "#ffc83d"
_DIGITS = art.RANK_STROKES | {"0": art.ring(7.5, 11, 6.5, 11), "1": "M4 3.5 9 0v22"}
_PAINTS = {selector.rpartition(".")[2]: paint for selector, paint in art.PAINTS.items()}
_CARD = (
    f'<path d="{art.box(0, 0, _WIDTH, _HEIGHT, 9)}" fill="{art.PAPER}" stroke="#0b2e22" stroke-width="1.2"/>'
)
_ROUND = 'stroke-linecap="round" stroke-linejoin="round"'


def draw(position: Position, arrows: Iterable[SupportsIndex | str], winners: Sequence[int]) -> str:
    """Raises InputError for an arrow that is no legal move."""
    moves = [legal_move(position, move) for move in ([arrows] if isinstance(arrows, str) else arrows)]
    table, rules = _Table(position, winners), position.rules
    for rank, move in reversed(list(enumerate(moves))):
        if ends := table.ends_of(move):
            table.parts.append(_arrow(*ends, _GOLD if rank == 0 else "#6cc5ff"))
    backs = (
        f'<g id="dsai-back-{seat}">{_CARD}{_painted(art.back(seat), art.SEAT_COLOURS[seat - 1])}</g>'
        for seat in rules.seats[: rules.decks]
    )
    width, height = table.width, table.bottom + _MARGIN
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'viewBox="0 0 {width} {height}" width="{round(0.55 * width)}" height="{round(0.55 * height)}">'
        f"<title>{heading(position, [f'Player {seat}' for seat in rules.seats], winners)}</title>"
        f"<desc>{position}</desc><defs>{''.join(backs)}</defs>"
        f'<path d="{art.box(0, 0, width, height, 16)}" fill="{_FELT}"/>{"".join(table.parts)}</svg>'
    )


class _Table:
    """The foundations lie at the top, and below them the layouts, two abreast."""

    def __init__(self, position: Position, winners: Sequence[int]) -> None:
        self._position, self._winners = position, winners
        self.parts: list[str] = []
        self.width, self.bottom = _SIDE * min(position.rules.decks, 2), _MARGIN + _HEIGHT
        # Where the mover's moves begin and end.
        self._cards: dict[Card, _Point] = {}
        self._columns: list[_Point] = []
        self._piles: dict[tuple[str, int], _Point] = {}  # by suit and height
        self._turning: tuple[_Point, _Point] | None = None
        self._foundations()
        for deck in range(position.rules.decks):
            if deck % 2 == 0:
                top = self.bottom + 2 * _MARGIN
            self._layout(deck + 1, _MARGIN + 6 + _SIDE * (deck % 2), top)

    def ends_of(self, move: Move) -> tuple[_Point, _Point] | None:
        if not (card := move.card):
            return self._turning if move == END else None
        goal = self._columns[move.column - 1] if move.column else self._piles[card.suit, card.rank - 1]
        return self._cards[card], goal

    def _foundations(self) -> None:
        decks = self._position.rules.decks
        pitch = min(_PITCH, (self.width - _MARGIN) // (4 * decks))
        x = (self.width - pitch * (4 * decks - 1) - _WIDTH) // 2
        for suit in SUITS:
            tops = [card for card in self._position.foundations if card.suit == suit]
            for card in [*tops, *[None] * (decks - len(tops))]:
                sign = f'<path d="{art.SUIT_SHAPES[suit]}" transform="translate(50 70) scale(.42)"/>'
                self._put(x, _MARGIN, _face(card) if card else _slot(sign))
                self._piles.setdefault((suit, card.rank if card else 0), _middle(x, _MARGIN))
                x += pitch

    def _layout(self, seat: int, left: int, top: int) -> None:
        position, layout = self._position, self._position.layout(seat)
        is_shared, back = position.rules.decks == 1, f'<use xlink:href="#dsai-back-{seat}"/>'
        cards, columns = {}, []
        self._put(left, top, back + _count(len(layout.stock)) if layout.stock else _slot())
        x, shown = left + _PITCH, layout.waste[-3:]
        self._put(x, top, _slot())
        for index, card in enumerate(shown):
            x = left + _PITCH + _FAN * index
            self._put(x, top, _face(card) if card else back)
            if card:
                cards[card] = _middle(x, top)
        self._put(left + _PITCH, top, _count(len(layout.waste)) if len(layout.waste) > len(shown) else "")
        turning = _middle(left, top), _middle(x, top)
        for place, player in enumerate(position.rules.seats if is_shared else [seat]):
            self._put(
                left + 4 * _PITCH + 166 * (place % 2 if is_shared else 1),
                top + 74 * (place // 2),
                self._plate(player),
            )
        for number, (hidden, run) in enumerate(layout.columns):
            x, y = left + _PITCH * number, top + _HEIGHT + 50
            self._put(x + 44, y - 27, _number(number + 1, 0.8))
            self._put(x, y, "" if hidden or run else _slot())
            last = y
            for card in [*[None] * hidden, *run]:
                self._put(x, last := y, _face(card) if card else back)
                if card:
                    cards[card] = _middle(x, y) if card == run[-1] else (x + _WIDTH / 2, y + _UNDER_OPEN / 2)
                y += _UNDER_OPEN if card else _UNDER_HIDDEN
            columns.append(_middle(x, last))
            self.bottom = max(self.bottom, last + _HEIGHT)
        if is_shared or seat == position.turn:
            self._cards, self._columns, self._turning = cards, columns, turning

    def _plate(self, seat: int) -> str:
        """A seat's sign and score. It is lit for the mover, or for a winner."""
        is_lit = seat in self._winners if self._winners else seat == self._position.turn
        edge = f' stroke="{_GOLD}" stroke-width="5"' if is_lit else ""
        sign = _painted(art.emblem(seat), art.SEAT_COLOURS[seat - 1])
        return (
            f'<path d="{art.box(0, 0, 154, 62, 31)}" fill="#0b3727"{edge}/>'
            f'<g transform="translate(32 31) scale(1.5)">{sign}</g>'
            f'<g transform="translate(72 15)">{_number(self._position.scores[seat - 1], 1.45)}</g>'
        )

    def _put(self, x: int, y: int, drawing: str) -> None:
        if drawing:
            self.parts.append(f'<g transform="translate({x} {y})">{drawing}</g>')


def _middle(x: int, y: int) -> _Point:
    return x + _WIDTH / 2, y + _HEIGHT / 2


def _face(card: Card) -> str:
    colours = next(each for suits, each in art.SUIT_COLOURS.items() if card.suit in suits)
    shapes = art.face(RANKS[card.rank - 1], small=False)
    return f"<title>{card.pretty}</title>{_CARD}{_painted(shapes, colours, art.SUIT_SHAPES[card.suit])}"


def _painted(shapes: Iterable[art.Shape], colours: Mapping[str, str], suit: str = "") -> str:
    """With plain attributes, as many viewers know no style sheets."""
    paths = []
    for shape in shapes:
        attributes = {"d": shape.path or suit, "transform": shape.transform} | _PAINTS[shape.paint]
        paths.append(
            "<path" + "".join(f' {key}="{value}"' for key, value in attributes.items() if value) + "/>"
        )
    return re.sub(r"var\(--(.*?)\)", lambda variable: colours[variable[1]], "".join(paths))


def _slot(sign: str = "") -> str:
    return (
        f'<g fill="#0f4632"><path d="{art.box(0, 0, _WIDTH, _HEIGHT, 9)}"/></g><g fill="#2f7659">{sign}</g>'
    )


def _number(value: int, scale: float) -> str:
    digits = (f'<path d="{_DIGITS[d]}" transform="translate({21 * n})"/>' for n, d in enumerate(str(value)))
    pen = f'fill="none" stroke="{_PALE}" stroke-width="3.2" {_ROUND}'
    return f'<g transform="scale({scale})" {pen}>{"".join(digits)}</g>'


def _count(cards: int) -> str:
    """A badge at the corner of a pile."""
    left = 6 if cards < 10 else -2
    disc = f'<path d="{art.ring(12, 130, 21)}" fill="#0b3727"/>'
    return f'{disc}<g transform="translate({left} 121)">{_number(cards, 0.8)}</g>'


def _arrow(start: _Point, end: _Point, colour: str) -> str:
    angle, neck = degrees(atan2(end[1] - start[1], end[0] - start[0])), dist(start, end) - 40
    return (
        f'<path d="M0-7H{neck:.0f}v-15l40 22-40 22v-15H0a7 7 0 0 1 0-14z" fill="{colour}" opacity=".9" '
        f'stroke="#0b2e22" stroke-width="2" {_ROUND} '
        f'transform="translate({start[0]} {start[1]}) rotate({angle:.1f})"/>'
    )
