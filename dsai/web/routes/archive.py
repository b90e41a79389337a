"""All the games in one file, to keep or to carry to another device."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import blake2b
from typing import Any, TypedDict

from cattrs import structure

from dsai.coach import notebook
from dsai.coach.notebook import Notebook, with_notebook
from dsai.errors import InputError, quoted, within
from dsai.files import decode
from dsai.game.record import Record
from dsai.session import saved
from dsai.session.session import Header
from dsai.store import MAX_SAVE_BYTES, Store
from dsai.web.host import GAME_NAME
from dsai.web.routes import Call, route

FORMAT = 1
KIND = "dsai games"


class ExportJson(TypedDict):
    archive: object
    notices: list[str]


class ImportJson(TypedDict):
    added: int
    continued: int
    known: int
    notices: list[str]


@route("GET", "export")
def export(call: Call) -> ExportJson:
    """`archive` is the file's content, and `notices` tell of what is not in it."""
    games, notes, notices = {}, None, list[str]()
    for name in call.host.names():
        with _or_left_out(f"the game {name}", notices):
            games[name] = _exported(call, name)
    with _or_left_out("the coach's notebook", notices):
        notes = _json(call.host.store.read(notebook.NAME) or b"null")
    archive = {"kind": KIND, "format": FORMAT, "games": games, "notebook": notes}
    return {"archive": archive, "notices": notices}


@route("POST", "import")
def import_games(call: Call, body: bytes) -> ImportJson:
    """Nothing that is here already is lost, and the same file a second time changes nothing."""
    archive = _archive(body)
    counts, notices = dict.fromkeys(("added", "continued", "known"), 0), list[str]()
    for name, save in reversed(archive["games"].items()):  # so that the last played is the last written
        with _or_left_out(f"the game {quoted(name)}", notices):
            counts[_take(call.host.store, name, save)] += 1
        call.host.on_change(name)
    with _or_left_out("the coach's notebook", notices):
        _take_notes(call.host.store, archive.get("notebook"))
    return {**counts, "notices": notices}  # type: ignore[typeddict-item]


@contextmanager
def _or_left_out(what: str, notices: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        notices.append(f"{what} is left out: {error}")


def _exported(call: Call, name: str) -> Any:
    """As it is stored, even if a newer dsai wrote it."""
    stored = call.host.store.read(name) or b""
    if not call.client.may_see_deals:
        record, _ = saved.read(decode(stored))
        if record.ending == "unfinished" and record.deal is not None:
            raise InputError("it is in play, and a shared server keeps its deal back")
    return _json(stored)


def _json(data: bytes) -> Any:
    def refuse(constant: str) -> None:
        raise ValueError(constant)

    try:
        return json.loads(decode(data), parse_constant=refuse)
    except json.JSONDecodeError as error:
        raise InputError(f"its JSON breaks off at line {error.lineno}, column {error.colno}") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("it is not sound JSON") from None


def _archive(body: bytes) -> Any:
    with within("this is not a whole file of exported games"):
        archive = _json(body)
    if not isinstance(archive, dict) or archive.get("kind") != KIND:
        raise InputError("this is not a file of exported games. A game's record opens in Analyse")
    if isinstance(archive.get("format"), int | float) and archive["format"] > FORMAT:
        raise InputError("these games were exported by a newer dsai: upgrade to import them")
    if archive.get("format") != FORMAT or not isinstance(archive.get("games"), dict):
        raise InputError('this file of games is damaged: it lacks its "format" or its "games"')
    return archive


def _take(store: Store, name: str, save: object) -> str:
    """A game that has gone two ways is kept twice. Says what became of it."""
    text = json.dumps(save) + "\n"
    if not GAME_NAME.fullmatch(name):
        raise InputError("its id is not twelve hexadecimal digits")
    if len(text) > MAX_SAVE_BYTES:
        raise InputError(f"it is larger than {MAX_SAVE_BYTES // 10**6} MB")
    theirs = saved.read(text)
    saved.resume(*saved.read(text))  # which replays it
    while True:
        stored = store.read(name)
        ours = _opened(stored)
        if ours and _leads_to(theirs, ours):
            return "known"
        if stored is not None and not (ours and _leads_to(ours, theirs)):
            name = blake2b(name.encode(), digest_size=6).hexdigest()  # the same each time, so never doubled
        elif store.replace(name, stored, _succeeding(ours, theirs, text).encode()):
            return "continued" if ours else "added"


_Save = tuple[Record, Header]


def _opened(stored: bytes | None) -> _Save | None:
    try:
        return saved.read(decode(stored)) if stored else None
    except InputError:
        return None


def _leads_to(earlier: _Save, later: _Save) -> bool:
    """Whether the later save has all that the earlier one has."""
    (old, old_header), (new, new_header) = earlier, later
    if old_header.started != new_header.started:
        return False
    if old.extra.get("misfits") and old.extra["misfits"] != new.extra.get("misfits"):
        return False
    if old.ending != "unfinished":
        return replace(old, extra={}) == replace(new, extra={})
    return (
        (old.rules, old.deal, old.start) == (new.rules, new.deal, new.start)
        and old.moves == new.moves[: len(old.moves)]
        and old.seats == new.seats[: len(old.seats)]
        and old.turned == new.turned[: len(old.turned)]
    )


def _succeeding(ours: _Save | None, theirs: _Save, text: str) -> str:
    """An open page takes no notice of a game whose revision has not risen."""
    record, header = theirs
    if not ours or header.revision > ours[1].revision:
        return text
    return saved.write(saved.resume(record, replace(header, revision=ours[1].revision + 1)))


def _take_notes(store: Store, notes: Any) -> None:
    if notes is None:
        return
    try:
        theirs = structure(notes, Notebook)
    except Exception:  # for a wrong shape cattrs raises errors of many kinds
        raise InputError("it is damaged") from None
    if theirs.format > notebook.FORMAT:
        raise InputError("it was written by a newer dsai")

    def merge(ours: Notebook) -> None:
        if theirs.studies.keys() - ours.studies.keys():  # or else mistakes that were put right would return
            ours.mistakes += [puzzle for puzzle in theirs.mistakes if puzzle not in ours.mistakes]
        ours.studies = dict(sorted((theirs.studies | ours.studies).items(), key=lambda item: item[1].started))
        ours.solved += [name for name in theirs.solved if name not in ours.solved]

    with_notebook(store, merge)
