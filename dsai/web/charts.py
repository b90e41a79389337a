"""The page's charts. They are drawn here, as a report's are, and chart.js shows them."""

from collections.abc import Sequence
from itertools import pairwise

from dsai.coach.rating import WINDOW, Form, rating_of
from dsai.coach.review import ReviewJson
from dsai.pages.chart import Axis, Chart, Dot, Line, Point, Shape
from dsai.store.ratings import CHARTED


def review_chart(review: ReviewJson, moves: int, near: int, name: str) -> Shape:
    """The winning chances, with the turning points on the line of the seat that is `near`."""
    players = len(review["players"])
    lines: dict[int, list[Point]] = {
        seat: [(point["index"], point["wins"][seat - 1]) for point in review["graph"]]
        for seat in ([near] if players == 2 else range(1, players + 1))
    }
    # An error is seen in the position before its move, and a card in the one after.
    turning = (point["index"] + (point["kind"] == "card") for point in review["turning_points"])
    return Chart(
        f"Winning chance of {name} through the game",
        Axis(0, moves or 1, least_step=max(1, moves / 5)),
        Axis(0, 1, style=".0%", least_step=0.5),
        [Line(points, pen=seat) for seat, points in sorted(lines.items(), key=lambda each: each[0] != near)],
        [Dot(index, _height(lines[near], index)) for index in turning],
        bounds=[(1 / players, "")],
        area=[(0, 0), *lines[near], (lines[near][-1][0], 0)],
        width=290,
        height=56,
    ).shape()


def rating_chart(forms: Sequence[Form]) -> Shape:
    """The rating after each game, in the band of its range."""
    after = {n: rating_of(forms[max(0, n - WINDOW) : n]) for n in range(1, len(forms) + 1)[-CHARTED:]}
    ratings = [(n, rating) for n, rating in after.items() if rating]
    dots = [Dot(n, r.value, note=f"{forms[n - 1].started[:10]}: {r.value}") for n, r in ratings]
    band = [*((n, r.high) for n, r in ratings), *((n, r.low) for n, r in reversed(ratings))]
    low, high = min(y for _, y in band), max(y for _, y in band)
    return Chart(
        f"Your rating after each game, oldest first: {', '.join(str(dot.y) for dot in dots)}",
        Axis(dots[0].x - 0.5, dots[-1].x + 0.5, least_step=1),
        Axis(low, high, least_step=(high - low) / 4),
        [Line([dot[:2] for dot in dots])],
        dots,
        area=band,
        width=360,
        height=80,
    ).shape()


def _height(line: list[Point], x: float) -> float:
    """A line runs straight from one decision to the next."""
    for (left, low), (right, high) in pairwise(line):
        if x <= right:
            return low + (high - low) * max(0, x - left) / (right - left)
    return line[-1][1]
