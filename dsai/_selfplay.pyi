from typing import Self

from dsai._board import _Rules
from dsai._net import Net

OPPONENTS: dict[str, int]

class SelfPlay:
    def __new__(cls, seed: int) -> Self: ...
    @property
    def net(self) -> Net: ...
    def score(self, rules: _Rules, opponent: str, games: int) -> float: ...
