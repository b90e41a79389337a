"""One process of a pool, and the pipe over which it takes tasks and hands back their results."""

import multiprocessing
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from multiprocessing import resource_tracker
from threading import Thread
from typing import Any, Generic, Protocol, TypeVar

from dsai.errors import InputError


class Timed(Protocol):
    @property
    def seconds(self) -> float: ...


Task = TypeVar("Task", contravariant=True)
Done = TypeVar("Done", bound=Timed, covariant=True)


class Worker(Protocol[Task, Done]):
    """It plays the pairs of an event or the trials of a rollout, and keeps its engines meanwhile."""

    def play(self, tasks: Sequence[Task], /) -> Done: ...
    def close(self) -> None: ...


class WorkerProcess(Generic[Task, Done]):
    def __init__(self, pickled_player: bytes) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit the folder's lock
        self._unsent_player = pickled_player  # a large one would hold up `start` until the process read it
        self._pipe, far_end = context.Pipe()
        with far_end:
            self._process = context.Process(target=_serve, args=[far_end])
            self._process.start()

    def play(self, tasks: Sequence[Task]) -> Done:
        """Raises what the player raised, or InputError if the process has died."""
        try:
            if self._unsent_player:
                self._pipe.send_bytes(self._unsent_player)
                self._unsent_player = b""
            # A `send` that fails leaves a view of its buffer behind, which Python 3.14 complains of.
            self._pipe.send_bytes(pickle.dumps(tasks))
            answer: Done | Exception = self._pipe.recv()
        except (EOFError, OSError):
            raise InputError(
                "a worker process died: it may have run out of memory. From Python, several jobs also need "
                'engines that can be imported, and a script that starts under `if __name__ == "__main__":`'
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def dismiss(self) -> None:
        """It then closes its engines and exits. Not while `play` runs."""
        self._pipe.close()

    def kill(self) -> None:
        self._process.kill()

    def wait(self) -> None:
        self._process.join()


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """A process or thread that starts meanwhile is deaf to Ctrl-C from its first instruction."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # the first process would start it, and that lets Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":  # an engine's child that held the pipe open would hide our death
        os.set_inheritable(pipe.fileno(), False)
        os.register_at_fork(after_in_child=pipe.close)
    Thread(target=_die_with_the_runner, daemon=True).start()
    with suppress(EOFError, ConnectionError), closing(pipe.recv()) as player:
        while True:
            pipe.send_bytes(pickle.dumps(_answer(player, pipe.recv())))


def _answer(player: Worker[Task, Done], tasks: Sequence[Task]) -> Done | Exception:
    try:
        return player.play(tasks)
    except Exception as error:
        if not isinstance(error, InputError):
            error.add_note(f"In a worker:\n{traceback.format_exc()}")  # a pickle drops the traceback
        return error


def _die_with_the_runner() -> None:
    if runner := multiprocessing.parent_process():
        runner.join()
        os._exit(0)
