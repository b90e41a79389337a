"""Engines that users write in Python."""

import inspect
from typing import Any

from dsai.engines.base import NO_LIMITS, Engine, Limits
from dsai.errors import InputError, quoted
from dsai.game.cards import Move
from dsai.game.position import Position


class Guest(Engine):
    """A user's own class or object. All but `choose` is optional, and so is its `limits` parameter."""

    def __init__(self, source: Any) -> None:
        if not callable(getattr(source, "choose", None)):
            raise InputError(
                f"an engine is a spec, or has a method choose(position): {quoted(source)} is neither"
            )
        self._class = source if isinstance(source, type) else None  # an object stays its owner's to close
        try:
            self._player = source() if self._class else source
        except TypeError as error:
            raise InputError(f"cannot make a {source.__name__} ({error}): pass an object of it") from error
        self._takes_limits = len(inspect.signature(self._player.choose).parameters) > 1

    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        move = self._player.choose(position, limits) if self._takes_limits else self._player.choose(position)
        if move is None:
            raise InputError("'None' is not a move: does `choose` lack a `return`?")
        return Move(move)

    def new_game(self, seed: int | None = None) -> None:
        if hasattr(self._player, "new_game"):
            self._player.new_game(seed)
        elif self._class:
            self.close()
            self._player = self._class()

    def close(self) -> None:
        if self._class and hasattr(self._player, "close"):
            self._player.close()

    @property
    def identity(self) -> dict[str, str]:
        return {str(key): str(value) for key, value in getattr(self._player, "identity", {}).items()}
