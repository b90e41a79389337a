"""The one judge behind hints and reviews, so that the two never disagree."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import hypot, sqrt
from statistics import fmean, stdev

from dsai.engines.base import Candidate, Engine, Limits, Searcher
from dsai.engines.judge import estimate
from dsai.engines.spec import engine_of
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.rules import Rules

# A count of nodes, not a time, so that an answer is the same on every machine and every time.
JUDGE_NODES = 30_000
JUDGE = "best"

Plan = tuple[Move, ...]


def judge_nodes(rules: Rules) -> int:
    """Games of three and four have several times the decisions, and their review should take no longer."""
    return JUDGE_NODES // {2: 1, 3: 3, 4: 5}[rules.players]


@contextmanager
def as_engine(engine: object) -> Iterator[Engine]:
    """The caller's own engine, which stays open, or a new one from a spec or a class. None is the judge."""
    if isinstance(engine, Engine):
        yield engine
    else:
        with engine_of(JUDGE if engine is None else engine) as created:
            yield created


@contextmanager
def as_judge(engine: Engine | str | None = None) -> Iterator[Searcher]:
    """The same, but raises InputError for an engine that only chooses moves and cannot value them."""
    with as_engine(engine) as judge:
        if not isinstance(judge, Searcher):
            raise InputError(
                "that engine cannot say what a move is worth: use one that searches, such as best"
            )
        yield judge


def chances(position: Position, mover_win: float | None = None) -> tuple[float, ...]:
    """Each seat's expected result, adding up to 1, by the evaluator alone.

    A search values only the mover's chance. Given that, the evaluator shares out the rest.
    """
    guesses = {seat: max(estimate(position, seat).win, 1e-9) for seat in position.rules.seats}
    known = {} if mover_win is None else {position.turn: mover_win}
    scale = (1 - sum(known.values())) / sum(guess for seat, guess in guesses.items() if seat not in known)
    return tuple(known.get(seat, guess * scale) for seat, guess in guesses.items())


def rank(judge: Searcher, samples: Sequence[Position], nodes: int | None = None) -> list[Candidate]:
    """The best plan for each first move, best first. The samples of one position share the nodes."""
    limits = Limits(nodes=max(1, (nodes or judge_nodes(samples[0].rules)) // len(samples)))
    rankings = [judge.analyse(position, limits).candidates for position in samples]
    firsts: dict[Move, Candidate] = {}
    for candidate in rankings[0] if len(rankings) == 1 else _merged(rankings):
        firsts.setdefault(candidate.move, candidate)
    return list(firsts.values())


def _merged(rankings: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    found: dict[Plan, list[Candidate]] = defaultdict(list)
    places = Counter[Plan]()
    for ranking in rankings:
        for place, candidate in enumerate(ranking):
            found[candidate.plan].append(candidate)
            places[candidate.plan] += place
    # Ties go by the search's own order, which favours progress.
    return sorted(map(_mean, found.values()), key=lambda mean: (-mean.win, places[mean.plan]))


def _mean(samples: Sequence[Candidate]) -> Candidate:
    wins = [sample.win for sample in samples]
    margins = [sample.margin for sample in samples if sample.margin is not None]
    error = hypot(1.96 * stdev(wins), fmean(sample.error for sample in samples)) / sqrt(len(samples))
    return Candidate(samples[0].plan, fmean(wins), error, fmean(margins) if margins else None)
