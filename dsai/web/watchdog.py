"""The searches for the computer's moves run few at a time, and none for long."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore, Event, Thread

from dsai.engines.base import Engine
from dsai.errors import InputError

SEARCH_SECONDS = 10
_slots = BoundedSemaphore(3)


@contextmanager
def watch(engine: Engine) -> Iterator[None]:
    """Every search here has a limit of nodes. This cuts short one that a slow machine drags out."""
    if not _slots.acquire(timeout=SEARCH_SECONDS):
        raise InputError("the computer is busy with other searches: try again")
    finished = Event()

    def stop_when_late() -> None:
        finished.wait(SEARCH_SECONDS)
        while not finished.wait(0.02):  # again and again, since the search may not have begun
            engine.stop()

    Thread(target=stop_when_late, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        _slots.release()
