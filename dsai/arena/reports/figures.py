"""An event's figures, under the names that docs/tournaments.md gives them. None stands for not defined."""

from dataclasses import asdict, dataclass
from typing import Any

from dsai.arena.stats.sprt import Verdict

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class EventFigures:
    name: str
    format: str
    rules: str
    seed: int | None
    openings: str | None
    even_score: float
    anchor: str | None
    ms: float | None  # these two as they were asked for; each engine has those that it kept to
    nodes: int | None
    clock: float | None
    increment: float


@dataclass(frozen=True, kw_only=True)
class MatchFigures:
    """From the side of the first engine."""

    first: str
    second: str
    games: int
    pairs: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    opponent_forfeits: int
    score: float
    score_error: float | None
    los: float | None
    elo: float | None
    elo_error: float | None
    normalized_elo: float | None
    normalized_elo_error: float | None
    pentanomial: list[int] | None
    adjusted_score: float | None
    adjusted_score_error: float | None
    adjusted_elo: float | None
    adjusted_elo_error: float | None
    variance_ratio: float | None
    mean_turns: float


@dataclass(kw_only=True)
class EngineFigures:
    rank: int = 0
    name: str
    spec: str
    version: str | None
    weights: str | None
    ms: float | None
    nodes: int | None
    depth: int | None
    points: float | None
    rating: float | None
    rating_error: float | None
    score: float | None
    score_error: float | None
    adjusted_score: float | None
    adjusted_score_error: float | None
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    decisions: int
    mean_ms: float | None
    p95_ms: float | None


@dataclass(frozen=True, kw_only=True)
class SprtFigures:
    elo0: float
    elo1: float
    alpha: float
    beta: float
    model: str
    adjusted: bool
    lower: float
    upper: float
    llr: float
    verdict: Verdict | None


@dataclass(frozen=True)
class RoundFigures:
    round: int
    first: str
    second: str
    games: int
    score: float


@dataclass(frozen=True, kw_only=True)
class Figures:
    games: int
    forfeits: int
    mean_turns: float
    sprt: SprtFigures | None
    event: EventFigures
    engines: list[EngineFigures]  # in the order of entry
    matches: list[MatchFigures]
    rounds: list[RoundFigures]

    @property
    def match(self) -> MatchFigures | None:
        """None for a tournament."""
        return self.matches[0] if self.event.format == "match" else None

    @property
    def ranked(self) -> list[EngineFigures]:
        return sorted(self.engines, key=lambda engine: engine.rank)

    def to_dict(self) -> dict[str, Any]:
        """A lone match has its figures at the top."""
        return {"format": FORMAT, **asdict(self), **(asdict(self.match) if self.match else {})}
