from typing import Self

from dsai._search import Search

PLAYOUTS: dict[str, int]

class Mcts(Search):
    def __new__(cls, playout: str | None = None) -> Self: ...
