"""The cards, drawn on a 100 by 140 grid. Even the ranks are paths, so no font can spoil them.

The page has the same art: after a change here, run `python -m dsai.web.art`.
"""

from typing import NamedTuple


class Shape(NamedTuple):
    paint: str
    path: str | None  # None stands for the sign of the card's suit
    transform: str = ""


def ring(x: float, y: float, rx: float, ry: float | None = None) -> str:
    arc = f"a{rx:g} {ry or rx:g} 0 1 0"
    return f"M{x - rx:g} {y:g}{arc} {2 * rx:g} 0{arc} {-2 * rx:g} 0"


def box(x: float, y: float, width: float, height: float, radius: float) -> str:
    arc, r, across, down = f"a{radius} {radius} 0 0 1", radius, width - 2 * radius, height - 2 * radius
    first_half = f"M{x + r} {y}h{across}{arc} {r} {r}v{down}{arc} {-r} {r}"
    return f"{first_half}h{-across}{arc} {-r} {-r}v{-down}{arc} {r} {-r}z"


PAPER = "#fffdf7"
# By the selector that the page has for each. `var` names one of the colours below.
PAINTS = {
    ".face .rank": {
        "fill": "none",
        "stroke": "var(--ink)",
        "stroke-width": "3.7",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
    },
    ".face .ink": {"fill": "var(--ink)"},
    ".face .tint": {"fill": "var(--tint)"},
    ".face .halo": {"fill": "none", "stroke": "#d9b45a", "stroke-width": "0.9"},
    ".face .gold": {"fill": "#e5ad35"},
    ".face .skin": {"fill": "#f7d5b5"},
    ".face .shade": {"fill": "#e6b893"},
    ".face .hair": {"fill": "var(--hair)"},
    ".face .grey": {"fill": "#b4b9c0"},
    ".face .linen": {"fill": PAPER},
    ".face .lips": {"fill": "#c9202f"},
    ".face .line": {
        "fill": "none",
        "stroke": "#4a3226",
        "stroke-width": "1.2",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
    },
    ".face .trim": {"fill": "none", "stroke": "#e5ad35", "stroke-width": "3", "stroke-linecap": "round"},
    ".back .ground": {"fill": "var(--seat)"},
    ".back .tiles": {"fill": "none", "stroke": "var(--seat-light)", "stroke-width": "1.1", "opacity": "0.55"},
    ".medal": {"fill": "var(--seat)", "stroke": PAPER, "stroke-width": "2"},
    ".sign": {"fill": PAPER},
}
SUIT_COLOURS = {
    "CS": {"ink": "#1d2430", "tint": "#e3e9ee", "hair": "#8a5a33"},
    "DH": {"ink": "#c9202f", "tint": "#fae9dd", "hair": "#4a3226"},
}
SEAT_COLOURS = [
    {"seat": "#27599f", "seat-light": "#8db9f7"},
    {"seat": "#a92c3b", "seat-light": "#f79aa0"},
    {"seat": "#9c5d0a", "seat-light": "#f3bf6b"},
    {"seat": "#653e9e", "seat-light": "#c7a8f5"},
]

