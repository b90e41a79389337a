"""How played and followed games are kept. A save is an ordinary game record, one to a file."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from dsai.errors import InputError
from dsai.files import data_folder, shown, write_atomically
from dsai.game.record import Record, read_records
from dsai.game.referee import Game
from dsai.terminal.screen import Screen


class Save:
    """The file that a game goes to after every step. `resumed` is the record that the game came from."""

    def __init__(self, path: Path, players: Sequence[str], screen: Screen, resumed: Record | None) -> None:
        self.path, self.players, self.screen = path, players, screen
        self.extra = resumed.extra if resumed else {}
        self.is_kept = True

    def text(self, game: Game) -> str:
        return replace(game.record(self.players), extra=self.extra).to_json() + "\n"

    def keep(self, game: Game, advice: str) -> None:
        """A full disk is no reason to stop playing, so it gets one warning, which ends with `advice`."""
        was_kept, self.is_kept = self.is_kept, True
        try:
            write_atomically(self.path, self.text(game))
        except InputError as error:
            self.is_kept = False
            if was_kept:
                self.screen.say(f"The game is not being saved: {error}. {advice}", "yellow")

    def print_instead(self, game: Game) -> None:
        self.screen.say("The game could not be saved. To keep it, copy this line into a file:")
        print(self.text(game), end="")  # the screen would wrap it


def new_path() -> Path:
    """A name that no other game has, even one begun in the same second."""
    return _folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.json"


def is_ours(path: Path) -> bool:
    """Whether a file is one that we save to unasked. The user's own files are never changed that way."""
    return path.resolve().parent == _folder().resolve()


def read_save(path: Path) -> tuple[Record, Game]:
    """The record, and the game as it leaves it. Raises InputError, naming the file."""
    records = read_records(path)
    if len(records) > 1:
        raise InputError(f"{shown(path)} has {len(records):,} games, and only one can be resumed")
    try:
        return records[0], Game.replay(records[0])
    except InputError as error:
        raise InputError(f"{shown(path)}: {error}") from None


def last_unfinished(warn: Callable[[str], None]) -> Path:
    """Raises InputError if there is none. A damaged save is passed over, and left as it is."""
    saves = filter(Path.is_file, _folder().glob("*.json"))
    for path in sorted(saves, key=lambda path: path.stat().st_mtime_ns, reverse=True):
        try:
            _, game = read_save(path)
        except InputError as error:
            warn(f"Passing over a damaged save. {error}")
        else:
            if not game.is_over:
                return path
    raise InputError("there is no unfinished game to resume: start one with dsai play --terminal")


def _folder() -> Path:
    return data_folder() / "terminal"
