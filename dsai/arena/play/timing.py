"""How long an engine's decisions took, in a size that does not grow with their number."""

from collections import Counter
from dataclasses import dataclass, field
from math import exp, log

_STEPS = 100  # buckets for each factor of e, so each is 1% wide


@dataclass
class Timing:
    seconds: float = 0
    buckets: Counter[int] = field(default_factory=Counter)

    def add(self, seconds: float) -> None:
        self.seconds += seconds
        self.buckets[round(_STEPS * log(max(seconds, 1e-7)))] += 1

    def merge(self, other: "Timing") -> None:
        self.seconds += other.seconds
        self.buckets.update(other.buckets)

    @property
    def decisions(self) -> int:
        return self.buckets.total()

    @property
    def mean_ms(self) -> float | None:
        return 1000 * self.seconds / self.decisions if self.buckets else None

    @property
    def p95_ms(self) -> float | None:
        left = 0.95 * self.decisions
        for bucket, count in sorted(self.buckets.items()):
            left -= count
            if left <= 0:
                return 1000 * exp(bucket / _STEPS)
        return None
