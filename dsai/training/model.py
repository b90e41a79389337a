"""A net's parameters as floats, and the optimizer that moves them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dsai.core import Net
from dsai.core.learning import fitting

Floats = NDArray[np.float32]
_DECAY = 0.02
_LIMIT = 8  # this and the next are what the net's integers can hold
_ROW_LIMIT = 0.49
_MATRICES = ("rows", "hidden")
_SAMPLE_EVERY = 4  # steps
_TURN_EVERY = 40


def zeros() -> Floats:
    """An array for the parameters. It starts on a cache line, as vectors that span two are slow."""
    room = np.zeros(fitting.PARAMETERS + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: fitting.PARAMETERS]


@dataclass
class Model:
    """The optimizer is AdamW, but for a matrix it works along the principal axes of the rows' gradients.

    A few directions carry most of a gradient, and plain AdamW is slow to learn the rest, which are what
    tells two moves apart. This is one side of SOAP (Vyas and others, 2024).
    """

    values: Floats
    mean: Floats  # running averages of the gradient, and of its square
    square: Floats
    rows_axes: Floats  # the axes as columns, stacked on the covariance that they come from
    hidden_axes: Floats

    @classmethod
    def random(cls, seed: int) -> Self:
        random = np.random.default_rng(seed)
        widths = (fitting.SHAPES[name][1] for name in _MATRICES)
        axes = (np.stack([np.eye(width), np.zeros((width, width))], dtype=np.float32) for width in widths)
        model = cls(zeros(), zeros(), zeros(), *axes)
        parts = _parts(model.values)
        for name, spread in (("rows", 0.02), ("hidden", 0.1), ("output", 0.1)):
            parts[name][:] = random.normal(0, spread, parts[name].shape)
        # Every unit starts in the range where it has a slope.
        parts["rows"][fitting.BIAS_ROWS] = 0.2
        parts["hidden"] -= parts["hidden"].mean(axis=1, keepdims=True)
        parts["hidden_bias"][:] = 0.2
        return model

    @classmethod
    def from_net(cls, net: Net, seed: int) -> Self:
        """A model that gives the net's values."""
        model = cls.random(seed)
        fitting.read_net(net, model.values)
        model.wake(seed)
        return model

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> Self:
        """A model with copies of these. Raises KeyError or ValueError if they are not a model's."""
        model = cls.random(0)
        for key, own in model.arrays().items():
            given = arrays[key]
            if given.shape != own.shape or given.dtype != own.dtype or not np.isfinite(given).all():
                raise ValueError(key)
            own[:] = given
        return model

    def wake(self, seed: int) -> None:
        """Hidden units that an earlier architecture lacked have no slope. Give them inputs, but no say."""
        parts, fresh = _parts(self.values), _parts(self.random(seed).values)
        blank = ~parts["hidden"].any(axis=1)
        for name in ("hidden", "hidden_bias"):
            parts[name][blank] = fresh[name][blank]

    def arrays(self) -> dict[str, Floats]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def step(self, gradient: Floats, rate: float, number: int) -> None:
        """Go down a gradient, and clear it. `number` counts the steps."""
        slopes, values, means, squares = map(_parts, (gradient, self.values, self.mean, self.square))
        slopes["rows"][0] = 0  # the row of no input
        for name, limit in zip(_MATRICES, (_ROW_LIMIT, _LIMIT), strict=True):
            axes, covariance = getattr(self, f"{name}_axes")
            slope, mean = slopes[name], means[name]
            if number % _SAMPLE_EVERY == 0:
                covariance += 0.03 * (slope.T @ slope - covariance)
            if number % _TURN_EVERY == 0:
                # One round of power iteration: the axes turn slowly, so the squares stay about right.
                turned = np.linalg.qr(covariance @ axes + 1e-9 * axes).Q
                mean[:], axes[:] = mean @ (axes.T @ turned), turned
            change = slope @ axes
            fitting.adam(change.ravel(), mean.ravel(), squares[name].ravel())
            fitting.move(values[name].ravel(), (change @ axes.T).ravel(), rate, _DECAY, limit)
        rest = slice(sum(slopes[name].size for name in _MATRICES), None)
        fitting.adam(gradient[rest], self.mean[rest], self.square[rest])
        fitting.move(self.values[rest], gradient[rest], rate, _DECAY, _LIMIT)
        gradient.fill(0)

    def net(self) -> Net:
        net = Net()
        fitting.fill_net(net, self.values)
        return net


def widened(array: Floats, rows: int, hidden: int) -> Floats:
    """The parameters of an architecture with fewer rows and hidden units, with zeros for the rest."""
    now = fitting.SHAPES
    shapes = {
        "rows": (rows, now["rows"][1]),
        "hidden": (hidden, now["hidden"][1]),
        "output": (now["output"][0], hidden),
        "hidden_bias": (hidden,),
    }
    parts = _parts(array, shapes)
    padded = [np.pad(p, [(0, n) for n in np.subtract(now[name], p.shape)]) for name, p in parts.items()]
    return np.concatenate([*padded, array[sum(part.size for part in parts.values()) :]], axis=None)


def _parts(array: Floats, shapes: Mapping[str, tuple[int, ...]] = fitting.SHAPES) -> dict[str, Floats]:
    parts, start = {}, 0
    for name, shape in shapes.items():
        parts[name] = array[start : start + math.prod(shape)].reshape(shape)
        start += math.prod(shape)
    return parts
