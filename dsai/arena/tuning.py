"""Finds an engine's best numeric options by SPSA, and proves the gain in a match.

Each pair sets two copies of the engine against each other, with every option nudged one way for the first
and the other way for the second. The options then move toward the winner's.
"""

import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from math import floor, isfinite, log10, sqrt
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from dsai import convert
from dsai.arena.plan.event import MAX_SEED, Event, Pairs
from dsai.arena.plan.schedule import Match, Pair
from dsai.arena.play.pairs import Outcome, PairPlayer, Played
from dsai.arena.play.players import Identity, identify, make_engine
from dsai.arena.reports.results import Results
from dsai.arena.reports.standings import forfeit_details, standings_text
from dsai.arena.runner import check_run, run_event
from dsai.arena.stats.samples import USUAL_PART
from dsai.arena.stats.sprt import Sprt
from dsai.arena.storage.manifest import Manifest, describe
from dsai.arena.workers.pool import Workers, local_workers
from dsai.convert import Between
from dsai.engines.outside.options import EngineOption, Value, typed_value
from dsai.engines.outside.program import OutsideEngine
from dsai.engines.outside.python import PythonEngine
from dsai.errors import InputError, quoted, unknown_name
from dsai.files import owning, shown, user_path
from dsai.game.record import Record
from dsai.text import aligned, in_full, printable

FORMAT = 1
STEP_PAIRS = 16  # played between two changes of the options, however many jobs there are
# Both in units of an option's whole range. They shrink as the pairs go by.
_NUDGE = 0.2
_RATE = 0.2


class Parameter(NamedTuple):
    name: str
    start: float
    low: float
    high: float
    is_whole: bool

    def value(self, place: float, dither: float = 0.5) -> float:
        """At a place from 0 to 1 in the range. A random `dither` rounds up or down without bias."""
        value = self.low + min(max(place, 0), 1) * (self.high - self.low)
        if self.is_whole:
            return int(min(floor(value + dither), self.high))
        return min(max(round(value, 4 - floor(log10(self.high - self.low))), self.low), self.high)


@dataclass
class Progress:
    places: list[float]  # of each option in its range, from 0 to 1
    pairs: int = 0
    squares: float = 0  # the sum of the squared leads, whose size sets the scale of a step


@dataclass(kw_only=True)
class _Saved(Manifest):
    """tuning.json."""

    tuned: list[tuple[str, float, float, float, bool]]  # the parameters
    places: list[Annotated[float, Between(0, 1)]]
    pairs: Annotated[int, Between(0, 10**15)]
    squares: Annotated[float, Between(0, 10**15)]


class Tuned(NamedTuple):
    parameters: list[Parameter]
    options: dict[str, float]
    pairs: int
    proof: Results | None  # None if the options are where they started

    @property
    def is_proved(self) -> bool:
        return bool(self.proof and self.proof.trial and self.proof.trial.verdict == "H1")

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "options": self.options,
            "start": {each.name: each.start for each in self.parameters},
            "pairs": self.pairs,
            "proved": self.is_proved,
            "proof": self.proof and self.proof.to_dict(),
        }

    def __str__(self) -> str:
        rows = [["Option", "Range", "Start", "Tuned"]] + [
            [
                each.name,
                f"{in_full(each.low)} to {in_full(each.high)}",
                in_full(each.start),
                in_full(self.options[each.name]),
            ]
            for each in self.parameters
        ]
        parts = ["\n".join(aligned(rows, "<<"))]
        if not self.proof:
            return f"{parts[0]}\n\nAfter {self.pairs:,} pairs the options are where they started."
        flags = shlex.join(
            word for name, value in self.options.items() for word in ("--option", f"{name}={in_full(value)}")
        )
        verdict = f"The gain is proved: play with {flags}" if self.is_proved else "No gain is proved."
        return "\n\n".join([*parts, standings_text(self.proof.figures()), verdict])


def proof_folder(pairs: int) -> str:
    return f"proof-{pairs}"


def tune(
    event: Event,
    wanted: Sequence[str],
    proof: Sprt,
    proof_pairs: int,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = 1,
    progress: bool = False,
) -> Tuned:
    """`event` is a match of the engine against itself. `wanted` has each NAME or NAME=LOW..HIGH to tune."""
    check_run(out, jobs)
    if event.rules.players != 2:
        raise InputError("tuning needs a game for two players")
    # Checked now, not after hours of play.
    proving = replace(event, sprt=proof, pairs=convert.read(Pairs, proof_pairs, "--proof-pairs"))
    parameters, identities = _parameters(event, wanted), identify(event)
    folder = None if out is None else user_path(out).absolute()
    with ExitStack() as stack:
        if folder:
            stack.enter_context(owning(folder / "tuning.json"))
        tuner = _Tuner(event, identities, parameters, folder)
        with closing(local_workers(PairPlayer(tuner.event, identities), jobs, STEP_PAIRS)) as workers:
            tuner.run(workers, progress)
        options, pairs = tuner.options, tuner.progress.pairs
        if all(options[each.name] == each.start for each in parameters):
            return Tuned(parameters, options, pairs, None)
        entrant, start = event.entrants[0], {each.name: each.start for each in parameters}
        entrants = tuple(
            replace(entrant, name=name, options={**entrant.options, **values})
            for name, values in (("tuned", options), ("untuned", start))
        )
        seed = Random(f"proof {tuner.event.seed} {pairs}").randint(0, MAX_SEED)  # deals that it has not seen
        proving = replace(proving, entrants=entrants, seed=seed)
        results = run_event(proving, folder and folder / proof_folder(pairs), jobs, None, progress)
    return Tuned(parameters, options, pairs, results)


