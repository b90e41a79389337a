"""The errors that bad input raises, and the checks that many parts share. A message is one line."""

from collections.abc import Iterable
from contextlib import suppress
from numbers import Integral
from operator import index
from types import UnionType
from typing import Any, SupportsIndex

# For a console that lacks these signs. One for one, so that columns stay in line.
PLAIN_SIGNS = str.maketrans("♣♦♥♠▄░·▶…±–", "CDHS##.>.~-")


class InputError(ValueError):
    """Something that a user typed, saved or passed cannot be used."""


class IllegalMoveError(InputError):
    """A well-formed move that the rules do not allow here."""


def quoted(text: object) -> str:
    """User text for a message: short, and with nothing that a terminal would act on."""
    words = str(text)
    return repr(words if len(words) <= 40 else words[:40] + "…")


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would act on."""
    joiners = "\u200c\u200d"  # emoji and some scripts need them
    return "".join(c if c.isprintable() or c in joiners else " " if c.isspace() else "?" for c in text)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest that is."""
    from difflib import get_close_matches  # only an error is worth its start-up time

    names = list(known)
    nearest = get_close_matches(name[:100].lower(), names, n=1)
    advice = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names) or 'none'}"
    return InputError(f"unknown {kind} {quoted(name)}: {advice}")


def expect(value: object, kind: type | UnionType, wanted: str) -> None:
    """Raises InputError unless a caller of the library passed the right kind of thing."""
    if not isinstance(value, kind):
        raise InputError(f"expected {wanted}, not {_described(value)}")


def whole_number(name: str, value: SupportsIndex) -> int:
    """NumPy's integers will do. True will not: it is often a mask's entry where its index was meant."""
    if not isinstance(value, bool):
        with suppress(TypeError):
            return index(value)
    raise InputError(f"{name} is a whole number, not {_described(value)}")


def plain_number(value: Any) -> Any:
    """NumPy's integers become Python's, which JSON can hold. Anything else stays as it is."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value


def _described(value: object) -> str:
    return "None" if value is None else f"the {type(value).__name__} {quoted(value)}"
