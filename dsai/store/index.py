"""The rows that only serve to find facts quickly. Each is worked out here, whenever its facts change.

| facts | hold |
| `games/ID` | a save |
| `judgments/ID` | its judged decisions |
| `luck/ID` | what each of its turned cards was worth. It is only worked out again if it is lost |
| `attempts/TIME/PUZZLE` | whether that answer was right |
| `notes/COURSE` | what a released notebook said of the game with those moves |
| `tables/ID`, `sharing` | a shared table; the host's key. `tables.py` keeps their own two indexes |
| `preferences/NAME` | `on` or `off`: what the player chose in the terminal |
| `moved/FILE` | that a file of an earlier release has come over |

| index | holds |
| `recent/PLAYED/ID`, `terminal/PLAYED/ID` | nothing: History's order, and that of the terminal's games |
| `series/SERIES/NUMBER/ID` | that game's rules |
| `results/LEVEL/RESULT/ID` | nothing: they are counted |
| `forks/ORIGIN/ID` | nothing: the other ways that a game has gone |
| `courses/COURSE/ID` | nothing: a finished game of one person, by its moves |
| `counted/STARTED/ID` | the same by time, and whether it has been studied |
| `studies/STARTED/OWNER`, `mistakes/STARTED/OWNER/MOVE/PUZZLE` | the sum of its decisions, and its errors |
| `forms/STARTED/DIGEST/ID` | what a rated game says of the player, once `ratings.py` has worked it out |
| `index/OWNER` | the keys of all these that a game or a note has |
"""

import json
from collections.abc import Iterator

from dsai.coach.judgments import Judgment, decisions_of
from dsai.coach.notebook import Note, puzzles_of
from dsai.coach.progress import Study
from dsai.coach.rating import can_be_rated
from dsai.errors import InputError
from dsai.game.referee import Game
from dsai.session import saved
from dsai.session.saved import Saved
from dsai.session.series import Series
from dsai.store.rows import Rows, digest, encoded, stamp

STUDIED = "studied"
_Entries = Iterator[tuple[str, str]]


def update_game(rows: Rows, name: str, game: Saved | None) -> None:
    changed = _replace(rows, name, _of_game(rows, name, game) if game else iter(()))
    for course in {key.split("/")[1] for key in changed if key.startswith("courses/")}:
        if rows.get(f"notes/{course}"):
            _replace(rows, course, _of_note(rows, course))


def update_note(rows: Rows, course: str) -> None:
    _replace(rows, course, _of_note(rows, course))
    for name, game in _games_with(rows, course):
        _replace(rows, name, _of_game(rows, name, game))


def course_of(game: Saved) -> str:
    """The key by which a released notebook knows a game."""
    record, header = game
    return digest(f"{header.people} {record.deal} {record.start} {record.moves}", 8)


def series_key(series_id: str) -> str:
    return f"series/{digest(series_id)}/"


def is_counted(game: Saved) -> bool:
    """In progress. With two people we cannot tell whose it is, and a race is lost by speed."""
    return len(game.header.people) == 1 and game.is_over and game.record.rules.mode != "race"


def is_rated(game: Saved) -> bool:
    """A hint takes only its own move out. Other help picks out the errors, or has shown hidden cards."""
    return is_counted(game) and can_be_rated(game.record.rules) and set(game.header.aids) <= {"hints"}


def form_key(name: str, game: Saved) -> str:
    """It changes with whatever the form depends on."""
    record, header = game
    facts = course_of(game), str(record.rules), record.turned, record.winners, record.players, header.aided
    return f"forms/{stamp(header.started)}/{digest(repr(facts))}/{name}"


def own_decisions(game: Game, save: Saved) -> list[int]:
    """The moves of the one person that count: real choices, made without help."""
    return [index for index in decisions_of(game, *save.header.people) if not save.header.is_aided(index)]


def _replace(rows: Rows, owner: str, entries: _Entries) -> set[str]:
    """Returns the keys that the owner had or has."""
    old, new = set(json.loads(rows.get(f"index/{owner}") or "[]")), dict(entries)
    for key in old - new.keys():
        rows.put(key, None)
    for key, text in new.items():
        rows.put(key, text)
    rows.put(f"index/{owner}", json.dumps(sorted(new)) if new else None)
    return {*old, *new}


def _of_game(rows: Rows, name: str, game: Saved) -> _Entries:
    record, header = game
    yield f"recent/{stamp(header.played)}/{name}", ""
    if header.terminal:
        yield f"terminal/{stamp(header.played)}/{name}", ""
    if header.origin:
        yield f"forks/{header.origin}/{name}", ""
    if series := Series.of(record):
        yield f"{series_key(series.id)}{series.game:06}/{name}", str(record.rules)
    if game.is_over and (level := _opponent(game)):
        (seat,) = header.people
        win = "helped" if header.aided else "won"
        result = win if record.winners == (seat,) else "drawn" if seat in record.winners else "lost"
        yield f"results/{level}/{result}/{name}", ""
    if is_rated(game):
        yield (key := form_key(name, game)), rows.get(key) or ""
    if is_counted(game):
        yield f"courses/{(course := course_of(game))}/{name}", ""
        is_noted = rows.get(f"notes/{course}")  # judged again, its solved mistakes would return
        studied = [] if is_noted else [*_of_judgments(rows, name, game)]
        yield f"counted/{stamp(header.started)}/{name}", STUDIED if is_noted or studied else ""
        yield from studied


def _of_judgments(rows: Rows, name: str, save: Saved) -> _Entries:
    """Nothing until every decision that counts has been judged."""
    if (judgments := rows.read(f"judgments/{name}", list[Judgment])) is None:
        return
    header, place = save.header, f"{stamp(save.header.started)}/{name}"
    try:
        game = Game.replay(save.record)
    except InputError:  # a damaged game teaches nothing, and must not be waited for
        yield f"studies/{place}", ""
        return
    judged, wanted = {each.index: each for each in judgments}, own_decisions(game, save)
    if judged.keys() >= set(wanted):
        own = [judged[index] for index in wanted]
        study = Study.of(own, header.when)
        yield f"studies/{place}", encoded(study) if own else ""
        for index, puzzle in puzzles_of(game, own):
            yield f"mistakes/{place}/{index:06}/{puzzle.id}", encoded(puzzle)


def _of_note(rows: Rows, course: str) -> _Entries:
    if note := rows.read(f"notes/{course}", Note):
        games = [game for _, game in _games_with(rows, course)]
        place = f"{stamp(note.started)}/{course}"
        is_aided = games and all(game.header.aided for game in games)  # in which decisions, nobody noted
        if note.study and note.study.decisions and not is_aided:
            yield f"studies/{place}", encoded(note.study)
        for puzzle in note.mistakes:
            yield f"mistakes/{place}/{puzzle.id}", encoded(puzzle)


def _games_with(rows: Rows, course: str) -> list[tuple[str, Saved]]:
    return [
        (name, saved.read(rows.get(f"games/{name}") or "")) for name, _ in rows.scan(f"courses/{course}/")
    ]


def _opponent(game: Saved) -> str:
    """The level, in a game of one person against computers of that level alone."""
    others = {seat.player if seat.level else "" for seat in game.header.seats if seat.is_computer}
    return others.pop() if len(others) == len(game.header.people) == 1 else ""
