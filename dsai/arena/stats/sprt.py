"""The generalized sequential probability ratio test, which stops a match once its result is clear."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt
from typing import Annotated, Any, Literal, Self

from dsai import convert
from dsai.arena.stats.samples import NORMALIZED_ELO, PAIR_SCORES, score_of
from dsai.convert import Between
from dsai.errors import InputError, quoted
from dsai.mean import Mean

Verdict = Literal["H0", "H1"]
MAX_BOUND = 100
_NEVER_SEEN = 0.001  # stands for a count of zero
_PRIOR_SQUARES = 1 / 8  # one more pair, of the widest variance, so that a few alike decide nothing
_PATH_POINTS = 512
_Bound = Annotated[float, Between(-MAX_BOUND, MAX_BOUND)]
_Risk = Annotated[float, Between(1e-9, 0.49)]


@dataclass(frozen=True)
class Sprt:
    """Is the first engine's lead `elo0` (H0) or `elo1` (H1)? Raises InputError for unusable values."""

    elo0: _Bound
    elo1: _Bound
    alpha: _Risk = 0.05  # the chance of accepting H1 when H0 holds
    beta: _Risk = 0.05  # the chance of accepting H0 when H1 holds
    model: Literal["normalized", "logistic"] = "normalized"
    adjusted: bool = False  # test the score with the luck taken out

    def __post_init__(self) -> None:
        if self.elo0 >= self.elo1:
            raise InputError("the SPRT's elo0 must be below its elo1, as in 0,5")

    @classmethod
    def parse(cls, text: str, **settings: Any) -> Self:
        try:
            elo0, elo1 = map(float, text.replace("−", "-").strip("[] ").split(","))
        except ValueError:
            raise InputError(f"the SPRT needs two bounds, as in 0,5, not {quoted(text)}") from None
        return convert.read(cls, {"elo0": elo0, "elo1": elo1} | settings, "sprt")

    @property
    def lower(self) -> float:
        return log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        return log((1 - self.beta) / self.alpha)

    def llr(self, pentanomial: Sequence[int]) -> float:
        """The log-likelihood ratio of H1 to H0."""
        counts = [count or _NEVER_SEEN for count in pentanomial]
        total = sum(counts)
        seen = [count / total for count in counts]
        fit = _with_normalized_elo if self.model == "normalized" else _with_elo
        under0, under1 = fit(seen, self.elo0), fit(seen, self.elo1)
        return sum(count * log(p1 / p0) for count, p0, p1 in zip(counts, under0, under1, strict=True))

    def adjusted_llr(self, plain: Mean, adjusted: Mean) -> float:
        """The same for adjusted scores, whose mean is taken to be normal.

        Normalized Elo keeps the scale of the plain scores, so the bounds mean the same either way.
        """
        pairs = adjusted.size
        plain_variance = (plain.squares + _PRIOR_SQUARES) / (pairs + 1)
        variance = (adjusted.squares * pairs / max(pairs - 1, 1) + _PRIOR_SQUARES) / (pairs + 1)
        under0, under1 = (
            0.5 + elo / NORMALIZED_ELO * sqrt(2 * plain_variance)
            if self.model == "normalized"
            else score_of(elo)
            for elo in (self.elo0, self.elo1)
        )
        misfit0, misfit1 = (variance + (adjusted.value - mean) ** 2 for mean in (under0, under1))
        return pairs / 2 * log(misfit0 / misfit1)


class Trial:
    """A test under way."""

    def __init__(self, sprt: Sprt) -> None:
        self.sprt = sprt
        self.pairs = 0
        self.llr = 0.0
        self._marks = [(0, 0.0)]
        self._stride = 1

    def update(self, pentanomial: Sequence[int]) -> None:
        """Call after each pair."""
        self._mark(sum(pentanomial), self.sprt.llr(pentanomial))

    def update_adjusted(self, plain: Mean, adjusted: Mean) -> None:
        self._mark(adjusted.size, self.sprt.adjusted_llr(plain, adjusted))

    def _mark(self, pairs: int, llr: float) -> None:
        self.pairs, self.llr = pairs, llr
        if self.pairs % self._stride == 0:
            self._marks.append((self.pairs, self.llr))
        if len(self._marks) > _PATH_POINTS:
            self._marks, self._stride = self._marks[::2], 2 * self._stride

    @property
    def verdict(self) -> Verdict | None:
        return "H1" if self.llr >= self.sprt.upper else "H0" if self.llr <= self.sprt.lower else None

    @property
    def path(self) -> list[tuple[int, float]]:
        """Pairs and LLR from the start until now, thinned to a few hundred points."""
        return [*(mark for mark in self._marks if mark[0] < self.pairs), (self.pairs, self.llr)]


def _with_elo(seen: Sequence[float], elo: float) -> list[float]:
    return _likeliest(seen, [score - score_of(elo) for score in PAIR_SCORES])


def _with_normalized_elo(seen: Sequence[float], elo: float) -> list[float]:
    """The bound is not linear in the distribution, so fit its tangent until the fit stands still."""
    deviations = sqrt(2) * elo / NORMALIZED_ELO
    fit = [0.2] * 5
    for _ in range(100):
        mean = sum(p * score for p, score in zip(fit, PAIR_SCORES, strict=True))
        spread = sqrt(sum(p * (score - mean) ** 2 for p, score in zip(fit, PAIR_SCORES, strict=True)))
        tangent = [x - 0.5 - deviations * (spread + (x - mean) ** 2 / spread) / 2 for x in PAIR_SCORES]
        before, fit = fit, _likeliest(seen, tangent)
        if max(abs(new - old) for new, old in zip(fit, before, strict=True)) < 1e-9:
            break
    return fit


def _likeliest(seen: Sequence[float], values: Sequence[float]) -> list[float]:
    """The distribution that makes `seen` likeliest, of those under which `values` average zero.

    It is seen / (1 + x * values), for one x between two poles: Newton's method, held inside by bisection.
    """
    terms = list(zip(seen, values, strict=True))
    low, high, x = -1 / max(values), -1 / min(values), 0.0
    for _ in range(200):
        average = slope = 0.0
        for p, value in terms:
            weighted = value / (1 + x * value)
            average += p * weighted
            slope += p * weighted * weighted
        low, high = (x, high) if average > 0 else (low, x)
        step = average / slope
        if abs(step) < 1e-14 * (1 + abs(x)):
            break
        x = x + step if low < x + step < high else (low + high) / 2
    return [p / (1 + x * value) for p, value in terms]
