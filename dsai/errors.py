"""The errors that bad input raises. A message is one line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something that a user typed, saved or passed cannot be used."""


class IllegalMoveError(InputError):
    """A well-formed move that the rules do not allow here."""


class NewerError(InputError):
    """A later dsai stored this, which is not to say that it is damaged."""


class PositionError(InputError):
    """A fault in the text of a position, with its place, so that a form can mark the box."""

    cause = ""
    line = 0
    keyword: str | None = None
    seat: int | None = None  # of the last `player` line before it
    column: int | None = None


@contextmanager
def within(place: str) -> Iterator[None]:
    """Begins the message of an InputError with where the fault is."""
    try:
        yield
    except InputError as error:
        kind = NewerError if isinstance(error, NewerError) else InputError
        raise kind(f"{place}: {error}") from None


def quoted(text: object) -> str:
    """User text for a message: short, and with nothing that a terminal would act on."""
    words = str(text)
    return repr(words if len(words) <= 40 else words[:40] + "…")


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest that is."""
    from difflib import get_close_matches  # only an error is worth its start-up time

    names = list(known)
    nearest = get_close_matches(name[:100].lower(), names, n=1)
    advice = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names) or 'none'}"
    return InputError(f"unknown {kind} {quoted(name)}: {advice}")
