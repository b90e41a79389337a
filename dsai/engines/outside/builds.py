"""Checksums that tell one build of a user's engine from another."""

import dis
import hashlib
import re
import subprocess
import sys
from collections.abc import Container, Iterable, Iterator, Sized
from contextlib import suppress
from copy import deepcopy
from dataclasses import is_dataclass
from functools import cached_property, partial
from os.path import isfile
from pathlib import Path
from random import Random
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType

from dsai.engines.base import Engine

_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".jar", ".dll", ".rb", ".pl", ".lua", ".sh", ".jl")
_FIND_MODULE = "import importlib.util, sys; s = importlib.util.find_spec(sys.argv[1]); "
_FIND_MODULE += "print(*s.submodule_search_locations or [s.origin], sep='\\n')"
_DEPTH = 4  # of attributes of attributes
UNKNOWN = "unknown"  # stands for a checksum that cannot be taken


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
        return {key: checksum for key, checksum in found.items() if checksum != UNKNOWN}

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
    """A checksum for each attribute of an object, and for the user's own code and constants that it uses.

    Code is read from memory: a notebook has no file, and the rest of a script is no part of its engine.
    """
    parts = {"python": "{}.{}".format(*sys.version_info)}
    seen: set[int] = set()
    is_the_users = partial(_is_the_users, type(player).__module__.partition(".")[0])

    def add(kind: str, name: str, value: object) -> None:
        if name in ignored:
            return
        value = getattr(value, "fget", value) if isinstance(value, property) else value
        if isinstance(value, staticmethod | classmethod | MethodType):
            value = value.__func__
        if isinstance(value, type | FunctionType | ModuleType):
            label = getattr(value, "__qualname__", value.__name__)
            if label.rpartition(".")[2] != name:
                parts.setdefault(f"{kind} {name}", label)
            if is_the_users(value):
                follow(value)
        elif is_dataclass(value) or isinstance(value, Engine) or is_the_users(type(value)):
            take_apart(kind, f"{name}.", value)
        elif not isinstance(value, MemberDescriptorType):
            parts.setdefault(f"{kind} {name}", _of_value(value))

    def take_apart(kind: str, prefix: str, owner: object) -> None:
        slots = [name for each in type(owner).__mro__ for name in getattr(each, "__slots__", ())]
        if isinstance(owner, Sized) and prefix:  # such as a named tuple, or a dict of its own kind
            parts[f"{kind} {prefix[:-1]}"] = _of_value(owner)
        if id(owner) not in seen and prefix.count(".") < _DEPTH:
            seen.add(id(owner))
            for name in [*getattr(owner, "__dict__", ()), *slots]:
                if not name.startswith("__"):
                    add(kind, prefix + name, getattr(owner, name, None))
            follow(type(owner))

    def follow(source: type | FunctionType | ModuleType) -> None:
        if id(source) in seen:
            return
        seen.add(id(source))
        if isinstance(source, ModuleType):
            parts[f"module {source.__name__}"] = _of_files([Path(source.__file__ or "")])
        elif isinstance(source, type):
            for owner in filter(is_the_users, source.__mro__):
                for name, value in vars(owner).items():
                    if not name.startswith(("__", "_abc_")) or name in ("__init__", "__call__"):
                        add("constant", name, value)
        else:
            codes = list(_nested(source.__code__))
            key = f"code of {source.__qualname__}"
            parts[key] = _of_value([parts.get(key), *map(_meaning, codes), source.__defaults__])
            steps = (step for code in codes for step in dis.get_instructions(code))
            names = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
            used = {name: source.__globals__[name] for name in names if name in source.__globals__}
            for name, cell in zip(source.__code__.co_freevars, source.__closure__ or (), strict=True):
                with suppress(ValueError):  # it has no value yet
                    used[name] = cell.cell_contents
            for name, value in used.items():
                add("constant", name, value)

    take_apart("attribute", "", player)
    return parts


def _is_the_users(own_package: str, source: type | FunctionType | ModuleType) -> bool:
    """Not dsai's, Python's or another installed package's."""
    name = source.__name__ if isinstance(source, ModuleType) else source.__module__ or ""
    if (package := name.partition(".")[0]) in ("dsai", *sys.stdlib_module_names) and name != "__main__":
        return False
    if package == own_package:
        return True
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return not {"site-packages", "dist-packages"} & set(Path(file).parts)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _meaning(code: CodeType) -> object:
    """Without line numbers, so that a comment changes nothing."""
    constants = [constant for constant in code.co_consts if not isinstance(constant, CodeType)]
    texts = [sorted(map(repr, each)) if isinstance(each, frozenset) else repr(each) for each in constants]
    return repr([code.co_code, code.co_names, texts])


def _of_value(value: object) -> str:
    import joblib  # slow to load, and only a result folder needs it
    import numpy as np

    if isinstance(value, Random | np.random.Generator | np.random.RandomState):
        return "chance"
    try:
        checksum: str = joblib.hash(value)
        return checksum[:16] if checksum == joblib.hash(deepcopy(value)) else UNKNOWN  # it holds an address
    except Exception:  # pickling may raise anything
        return UNKNOWN


def _of_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    try:
        for path in paths:
            with open(path, "rb") as file:
                hashlib.file_digest(file, lambda: digest)
    except OSError:
        return UNKNOWN
    return digest.hexdigest()[:16]
