import numpy as np
from numpy.typing import NDArray

from dsai._core.learning.selfplay import SelfPlay
from dsai._core.net.layers import Net
from dsai._core.rules.board import _Rules

_Floats = NDArray[np.float32]

PARAMETERS: int
SHAPES: dict[str, tuple[int, ...]]
BIAS_ROWS: slice

def fill_net(net: Net, values: _Floats) -> None: ...
def read_net(net: Net, values: _Floats) -> None: ...
def adam(gradient: _Floats, mean: _Floats, square: _Floats) -> None: ...
def move(values: _Floats, step: _Floats, rate: float, decay: float, limit: float) -> None: ...

class Learner(SelfPlay):
    def adopt(self, values: _Floats) -> None: ...
    def learn(self, games: list[tuple[_Rules, str]], past: Net, gradient: _Floats) -> None: ...
