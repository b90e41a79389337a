"""What the coach remembers of its one pupil: their games, their mistakes and the puzzles that they solved."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple, Protocol, TypedDict, TypeVar

from cattrs import structure, unstructure

from dsai.coach.progress import ProgressJson, Study, as_puzzles, next_level, summed
from dsai.coach.puzzles import Puzzle, of_theme, shipped
from dsai.coach.themes import THEMES
from dsai.engines.base import Searcher
from dsai.errors import InputError
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.game.referee import Game

FORMAT = 1
NAME = "notebook"
MINE = "mine"  # in place of a theme: only my own mistakes
MOST_MISTAKES, MOST_GAMES = 200, 1000  # the oldest are forgotten
RECENT = 10  # games, for the level and the themes
_BACKLOG = 30  # of the latest games; older ones that were never studied stay so
_MISTAKES_A_GAME = 5
_COMES_BACK_AFTER = 4  # other puzzles
_Result = TypeVar("_Result")


class ThemeJson(TypedDict):
    theme: str
    title: str
    solved: int
    of: int


class Shelf(Protocol):
    """As much of the saved games' store as the notebook needs."""

    def read(self, name: str) -> bytes | None: ...

    def replace(self, name: str, old: bytes | None, new: bytes | None) -> bool: ...

    def set_aside(self, name: str) -> str: ...


class Played(NamedTuple):
    """A saved game."""

    record: Record
    people: list[int]  # their seats
    started: str  # in ISO form
    was_helped: bool = False

    @property
    def key(self) -> str:
        story = f"{self.people} {self.record.deal} {self.record.start} {self.record.moves}"
        return blake2b(story.encode(), digest_size=8).hexdigest()

    @property
    def counts(self) -> bool:
        """With two people we cannot tell whose progress it is, and a race is lost by speed."""
        record = self.record
        return len(self.people) == 1 and record.ending != "unfinished" and record.rules.mode != "race"


@dataclass
class Notebook:
    format: int = FORMAT
    studies: dict[str, Study] = field(default_factory=dict)  # by the games' keys
    mistakes: list[Puzzle] = field(default_factory=list)  # those that are still to be put right
    solved: list[str] = field(default_factory=list)  # of the shipped puzzles
    asked: int = 0
    put_off: dict[str, int] = field(default_factory=dict)  # puzzles that were missed, and when they come back

    def waiting(self, games: Iterable[Played]) -> list[Played]:
        """The games that are still to be studied, the latest first."""
        latest = sorted((game for game in games if game.counts), key=lambda game: game.started)[::-1]
        done = {key for key, study in self.studies.items() if study.is_finished}
        return [game for game in latest[:_BACKLOG] if game.key not in done]

    def study(self, played: Played, judge: Searcher, most: int | None = None) -> None:
        """Judge at most so many more of the pupil's decisions in a game."""
        (seat,), record = played.people, played.record
        others = {*record.players[: seat - 1], *record.players[seat:]}
        opponent = others.pop() if len(others) == 1 and not played.was_helped else ""
        study = self.studies.setdefault(played.key, Study(seat, opponent, played.started))
        try:
            game = Game.replay(record)
        except InputError:  # a damaged save teaches nothing
            study.is_finished = True
            return
        for puzzle in as_puzzles(game, study.advance(game, judge, most)):
            # Missing the same move turn after turn is one lesson.
            if not any(_same_lesson(puzzle, other) for other in self.mistakes[-_MISTAKES_A_GAME:]):
                self.mistakes.append(puzzle)
        self.mistakes = self.mistakes[-MOST_MISTAKES:]
        self.studies = dict(sorted(self.studies.items(), key=lambda item: item[1].started)[-MOST_GAMES:])

    def progress(self) -> ProgressJson:
        studies = [study for study in self.studies.values() if study.is_finished and study.decisions]
        return {
            "games": [
                {"started": each.started, "loss": round(each.loss / each.decisions, 4)} for each in studies
            ],
            "recent": summed(studies[-RECENT:]),
            "next_level": next_level(studies[-RECENT:]),
            "mistakes": len(self.mistakes),
        }

    def next_puzzle(self, theme: str | None = None) -> Puzzle | None:
        """One's own mistakes come first, the costliest before the others. None once all are solved."""
        own = [each for each in self.mistakes if theme in (None, MINE, each.theme)]
        unsolved = [each for each in ([] if theme == MINE else of_theme(theme)) if each.id not in self.solved]
        puzzles = [*sorted(own, key=lambda puzzle: -puzzle.cost), *unsolved]
        return min(puzzles, key=lambda puzzle: max(self.asked, self.put_off.get(puzzle.id, 0)), default=None)

    def puzzle(self, name: str) -> Puzzle | None:
        return next((puzzle for puzzle in (*self.mistakes, *shipped()) if puzzle.id == name), None)

    def note(self, puzzle: Puzzle, is_right: bool) -> None:
        self.asked += 1
        self.put_off.pop(puzzle.id, None)
        if not is_right:
            self.put_off[puzzle.id] = self.asked + _COMES_BACK_AFTER
        elif puzzle in self.mistakes:
            self.mistakes.remove(puzzle)
        elif puzzle.id not in self.solved:
            self.solved.append(puzzle.id)

    def themes(self) -> list[ThemeJson]:
        """How far the pupil has come in each."""
        counts = {theme: [puzzle.id in self.solved for puzzle in of_theme(theme)] for theme in THEMES}
        return [
            {"theme": theme, "title": THEMES[theme], "solved": sum(solved), "of": len(solved)}
            for theme, solved in counts.items()
        ]


def with_notebook(shelf: Shelf, use: Callable[[Notebook], _Result]) -> _Result:
    """Save what `use` changes. If another window wrote first, `use` runs again on what that one left."""
    while True:
        stored = shelf.read(NAME)
        if (notebook := _parsed(stored)) is None:
            raise InputError(f"the coach's notebook was damaged, and is set aside as {shelf.set_aside(NAME)}")
        before = unstructure(notebook)
        result, now = use(notebook), unstructure(notebook)
        if now == before or shelf.replace(NAME, stored, json.dumps(now).encode()):
            return result


def _parsed(stored: bytes | None) -> Notebook | None:
    try:
        data = {"format": FORMAT} if stored is None else json.loads(stored)
        if data["format"] <= FORMAT:
            return structure(data, Notebook)
    except Exception:  # for a wrong shape cattrs raises errors of many kinds
        return None
    raise InputError("the coach's notebook was written by a newer dsai: upgrade to go on with it")


def _same_lesson(one: Puzzle, other: Puzzle) -> bool:
    """The same answers with the same columns."""
    if one.answers != other.answers:
        return False
    first, second = Position.parse(one.position), Position.parse(other.position)
    return first.layout(first.turn).columns == second.layout(second.turn).columns
