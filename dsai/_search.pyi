from dsai._board import Board
from dsai._net import Net

def estimate(net: Net, board: Board, seat: int) -> tuple[float, float, float]: ...

class Search:
    stopped: bool
    @property
    def recalls(self) -> int: ...
    def run(
        self, net: Net | None, board: Board, seed: int, seconds: float, nodes: int, depth: int
    ) -> tuple[list[tuple[tuple[int, ...], float, float, float, float]], int, int]: ...
