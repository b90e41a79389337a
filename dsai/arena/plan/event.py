"""What is to be played: the entrants, the format, the rules and the limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from dsai.arena.plan.openings import Book, Opening
from dsai.arena.stats.sprt import Sprt
from dsai.convert import Between
from dsai.engines.base import Limits
from dsai.engines.spec import kind_of, runs_code
from dsai.errors import InputError, quoted, unknown_name
from dsai.game.rules import STANDARD, Rules
from dsai.text import printable

MAX_ENTRANTS = 100
MAX_PAIRS = 10**9
MAX_SEED = 2**53 - 1
MAX_NAME = 200
DEFAULT_PAIRS = 100
QUICK_POLICIES = {"greedy", "book"}  # whose games can be played wholly in the core

Pairs = Annotated[int, Between(1, MAX_PAIRS)]
Seed = Annotated[int, Between(0, MAX_SEED)]
Timeout = Annotated[float, Between(0.01, 86_400)]
_Ms = Annotated[float, Between(0.001, 86_400_000)]
_Nodes = Annotated[int, Between(1, 10**15)]


@dataclass(frozen=True, kw_only=True)
class EngineSettings:
    """The keys of an engine in an event file, besides its spec."""

    name: str = ""
    ms: _Ms | None = None  # these two take the place of the event's limits
    nodes: _Nodes | None = None
    pace: Annotated[float, Between(0.001, 60)] = 1  # seconds a move in a race
    pairs: Pairs | None = None  # for an opponent in a gauntlet
    options: Mapping[str, str | float | bool] = field(default_factory=dict)  # for an engine of one's own


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The settings that decide which games are played, and how. A folder holds an event to them."""

    format: Literal["round-robin", "gauntlet", "swiss", "knockout"] = "round-robin"
    rules: Rules = STANDARD
    pairs: Pairs | None = None  # deals in each match
    rounds: Annotated[int, Between(1, MAX_ENTRANTS)] | None = None  # of a Swiss
    seed: Seed | None = None  # None until the runner has found or drawn one
    ms: _Ms | None = None
    nodes: _Nodes | None = None
    clock: Annotated[float, Between(0.001, 86_400)] | None = None  # seconds for each player's whole game
    increment: Annotated[float, Between(0, 86_400)] = 0  # seconds for each move that is progress or `end`
    restart: bool = False  # start outside engines afresh for each game


@dataclass(frozen=True, kw_only=True)
class Settings(Terms):
    """The keys of an event file, besides its engines."""

    name: str = ""
    timeout: Timeout | None = None  # seconds that an outside engine may be late
    sprt: Sprt | None = None
    anchor: str | None = None  # the entrant whose rating is 0
    luck: bool | None = None  # whether to measure it; None leaves that to `measures_luck`
    evals: bool = False  # keep each move's evaluation and time in its record
    openings: str | None = None  # the file of positions from which pairs start
    log: str | None = None  # the file that keeps the protocol's lines


@dataclass(frozen=True, kw_only=True)
class Entrant(EngineSettings):
    """One engine of an event. Raises InputError for settings that do not go together."""

    engine: Any  # a spec, or a class or object that has `choose`

    def __post_init__(self) -> None:
        if not isinstance(self.engine, str) and not callable(getattr(self.engine, "choose", None)):
            raise InputError(
                f"an engine is a spec, or has a `choose` method: {quoted(self.engine)} is neither"
            )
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


@dataclass(frozen=True, kw_only=True)
class Event(Settings):
    """A match is a gauntlet of two. Raises InputError for settings that do not go together."""

    entrants: tuple[Entrant, ...]
    book: Book | None = None
    starts: tuple[Opening, ...] = ()  # the positions of that book
    directory: Path | None = None  # where relative paths in specs start
    is_resumed: bool = False  # if so, its specs are stored ones, which may have settings of no effect

    def __post_init__(self) -> None:
        count = len(self.entrants)
        if not 2 <= count <= MAX_ENTRANTS:
            raise InputError(f"an event needs 2 to {MAX_ENTRANTS} engines, not {count}")
        if (self.rounds or 0) > (most := count - 1 + count % 2):
            raise InputError(f"rounds must be at most {most} for {count} engines, not {self.rounds}")
        if self.anchor not in (None, *self.labels):
            raise unknown_name("anchor", str(self.anchor), self.labels)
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

    def limits(self, entrant: Entrant, clock_ms: float | None = None) -> Limits:
        """What an engine is asked to keep to in one decision."""
        own = entrant if entrant.ms or entrant.nodes else self
        return Limits(own.ms, own.nodes, clock_ms=clock_ms, increment_ms=1000 * self.increment)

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
