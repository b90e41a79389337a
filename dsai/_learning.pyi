import numpy as np
from numpy.typing import NDArray

from dsai._board import _Rules
from dsai._net import Net
from dsai._selfplay import SelfPlay

_Floats = NDArray[np.float32]

PARAMETERS: int
SHAPES: dict[str, tuple[int, ...]]
BIAS_ROWS: slice

def fill_net(net: Net, values: _Floats) -> None: ...
def adam(gradient: _Floats, mean: _Floats, square: _Floats) -> None: ...
def move(values: _Floats, step: _Floats, rate: float, decay: float, limit: float) -> None: ...

class Learner(SelfPlay):
    def adopt(self, values: _Floats) -> None: ...
    def learn(self, games: list[tuple[_Rules, bool, str]], past: Net, gradient: _Floats) -> None: ...
