"""A result folder's event.json: what is played there and by which builds, so that no two are mixed."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from dsai import convert
from dsai.arena.plan.event import MAX_PAIRS, EngineSettings, Entrant, Event, Terms
from dsai.arena.plan.openings import Book
from dsai.arena.plan.schedule import random_seed
from dsai.arena.play.players import Identity, checksum_parts
from dsai.arena.stats.sprt import Sprt
from dsai.core import POLICIES
from dsai.engines.spec import kind_of
from dsai.errors import InputError, quoted
from dsai.files import read_text, shown, write_atomically
from dsai.text import printable
from dsai.version import VERSION

FORMAT = 1
_CHECKSUMS = ("program", "module", "weights")
_UNKNOWN = "unknown"  # in place of the checksum of a part that play changes


@dataclass(frozen=True, kw_only=True)
class _Engine(EngineSettings, Identity):
    spec: str
    parts: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Report:
    name: str = ""
    anchor: str | None = None
    sprt: Sprt | None = None
    luck: bool = False


@dataclass(kw_only=True)
class Manifest:
    """`event` and `engines` decide which games are played, and how. `report` may change between runs."""

    format: int = FORMAT
    dsai: str = VERSION
    event: Terms
    engines: list[_Engine]
    book: Book | None = None
    report: _Report | None = None

    @classmethod
    def load(cls, file: Path) -> Self:
        """Raises InputError."""
        return convert.load(cls, read_text(file, 10**7, "event's description"), FORMAT, shown(file))

    def save(self, file: Path) -> None:
        write_atomically(file, json.dumps(convert.write(self), indent=2) + "\n")

    def difference(self, wanted: "Manifest") -> str | None:
        """The first thing that makes the other a different event. A gauntlet may gain opponents."""
        had, has = len(self.engines), len(wanted.engines)
        if had > has or (had < has and self.event.format != "gauntlet"):
            return f"it has {had} engines, not {has}"
        if found := _changed_setting(self.event, wanted.event, [each.name for each in fields(Terms)]):
            return f"its {found}"
        if self.book != wanted.book:
            return (
                f"its openings were those of {quoted(self.book.name)} as it was then"
                if self.book
                else "it has no openings"
            )
        for number, (old, new) in enumerate(zip(self.engines, wanted.engines, strict=False), 1):
            if found := _changed_engine(old, new):
                return f"engine {number}'s {found}" + (" (new opponents go last)" if had < has else "")
        return None

    def drop_what_play_changes(self, event: Event) -> None:
        """A part such as a count of nodes or a log says nothing of the build."""
        for entrant, engine in zip(event.entrants, self.engines, strict=True):
            then, now = engine.parts, checksum_parts(event, entrant)
            changed = {key for key in then | now if then.get(key) not in (_UNKNOWN, now.get(key))}
            for key in changed - {"source"}:  # what was edited meanwhile has not been playing
                then[key] = _UNKNOWN
                if entrant.is_outside:
                    logging.getLogger("dsai").warning(
                        f"{entrant.title}: its {printable(key)} changed while it played."
                    )


def describe(event: Event, identities: Sequence[Identity], saved: Manifest | None) -> tuple[Event, Manifest]:
    """The event with a seed, which is the saved one unless it has its own, and its manifest."""
    if event.seed is None:
        event = replace(event, seed=saved.event.seed if saved else random_seed())
    terms = Terms(**_shared(event, Terms, pairs=event.match_pairs if event.has_rounds else None))
    engines = [
        _Engine(
            **_shared(entrant, EngineSettings, name=entrant.title, pairs=None),
            **asdict(identity),
            spec=entrant.spec,
            parts=checksum_parts(event, entrant),
        )
        for entrant, identity in zip(event.entrants, identities, strict=True)
    ]
    for old, new in zip(saved.engines if saved else (), engines, strict=False):
        new.parts.update({key: part for key, part in old.parts.items() if part == _UNKNOWN})
    report = _Report(event.name, event.anchor, event.sprt, event.measures_luck)
    return event, Manifest(event=terms, engines=engines, book=event.book, report=report)


def read_manifest(folder: Path) -> tuple[Event, list[Identity]]:
    """The event of a folder, with engines that are only names. Raises InputError."""
    if not (folder / "event.json").is_file():
        raise InputError(f"{shown(folder)} is not a result folder: it has no event.json")
    saved = Manifest.load(folder / "event.json")
    event = Event(
        entrants=tuple(
            Entrant(engine=each.spec, **_shared(each, EngineSettings, options={})) for each in saved.engines
        ),
        **_shared(saved.event, Terms, pairs=saved.event.pairs or MAX_PAIRS),
        book=saved.book,
        **vars(saved.report or _report_in_results(folder)),
    )
    return event, list(saved.engines)


def _changed_engine(old: _Engine, new: _Engine) -> str | None:
    """A checksum that only one of them has is not compared: an earlier dsai took fewer."""
    settings = ["spec", *(each.name for each in fields(EngineSettings))]
    if kind_of(old.spec) not in POLICIES:  # these play alike in every version
        settings.append("version")
    if found := _changed_setting(old, new, settings):
        return found
    then, now = (
        {f"{key} file": getattr(each, key) for key in _CHECKSUMS} | each.parts for each in (old, new)
    )
    for key, checksum in then.items():
        if checksum not in (None, _UNKNOWN) and now.get(key) not in (None, checksum):
            return f"{printable(key)} has changed since its games were played"
    return None


def _changed_setting(old: object, new: object, keys: Sequence[str]) -> str | None:
    for key in keys:
        if (values := (getattr(old, key), getattr(new, key)))[0] != values[1]:
            was, now = ("unset" if value is None else quoted(value) for value in values)
            return f"setting {quoted(key)} was {was}, and is now {now}"
    return None


def _shared(source: object, kind: type, **changes: object) -> dict[str, Any]:
    """The fields that `source` has from one of its base classes, as arguments."""
    return {each.name: getattr(source, each.name) for each in fields(kind)} | changes


def _report_in_results(folder: Path) -> _Report:
    """The first release kept these settings only with the results."""
    with suppress(InputError, LookupError, TypeError):
        results = convert.parse_json(read_text(folder / "results.json", 10**8, "results"))
        return convert.read(_Report, results["event"] | {"sprt": results["sprt"]}, stored=True)
    return _Report()
