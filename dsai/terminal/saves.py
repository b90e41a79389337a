"""Where terminal games are kept. A save is an ordinary game record, one to a file."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from dsai.errors import InputError
from dsai.files import data_folder, shown
from dsai.game.record import Record, read_records


def new_save() -> Path:
    """A name that no other game has, even one begun in the same second."""
    return _folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.json"


def is_ours(path: Path) -> bool:
    """Whether a file is one that we save to unasked. The user's own files are never changed that way."""
    return path.resolve().parent == _folder().resolve()


def read_save(path: str | Path) -> Record:
    records = read_records(path)
    if len(records) > 1:
        raise InputError(f"{shown(path)} has {len(records):,} games, and only one can be resumed")
    return records[0]


def last_unfinished(warn: Callable[[str], None]) -> Path:
    """Raises InputError if there is none. A damaged save is passed over, and left as it is."""
    saves = filter(Path.is_file, _folder().glob("*.json"))
    for path in sorted(saves, key=lambda path: path.stat().st_mtime_ns, reverse=True):
        try:
            if read_save(path).ending == "unfinished":
                return path
        except InputError as error:
            warn(f"Passing over a damaged save. {error}")
    raise InputError("there is no unfinished game to resume: start one with dsai play --terminal")


def _folder() -> Path:
    return data_folder() / "terminal"
