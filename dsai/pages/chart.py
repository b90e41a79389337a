"""The one way to draw a chart: two axes, and marks that are given in the units of the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple

from dsai.pages.render import render

Point = tuple[float, float]


class Axis(NamedTuple):
    low: float
    high: float
    title: str = ""
    style: str = "g"  # how a tick's number is written
    least_step: float = 0
    names: Sequence[str] = ()  # in place of numbers, for 0, 1, 2 and so on

    @property
    def ticks(self) -> list[tuple[float, str]]:
        if self.names:
            return list(enumerate(self.names))
        rough = max((self.high - self.low) / 7, self.least_step)
        step = next(s for s in (n * 10 ** floor(log10(rough)) for n in (1, 2, 5, 10)) if s >= rough)
        values = (step * n for n in range(ceil(self.low / step), floor(self.high / step) + 1))
        return [(value, format(value, self.style)) for value in values]

    def place(self, value: float, start: float, end: float) -> float:
        return round(start + (end - start) * min(max((value - self.low) / (self.high - self.low), 0), 1), 1)


class Line(NamedTuple):
    points: Sequence[Point]
    name: str = ""  # for the key
    pen: int = 1  # 1 to 4 differ in colour and dashes


class Dot(NamedTuple):
    x: float
    y: float
    x_error: float = 0
    y_error: float = 0


class Flag(NamedTuple):
    """A numbered place on the x axis."""

    x: float
    note: str
    link: str
    pen: int = 1


@dataclass(frozen=True)
class Chart:
    label: str  # for those who cannot see it
    x: Axis
    y: Axis
    lines: Sequence[Line] = ()
    dots: Sequence[Dot] = ()
    bounds: Sequence[tuple[float, str]] = ()  # dashed lines across, each with its words
    flags: Sequence[Flag] = ()
    area: Sequence[Point] = ()  # a shaded polygon
    width: int = 760
    height: int = 250  # of the part with the marks

    @property
    def left(self) -> int:
        return 24 + 8 * max(len(text) for _, text in self.y.ticks) + 18 * bool(self.y.title)

    @property
    def top(self) -> int:
        return 10 + 20 * sum(bool(line.name) for line in self.lines)

    @property
    def bottom(self) -> int:
        return self.top + self.height

    def across(self, value: float) -> float:
        return self.x.place(value, self.left, self.width - 24)

    def down(self, value: float) -> float:
        return self.y.place(value, self.bottom, self.top)

    def path(self, points: Sequence[Point]) -> str:
        return " ".join(f"{self.across(x)},{self.down(y)}" for x, y in points)

    @property
    def flag_places(self) -> list[float]:
        """Close flags stand side by side, and inside the picture."""
        places: list[float] = []
        for index, flag in enumerate(self.flags):
            room = self.width - 12 - 21 * (len(self.flags) - 1 - index)
            places.append(min(max([self.across(flag.x), *(place + 21 for place in places[-1:])]), room))
        return places

    def svg(self) -> str:
        """It can stand in a page, or be a file of its own."""
        return render("chart.svg", chart=self)
