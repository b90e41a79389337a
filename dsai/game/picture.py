"""The table as HTML, for notebooks. The styles are inline, as notebooks strip any others."""

from collections.abc import Iterable, Sequence

from dsai.game.cards import Card
from dsai.game.layout import Layout

_FELT = (
    "display:inline-block;padding:10px;border-radius:8px;background:#1d6b42;color:#fff;font:14px sans-serif"
)
_CARD = "width:2.6em;margin:1px;border:1px solid #999;border-radius:4px;text-align:center"
_ROW = "display:flex;flex-wrap:wrap;align-items:flex-start;margin-top:4px"


def table_html(heading: str, foundations: Sequence[Card], layouts: Iterable[tuple[str, Layout]]) -> str:
    sides = "".join(_layout(title, layout) for title, layout in layouts)
    piles = _row("Foundations", foundations)
    return f'<div style="{_FELT}">{heading}{piles}<div style="{_ROW};gap:2em">{sides}</div></div>'


def _layout(title: str, layout: Layout) -> str:
    columns = "".join(
        f'<div style="width:2.9em;text-align:center">{number}{_cards([*[None] * hidden, *cards])}</div>'
        for number, (hidden, cards) in enumerate(layout.columns, 1)
    )
    talon = _row(f"Stock {len(layout.stock)}, waste {len(layout.waste)}", layout.waste[-3:])
    return f'<div><b>{title}</b>{talon}<div style="{_ROW}">{columns}</div></div>'


def _row(label: str, cards: Iterable[Card | None]) -> str:
    return f'<div style="{_ROW};align-items:center;min-height:1.6em">{label}&nbsp;{_cards(cards)}</div>'


def _cards(cards: Iterable[Card | None]) -> str:
    return "".join(map(_card, cards))


def _card(card: Card | None) -> str:
    if card is None:
        return f'<div style="{_CARD};background:#35508f;height:.5em"></div>'
    ink = "#c1121f" if card.is_red else "#111"
    return f'<div style="{_CARD};background:#fff;color:{ink}">{card.pretty}</div>'
