"""The one judge behind hints and reviews, so that the two never disagree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from math import hypot, sqrt
from statistics import fmean, stdev

from dsai.engines.base import Candidate, Engine, Limits, Searcher
from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position

# A count of nodes, not a time, so that an answer is the same on every machine and every time.
JUDGE_NODES = 60_000
JUDGE = "best"

Plan = tuple[Move, ...]


def as_engine(engine: Engine | str | None) -> Engine:
    return engine if isinstance(engine, Engine) else create_engine(JUDGE if engine is None else engine)


def as_judge(engine: Engine | str | None) -> Searcher:
    """Raises InputError for an engine that only chooses moves, and cannot value them."""
    judge = as_engine(engine)
    if not isinstance(judge, Searcher):
        if judge is not engine:
            judge.close()
        raise InputError("that engine cannot say what a move is worth: use one that searches, such as best")
    return judge


def rank(judge: Searcher, samples: Sequence[Position], nodes: int = JUDGE_NODES) -> list[Candidate]:
    """The best plan for each first move, best first. The samples of one position share the nodes."""
    limits = Limits(nodes=max(1, nodes // len(samples)))
    rankings = [judge.analyse(position, limits).candidates for position in samples]
    firsts: dict[Move, Candidate] = {}
    for candidate in rankings[0] if len(rankings) == 1 else _merged(rankings):
        firsts.setdefault(candidate.move, candidate)
    # The search may put progress before a move that is better by a hair. That is a tie, so show it as one.
    wins = accumulate((candidate.win for candidate in firsts.values()), min)
    return [replace(candidate, win=win) for candidate, win in zip(firsts.values(), wins, strict=True)]


def _merged(rankings: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    found: dict[Plan, list[Candidate]] = defaultdict(list)
    standing: dict[Plan, tuple[float, int]] = defaultdict(lambda: (0.0, 0))
    for ranking in rankings:
        # Each place is worth the win that belongs to it, which keeps the search's own way with ties.
        wins = sorted((candidate.win for candidate in ranking), reverse=True)
        for place, (candidate, win) in enumerate(zip(ranking, wins, strict=True)):
            found[candidate.plan].append(candidate)
            loss, places = standing[candidate.plan]
            standing[candidate.plan] = loss - win, places + place
    return [_mean(found[plan]) for plan in sorted(found, key=standing.__getitem__)]


def _mean(samples: Sequence[Candidate]) -> Candidate:
    wins = [sample.win for sample in samples]
    margins = [sample.margin for sample in samples if sample.margin is not None]
    error = hypot(1.96 * stdev(wins), fmean(sample.error for sample in samples)) / sqrt(len(samples))
    return Candidate(samples[0].plan, fmean(wins), error, fmean(margins) if margins else None)
