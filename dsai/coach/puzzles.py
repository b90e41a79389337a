"""Positions with one clearly right move. `python -m dsai.bench.puzzles` makes the shipped ones."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple, Self, TypedDict

from dsai.coach.hints import hint
from dsai.coach.judge import is_swap
from dsai.coach.reasons.explain import plainly
from dsai.coach.reasons.sentences import Named
from dsai.coach.themes import THEMES
from dsai.coach.verdicts import judge_move
from dsai.engines.base import Searcher
from dsai.errors import unknown_name
from dsai.game.cards import Move
from dsai.game.position import Position

FORMAT = 1
SHIPPED = Path(__file__).with_name("puzzles.json")
DIFFICULTIES = ("easy", "medium", "hard")


class PuzzleJson(TypedDict):
    position: str
    answers: list[str]
    theme: str | None
    cost: float
    difficulty: str | None


@dataclass(frozen=True)
class Puzzle:
    position: str
    answers: tuple[str, ...]  # every right move
    theme: str | None
    cost: float  # what the best wrong move loses or, for one's own mistake, what that lost
    difficulty: str | None = None

    @property
    def id(self) -> str:
        return blake2b(self.position.encode(), digest_size=6).hexdigest()

    @classmethod
    def from_dict(cls, data: PuzzleJson) -> Self:
        return cls(data["position"], tuple(data["answers"]), data["theme"], data["cost"], data["difficulty"])

    def to_dict(self) -> PuzzleJson:
        return {
            "position": self.position,
            "answers": list(self.answers),
            "theme": self.theme,
            "cost": self.cost,
            "difficulty": self.difficulty,
        }


class Answer(NamedTuple):
    is_right: bool | None  # None for a move that gives nothing up, but is not the point
    lesson: str
    cards: tuple[Named, ...] = ()  # those that it names


@cache
def shipped() -> list[Puzzle]:
    """From easy to hard, with the themes taking turns."""
    stored = json.loads(SHIPPED.read_text(encoding="utf-8"))["puzzles"]
    puzzles = [Puzzle.from_dict(each) for each in stored]
    return [each for level in DIFFICULTIES for each in in_turn([p for p in puzzles if p.difficulty == level])]


def in_turn(puzzles: Sequence[Puzzle]) -> list[Puzzle]:
    themes = ([puzzle for puzzle in puzzles if puzzle.theme == theme] for theme in THEMES)
    return [puzzle for puzzle in chain(*zip_longest(*themes)) if puzzle]


def of_theme(theme: str | None) -> list[Puzzle]:
    """All of them for None. Raises InputError."""
    if theme is not None and theme not in THEMES:
        raise unknown_name("theme", theme, THEMES)
    return [puzzle for puzzle in shipped() if theme in (None, puzzle.theme)]


def selection(count: int, theme: str | None = None) -> list[Puzzle]:
    """So many, spread from easy to hard and over the themes."""
    puzzles = of_theme(theme)
    levels = [[puzzle for puzzle in puzzles if puzzle.difficulty == level] for level in DIFFICULTIES]
    mixed = in_turn([puzzle for puzzle in chain(*zip_longest(*levels)) if puzzle])
    return sorted(mixed[:count], key=puzzles.index)


def mark(puzzle: Puzzle, move: Move, judge: Searcher | None = None) -> Answer:
    """Whether a move solves the puzzle, and why. Raises IllegalMoveError."""
    position = Position.parse(puzzle.position)
    verdict, is_listed = judge_move(position, move, judge), str(move) in puzzle.answers
    if verdict.fault and not is_listed:
        return Answer(False, verdict.lesson, verdict.fault.cards)
    rated = next(each for each in hint(position, judge, move).moves if each.move == move)
    if is_listed and rated.rating == "avoid":  # the puzzle's own, longer search has the last word
        return Answer(True, plainly(position, rated.plan).sentence(position.turn))
    if is_listed or (rated.rating != "avoid" and not is_swap(position, move)):
        return Answer(True, rated.why, rated.reason.cards)
    return Answer(None, "That gives little away, but there is a better move.")
