"""From named settings to an `Event`. They come from an event file, from flags or from Python."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from dsai import convert
from dsai.arena.plan.event import EngineSettings, Entrant, Event, Settings
from dsai.arena.plan.openings import LATE, read_openings
from dsai.arena.stats.sprt import Sprt
from dsai.errors import InputError, quoted, within
from dsai.files import read_text, shown, user_path

MAX_BYTES = 10**6
_EVENT_KEYS = {each.name for each in fields(Settings)} - {each.name for each in fields(EngineSettings)}


def read_event(path: str | os.PathLike[str], overrides: Mapping[str, Any]) -> Event:
    """Raises InputError, naming the file and the key."""
    text = read_text(path, MAX_BYTES, "event file")
    with within(shown(path)):
        settings = _parse_toml(text)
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
        if directory and isinstance(book := settings.get("openings"), str) and book != LATE:
            settings["openings"] = directory / user_path(book)
        return build_event(engines, settings | given, directory)


def build_event(engines: Sequence[Any], settings: Mapping[str, Any], directory: Path | None = None) -> Event:
    """A setting of None is left out. An engine may be a table of its own settings. Raises InputError."""
    given = _given(settings)
    if isinstance(given.get("format"), str):
        given["format"] = re.sub("[ _]", "-", given["format"].strip().lower())
    if "sprt" in given:
        given["sprt"] = _sprt(given["sprt"])
    checked = convert.read(Settings, given)
    entrants = tuple(_entrant(*numbered) for numbered in enumerate(engines, 1))
    book, starts = (None, ()) if checked.openings is None else read_openings(checked.openings, checked.rules)
    return Event(entrants=entrants, book=book, starts=starts, directory=directory, **vars(checked))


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


def _given(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: os.fspath(value) if isinstance(value, os.PathLike) else value
        for key, value in settings.items()
        if value is not None
    }


def _entrant(number: int, engine: Any) -> Entrant:
    with within(f"engine {number}"):
        if not isinstance(engine, Mapping):
            return Entrant(engine=engine)
        if misplaced := [key for key in engine if key in _EVENT_KEYS]:
            raise InputError(f"`{misplaced[0]}` is a key of the event: put it above the first [[engines]]")
        if "spec" not in engine:
            raise InputError('it needs a spec, as in spec = "greedy"')
        given = _given(engine)
        return Entrant(engine=given.pop("spec", None), **vars(convert.read(EngineSettings, given)))


def _sprt(value: object) -> object:
    """It may be given by its bounds alone."""
    if isinstance(value, str):
        return Sprt.parse(value)
    if isinstance(value, list | tuple):
        if len(value) != 2:
            raise InputError(f"sprt needs elo0 and elo1, as in sprt = [0, 5], not {quoted(value)}")
        return {"elo0": value[0], "elo1": value[1]}
    return value
