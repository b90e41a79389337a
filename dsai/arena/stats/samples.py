"""What a set of samples says about strength. A sample is one side's mean score over the games of a deal."""

from collections import Counter
from math import log, log10, sqrt

from dsai.mean import Z95, Mean, student

Z_STOPPED = 2.8  # for a run that stopped because of its score, which makes that score look more extreme
NORMALIZED_ELO = 800 / log(10)  # for each standard deviation of one game's score
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
USUAL_PART = 0.7  # of a pair's luck that shows in its score
_PRIOR_LUCK = 1.0  # the squared luck of some thirty pairs, for which that part is taken on trust


def elo_of(score: float) -> float | None:
    return 400 * log10(score / (1 - score)) if 0 < score < 1 else None


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def elo_error(score: Mean, z: float = Z95) -> float | None:
    error = score.error(z)
    low, high = (elo_of(score.value - error), elo_of(score.value + error)) if error else (None, None)
    return None if low is None or high is None else (high - low) / 2


class Adjusted:
    """Scores less a part of their luck: the part that would have left the least variance so far.

    Pairs cancel some luck by themselves, and the net misjudges weak play, so all of it would be too much.
    The part comes from earlier samples alone, so it cannot bias the next.
    """

    def __init__(self) -> None:
        self.mean = Mean()
        self._luck_squares, self._products = _PRIOR_LUCK, USUAL_PART * _PRIOR_LUCK

    def add(self, score: float, luck: float) -> None:
        part = self._products / self._luck_squares
        self._products += luck * (score - self.mean.value)
        self._luck_squares += luck * luck
        self.mean = self.mean.with_sample(score - part * luck)


class Samples:
    """Counts of each score, so that memory stays flat. A figure that they do not define is None."""

    def __init__(self) -> None:
        self.counts: Counter[float] = Counter()

    @property
    def pentanomial(self) -> list[int]:
        return [self.counts[score] for score in PAIR_SCORES]

    @property
    def mean(self) -> Mean:
        size, counts = self.counts.total(), sorted(self.counts.items())
        mean = sum(score * n for score, n in counts) / size if size else 0.5
        return Mean(size, mean, sum((score - mean) ** 2 * n for score, n in counts))

    @property
    def normalized_elo(self) -> float | None:
        mean = self.mean
        return (mean.value - 0.5) / sqrt(2 * mean.variance) * NORMALIZED_ELO if mean.variance else None

    def normalized_elo_error(self, z: float = Z95) -> float | None:
        """By the delta method, since in a one-sided match the variance is as unsure as the mean."""
        mean = self.mean
        if not mean.variance:
            return None
        deviation = sqrt(mean.variance)
        lead, squares = (mean.value - 0.5) / deviation, 0.0
        for score, n in [*sorted(self.counts.items()), (0, 1), (1, 1)]:
            distance = (score - mean.value) / deviation
            squares += n * (distance - lead * (distance**2 - 1) / 2) ** 2
        return student(z, mean.size + 1) * sqrt(squares / 2) / mean.size * NORMALIZED_ELO
