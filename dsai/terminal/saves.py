"""Where a game in the terminal goes after every step: the store, or a file that its player has named."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from secrets import token_hex

from dsai.errors import InputError, within
from dsai.files import data_folder, decode, read_bytes, shown, user_path, write_checked
from dsai.game.record import MAX_FILE_BYTES, Record, parse_records
from dsai.game.referee import Game
from dsai.session import saved
from dsai.session.saved import Saved
from dsai.session.session import Header, Session, StaleError
from dsai.store import Store, released
from dsai.store.disk import open_store
from dsai.store.games import GAME_NAME


class Save(ABC):
    failure: InputError | None = None  # of the last write

    @abstractmethod
    def reopen(self, header: Header) -> Session:
        """The game as another window has left it."""

    @abstractmethod
    def _write(self, session: Session) -> None: ...

    def keep(self, session: Session) -> None:
        """Raises StaleError if another has saved the game. A full disk is no reason to stop playing."""
        self.failure = None
        try:
            self._write(session)
        except StaleError:
            raise
        except InputError as error:
            self.failure = error


class StoreSave(Save):
    def __init__(self, name: str | None = None, store: Store | None = None) -> None:
        self.name = name or token_hex(6)
        self._stored: str | None = None  # the save as we last read or wrote it
        self._written = ""  # and the session as it was then
        if store:
            self.store = store

    @cached_property
    def store(self) -> Store:
        return open_store()

    def read(self) -> Saved:
        self._stored = self.store.games.fetch(self.name)
        game = saved.read(self._stored)
        self._written = saved.write(game)
        return game

    def reopen(self, header: Header) -> Session:
        record, theirs = self.read()
        return saved.resume(record, replace(theirs, seats=header.seats))

    def following(self, session: Session) -> tuple["StoreSave", Session]:
        """The next game of the series, which another window may have dealt already."""
        if not self.failure:
            with suppress(InputError):
                save = StoreSave(self.store.games.next_in_series(session), self.store)
                return save, save.reopen(session.next_game().header)
        return StoreSave(), session.next_game()

    def _write(self, session: Session) -> None:
        if (written := saved.write(Saved(session.record(), session.header))) != self._written:
            games = self.store.games
            old = self._stored if games.text(self.name) else None  # if it was deleted, it is saved anew
            self._stored, self._written = games.keep(self.name, old, session), written


class FileSave(Save):
    """The file is an ordinary game record."""

    def __init__(self, path: Path) -> None:
        self.path = path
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

    def reopen(self, header: Header) -> Session:
        return saved.resume(self.read(), header)

    def _write(self, session: Session) -> None:
        if (record := session.record()) != self._record:
            data = f"{record.to_json()}\n".encode()
            if not write_checked(self.path, self._stored if self.path.exists() else None, data):
                raise StaleError
            self._stored, self._record = data, record


def stored_name(argument: str) -> str | None:
    """The game in the store that a command's argument means: by its id, or by the file that it came from."""
    path = user_path(argument)
    if not path.exists():
        return argument if GAME_NAME.fullmatch(argument) else None
    folder = path.resolve().parent
    if (
        path.suffix == ".json"
        and folder.name in released.FOLDERS
        and folder.parent == data_folder().resolve()
    ):
        name = released.game_name(f"{folder.name}/{path.stem}")
        return name if open_store().games.text(name) else None
    return None
