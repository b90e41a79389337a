"""Reading text as people save it, and writing files so that neither a crash nor a rival spoils them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from dsai.arguments import expect
from dsai.errors import InputError, quoted

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_PATIENCE = 10  # seconds that one write waits for another
_owned: set[Path] = set()  # by this process


def user_path(name: str | os.PathLike[str]) -> Path:
    """A path as someone gave it, where `~` is their home. Raises InputError if no file could have it."""
    expect(name, str | os.PathLike, "the name of a file")
    with suppress(UnicodeEncodeError):  # half of a surrogate pair
        if b"\0" not in os.fsencode(name):
            path = Path(os.path.expanduser(name))  # Path's own fails where `~x` is nobody's home
            return path.absolute() if str(path).startswith("~") else path  # `./~` has just lost its dot
    raise InputError(f"{shown(name)} has a character in it that no file's name can have")


def read_text(path: str | os.PathLike[str], limit_bytes: int, what: str) -> str:
    """The text of a file, or of standard input for `-`. `what` names it in messages. Raises InputError."""
    if path != "-":
        data = read_bytes(path, limit_bytes, what)
        with _explained(f"cannot read the {what} {shown(path)}"):
            return decode(data)
    with _explained(f"cannot read the {what} on standard input"):
        return decode(_at_most(limit_bytes, sys.stdin.buffer) if sys.stdin else b"")


def read_bytes(path: str | os.PathLike[str], limit_bytes: int, what: str) -> bytes:
    source = user_path(path)
    with _explained(f"cannot read the {what} {shown(path)}"), open(source, "rb") as file:
        return _at_most(limit_bytes, file, known_size=os.fstat(file.fileno()).st_size)


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends. Raises InputError."""
    from charset_normalizer import from_bytes

    # A position's ?? and /, or a name in rare characters, look like noise. So only the start is weighed.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=9, steps=1, chunk_size=32).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError("it is not a text file")
    # Files that were joined together have a byte-order mark at the start of a later line.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file in one step, making its folder if need be. Raises InputError."""
    target = _real(path)
    lock = nullcontext() if target in _owned else _locked(path, _PATIENCE)
    with lock, _explained(f"cannot write {shown(path)}"):
        data = content.encode() if isinstance(content, str) else content
        if _is_stream(path):
            user_path(path).write_bytes(data)
        else:
            _replace(target, data)


def write_checked(path: Path, old: bytes | None, new: bytes | None) -> bool:
    """Replace a file only if it still holds `old`. None stands for no file. Raises InputError."""
    with _locked(path, _PATIENCE), _explained(f"cannot write {shown(path)}"):
        if path.exists() if old is None else not (path.is_file() and path.read_bytes() == old):
            return False
        if new is None:
            path.unlink()
        else:
            _replace(_real(path), new)
        return True


@contextmanager
def owning(path: str | os.PathLike[str]) -> Iterator[None]:
    """Be a file's only writer for a whole run. Raises InputError at once if it has another."""
    with _locked(path, wait=0):
        _owned.add(target := _real(path))
        try:
            yield
        finally:
            _owned.discard(target)


def data_folder() -> Path:
    """Where saved games are kept: DSAI_DATA, or the system's usual place. It may not exist yet."""
    from platformdirs import user_data_path

    chosen = os.environ.get("DSAI_DATA")
    return user_path(chosen) if chosen else user_data_path("dsai", appauthor=False)


def shown(path: str | os.PathLike[str]) -> str:
    """A path for a message: whole, unless it is absurd."""
    name = os.fspath(path)
    return repr(name) if len(name) <= 300 else quoted(name)


def _real(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(user_path(path)))


def _is_stream(path: str | os.PathLike[str]) -> bool:
    """Such as a pipe, which has no lock and must not be replaced."""
    return os.path.exists(user_path(path)) and not os.path.isfile(user_path(path))


@contextmanager
def _locked(path: str | os.PathLike[str], wait: float) -> Iterator[None]:
    """The system gives the lock up when its process dies, so a kill never leaves a file locked."""
    from filelock import FileLock, Timeout

    if _is_stream(path):
        yield
        return
    lock = FileLock(_real(path).with_name(f"{_mark(_real(path))}.lock"), wait, poll_interval=0.005)
    with _explained(f"cannot write {shown(path)}"):
        try:
            lock.acquire()
        except Timeout:
            raise InputError("another dsai is writing it, so stop that one or wait for it") from None
    try:
        yield
    finally:
        with suppress(OSError):  # while it is held, so that filelock sends a rival to a new one
            os.unlink(lock.lock_file)
        lock.release()


def _mark(target: Path) -> str:
    """How the names of a file's lock and drafts begin. Its own name may be too long to add to."""
    return f".dsai-{crc32(os.fsencode(target.name)):08x}"


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    for left_by_a_kill in target.parent.glob(f"{_mark(target)}-*.tmp"):
        left_by_a_kill.unlink(missing_ok=True)
    draft = target.with_name(f"{_mark(target)}-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _at_most(limit_bytes: int, file: BinaryIO, known_size: int = 0) -> bytes:
    if known_size > limit_bytes or len(data := file.read(limit_bytes + 1)) > limit_bytes:
        raise InputError(f"it is larger than {_size(limit_bytes)}")
    return data


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"{failure}: {cause[:1].lower()}{cause[1:]}") from None


def _size(count: int) -> str:
    for unit, size in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3), ("MiB", 2**20), ("KiB", 2**10)):
        if count % size == 0:
            return f"{count // size} {unit}"
    return f"{count:,} bytes"
