"""One self-contained page for an event."""

from contextlib import suppress

from dsai.arena.reports import standings
from dsai.arena.reports.figures import EngineFigures, Figures
from dsai.arena.reports.replays import replay
from dsai.arena.reports.results import Results
from dsai.arena.stats.sprt import Trial
from dsai.errors import InputError
from dsai.game.record import Record
from dsai.pages.chart import Axis, Chart, Dot, Line
from dsai.pages.render import render

_MAX_MOVES = 3000  # of a game to step through
_MAX_MATCHES = 300  # that have one
_NAME_LENGTH = 28


def report_html(results: Results) -> str:
    figures = results.figures()
    ranks = [engine.rank for engine in figures.engines]
    matches = sorted(results.tallies, key=lambda sides: sorted((ranks[side] for side in sides), reverse=True))
    kept = [line for sides in matches[:_MAX_MATCHES] for line in results.tallies[sides].kept]
    games = []
    for record in map(Record.parse, dict.fromkeys([*kept, *results.kept_forfeits])):
        if len(record.moves) <= _MAX_MOVES:
            with suppress(InputError):  # a line that was edited by hand
                games.append(replay(record))
    is_rated = figures.engines[0].rating is not None
    return render(
        "report.html",
        title=standings.title(figures),
        facts=standings.facts(figures),
        standings=standings.standings(figures),
        strengths=_strengths(figures, is_rated),
        origin=is_rated and (figures.event.anchor or "the pool's mean"),
        meetings=_meetings(figures),
        sprt=results.trial and _sprt_path(results.trial),
        rounds=figures.rounds and standings.rounds(figures),
        forfeits=[_forfeit(Record.parse(line)) for line in results.kept_forfeits],
        games=games,
        is_whole=len(matches) <= _MAX_MATCHES,
    )


def _strengths(figures: Figures, is_rated: bool) -> Chart:
    unit = "Elo" if is_rated else "Score in %"
    engines = [engine for engine in reversed(figures.ranked) if engine.games]
    dots = [
        Dot(engine.rating or 0, row, engine.rating_error or 0)
        if is_rated
        else Dot(100 * (engine.score or 0), row, 100 * (engine.score_error or 0))
        for row, engine in enumerate(engines)
    ]
    low, high = min(dot.x - dot.x_error for dot in dots), max(dot.x + dot.x_error for dot in dots)
    room = (high - low) / 20 or 1
    names = [n if len(n := e.name) <= _NAME_LENGTH else f"{n[:12]}…{n[-15:]}" for e in engines]
    axes = Axis(low - room, high + room, unit), Axis(-0.5, len(dots) - 0.5, names=names)
    return Chart(f"{unit} of each engine, with its 95% interval", *axes, dots=dots, height=30 * len(dots))


def _sprt_path(trial: Trial) -> Chart:
    bounds = [(trial.sprt.upper, "accept H1"), (trial.sprt.lower, "accept H0")]
    values = [trial.sprt.lower, trial.sprt.upper, *(llr for _, llr in trial.path)]
    axes = Axis(0, trial.pairs or 1, "pairs", ",.0f", 1), Axis(1.25 * min(values), 1.25 * max(values))
    return Chart("The log-likelihood ratio after each pair", *axes, [Line(trial.path)], bounds=bounds)


def _meetings(figures: Figures) -> list[tuple[EngineFigures, list[tuple[str, float]]]]:
    """Each engine's row of the grid: a score in words, and how far that is above an equal's."""
    rows = []
    for engine, cells in zip(figures.ranked, standings.head_to_head(figures), strict=True):
        even = figures.event.even_score
        even = even if engine is figures.engines[0] else 1 - even
        rows.append((engine, [(standings.percent(*c), c[0] - even) if c else ("", 0) for c in cells]))
    return rows


def _forfeit(record: Record) -> tuple[str, list[str]]:
    name = record.players[(record.loser or 1) - 1]
    words = f"{name}, {standings.start_of(record)}: {record.extra.get('reason')}"
    return words, standings.forfeit_details(record)
