"""Where long work lies between requests. Each request advances it a little, so to stop it is not to ask."""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import TypeVar, cast

from dsai.engines.work import Work

_KEPT = 64  # pieces of work
_Work = TypeVar("_Work", bound=Work | None)


class Desk:
    """Hold its `lock` while using it or its work. So all of that work together takes one core at most."""

    def __init__(self, seconds: float, searches: int) -> None:
        """Work goes on for `seconds` at a time, and so many long `searches` keep their engines."""
        self.lock, self._seconds, self._most_searches = RLock(), seconds, searches
        self._works: dict[Hashable, Work] = {}  # the last used comes last
        self._searches: list[Work] = []

    def get(self, key: Hashable, make: Callable[[], _Work]) -> _Work:
        work: Work | None = self._works.pop(key, None) or make()
        if work:
            self._works[key] = work
        if len(self._works) > _KEPT:
            del self._works[next(iter(self._works))]
        return cast(_Work, work)

    def all_of(self, kind: type[_Work]) -> list[_Work]:
        return [work for work in self._works.values() if isinstance(work, kind)]

    def advance(self, work: Work, is_long_search: bool = False) -> None:
        if is_long_search:
            self._searches = [*(each for each in self._searches if each is not work), work]
            if len(self._searches) > self._most_searches:
                self._searches.pop(0).close()
        work.advance(self._seconds)
