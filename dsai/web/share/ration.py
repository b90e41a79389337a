"""What guests may take of the host's processor for hints and analysis."""

from asyncio import Lock, sleep
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

SHARE = 0.5  # of one core, for all guests together
BURST = 2  # seconds of work that may come at once after a rest


class Ration:
    """Their requests run one at a time, with rests in between. One that waits holds no thread."""

    def __init__(self) -> None:
        self._lock, self._paid_until = Lock(), 0.0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._lock:
            await sleep(max(0, self._paid_until - monotonic()))
            start = monotonic()
            try:
                yield
            finally:
                self._paid_until = max(self._paid_until, start - BURST) + (monotonic() - start) / SHARE
