"""The clock of a live race."""

from collections.abc import Callable
from time import monotonic

# An open page calls at least twice a second. After a longer silence nobody is watching, so it is not play.
_LONGEST_SILENCE = 1.5


class RaceClock:
    """Seconds of play, and when each computer moves next. It starts paused."""

    def __init__(self, time: float, paces: dict[int, float], now: Callable[[], float] = monotonic) -> None:
        self.time = time
        self.paused = True
        self.due = {seat: time + pace for seat, pace in paces.items()}
        self._paces = paces
        self._now = now
        self._read_at = now()

    def tick(self) -> float:
        now = self._now()
        if not self.paused:
            self.time += min(now - self._read_at, _LONGEST_SILENCE)
        self._read_at = now
        return round(self.time, 3)

    def rest(self, seat: int) -> None:
        """Start a computer's wait for its next move. Thinking time counts toward the wait."""
        pace = self._paces[seat]
        self.due[seat] = max(self.due[seat] + pace, self.time + pace / 2)

    def wake(self, seat: int) -> None:
        """A computer that was done needs a whole beat to notice that there is more to play."""
        self.due[seat] = self.time + self._paces[seat]

    def first_due(self, done: tuple[int, ...]) -> int | None:
        return min((seat for seat in self.due if seat not in done), key=self.due.__getitem__, default=None)
