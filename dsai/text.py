"""Plain text for people: lists, tables, and nothing that a terminal would act on."""

import unicodedata
from collections.abc import Iterable, Sequence

# For a console that lacks these signs. One for one, so that columns stay in line.
PLAIN_SIGNS = str.maketrans("♣♦♥♠▄░·▶…±–", "CDHS##.>.~-")


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would act on."""
    joiners = "\u200c\u200d"  # emoji and some scripts need them
    return "".join(c if c.isprintable() or c in joiners else " " if c.isspace() else "?" for c in text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def in_full(number: float) -> str:
    """1161930, where the format `g` would give 1.16193e+06."""
    return str(number) if isinstance(number, int) else f"{number:.15g}"


def listed(items: Iterable[object], joint: str = "and") -> str:
    """`a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def aligned(rows: Sequence[Sequence[str]], sides: str, gap: str = "  ") -> list[str]:
    """A table's lines. `sides` has `<` or `>` for each of the first columns, and the rest go to the right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        space = " " * (width - _width(cell))
        return cell + space if side == "<" else space + cell

    return [gap.join(map(padded, row, widths, sides.ljust(len(row), ">"))).rstrip() for row in rows]


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
