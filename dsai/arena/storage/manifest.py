"""A result folder's event.json: what is played there and by which builds, so that no two are mixed."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from dsai.arena.plan.event import MAX_PAIRS, Entrant, Event
from dsai.arena.plan.schedule import random_seed
from dsai.arena.play.players import Identity, checksum_parts
from dsai.arena.stats.sprt import Sprt
from dsai.core import POLICIES
from dsai.engines.outside.builds import UNKNOWN
from dsai.engines.spec import kind_of
from dsai.errors import InputError, quoted, within
from dsai.files import read_text, shown, write_atomically
from dsai.game.rules import Rules
from dsai.text import listed, printable
from dsai.version import VERSION

FORMAT = 1
_SETTINGS = ("format", "seed", "rounds", "ms", "nodes", "clock", "increment", "restart")
_OWN_SETTINGS = ("ms", "nodes", "pace")
_log = logging.getLogger("dsai")


class Manifest:
    """Written for a new event, and else checked against it. Raises InputError if it is another event's."""

    def __init__(self, folder: Path, event: Event, identities: Sequence[Identity]) -> None:
        self._file = folder / "event.json"
        with reading(self._file):
            saved = load(self._file) if self._file.exists() else None
            if event.seed is None:
                event = replace(event, seed=int(saved["event"]["seed"]) if saved else random_seed())
        self.event = event
        self._contents = json.loads(json.dumps(describe(event, identities)))
        if saved:
            with reading(self._file):
                if found := difference(saved, self._contents):
                    raise InputError(f"{shown(folder)} holds another event: {found}. Choose another folder")
                carry_over(event, saved, self._contents)
        self._write()

    def note_changes(self) -> None:
        """What play itself changes, such as a count of nodes or a log, says nothing of the build."""
        if note_changes(self.event, self._contents):
            self._write()

    def _write(self) -> None:
        write_atomically(self._file, json.dumps(self._contents, indent=2) + "\n")


def read_manifest(folder: Path) -> tuple[Event, list[Identity]]:
    """The event of a folder, with engines that are only names. Raises InputError."""
    file = folder / "event.json"
    if not file.is_file():
        raise InputError(f"{shown(folder)} is not a result folder: it has no event.json")
    with reading(file):
        saved = load(file)
        identities = [{k: str(e[k]) for k in e.keys() & {"version", "weights"}} for e in saved["engines"]]
        with within(shown(file)):
            return _event_of(saved, saved.get("report") or _report_in_results(folder)), identities


def describe(event: Event, identities: Sequence[Identity]) -> dict[str, Any]:
    """`event` and `engines` decide which games are played, and how. `report` may change between runs."""
    return {
        "format": FORMAT,
        "dsai": VERSION,
        "event": {key: getattr(event, key) for key in _SETTINGS}
        | {"rules": str(event.rules), "pairs": event.match_pairs if event.has_rounds else None},
        "engines": [
            identity
            | {"name": entrant.title, "spec": entrant.spec, "options": dict(entrant.options)}
            | {key: getattr(entrant, key) for key in _OWN_SETTINGS}
            | {"parts": checksum_parts(event, entrant)}
            for entrant, identity in zip(event.entrants, identities, strict=True)
        ],
        "report": {
            "name": event.name,
            "anchor": event.anchor,
            "sprt": event.sprt and asdict(event.sprt),
            "luck": event.measures_luck,
        },
    }


