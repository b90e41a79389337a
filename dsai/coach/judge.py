"""The one judge behind hints and reviews, so that the two never disagree."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from math import hypot, sqrt
from statistics import fmean, stdev
from typing import Literal, overload

from dsai.engines.base import NO_LIMITS, Analysis, Candidate, Engine, Limits, Searcher
from dsai.engines.estimates import estimate
from dsai.engines.spec import engine_of
from dsai.engines.work import Steps
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.rules import Rules
from dsai.game.sketch import Sketch

# A count of nodes, not a time, so that an answer is the same on every machine and every time.
JUDGE_NODES = 30_000
JUDGE = "best"
SAMPLES = 8  # of a position that leaves open whose cards are on the foundations
GLANCE_NODES = 1000  # for the winning-chance bar, which every move waits for
LEAST_ERROR = 0.03
_TOO_CLOSE = 0.02  # about what a second look may change
# A turn can have dozens of moves. To answer in good time, the late ones get a lighter search.
_FULL_SEARCHES = 3
_LIGHTER = 16
_MOST_IDLE = 4  # engines

Plan = tuple[Move, ...]
Outcome = Literal["wins", "draws", "loses"]
_OUTCOMES: dict[float, Outcome] = {1: "wins", 0.5: "draws", 0: "loses"}


class SharedJudge(Searcher):
    """Each search borrows an engine, so that any threads and any paused work can share one judge.

    An engine remembers nothing that changes an answer, and making one takes longer than a glance does.
    Raises InputError if the spec is bad, or names an engine that cannot judge.
    """

    def __init__(self, spec: str) -> None:
        self._spec, self._idle, self._at_work = spec, list[Searcher](), list[Searcher]()
        with self._borrowed() as engine:
            self._identity = engine.identity

    @property
    def identity(self) -> dict[str, str]:
        return self._identity

    def analyse(self, position: Position, limits: Limits = NO_LIMITS) -> Analysis:
        with self._borrowed() as engine:
            return engine.analyse(position, limits)

    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        with self._borrowed() as engine:
            return engine.choose(position, limits)

    def stop(self) -> None:
        for engine in self._at_work[:]:
            engine.stop()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _borrowed(self) -> Iterator[Searcher]:
        try:
            engine = self._idle.pop()
        except IndexError:
            engine = _searcher(engine_of(self._spec))
        self._at_work.append(engine)
        try:
            yield engine
        finally:
            self._at_work.remove(engine)
            if len(self._idle) < _MOST_IDLE:
                self._idle.append(engine)
            else:
                engine.close()


@cache
def usual_judge() -> SharedJudge:
    """Never stop it: the search that is cut short may be someone else's."""
    return SharedJudge(JUDGE)


def judge_nodes(rules: Rules) -> int:
    """Games of three and four have several times the decisions, and their review should take no longer."""
    return JUDGE_NODES // {2: 1, 3: 3, 4: 5}[rules.players]


@contextmanager
def as_engine(engine: object) -> Iterator[Engine]:
    """The caller's own engine, which stays open, or a new one from a spec or a class. None is the judge."""
    if engine is None or isinstance(engine, Engine):
        yield engine or usual_judge()
    else:
        with engine_of(engine) as created:
            yield created


@contextmanager
def as_judge(engine: object = None) -> Iterator[Searcher]:
    """The same, but raises InputError for an engine that only chooses moves and cannot value them."""
    with as_engine(engine) as judge:
        yield _searcher(judge)


def _searcher(engine: Engine) -> Searcher:
    if not isinstance(engine, Searcher):
        raise InputError("that engine cannot say what a move is worth: use one that searches, such as best")
    return engine


def samples_of(position: Position | Sketch) -> list[Position]:
    """They depend on the written form alone, so a game's review meets the same ones as its hints did."""
    if isinstance(position, Position):
        return [position]
    return [position.example] if position.is_complete else Sketch.parse(position.text()).samples(SAMPLES)


