"""Checksums that tell one build of an engine from another."""

import hashlib
import inspect
import re
import subprocess
import sys
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import is_dataclass
from functools import cache, cached_property
from importlib.machinery import EXTENSION_SUFFIXES
from os.path import isfile
from pathlib import Path
from random import Random
from types import CodeType, FunctionType, ModuleType

from dsai.engines.base import Engine, Searcher

_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".jar", ".dll", ".rb", ".pl", ".lua", ".sh", ".jl")
_FIND_MODULE = "import importlib.util, sys; s = importlib.util.find_spec(sys.argv[1]); "
_FIND_MODULE += "print(*s.submodule_search_locations or [s.origin], sep='\\n')"


@cache
def own_build() -> str:
    """Of the compiled core and the engines around it. dsai's version may stand still while these change."""
    package = Path(__file__).parents[2]
    core = [file for file in package.glob("_core/*/*") if file.name.endswith(tuple(EXTENSION_SUFFIXES))]
    return _of_files(sorted([*core, *package.glob("engines/*.py")]))


class Program:
    """The files of a command."""

    def __init__(self, words: list[str], directory: Path | None) -> None:
        self._words, self._directory = words, (directory or Path()).absolute()

    def checksums(self) -> dict[str, str]:
        """Of its script or else its executable, and of the module of `python -m`."""
        scripts = [self._directory / word for word in self._words[1:] if word.endswith(_SCRIPTS)]
        found = {"program": _of_files([next(filter(isfile, scripts), Path(self._words[0]))])}
        if self._module:
            sources = (file for place in self._module for file in (place, *sorted(place.rglob("*.py"))))
            found["module"] = _of_files(filter(isfile, sources))
        return found

    def named_files(self) -> dict[str, str]:
        """Any file that an argument names may be a part of it, such as its weights."""
        names = [word.rpartition("=")[2] for word in self._words[1:]]
        return {
            f"file {name}": _of_files([self._directory / name])
            for name in names
            if isfile(self._directory / name)
        }

    @cached_property
    def _module(self) -> list[Path]:
        """Only that interpreter knows where its modules are."""
        python, *arguments = self._words
        if "-m" not in arguments[:-1] or not re.match(r"py(thon|py|\b)", Path(python).name):
            return []
        package = arguments[arguments.index("-m") + 1].partition(".")[0]
        with suppress(OSError, subprocess.SubprocessError):
            places = subprocess.check_output(
                [python, "-c", _FIND_MODULE, package],
                cwd=self._directory,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                text=True,
                timeout=15,
            )
            return [self._directory / place for place in places.splitlines()]
        return []


def parts_of(player: object, ignored: Container[str]) -> dict[str, str]:
    """Checksums of an object's attributes, and of the source and the constants of its own that it uses.

    Its whole file would not do: the rest of a script or a notebook is no part of its engine.
    """
    parts: dict[str, str] = {}
    sources: list[str] = []
    seen: set[int] = set()

    def is_own(thing: object) -> bool:
        """Not dsai's, Python's or another installed package's."""
        name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "") or ""
        package, file = name.partition(".")[0], getattr(sys.modules.get(name), "__file__", None) or ""
        if package != "__main__" and package in ("dsai", *sys.stdlib_module_names):
            return False
        return package == type(player).__module__.partition(".")[0] or "-packages" not in file

    def add(kind: str, name: str, value: object) -> None:
        value = getattr(value, "fget" if isinstance(value, property) else "__func__", value)
        is_code = isinstance(value, type | FunctionType | ModuleType)
        has_parts = is_dataclass(value) or isinstance(value, Engine) or is_own(type(value))
        if name in ignored or name.startswith("_abc_") or name.count(".") > 3 or id(value) in seen:
            return
        if not (is_own(value) if is_code else has_parts):
            parts[f"{kind} {name}"] = _of_value(value)
            return
        seen.add(id(value))
        if isinstance(value, ModuleType):
            sources.append(_of_files([Path(value.__file__ or "")]))
        elif isinstance(value, FunctionType):
            sources.append(_source(value))
            used = {key: value.__globals__[key] for key in _names(value.__code__) if key in value.__globals__}
            with suppress(ValueError):  # one of them has no value yet
                used |= inspect.getclosurevars(value).nonlocals
            for key, each in used.items():
                add("constant", key, each)
        elif isinstance(value, type):
            for owner in filter(is_own, value.__mro__):
                for key, each in vars(owner).items():
                    if not key.startswith("__") or key in ("__init__", "__call__"):
                        add("constant", key, each)
        else:
            if isinstance(value, Searcher):
                parts["build"] = own_build()
            slots = [key for owner in type(value).__mro__ for key in getattr(owner, "__slots__", ())]
            if isinstance(value, tuple | list | dict):  # of a kind of its own
                parts[f"{kind} {name}"] = _of_value(value)
            for key in [*getattr(value, "__dict__", ()), *slots]:
                add(kind, f"{name}.{key}".lstrip("."), getattr(value, key, None))
            add("constant", "", type(value))

    add("attribute", "", player)
    return {key: value for key, value in parts.items() if value} | {"source": _of_value(sorted(sources))}


def _source(function: FunctionType) -> str:
    try:
        return inspect.getsource(function)
    except OSError:  # it was typed at Python's prompt
        code = function.__code__
        return repr([code.co_code, [each for each in code.co_consts if isinstance(each, int | float | str)]])


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _names(inner)


def _of_value(value: object) -> str:
    """Empty for what is chance, or cannot be pickled the same way twice."""
    import joblib  # slow to load, and only a result folder needs it
    import numpy as np

    with suppress(Exception):  # pickling may raise anything
        checksum: str = joblib.hash(value)
        is_chance = isinstance(value, Random | np.random.Generator | np.random.RandomState)
        if not is_chance and checksum == joblib.hash(deepcopy(value)):
            return checksum[:16]
    return ""


def _of_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with suppress(OSError), open(path, "rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:16]
