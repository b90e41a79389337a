"""Where games are saved, and what becomes of a save that does not open."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import TypeVar

from dsai.coach.notebook import Played
from dsai.errors import InputError, NewerError
from dsai.files import data_folder, decode, read_bytes, shown, write_checked
from dsai.game.record import Record
from dsai.session import saved
from dsai.session.seats import Seat
from dsai.session.session import Header

MAX_SAVE_BYTES = 4 * 10**6
_Opened = TypeVar("_Opened")


class MissingError(InputError):
    """There is no such game, or it cannot be opened."""


class Store(ABC):
    """Saves by their names. The four abstract methods raise InputError if the storage fails."""

    @abstractmethod
    def names(self) -> list[str]:
        """The last written first."""

    @abstractmethod
    def read(self, name: str) -> bytes | None:
        """None if there is no such save."""

    @abstractmethod
    def replace(self, name: str, old: bytes | None, new: bytes | None) -> bool:
        """In one step, and only if the save is still `old`. None stands for no save."""

    @abstractmethod
    def set_aside(self, name: str) -> str:
        """Keep a damaged save out of the way, and say where it now is."""

    def fetch(self, name: str) -> bytes:
        try:
            stored = self.read(name)
        except InputError as error:  # out of reach, which is not to say damaged
            raise MissingError(error) from None
        if stored is None:
            raise MissingError("there is no such game among the saved ones")
        return stored

    def open(self, name: str, use: Callable[[Record, Header], _Opened], stored: bytes = b"") -> _Opened:
        """What `use` makes of a save. If it cannot, the save is kept whole, and MissingError says where."""
        stored = stored or self.fetch(name)
        try:
            return use(*self._parse(name, stored))
        except NewerError as error:
            raise MissingError(f"the game {name}: {error}") from None
        except InputError as error:
            raise MissingError(f"{self._keep_damaged(name)}: {error}") from None

    def open_each(
        self, names: Iterable[str], use: Callable[[Record, Header], _Opened], tell: Callable[[str], object]
    ) -> Iterator[tuple[str, _Opened]]:
        """A save that does not open is told of, and stops no other."""
        for name in names:
            try:
                yield name, self.open(name, use)
            except MissingError as error:
                tell(str(error))

    def played(self) -> Iterator[Played]:
        """For the coach, who leaves it to others to say what is wrong with a save."""
        for name in self.names():
            with suppress(InputError, OSError):
                record, header = self._parse(name, self.fetch(name))
                yield Played(record, header.people, header.when, bool(header.aids))

    def _parse(self, name: str, stored: bytes) -> tuple[Record, Header]:
        return saved.read(decode(stored))

    def _keep_damaged(self, name: str) -> str:
        """A page has no way to get rid of one, and would tell of it for ever."""
        return f"a saved game was damaged, and is set aside as {self.set_aside(name)}"


class Folder(Store):
    def __init__(self, path: Path | None = None) -> None:
        """By default, that of the games played in the browser."""
        self.path = path or data_folder() / "table"

    def file(self, name: str) -> Path:
        return self.path / f"{name}.json"

    def names(self) -> list[str]:
        times = {}
        for file in self.path.glob("*.json"):
            with suppress(OSError):  # another server has just deleted it
                times[file.stem] = file.stat().st_mtime_ns
        return sorted(times, key=times.__getitem__, reverse=True)

    def read(self, name: str) -> bytes | None:
        file = self.file(name)
        return read_bytes(file, MAX_SAVE_BYTES, "saved game") if file.exists() else None

    def replace(self, name: str, old: bytes | None, new: bytes | None) -> bool:
        return write_checked(self.file(name), old, new)

    def set_aside(self, name: str) -> str:
        file = self.file(name)
        with suppress(OSError):
            file = file.rename(file.with_suffix(f".{token_hex(2)}.damaged"))
        return shown(file)


class RecordFolder(Folder):
    """The terminal's saves, which are plain game records. People name these files, so none is ever moved."""

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path or data_folder() / "terminal")

    def _parse(self, name: str, stored: bytes) -> tuple[Record, Header]:
        record = Record.parse(decode(stored))
        written = datetime.fromtimestamp(self.file(name).stat().st_mtime, UTC)
        return record, Header([*map(Seat.of, record.players)], secret=False, started=written)

    def _keep_damaged(self, name: str) -> str:
        return shown(self.file(name))