@lru_cache(maxsize=2048)
def chances(position: Position, nodes: int = GLANCE_NODES) -> tuple[float, ...]:
    """Each seat's expected result, adding up to 1, by a short search or, with no nodes, the evaluator."""
    if not nodes or not position.legal_moves():
        return shared_out(position)
    return shared_out(position, rank(usual_judge(), [position], nodes)[0].win)


def shared_out(position: Position, mover_win: float | None = None) -> tuple[float, ...]:
    """A search values only the mover's chance. Given that, the evaluator shares out the rest."""
    guesses = {seat: max(estimate(position, seat).win, 1e-9) for seat in position.rules.seats}
    known = {} if mover_win is None else {position.turn: mover_win}
    scale = (1 - sum(known.values())) / sum(guess for seat, guess in guesses.items() if seat not in known)
    return tuple(known.get(seat, guess * scale) for seat, guess in guesses.items())


def rank(
    judge: Searcher, samples: Sequence[Position], nodes: int | None = None, early: bool = False
) -> list[Candidate]:
    """The best plan for each first move, best first. The samples of one position share the nodes."""
    limits = Limits(nodes=max(1, (nodes or judge_nodes(samples[0].rules)) // len(samples)), early=early)
    return by_move([judge.analyse(position, limits).candidates for position in samples])


def by_move(rankings: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """The same from what the search of each sample has found."""
    firsts: dict[Move, Candidate] = {}
    for candidate in rankings[0] if len(rankings) == 1 else _merged(rankings):
        firsts.setdefault(candidate.move, candidate)
    return list(firsts.values())


def value_of(
    judge: Searcher,
    samples: Sequence[Position],
    move: Move,
    ranking: Sequence[Candidate],
    nodes: int | None = None,
) -> Candidate:
    """What any legal move is worth, also one that the search leaves out.

    Before a move is called an error it gets a second look, the search that a hint after it would make.
    """
    if value := at_first_look(samples[0], move, ranking):
        return value
    reply = rank(judge, [sample.after(move) for sample in samples], nodes)[0]
    return at_second_look(samples[0], move, ranking, reply)


def at_first_look(position: Position, move: Move, ranking: Sequence[Candidate]) -> Candidate | None:
    """None if the move needs a second."""
    best, found, then = ranking[0], listed_as(move, ranking), position.after(move)
    if all(each.move != move for each in ranking) and (position.forced_ace() or is_swap(position, move)):
        return replace(best, plan=(move,))
    if found:
        is_settled = found.exact or best.win - found.win < LEAST_ERROR or not then.legal_moves()
        if is_settled or is_swap(position, move):  # after a swap the hint would only take it back
            return found
    if then.ending:
        return Candidate((move,), shared_out(then)[position.turn - 1], 0, None, exact=True)
    return None


def at_second_look(
    position: Position, move: Move, ranking: Sequence[Candidate], reply: Candidate
) -> Candidate:
    """`reply` is the best plan after the move."""
    best, found, then = ranking[0], listed_as(move, ranking), position.after(move)
    win = min(shared_out(then, reply.win)[position.turn - 1], best.win)
    if then.turn == position.turn:
        plan, line = found.plan if found else (move,), (move, *reply.line) if reply.line else ()
        return replace(reply, plan=plan, win=win, line=line, gap_error=None)
    return replace(found or Candidate((move,), 0, 0, None), win=win, error=reply.error, gap_error=None)


def listed_as(move: Move, ranking: Sequence[Candidate]) -> Candidate | None:
    """What the search found for a move, or for one that is as good."""
    same = sorted((each for each in ranking if is_alike(move, each.move)), key=lambda each: each.move != move)
    if not same:
        return None
    return same[0] if same[0].move == move else replace(same[0], plan=(move,))


def gap_error(candidate: Candidate, best: Candidate) -> float:
    """The ± of the gap between two moves. Figures from separate searches share none of their error."""
    return hypot(best.error, candidate.error) if candidate.gap_error is None else candidate.gap_error


def is_swap(position: Position, move: Move) -> bool:
    """Whether a run goes to a twin. It can go back, so that alone gives nothing up."""
    return position.after(move).board.tidy_key == position.board.tidy_key


def is_alike(move: Move, other: Move) -> bool:
    """Search tries one column for a card, since a twin or another empty column is as good."""
    return move == other or bool(move.column and other.column and move.card == other.card)


def is_worse(candidate: Candidate, best: Candidate) -> bool:
    """Whether a move is one to avoid, and not too close to call. An error of a review always is."""
    return best.win - candidate.win >= min(LEAST_ERROR, max(_TOO_CLOSE, gap_error(candidate, best)))


def after(position: Position, move: Move) -> Position:
    """The position after a move. A racer who moved a card may go on."""
    then = position.after(move)
    return then.asking(position.turn) if position.rules.mode == "race" and move.card else then


def rest_of_turn(engine: Engine, samples: Sequence[Position], first: Plan, nodes: int) -> Steps[Plan]:
    """The moves that asking again and again would give, up to an unknown card or the next `end`."""
    moves, visited, searches = list(first), {samples[0]}, 1
    for move in first[:-1]:
        samples = [after(sample, move) for sample in samples]
    while moves[-1].card:
        samples = [after(sample, moves[-1]) for sample in samples]
        position = samples[0]
        if not position.legal_moves() or position in visited:  # only a poor engine repeats itself
            break
        visited.add(position)
        searches += len(position.plans()) > 1
        yield
        moves.append(choice(engine, samples, nodes // (1 if searches <= _FULL_SEARCHES else _LIGHTER)))
    return tuple(moves)


def choice(engine: Engine, samples: Sequence[Position], nodes: int) -> Move:
    if isinstance(engine, Searcher):
        plans, is_light = samples[0].plans(), nodes < judge_nodes(samples[0].rules)  # so it may stop early
        return plans[0][0] if len(plans) == 1 else rank(engine, samples, nodes, is_light)[0].move
    return engine.choose(samples[0], Limits(nodes=nodes))


@overload
def rounded(figure: float) -> float: ...
@overload
def rounded(figure: float | None) -> float | None: ...
def rounded(figure: float | None) -> float | None:
    """For JSON: no more digits than mean anything."""
    return None if figure is None else round(figure, 4) + 0.0  # adding zero drops the sign of -0.0


def outcome(candidate: Candidate, position: Position) -> Outcome | None:
    """A proved result in a word. A chance that still depends on the cards has none."""
    result = _OUTCOMES.get(round(candidate.win, 5)) if candidate.exact else None
    is_open = any(len(position.unseen(seat)) > 1 for seat in position.rules.seats)
    is_a_toss = result == "draws" and is_open and not position.after(candidate.move).ending
    return None if is_a_toss else result  # half may be a win with one card and a loss with another


def _merged(rankings: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    found: dict[Plan, list[Candidate]] = defaultdict(list)
    places = Counter[Plan]()
    for ranking in rankings:
        for place, candidate in enumerate(ranking):
            found[candidate.plan].append(candidate)
            places[candidate.plan] += place
    # Ties go by the search's own order, which favours progress.
    plans = sorted(found, key=lambda plan: (-fmean(each.win for each in found[plan]), places[plan]))
    return [_mean(found[plan], found[plans[0]]) for plan in plans]


def _mean(samples: Sequence[Candidate], bests: Sequence[Candidate]) -> Candidate:
    """One plan over the samples, and the best plan over the same."""
    wins, root = [sample.win for sample in samples], sqrt(len(samples))
    margins = [sample.margin for sample in samples if sample.margin is not None]
    error = hypot(1.96 * stdev(wins), fmean(sample.error for sample in samples)) / root
    gaps = [best.win - sample.win for sample, best in zip(samples, bests, strict=True)]
    doubt = fmean(
        max(one.gap_error or 0, two.gap_error or 0) for one, two in zip(samples, bests, strict=True)
    )
    of_gap = 0 if samples is bests else hypot(1.96 * stdev(gaps) / root, doubt)
    return Candidate(
        samples[0].plan, fmean(wins), error, fmean(margins) if margins else None, gap_error=of_gap
    )
