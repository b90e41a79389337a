"""What follows from a pupil's judged games and attempts: their progress, and what to practise next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict

from dsai.coach.judgments import Judgment
from dsai.coach.progress import ProgressJson, Study, next_level, summed
from dsai.coach.puzzles import Puzzle, of_theme, shipped
from dsai.coach.rating import Rating
from dsai.coach.themes import THEMES
from dsai.coach.verdicts import ERRORS
from dsai.errors import InputError, quoted
from dsai.game.position import Position
from dsai.game.referee import Game

MINE = "mine"  # in place of a theme: only my own mistakes
MOST_MISTAKES, MOST_GAMES = 200, 1000  # the latest are looked at
RECENT = 10  # games, for the themes
_COMES_BACK_AFTER = 4  # other puzzles


class ThemeJson(TypedDict):
    theme: str
    title: str
    solved: int
    of: int


@dataclass(frozen=True)
class Attempt:
    time: datetime
    puzzle: str
    is_right: bool  # a skip is not

    def __post_init__(self) -> None:
        if not re.fullmatch("[0-9a-z]{1,40}", self.puzzle):
            raise InputError(f"{quoted(self.puzzle)} is not the id of a puzzle")


@dataclass(frozen=True)
class Note:
    """What the notebook of dsai 0.2 said of a game, which may be gone."""

    started: datetime
    study: Study | None
    mistakes: list[Puzzle]  # that were still to be put right


@dataclass(frozen=True)
class Notebook:
    """Each list has the oldest first."""

    studies: list[Study]
    mistakes: list[Puzzle]  # that are still to be put right
    attempts: list[Attempt]

    @property
    def solved(self) -> set[str]:
        return {attempt.puzzle for attempt in self.attempts if attempt.is_right}

    def progress(self, rating: Rating | None) -> ProgressJson:
        return {
            "games": [{"started": s.started, "loss": round(s.loss / s.decisions, 4)} for s in self.studies],
            "recent": summed(self.studies[-RECENT:], rating),
            "next_level": next_level(rating),
            "mistakes": len(self.mistakes),
        }

    def next_puzzle(self, theme: str | None = None) -> Puzzle | None:
        """One's own mistakes come first, the costliest before the others. None once all are solved."""
        solved, asked = self.solved, len(self.attempts)
        due = {each.puzzle: number + _COMES_BACK_AFTER for number, each in enumerate(self.attempts, 1)}
        own = [each for each in self.mistakes if theme in (None, MINE, each.theme)]
        unsolved = [each for each in ([] if theme == MINE else of_theme(theme)) if each.id not in solved]
        puzzles = [*sorted(own, key=lambda puzzle: -puzzle.cost), *unsolved]
        return min(puzzles, key=lambda puzzle: max(asked, due.get(puzzle.id, 0)), default=None)

    def puzzle(self, name: str) -> Puzzle | None:
        return next((puzzle for puzzle in (*self.mistakes, *shipped()) if puzzle.id == name), None)

    def themes(self) -> list[ThemeJson]:
        """How far the pupil has come in each."""
        solved = self.solved
        counts = {theme: [puzzle.id in solved for puzzle in of_theme(theme)] for theme in THEMES}
        return [
            {"theme": theme, "title": THEMES[theme], "solved": sum(each), "of": len(each)}
            for theme, each in counts.items()
        ]


def puzzles_of(game: Game, judgments: Sequence[Judgment]) -> Iterator[tuple[int, Puzzle]]:
    """The errors, each with the index of its move. Missing the same move turn after turn is one lesson."""
    lessons = set()
    for each in (each for each in judgments if each.grade in ERRORS):
        position = game.history[each.index].position
        lesson = each.fine, position.layout(position.turn).columns
        if lesson not in lessons and set() < {*each.fine} <= {*position.legal_moves()}:
            lessons.add(lesson)
            yield each.index, Puzzle(str(position), tuple(map(str, each.fine)), each.theme, each.cost)


def check_puzzle(puzzle: Puzzle) -> Puzzle:
    """Raises InputError unless it can be asked and answered."""
    if not set() < set(puzzle.answers) <= set(map(str, Position.parse(puzzle.position).legal_moves())):
        raise InputError("its answers are not moves of its position")
    return puzzle
