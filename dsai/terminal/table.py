"""The table, drawn in characters. It reads as well without its colours as with them."""

from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

from rich.text import Text

from dsai.game.cards import SUIT_SIGNS, SUITS, Card
from dsai.game.layout import Layout
from dsai.game.position import Position
from dsai.text import counted, printable

_CELL = 5
_SIDE = 7 * _CELL
_GAP = 5
_WASTE_SHOWN = 3
_BLOCK_WARNING = 12  # `end` moves left


def draw_table(
    position: Position,
    names: Sequence[str] = (),
    width: int = 80,
    fresh: Collection[tuple[int, Card]] = (),
    compact: bool = False,
) -> Text:
    """The whole table; `str` of it has no colours. `fresh` has the (seat, card) pairs to highlight."""
    rules = position.rules
    names = names or [f"Player {seat}" for seat in rules.seats]
    titles = [_title(position, seat, names[seat - 1]) for seat in rules.seats]
    across = max(1, (width + _GAP) // (_SIDE + _GAP))
    across = 2 if (across, rules.decks) == (3, 4) else across
    sides = []
    for seat in range(1, rules.decks + 1):
        marked = {card for owner, card in fresh if owner == seat or rules.decks == 1}
        layout = position.layout(seat)
        heading = titles if rules.decks == 1 else [titles[seat - 1]]
        talon = _talon(layout, rules.passes, marked)
        if position.offered and seat == position.turn:
            talon[0].append("  play it, or end", "bold")
        sides.append([*heading, *talon, *_columns(layout, marked, compact or rules.decks > across)])
    lines = _foundations(position, width)
    for first in range(0, len(sides), across):
        lines += [Text(), *_side_by_side(sides[first : first + across])]
    left = position.ends_to_block
    if left is not None and left <= _BLOCK_WARNING and not position.ending:
        lines += [
            Text(),
            Text(f"The game is blocked after {counted(left, 'more turn')} without progress.", "bold"),
        ]
    for line in lines:
        line.truncate(max([len(line.plain.rstrip()), *(span.end for span in line.spans)]))  # cards stay whole
    return Text("\n").join(lines)


def draw_card(card: Card | None, marked: bool = False) -> Text:
    if card is None:
        return Text.assemble(("▄▄▄▄", "blue"))
    paper = "#ffe680" if marked else "#ffffff"
    return Text.assemble((f"{card.pretty:>3} ", f"{'#d70000' if card.is_red else '#000000'} on {paper}"))


def _cells(cells: Iterable[Text]) -> Text:
    return Text(" ").join(cells)


def _foundations(position: Position, width: int) -> list[Text]:
    suits = []
    for suit, sign in zip(SUITS, SUIT_SIGNS, strict=True):
        piles = [draw_card(card) for card in position.foundations if card.suit == suit]
        suits.append(
            _cells(piles + [Text.assemble((f" ·{sign} ", "dim"))] * (position.rules.decks - len(piles)))
        )
    label = "Foundations  "
    across = next((n for n in (4, 2) if len(label) + n * (len(suits[0]) + 3) - 3 <= width), 1)
    return [
        Text(" " * len(label) if first else label) + Text("   ").join(suits[first : first + across])
        for first in range(0, 4, across)
    ]


def _title(position: Position, seat: int, name: str) -> Text:
    moving = seat == position.turn and not position.ending
    score = f": {position.scores[seat - 1]} up" + (", done" if seat in position.done else "")
    title = Text(("▶ " if moving else "") + printable(name))
    title.truncate(_SIDE - len(score), overflow="ellipsis")
    return Text.assemble((title.plain + score, "bold" if moving else ""))


def _talon(layout: Layout, passes: int | None, marked: Collection[Card]) -> list[Text]:
    stock = Text(f"stock {len(layout.stock):>2}")
    if layout.stock and layout.stock[0]:
        stock.append(f"  next {layout.stock[0].pretty}", "dim")
    if passes:
        stock.append(f"  pass {layout.pass_number} of {passes}", "dim")
    waste = Text(f"waste {len(layout.waste):>2}  ")
    if layout.waste:
        *buried, top = layout.waste[-1 - _WASTE_SHOWN :]
        waste.append(draw_card(top, top in marked))
        if buried:
            waste.append(" on " + " ".join(card.pretty if card else "??" for card in reversed(buried)), "dim")
    return [stock, waste]


def _columns(layout: Layout, marked: Collection[Card], compact: bool) -> list[Text]:
    """Compact columns give their face-down cards as a count, for a low window or stacked layouts."""
    columns = []
    for number, (hidden, cards) in enumerate(layout.columns, 1):
        backs = (
            [Text.assemble((f"░░{hidden}░", "blue"))] if compact and hidden else [draw_card(None)] * hidden
        )
        faces = [draw_card(card, card in marked) for card in cards]
        columns.append([Text.assemble((f"  {number} ", "dim")), *backs, *faces])
    return [_cells(row) for row in zip_longest(*columns, fillvalue=Text(" " * (_CELL - 1)))]


def _side_by_side(sides: Sequence[Sequence[Text]]) -> list[Text]:
    return [
        Text().join(part + " " * (_SIDE + _GAP - part.cell_len) for part in row)
        for row in zip_longest(*sides, fillvalue=Text())
    ]
