"""The numbers of deals."""

from numbers import Integral
from random import SystemRandom

from dsai.errors import InputError, quoted

MAX_DEAL = 2**53 - 1  # the largest whole number that every JSON reader keeps exactly


def check_deal(number: object) -> int:
    """The number itself. Raises InputError unless it is that of a deal."""
    if not isinstance(number, Integral) or isinstance(number, bool):
        kind = "the text " if isinstance(number, str) else ""
        raise InputError(f"a deal is a whole number from 0 to {MAX_DEAL}, not {kind}{quoted(number)}")
    if not 0 <= int(number) <= MAX_DEAL:
        raise InputError(f"a deal number must be 0 to {MAX_DEAL}")
    return int(number)


def random_deal() -> int:
    """A number that is short enough to pass on to a friend."""
    return SystemRandom().randrange(10**9)
