"""What is to be played: the entrants, the format, the rules and the limits."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from dsai.arena.checks import (
    check_choice,
    check_limits,
    check_number,
    check_switch,
    check_text,
    check_timeout,
)
from dsai.arena.stats.sprt import Sprt
from dsai.engines.spec import kind_of, runs_code
from dsai.errors import InputError, quoted
from dsai.game.rules import STANDARD, Rules
from dsai.text import printable

FORMATS = ("round-robin", "gauntlet", "swiss", "knockout")
MAX_ENTRANTS = 100
MAX_PAIRS = 10**9
MAX_SEED = 2**53 - 1
MAX_NAME = 200
DEFAULT_PAIRS = 100
QUICK_POLICIES = {"greedy", "book"}  # whose games can be played wholly in the core


@dataclass(frozen=True)
class Entrant:
    """One engine of an event. Raises InputError for an unusable setting."""

    engine: Any  # a spec, or a class or object that has `choose`
    name: str = ""
    ms: float | None = None  # these two take the place of the event's limits
    nodes: int | None = None
    pace: float = 1  # seconds a move in a race
    pairs: int | None = None  # for an opponent in a gauntlet
    options: Mapping[str, str | float | bool] = field(default_factory=dict)  # for an engine of one's own

    def __post_init__(self) -> None:
        if not isinstance(self.engine, str) and not callable(getattr(self.engine, "choose", None)):
            raise InputError(
                f"an engine is a spec, or has a `choose` method: {quoted(self.engine)} is neither"
            )
        check_text("name", self.name)
        check_limits(self.ms, self.nodes)
        check_number("pace", self.pace, 0.001, 60)
        check_number("pairs", self.pairs, 1, MAX_PAIRS, whole=True)
        if not isinstance(self.options, Mapping):
            raise InputError('options must be a table, as in options = { style = "bold" }')
        for option, value in self.options.items():
            if not isinstance(value, str | int | float):
                raise InputError(f"the option {quoted(option)} must be text, a number, true or false")
        if self.options and (self.is_built_in or not isinstance(self.engine, str | type)):
            raise InputError(
                "only an exec: engine has options, or a Python class; others take settings in their spec"
            )

    @property
    def spec(self) -> str:
        """For a Python engine, the name of its class."""
        if isinstance(self.engine, str):
            return self.engine.strip()
        return (self.engine if isinstance(self.engine, type) else type(self.engine)).__name__

    @property
    def is_outside(self) -> bool:
        return isinstance(self.engine, str) and kind_of(self.engine) == "exec"

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.engine, str) and not runs_code(self.engine)

    @cached_property
    def title(self) -> str:
        """The name in records. It has nothing that a terminal would act on."""
        text = printable(self.name.strip() or self.spec)
        half = MAX_NAME // 2
        return text if len(text) <= MAX_NAME else f"{text[: half - 1]}…{text[-half:]}"


@dataclass(frozen=True)
class Event:
    """A match is a gauntlet of two. Raises InputError for settings that do not go together."""

    entrants: tuple[Entrant, ...]
    name: str = ""
    format: str = "round-robin"
    rules: Rules = STANDARD
    pairs: int | None = None  # deals in each match
    rounds: int | None = None  # of a Swiss
    seed: int | None = None  # None until the runner has found or drawn one
    ms: float | None = None
    nodes: int | None = None
    clock: float | None = None  # seconds for each player's whole game
    increment: float = 0  # seconds more for each move that is progress or `end`
    timeout: float | None = None  # seconds that an outside engine may be late
    restart: bool = False  # start outside engines afresh for each game
    sprt: Sprt | None = None
    anchor: str | None = None  # the entrant whose rating is 0
    luck: bool | None = None  # whether to measure it; None leaves that to `measures_luck`
    evals: bool = False  # keep each move's evaluation and time in its record
    log: str | os.PathLike[str] | None = None  # the file that keeps the protocol's lines
    directory: Path | None = None  # where relative paths in specs start

    def __post_init__(self) -> None:
        count = len(self.entrants)
        if not 2 <= count <= MAX_ENTRANTS:
            raise InputError(f"an event needs 2 to {MAX_ENTRANTS} engines, not {count}")
        check_text("name", self.name)
        check_choice("format", self.format, FORMATS)
        check_number("pairs", self.pairs, 1, MAX_PAIRS, whole=True)
        check_number("rounds", self.rounds, 1, count - 1 + count % 2, whole=True)
        check_number("seed", self.seed, 0, MAX_SEED, whole=True)
        check_limits(self.ms, self.nodes)
        check_number("clock", self.clock, 0.001, 86_400)
        check_number("increment", self.increment, 0, 86_400)
        check_timeout(self.timeout)
        for name in ("restart", "luck", "evals"):
            check_switch(name, getattr(self, name))
        if not isinstance(self.log, os.PathLike | None):
            check_text("log", self.log)
        if self.anchor is not None:
            check_choice("anchor", self.anchor, self.labels)
        self._check_combinations()

    def _check_combinations(self) -> None:
        if self.increment and self.clock is None:
            raise InputError("an increment needs a clock")
        if self.rounds is not None and self.format != "swiss":
            raise InputError("only a Swiss has `rounds`; `pairs` sets the length of each match")
        if self.rules.mode != "race" and any(entrant.pace != 1 for entrant in self.entrants):
            raise InputError("a pace applies only to mode=race")
        without_own_pairs = self.entrants[:1] if self.format == "gauntlet" else self.entrants
        if any(entrant.pairs is not None for entrant in without_own_pairs):
            raise InputError("only the opponents in a gauntlet can have their own `pairs`")
        if self.sprt and not (self.is_match and self.rules.players == 2):
            raise InputError("an SPRT needs a match of two engines, in a game for two players")
        if self.sprt and self.sprt.adjusted and self.luck is False:
            raise InputError("an SPRT of the adjusted score needs the luck to be measured")

    @cached_property
    def measures_luck(self) -> bool:
        """Among `greedy` and `book` alone, more games are a quicker way to a sure result."""
        if self.luck is not None or (self.sprt and self.sprt.adjusted):
            return self.luck is not False
        return not all(each.is_built_in and kind_of(each.spec) in QUICK_POLICIES for each in self.entrants)

    @property
    def has_rounds(self) -> bool:
        """Whether who meets whom depends on earlier results."""
        return self.format in ("swiss", "knockout")

    @property
    def is_match(self) -> bool:
        return len(self.entrants) == 2 and not self.has_rounds

    @property
    def match_pairs(self) -> int:
        return self.pairs or (MAX_PAIRS if self.sprt else DEFAULT_PAIRS)

    @cached_property
    def labels(self) -> list[str]:
        """The entrants' titles, numbered where they are alike."""
        labels: list[str] = []
        for entrant in self.entrants:
            label, copy = entrant.title, 1
            while label in labels:
                copy += 1
                label = f"{entrant.title} ({copy})"
            labels.append(label)
        return labels

    @cached_property
    def seatings(self) -> list[tuple[int, ...]]:
        """For each game of a deal, the side in each seat: 0 for a match's first engine, 1 for its second.

        The first sits alone in each seat in turn. With three or four players that is no even contest, so
        except in a gauntlet the second then does the same.
        """
        seats = range(self.rules.players)
        lone_sides = (0,) if self.rules.players == 2 or self.format == "gauntlet" else (0, 1)
        return [
            tuple(side if seat == lone else 1 - side for seat in seats)
            for side in lone_sides
            for lone in seats
        ]

    @property
    def origin(self) -> str | None:
        """The entrant whose rating is 0. None stands for the pool's mean."""
        return self.anchor or (self.labels[1] if self.is_match else None)

    @property
    def even_score(self) -> float:
        """What the first engine of a match scores against its equal."""
        return 1 / self.rules.players if self.format == "gauntlet" else 0.5
