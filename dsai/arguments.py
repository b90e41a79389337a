"""Checks of one argument that a caller of the library passes. Data from outside goes through convert.py."""

from contextlib import suppress
from numbers import Integral
from operator import index
from types import UnionType
from typing import Any, SupportsIndex

from dsai.convert import MismatchError, described
from dsai.errors import InputError


def expect(value: object, kind: type | UnionType, wanted: str) -> None:
    """Raises InputError unless a caller of the library passed the right kind of thing."""
    if not isinstance(value, kind):
        raise MismatchError(wanted, value)


def whole_number(name: str, value: SupportsIndex) -> int:
    """NumPy's integers will do. True will not: it is often a mask's entry where its index was meant."""
    if not isinstance(value, bool):
        with suppress(TypeError):
            return index(value)
    raise InputError(f"{name} is a whole number, not {described(value)}")


def check_range(name: str, value: int | None, allowed: range, where: str = "") -> None:
    """None passes: it stands for an option that was left out."""
    if value is not None and value not in allowed:
        raise InputError(f"{name} must be {allowed[0]} to {allowed[-1]}{where}, not {value}")


def plain_number(value: Any) -> Any:
    """NumPy's integers become Python's, which JSON can hold. Anything else stays as it is."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
