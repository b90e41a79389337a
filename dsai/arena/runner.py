"""Run an event: read back what its folder holds, play the rest, and write the results."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic, perf_counter
from typing import Any, TextIO

from dsai.arena.plan.event import Event
from dsai.arena.plan.event_file import build_event, read_event
from dsai.arena.plan.schedule import Match, Pair, pairs_to_play, random_seed
from dsai.arena.play.pairs import PairPlayer, Played
from dsai.arena.play.players import identify
from dsai.arena.reports.page import report_html
from dsai.arena.reports.progress import ProgressBar
from dsai.arena.reports.results import Results
from dsai.arena.reports.standings import as_csv
from dsai.arena.storage.folder import FILES, Folder, saved_timings
from dsai.arena.storage.manifest import read_manifest
from dsai.arena.storage.saved_games import SavedGames
from dsai.arena.workers.cluster import Cluster
from dsai.arena.workers.pool import Workers, check_jobs, local_workers
from dsai.arguments import expect
from dsai.errors import InputError
from dsai.files import owning, shown, user_path, write_atomically

_Path = str | os.PathLike[str]
_CHECKPOINT_SECONDS = 10


def run_match(
    first: Any,
    second: Any,
    *,
    out: _Path | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> Results:
    """Play two engines against each other, as `dsai match` does. Raises InputError.

    An engine is a spec, or a class or object with `choose(position)`. `settings` are an event file's keys,
    such as `pairs`, `seed`, `rules`, `ms`, `nodes` and `sprt`. `jobs=None` uses all cores; with more than
    one job, your own engines must be picklable.
    """
    if "format" in settings:
        raise InputError("a match has no format: use run_tournament")
    event = build_event([first, second], settings | {"format": "gauntlet"})
    return run_event(event, out, jobs, scheduler, progress)


def run_tournament(
    engines: Sequence[Any] | _Path,
    *,
    out: _Path | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> Results:
    """Like `run_match`, for a list of engines or an event file, whose keys `settings` then override."""
    if isinstance(engines, str | os.PathLike):
        event = read_event(engines, settings)
    else:
        expect(engines, Iterable, "a list of engines, or the name of an event file")
        event = build_event(list(engines), settings)
    return run_event(event, out, jobs, scheduler, progress)


def run_event(
    event: Event, out: _Path | None, jobs: int | None, scheduler: str | None, progress: bool
) -> Results:
    check_run(out, jobs)
    event = replace(event, is_resumed=out is not None and (user_path(out) / "event.json").exists())
    identities = identify(event)
    with ExitStack() as stack:
        folder = None if out is None else stack.enter_context(closing(Folder(out, event, identities)))
        if folder:
            event = folder.event
        elif event.seed is None:
            event = replace(event, seed=random_seed())
        log = None if event.log is None else stack.enter_context(_protocol_log(event.log, folder))
        results = Results(event, identities)
        workers = (
            local_workers(PairPlayer(event, identities), jobs, results.schedule.planned_pairs)
            if scheduler is None
            else Cluster(event, identities, scheduler)
        )
        with closing(workers), closing(_Run(results, folder, workers, progress, log)) as run:
            for matches in results.schedule:
                run.read_back(matches)
                run.play(matches)
        if folder:
            write_results(folder.path, results)
    return results


def read_results(folder: _Path, luck: bool | None = None) -> Results:
    """The results of all the games in a folder, whose event may still be running. Raises InputError."""
    path = user_path(folder)
    event, identities = read_manifest(path)
    results = Results(event if luck is None else replace(event, luck=luck), identities)
    results.timings = saved_timings(path, len(identities))
    saved = SavedGames(path / "games.jsonl", results.event)
    for matches in results.schedule:
        for pair, outcomes in saved.pairs(matches):
            if not results.is_decided:
                results.add(pair, outcomes)
        if any(results.done[match.number] < match.pairs for match in matches):
            break  # nobody has won this round yet
    if not results.games:
        raise InputError(f"{shown(folder)} has no finished pair of games yet")
    return results


def check_run(out: _Path | None, jobs: int | None) -> None:
    check_jobs(jobs)
    if out == "":
        raise InputError("the result folder needs a name")


@contextmanager
def _protocol_log(name: _Path, folder: Folder | None) -> Iterator[TextIO]:
    path = user_path(name)
    if folder and path.resolve() in [(folder.path / own).resolve() for own in (*FILES, "event.json")]:
        raise InputError(f"the log needs a file of its own, and {shown(name)} is the result folder's")
    with owning(path), ExitStack() as stack:
        try:
            file = stack.enter_context(open(path, "a", encoding="utf-8"))
        except OSError as error:
            raise InputError(f"cannot write the log {shown(name)}: {error.strerror}") from None
        yield file


class _Run:
    def __init__(
        self,
        results: Results,
        folder: Folder | None,
        workers: Workers[Pair, Played],
        progress: bool,
        log: TextIO | None,
    ) -> None:
        self._results, self._folder, self._workers, self._log = results, folder, workers, log
        self._bar = ProgressBar(results) if progress else None
        self._games, self._seconds = 0, 0.0
        self._checkpoint = monotonic()
        if folder:
            results.timings = saved_timings(folder.path, len(results.timings))

    def read_back(self, matches: Sequence[Match]) -> None:
        """Games past the pairs that were asked for, or past a verdict, stay in the folder uncounted."""
        for pair, outcomes in self._folder.saved_pairs(matches) if self._folder else ():
            if pair.number <= pair.match.pairs and not self._results.is_decided:
                self._results.add(pair, outcomes)
                if self._bar:
                    self._bar.skip(len(outcomes))

    def play(self, matches: Sequence[Match]) -> None:
        if self._results.is_decided:
            return
        started = perf_counter()
        for pairs, played in self._workers.play(pairs_to_play(matches, self._results.done.copy())):
            self._take(pairs, played)
            if self._results.is_decided:
                break
        self._seconds += perf_counter() - started
        self._results.games_per_second = self._games / self._seconds if self._games else None

    def close(self) -> None:
        if self._bar:
            self._bar.close()
        if self._folder and self._games:
            with suppress(InputError, OSError):  # it must not hide the reason why the run ended
                self._folder.checkpoint(self._results.timings)
                self._folder.drop_what_play_changes()

    def _take(self, pairs: Sequence[Pair], played: Played) -> None:
        results, counted = self._results, []
        for pair, outcomes in zip(pairs, played.outcomes, strict=True):
            if not results.is_decided:
                results.add(pair, outcomes)
                counted.append(outcomes)
        for index, timing in played.timings.items():
            results.timings[index].merge(timing)
        games = sum(map(len, counted))
        if self._log:
            self._log.writelines(f"{line}\n" for line in played.log)
            self._log.flush()
        if self._folder and not self._games:  # now, as a kill would leave no chance at the end
            self._folder.drop_what_play_changes()
        self._games += games
        if self._folder:
            self._folder.append(counted)
            if monotonic() > self._checkpoint + _CHECKPOINT_SECONDS:
                self._folder.checkpoint(results.timings)
                self._checkpoint = monotonic()
        if self._bar:
            self._bar.advance(games)


def write_results(folder: Path, results: Results) -> None:
    figures = results.figures()
    for name, text in (
        ("results.json", json.dumps(figures.to_dict(), indent=2, allow_nan=False) + "\n"),
        ("standings.csv", as_csv(figures.ranked)),
        ("matches.csv", as_csv(figures.matches)),
        ("report.html", report_html(results)),
    ):
        write_atomically(folder / name, text.encode(errors="replace"))