class _Tuner:
    def __init__(
        self, event: Event, identities: Sequence[Identity], parameters: list[Parameter], folder: Path | None
    ) -> None:
        self._parameters, self._file = parameters, folder and folder / "tuning.json"
        self.progress = Progress([(each.start - each.low) / (each.high - each.low) for each in parameters])
        saved = _Saved.load(self._file) if self._file and self._file.exists() else None
        self.event, self._manifest = describe(event, identities, saved)
        if saved and folder:
            found = saved.difference(self._manifest)
            if found or saved.tuned != parameters or len(saved.places) != len(parameters):
                found = found or "its options or their ranges are others"
                raise InputError(f"{shown(folder)} holds another tuning: {found}. Choose another folder")
            self.progress = Progress(saved.places, saved.pairs, saved.squares)

    @property
    def options(self) -> dict[str, float]:
        places = zip(self._parameters, self.progress.places, strict=True)
        return {each.name: each.value(place) for each, place in places}

    def run(self, workers: Workers[Pair, Played], shows_progress: bool) -> None:
        from tqdm import tqdm

        total, first = self.event.match_pairs, self.progress.pairs
        interval = 0.2 if sys.stderr.isatty() else 10
        with tqdm(
            total=total, initial=first, unit=" pairs", disable=not shows_progress, mininterval=interval
        ) as bar:
            while (done := self.progress.pairs) < total:
                self._step(workers, range(done + 1, done + STEP_PAIRS + 1))
                if self._file:
                    if done == first:
                        self._manifest.drop_what_play_changes(self.event)
                    state = vars(self._manifest) | vars(self.progress)
                    _Saved(tuned=list(self._parameters), **state).save(self._file)
                bar.set_postfix({name: in_full(value) for name, value in self.options.items()}, refresh=False)
                bar.update(min(STEP_PAIRS, total - done))

    def _step(self, workers: Workers[Pair, Played], numbers: range) -> None:
        state = self.progress
        signs, pairs = zip(*map(self._trial, numbers), strict=True)
        games = [pair for _, played in workers.play(iter(pairs)) for pair in played.outcomes]
        for pair, outcomes in zip(pairs, games, strict=True):
            _check_no_forfeit(pair, outcomes)
        leads = [fmean(game.score - USUAL_PART * game.luck for game in pair) - 0.5 for pair in games]
        state.pairs, state.squares = numbers[-1], state.squares + sum(lead * lead for lead in leads)
        if state.squares > 1e-9:
            rate = _RATE / sqrt(state.pairs + 4 * STEP_PAIRS) / sqrt(state.squares / state.pairs)
            for option, directions in enumerate(zip(*signs, strict=True)):
                pull = sum(lead * direction for lead, direction in zip(leads, directions, strict=True))
                state.places[option] = min(max(state.places[option] + rate * pull, 0), 1)

    def _trial(self, number: int) -> tuple[list[int], Pair]:
        """A pair, and which way it nudges each option for its first side."""
        random = Random(f"nudge {self.event.seed} {number}")
        signs = [random.choice((-1, 1)) for _ in self._parameters]
        sides: tuple[dict[str, Value], ...] = ({}, {})
        for each, place, sign in zip(self._parameters, self.progress.places, signs, strict=True):
            least = 0.5 / (each.high - each.low) if each.is_whole else 0
            nudge = max(_NUDGE / (1 + number / 100) ** 0.101, least)
            dither = random.random()
            for options, way in zip(sides, (sign, -sign), strict=True):
                options[each.name] = each.value(place + way * nudge, dither)
        return signs, Pair(Match(1, 1, (0, 1), number), number, sides)


def _check_no_forfeit(pair: Pair, outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        if outcome.forfeiter is not None:
            game = Record.parse(outcome.line)
            options = ", ".join(f"{name}={value}" for name, value in pair.options[outcome.forfeiter].items())
            lines = [
                f"the engine forfeited a game with {options}: {game.extra['reason']}",
                *forfeit_details(game),
            ]
            raise InputError("\n  ".join(map(printable, lines)))


def _parameters(event: Event, wanted: Sequence[str]) -> list[Parameter]:
    entrant = event.entrants[0]
    with make_engine(event, entrant) as engine:
        if not isinstance(engine, PythonEngine | OutsideEngine):
            raise InputError("only an exec: or py: engine has options to tune")
        numeric = {
            name: each
            for name, each in engine.options.items()
            if each.is_numeric and name not in ("seed", "multipv")
        }
    wanted = wanted or [name for name, option in numeric.items() if isfinite(option.high - option.low)]
    if not wanted:
        raise InputError("the engine declares no number with a range: name one, as in depth=1..9")
    parameters = {}
    for name, _, span in (text.partition("=") for text in wanted):
        if name not in numeric:
            raise unknown_name("numeric option", name, numeric)
        parameters[name] = _parameter(numeric[name], span, entrant.options.get(name, numeric[name].default))
    return list(parameters.values())


def _parameter(option: EngineOption, span: str, start: Value | None) -> Parameter:
    name = quoted(option.name)
    match [typed_value(end) for end in span.split("..")] if span else [option.low, option.high]:
        case [int() | float() as low, int() | float() as high] if low < high and isfinite(high - low):
            option.check(low)
            option.check(high)
        case _:
            raise InputError(f"the option {name} needs a range from low to high, as in {option.name}=0..10")
    start = typed_value(start) if isinstance(start, str) else start
    if not isinstance(start, int | float) or not low <= start <= high:
        raise InputError(
            f"the option {name} needs a start from {in_full(low)} to {in_full(high)}: give one with --option"
        )
    is_whole = option.kind == "spin" and isinstance(low, int) and isinstance(high, int)
    return Parameter(option.name, start, low, high, is_whole)
