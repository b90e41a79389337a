"""Analysis that goes on for as long as the caller wants more of it."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from threading import RLock
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from dsai.engines.base import Analysis, Limits, Searcher
    from dsai.game.position import Position

_FIRST_NODES = 1000
_LONGEST_STEP = 30_000  # nodes, or some 30 ms: what another request may have to wait
_ROUNDING = 64  # threads divide the nodes among them


class AnalysisStream(Iterator["Analysis"]):
    """Each step searches on and gives all that is known so far. It has no thread, and is idle between steps.

    It ends at its limits, when every move is proved, when the engine can look no further, or on `stop`.
    """

    def __init__(self, searcher: "Searcher", position: "Position", limits: "Limits") -> None:
        self._searcher, self._position, self._limits = searcher, position, limits
        self._stepping, self._seconds = RLock(), 0.0
        self._stopping, self._is_searching = RLock(), False
        self.latest: Analysis | None = None
        self.is_over = False

    def __next__(self) -> "Analysis":
        with self._stepping:
            if self.is_over and self.latest:
                raise StopIteration
            before, limits = self.latest, self._limits
            done = before.nodes if before else 0
            step = max(_FIRST_NODES, min(done, _LONGEST_STEP) if self._searcher.goes_on else done)
            nodes = done + step if limits.nodes is None else min(done + step, limits.nodes)
            ms = None if limits.ms is None else limits.ms - 1000 * self._seconds
            self._is_searching = True
            try:
                found = self._searcher.deepen(self._position, before, replace(limits, nodes=nodes, ms=ms))
            finally:
                with self._stopping:
                    self._is_searching = False
            self._seconds += found.seconds
            self.is_over |= (
                found.nodes < nodes - _ROUNDING
                or nodes == limits.nodes
                or 1000 * self._seconds >= (inf if limits.ms is None else limits.ms)
                or all(candidate.exact for candidate in found.candidates)
            )
            if before and found.nodes < before.nodes:  # it began afresh, and was cut short
                raise StopIteration
            self.latest = replace(found, seconds=self._seconds)
            return self.latest

    def stop(self) -> None:
        """From any thread. A step that is running returns at once, and is the last."""
        self.is_over = True
        self._stop_search()
        while not self._stepping.acquire(timeout=0.002):  # its search may not have begun yet
            self._stop_search()
        self._stepping.release()

    def _stop_search(self) -> None:
        """Only our own: a moment later the engine may be at work on another."""
        with self._stopping:
            if self._is_searching:
                self._searcher.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
