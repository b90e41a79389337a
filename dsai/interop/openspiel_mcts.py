"""OpenSpiel's Python MCTS as one of our engines. Run as a program, it speaks the engine protocol."""

import math
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np

from dsai.engines.base import NO_LIMITS, Engine, Limits, check_request
from dsai.engines.protocol import serve
from dsai.errors import InputError, quoted
from dsai.game.cards import END, Move
from dsai.game.position import Position
from dsai.interop.openspiel import state_of

# isort: split
from open_spiel.python.algorithms import mcts  # after the import that says how to install it

__all__ = ["OpenSpielMcts"]

_EXPLORATION = 2  # as in OpenSpiel's own examples
_DEFAULT_MS = 1000
_CLOCK_SHARE = 40


class _EnoughError(Exception):
    """Carries the tree out of a search."""


class _Bot(mcts.MCTSBot):
    """The bot counts only simulations. This one can also be stopped between two of them."""

    enough: Callable[[], bool]

    def search(self, state: Any) -> Any:
        try:
            return self.mcts_search(state)
        except _EnoughError as stop:
            return stop.args[0]

    def _apply_tree_policy(self, root: Any, state: Any) -> Any:
        if root.children and self.enough():
            raise _EnoughError(root)
        return super()._apply_tree_policy(root, state)


class OpenSpielMcts(Engine):
    """UCT with one random playout a simulation. Limits given here come first; with none it takes 1 s."""

    def __init__(self, ms: float | None = None, nodes: int | None = None) -> None:
        for name, limit in (("ms", ms), ("nodes", nodes)):
            if limit is not None and not (isinstance(limit, int | float) and 0 < limit < math.inf):
                raise InputError(f"{name} must be above 0, not {quoted(limit)}")
        self._limits = Limits(ms, nodes)
        self._stopped = False
        self.simulations = 0  # made for the last decision
        self.new_game()

    def new_game(self, seed: int | None = None) -> None:
        self._random = np.random.RandomState(np.random.MT19937(seed or 0))

    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        self._stopped = False
        self.simulations = 0
        check_request(position, limits)
        moves = position.legal_moves()
        if len(moves) == 1:
            return moves[0]
        if list(position.plans()) == [(END,)] and position.after(END).ending:
            return END  # it cannot see the stalling count, and would put off a loss until it forfeits
        limits = limits if self._limits == NO_LIMITS else self._limits
        deadline = time.perf_counter() + _milliseconds(limits) / 1000
        state = state_of(position)
        playouts = mcts.RandomRolloutEvaluator(random_state=self._random)
        simulations = max(2, int(limits.nodes or sys.maxsize))  # the first does not expand the root
        bot = _Bot(state.get_game(), _EXPLORATION, simulations, playouts, random_state=self._random)
        bot.enough = lambda: self._stopped or time.perf_counter() >= deadline
        root = bot.search(state)
        self.simulations = root.explore_count
        return Move(root.best_child().action)

    def stop(self) -> None:
        self._stopped = True

    @property
    def identity(self) -> dict[str, str]:
        return {"version": f"OpenSpiel {version('open_spiel')}"}


def _milliseconds(limits: Limits) -> float:
    if limits.ms is not None:
        return limits.ms
    if limits.clock_ms is not None:
        return min(limits.clock_ms / _CLOCK_SHARE + limits.increment_ms, limits.clock_ms / 2)
    return math.inf if limits.nodes else _DEFAULT_MS


if __name__ == "__main__":
    serve(OpenSpielMcts(), "OpenSpiel MCTS", sys.stdin.buffer, sys.stdout.buffer)
