"""Games as the report steps through them. The page knows no rules: it is told what each move changes."""

from collections.abc import Iterator
from typing import Any

from dsai.arena.reports.standings import start_of
from dsai.game.picture import Piles, table_frame
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.game.words import short_move
from dsai.pages.chart import Axis, Chart, Line
from dsai.text import capitalised

_ENDINGS = {"out": "by going out", "blocked": "on blockage", "forfeit": "by forfeit"}


def replay(record: Record) -> tuple[dict[str, Any], list[Chart]]:
    """With charts of what the engines thought. Raises InputError if the game cannot be replayed."""
    game = Game.replay(record)
    evals, times = _per_move(record, "evals"), _per_move(record, "ms")
    piles, steps = Piles(game.start), []
    start = before = table_frame(game.start, piles.to_json())
    afters = [*(step.position for step in game.history[1:]), game.position]
    for step, after, win, ms in zip(game.history, afters, evals, times, strict=False):
        piles.follow(step.seat, step.move)
        frame = table_frame(after, piles.to_json())
        words = f"Seat {step.seat}: {short_move(step.position, step.move)}"
        words += "" if step.time is None else f", at {step.time:g} s"
        words += ("" if win is None else f", expecting {win:.0%}") + ("" if ms is None else f", in {ms:g} ms")
        steps.append({"changes": dict(_changes(before, frame)), "words": words})
        before = frame
    winners = " and ".join(f"seat {seat}" for seat in record.winners).capitalize()
    verb = "wins" if len(record.winners) == 1 else "share the win"
    result = f"{winners} {verb} {_ENDINGS.get(record.ending, '')}, {'–'.join(map(str, record.scores))}"
    data = {
        "names": record.players,
        "origin": capitalised(start_of(record)),
        "result": result,
        "winners": record.winners,
    }
    slowest = max(filter(None, times), default=1)
    charts = [
        _by_seat(record, game, evals, Axis(0, 1, "its own chance", ".0%")),
        _by_seat(record, game, times, Axis(0, 1.05 * slowest, "ms")),
    ]
    return data | {"start": start, "steps": steps}, [chart for chart in charts if chart.lines]


def _changes(old: Any, new: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if old == new:
        return
    if isinstance(new, dict) or (isinstance(new, list) and new and isinstance(new[0], dict)):
        for key in new if isinstance(new, dict) else range(len(new)):
            yield from _changes(old[key], new[key], f"{path}{key}.")
    else:
        yield path[:-1], new


def _per_move(record: Record, key: str) -> list[float | None]:
    values = record.extra.get(key)
    if not isinstance(values, list) or len(values) != len(record.moves):
        return [None] * len(record.moves)
    return [value if isinstance(value, int | float) and 0 <= value < 1e9 else None for value in values]


def _by_seat(record: Record, game: Game, values: list[float | None], axis: Axis) -> Chart:
    lines = []
    for seat, name in enumerate(record.players, 1):
        moves = enumerate(zip(game.history, values, strict=True), 1)
        if points := [(n, value) for n, (step, value) in moves if step.seat == seat and value is not None]:
            lines.append(Line(points, f"Seat {seat}: {name}", seat))
    moves_axis = Axis(0, len(values) or 1, "move", least_step=1)
    return Chart(f"For each engine, {axis.title} at each move", moves_axis, axis, lines, height=150)
