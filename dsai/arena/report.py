"""One self-contained page for an event. It loads nothing, and runs no script but its own."""

import json
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from dsai.arena import standings
from dsai.arena.charts import error_bars, sprt_path
from dsai.arena.replays import replay_data
from dsai.arena.results import Results
from dsai.arena.standings import Figures, Rows
from dsai.errors import InputError
from dsai.game.record import Record

_MAX_MOVES = 3000  # of a game to step through


def report_html(results: Results) -> str:
    figures = results.to_dict()
    forfeits = [Record.parse(line) for line in results.kept_forfeits]
    games = []
    for record in [*(Record.parse(t.kept[0]) for t in results.tallies.values() if t.kept), *forfeits]:
        if len(record.moves) <= _MAX_MOVES:
            with suppress(InputError):  # a line that was edited by hand
                games.append(replay_data(record))
    sections = {
        "Standings": _table(standings.standings(figures), left=2) + _strengths(figures),
        "Head to head": _grid(figures),
        "The SPRT's path": sprt_path(results.trial) if results.trial else "",
        "Rounds": _table(standings.rounds(figures), left=3) if figures["rounds"] else "",
        "The first forfeits": "".join(map(_forfeit, forfeits)),
    }
    page, style, script = (
        files("dsai.arena").joinpath("page", f"report.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    return Template(page).substitute(
        title=escape(standings.title(figures)),
        facts="".join(f"<dt>{escape(k)}</dt><dd>{escape(v)}</dd>" for k, v in standings.facts(figures)),
        sections="".join(f"<section><h2>{h}</h2>{body}</section>\n" for h, body in sections.items() if body),
        games=json.dumps(games, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c"),
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _table(rows: Rows, left: int) -> str:
    return _scrolling([f"<tr>{_cells(row, left, 'td' if n else 'th')}</tr>" for n, row in enumerate(rows)])


def _cells(row: list[str], left: int, tag: str = "td") -> str:
    """The first `left` are words, which may be cut short and so have a tooltip. The others are figures."""
    words = [f'<{tag} class="words" title="{cell}">{cell}</{tag}>' for cell in map(escape, row[:left])]
    return "".join([*words, *(f'<{tag} class="figure">{escape(cell)}</{tag}>' for cell in row[left:])])


def _scrolling(rows: list[str]) -> str:
    return f'<div class="scroll" tabindex="0"><table>{"".join(rows)}</table></div>'


def _strengths(figures: Figures) -> str:
    engines = standings.ranked(figures)
    if engines[0]["rating"] is None:
        points = [(e["name"], 100 * e["score"], 100 * (e["score_error"] or 0)) for e in engines if e["games"]]
        return error_bars(points, "Score in %")
    origin = escape(figures["event"]["anchor"] or "the pool's mean")
    chart = error_bars([(e["name"], e["rating"], e["rating_error"]) for e in engines], "Elo")
    return f'{chart}<p class="note">Ratings are counted from {origin}. Bars and ± are 95% intervals.</p>'


def _grid(figures: Figures) -> str:
    engines = standings.ranked(figures)
    heading = "".join(f'<th title="{escape(engine["name"])}">{engine["rank"]}</th>' for engine in engines)
    rows = [f'<tr><th class="words">#</th><th class="words">Engine</th>{heading}</tr>']
    for engine, cells in zip(engines, standings.head_to_head(figures), strict=True):
        even = figures["event"]["even_score"]
        even = even if engine is figures["engines"][0] else 1 - even
        names = _cells([str(engine["rank"]), engine["name"]], left=2)
        rows.append(f"<tr>{names}{''.join(_cell(cell, even) for cell in cells)}</tr>")
    note = "Each row's score against each column. An engine may beat one that is rated above it."
    return f'{_scrolling(rows)}<p class="note">{note}</p>'


def _cell(cell: tuple[float, float | None] | None, even: float) -> str:
    if cell is None:
        return '<td class="meeting"></td>'
    lead = cell[0] - even
    shade = f"rgb({'40 130 220' if lead > 0 else '230 120 30'} / {min(0.5, abs(lead)):.2f})"
    return f'<td class="meeting" style="background: {shade}">{standings.percent(*cell)}</td>'


def _forfeit(record: Record) -> str:
    words = f"{record.players[(record.loser or 1) - 1]}, deal {record.deal}: {record.extra.get('reason')}"
    lines = "\n".join(map(str, record.extra.get("last_lines") or ()))
    return f"<details><summary>{escape(words)}</summary><pre>{escape(lines)}</pre></details>"
