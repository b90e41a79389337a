"""The clock of a live race."""

from math import inf

# A host that is being watched ticks at least once a second. A longer silence is not play.
_LONGEST_SILENCE = 1.5


class RaceClock:
    """Seconds of play, and when each computer moves next. It starts paused, and is told the time."""

    def __init__(self, time: float, paces: dict[int, float]) -> None:
        self.time = time
        self.paused = True
        self.due = {seat: time + pace for seat, pace in paces.items()}
        self._paces = paces
        self._told = 0.0

    def tick(self, now: float, limit: float = inf) -> float:
        """At the `limit` the time stands still, but the computers keep their pace."""
        if not self.paused:
            passed = min(now - self._told, _LONGEST_SILENCE)
            counted = min(passed, max(0, limit - self.time))
            self.time += counted
            self.due = {seat: due - (passed - counted) for seat, due in self.due.items()}
        self._told = now
        return round(self.time, 3)

    def add(self, seat: int, pace: float) -> None:
        self._paces[seat] = pace
        self.wake(seat)

    def remove(self, seat: int) -> None:
        del self._paces[seat], self.due[seat]

    def rest(self, seat: int) -> None:
        """Start a computer's wait for its next move. Thinking time counts toward the wait."""
        pace = self._paces[seat]
        self.due[seat] = max(self.due[seat] + pace, self.time + pace / 2)

    def wake(self, seat: int) -> None:
        """A computer that was done needs a whole beat to notice that there is more to play."""
        self.due[seat] = self.time + self._paces[seat]

    def first_due(self, done: tuple[int, ...]) -> int | None:
        return min((seat for seat in self.due if seat not in done), key=self.due.__getitem__, default=None)

    def wait(self, done: tuple[int, ...]) -> float | None:
        """The seconds until a computer's next move."""
        seat = self.first_due(done)
        return None if seat is None else max(0, self.due[seat] - self.time)
