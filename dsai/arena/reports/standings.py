"""Results in words and tables. The terminal and the report show the same ones."""

import csv
import io
from collections.abc import Sequence

from dsai.arena.reports.figures import EngineFigures, Figures, MatchFigures
from dsai.game.record import Record
from dsai.text import aligned, in_full, printable

Rows = list[list[str]]  # the heading first

TOO_FEW = "not enough games"
_TITLES = {"round-robin": "Round robin", "swiss": "Swiss"}


def percent(score: float | None, error: float | None = None) -> str:
    if score is None:
        return "-"
    return f"{100 * score:.1f}%" if error is None else f"{100 * score:.1f} ± {100 * error:.1f}%"


def elo(value: float | None, error: float | None) -> str:
    return TOO_FEW if value is None or error is None else f"{value:+z.1f} ± {error:.1f}"


def title(results: Figures) -> str:
    event = results.event
    if event.name:
        return printable(event.name)
    if results.match:
        return " against ".join(engine.name for engine in results.engines)
    return f"{_TITLES.get(event.format, event.format.title())} of {len(results.engines)} engines"


def facts(results: Figures) -> Rows:
    """The settings, and the figures of a match, each as a name and a value."""
    event = results.event
    clock = [f"clock {in_full(event.clock)}+{in_full(event.increment)} s"] if event.clock else []
    book = [f"openings from {printable(event.openings)}"] if event.openings else []
    rows = [
        ["Rules", ", ".join([event.rules, *clock, *book, f"seed {event.seed}"])],
        ["Games", f"{results.games:,}, of {results.mean_turns:.0f} turns on average"],
    ]
    if match := results.match:
        score = percent(match.score, match.score_error)
        rows.append(["Score", f"{score} (+{match.wins} ={match.draws} -{match.losses})"])
        if match.pentanomial:
            rows += [
                ["Elo", elo(match.elo, match.elo_error)],
                ["Normalized Elo", elo(match.normalized_elo, match.normalized_elo_error)],
                ["Pairs 0 ½ 1 1½ 2", ", ".join(map(str, match.pentanomial))],
            ]
        if match.adjusted_score_error:
            rows.append(["Without luck", _without_luck(match)])
        rows.append(["Superiority", TOO_FEW if match.los is None else f"{percent(match.los)} likely"])
    elif results.engines[0].rating is None and results.matches[0].pentanomial:
        rows.append(["Ratings", f"{TOO_FEW}: no chain of matches links all the engines"])
    if event.even_score != 0.5:
        even = percent(event.even_score)
        rows.append(
            ["Seats", f"the first engine has one, where an equal scores {even}; its opponent has the rest"]
        )
    if sprt := results.sprt:
        verdict = f"{sprt.verdict} accepted" if sprt.verdict else "no verdict yet"
        bounds = f"{sprt.model} [{sprt.elo0:g}, {sprt.elo1:g}]" + (", without luck" if sprt.adjusted else "")
        rows.append(["SPRT", f"{bounds}: LLR {sprt.llr:.2f} ({sprt.lower:.2f}, {sprt.upper:.2f}), {verdict}"])
    if results.forfeits:
        rows.append(["Forfeits", f"{results.forfeits:,}"])
    return rows


def standings(results: Figures) -> Rows:
    """Without the columns that say nothing in this event."""
    points = "Rounds won" if results.event.format == "knockout" else "Points"
    is_match = bool(results.match)  # it has its Elo, and a second figure would only puzzle
    scores = [points, "Rating", "Score", "Without luck"]
    rows = [["#", "Engine", *scores, "Games", "Forfeits", "A decision", "Mean ms", "95% ms"]] + [
        [
            str(engine.rank),
            engine.name,
            "-" if engine.points is None else f"{engine.points:g}",
            "-" if is_match or engine.rating is None else elo(engine.rating, engine.rating_error),
            percent(engine.score, engine.score_error),
            "-" if is_match else percent(engine.adjusted_score, engine.adjusted_score_error),
            f"{engine.games:,}",
            f"{engine.forfeits:,}" if results.forfeits else "-",
            _limits(engine),
            _ms(engine.mean_ms),
            _ms(engine.p95_ms),
        ]
        for engine in results.ranked
    ]
    columns = [column for column in zip(*rows, strict=True) if set(column[1:]) != {"-"}]
    return [list(row) for row in zip(*columns, strict=True)]


def head_to_head(results: Figures) -> list[list[tuple[float, float | None] | None]]:
    """Each row's score and error against each column, in the order of the standings."""
    cells = {}
    for match in results.matches:
        cells[match.first, match.second] = match.score, match.score_error
        cells[match.second, match.first] = 1 - match.score, match.score_error
    names = [engine.name for engine in results.ranked]
    return [[cells.get((row, column)) for column in names] for row in names]


def rounds(results: Figures) -> Rows:
    return [["Round", "First", "Second", "Games", "First's score"]] + [
        [str(match.round), match.first, match.second, f"{match.games:,}", percent(match.score)]
        for match in results.rounds
    ]


def standings_text(results: Figures) -> str:
    parts = [[title(results), *aligned(facts(results), "<<")], aligned(standings(results), "<<")]
    if len(results.engines) > 2:
        engines = results.ranked
        grid = [["#", "Row's score against", *(str(engine.rank) for engine in engines)]] + [
            [str(engine.rank), engine.name, *(percent(*cell) if cell else "-" for cell in cells)]
            for engine, cells in zip(engines, head_to_head(results), strict=True)
        ]
        parts.append(aligned(grid, "<<"))
    if results.rounds:
        parts.append(aligned(rounds(results), "<<<"))
    return "\n\n".join("\n".join(part) for part in parts)


def as_csv(rows: Sequence[EngineFigures | MatchFigures]) -> str:
    """With a byte-order mark, by which a spreadsheet knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([vars(rows[0]), *(map(_cell, vars(row).values()) for row in rows)])
    return f"\ufeff{text.getvalue()}"


def start_of(game: Record) -> str:
    return f"the opening of line {game.extra.get('opening')}" if game.deal is None else f"deal {game.deal}"


def forfeit_details(game: Record) -> list[str]:
    """The engine's last lines, and how to see the fault again."""
    lines = game.extra.get("last_lines")
    notes = [f"{key}: {game.extra[key]}" for key in ("position", "replay") if game.extra.get(key)]
    return [*map(str, lines if isinstance(lines, list) else ()), *notes]


def _without_luck(match: MatchFigures) -> str:
    words = [percent(match.adjusted_score, match.adjusted_score_error)]
    if match.adjusted_elo_error:
        words.append(f"Elo {elo(match.adjusted_elo, match.adjusted_elo_error)}")
    if match.variance_ratio:
        words.append(f"as sure as {match.variance_ratio:.1f} times the games")
    return ", ".join(words)


def _limits(engine: EngineFigures) -> str:
    limits = [
        engine.ms and f"{in_full(engine.ms)} ms",
        engine.nodes and f"{engine.nodes:,} nodes",
        engine.depth and f"depth {engine.depth}",
    ]
    return ", ".join(str(limit) for limit in limits if limit) or "-"


def _cell(value: object) -> object:
    if isinstance(value, list):
        return " ".join(map(str, value))
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # a spreadsheet would run it as a formula
    return round(value, 6) if isinstance(value, float) else value


def _ms(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}" if value < 1 else f"{value:,.1f}"
