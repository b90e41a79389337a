from typing import Self

from dsai._core.net.layers import Net
from dsai._core.rules.board import _Rules

OPPONENTS: dict[str, int]

class SelfPlay:
    def __new__(cls, seed: int) -> Self: ...
    @property
    def net(self) -> Net: ...
    def score(self, rules: _Rules, opponent: str, games: int, past: Net | None = None) -> float: ...
