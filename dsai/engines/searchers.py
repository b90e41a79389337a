"""The engines that search: limits, threads and plans around the compiled searches."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from hashlib import blake2b
from threading import Lock
from time import perf_counter

from dsai.core import (
    FOR_GAME,
    FOR_MORE,
    FOR_MOVE,
    FOR_VALUES,
    Best,
    Expectimax,
    Memory,
    Net,
    Search,
    SearchResult,
)
from dsai.engines.base import NO_LIMITS, Analysis, Limits, Searcher, check_request
from dsai.engines.pooling import candidates
from dsai.engines.stream import AnalysisStream
from dsai.engines.timing import on_the_clock
from dsai.engines.weights import Weights, net_name
from dsai.game.cards import Move
from dsai.game.position import Position

DEFAULT_MS = 100
_LEAST_SHARE = 0.75  # of a move's time that the search keeps, whatever the overhead
_UNLIMITED_NODES = 2**62
_UNLIMITED_DEPTH = 1000


@dataclass(frozen=True)
class Settings:
    """What every searcher's spec can say."""

    ms: float | None = None
    nodes: int | None = None
    depth: int | None = None
    threads: int = 1
    seed: int = 0
    weights: Weights | None = None  # None where the search needs no net


class SearchEngine(Searcher):
    """Each thread searches other cards or plans, and the results are pooled. They share the net's values."""

    overhead_ms = 0.0  # of a move's time, what goes on work outside the search

    def __init__(self, make_search: Callable[[], Search], settings: Settings) -> None:
        self.make_search, self.settings = make_search, settings
        self._searches = [make_search() for _ in range(settings.threads)]
        self.goes_on = isinstance(self._searches[0], Best)
        memory = Memory() if settings.threads > 1 else None
        for thread, search in enumerate(self._searches):
            search.memory, search.thread, search.threads = memory, thread, settings.threads
        self._helpers = ThreadPoolExecutor(settings.threads - 1) if settings.threads > 1 else None
        self.new_game()

    def new_game(self, seed: int | None = None) -> None:
        digest = blake2b(f"{self.settings.seed} {seed}".encode(), digest_size=7).digest()
        self._seed = int.from_bytes(digest)
        self._prepared: tuple[object, Move] | None = None
        self.last_analysis = None
        for search in self._searches:
            search.forget()

    @property
    def identity(self) -> dict[str, str]:
        weights = self.settings.weights
        return super().identity | ({"weights": weights.checksum} if weights else {})

    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        check_request(position, limits)
        self.last_analysis = None
        # A second search might change its mind in the middle of a plan, and move a card to and fro.
        prepared, self._prepared = self._prepared, None
        if (
            prepared
            and prepared[0] == position.layout(position.turn)
            and prepared[1] in position.legal_moves()
        ):
            return prepared[1]
        plans = position.plans()
        plan = plans[0] if len(plans) == 1 else self._choose_plan(position, limits)
        if len(plan) > 1:
            self._prepared = position.after(plan[0]).layout(position.turn), plan[1]
        return plan[0]

    def stop(self) -> None:
        for search in self._searches:
            search.stopped = True

    def close(self) -> None:
        if self._helpers:
            self._helpers.shutdown()

    def _choose_plan(self, position: Position, limits: Limits) -> tuple[Move, ...]:
        return self._search_for_move(position, limits).candidates[0].plan

    def analyse(self, position: Position, limits: Limits = NO_LIMITS) -> Analysis:
        check_request(position, limits)
        return self._search(position, self._limits(position, limits), FOR_VALUES)

    def analysis(self, position: Position, limits: Limits = NO_LIMITS) -> AnalysisStream:
        check_request(position, limits)
        return AnalysisStream(self, position, replace(self._own_limits(limits), early=False))

    def deepen(self, position: Position, before: Analysis | None, limits: Limits) -> Analysis:
        last = self.last_analysis
        if not (self.goes_on and before and last and last.candidates is before.candidates):
            return self._search(position, limits, FOR_VALUES)
        more = None if limits.nodes is None else limits.nodes - before.nodes
        found = self._search(position, replace(limits, nodes=more), FOR_MORE)
        return replace(found, nodes=before.nodes + found.nodes)

    def _search_for_move(self, position: Position, asked: Limits) -> Analysis:
        """A limit of nodes gives the same move whatever came before. Time cannot, so there we use it."""
        limits = self._limits(position, asked)
        return self._search(position, limits, FOR_GAME if limits.nodes is None else FOR_MOVE)

    def _search(self, position: Position, limits: Limits, purpose: int) -> Analysis:
        for search in self._searches:
            search.stopped = False
        weights = self.settings.weights
        net = weights.net(net_name(position.rules)) if weights else None
        start = perf_counter()
        results = self._run(net, position, limits, purpose)
        nodes, depth = sum(result.nodes for result in results), max(result.depth for result in results)
        self.last_analysis = Analysis(candidates(results), nodes, depth, perf_counter() - start)
        return self.last_analysis

    def _run(self, net: Net | None, position: Position, limits: Limits, purpose: int) -> list[SearchResult]:
        ms = math.inf if limits.ms is None else limits.ms
        seconds = max(ms - self.overhead_ms, _LEAST_SHARE * ms) / 1000
        nodes = _within(limits.nodes, _UNLIMITED_NODES) // len(self._searches)
        depth = _within(limits.depth, _UNLIMITED_DEPTH)

        def run(thread: int) -> SearchResult:
            search, seed = self._searches[thread], self._seed + thread
            return search.run(net, position.board, seed, seconds, nodes, depth, purpose, limits.early)

        if not self._helpers:
            return [run(0)]
        # Ctrl-C can come at any moment, even inside `submit`, and no helper may search on after it.
        given_up, at_work = False, [Lock() for _ in self._searches]

        def assist(thread: int) -> SearchResult:
            with at_work[thread]:
                return SearchResult([], 0, 0) if given_up else run(thread)

        try:
            others = [self._helpers.submit(assist, thread) for thread in range(1, len(self._searches))]
            return [run(0), *(other.result() for other in others)]
        finally:
            given_up = True
            self.stop()
            for lock in at_work:
                lock.acquire()
                lock.release()

    def _own_limits(self, asked: Limits) -> Limits:
        own = self.settings
        limits = asked if own.ms is None and own.nodes is None else replace(asked, ms=own.ms, nodes=own.nodes)
        deepens = isinstance(self._searches[0], Expectimax)  # to the others a depth is no limit
        return replace(limits, depth=(own.depth or asked.depth) if deepens else None)

    def _limits(self, position: Position, asked: Limits) -> Limits:
        limits = self._own_limits(asked)
        if limits.clock_ms is not None:
            return on_the_clock(limits, limits.clock_ms, position, isinstance(self._searches[0], Best))
        if limits.ms is None and limits.nodes is None and limits.depth is None:
            return replace(limits, ms=DEFAULT_MS)
        return limits


def _within(limit: int | None, most: int) -> int:
    return most if limit is None else int(min(max(limit, 0), most))
