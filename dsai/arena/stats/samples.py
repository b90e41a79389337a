"""What a set of samples says about strength. A sample is one side's mean score over the games of a deal."""

from collections import Counter
from math import copysign, expm1, log, log1p, log10, sqrt
from statistics import NormalDist
from typing import NamedTuple

Z95 = 1.959963984540054
Z_STOPPED = 2.8  # for a run that stopped because of its score, which makes that score look more extreme
NORMALIZED_ELO = 800 / log(10)  # for each standard deviation of one game's score
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
USUAL_PART = 0.7  # of a pair's luck that shows in its score
_PRIOR_LUCK = 1.0  # the squared luck of some thirty pairs, for which that part is taken on trust


def elo_of(score: float) -> float | None:
    return 400 * log10(score / (1 - score)) if 0 < score < 1 else None


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def student(z: float, freedom: int) -> float:
    """Student's t with the same tail as a normal z, by Peizer and Pratt's formula."""
    return sqrt(freedom * expm1((z / _scale(freedom)) ** 2))


def _scale(freedom: int) -> float:
    return (freedom - 2 / 3 + 0.1 / freedom) / sqrt(freedom - 5 / 6)


class Estimate(NamedTuple):
    """The mean of some samples, and how sure it is. Samples that are all alike give no interval.

    A few samples often miss the rare results, and so look steadier than they are. The spread is therefore
    reckoned with two more samples, a loss and a win. Student's t alone would hold the truth 88% of the time.
    """

    size: int
    mean: float
    squares: float  # the sum of the squared deviations

    @property
    def variance(self) -> float:
        return self.squares / self.size if self.squares > 1e-12 else 0.0

    @property
    def standard_error(self) -> float:
        return sqrt(self.squares + self.mean**2 + (1 - self.mean) ** 2) / self.size

    def error(self, z: float = Z95) -> float | None:
        """Half the width of the 95% interval. It need never reach past both 0 and 1."""
        if not self.variance:
            return None
        return min(student(z, self.size + 1) * self.standard_error, max(self.mean, 1 - self.mean))

    def elo_error(self, z: float = Z95) -> float | None:
        if (error := self.error(z)) is None:
            return None
        low, high = elo_of(self.mean - error), elo_of(self.mean + error)
        return None if low is None or high is None else (high - low) / 2

    def superiority(self, even: float = 0.5, z: float = Z95) -> float | None:
        """The likelihood that the true mean lies above what an equal player scores."""
        if not self.variance:
            return None
        t, freedom = (self.mean - even) / self.standard_error, self.size + 1
        return NormalDist(sigma=z / Z95).cdf(copysign(_scale(freedom) * sqrt(log1p(t * t / freedom)), t))


class Adjusted:
    """Scores less a part of their luck: the part that would have left the least variance so far.

    Pairs cancel some luck by themselves, and the net misjudges weak play, so all of it would be too much.
    The part comes from earlier samples alone, so it cannot bias the next.
    """

    def __init__(self) -> None:
        self.estimate = Estimate(0, 0.5, 0.0)
        self._luck_squares, self._products = _PRIOR_LUCK, USUAL_PART * _PRIOR_LUCK

    def add(self, score: float, luck: float) -> None:
        size, mean, squares = self.estimate
        adjusted = score - luck * self._products / self._luck_squares
        self._products += luck * (score - mean)
        self._luck_squares += luck * luck
        new_mean = mean + (adjusted - mean) / (size + 1)
        self.estimate = Estimate(size + 1, new_mean, squares + (adjusted - mean) * (adjusted - new_mean))


class Samples:
    """Counts of each score, so that memory stays flat. A figure that they do not define is None."""

    def __init__(self) -> None:
        self.counts: Counter[float] = Counter()

    @property
    def pentanomial(self) -> list[int]:
        return [self.counts[score] for score in PAIR_SCORES]

    @property
    def estimate(self) -> Estimate:
        size, counts = self.counts.total(), sorted(self.counts.items())
        mean = sum(score * n for score, n in counts) / size if size else 0.5
        return Estimate(size, mean, sum((score - mean) ** 2 * n for score, n in counts))

    @property
    def normalized_elo(self) -> float | None:
        mean, variance = self.estimate.mean, self.estimate.variance
        return (mean - 0.5) / sqrt(2 * variance) * NORMALIZED_ELO if variance else None

    def normalized_elo_error(self, z: float = Z95) -> float | None:
        """By the delta method, since in a one-sided match the variance is as unsure as the mean."""
        estimate = self.estimate
        if not estimate.variance:
            return None
        deviation = sqrt(estimate.variance)
        lead, squares = (estimate.mean - 0.5) / deviation, 0.0
        for score, n in [*sorted(self.counts.items()), (0, 1), (1, 1)]:
            distance = (score - estimate.mean) / deviation
            squares += n * (distance - lead * (distance**2 - 1) / 2) ** 2
        return student(z, estimate.size + 1) * sqrt(squares / 2) / estimate.size * NORMALIZED_ELO
