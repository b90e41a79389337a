"""Brings over what dsai 0.1 and 0.2 stored: a file for each game, a notebook and the keys.

The files are only read. Each is marked as moved in the transaction that takes it in, so a kill harms nothing,
and what is deleted or replaced afterwards never returns.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from dsai import convert
from dsai.coach.notebook import Attempt, Note, check_puzzle
from dsai.coach.progress import Study
from dsai.coach.puzzles import Puzzle
from dsai.errors import InputError, quoted
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.session import saved
from dsai.session.saved import Saved
from dsai.session.seats import Seat, at_real_table
from dsai.session.series import Series
from dsai.session.session import Header
from dsai.store import Store, index, union
from dsai.store.games import GAME_NAME
from dsai.store.rows import digest
from dsai.store.tables import NewGame, Person, Server, Table, new_key
from dsai.store.union import Copy, Facts

FOLDERS = ("table", "terminal", "followed", "share")
_NOTEBOOK, _KEYS = "table/notebook", "share/keys"
_DAMAGED = "damaged"  # in place of a size: it has been told of, and is tried again in case it is mended
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # a notebook does not say when a puzzle was tried


class OldFile(NamedTuple):
    name: str  # with its folder, and without `.json`
    shown: str
    size: int
    written: datetime
    read: Callable[[], str]

    @property
    def mark(self) -> str:
        return digest(self.name, 8)


@dataclass
class _Notebook:
    studies: dict[str, dict[str, Any]] = field(default_factory=dict)
    mistakes: list[Any] = field(default_factory=list)
    solved: list[str] = field(default_factory=list)
    put_off: dict[str, int] = field(default_factory=dict)


@dataclass
class _Invitation:
    keys: dict[int, str]  # by the seat in the first game, where 0 is the watchers'
    games: dict[str, list[int]]  # for each game, whom its seats hold, by their seats in the first
    host: int
    hints: bool


@dataclass
class _Run:
    port: int | None = None
    new_game: NewGame = field(default_factory=NewGame)


@dataclass
class _Keys:
    host: str
    last_run: _Run = field(default_factory=_Run)
    invitations: list[_Invitation] = field(default_factory=list)


def game_name(file: str) -> str:
    """The id that the game in a file, such as `terminal/2026-01-01-120000-ab12`, has in the store."""
    name = file.removeprefix("table/")
    return name if GAME_NAME.fullmatch(name) else digest(file)


def move(store: Store, files: Sequence[OldFile]) -> None:
    """`store.notices` then tells of each file that did not come over, but only the first time."""
    marks = dict(store.rows.scan("moved/")) if files else {}
    facts, keys, new_marks = Facts(), None, dict[str, str]()
    for file in sorted(files, key=lambda file: file.name == _NOTEBOOK):  # last, since it speaks of the games
        mark = marks.get(file.mark)
        if not _is_due(store, file, mark):
            continue
        try:
            if file.name == _KEYS:
                keys = _keys(file.read())
            elif file.name == _NOTEBOOK:
                add_notebook(facts, convert.parse_json(file.read()), store.notices)
            else:
                facts.games.append((game_name(file.name), Copy(_game(file), [])))
            new_marks[file.mark] = str(file.size)
        except InputError as error:
            if mark is None:
                store.notices.append(f"{file.shown} is left where it is, and was not taken in: {error}")
                new_marks[file.mark] = _DAMAGED
    if not new_marks:
        return
    put_series_in_order(facts)
    with store.transaction():
        if dict(store.rows.scan("moved/")) != marks:  # another program has just done it
            return
        union.add(store, facts)
        if keys and not store.tables.server():
            store.tables.keep_server(keys[0])
            for table in keys[1]:
                store.tables.put(table)
        for key, mark in new_marks.items():
            store.rows.put(f"moved/{key}", mark)


def add_notebook(facts: Facts, data: object, notices: list[str]) -> None:
    """It summed each game up and kept no decisions, so its entries stay as notes. Raises InputError."""
    convert.check_format(data, 1, "the notebook")
    notebook = convert.read(_Notebook, data, stored=True)
    notes, mistakes, attempts = dict[str, Note](), dict[str, Puzzle](), list[Attempt]()
    for course, entry in notebook.studies.items():
        try:
            if entry.get("is_finished"):  # any other is begun again
                study = convert.read(Study, entry, stored=True)
                notes[course] = check_note(course, Note(convert.read(datetime, study.started), study, []))
        except InputError as error:
            notices.append(f"a game in the coach's notebook is left out: {error}")
    for entry in notebook.mistakes:
        try:
            puzzle = check_puzzle(convert.read(Puzzle, entry, stored=True))
            mistakes[puzzle.position] = puzzle
        except InputError as error:
            notices.append(f"a mistake in the coach's notebook is left out: {error}")
    missed = sorted(notebook.put_off, key=notebook.put_off.__getitem__)
    attempts += [Attempt(_LONG_AGO, name, True) for name in notebook.solved]
    attempts += [Attempt(_LONG_AGO + timedelta(seconds=n), name, False) for n, name in enumerate(missed, 1)]
    for _, (game, _) in facts.games:  # each mistake goes to its game, so that it leaves with it
        if mistakes and (note := notes.get(index.course_of(game))) and note.study and note.study.themes:
            with suppress(InputError):
                positions = (str(step.position) for step in Game.replay(game.record).history)
                note.mistakes.extend(mistakes.pop(each) for each in positions if each in mistakes)
    facts.notes = notes | {f"{each.id}0000": Note(_LONG_AGO, None, [each]) for each in mistakes.values()}
    facts.attempts = attempts


def put_series_in_order(facts: Facts) -> None:
    """A release wrote `next` into a game after dealing that one, so it seemed to be the later played."""
    games = [(Series.of(copy.game.record), copy.game) for _, copy in facts.games]
    played = {(series.id, series.game): game.header.played for series, game in games if series}
    for series, (record, header) in games:
        if (
            series
            and record.extra["series"].get("next")
            and (later := played.get((series.id, series.game + 1)))
        ):
            header.played = min(header.played, later - timedelta(microseconds=1))


def check_note(course: str, note: Note) -> Note:
    if not re.fullmatch("[0-9a-f]{16}", course):
        raise InputError(f"{quoted(course)} is not the key of a game")
    for puzzle in note.mistakes:
        check_puzzle(puzzle)
    return note


def _is_due(store: Store, file: OldFile, mark: str | None) -> bool:
    if file.name in (_KEYS, _NOTEBOOK):
        return mark in (None, _DAMAGED)
    folder, _, name = file.name.partition("/")
    if folder == "share" or (folder == "table" and not GAME_NAME.fullmatch(name)):
        return False
    # A tab that was open through the upgrade may have played on in it.
    return mark in (None, _DAMAGED) or (
        mark != str(file.size) and bool(store.games.text(game_name(file.name)))
    )


def _game(file: OldFile) -> Saved:
    folder, _, name = file.name.partition("/")
    if folder == "table":
        record, header = saved.read(file.read())
    else:
        record, started = Record.parse(file.read()), file.written
        with suppress(ValueError, OverflowError, OSError):
            started = datetime.strptime(name[:17], "%Y-%m-%d-%H%M%S").astimezone(UTC)
        is_real, acted = record.deal is None, len(record.moves)
        seats = at_real_table(record.players, record.rules) if is_real else [*map(Seat.of, record.players)]
        header = Header(seats, False, started=started, revision=acted, acted=acted, terminal=not is_real)
        record = replace(record, extra={key: value for key, value in record.extra.items() if key != "table"})
    if record.ending == "unfinished" or record.deal is None:  # to replay every game would double the wait
        saved.resume(record, header)
    return Saved(record, replace(header, played=file.written))


def _keys(text: str) -> tuple[Server, list[Table]]:
    kept, tables = convert.load(_Keys, text, 1, "the file of keys"), []
    for each in kept.invitations:
        seats = [seat for seat in each.keys if seat]
        who = {seat: place for place, seat in enumerate(seats)}
        games = {
            game: [*map(who.get, order)] for game, order in each.games.items() if GAME_NAME.fullmatch(game)
        }
        if not games or 0 not in each.keys:
            raise InputError("a table in it has no game, or no key for watching")
        people, watchers = [Person(each.keys[seat]) for seat in seats], Person(each.keys[0])
        tables.append(Table(next(iter(games)), people, games, who.get(each.host), each.hints, watchers))
    keys = [kept.host, *(key for each in kept.invitations for key in each.keys.values())]
    if min(map(len, keys)) < len(new_key()):
        raise InputError("a key in it is too short")
    return Server(kept.host, kept.last_run.port, kept.last_run.new_game), tables
