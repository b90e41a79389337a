"""The result folder. games.jsonl is the truth, and is only ever added to; all else can be made from it."""

import json
import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from dsai import convert
from dsai.arena.plan.event import Event
from dsai.arena.plan.schedule import Match, Pair
from dsai.arena.play.pairs import Outcome
from dsai.arena.play.players import Identity
from dsai.arena.play.timing import Timing
from dsai.arena.storage.manifest import FORMAT, Manifest, describe
from dsai.arena.storage.saved_games import SavedGames
from dsai.convert import Between
from dsai.errors import InputError
from dsai.files import owning, read_text, shown, user_path, write_atomically

FILES = ("games.jsonl", "timings.json", "results.json", "standings.csv", "matches.csv", "report.html")
_Seconds = Annotated[float, Between(0, 10**15)]
_Bucket = Annotated[int, Between(-2000, 2000)]
_Count = Annotated[int, Between(1, 10**15)]


class Folder:
    """Holds the folder's lock until it is closed. Raises InputError for one that is not this event's."""

    def __init__(self, path: str | os.PathLike[str], event: Event, identities: Sequence[Identity]) -> None:
        self.path = user_path(path).absolute()  # a Python engine may change the current folder
        try:
            with ExitStack() as files:
                self.path.mkdir(parents=True, exist_ok=True)
                files.enter_context(owning(self.path / "event.json"))
                file, found = self.path / "event.json", [n for n in FILES if (self.path / n).exists()]
                if found and not file.exists():
                    raise InputError(
                        f"{shown(self.path)} has a {found[0]} but no event.json: choose another folder"
                    )
                saved = Manifest.load(file) if file.exists() else None
                self.event, self._manifest = describe(event, identities, saved)
                if saved and (difference := saved.difference(self._manifest)):
                    raise InputError(
                        f"{shown(self.path)} holds another event: {difference}. Choose another folder"
                    )
                self._manifest.save(file)
                self._games = files.enter_context(open(self.path / "games.jsonl", "a+b", buffering=0))
                self._files = files.pop_all()
        except OSError as error:
            raise InputError(f"cannot use {shown(path)} as a result folder: {error.strerror}") from None
        self._saved = SavedGames(self.path / "games.jsonl", self.event)

    def close(self) -> None:
        self._files.close()

    def saved_pairs(self, matches: Sequence[Match]) -> Iterator[tuple[Pair, list[Outcome]]]:
        if not self._saved.is_read:
            yield from self._saved.pairs(matches)
            if self._saved.is_read:
                self._make_ready_to_append(self._saved.whole)

    def append(self, pairs: Sequence[Sequence[Outcome]]) -> None:
        data = memoryview("".join([f"{outcome.line}\n" for pair in pairs for outcome in pair]).encode())
        try:
            while data:
                data = data[self._games.write(data) :]
        except OSError as error:
            raise InputError(
                f"cannot write the games to {shown(self.path)}: {error.strerror}. "
                "Those written so far are safe, and the same command resumes"
            ) from None

    def drop_what_play_changes(self) -> None:
        self._manifest.drop_what_play_changes(self.event)
        self._manifest.save(self.path / "event.json")

    def checkpoint(self, timings: Sequence[Timing]) -> None:
        os.fsync(self._games.fileno())
        engines = [(timing.seconds, sorted(timing.buckets.items())) for timing in timings]
        write_atomically(self.path / "timings.json", json.dumps({"format": FORMAT, "engines": engines}))

    def _make_ready_to_append(self, whole: int) -> None:
        """What follows the last whole pair is played again, and kept aside in case it was worth more."""
        self._games.seek(max(0, whole - 1))
        last, torn = self._games.read(min(1, whole)), self._games.read()
        if torn.strip():
            with open(self.path / "torn.txt", "ab") as aside:
                aside.write(torn + b"\n")
            logging.getLogger("dsai").warning(
                "The last pair in games.jsonl was not whole: it is now in torn.txt."
            )
        self._games.truncate(whole)
        if last not in b"\r\n":
            self._games.write(b"\n")


@dataclass
class _Timings:
    """For each engine, its seconds and its buckets."""

    engines: list[tuple[_Seconds, list[tuple[_Bucket, _Count]]]]


def saved_timings(folder: Path, engines: int) -> list[Timing]:
    """Empty ones if they cannot be read: they are not worth refusing the games for."""
    timings = []
    with suppress(InputError):
        saved = convert.load(
            _Timings, read_text(folder / "timings.json", 10**7, "timings"), FORMAT, "timings"
        )
        timings = [Timing(seconds, Counter(dict(buckets))) for seconds, buckets in saved.engines]
    return [*timings, *(Timing() for _ in range(engines))][:engines]
