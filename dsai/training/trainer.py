"""Runs the courses: every thread plays a few games, and then takes one step down their gradient."""

import csv
import io
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path
from random import Random
from threading import Event, Lock
from time import monotonic
from typing import Any, Never

from tqdm import tqdm

from dsai.core import Net
from dsai.core.learning import fitting
from dsai.engines.weights import Weights, write_weights
from dsai.errors import InputError
from dsai.files import owning, shown, write_atomically
from dsai.training.checkpoint import Checkpoint, CurvePoint
from dsai.training.courses import COURSES, Course
from dsai.training.model import Model, zeros

BATCH = 64  # games a step
PEAK_RATE = 0.0012
ONWARD_RATE = 0.0003  # from trained weights
WARM_UP = 300  # steps
CURVE_POINTS = 20
CURVE_GAMES = 2000
SAVE_SECONDS = 30


def train(
    out: Path, games: int, seed: int, jobs: int, start: Weights | None = None, **options: int | float | str
) -> None:
    """Train the nets and write the weights file, or resume doing so. Raises InputError.

    The options are the command's `net` and `rate`, where they are given.
    """
    plan = {"games": games, "seed": seed, **options} | ({"from": start.checksum[:12]} if start else {})
    with owning(out):
        checkpoint = _checkpoint(out, plan)

        def save() -> None:
            checkpoint.save(_beside(out, "checkpoint"))
            nets = {name: start.net(name) for name in start.names} if start else {}
            nets |= {name: model.net() for name, model in checkpoint.models.items()}
            write_weights(out, nets, (f"{start.command}; " if start else "") + _command(plan))
            write_atomically(_beside(out, "curve.csv"), _curve_table(checkpoint))

        only = [course._replace(share=1) for course in COURSES if course.name == plan.get("net")]
        for course in only or COURSES:
            if course.name not in checkpoint.models:
                checkpoint.models[course.name] = _first_model(course.name, checkpoint, start, seed)
                checkpoint.games[course.name] = 0
            save()
            _Training(course, checkpoint, save).run(jobs)


def _checkpoint(out: Path, plan: dict[str, Any]) -> Checkpoint:
    path = _beside(out, "checkpoint")
    if out.is_dir() or (out.exists() and not path.exists()):
        raise InputError(f"{shown(out)} exists already: choose another --out, or move it")
    checkpoint = Checkpoint.load(path) if path.exists() else Checkpoint(plan)
    if checkpoint.plan != plan:
        raise InputError(
            f"{shown(path)} is from `{_command(checkpoint.plan)}`: repeat that, or choose another --out"
        )
    return checkpoint


def _first_model(name: str, checkpoint: Checkpoint, start: Weights | None, seed: int) -> Model:
    """From the same net in the weights to go on from, or else from the two-player net."""
    if start and name in start.names:
        return Model.from_net(start.net(name), seed)
    if first := checkpoint.models.get(COURSES[0].name):
        return Model.from_arrays(first.arrays())
    return Model.from_net(start.net(COURSES[0].name), seed) if start else Model.random(seed)


class _Training:
    """One net's training. Threads do not wait for each other, so only a run on one thread repeats exactly."""

    def __init__(self, course: Course, checkpoint: Checkpoint, save: Callable[[], None]) -> None:
        self.course, self.checkpoint, self.save = course, checkpoint, save
        self.model = checkpoint.models[course.name]
        self.total = max(1, round(course.share * checkpoint.plan["games"]))
        self.past: deque[Net] = deque([self.model.net()], maxlen=5)
        self.lock, self.stopping = Lock(), Event()
        self.saved = monotonic()

    @property
    def played(self) -> int:
        return self.checkpoint.games[self.course.name]

    def run(self, jobs: int) -> None:
        bar = tqdm(desc=self.course.name, total=self.total, initial=self.played, unit="game", disable=None)
        try:
            with bar, ThreadPoolExecutor(jobs) as pool:
                workers = [pool.submit(self._work, job, bar) for job in range(jobs)]
                try:
                    wait(workers, return_when=FIRST_EXCEPTION)
                finally:
                    self.stopping.set()
            for worker in workers:
                worker.result()
        finally:
            with self.lock:
                self.save()

    def _work(self, job: int, bar: "tqdm[Never]") -> None:
        random = Random(f"{self.checkpoint.plan['seed']} {self.course.name} {self.played} {job}")
        learner, gradient = fitting.Learner(random.getrandbits(64)), zeros()
        with self.lock:
            learner.adopt(self.model.values)
        while self.played < self.total and not self.stopping.is_set():
            games = [self.course.draw_game(random) for _ in range(BATCH)]
            past = self.past[random.randrange(len(self.past))]
            learner.learn([(rules.core, other) for rules, other in games], past, gradient)
            with self.lock:
                before = self.played
                self.model.step(gradient, self._rate(), before // BATCH)
                learner.adopt(self.model.values)
                self.checkpoint.games[self.course.name] = after = min(before + BATCH, self.total)
                bar.update(after - before)
                if monotonic() > self.saved + SAVE_SECONDS:
                    self.save()
                    self.saved = monotonic()
            points = max(2, round(CURVE_POINTS * self.course.share))
            if after * points // self.total > before * points // self.total:
                self._examine(learner, after)

    def _rate(self) -> float:
        """It falls to nothing, so that the last steps average the noise of the games away."""
        plan = self.checkpoint.plan
        peak: float = plan.get("rate", ONWARD_RATE if "from" in plan else PEAK_RATE)
        return peak * min(1, (self.played / BATCH + 1) / WARM_UP) * (1 - self.played / self.total)

    def _examine(self, learner: fitting.Learner, played: int) -> None:
        """Add a point to the learning curve, and keep this version of the net as an opponent."""
        rules, games = next(iter(self.course.tables)).core, min(CURVE_GAMES, self.total // 10 + 1)
        scores = {other: round(learner.score(rules, other, games), 3) for other in ("greedy", "book")}
        tqdm.write(
            f"{self.course.name}, {played:,} games: "
            + ", ".join(f"{s:.1%} against {o}" for o, s in scores.items())
        )
        with self.lock:
            self.checkpoint.curve.append(
                CurvePoint(net=self.course.name, games=played, greedy=scores["greedy"], book=scores["book"])
            )
            self.past.append(Net(learner.net.pack()))


def _command(plan: dict[str, Any]) -> str:
    return "dsai train " + " ".join(f"--{option} {value}" for option, value in plan.items())


def _beside(out: Path, suffix: str) -> Path:
    return Path(f"{out}.{suffix}")


def _curve_table(checkpoint: Checkpoint) -> str:
    table = io.StringIO()
    writer = csv.DictWriter(table, ["net", "games", "greedy", "book"], lineterminator="\n")
    writer.writeheader()
    writer.writerows(checkpoint.curve)
    return table.getvalue()