RANK_STROKES = {
    "A": "M0 22 8 0l8 22M3 15h10",
    "2": "M1 5.5C1-1.8 14-1.8 14 6c0 5-7 8-13 16h13.5",
    "3": "M1.5 0h12l-7 8.5C17 7.5 16.5 22.3 7 22.3c-3 0-5.2-1.3-6.2-3.8",
    "4": "M11.5 22V0L0 15.5h16",
    "5": "M13 0H3L1.8 10C7 6 14.2 8.5 14.2 15 14.2 23.5 3.5 24 .8 18.5",
    "6": "M11 0C5 2 .8 8 .8 15.4" + ring(7.5, 15.4, 6.7),
    "7": "M.8 0H14C9.5 6.5 6.5 13 5.5 22",
    "8": ring(7.5, 4.8, 5.5, 5) + ring(7.5, 16.1, 6.7, 6.1),
    "9": "M4 22c6-2 10.2-8 10.2-15.4" + ring(7.5, 6.6, 6.7),
    "T": "M-.5 3 3.5 0v22" + ring(16.5, 11, 6.2, 11),
    "J": "M6 0h6.5v15.5C12.5 24 1 24 1 16.5",
    "Q": ring(8.5, 11, 8.2, 11) + "M10 15.5l7.5 7.5",
    "K": "M1.5 0v22M14.5 0l-13 13.5M6.5 8.5 15 22",
}
SUIT_SHAPES = {
    "C": ring(0, -26, 22)
    + ring(-25, 11, 22)
    + ring(25, 11, 22)
    + ring(0, 2, 12)
    + "M-4 10c0 20-5 32-13 39h34C9 42 4 30 4 10z",
    "D": "M0-50Q18-22 40 0 18 22 0 50-18 22-40 0-18-22 0-50z",
    "H": "M0 47C-14 27-48 7-48-18-48-49-9-53 0-22 9-53 48-49 48-18 48 7 14 27 0 47z",
    "S": "M0-50C-14-29-45-12-45 11-45 35-15 40-4 21-5 34-9 42-17 49h34"
    "C9 42 5 34 4 21 15 40 45 35 45 11 45-12 14-29 0-50z",
}
# The heights of the pips in the two outer files, and of those in the middle one.
_PIPS: dict[str, tuple[list[int], list[int]]] = {
    "2": ([], [58, 110]),
    "3": ([], [52, 84, 116]),
    "4": ([56, 112], []),
    "5": ([54, 114], [84]),
    "6": ([52, 84, 116], []),
    "7": ([52, 84, 116], [68]),
    "8": ([52, 84, 116], [68, 100]),
    "9": ([49, 73, 97, 121], [85]),
    "T": ([49, 73, 97, 121], [61, 109]),
}

# Each seat has a shape and a pattern as well as a colour, for those who cannot tell the colours apart.
_EMBLEMS = [
    "M0-10 2.9-3.6 9.9-2.8 4.7 1.9 6.1 8.8 0 5.3-6.1 8.8-4.7 1.9-9.9-2.8-2.9-3.6z",
    "M3.5-8.8A9.5 9.5 0 1 0 8.8 3.5 7.5 7.5 0 0 1 3.5-8.8z",
    "M0-9.5 9 6.5H-9z",
    "M-6.8-6.8H6.8V6.8H-6.8z",
]
_TILES = ["m0-6l6 6-6 6-6-6z", "m-6-3a6 6 0 0 0 12 0", "m-6 3l6-6 6 6", "m" + ring(0, 0, 3.6)[1:]]

# The jack, queen and king are flat portraits, painted from back to front.
_NECK = Shape("shade", "M44 90h12v16H44z")
_HEAD = Shape("skin", "M37 66h26v15c0 9-6 15-13 15s-13-6-13-15z")
_EYES = Shape("line", "M42 77q2.5 2 5 0M53 77q2.5 2 5 0M50 78v5.5h-1.5")

