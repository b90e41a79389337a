"""dsai's own speeds, and the signature that shows whether a change has altered play."""

import hashlib
import tempfile
from collections.abc import Callable
from functools import cache
from itertools import count
from statistics import harmonic_mean
from time import perf_counter

from dsai import core
from dsai.core import Dealer, playouts
from dsai.engines.base import Limits, Searcher
from dsai.engines.spec import create_engine
from dsai.engines.weights import net_name, shipped_weights
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.rules import STANDARD

_SIGNED_SEARCHES = {"expectimax": 5000, "mcts:eval=playout": 200, "best": 5000}  # and their nodes
_PERFT_DEPTH = 14
_BATCH_SIZE = 4096
_NET_GAMES = 40  # too many positions for a processor to learn their branches by heart
_MATCH_SEARCHER = "best:nodes=300"


class Stopwatch:
    """Adds up the time spent inside its `with` blocks, so that set-up between them is not counted."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def __enter__(self) -> None:
        self._start = perf_counter()

    def __exit__(self, *_: object) -> None:
        self.seconds += perf_counter() - self._start


def rate(work: Callable[[int, Stopwatch], int], seconds: float) -> float:
    """Units a second. `work` gets the number of the round, times its own work, and returns the units."""
    watch, units, rounds = Stopwatch(), 0, count()
    while watch.seconds < seconds:
        units += work(next(rounds), watch)
    return units / watch.seconds


@cache
def positions() -> tuple[Position, ...]:
    """Real choices from the opening, middle and end of four games by `greedy`, which never changes."""
    chosen: list[Position] = []
    for deal in range(1, 5):
        choices = [step.position for step in _greedy_game(deal).history if len(step.position.plans()) > 1]
        chosen += [choices[len(choices) * sixths // 6] for sixths in (1, 3, 5)]
    return tuple(chosen)


def signature() -> str:
    facts: list[object] = []
    for deal in range(1, 5):
        facts.append(Dealer(deal).perft(Game(deal).position.board, _PERFT_DEPTH))
    for spec, nodes in _SIGNED_SEARCHES.items():
        with _searcher(spec) as engine:
            for position in positions():
                analysis = engine.analyse(position, Limits(nodes=nodes))
                facts.append((analysis.nodes, [(c.plan, round(c.win, 3)) for c in analysis.candidates]))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def playout_moves_per_s(seconds: float) -> float:
    games = 500

    def play(index: int, watch: Stopwatch) -> int:
        with watch:
            return playouts.count_playout_moves(STANDARD.core, "random", index * games, games)

    return rate(play, seconds)


def search_rate(search: Callable[[Position, Limits], int], seconds: float) -> float:
    """Nodes a second if each position got as many. A plain mean would favour the cheap endings."""
    limits = Limits(ms=1000 * seconds / len(positions()))

    def rate_at(position: Position) -> float:
        start = perf_counter()
        return search(position, limits) / (perf_counter() - start)

    return harmonic_mean(map(rate_at, positions()))


def nodes_per_s(spec: str, seconds: float, threads: int = 1) -> float:
    with _searcher(spec, threads) as engine:
        engine.analyse(positions()[0], Limits(nodes=100))  # loads the weights and starts the threads
        return search_rate(lambda position, limits: engine.analyse(position, limits).nodes, seconds)


def net_runs_per_s(seconds: float) -> float:
    """The net alone, with no search around it and no memory of values."""
    net = shipped_weights().net(net_name(STANDARD))
    boards = [step.position.board for deal in range(_NET_GAMES) for step in _greedy_game(deal).history]

    def run(_: int, watch: Stopwatch) -> int:
        with watch:
            return len(core.estimate_in_turn(net, boards))

    return rate(run, seconds)


def batch_steps_per_s(seconds: float) -> float:
    from dsai.interop.batch import Batch

    batch = Batch(_BATCH_SIZE)

    def step(_: int, watch: Stopwatch) -> int:
        actions = batch.choose("random")
        with watch:
            batch.step(actions)
        return batch.size

    return rate(step, seconds)


def greedy_games_per_s(seconds: float) -> float:
    return _games_per_s("greedy", pairs=max(1, round(2500 * seconds)), jobs=1)


def searched_games_per_s(seconds: float, jobs: int) -> float:
    """The same games for any number of jobs: enough of them to drown the start-up of a worker."""
    return _games_per_s(_MATCH_SEARCHER, pairs=max(2, round(20 * seconds)), jobs=jobs)


def _games_per_s(spec: str, pairs: int, jobs: int) -> float:
    from dsai.arena.runner import run_match

    with tempfile.TemporaryDirectory() as folder:
        return run_match(spec, spec, pairs=pairs, seed=1, jobs=jobs, out=folder).games_per_second or 0


def _greedy_game(deal: int) -> Game:
    game, engine = Game(deal), create_engine("greedy")
    while not game.is_over:
        game.play(engine.choose(game.position))
    return game


def _searcher(spec: str, threads: int = 1) -> Searcher:
    engine = create_engine(f"{spec}{',' if ':' in spec else ':'}seed=1,threads={threads}")
    assert isinstance(engine, Searcher)
    return engine