def difference(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> str | None:
    """The first thing that makes two descriptions different events. A gauntlet may gain opponents."""
    had, has = len(saved["engines"]), len(wanted["engines"])
    if had > has or (had < has and saved["event"]["format"] != "gauntlet"):
        return f"it has {had} engines, not {has}"
    if found := _changed_setting(saved["event"], wanted["event"]):
        return f"its {found}"
    for number, (old, new) in enumerate(zip(saved["engines"], wanted["engines"], strict=False), 1):
        ignored = {"parts", *({"module"} - old.keys() if "parts" not in old else ())}
        if kind_of(old["spec"]) in POLICIES:  # these play alike in every version
            ignored.add("version")
        old_settings, new_settings = ({k: v for k, v in e.items() if k not in ignored} for e in (old, new))
        if found := _changed_setting(old_settings, new_settings):
            return f"engine {number}'s {found}" + " (new opponents go last)" * (had < has)
        if changed := [key for key, same in _compared_parts(old, new).items() if same is False]:
            return f"engine {number}'s {printable(changed[0])} has changed since its games were played"
    return None


def carry_over(event: Event, saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """On a resume, say what could not be compared, and keep it marked as unknown."""
    doubts = {}
    for entrant, old, new in zip(event.entrants, saved["engines"], wanted["engines"], strict=False):
        new["parts"] |= {key: part for key, part in old.get("parts", {}).items() if part == UNKNOWN}
        unsure = [printable(key) for key, same in _compared_parts(old, new).items() if same is None]
        unsure = [*unsure[:3], *["other parts"] * (len(unsure) > 3)]
        if entrant.is_outside:
            unsure.append("files that its command does not name")
        if unsure:
            doubts[entrant.title] = listed(unsure)
    for name, parts in doubts.items():
        _log.warning(f"Resuming, though {name} may be another build: dsai cannot compare its {parts}.")


def note_changes(event: Event, description: Mapping[str, Any]) -> bool:
    """Mark the parts that are no longer as described as unknown. Returns whether there were any."""
    found = False
    for entrant, engine in zip(event.entrants, description["engines"], strict=True):
        then, now = engine["parts"], checksum_parts(event, entrant)
        for key in sorted(then | now):
            if then.get(key) not in (UNKNOWN, now.get(key)):
                then[key], found = UNKNOWN, True
                if key.startswith(("file", "module")):
                    _log.warning(f"{entrant.title}: its {printable(key)} changed while it played.")
    return found


def _changed_setting(old: Mapping[str, Any], new: Mapping[str, Any]) -> str | None:
    for key in ["spec", *old, *new]:
        if old.get(key) != new.get(key):
            if key in ("program", "module", "weights"):  # checksums, which nobody has set
                return f"{key} file has changed since its games were played"
            was, now = ("unset" if part.get(key) is None else quoted(part[key]) for part in (old, new))
            return f"setting {quoted(key)} was {was}, and is now {now}"
    return None


def _compared_parts(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, bool | None]:
    """Whether each part is as it was. None where that cannot be told."""
    then, now = old.get("parts"), new["parts"]
    if then is None:
        return dict.fromkeys(now.keys() - {"python"})
    other_python = then.get("python") != now.get("python")  # each version has its own bytecode
    return {
        key: None
        if UNKNOWN in (then.get(key), now.get(key)) or (other_python and key.startswith("code"))
        else then.get(key) == now.get(key)
        for key in then | now
        if key != "python"
    }


def _event_of(saved: Mapping[str, Any], report: Mapping[str, Any]) -> Event:
    sprt = report["sprt"] and {f.name: report["sprt"].get(f.name, f.default) for f in fields(Sprt)}
    return Event(
        tuple(
            Entrant(e["spec"], e["name"], **{key: e[key] for key in _OWN_SETTINGS}) for e in saved["engines"]
        ),
        rules=Rules.parse(saved["event"]["rules"]),
        pairs=saved["event"]["pairs"] or MAX_PAIRS,
        sprt=Sprt(**sprt) if sprt else None,
        **{key: saved["event"][key] for key in _SETTINGS},
        **{key: report[key] for key in ("name", "anchor", "luck")},
    )


def _report_in_results(folder: Path) -> dict[str, Any]:
    """The first release kept these settings only with the results."""
    told = {"name": "", "anchor": None, "sprt": None, "luck": False}
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        results = json.loads(read_text(folder / "results.json", 10**8, "results"))
        told |= {key: results["event"][key] for key in ("name", "anchor")} | {"sprt": results["sprt"]}
    return told


def load(file: Path, newest: int = FORMAT) -> Any:
    saved = json.loads(read_text(file, 10**7, "event's description"))
    if saved["format"] > newest:
        raise InputError(f"{shown(file.parent)} was made by a newer dsai: upgrade to use it")
    return saved


@contextmanager
def reading(file: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"{shown(file)} is damaged, or is not dsai's: choose another folder") from None
