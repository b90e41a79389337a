"""The mean of some results from 0 to 1, and how sure it is."""

from math import copysign, expm1, log1p, sqrt
from statistics import NormalDist
from typing import NamedTuple

Z95 = 1.959963984540054


def student(z: float, freedom: int) -> float:
    """Student's t with the same tail as a normal z, by Peizer and Pratt's formula."""
    return sqrt(freedom * expm1((z / _scale(freedom)) ** 2))


def _scale(freedom: int) -> float:
    return (freedom - 2 / 3 + 0.1 / freedom) / sqrt(freedom - 5 / 6)


class Mean(NamedTuple):
    """A few samples often miss the rare results, and so look steadier than they are.

    The spread is therefore reckoned with two more samples, a loss and a win. With Student's t alone a
    one-sided match's interval would hold the truth 88% of the time.
    """

    size: int = 0
    value: float = 0.5
    squares: float = 0.0  # the sum of the squared deviations

    def with_sample(self, sample: float) -> "Mean":
        value = self.value + (sample - self.value) / (self.size + 1)
        return Mean(
            self.size + 1,
            value,
            self.squares + (sample - self.value) * (sample - value) if self.size else 0.0,
        )

    @property
    def variance(self) -> float:
        return self.squares / self.size if self.squares > 1e-12 else 0.0

    @property
    def standard_error(self) -> float:
        return sqrt(self.squares + self.value**2 + (1 - self.value) ** 2) / self.size

    def half_width(self, z: float = Z95) -> float:
        """Of the 95% interval. It need never reach past both 0 and 1."""
        return min(student(z, self.size + 1) * self.standard_error, max(self.value, 1 - self.value))

    def error(self, z: float = Z95) -> float | None:
        """The same, but None for samples that are all alike."""
        return self.half_width(z) if self.variance else None

    def superiority(self, even: float = 0.5, z: float = Z95) -> float | None:
        """The likelihood that the true mean lies above what an equal player scores."""
        if not self.variance:
            return None
        t, freedom = (self.value - even) / self.standard_error, self.size + 1
        return NormalDist(sigma=z / Z95).cdf(copysign(_scale(freedom) * sqrt(log1p(t * t / freedom)), t))
