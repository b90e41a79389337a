"""A review as one HTML page that needs no script and no other file."""

from collections.abc import Iterable, Sequence
from html import escape

from dsai.coach.review import Review, TurningPoint
from dsai.coach.text import (
    DECISION_HEADINGS,
    PLAYER_HEADINGS,
    UNITS,
    decision_row,
    name_of,
    outcome,
    player_rows,
    title,
)
from dsai.coach.verdicts import ERRORS

_COLOURS = ("#0b62b3", "#c2570c", "#1d7a46", "#8a3fb0")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3")  # so that the lines differ without their colours too
_WIDTH, _HEIGHT, _LEFT, _TOP = 860, 240, 46, 14
_STYLE = """
body { max-width: 60em; margin: 2em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif }
h1, h3 { margin-bottom: 0 } h1 + p, h3 + p { margin-top: .2em } h1, p, td { overflow-wrap: break-word }
.wide { overflow-x: auto } .wide > svg { min-width: 36em } svg text { font-size: 13px }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .7em; border-bottom: 1px solid #ddd; text-align: left }
.inaccuracy { background: #fff6d6 } .mistake { background: #ffe3c2 } .blunder { background: #ffd0d0 }
.note { color: #555; font-size: .9em } .key { margin-right: 1.5em; white-space: nowrap }
"""


def review_page(review: Review) -> str:
    record = review.record
    points = "".join(_point(review, number, point) for number, point in enumerate(review.turning_points, 1))
    decisions = ((decision_row(decision), decision.verdict.grade) for decision in review.decisions)
    grades = ", ".join(f"{grade} from {least:.0%}" for grade, least in ERRORS.items())
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title(record))}: review</title>
<style>{_STYLE}</style>
<h1>{escape(title(record))}</h1>
<p>{escape(outcome(record))}</p>
{_table(PLAYER_HEADINGS, ((row, "") for row in player_rows(review)))}
<p class="note">{UNITS} Grades go by cost: {grades}.</p>
<h2>Winning chances</h2>
{_graph(review)}
<h2>Turning points</h2>
{points or "<p>No one move or card changed the chances much.</p>"}
<h2>Every decision</h2>
{_table(DECISION_HEADINGS, decisions)}
</html>
"""


def _table(headings: Sequence[str], rows: Iterable[tuple[Sequence[str], str]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "\n".join(
        f'<tr class="{kind}">{"".join(f"<td>{escape(cell)}</td>" for cell in cells)}</tr>'
        for cells, kind in rows
    )
    return f'<div class="wide"><table><tr>{head}</tr>\n{body}</table></div>'


def _point(review: Review, number: int, point: TurningPoint) -> str:
    heading = f"{number}. Move {point.index + 1}, {name_of(review.record, point.seat)}"
    return (
        f'<h3 id="point-{number}">{escape(heading)}</h3><p>{escape(point.text)}</p>\n'
        f'<div class="wide">{point.position._repr_html_()}</div>\n'
    )


def _graph(review: Review) -> str:
    moves = max(1, *review.graph)

    def x(index: int) -> float:
        return round(_LEFT + _WIDTH * index / moves, 1)

    def y(win: float) -> float:
        return round(_TOP + _HEIGHT * (1 - win), 1)

    parts, keys = [], []
    for win in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<path d="M{_LEFT} {y(win)}h{_WIDTH}" stroke="#ddd"/>')
        parts.append(f'<text x="{_LEFT - 6}" y="{y(win) + 4}" text-anchor="end">{win:.0%}</text>')
    for index in range(0, moves + 1, 25 * (moves // 250 + 1)):
        parts.append(f'<text x="{x(index)}" y="{y(0) + 18}" text-anchor="middle">{index or "move"}</text>')
    # With two players one line is the other upside down.
    for seat in review.record.rules.seats if review.record.rules.players > 2 else [1]:
        colour, dashes = _COLOURS[seat - 1], _DASHES[seat - 1]
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        line = " ".join(f"{x(index)},{y(wins[seat - 1])}" for index, wins in review.graph.items())
        parts.append(f'<polyline points="{line}" {pen}/>')
        sample = f'<svg width="30" height="10"><path d="M0 5h30" {pen}/></svg>'
        keys.append(f'<span class="key">{sample} {escape(name_of(review.record, seat))}</span> ')
    left = -100.0
    for number, point in enumerate(review.turning_points, 1):
        left = max(x(point.index), left + 21)  # the labels of close points stand side by side
        parts.append(
            f'<a href="#point-{number}"><title>{escape(point.text)}</title>'
            f'<path d="M{x(point.index)} {y(1)}v{_HEIGHT}" stroke="#999" stroke-dasharray="2 3"/>'
            f'<circle cx="{left}" cy="{y(0) + 36}" r="10" fill="{_COLOURS[point.seat - 1]}"/>'
            f'<text x="{left}" y="{y(0) + 41}" text-anchor="middle" fill="#fff">{number}</text></a>'
        )
    box = f"0 0 {max(_LEFT + _WIDTH, left) + 20} {y(0) + 50}"
    picture = f'<svg viewBox="{box}" aria-label="Winning chances, move by move">{"".join(parts)}</svg>'
    return f'<p>{"".join(keys)}</p><div class="wide">{picture}</div>'
