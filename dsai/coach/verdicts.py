"""What one played move cost, against the move that the hint ranks first."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

from dsai.coach.hints import rounded
from dsai.coach.judge import as_judge, chances, judge_nodes, rank
from dsai.coach.reasons import reasons
from dsai.engines.base import Candidate, Searcher
from dsai.errors import IllegalMoveError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.refusals import why_illegal

# The least cost, in winning chance, that earns each grade.
ERRORS = {"inaccuracy": 0.03, "mistake": 0.07, "blunder": 0.15}
GRADES = ("best", "good", *ERRORS)
_CARDS_TRIED = 8


@dataclass(frozen=True)
class Verdict:
    move: Move
    win: float  # the mover's expected result after it, before any card that it turns is seen
    best: Move
    best_win: float
    why: str  # the reason for the best move
    forced: bool  # whether there was nothing to decide

    @property
    def cost(self) -> float:
        return self.best_win - self.win

    @property
    def grade(self) -> str:
        """One of `GRADES`, or `forced`."""
        if self.forced:
            return "forced"
        if self.move == self.best:
            return "best"
        return ["good", *(grade for grade, least in ERRORS.items() if self.cost >= least)][-1]

    @property
    def is_error(self) -> bool:
        return self.grade in ERRORS

    @property
    def summary(self) -> str:
        """An error, in words."""
        grade = "an inaccuracy" if self.grade == "inaccuracy" else f"a {self.grade}"
        return f"{self.move} was {grade}, costing {self.cost:.1%}. Best was {self.best}: {self.why}."

    def to_dict(self) -> dict[str, Any]:
        return {
            "move": str(self.move),
            "win": rounded(self.win),
            "best": str(self.best),
            "best_win": rounded(self.best_win),
            "why": self.why,
            "cost": rounded(self.cost),
            "grade": self.grade,
        }


def judge_move(position: Position, move: Move, engine: Searcher | str | None = None) -> Verdict:
    """Judge a move on what was known before it. Raises IllegalMoveError, or InputError for a bad engine."""
    if reason := why_illegal(position, move):
        raise IllegalMoveError(reason)
    with as_judge(engine) as judge:
        ranking = rank(judge, [position])
        best, forced = ranking[0], not is_decision(position, move)
        win = best.win if forced or move == best.move else _value(judge, position, move, ranking)
    why = reasons(position, [candidate.plan for candidate in ranking])[0]
    return Verdict(move, min(win, best.win), best.move, best.win, why, forced)


def is_decision(position: Position, move: Move) -> bool:
    """Whether the player had a sensible choice, or went out of their way to make one."""
    if position.forced_ace():
        return False
    sensible = {plan[0] for plan in position.plans()}
    if not any(other.card for other in sensible):  # a racer may always turn the stock before saying done
        return move != min(sensible)
    return len(sensible) > 1 or not any(_alike(move, other) for other in sensible)


def _alike(move: Move, other: Move) -> bool:
    """Search tries one column for a card, since a twin or another empty column is as good."""
    return move == other or bool(move.column and other.column and move.card == other.card)


def _value(judge: Searcher, position: Position, move: Move, ranking: Sequence[Candidate]) -> float:
    best, after = ranking[0], position.after(move)
    if after._board.tidy_key == position._board.tidy_key:  # a run went to a twin, and can go back
        return best.win
    planned = next((candidate for candidate in ranking if _alike(move, candidate.move)), None)
    if planned and best.win - planned.win < ERRORS["inaccuracy"]:
        return planned.win
    # The search may have undervalued the move, or pruned it. So before a move is called an error,
    # what follows it gets a search of its own.
    return max(_second_look(judge, after, position.turn), planned.win if planned else 0)


def _second_look(judge: Searcher, after: Position, seat: int) -> float:
    """The evaluator's value, and what search adds to it over a sample of the cards that may turn up."""
    outcomes, random = [after], Random(after.key)
    if after.due:
        unseen = after.unseen(after.due.seat)
        outcomes = [after.reveal(card) for card in random.sample(unseen, min(len(unseen), _CARDS_TRIED))]
    gains, nodes = [], judge_nodes(after.rules) // len(outcomes)
    for outcome in outcomes:
        while outcome.due:
            outcome = outcome.reveal(random.choice(outcome.unseen(outcome.due.seat)))
        win = None if outcome.ending else rank(judge, [outcome], nodes)[0].win
        gains.append(chances(outcome, win)[seat - 1] - chances(outcome)[seat - 1])
    return max(0.0, chances(after)[seat - 1] + fmean(gains))
