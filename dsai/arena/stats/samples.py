"""What a set of samples says about strength. A sample is one side's mean score over the games of a deal."""

from collections import Counter
from math import erf, log, log10, sqrt

Z95 = 1.959963984540054
NORMALIZED_ELO = 800 / log(10)  # for each standard deviation of one game's score
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
USUAL_PART = 0.7  # of a pair's luck that shows in its score
_PRIOR_LUCK = 1.0  # the squared luck of some thirty pairs, for which that part is taken on trust


def elo_of(score: float) -> float | None:
    return 400 * log10(score / (1 - score)) if 0 < score < 1 else None


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


class Adjusted:
    """Scores less a part of their luck: the part that would have left the least variance so far.

    Pairs cancel some luck by themselves, and the net misjudges weak play, so all of it would be too much.
    The part comes from earlier samples alone, so it cannot bias the next.
    """

    def __init__(self) -> None:
        self.count, self.mean, self._squares = 0, 0.5, 0.0
        self._luck_squares, self._products = _PRIOR_LUCK, USUAL_PART * _PRIOR_LUCK

    def add(self, score: float, luck: float) -> None:
        adjusted = score - luck * self._products / self._luck_squares
        self._products += luck * (score - self.mean)
        self._luck_squares += luck * luck
        self.count += 1
        step = adjusted - self.mean
        self.mean += step / self.count
        self._squares += step * (adjusted - self.mean)

    def __len__(self) -> int:
        return self.count

    @property
    def variance(self) -> float:
        return self._squares / (self.count - 1) if self._squares > 1e-12 else 0.0

    @property
    def error(self) -> float | None:
        return Z95 * sqrt(self.variance / self.count) if self.variance else None


def elo_error_of(score: float, error: float | None) -> float | None:
    if error is None:
        return None
    low, high = elo_of(score - error), elo_of(score + error)
    return None if low is None or high is None else (high - low) / 2


class Samples:
    """Counts of each score, so that memory stays flat. A figure that they do not define is None."""

    def __init__(self) -> None:
        self.counts: Counter[float] = Counter()

    def __len__(self) -> int:
        return self.counts.total()

    @property
    def pentanomial(self) -> list[int]:
        return [self.counts[score] for score in PAIR_SCORES]

    @property
    def mean(self) -> float:
        """A half while there are no samples."""
        return sum(score * n for score, n in sorted(self.counts.items())) / len(self) if self else 0.5

    @property
    def variance(self) -> float:
        if len(self.counts) < 2:
            return 0.0
        mean = self.mean
        return sum((score - mean) ** 2 * n for score, n in sorted(self.counts.items())) / len(self)

    @property
    def error(self) -> float | None:
        """Half the width of the mean's 95% interval. Samples that are all alike cannot give one."""
        return Z95 * sqrt(self.variance / len(self)) if self.variance else None

    @property
    def elo(self) -> float | None:
        return elo_of(self.mean) if self else None

    @property
    def elo_error(self) -> float | None:
        return elo_error_of(self.mean, self.error)

    @property
    def normalized_elo(self) -> float | None:
        return (self.mean - 0.5) / sqrt(2 * self.variance) * NORMALIZED_ELO if self.variance else None

    @property
    def normalized_elo_error(self) -> float | None:
        return Z95 / sqrt(2 * len(self)) * NORMALIZED_ELO if self.variance else None

    def superiority(self, even: float = 0.5) -> float | None:
        """The likelihood that the true mean lies above what an equal player scores."""
        if not self.variance:
            return None
        return (1 + erf((self.mean - even) / sqrt(2 * self.variance / len(self)))) / 2