_PORTRAITS = {
    "J": [
        Shape("ink", "M19 134c0-20 11-29 25-32h12c14 3 25 12 25 32z"),
        Shape("gold", "M29 108l5-3 5 29h-6zM71 108l-5-3-5 29h6z"),
        Shape("hair", "M33 66h34v17q3 5 0 8H33q-3-3 0-8z"),
        _NECK,
        Shape("linen", "M43 98l7 7 7-7 6 6-7 9-6-7-6 7-7-9z"),
        _HEAD,
        Shape("hair", "M36 66h28v8q-5-1-8-5-9 5-20 5z"),
        Shape("gold", "M56 60c1-12 11-19 25-18-2 11-10 18-25 18z"),
        Shape("ink", "M29 62c0-9 12-13 23-12s18 6 17 12l-4 3H35z"),
        Shape("gold", "M34 63h32v5H34z"),
        _EYES,
        Shape("line", "M46 88q4 3 8 0"),
    ],
    "Q": [
        Shape(
            "hair", "M50 58c-16 0-20 11-19 23 0 9-7 14-6 22s8 10 25 10 24-2 25-10-6-13-6-22c1-12-3-23-19-23z"
        ),
        Shape("ink", "M19 134c0-18 9-27 22-30h18c13 3 22 12 22 30z"),
        _NECK,
        Shape("skin", "M37 105l7-4h12l7 4c-2 12-24 12-26 0z"),
        Shape("trim", "M35 106c3 12 27 12 30 0"),
        _HEAD,
        Shape("hair", "M35 63h30v16c-7-2-12-6-15-11-3 5-8 9-15 11z"),
        Shape("gold", "M36 65l-4-15q7 7 11 6 5-3 7-11 2 8 7 11 4 1 11-6l-4 15q-14-4-28 0z"),
        Shape("ink", "M50 54l2.5 3.5L50 61l-2.5-3.5z"),
        Shape("gold", "M36 84l2.5 4-2.5 4-2.5-4zM64 84l2.5 4-2.5 4-2.5-4z"),
        _EYES,
        Shape("lips", "M45.5 88.5q2.5-2.5 4.5-1 2-1.5 4.5 1-4.5 4.5-9 0z"),
    ],
    "K": [
        Shape("ink", "M14 134c0-21 12-31 28-34h16c16 3 28 13 28 34z"),
        Shape("linen", "M24 108q7-7 18-9h16q11 2 18 9l-12 26h-6l3-22H39l3 22h-6z"),
        Shape("hair", "M30 112h2v4h-2zM34 122h2v4h-2zM68 112h2v4h-2zM64 122h2v4h-2z"),
        Shape("grey", "M34 64h32c1 10 6 17 4 24-1 5-7 6-20 6s-19-1-20-6c-2-7 3-14 4-24z"),
        _HEAD,
        Shape("grey", "M36 80c2 5 5 7 8 6q6-3 12 0c3 1 6-1 8-6 3 16-4 27-14 33-10-6-17-17-14-33z"),
        Shape("linen", "M50 85c-4-1-6 4-11 3 3 5 9 4 11 1 2 3 8 4 11-1-5 1-7-4-11-3z"),
        Shape("gold", "M34 68l-4-21 11 9 9-14 9 14 11-9-4 21z"),
        Shape("ink", "M33.3 63.5h33.4l-.4 2H33.7zM50 52l3 4.5-3 4.5-3-4.5z"),
        _EYES,
    ],
}


def face(rank: str, small: bool) -> list[Shape]:
    """Rank and suit share the top edge, which is all that shows of a covered card. Small cards are bolder."""
    index = Shape("rank", RANK_STROKES[rank], f"translate(9.5 6.5) scale({1.1 if small else 0.95})")
    return [index, _pip(79, 18.5, 29) if small else _pip(81, 17, 23), *_middle(rank, small)]


def back(seat: int) -> list[Shape]:
    tiles = (f"M{14 + 12 * x} {16 + 12 * y}{_TILES[seat - 1]}" for y in range(10) for x in range(7))
    return [
        Shape("ground", box(4, 4, 92, 132, 6)),
        Shape("tiles", "".join(tiles)),
        Shape("medal", ring(50, 70, 21)),
        Shape("sign", _EMBLEMS[seat - 1], "translate(50 70) scale(1.35)"),
    ]


def emblem(seat: int) -> list[Shape]:
    """About the origin, and 30 wide."""
    return [Shape("medal", ring(0, 0, 14)), Shape("sign", _EMBLEMS[seat - 1])]


def _middle(rank: str, small: bool) -> list[Shape]:
    if rank in _PORTRAITS:
        return [Shape("tint", box(7, 38, 86, 96, 5)), *_PORTRAITS[rank], _pip(50, 123, 12, "gold")]
    if small:
        return [_pip(50, 88, 66)]
    if rank == "A":
        return [Shape("halo", ring(50, 84, 37) + ring(50, 84, 40)), _pip(50, 84, 50)]
    outer, inner = _PIPS[rank]
    size = 27 if rank <= "5" else 23 if len(outer) < 4 else 21
    return [*(_pip(x, y, size) for y in outer for x in (27, 73)), *(_pip(50, y, size) for y in inner)]


def _pip(x: float, y: float, size: float, paint: str = "ink") -> Shape:
    return Shape(paint, None, f"translate({x} {y}) scale({size / 100})")
