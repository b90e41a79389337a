"""The store on disk: one SQLite file in the data folder."""

import os
import sqlite3
import sys
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from threading import RLock
from typing import Any

from dsai.errors import InputError
from dsai.files import data_folder, read_text, shown
from dsai.store import Store, released
from dsai.store.rows import LAST, Rows

FILE_NAME = "dsai.sqlite"
_PATIENCE = 60  # seconds that one program waits for another's transaction, which may be a long import
_MAX_OLD_FILE_BYTES = 10**7


def open_store(folder: Path | None = None) -> Store:
    """By default in the data folder. Whatever an earlier release left there comes over. Raises InputError."""
    folder = folder or data_folder()
    store = Store(SqliteRows(folder / FILE_NAME))
    released.move(store, [*_old_files(folder)])
    for notice in store.notices:
        print(f"dsai: {notice}", file=sys.stderr)
    return store


class SqliteRows(Rows):
    """Threads take turns on one connection, and programs by SQLite's own locks."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, RLock()
        with self._explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):  # SQLite gives its journal the same mode
                os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
            self._database = sqlite3.connect(path, _PATIENCE, isolation_level=None, check_same_thread=False)
            weakref.finalize(self, self._database.close)
            self._use_write_ahead_log()
        self._run("PRAGMA synchronous = FULL")
        self._run("CREATE TABLE IF NOT EXISTS rows (key TEXT PRIMARY KEY, text TEXT NOT NULL)")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            is_nested = self._database.in_transaction
            self._run("SAVEPOINT inner" if is_nested else "BEGIN IMMEDIATE")
            try:
                yield
                self._run("RELEASE inner" if is_nested else "COMMIT")
            except BaseException:
                if self._database.in_transaction:  # on a full disk SQLite may have rolled back already
                    for statement in ("ROLLBACK TO inner", "RELEASE inner") if is_nested else ("ROLLBACK",):
                        self._run(statement)
                raise

    def get(self, key: str) -> str | None:
        return next((text for (text,) in self._run("SELECT text FROM rows WHERE key = ?", key)), None)

    def put(self, key: str, text: str | None) -> None:
        assert self._database.in_transaction
        if text is None:
            self._run("DELETE FROM rows WHERE key = ?", key)
        else:
            self._run(
                "INSERT INTO rows VALUES (?, ?) "
                "ON CONFLICT (key) DO UPDATE SET text = excluded.text WHERE text != excluded.text",
                key,
                text,
            )

    def scan(self, prefix: str, limit: int | None = None, before: str = LAST) -> list[tuple[str, str]]:
        query = "SELECT substr(key, ?), text FROM rows WHERE key >= ? AND key < ? ORDER BY key DESC LIMIT ?"
        return self._run(query, len(prefix) + 1, prefix, prefix + before, -1 if limit is None else limit)

    def count(self, prefix: str) -> int:
        return int(
            self._run("SELECT count(*) FROM rows WHERE key >= ? AND key < ?", prefix, prefix + LAST)[0][0]
        )

    def _use_write_ahead_log(self) -> None:
        """If two programs make the file at one moment, SQLite refuses one of them without waiting."""
        for attempts_left in reversed(range(100)):
            try:
                self._database.execute("PRAGMA journal_mode = WAL").close()
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not attempts_left:
                    raise
                time.sleep(0.02)

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._database.execute(statement, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = str(getattr(error, "strerror", None) or error).replace("I/O error", "error, or no room")
            raise InputError(f"cannot use the store {shown(self._path)}: {cause.lower()}") from None


def _old_files(folder: Path) -> Iterator[released.OldFile]:
    for place in released.FOLDERS:
        with suppress(OSError), os.scandir(folder / place) as entries:
            for entry in entries:
                if entry.name.endswith(".json"):
                    with suppress(OSError):
                        status = entry.stat()
                        yield released.OldFile(
                            f"{place}/{entry.name.removesuffix('.json')}",
                            shown(entry.path),
                            status.st_size,
                            datetime.fromtimestamp(status.st_mtime, UTC),
                            partial(read_text, entry.path, _MAX_OLD_FILE_BYTES, "file"),
                        )
