"""Three places to play: this process, a pool of processes, and a Dask cluster.

Each hands pairs back in the order in which they were asked for, so results do not depend on which is used.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any

from dsai.arena.event import Event
from dsai.arena.players import Identity
from dsai.arena.schedule import Pair
from dsai.arena.table import Played, Table
from dsai.errors import InputError, quoted

MAX_JOBS = 61 if sys.platform == "win32" else 1024
_MAX_BATCH = 200


def all_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_JOBS)


class Workers(ABC):
    batch_seconds = 0.05  # long enough to make handing a batch over cheap

    @property
    def backlog(self) -> int:
        """How many batches to have under way, so that one slow batch leaves no worker idle."""
        return 1

    @abstractmethod
    def submit(self, pairs: Sequence[Pair]) -> Callable[[], Played]:
        """Returns the function that waits for these pairs."""

    @abstractmethod
    def close(self) -> None:
        """Stop at once, finished or not."""

    def play(self, pairs: Iterator[Pair]) -> Iterator[tuple[list[Pair], Played]]:
        waiting: deque[tuple[list[Pair], Callable[[], Played]]] = deque()
        size, finished, seconds = 1, 0, 1e-6
        while True:
            while len(waiting) < self.backlog and (batch := list(islice(pairs, size))):
                waiting.append((batch, self.submit(batch)))
            if not waiting:
                return
            batch, result = waiting.popleft()
            played = result()
            finished, seconds = finished + len(batch), seconds + played.seconds
            size = max(1, min(int(self.batch_seconds * finished / seconds), finished, _MAX_BATCH))
            yield batch, played


class ThisProcess(Workers):
    def __init__(self, event: Event, identities: Sequence[Identity]) -> None:
        self._table = Table(event, identities)

    def submit(self, pairs: Sequence[Pair]) -> Callable[[], Played]:
        return partial(self._table.play, pairs)

    def close(self) -> None:
        self._table.close()


class Pool(Workers):
    def __init__(self, event: Event, identities: Sequence[Identity], jobs: int) -> None:
        try:
            table = pickle.dumps(Table(event, identities))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(f"with more than one job, engines must be picklable: {error}") from None
        self._jobs = jobs
        context = multiprocessing.get_context("spawn")  # a fork would inherit the lifeline and the lock
        self._far_end, self._lifeline = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(jobs, context, _start_worker, (table, self._far_end))

    @property
    def backlog(self) -> int:
        return 16 * self._jobs

    def submit(self, pairs: Sequence[Pair]) -> Callable[[], Played]:
        with _noting_deaths(), _ctrl_c_held():
            return _noting_deaths()(self._executor.submit(_play_in_worker, pairs).result)

    def close(self) -> None:
        self._lifeline.close()
        self._executor.shutdown(cancel_futures=True)
        self._far_end.close()


@contextmanager
def _noting_deaths() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise InputError(
            "a worker process died: it may have run out of memory. From Python, several jobs also need "
            'engines that can be imported, and a script that starts under `if __name__ == "__main__":`'
        ) from None


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, and so is deaf to Ctrl-C from its first instruction."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_table: Table  # in a pool's worker
_not_playing = threading.Lock()


def _start_worker(table: bytes, lifeline: Any) -> None:
    def die_with_the_runner() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        # A worker that died while sending a result would leave the runner waiting for the rest of it.
        runner = multiprocessing.parent_process()
        while runner and runner.is_alive() and not _not_playing.acquire(timeout=0.02):
            pass
        os._exit(0)

    global _table
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _not_playing.acquire()
    threading.Thread(target=die_with_the_runner, daemon=True).start()
    _table = pickle.loads(table)


def _play_in_worker(pairs: Sequence[Pair]) -> Played:
    _not_playing.release()
    try:
        return _table.play(pairs)
    finally:
        _not_playing.acquire()


class Cluster(Workers):
    """Each batch makes its own engines, so nothing stays on a worker that the runner would have to clear."""

    batch_seconds = 3

    def __init__(self, event: Event, identities: Sequence[Identity], address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a scheduler needs the dask extra: pip install 'dsai[dask]'") from None
        self._dask: Any = distributed
        self._setup = event, identities
        try:
            self._client = self._dask.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None

    @property
    def backlog(self) -> int:
        with self._noting_losses():
            return 3 * max(1, sum(self._client.nthreads().values()))

    def submit(self, pairs: Sequence[Pair]) -> Callable[[], Played]:
        with self._noting_losses():
            future = self._client.submit(partial(_play_once, *self._setup, pairs), pure=False)
        result: Callable[[], Played] = future.result
        return self._noting_losses()(result)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _noting_losses(self) -> Iterator[None]:
        try:
            yield
        except self._dask.KilledWorker:
            raise InputError("one worker after another died over the same games") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, self._dask.CancelledError):
                raise
            raise InputError("the connection to the Dask scheduler was lost") from None


def _play_once(event: Event, identities: Sequence[Identity], pairs: Sequence[Pair]) -> Played:
    with closing(Table(event, identities)) as table:
        return table.play(pairs)
