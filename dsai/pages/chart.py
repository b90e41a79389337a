"""The one way to draw a chart: two axes, and marks that are given in the units of the data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import NamedTuple

Point = tuple[float, float]
Shape = tuple[str, dict[str, object], tuple["Shape | str", ...]]  # an SVG element: tag, attributes, children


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
    note: str = ""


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
    area: Sequence[Point] = ()  # a polygon, shaded with the first line's pen
    width: int = 760
    height: int = 250  # of the part with the marks

    def svg(self) -> str:
        """It can stand in a report, or be a file of its own."""
        from dsai.pages.render import render  # the static site has no Jinja, and needs only `shape`

        return render("chart.svg", shape=self.shape())

    def shape(self) -> Shape:
        """As plain data, which chart.css styles."""
        height = self._bottom + 24 + (20 if self.x.title else 0) + (24 if self.flags else 0)
        parts = *self._grid(height), *self._marks(), *self._flags()
        box, role = f"0 0 {self.width} {height}", "group" if self.flags else "img"
        return _shape("svg chart", *parts, viewBox=box, width=self.width, role=role, aria_label=self.label)

    def _grid(self, height: int) -> Iterator[Shape]:
        left, right, top, bottom = self._left, self._across(self.x.high), self._top, self._bottom
        yield _shape("rect plot", x=left, y=top, width=right - left, height=self.height)
        for value, text in self.x.ticks:
            yield _shape("path grid", d=f"M{self._across(value)} {top}V{bottom}")
            yield _shape("text", text, x=self._across(value), y=bottom + 17)
        for value, text in self.y.ticks:
            yield _shape("path grid", d=f"M{left} {self._down(value)}H{right}")
            yield _shape("text", text, x=left - 8, y=self._down(value) + 4, text_anchor="end")
        for value, text in self.bounds:
            yield _shape("path bound", d=f"M{left} {self._down(value)}H{right}")
            yield _shape("text", text, x=left + 6, y=self._down(value) - 6, text_anchor="start")
        yield _shape("text", self.x.title, x=(left + right) / 2, y=height - 8)
        yield _shape("text", self.y.title, transform=f"translate(16 {(top + bottom) / 2}) rotate(-90)")

    def _marks(self) -> Iterator[Shape]:
        if self.area:
            pen = self.lines[0].pen if self.lines else 1
            yield _shape(f"polygon pen-{pen}", opacity=0.15, points=self._path(self.area))
        for row, (points, name, pen) in enumerate(self.lines):
            sample = _shape("path mark", d=f"M{self._left} {20 * row + 10}h30")
            key = [sample, _shape("text", name, x=self._left + 38, y=20 * row + 14, text_anchor="start")]
            line = _shape("polyline mark", points=self._path(points))
            yield _shape(f"g pen-{pen}", line, *(key if name else ()))
        for x, y, wide, tall, note in self.dots:
            yield _shape("path mark pen-1", d=f"M{self._path([(x - wide, y - tall), (x + wide, y + tall)])}")
            yield _shape("circle pen-1", _shape("title", note), cx=self._across(x), cy=self._down(y), r=4)

    def _flags(self) -> Iterator[Shape]:
        """Close flags stand side by side, and inside the picture."""
        place = 0.0
        for number, (x, note, link, pen) in enumerate(self.flags, 1):
            place = min(max(self._across(x), place + 21), self.width - 12 - 21 * (len(self.flags) - number))
            pole = _shape("path bound", d=f"M{self._across(x)} {self._top}V{self._bottom}")
            disc = _shape("circle", cx=place, cy=self._bottom + 34, r=10)
            figure = _shape("text", str(number), x=place, y=self._bottom + 39)
            yield _shape(f"a pen-{pen}", _shape("title", note), pole, disc, figure, href=link)

    @cached_property
    def _left(self) -> int:
        return 16 + 8 * max(len(text) for _, text in self.y.ticks) + (26 if self.y.title else 0)

    @cached_property
    def _top(self) -> int:
        return 10 + 20 * sum(bool(line.name) for line in self.lines)

    @property
    def _bottom(self) -> int:
        return self._top + self.height

    def _across(self, value: float) -> float:
        return self.x.place(value, self._left, self.width - 24)

    def _down(self, value: float) -> float:
        return self.y.place(value, self._bottom, self._top)

    def _path(self, points: Sequence[Point]) -> str:
        return " ".join(f"{self._across(x)},{self._down(y)}" for x, y in points)


def _shape(kind: str, *children: Shape | str, **attributes: object) -> Shape:
    """`kind` is the tag, and then any classes."""
    tag, _, classes = kind.partition(" ")
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    return tag, {"class": classes or None, **named}, children
