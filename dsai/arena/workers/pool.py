"""Places to play: this process, and a pool of processes. cluster.py has a third.

Each hands pairs back in the order in which they were asked for, so results do not depend on which is used.
"""

import pickle
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from queue import SimpleQueue

from dsai.arena.plan.event import Event
from dsai.arena.plan.schedule import Pair
from dsai.arena.play.pairs import PairPlayer, Played
from dsai.arena.play.players import Identity
from dsai.arena.workers.process import WorkerProcess, ctrl_c_held
from dsai.errors import InputError

MAX_JOBS = 1024
_MAX_BATCH = 200


def all_cores() -> int:
    """As many as this process may use: a container's quota can be far below the machine's cores."""
    from joblib import cpu_count

    return min(int(cpu_count()), MAX_JOBS)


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
        self._player = PairPlayer(event, identities)

    def submit(self, pairs: Sequence[Pair]) -> Callable[[], Played]:
        return partial(self._player.play, pairs)

    def close(self) -> None:
        self._player.close()


class Pool(Workers):
    """Each process has a pipe of its own, so one that dies in the middle of an answer is not waited for.

    ProcessPoolExecutor shares one pipe among them, and then waits for ever.
    """

    def __init__(self, event: Event, identities: Sequence[Identity], jobs: int) -> None:
        try:
            self._player = pickle.dumps(PairPlayer(event, identities))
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
                self._workers.append(WorkerProcess(self._player))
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
