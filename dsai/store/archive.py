"""All the games and the coach's facts in one file, to keep or to carry to another device."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Annotated, Any, TypedDict

from dsai import convert
from dsai.coach.judgments import Judgment, deepest
from dsai.coach.notebook import Attempt, Note
from dsai.errors import InputError, quoted, within
from dsai.files import decode
from dsai.session import saved
from dsai.session.saved import Saved
from dsai.store import Store, released, union
from dsai.store.games import GAME_NAME
from dsai.store.union import Copy, Facts

FORMAT, NOTEBOOK_FORMAT = 1, 2
KIND = "dsai games"
MAX_BYTES = 500 * 10**6  # about 200,000 games


class ArchiveJson(TypedDict):
    kind: str
    format: int
    games: Annotated[dict[str, object], "saves by id, the last played first"]
    notebook: object


class ExportJson(TypedDict):
    archive: ArchiveJson
    notices: Annotated[list[str], "of what is left out"]


class ImportJson(TypedDict):
    added: int
    continued: int
    known: int
    notices: list[str]


@dataclass
class _Notebook:
    format: int = NOTEBOOK_FORMAT
    judgments: dict[str, list[Judgment]] = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)
    notes: dict[str, Note] = field(default_factory=dict)


def export(store: Store, with_deals_in_play: bool = True) -> ExportJson:
    games, notices = dict[str, object](), list[str]()
    with store.transaction():
        notebook = _Notebook(attempts=store.coaching.attempts(), notes=store.coaching.notes())
        for name, game, _ in store.games.history():
            if not (with_deals_in_play or game.is_over or game.record.deal is None):
                notices.append(f"the game {name} is left out: it is in play, and its deal is kept back")
                continue
            games[name] = saved.to_data(game)
            if judgments := store.games.judgments(name):
                notebook.judgments[name] = judgments
    archive: ArchiveJson = {
        "kind": KIND,
        "format": FORMAT,
        "games": games,
        "notebook": convert.write(notebook),
    }
    return {"archive": archive, "notices": notices}


def import_games(store: Store, content: bytes, on_change: Callable[[str], object] = id) -> ImportJson:
    """Nothing that is here already is lost. What is damaged is left out, and stops nothing else."""
    archive, notices, facts = _archive(content), list[str](), Facts()
    last: Saved | None = None
    for name, data in reversed(archive["games"].items()):
        with _or_left_out(f"the game {quoted(name)}", notices):
            last = _game(name, data, last)
            facts.games.append((name, Copy(last, [])))
    with _or_left_out("the coach's notebook", notices):
        _add_notebook(facts, archive.get("notebook"), notices)
    released.put_series_in_order(facts)
    outcomes = union.add(store, facts)
    for name, _ in facts.games:
        on_change(name)
    added, continued, known = outcomes["added"], outcomes["continued"], outcomes["known"]
    return {"added": added, "continued": continued, "known": known, "notices": notices}


def _archive(content: bytes) -> Any:
    with within("this is not a whole file of exported games"):
        archive = convert.parse_json(decode(content))
    if not isinstance(archive, dict) or archive.get("kind") != KIND:
        raise InputError("this is not a file of exported games. A game's record opens in Analyse")
    convert.check_format(archive, FORMAT, "this file of games")
    if not isinstance(archive.get("games"), dict):
        raise InputError('this file of games is damaged: it lacks its "games"')
    return archive


def _game(name: str, data: Any, before: Saved | None) -> Saved:
    record, header = saved.from_data(data)
    if not all(GAME_NAME.fullmatch(each) for each in (name, header.origin or name)):
        raise InputError("its id is not twelve hexadecimal digits")
    if "played" not in data["table"] and before:  # a released file says it only by its order
        header = replace(header, played=max(header.played, before.header.played + timedelta(microseconds=1)))
    saved.resume(record, header)  # which replays it
    return Saved(record, header)


def _add_notebook(facts: Facts, data: object, notices: list[str]) -> None:
    if data is None:
        return
    if convert.check_format(data, NOTEBOOK_FORMAT, "it") == 1:
        return released.add_notebook(facts, data, notices)
    notebook = convert.read(_Notebook, data, stored=True)
    for course, note in notebook.notes.items():
        released.check_note(course, note)
    facts.attempts, facts.notes = notebook.attempts, notebook.notes
    for name, (game, judgments) in facts.games:
        moves, given = game.record.moves, notebook.judgments.get(name, [])
        judgments += deepest(each for each in given if moves[each.index : each.index + 1] == (each.move,))


@contextmanager
def _or_left_out(what: str, notices: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        notices.append(f"{what} is left out: {error}")
