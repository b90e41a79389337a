"""One way to think for a while. A hint that deepens, a review, a study and a rollout are each a `Work`."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import TypeAlias, TypeVar

_Result = TypeVar("_Result")
# A computation that pauses wherever it may be left for a while. No step takes much longer than one search.
Steps: TypeAlias = Generator[None, None, _Result]


def finished(steps: Steps[_Result]) -> _Result:
    """The result, without a pause."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: _Result = end.value
            return result


class Work(ABC):
    """It has no thread and is idle between calls, so a host runs it when nobody is waiting for anything else.

    Its answer so far is in its attributes, which change only when a piece is whole.
    """

    _under_way: Steps[None] | None = None

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @abstractmethod
    def _next_piece(self) -> Steps[None]: ...

    def advance(self, seconds: float = inf) -> None:
        """Go on for about so long: it overruns by one step at most. A piece that raises is begun again."""
        deadline = perf_counter() + seconds
        while not self.is_over:
            steps, self._under_way = self._under_way or self._next_piece(), None
            with suppress(StopIteration):
                next(steps)
                self._under_way = steps
            if perf_counter() >= deadline:
                return

    def close(self) -> None:
        """Release the engines. They are made again if it goes on."""
        self._under_way = None
