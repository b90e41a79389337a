"""The one door to the compiled core. No other module imports `dsai._core`, and a test holds them to it.

The core speaks in `Board`s and card codes, and counts seats from 0. `Position.board`, `Position.seat_index`
and `Rules.core` give what it takes. None of this is part of the public library.
"""

from dsai._core.net import layers
from dsai._core.net.layers import Net
from dsai._core.rules import playouts
from dsai._core.rules.board import Board, Dealer, carried_by
from dsai._core.rules.playouts import POLICIES
from dsai._core.search.base import (
    FOR_GAME,
    FOR_MORE,
    FOR_MOVE,
    FOR_VALUES,
    Memory,
    PlanResult,
    Search,
    SearchResult,
    estimate,
    estimate_in_turn,
    play_on,
)
from dsai._core.search.best import Best
from dsai._core.search.expectimax import Expectimax
from dsai._core.search.mcts import PLAYOUTS, Mcts
from dsai._core.search.solver import Endgames

__all__ = [
    "FOR_GAME",
    "FOR_MORE",
    "FOR_MOVE",
    "FOR_VALUES",
    "PLAYOUTS",
    "POLICIES",
    "Best",
    "Board",
    "Dealer",
    "Endgames",
    "Expectimax",
    "Mcts",
    "Memory",
    "Net",
    "PlanResult",
    "Search",
    "SearchResult",
    "carried_by",
    "estimate",
    "estimate_in_turn",
    "layers",
    "play_on",
    "playouts",
]
