"""From what each thread's search found to the candidates of an analysis."""

from collections.abc import Sequence
from math import hypot
from operator import mul
from statistics import fmean

from dsai.core import PlanResult, SearchResult
from dsai.engines.base import Candidate
from dsai.game.cards import MOVES


def candidates(results: Sequence[SearchResult]) -> tuple[Candidate, ...]:
    by_plan = zip(*(result.plans for result in results), strict=True)
    best, *_ = plans = sorted(map(_pooled, by_plan), key=lambda found: -found.rank)
    ranked: list[Candidate] = []
    for found in plans:
        # Near ties go by margin and progress, and a mean of few samples is trusted less. Neither is a reason
        # to show a plan as better than the one that is preferred, but a proof stands.
        win = min(found.win, ranked[-1].win) if ranked and not found.exact else found.win
        plan, line = (tuple(MOVES[move] for move in moves) for moves in (found.plan, found.line))
        gap_error = hypot(found.error, best.error) if found.gap_error is None else found.gap_error
        ranked.append(
            Candidate(plan, win, found.error, found.margin, found.exact, line, gap_error if ranked else 0)
        )
    return tuple(ranked)


def _pooled(threads: Sequence[PlanResult]) -> PlanResult:
    """A proof by any thread is enough; the rest count by their visits."""
    if len(threads) == 1:
        return threads[0]
    if proofs := [found for found in threads if found.exact]:
        return max(proofs, key=lambda found: found.rank)._replace(gap_error=None)
    weights = [found.visits + 1e-6 for found in threads]
    return max(threads, key=lambda found: found.visits)._replace(
        win=fmean([found.win for found in threads], weights),
        margin=fmean([found.margin for found in threads], weights),
        rank=fmean([found.rank for found in threads], weights),
        error=hypot(*map(mul, [found.error for found in threads], weights)) / sum(weights),
        gap_error=None,
    )
