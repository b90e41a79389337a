"""The engines that do not search: `random`, `greedy` and `book`."""

from random import Random

from dsai.core import playouts
from dsai.engines.base import NO_LIMITS, Engine, Limits, check_request
from dsai.game.cards import MOVES, Move
from dsai.game.position import Position


class Baseline(Engine):
    def __init__(self, policy: str, seed: int | None = None) -> None:
        self.policy = policy
        self._seed = seed
        self.new_game()

    def new_game(self, seed: int | None = None) -> None:
        if self.policy == "random":
            self._random = Random(f"{self._seed} {seed}")

    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        check_request(position, limits)
        seed = self._random.getrandbits(64) if self.policy == "random" else 0
        return MOVES[playouts.choose(position.board, self.policy, seed)]
