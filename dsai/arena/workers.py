"""Three places to play: this process, a pool of processes, and a Dask cluster.

Each hands pairs back in the order in which they were asked for, so results do not depend on which is used.
"""

import os
import pickle
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import Any

from dsai.arena.event import Event
from dsai.arena.players import Identity
from dsai.arena.schedule import Pair
from dsai.arena.table import Played, Table
from dsai.arena.worker_process import WorkerProcess, ctrl_c_held
from dsai.errors import InputError, quoted

MAX_JOBS = 1024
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
    """Each process has a pipe of its own, so one that dies in the middle of an answer is not waited for.

    ProcessPoolExecutor shares one pipe among them, and then waits for ever.
    """

    def __init__(self, event: Event, identities: Sequence[Identity], jobs: int) -> None:
        try:
            self._table = pickle.dumps(Table(event, identities))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(f"with more than one job, engines must be picklable: {error}") from None
        self._jobs = jobs
        self._workers: list[WorkerProcess] = []
        self._idle: SimpleQueue[WorkerProcess] = SimpleQueue()
        self._threads = ThreadPoolExecutor(jobs)  # each waits for one worker's answer
        self._unanswered = 0

    @property
    def backlog(self) -> int:
        return 16 * self._jobs

    def submit(self, pairs: Sequence[Pair]) -> Callable[[], Played]:
        self._unanswered += 1
        with ctrl_c_held():
            if len(self._workers) < self._jobs:
                self._workers.append(WorkerProcess(self._table))
                self._idle.put(self._workers[-1])
            return partial(self._answer, self._threads.submit(self._play_on_idle_worker, pairs))

    def close(self) -> None:
        """Workers with nothing left to play may close their engines first."""
        try:
            if not self._unanswered:
                for worker in self._workers:
                    worker.dismiss()
                for worker in self._workers:
                    worker.wait()
        finally:
            for worker in self._workers:
                worker.kill()
            self._threads.shutdown(cancel_futures=True)
            for worker in self._workers:
                worker.dismiss()
                worker.wait()

    def _answer(self, future: Future[Played]) -> Played:
        played = future.result()
        self._unanswered -= 1
        return played

    def _play_on_idle_worker(self, pairs: Sequence[Pair]) -> Played:
        worker = self._idle.get()
        try:
            return worker.play(pairs)
        finally:
            self._idle.put(worker)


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
