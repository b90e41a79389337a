"""The result folder. games.jsonl is the truth, and is only ever added to; all else can be made from it."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from dsai.arena.event import Event
from dsai.arena.players import Identity
from dsai.arena.schedule import Match, Pair, deal_number, random_seed
from dsai.arena.table import Outcome
from dsai.arena.timing import Timing
from dsai.errors import InputError, quoted
from dsai.files import read_text, shown, user_path, write_atomically
from dsai.game.record import Record
from dsai.version import VERSION

FORMAT = 1
_OURS = ("games.jsonl", "timings.json", "results.json", "standings.csv", "matches.csv", "report.html")
_MAX_LINE = 10**7


class Folder:
    """Holds the folder's lock until it is closed. Raises InputError for one that is not this event's."""

    def __init__(self, path: str | os.PathLike[str], event: Event, identities: Sequence[Identity]) -> None:
        self.path = user_path(path).absolute()  # a Python engine may change the current folder
        self._whole = 0  # bytes of games.jsonl that are known to be whole pairs
        self._lines = 0  # and their number of lines
        self._checked = False  # whether that is all of them
        try:
            with ExitStack() as files:
                self.path.mkdir(parents=True, exist_ok=True)
                self._lock(files.enter_context(open(self.path / ".lock", "ab")).fileno())
                self.event = self._claim(event, identities)
                self._games = files.enter_context(open(self.path / "games.jsonl", "ab", buffering=0))
                self._files = files.pop_all()
        except OSError as error:
            raise InputError(f"cannot use {shown(path)} as a result folder: {error.strerror}") from None

    def close(self) -> None:
        self._files.close()

    def saved_pairs(self, matches: Sequence[Match]) -> Iterator[tuple[Pair, list[Outcome]]]:
        """Read on through the whole pairs of these matches. A last pair that is torn or short is dropped."""
        by_number = {match.number: match for match in matches}
        done = Counter[int]()
        outcomes: list[Outcome] = []
        with open(self.path / "games.jsonl", "rb") as file:
            file.seek(self._whole)
            while not self._checked and (line := file.readline(_MAX_LINE)):
                try:
                    if not line.endswith(b"\n"):
                        raise InputError("it is cut short")
                    record = Record.parse(line.decode(errors="replace"))
                except InputError as error:
                    if file.read(1):
                        raise self._damaged(len(outcomes), str(error)) from None
                    break
                if not outcomes:
                    number = record.extra.get("match")
                    if isinstance(number, int) and number > matches[-1].number and self._all(done, matches):
                        return  # the next round
                    match = by_number.get(number, matches[0]) if isinstance(number, int) else matches[0]
                    pair = Pair(match, done[match.number] + 1)
                outcomes.append(self._outcome(record, line, pair, len(outcomes)))
                if len(outcomes) == len(self.event.seatings):
                    done[pair.match.number] += 1
                    self._whole, self._lines = file.tell(), self._lines + len(outcomes)
                    yield pair, outcomes
                    outcomes = []
        if not self._checked:
            self._games.truncate(self._whole)
            self._checked = True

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

    def saved_timings(self) -> dict[int, Timing]:
        """Empty if they cannot be read: they are not worth refusing the games for."""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            saved = json.loads(read_text(self.path / "timings.json", 10**7, "timings"))
            if saved["format"] == FORMAT:
                return {index: Timing.of(*row) for index, row in enumerate(saved["engines"])}
        return {}

    def checkpoint(self, timings: Sequence[Timing]) -> None:
        os.fsync(self._games.fileno())
        engines = [(timing.seconds, sorted(timing.buckets.items())) for timing in timings]
        write_atomically(self.path / "timings.json", json.dumps({"format": FORMAT, "engines": engines}))

    @staticmethod
    def _all(done: Mapping[int, int], matches: Sequence[Match]) -> bool:
        return all(done[match.number] == match.pairs for match in matches)

    def _outcome(self, record: Record, line: bytes, pair: Pair, index: int) -> Outcome:
        place = [record.extra.get(key) for key in ("match", "pair", "game")]
        expected = [pair.match.number, pair.number, index + 1]
        if (place, record.deal, record.rules) != (expected, deal_number(self.event, pair), self.event.rules):
            raise self._damaged(index, "it is not the game that the schedule has there")
        if not record.winners:
            raise self._damaged(index, "the game has no result")
        return Outcome.of(record, self.event.seatings[index], line.decode(errors="replace").strip())

    def _damaged(self, index: int, reason: str) -> InputError:
        return InputError(
            f"{shown(self.path / 'games.jsonl')}, line {self._lines + index + 1}: {reason}. "
            "Mend that line, or delete it and all after it to have those games played again"
        )

    def _lock(self, descriptor: int) -> None:
        """The system lets go of the lock however its holder ends."""
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise InputError(f"the folder {shown(self.path)} is in use by another runner") from None

    def _claim(self, event: Event, identities: Sequence[Identity]) -> Event:
        """Write event.json, or check it against the event. Returns the event with its seed."""
        manifest = self.path / "event.json"
        if not manifest.exists():
            if found := [name for name in _OURS if (self.path / name).exists()]:
                raise InputError(
                    f"{shown(self.path)} has a {found[0]} but no event.json: choose another folder"
                )
            event = event if event.seed is not None else replace(event, seed=random_seed())
            contents = {"format": FORMAT, "dsai": VERSION} | _describe(event, identities)
            write_atomically(manifest, json.dumps(contents, indent=2) + "\n")
            return event
        text = read_text(manifest, 10**6, "event's description")
        try:
            saved = json.loads(text)
            if saved["format"] > FORMAT:
                raise InputError(f"{shown(self.path)} was made by a newer dsai: upgrade to resume it")
            event = event if event.seed is not None else replace(event, seed=int(saved["event"]["seed"]))
            difference = _difference(saved, json.loads(json.dumps(_describe(event, identities))))
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise InputError(
                f"{shown(manifest)} is damaged, or is not dsai's: choose another folder"
            ) from None
        if difference:
            raise InputError(f"{shown(self.path)} holds another event: {difference}. Choose another folder")
        return event


def _describe(event: Event, identities: Sequence[Identity]) -> dict[str, Any]:
    """All that decides which games are played, and how. More pairs or another SPRT only change how many."""
    settings = ("format", "seed", "rounds", "ms", "nodes", "clock", "increment", "restart")
    return {
        "event": {key: getattr(event, key) for key in settings}
        | {"rules": str(event.rules), "pairs": event.match_pairs if event.has_rounds else None},
        "engines": [
            identity
            | {"name": entrant.title, "spec": entrant.spec, "options": dict(entrant.options)}
            | {key: getattr(entrant, key) for key in ("ms", "nodes", "pace")}
            for entrant, identity in zip(event.entrants, identities, strict=True)
        ],
    }


def _difference(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> str | None:
    if len(saved["engines"]) != len(wanted["engines"]):
        return f"it has {len(saved['engines'])} engines, not {len(wanted['engines'])}"
    owners = ["its", *(f"engine {number}'s" for number in range(1, len(saved["engines"]) + 1))]
    parts = zip(
        owners, [saved["event"], *saved["engines"]], [wanted["event"], *wanted["engines"]], strict=True
    )
    for owner, old, new in parts:
        for key in ["spec", *old, *new]:
            if old.get(key) != new.get(key):
                if key in ("program", "weights"):  # checksums, which nobody has set
                    return f"{owner} {key} file has changed since its games were played"
                was, now = ("unset" if part.get(key) is None else quoted(part[key]) for part in (old, new))
                return f"{owner} setting {quoted(key)} was {was}, and is now {now}"
    return None
