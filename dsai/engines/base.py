"""The one interface that every engine has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Self

from dsai.arguments import expect
from dsai.engines.stream import AnalysisStream
from dsai.errors import InputError, quoted
from dsai.game.cards import Move
from dsai.game.position import Position, check_position
from dsai.version import VERSION


@dataclass(frozen=True)
class Limits:
    """What the caller allows for one decision. Limits in an engine's own spec come first."""

    ms: float | None = None
    nodes: int | None = None
    depth: int | None = None
    clock_ms: float | None = None  # time left for the whole game
    increment_ms: float = 0
    early: bool = False  # whether to answer sooner, once more search is unlikely to change the move

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if limit is not None and (not isinstance(limit, Real) or limit != limit):
                raise InputError(f"the limit {name} must be a number, not {quoted(limit)}")


NO_LIMITS = Limits()


def check_request(position: Position, limits: Limits) -> None:
    """Raises InputError unless an engine can be asked this."""
    check_position(position)
    expect(limits, Limits, "a dsai.Limits, such as Limits(ms=10)")
    if position.board.ending or position.board.due:
        cause = "the game is over" if position.ending else "a turned card has yet to be named"
        raise InputError(f"there is no move to choose: {cause}")


class Engine(ABC):
    """A player. It is only ever shown positions, so it cannot see a hidden card."""

    @abstractmethod
    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        """One legal move, not a whole turn."""

    def new_game(self, seed: int | None = None) -> None:  # noqa: B027
        """Forget everything. A seed, 0 to 2^64 - 1, takes the place of chance in this game."""

    def stop(self) -> None:  # noqa: B027
        """From another thread: make a running `choose` return at once."""

    def close(self) -> None:  # noqa: B027
        """Release whatever the engine holds."""

    @property
    def identity(self) -> dict[str, str]:
        """What tells this engine from other builds of it: `version`, and `weights` where it has any."""
        return {"version": VERSION}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@dataclass(frozen=True)
class Candidate:
    """What a search found out about one choice."""

    plan: tuple[Move, ...]  # the move, and after it the move that it prepares, if it does
    win: float  # the mover's expected result, 0 to 1
    error: float  # half the width of a 95% interval for what a far longer search would make of `win`
    margin: float | None  # the expected lead in cards at the end
    exact: bool = False  # whether `win` is proved
    line: tuple[Move, ...] = ()  # the play that the search expects, from the plan to the next unknown card
    gap_error: float | None = None  # as `error`, for the gap to the best candidate

    @property
    def move(self) -> Move:
        return self.plan[0]


@dataclass(frozen=True)
class Analysis:
    candidates: tuple[Candidate, ...]  # best first; two may start with the same move
    nodes: int
    depth: int
    seconds: float


class Searcher(Engine):
    """An engine that can also say what each move is worth."""

    last_analysis: Analysis | None = None  # behind the move that `choose` gave last, if it searched
    goes_on = False  # whether `deepen` builds on the search before

    @abstractmethod
    def analyse(self, position: Position, limits: Limits = NO_LIMITS) -> Analysis:
        """Value every plan of the position, a lone one too. Raises InputError if there is no move."""

    def analysis(self, position: Position, limits: Limits = NO_LIMITS) -> AnalysisStream:
        """The same as a stream, which without limits goes on until it is stopped."""
        check_request(position, limits)
        return AnalysisStream(self, position, limits)

    def deepen(self, position: Position, before: Analysis | None, limits: Limits) -> Analysis:
        """A step of such a stream. The nodes count from its start, and the time from now."""
        return self.analyse(position, limits)
