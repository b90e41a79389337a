"""Opponents for people. A weak level plays sensibly, but fails to notice some of its moves."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import NamedTuple

from dsai.core import Search
from dsai.engines.base import Limits
from dsai.engines.searchers import SearchEngine, Settings
from dsai.game.cards import Move
from dsai.game.position import Position


class Level(NamedTuple):
    name: str  # its spec
    title: str
    rating: int  # from `python -m dsai.bench.ratings levels`
    nodes: int
    pace: float  # seconds a move in a race
    evaluator: str
    careless: float  # the chance of overlooking a move from one column to another


LEVELS = (
    Level("level1", "Beginner", 740, 1, 4.0, "hand", 0.7),
    Level("level2", "Casual", 920, 1, 3.2, "hand", 0.42),
    Level("level3", "Regular", 1010, 1, 2.6, "hand", 0.1),
    Level("level4", "Club", 1230, 1, 2.0, "net", 0.25),
    Level("level5", "Expert", 1330, 1, 1.5, "net", 0.0),
    Level("level6", "Master", 1520, 400_000, 1.0, "net", 0.0),
)
LOWEST, HIGHEST = LEVELS[0].rating, LEVELS[-1].rating
RATED = "level:rating="
# Measured ways to play, weakest first. Neighbours that differ in rating differ in one setting alone.
_LADDER = (
    *LEVELS[:3],
    LEVELS[2]._replace(evaluator="net", careless=0.6),
    *LEVELS[3:5],
    LEVELS[4]._replace(nodes=15),
    LEVELS[4]._replace(rating=1430, nodes=2000, pace=1.2),
    LEVELS[5],
)


def level_at(rating: int) -> Level:
    """Up to level 5 it overlooks less and less, and from there it searches further and further."""
    low, high = next((low, high) for low, high in pairwise(_LADDER) if low.rating <= rating <= high.rating)
    share = (rating - low.rating) / (high.rating - low.rating)
    nodes = round(low.nodes * (high.nodes / low.nodes) ** share)
    pace = round(low.pace + share * (high.pace - low.pace), 1)
    careless = low.careless + share * (high.careless - low.careless)
    return Level(f"{RATED}{rating}", "Rival", rating, nodes, pace, low.evaluator, careless)


def level_named(name: str) -> Level | None:
    """For `level1` to `level6` and `level:rating=R`, with no other setting."""
    if found := re.fullmatch(f"{RATED}([1-9][0-9]{{0,3}})", name):
        return level_at(int(found[1])) if LOWEST <= int(found[1]) <= HIGHEST else None
    return next((level for level in LEVELS if level.name == name), None)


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
