"""The narrow interface under the store: texts by their keys, in order, with transactions."""

import json
from abc import ABC, abstractmethod
from bisect import bisect_left, insort
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from hashlib import blake2b
from typing import TypeVar

from dsai import convert

LAST = "\x7f"  # keys are printable ASCII, so this follows all that begin alike
_Value = TypeVar("_Value")


class Rows(ABC):
    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """All of the block's changes or none, with no other writer meanwhile. Blocks may nest."""

    @abstractmethod
    def get(self, key: str) -> str | None: ...

    @abstractmethod
    def put(self, key: str, text: str | None) -> None:
        """Within a transaction. None deletes the row."""

    @abstractmethod
    def scan(self, prefix: str, limit: int | None = None, before: str = LAST) -> list[tuple[str, str]]:
        """The rest of each key that begins so, and its text. The last comes first."""

    @abstractmethod
    def count(self, prefix: str) -> int: ...

    def read(self, key: str, kind: type[_Value]) -> _Value | None:
        return None if (text := self.get(key)) is None else decoded(kind, text)


class MemoryRows(Rows):
    """For one thread. The site's worker keeps these in step with IndexedDB, for which Python cannot wait."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._keys: list[str] = []
        self.journal: list[tuple[str, str | None]] = []  # each change's key, and what that held before

    @contextmanager
    def transaction(self) -> Iterator[None]:
        mark = len(self.journal)
        try:
            yield
        except BaseException:
            self.roll_back(mark)
            raise

    def get(self, key: str) -> str | None:
        return self._texts.get(key)

    def put(self, key: str, text: str | None) -> None:
        if text != self.get(key):
            self.journal.append((key, self.get(key)))
            self._set(key, text)

    def scan(self, prefix: str, limit: int | None = None, before: str = LAST) -> list[tuple[str, str]]:
        start, end = bisect_left(self._keys, prefix), bisect_left(self._keys, prefix + before)
        keys = self._keys[start if limit is None else max(start, end - limit) : end]
        return [(key.removeprefix(prefix), self._texts[key]) for key in reversed(keys)]

    def count(self, prefix: str) -> int:
        return bisect_left(self._keys, prefix + LAST) - bisect_left(self._keys, prefix)

    def roll_back(self, mark: int) -> None:
        """To when the journal was that long."""
        while len(self.journal) > mark:
            self._set(*self.journal.pop())

    def load(self, texts: Mapping[str, str | None], is_whole: bool) -> None:
        """Take what another has written, which is no change of ours."""
        if is_whole:
            self._texts = {key: text for key, text in texts.items() if text is not None}
            self._keys = sorted(self._texts)
        else:
            for key, text in texts.items():
                self._set(key, text)

    def _set(self, key: str, text: str | None) -> None:
        if text is not None:
            if key not in self._texts:
                insort(self._keys, key)
            self._texts[key] = text
        elif self._texts.pop(key, None) is not None:
            del self._keys[bisect_left(self._keys, key)]


def encoded(value: object) -> str:
    return json.dumps(convert.write(value), separators=(",", ":"))


def decoded(kind: type[_Value], text: str) -> _Value:
    return convert.read(kind, convert.parse_json(text), "the store", stored=True)


def stamp(time: datetime) -> str:
    """For a key: these sort as the times do."""
    return time.isoformat(timespec="microseconds")


def digest(text: str, size: int = 6) -> str:
    """Any text as a part of a key, or as a game's id."""
    return blake2b(text.encode(errors="backslashreplace"), digest_size=size).hexdigest()
