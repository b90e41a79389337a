"""The report's two charts, as SVG."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10
from typing import NamedTuple

from dsai.arena.sprt import Trial

_WIDTH = 760
_NAME_LENGTH = 28


class _Scale(NamedTuple):
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def ticks(self, least_step: float = 0) -> list[float]:
        rough = max((self.high - self.low) / 7, least_step)
        step = next(s for s in (n * 10 ** floor(log10(rough)) for n in (1, 2, 5, 10)) if s >= rough)
        return [step * n for n in range(ceil(self.low / step), floor(self.high / step) + 1)]


def error_bars(points: Sequence[tuple[str, float, float]], unit: str) -> str:
    """One row for each name, value and error."""
    low, high = min(v - e for _, v, e in points), max(v + e for _, v, e in points)
    room = (high - low) / 20 or 1
    names = [name if len(name) <= _NAME_LENGTH else f"{name[:12]}…{name[-15:]}" for name, _, _ in points]
    left, bottom = 30 + 8 * max(map(len, names)), 30 * len(points) + 6
    x = _Scale(low - room, high + room, left, _WIDTH - 20)
    parts = [
        _line("grid", x(tick), 0, x(tick), bottom) + _text("middle", x(tick), bottom + 16, f"{tick:g}")
        for tick in x.ticks()
    ]
    for row, (name, (_, value, error)) in enumerate(zip(names, points, strict=True)):
        y = 30 * row + 18
        parts += [
            _text("end name", left - 12, y + 5, name),
            _line("mark", x(value - error), y, x(value + error), y),
            *(_line("mark", x(end), y - 5, x(end), y + 5) for end in (value - error, value + error)),
            f'<circle cx="{x(value)}" cy="{y}" r="4.5"/>',
        ]
    parts.append(_text("middle", (left + _WIDTH) / 2, bottom + 36, unit))
    return _svg(bottom + 44, f"{unit} of each engine, with its 95% interval", parts)


def sprt_path(trial: Trial) -> str:
    path, lower, upper = trial.path, trial.sprt.lower, trial.sprt.upper
    values = [lower, upper, *(llr for _, llr in path)]
    x, y = (
        _Scale(0, trial.pairs or 1, 50, _WIDTH - 20),
        _Scale(1.25 * min(values), 1.25 * max(values), 250, 6),
    )
    parts = [_text("middle", x(tick), 268, f"{tick:,.0f}") for tick in x.ticks(least_step=1)]
    for tick in y.ticks():
        parts += [_line("grid", x.start, y(tick), x.end, y(tick)), _text("end", 42, y(tick) + 4, f"{tick:g}")]
    for bound, shift, words in ((upper, -6, "accept H1"), (lower, 16, "accept H0")):
        parts += [_line("bound", x.start, y(bound), x.end, y(bound)), _text("", 56, y(bound) + shift, words)]
    points = " ".join(f"{x(pairs)},{y(llr)}" for pairs, llr in path)
    parts += [f'<polyline class="mark" points="{points}"/>', _text("middle", _WIDTH / 2, 288, "pairs")]
    return _svg(296, "The log-likelihood ratio after each pair", parts)


def _line(kind: str, x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line class="{kind}" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>'


def _text(kind: str, x: float, y: float, words: str) -> str:
    return f'<text class="{kind}" x="{x}" y="{y}">{escape(words)}</text>'


def _svg(height: float, label: str, parts: Sequence[str]) -> str:
    svg = f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{label}">{"".join(parts)}</svg>'
    return f'<div class="scroll" tabindex="0">{svg}</div>'
