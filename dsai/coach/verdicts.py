"""What one played move cost, against the move that the hint ranks first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dsai.coach.judge import (
    LEAST_ERROR,
    as_judge,
    gap_error,
    is_alike,
    is_swap,
    is_worse,
    judge_nodes,
    listed_as,
    rank,
    rounded,
    samples_of,
    usual_judge,
    value_of,
)
from dsai.coach.lines import Branches
from dsai.coach.reasons.explain import compare, plainly
from dsai.coach.reasons.sentences import Reason, ReasonJson
from dsai.engines.base import Candidate, Searcher
from dsai.engines.work import Steps, finished
from dsai.errors import IllegalMoveError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.refusals import why_illegal
from dsai.game.sketch import Sketch
from dsai.game.words import short_move

Grade = Literal["best", "good", "inaccuracy", "mistake", "blunder", "forced"]
# The least cost, in winning chance, that earns each grade.
ERRORS: dict[Grade, float] = {"inaccuracy": LEAST_ERROR, "mistake": 0.07, "blunder": 0.15}
GRADES: tuple[Grade, ...] = ("best", "good", *ERRORS)
# Short searches come first. Each has so many times fewer nodes than the full one, and clears a move that
# would be no error with such a share of its gap's ± against it.
_SCREENS = (30, 1.0), (5, 0.6)
# Within half of that ±, and a point, they cannot say which move the full search would put first.
_TIE, _WIDEST_TIE = 0.5, 0.01


class VerdictJson(ReasonJson):
    """`more`, `cards` and `line` go with the `lesson` of an error, and else with `why`."""

    move: str
    win: float
    best: str
    best_win: float
    why: str
    cost: float
    cost_error: float
    grade: Grade
    words: str
    best_words: str
    lesson: str
    theme: str | None
    exact: bool
    nodes: int | None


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
    cost_error: float = 0  # half the width of a 95% interval
    nodes: int | None = None  # that were searched, unless another engine had limits of its own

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
            "cost_error": rounded(self.cost_error),
            "grade": self.grade,
            "words": self.words,
            "best_words": self.best_words,
            "lesson": self.lesson_for(reader),
            "theme": self.theme,
            "exact": self.exact,
            "nodes": self.nodes,
            **(self.fault or self.merit).to_dict(reader),
        }


def judge_move(
    position: Position | Sketch, move: Move, engine: Searcher | str | None = None, screens: bool = False
) -> Verdict:
    """Judge a move on what was known before it. Raises IllegalMoveError, or InputError for a bad engine.

    With `screens` the usual judge passes a plainly harmless move after a short search.
    """
    samples = samples_of(position)
    if refusal := why_illegal(samples[0], move):
        raise IllegalMoveError(refusal)
    with as_judge(engine) as judge:
        return finished(judging(judge, samples, move, screens))


def judging(judge: Searcher, samples: Sequence[Position], move: Move, screens: bool) -> Steps[Verdict]:
    position = samples[0]
    branches, nodes = (
        Branches(judge, position),
        judge_nodes(position.rules) if judge is usual_judge() else None,
    )
    if screens and nodes and (cleared := _screened(judge, samples, move, nodes)):
        return cleared
    yield
    ranking = rank(judge, samples)
    yield
    played = ranking[0] if _is_free(position, move) else value_of(judge, samples, move, ranking)
    return (yield from verdict_on(branches, move, played, ranking, nodes))


def verdict_on(
    branches: Branches, move: Move, played: Candidate, ranking: Sequence[Candidate], nodes: int | None
) -> Steps[Verdict]:
    """From the figures of a search. An error gets its lesson."""
    position, best = branches.position, ranking[0]
    verdict = _figures(position, move, best if _is_free(position, move) else played, best, nodes)
    if not verdict.is_error:
        return verdict
    reason = compare((yield from branches.of(best)), (yield from branches.of(played)), (best, played))
    good = [each.move for each in ranking if not is_worse(each, best)]
    fine = tuple(each for each in position.legal_moves() if any(is_alike(each, other) for other in good))
    return replace(verdict, merit=reason.merit, fault=reason.lesson, fine=fine)


def _screened(judge: Searcher, samples: Sequence[Position], move: Move, full: int) -> Verdict | None:
    """None unless short searches show that the move is no error. Only the full one may call it one."""
    position = samples[0]
    for fewer, doubt in _SCREENS:
        nodes = max(1, full // fewer)
        best, *_ = ranking = rank(judge, samples, nodes)
        if _is_free(position, move):
            return _figures(position, move, best, best, nodes)
        played = listed_as(move, ranking)
        if not played or (gap := best.win - played.win) >= LEAST_ERROR:
            return None
        error, rivals = gap_error(played, best), (each for each in ranking if not is_alike(each.move, move))
        leads = [each.win - played.win + doubt * max(error, gap_error(each, best)) for each in rivals]
        if max(leads, default=0) < LEAST_ERROR:
            if gap <= min(_TIE * error, _WIDEST_TIE):
                best = played = replace(best, plan=played.plan, exact=best.exact and played.exact)
            return _figures(position, move, played, best, nodes)
    return None


def _figures(
    position: Position, move: Move, played: Candidate, best: Candidate, nodes: int | None
) -> Verdict:
    return Verdict(
        move,
        min(played.win, best.win),
        best.move,
        best.win,
        plainly(position, best.plan),
        not is_decision(position, move),
        short_move(position, move),
        short_move(position, best.move),
        exact=best.exact and played.exact,
        cost_error=0 if played.move == best.move else gap_error(played, best),
        nodes=nodes,
    )


def _is_free(position: Position, move: Move) -> bool:
    """Whether a move costs nothing, whatever a search says."""
    return not is_decision(position, move) or is_swap(position, move)


def is_decision(position: Position, move: Move) -> bool:
    """Whether the player had a sensible choice, or went out of their way to make one."""
    if position.forced_ace():
        return False
    sensible = {plan[0] for plan in position.plans()}
    if not any(other.card for other in sensible):  # a racer may always turn the stock before saying done
        return move != min(sensible)
    return len(sensible) > 1 or not any(is_alike(move, other) for other in sensible)
