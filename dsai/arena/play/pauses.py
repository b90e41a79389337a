"""Notices when this process stood still, as after Ctrl-Z or a laptop's sleep."""

from threading import Event, Lock, Thread
from time import process_time, time

_BEAT_SECONDS = 0.05
_PAUSE_SECONDS = 0.25


class Pauses:
    """A thread looks at the time of day again and again. A gap in which no work was done is a pause."""

    def __init__(self) -> None:
        self._count, self._idle = 0, time() - process_time()
        self._lock, self._closed = Lock(), Event()
        Thread(target=self._watch, daemon=True).start()

    def count(self) -> int:
        """How many there have been, one that has only just ended included."""
        with self._lock:
            before, self._idle = self._idle, time() - process_time()
            self._count += self._idle - before > _PAUSE_SECONDS
            return self._count

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(_BEAT_SECONDS):
            self.count()
