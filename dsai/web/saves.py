"""The saved games: a file for each, which is a game record with one more key."""

import json
import re
from pathlib import Path
from secrets import token_hex
from threading import RLock

from pydantic import ValidationError

from dsai.errors import InputError
from dsai.files import read_text, shown, write_atomically
from dsai.game.record import FORMAT as RECORD_FORMAT
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.web.frames import Json
from dsai.web.sitting import FORMAT, Particulars, Sitting, StaleError, summary

MAX_SAVE_BYTES = 4 * 10**6
_NAME = re.compile(r"[0-9a-f]{12}")
_KEPT_OPEN = 16

_Stamp = tuple[int, int, int]


class MissingError(InputError):
    """There is no such game, or it cannot be opened."""


class Saves:
    """The file is the truth: a game is read again if another server has written it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._open: dict[str, tuple[Sitting, _Stamp]] = {}
        self._lock = RLock()

    def create(self, game: Game, about: Particulars) -> Sitting:
        sitting = Sitting(token_hex(6), game, about, self._save)
        self._save(sitting)
        return sitting

    def open(self, name: str) -> Sitting:
        with self._lock:
            stamp = _stamp(self._path(name)) if _NAME.fullmatch(name) else None
            if stamp is None:
                raise MissingError("there is no such game among the saved ones")
            if name in self._open and self._open[name][1] == stamp:
                return self._open[name][0]
            record, about = self._read(name)
            try:
                sitting = Sitting(name, Game.replay(record), about, self._save)
            except InputError as error:
                raise self._set_aside(name, error) from None
            self._keep(sitting, stamp)
            return sitting

    def history(self) -> Json:
        """Every game, the last played first, and a notice for each file that would not open."""
        games, notices = [], []
        stamps = {
            path.stem: _stamp(path) for path in self.folder.glob("*.json") if _NAME.fullmatch(path.stem)
        }
        for name in sorted(stamps, key=lambda name: stamps[name] or (), reverse=True):
            try:
                games.append(summary(name, *self._read(name)))
            except MissingError as error:
                notices.append(str(error))
        return {"games": games, "notices": notices}

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def _save(self, sitting: Sitting) -> None:
        text, path = sitting.saved_form(), self._path(sitting.name)
        with self._lock:
            stamp = _stamp(path)
            if stamp and self._open.get(sitting.name) != (sitting, stamp):
                raise StaleError
            # If the write fails, the next request must find the game as the file has it.
            self._open.pop(sitting.name, None)
            write_atomically(path, text)
            if stamp := _stamp(path):
                self._keep(sitting, stamp)

    def _keep(self, sitting: Sitting, stamp: _Stamp) -> None:
        self._open[sitting.name] = sitting, stamp
        if len(self._open) > _KEPT_OPEN:
            del self._open[next(iter(self._open))]

    def _read(self, name: str) -> tuple[Record, Particulars]:
        path = self._path(name)
        try:
            path.open("rb").close()
        except OSError as error:  # out of reach, which is not to say damaged
            raise MissingError(f"cannot open the saved game {shown(path)}: {error.strerror}") from None
        try:
            text = read_text(path, MAX_SAVE_BYTES, "saved game")
            if not _is_newer(text):
                record = Record.parse(text)
                about = Particulars.model_validate(record.extra.get("table"))
                if len(about.seats) != record.rules.players or record.deal is None:
                    raise InputError("its seats or its deal do not fit its record")
                return record, about
        except ValidationError:
            raise self._set_aside(name, InputError('its "table" is incomplete')) from None
        except InputError as error:
            raise self._set_aside(name, error) from None
        raise MissingError(f"the game {shown(path)} was saved by a newer dsai: upgrade to open it")

    def _set_aside(self, name: str, cause: InputError) -> MissingError:
        aside = self.folder / f"{name}.{token_hex(2)}.damaged"
        try:
            self._path(name).rename(aside)
        except OSError:
            return MissingError(f"the saved game {shown(self._path(name))} is damaged: {cause}")
        return MissingError(f"a saved game was damaged, and is set aside as {shown(aside)}: {cause}")


def _is_newer(text: str) -> bool:
    try:
        data = json.loads(text)
        return bool(data["format"] > RECORD_FORMAT or data["table"]["format"] > FORMAT)
    except (ValueError, TypeError, KeyError, RecursionError):
        return False


def _stamp(path: Path) -> _Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ino, status.st_size
