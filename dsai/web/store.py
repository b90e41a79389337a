"""Where the page's games are kept. A host that has no files brings a `Store` of its own."""

from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import Protocol

from dsai.files import read_bytes, shown, write_checked

MAX_SAVE_BYTES = 4 * 10**6


class Store(Protocol):
    """Each method raises InputError if the storage fails."""

    def names(self) -> list[str]:
        """The last written first."""

    def read(self, name: str) -> bytes | None:
        """None if there is no such save."""

    def replace(self, name: str, old: bytes | None, new: bytes | None) -> bool:
        """In one step, and only if the save is still `old`. None stands for no save."""

    def set_aside(self, name: str) -> str:
        """Keep a damaged save out of the way, and say where it now is."""


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def names(self) -> list[str]:
        times = {}
        for file in self._path.glob("*.json"):
            with suppress(OSError):  # another server has just deleted it
                times[file.stem] = file.stat().st_mtime_ns
        return sorted(times, key=times.__getitem__, reverse=True)

    def read(self, name: str) -> bytes | None:
        file = self._file(name)
        return read_bytes(file, MAX_SAVE_BYTES, "saved game") if file.exists() else None

    def replace(self, name: str, old: bytes | None, new: bytes | None) -> bool:
        return write_checked(self._file(name), old, new)

    def set_aside(self, name: str) -> str:
        file = self._file(name)
        with suppress(OSError):
            file = file.rename(file.with_suffix(f".{token_hex(2)}.damaged"))
        return shown(file)

    def _file(self, name: str) -> Path:
        return self._path / f"{name}.json"
