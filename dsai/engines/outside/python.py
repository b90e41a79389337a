"""Engines that users write in Python."""

import importlib
import inspect
import math
import sys
from collections.abc import Mapping
from hashlib import sha256
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from dsai.engines.base import NO_LIMITS, Engine, Limits
from dsai.engines.outside.options import EngineOption, Value, check_options, typed_value
from dsai.errors import InputError, quoted
from dsai.files import shown, user_path
from dsai.game.cards import Move
from dsai.game.position import Position

_KINDS = {bool: "check", int: "spin", float: "float"}
_files: dict[str, str] = {}  # the checksum of each file that a spec has named, by its module
_folders: set[Path] = set()  # in which those lie


class PythonEngine(Engine):
    """A user's own class or object. All but `choose` is optional, and so is its `limits` parameter.

    The options of a class are the parameters of its constructor.
    """

    def __init__(self, source: Any, options: Mapping[str, Value] | None = None) -> None:
        if not callable(getattr(source, "choose", None)):
            raise InputError(
                f"an engine is a spec, or has a method choose(position): {quoted(source)} is neither"
            )
        self._class = source if isinstance(source, type) else None  # an object stays its owner's to close
        self._name = (self._class or type(source)).__name__
        self._arguments = self._checked(options or {})
        try:
            self._player = source(**self._arguments) if self._class else source
        except TypeError as error:
            raise InputError(f"cannot make a {source.__name__} ({error}): pass an object of it") from error
        self._takes_limits = len(inspect.signature(self._player.choose).parameters) > 1

    @property
    def options(self) -> dict[str, EngineOption]:
        ranges = getattr(self._class, "ranges", {})
        options = {}
        for name, parameter in inspect.signature(self._class).parameters.items() if self._class else ():
            default = None if parameter.default is parameter.empty else parameter.default
            bounds = ranges.get(name, (-math.inf, math.inf))
            is_float = name in ranges and float in map(type, bounds)
            kind = "float" if is_float else _KINDS.get(type(default), "spin" if name in ranges else "string")
            options[name] = EngineOption(name, kind, default, *bounds)
        return options

    def set_options(self, options: Mapping[str, Value]) -> None:
        self._arguments |= self._checked(options)
        self._make_anew()

    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        move = self._player.choose(position, limits) if self._takes_limits else self._player.choose(position)
        if move is None:
            raise InputError("'None' is not a move: does `choose` lack a `return`?")
        return Move(move)

    def new_game(self, seed: int | None = None) -> None:
        if hasattr(self._player, "new_game"):
            self._player.new_game(seed)
        else:
            self._make_anew()

    def stop(self) -> None:
        if isinstance(self._player, Engine):
            self._player.stop()

    def close(self) -> None:
        if self._class and hasattr(self._player, "close"):
            self._player.close()

    @property
    def identity(self) -> dict[str, str]:
        said = {str(key): str(value) for key, value in getattr(self._player, "identity", {}).items()}
        checksum = _files.get(type(self._player).__module__)
        return said | ({"program": checksum} if checksum else {})

    @property
    def parts(self) -> dict[str, str]:
        from dsai.engines.outside.builds import parts_of  # only a result folder needs it

        said = {f"identity {key}": value for key, value in self.identity.items()}
        return parts_of(self._player, getattr(self._player, "volatile", ())) | said

    @property
    def win(self) -> float | None:
        win = getattr(self._player, "win", None)
        return float(win) if isinstance(win, Real) and 0 <= float(win) <= 1 else None

    def _make_anew(self) -> None:
        if self._class:
            self.close()
            self._player = self._class(**self._arguments)

    def _checked(self, options: Mapping[str, Value]) -> dict[str, Value]:
        """A value that was typed comes as text."""
        declared = self.options if options else {}
        check_options(self._name, declared, options)
        return {
            name: typed_value(value)
            if isinstance(value, str) and not isinstance(declared[name].default, str)
            else value
            for name, value in options.items()
        }


def load_class(text: str, directory: Path | None) -> Any:
    """What `FILE.py:NAME` or `MODULE:NAME` names. Raises InputError."""
    source, _, name = (part.strip() for part in text.rpartition(":"))
    if not source or not name.isidentifier():
        raise InputError(f"py: needs a file or module and a class, as in py:mine.py:Mine, not {quoted(text)}")
    folder = (directory or Path()).absolute()
    file = folder / user_path(source) if source.endswith(".py") else None
    if file and not file.is_file():
        raise InputError(f"there is no file {shown(source)}")
    _import_from(file.parent if file else folder)
    try:
        module = _import_file(file) if file else importlib.import_module(source)
    except Exception as error:
        raise InputError(f"cannot import {shown(source)}: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        raise InputError(f"{shown(source)} has no class {quoted(name)}")
    return getattr(module, name)


def _import_from(folder: Path) -> None:
    """As a script does, an engine may import the files beside it. Python has one module of each name."""
    for file in folder.glob("*.py"):
        other = Path(getattr(sys.modules.get(file.stem), "__file__", None) or file)
        if other.parent != folder and other.parent in _folders:
            raise InputError(
                f"two engines each have their own {shown(file.name)}. "
                'Give one a process of its own, as in "exec:dsai engine py:old/mine.py:Mine"'
            )
    if folder not in _folders:
        _folders.add(folder)
        sys.path.append(str(folder))


def _import_file(file: Path) -> ModuleType:
    """Named for its contents, so that new/mine.py can play old/mine.py, and an edit is never missed."""
    source = file.read_bytes()
    checksum = sha256(source).hexdigest()[:16]
    if (name := f"{file.stem}_{checksum}") not in _files:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(file)
        exec(compile(source, file, "exec"), vars(module))
        _files[name] = checksum
    return sys.modules[name]
