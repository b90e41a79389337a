"""What one played move cost, against the move that the hint ranks first."""

from dataclasses import dataclass, replace
from typing import Literal

from dsai.coach.judge import LEAST_ERROR, as_judge, is_alike, is_swap, is_worse, rank, rounded, value_of
from dsai.coach.lines import Branch
from dsai.coach.reasons.explain import compare, plainly
from dsai.coach.reasons.sentences import Reason, ReasonJson
from dsai.engines.base import Searcher
from dsai.errors import IllegalMoveError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.refusals import why_illegal
from dsai.game.words import short_move

Grade = Literal["best", "good", "inaccuracy", "mistake", "blunder", "forced"]
# The least cost, in winning chance, that earns each grade.
ERRORS: dict[Grade, float] = {"inaccuracy": LEAST_ERROR, "mistake": 0.07, "blunder": 0.15}
GRADES: tuple[Grade, ...] = ("best", "good", *ERRORS)


class VerdictJson(ReasonJson):
    """`more`, `cards` and `line` go with the `lesson` of an error, and else with `why`."""

    move: str
    win: float
    best: str
    best_win: float
    why: str
    cost: float
    grade: Grade
    words: str
    best_words: str
    lesson: str
    theme: str | None
    exact: bool


@dataclass(frozen=True)
class Verdict:
    move: Move
    win: float  # the mover's expected result after it, before any card that it turns is seen
    best: Move
    best_win: float
    merit: Reason  # of the best move
    forced: bool  # whether there was nothing to decide
    words: str = ""  # the move as a player would say it
    best_words: str = ""
    fault: Reason | None = None  # of an error: what was wrong with it, and then what was better
    exact: bool = False  # whether both figures are proved
    fine: tuple[Move, ...] = ()  # for an error: the moves that would have done

    @property
    def cost(self) -> float:
        return self.best_win - self.win

    @property
    def grade(self) -> Grade:
        if self.forced:
            return "forced"
        if self.move == self.best:
            return "best"
        return next((grade for grade in reversed(ERRORS) if self.cost >= ERRORS[grade]), "good")

    @property
    def is_error(self) -> bool:
        return self.grade in ERRORS

    @property
    def theme(self) -> str | None:
        return self.fault.theme if self.fault else None

    @property
    def lesson(self) -> str:
        """For the mover."""
        return self.lesson_for(self.merit.position.turn)

    def lesson_for(self, reader: int | None) -> str:
        return self.fault.sentence(reader) if self.fault else ""

    def to_dict(self) -> VerdictJson:
        """For the mover."""
        return self.told_to(self.merit.position.turn)

    def told_to(self, reader: int | None) -> VerdictJson:
        return {
            "move": str(self.move),
            "win": rounded(self.win),
            "best": str(self.best),
            "best_win": rounded(self.best_win),
            "why": self.merit.sentence(reader),
            "cost": rounded(self.cost),
            "grade": self.grade,
            "words": self.words,
            "best_words": self.best_words,
            "lesson": self.lesson_for(reader),
            "theme": self.theme,
            "exact": self.exact,
            **(self.fault or self.merit).to_dict(reader),
        }


def judge_move(position: Position, move: Move, engine: Searcher | str | None = None) -> Verdict:
    """Judge a move on what was known before it. Raises IllegalMoveError, or InputError for a bad engine."""
    if refusal := why_illegal(position, move):
        raise IllegalMoveError(refusal)
    with as_judge(engine) as judge:
        ranking = rank(judge, [position])
        best, forced = ranking[0], not is_decision(position, move)
        played = best if forced or is_swap(position, move) else value_of(judge, [position], move, ranking)
        words = short_move(position, move), short_move(position, best.move)
        verdict = Verdict(
            move,
            min(played.win, best.win),
            best.move,
            best.win,
            plainly(position, best.plan),
            forced,
            *words,
            exact=best.exact and played.exact,
        )
        if not verdict.is_error:
            return verdict
        reason = compare(Branch.of(judge, position, best), Branch.of(judge, position, played), (best, played))
    good = [each.move for each in ranking if not is_worse(each, best)]
    fine = tuple(each for each in position.legal_moves() if any(is_alike(each, other) for other in good))
    return replace(verdict, merit=reason.merit, fault=reason.lesson, fine=fine)


def is_decision(position: Position, move: Move) -> bool:
    """Whether the player had a sensible choice, or went out of their way to make one."""
    if position.forced_ace():
        return False
    sensible = {plan[0] for plan in position.plans()}
    if not any(other.card for other in sensible):  # a racer may always turn the stock before saying done
        return move != min(sensible)
    return len(sensible) > 1 or not any(is_alike(move, other) for other in sensible)
