"""Places to play: this process, and a pool of processes. cluster.py has a third.

Each hands tasks back in the order in which they were asked for, so results do not depend on which is used.
"""

import pickle
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import Annotated, Generic, TypeVar

from dsai import convert
from dsai.arena.workers.process import Done, Worker, WorkerProcess, ctrl_c_held
from dsai.errors import InputError

MAX_JOBS = 1024
_MAX_BATCH = 200
_Task = TypeVar("_Task")


def all_cores() -> int:
    """As many as this process may use: a container's quota can be far below the machine's cores."""
    from joblib import cpu_count

    return min(int(cpu_count()), MAX_JOBS)


def check_jobs(jobs: int | None) -> None:
    convert.read(Annotated[int, convert.Between(1, MAX_JOBS)] | None, jobs, "jobs")


def local_workers(player: Worker[_Task, Done], jobs: int | None, tasks: int) -> "Workers[_Task, Done]":
    """`tasks` is the most that will be under way at once."""
    jobs = min(int(jobs or all_cores()), tasks)
    return Pool(player, jobs) if jobs > 1 else ThisProcess(player)


class Workers(ABC, Generic[_Task, Done]):
    batch_seconds = 0.05  # long enough to make handing a batch over cheap

    @property
    def backlog(self) -> int:
        """How many batches to have under way, so that one slow batch leaves no worker idle."""
        return 1

    @abstractmethod
    def submit(self, tasks: Sequence[_Task]) -> Callable[[], Done]:
        """Returns the function that waits for these tasks."""

    @abstractmethod
    def close(self) -> None:
        """Stop at once, finished or not."""

    def play(self, tasks: Iterator[_Task]) -> Iterator[tuple[list[_Task], Done]]:
        waiting: deque[tuple[list[_Task], Callable[[], Done]]] = deque()
        size, finished, seconds = 1, 0, 1e-6
        while True:
            while len(waiting) < self.backlog and (batch := list(islice(tasks, size))):
                waiting.append((batch, self.submit(batch)))
            if not waiting:
                return
            batch, result = waiting.popleft()
            played = result()
            finished, seconds = finished + len(batch), seconds + played.seconds
            size = max(1, min(int(self.batch_seconds * finished / seconds), finished, _MAX_BATCH))
            yield batch, played


class ThisProcess(Workers[_Task, Done]):
    def __init__(self, player: Worker[_Task, Done]) -> None:
        self._player = player

    def submit(self, tasks: Sequence[_Task]) -> Callable[[], Done]:
        return partial(self._player.play, tasks)

    def close(self) -> None:
        self._player.close()


class Pool(Workers[_Task, Done]):
    """Each process has a pipe of its own, so one that dies in the middle of an answer is not waited for.

    ProcessPoolExecutor shares one pipe among them, and then waits for ever.
    """

    def __init__(self, player: Worker[_Task, Done], jobs: int) -> None:
        try:
            self._player = pickle.dumps(player)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(f"with more than one job, engines must be picklable: {error}") from None
        self._jobs = jobs
        self._workers: list[WorkerProcess[_Task, Done]] = []
        self._idle: SimpleQueue[WorkerProcess[_Task, Done]] = SimpleQueue()
        self._threads = ThreadPoolExecutor(jobs)  # each waits for one worker's answer
        self._unanswered = 0

    @property
    def backlog(self) -> int:
        return 16 * self._jobs

    def submit(self, tasks: Sequence[_Task]) -> Callable[[], Done]:
        self._unanswered += 1
        with ctrl_c_held():
            if len(self._workers) < self._jobs:
                self._workers.append(WorkerProcess(self._player))
                self._idle.put(self._workers[-1])
            return partial(self._answer, self._threads.submit(self._play_on_idle_worker, tasks))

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

    def _answer(self, future: Future[Done]) -> Done:
        played = future.result()
        self._unanswered -= 1
        return played

    def _play_on_idle_worker(self, tasks: Sequence[_Task]) -> Done:
        worker = self._idle.get()
        try:
            return worker.play(tasks)
        finally:
            self._idle.put(worker)
