"""A verdict as it is kept: enough to tell it again without a search, and what it took to reach it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from dsai.coach.lines import Played
from dsai.coach.reasons.sentences import Reason
from dsai.coach.verdicts import ERRORS, Grade, Verdict, is_decision
from dsai.convert import Between
from dsai.engines.base import Candidate, Searcher
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.game.words import short_move

_Chance = Annotated[float, Between(0, 1)]


@dataclass(frozen=True)
class Judgment:
    index: Annotated[int, Between(0, 10**6)]  # of the move
    move: Move
    win: _Chance
    best: Move
    best_win: _Chance
    grade: Grade
    exact: bool
    nodes: int
    build: str  # of the judge
    theme: str | None = None
    fine: tuple[Move, ...] = ()  # for an error: the moves that would have done
    cost_error: float = 0
    why: str = ""  # this, `lesson` and `more` are in the words of a `Reason`, for any reader
    lesson: str = ""
    more: str = ""
    line: tuple[tuple[int, Move], ...] = ()
    ranking: tuple[Candidate, ...] = ()  # of a search longer than a hint's, which it then stands in for

    @classmethod
    def of(cls, index: int, verdict: Verdict, judge: Searcher, ranking: Sequence[Candidate] = ()) -> Self:
        win, best_win = (min(max(each, 0), 1) for each in (verdict.win, verdict.best_win))
        fault = verdict.fault or Reason(verdict.merit.position, "")
        return cls(
            index,
            verdict.move,
            win,
            verdict.best,
            best_win,
            verdict.grade,
            verdict.exact,
            nodes=verdict.nodes or 0,
            build=" ".join(judge.identity.values()),
            theme=verdict.theme,
            fine=verdict.fine,
            cost_error=verdict.cost_error,
            why=verdict.merit.text,
            lesson=fault.text,
            more=fault.detail,
            line=tuple((seat, move) for seat, move, _ in fault.known_line),
            ranking=tuple(replace(each, line=()) for each in ranking),
        )

    @property
    def cost(self) -> float:
        return max(0, self.best_win - self.win)

    @property
    def depth(self) -> tuple[bool, int]:
        """A proof counts for more than any search, and a longer search for more than a shorter."""
        return self.exact, self.nodes

    def verdict(self, position: Position) -> Verdict:
        """Raises InputError unless it fits the position, as one from a damaged file may not."""
        legal = position.legal_moves()
        plans = {*position.plans(), *((move,) for move in legal)}
        if not (self.why and {self.move, self.best} <= {*legal} and {c.plan for c in self.ranking} <= plans):
            raise InputError("the judgment is not of this position")
        line = tuple(Played(seat, move, ()) for seat, move in self.line)
        fault = Reason(position, self.lesson, self.more, line, self.theme) if self.grade in ERRORS else None
        verdict = Verdict(
            self.move,
            self.win,
            self.best,
            self.best_win,
            Reason(position, self.why),
            forced=False,
            words=short_move(position, self.move),
            best_words=short_move(position, self.best),
            fault=fault,
            exact=self.exact,
            fine=self.fine,
            cost_error=self.cost_error,
            nodes=self.nodes or None,
        )
        verdict.to_dict()  # its words may name a seat that the game does not have
        return verdict


def deepest(judgments: Iterable[Judgment]) -> list[Judgment]:
    """One for each move, whatever order they come in."""
    ranked = sorted({*judgments}, key=lambda each: (each.index, each.depth, each.build, repr(each)))
    return [*{each.index: each for each in ranked}.values()]


def decisions_of(game: Game, seat: int | None = None) -> list[int]:
    """The indexes of the moves at which that player had a choice, or anyone."""
    steps = enumerate(game.history)
    return [n for n, step in steps if seat in (None, step.seat) and is_decision(step.position, step.move)]


def sketches_of(game: Game) -> list[Sketch]:
    """What was known before each move. In a joined game, later cards tell whose were on the foundations."""
    if not game.sketch.ownership:
        return [Sketch(step.position) for step in game.history]
    rewound, sketches = Game.replay(game.record()), []
    while rewound.history:
        position = rewound.undo().position
        sketches.append(replace(rewound.sketch, example=position))
    return sketches[::-1]
