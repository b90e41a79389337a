"""A net's parameters as floats, with the optimizer's memory of them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dsai import _learning
from dsai._net import Net

Floats = NDArray[np.float32]
_DECAY = 0.02


def zeros() -> Floats:
    return np.zeros(_learning.PARAMETERS, np.float32)


@dataclass
class Model:
    values: Floats
    mean: Floats  # AdamW's running averages of the gradient, and of its square
    square: Floats

    @classmethod
    def random(cls, seed: int) -> Self:
        random = np.random.default_rng(seed)
        model = cls(zeros(), zeros(), zeros())
        parts = model._parts()
        for name, spread in (("rows", 0.02), ("hidden", 0.1), ("output", 0.1)):
            parts[name][:] = random.normal(0, spread, parts[name].shape)
        # Every unit starts in the range where it has a slope.
        parts["rows"][_learning.BIAS] = 0.4
        parts["hidden"] -= parts["hidden"].mean(axis=1, keepdims=True)
        parts["hidden_bias"][:] = 0.2
        return model

    def step(self, gradient: Floats, rate: float) -> None:
        """Go down a gradient, and clear it."""
        rows = math.prod(_learning.SHAPES["rows"])
        # The limits are what the net's integers can hold.
        for part, limit in ((slice(rows), 0.99), (slice(rows, None), 8)):
            _learning.adam_step(
                self.values[part], gradient[part], self.mean[part], self.square[part], rate, _DECAY, limit
            )

    def net(self) -> Net:
        net = Net()
        _learning.fill_net(net, self.values)
        return net

    def _parts(self) -> dict[str, Floats]:
        parts, start = {}, 0
        for name, shape in _learning.SHAPES.items():
            parts[name] = self.values[start : start + math.prod(shape)].reshape(shape)
            start += math.prod(shape)
        return parts
