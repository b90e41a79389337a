from dsai._core.net.layers import Net
from dsai._core.rules.board import Board, Dealer

# A plan's moves, win, margin, error, rank, whether it is exact, its visits and its line.
_Verdict = tuple[tuple[int, ...], float, float, float, float, bool, int, tuple[int, ...]]

FOR_VALUES: int
FOR_MOVE: int
FOR_GAME: int

def estimate(net: Net, board: Board, seat: int) -> tuple[float, float, float]: ...
def estimate_in_turn(net: Net, boards: list[Board], seat: int = 0) -> list[float]: ...
def play_on(net: Net, board: Board, dealer: Dealer) -> tuple[list[int], list[int], Board]: ...

class Memory: ...

class Search:
    stopped: bool
    thread: int
    threads: int
    memory: Memory | None
    @property
    def recalls(self) -> int: ...
    def forget(self) -> None: ...
    def run(
        self,
        net: Net | None,
        board: Board,
        seed: int,
        seconds: float,
        nodes: int,
        depth: int,
        purpose: int = ...,
    ) -> tuple[list[_Verdict], int, int]: ...
