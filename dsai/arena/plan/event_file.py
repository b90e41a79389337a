"""From named settings to an `Event`. They come from an event file, from flags or from Python."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from dsai.arena.checks import check_text
from dsai.arena.plan.event import Entrant, Event
from dsai.arena.stats.sprt import Sprt
from dsai.arguments import plain_number
from dsai.errors import InputError, quoted, unknown_name, within
from dsai.files import read_text, shown, user_path
from dsai.game.rules import Rules

MAX_BYTES = 10**6
_EVENT_KEYS = [field.name for field in fields(Event) if field.name not in ("entrants", "directory")]
_ENGINE_KEYS = ["spec", *(field.name for field in fields(Entrant) if field.name != "engine")]
_SPRT_KEYS = [field.name for field in fields(Sprt)]


def read_event(path: str | os.PathLike[str], overrides: Mapping[str, Any]) -> Event:
    """Raises InputError, naming the file and the key."""
    text = read_text(path, MAX_BYTES, "event file")
    with within(shown(path)):
        settings = _parse_toml(text)
        _check_keys("key", settings, [*_EVENT_KEYS, "engines"])
        if not isinstance(engines := settings.pop("engines", None), list):
            raise InputError(
                'it needs a list of engines: engines = ["greedy", "book"], or [[engines]] tables'
            )
        given = {key: value for key, value in overrides.items() if value is not None}
        if given.keys() & {"ms", "nodes", "clock"}:  # another kind of limit replaces the file's too
            settings |= dict.fromkeys(("ms", "nodes", "clock", "increment"))
        if "pairs" in given:
            engines = [engine | {"pairs": None} if isinstance(engine, dict) else engine for engine in engines]
        file = user_path(path)
        directory = file.resolve().parent if file.is_file() else None  # a pipe has no folder
        return build_event(engines, settings | given, directory)


def build_event(engines: Sequence[Any], settings: Mapping[str, Any], directory: Path | None = None) -> Event:
    """A setting of None is left out. An engine may be a table of its own settings. Raises InputError."""
    _check_keys("setting", settings, _EVENT_KEYS)
    given = {key: plain_number(value) for key, value in settings.items() if value is not None}
    if not isinstance(rules := given.get("rules", "standard"), Rules):
        check_text("rules", rules)
        given["rules"] = Rules.parse(rules)
    if isinstance(given.get("format"), str):
        given["format"] = re.sub("[ _]", "-", given["format"].strip().lower())
    if "sprt" in given:
        given["sprt"] = _sprt(given["sprt"])
    return Event(
        tuple(_entrant(*numbered) for numbered in enumerate(engines, 1)), directory=directory, **given
    )


def _parse_toml(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    try:  # as it is after being pasted from a web page or a chat
        return tomllib.loads(re.sub(r"(?m)^```\w*$", "", text.replace("\xa0", " ")))
    except (ValueError, RecursionError) as error:
        advice = ""
        if "\\" in text and re.search("escape|hex", str(error), re.IGNORECASE):
            advice = ". Put a Windows path in 'single quotes', or write it with /"
        elif re.search("[“”‘’]", text):
            advice = '. TOML needs straight "quotes"'
        raise InputError(f"this is not TOML: {error}{advice}") from None


def _check_keys(kind: str, table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown_name(kind, str(key), known)


def _entrant(number: int, engine: Any) -> Entrant:
    with within(f"engine {number}"):
        if not isinstance(engine, Mapping):
            return Entrant(engine)
        if misplaced := [key for key in engine if key in _EVENT_KEYS and key not in _ENGINE_KEYS]:
            raise InputError(f"`{misplaced[0]}` is a key of the event: put it above the first [[engines]]")
        _check_keys("key", engine, _ENGINE_KEYS)
        if "spec" not in engine:
            raise InputError('it needs a spec, as in spec = "greedy"')
        given = {key: plain_number(value) for key, value in engine.items() if value is not None}
        return Entrant(given.pop("spec", None), **given)


def _sprt(value: object) -> Sprt:
    if isinstance(value, Sprt):
        return value
    if isinstance(value, str):
        return Sprt.parse(value)
    if isinstance(value, list | tuple) and len(value) == 2 and None not in value:
        return Sprt(*value)
    if isinstance(value, Mapping):
        _check_keys("sprt key", value, _SPRT_KEYS)
        if {"elo0", "elo1"} <= value.keys() and None not in value.values():
            return Sprt(**value)
    raise InputError(f"sprt needs elo0 and elo1, as in sprt = [0, 5], not {quoted(value)}")
