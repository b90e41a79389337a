"""Searches for the page: few at a time, and none for long."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import BoundedSemaphore, Event, Lock, Thread
from time import monotonic
from typing import TypeVar

from dsai.coach.hints import hint
from dsai.coach.judge import as_judge
from dsai.coach.review import review
from dsai.coach.verdicts import judge_move
from dsai.engines.base import Engine
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.web.frames import Json

SEARCH_SECONDS = 10
REVIEW_SECONDS = 300
_slots = BoundedSemaphore(3)
_Engine = TypeVar("_Engine", bound=Engine)


@contextmanager
def on_the_clock(engine: _Engine) -> Iterator[_Engine]:
    """Every search here has a limit of nodes. This cuts short one that a slow machine drags out."""
    if not _slots.acquire(timeout=SEARCH_SECONDS):
        raise InputError("the computer is busy with other searches: try again")
    finished = Event()

    def watch() -> None:
        finished.wait(SEARCH_SECONDS)
        while not finished.wait(0.02):  # again and again, since a hint is a series of searches
            engine.stop()

    Thread(target=watch, daemon=True).start()
    try:
        yield engine
    finally:
        finished.set()
        _slots.release()


@lru_cache(maxsize=64)
def hint_for(position: Position | str) -> Json:
    with as_judge(None) as judge, on_the_clock(judge):
        return hint(position, judge).to_dict()


def warning_for(position: Position, move: Move) -> Json | None:
    """The tutor's verdict on a legal move, if it is bad enough to stop the player for."""
    if len(position.legal_moves()) == 1:
        return None
    with as_judge(None) as judge, on_the_clock(judge):
        verdict = judge_move(position, move, judge)
    return verdict.to_dict() if verdict.grade in ("mistake", "blunder") else None


class _Job(Thread):
    def __init__(self, record: Record) -> None:
        super().__init__(daemon=True)
        self.record = record
        self.deadline = monotonic() + REVIEW_SECONDS
        self.answer: Json = {"progress": 0, "review": None}
        self.error: InputError | None = None

    def run(self) -> None:
        try:
            self.answer = {"progress": 1, "review": review(self.record, progress=self._note).to_dict()}
        except InputError as error:
            self.error = error

    def _note(self, done: int, total: int) -> None:
        if monotonic() > self.deadline:
            raise InputError("the review takes too long here: download the record and run 'dsai analyze'")
        self.answer = {"progress": done / max(1, total), "review": None}


class Reviews:
    """Reviews run in the background, and the page asks again until its own is ready."""

    _KEPT = 3

    def __init__(self) -> None:
        self._jobs: dict[Record, _Job] = {}
        self._lock = Lock()

    def ask(self, record: Record) -> Json:
        with self._lock:
            if record not in self._jobs:
                if len(self._jobs) == self._KEPT:
                    self._jobs.pop(next(iter(self._jobs))).deadline = 0
                self._jobs[record] = _Job(record)
                self._jobs[record].start()
            job = self._jobs[record]
        job.join(0.2)
        if not job.is_alive() and not job.answer["review"]:
            with self._lock:
                self._jobs.pop(record, None)
            raise job.error or RuntimeError("the review failed")
        return job.answer
