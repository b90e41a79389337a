"""Running a rollout to its end: on all cores, and with a file from which it resumes."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic, perf_counter
from typing import Annotated, NamedTuple, SupportsIndex

from dsai import convert
from dsai.arena.workers.pool import check_jobs, local_workers
from dsai.convert import Between
from dsai.engines.outside.builds import own_build
from dsai.engines.rollout import ENGINE, LOOKS, MAX_GAMES, Games, Rollout, Trial
from dsai.engines.spec import engine_of
from dsai.errors import InputError
from dsai.files import owning, read_text, shown, user_path, write_atomically
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.sketch import Sketch
from dsai.mean import Mean

FORMAT = 1
_SAVE_SECONDS = 5
_Mean = tuple[Annotated[int, Between(0, MAX_GAMES)], float, Annotated[float, Between(0, 10**9)]]


def rollout(
    position: Position | Sketch | str | Rollout,
    moves: Iterable[SupportsIndex | str] = (),
    *,
    games: int | None = None,
    engine: object = ENGINE,
    seed: int = 0,
    jobs: int | None = 1,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Rollout:
    """Play moves out on the same sampled cards, as `dsai rollout` does. Raises InputError.

    Without `games` it goes on until it is decided. An earlier result in place of a position is extended.
    """
    if not isinstance(position, Rollout):
        position = Rollout(position, moves, engine, seed)
    elif (tuple(moves), engine, seed) != ((), ENGINE, 0):
        raise InputError("a rollout that is extended keeps its moves, its engine and its seed")
    position.length = convert.read(Games | None, games, "games")
    run(position, jobs, out, progress)
    return position


def run(work: Rollout, jobs: int | None, out: str | os.PathLike[str] | None, progress: bool) -> None:
    """After Ctrl-C, `work` and the file hold the games so far."""
    from tqdm import tqdm

    check_jobs(jobs)
    with ExitStack() as stack:
        stack.enter_context(closing(work))
        file = None
        if out is not None:
            stack.enter_context(owning(out))
            file = stack.enter_context(closing(_File(user_path(out), work)))
        if work.is_over:
            return
        numbers = range(work.games, work.length or LOOKS[-1])
        workers = stack.enter_context(closing(local_workers(_TrialPlayer(work), jobs, len(numbers))))
        interval = 0.2 if sys.stderr.isatty() else 10
        bar = tqdm(
            total=work.length,
            initial=work.games,
            unit=" games",
            disable=not progress,
            mininterval=interval,
            leave=False,
        )
        stack.enter_context(bar)
        for _, played in workers.play(iter(numbers)):
            for trial in played.trials:
                work.add(trial)
                if work.is_over:
                    return
            first, *others = work.moves
            gaps = (
                f"{each.move} −{100 * each.behind:.1f} ± {100 * each.behind_error:.1f}" for each in others
            )
            bar.set_postfix_str(", ".join([f"{first.move} {first.win:.1%}", *gaps]), refresh=False)
            bar.update(len(played.trials))
            if file and monotonic() > file.saved_at + _SAVE_SECONDS:
                file.save()


class _Played(NamedTuple):
    trials: list[Trial]
    seconds: float


class _TrialPlayer:
    def __init__(self, work: Rollout) -> None:
        self._work = work

    def play(self, numbers: Sequence[int]) -> _Played:
        started = perf_counter()
        return _Played([self._work.play(number) for number in numbers], perf_counter() - started)

    def close(self) -> None:
        self._work.close()


@dataclass(kw_only=True)
class _Saved:
    format: int = FORMAT
    position: str
    moves: list[Move]
    engine: str
    build: dict[str, str]
    seed: int
    wins: list[_Mean]
    leads: list[_Mean]


class _File:
    """Takes up the games that the file holds. Raises InputError if they are another rollout's."""

    def __init__(self, path: Path, work: Rollout) -> None:
        self._path, self._work = path, work
        player = engine_of(work.engine)
        build = {**player.identity, **getattr(player, "parts", {}), "dsai": own_build()}
        if player is not work.engine:
            player.close()
        self._own = _Saved(
            position=str(work.sketch),
            moves=list(work.choices),
            engine=work.engine_name,
            build=build,
            seed=work.seed,
            wins=[],
            leads=[],
        )
        if path.exists():
            self._resume(convert.load(_Saved, read_text(path, 10**6, "rollout"), FORMAT, shown(path)))
        self.save()

    def save(self) -> None:
        saved = replace(self._own, wins=list(self._work.wins), leads=list(self._work.leads))
        write_atomically(self._path, json.dumps(convert.write(saved)) + "\n")
        self.saved_at = monotonic()

    close = save

    def _resume(self, saved: _Saved) -> None:
        for key in ("position", "moves", "engine", "build", "seed"):
            if getattr(saved, key) != getattr(self._own, key):
                raise InputError(
                    f"{shown(self._path)} holds a rollout that differs in its {key}: choose another file"
                )
        wins, leads = ([Mean(*each) for each in means] for means in (saved.wins, saved.leads))
        if (len(wins), len(leads)) != (len(self._work.wins), len(self._work.leads)) or len(
            {each.size for each in wins + leads}
        ) > 1:
            raise InputError(f"{shown(self._path)} is damaged: its figures do not fit its moves")
        if wins[0].size > self._work.games:
            self._work.wins, self._work.leads = wins, leads
