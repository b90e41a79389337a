"""The numbers of deals."""

from random import SystemRandom
from typing import Annotated, Any

from dsai import convert
from dsai.arguments import whole_number
from dsai.errors import InputError

MAX_DEAL = 2**53 - 1  # the largest whole number that every JSON reader keeps exactly
Deal = Annotated[int, convert.Between(0, MAX_DEAL)]


def check_deal(number: Any) -> int:
    """The number itself. Raises InputError unless it is that of a deal."""
    deal = whole_number("a deal number", number)
    if not 0 <= deal <= MAX_DEAL:
        raise InputError(f"a deal number must be 0 to {MAX_DEAL}")
    return deal


def random_deal() -> int:
    """A number that is short enough to pass on to a friend."""
    return SystemRandom().randrange(10**9)
