"""How played and followed games are kept. A save is an ordinary game record, one to a file."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from dsai.errors import InputError, within
from dsai.files import decode, read_bytes, shown, write_checked
from dsai.game.record import MAX_FILE_BYTES, Record, parse_records
from dsai.game.referee import Game
from dsai.session.saved import resume
from dsai.session.series import Series
from dsai.session.session import StaleError
from dsai.store import RecordFolder


class Save:
    """The file that a game goes to after every step."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failure: InputError | None = None  # of the last write
        self._stored: bytes | None = None  # what the file held when we last read or wrote it
        self._record: Record | None = None

    def read(self) -> Record:
        """Raises InputError, naming the file, unless it has one game that can have gone that way."""
        self._stored = read_bytes(self.path, MAX_FILE_BYTES, "game record")
        with within(shown(self.path)):
            self._record, *others = parse_records(decode(self._stored))
            if others:
                raise InputError(f"it has {len(others) + 1:,} games, and only one can be resumed")
            Game.replay(self._record)
        return self._record

    def keep(self, record: Record) -> None:
        """Raises StaleError if another has written the file. A full disk is no reason to stop playing."""
        data, self.failure = f"{record.to_json()}\n".encode(), None
        try:
            is_ours = record == self._record or write_checked(self.path, self._stored, data)
        except InputError as error:
            self.failure = error
            return
        if not is_ours and self._stored and not self.path.exists():
            self._stored = None  # it was deleted, so there is nothing to write over
            return self.keep(record)
        if not is_ours:
            raise StaleError
        if record != self._record:
            self._stored, self._record = data, record


def new_path() -> Path:
    """A name that no other game has, even one begun in the same second."""
    return RecordFolder().file(f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}")


def is_ours(path: Path) -> bool:
    """Whether a file is one that we save to unasked. The user's own files are never changed that way."""
    return path.resolve().parent == RecordFolder().path.resolve()


def goes_on(record: Record) -> bool:
    """Whether the game is unfinished, or its series has another still to be dealt."""
    series = Series.of(record)
    return record.ending == "unfinished" or bool(
        series and not (series.next or series.champions(record.winners))
    )


def last_unfinished(say: Callable[[str], None]) -> Path:
    """Raises InputError if there is none."""
    folder = RecordFolder()
    games = folder.open_each(folder.names(), resume, lambda why: say(f"Passing over a damaged save. {why}"))
    for name, session in games:
        if goes_on(session.record()):
            return folder.file(name)
    raise InputError("there is no unfinished game to resume: start one with dsai play --terminal")
