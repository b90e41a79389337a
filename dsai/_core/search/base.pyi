from typing import NamedTuple

from dsai._core.net.layers import Net
from dsai._core.rules.board import Board, Dealer

class PlanResult(NamedTuple):
    plan: tuple[int, ...]
    win: float
    margin: float
    error: float  # half the width of a 95% interval for `win`
    gap_error: float | None  # the same for the gap to the best plan, where the search can tell
    rank: float  # the plan with the highest is played
    exact: bool
    visits: int
    line: tuple[int, ...]

class SearchResult(NamedTuple):
    plans: list[PlanResult]
    nodes: int
    depth: int

FOR_VALUES: int
FOR_MORE: int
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
        early: bool = False,
    ) -> SearchResult: ...
