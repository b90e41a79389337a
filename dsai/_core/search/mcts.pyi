from typing import Self, final

from dsai._core.search.base import Search

PLAYOUTS: dict[str, int]

@final
class Mcts(Search):
    def __new__(cls, playout: str | None = None) -> Self: ...
