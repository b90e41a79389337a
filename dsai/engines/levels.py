"""Opponents for people. A weak level plays sensibly, but fails to notice some of its moves."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from dsai.core import Search
from dsai.engines.base import Limits
from dsai.engines.searchers import SearchEngine, Settings
from dsai.game.cards import Move
from dsai.game.position import Position


class Level(NamedTuple):
    name: str
    title: str
    nodes: int
    pace: float  # seconds a move in a race
    evaluator: str
    careless: float  # the chance of overlooking a move from one column to another


LEVELS = (
    Level("level1", "Beginner", 1, 4.0, "hand", 0.7),
    Level("level2", "Casual", 1, 3.2, "hand", 0.42),
    Level("level3", "Regular", 1, 2.6, "hand", 0.1),
    Level("level4", "Club", 1, 2.0, "net", 0.25),
    Level("level5", "Expert", 1, 1.5, "net", 0.0),
    Level("level6", "Master", 400_000, 1.0, "net", 0.0),
)


class CarelessEngine(SearchEngine):
    def __init__(self, make_search: Callable[[], Search], settings: Settings, careless: float) -> None:
        super().__init__(make_search, settings)
        self._careless = careless

    def _choose_plan(self, position: Position, limits: Limits) -> tuple[Move, ...]:
        analysis = self._search_for_move(position, replace(limits, early=True))  # an easy move comes at once
        plans = [candidate.plan for candidate in analysis.candidates]
        return next((plan for plan in plans if self._notices(position, plan)), plans[0])

    def _notices(self, position: Position, plan: tuple[Move, ...]) -> bool:
        """People watch the card that they have just turned, and seldom see a move that needs preparing."""
        move = plan[-1]
        if move.card is None or not self._careless:
            return True
        layout = position.layout(position.turn)
        ease = 0.4 if len(plan) > 1 else 1 + move.goes_up + (move.card in layout.waste[-1:])
        # What is overlooked stays so until the player turns another card or makes progress.
        luck = Random(f"{self._seed} {move.card} {move.goes_up} {len(layout.stock)} {position.idle}").random()
        return luck >= self._careless**ease
