"""How well someone plays over many games, and what costs them most."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Self, TypedDict

from dsai.coach.judge import rounded
from dsai.coach.judgments import Judgment
from dsai.coach.rating import Rating
from dsai.coach.themes import ADVICE, THEMES
from dsai.coach.verdicts import ERRORS, GRADES
from dsai.convert import Between
from dsai.engines.levels import LEVELS, Level
from dsai.errors import unknown_name
from dsai.game.record import Record
from dsai.text import printable

OTHER = "other"  # the theme of an error that has no simple reason


class NamedLevelJson(TypedDict):
    name: str
    title: str
    rating: int


class ThemeLossJson(TypedDict):
    theme: str
    title: str
    loss: Annotated[float, "a game"]
    advice: str | None


class RatingJson(TypedDict):
    value: int
    low: int
    high: int
    games: int


class PlayJson(TypedDict):
    games: int
    decisions: int
    total_loss: float
    mean_loss: float | None
    rating: RatingJson | None
    level: NamedLevelJson | None
    likeness: str | None
    grades: dict[str, int]
    themes: list[ThemeLossJson]


class GameLossJson(TypedDict):
    started: str
    loss: Annotated[float, "a decision"]


class ProgressJson(TypedDict):
    games: list[GameLossJson]
    recent: PlayJson
    next_level: NamedLevelJson | None
    mistakes: int


@dataclass(frozen=True)
class Study:
    """The sum of one player's decisions in one game."""

    started: str = ""
    decisions: Annotated[int, Between(0, 10**6)] = 0
    loss: Annotated[float, Between(0, 10**6)] = 0
    grades: dict[str, int] = field(default_factory=dict)
    themes: dict[str, float] = field(default_factory=dict)  # what the errors of each cost

    @classmethod
    def of(cls, judgments: Sequence[Judgment], started: str = "") -> Self:
        themes: dict[str, float] = defaultdict(float)
        for each in judgments:
            if each.grade in ERRORS:
                themes[each.theme or OTHER] += each.cost
        loss, grades = sum(each.cost for each in judgments), Counter[str](each.grade for each in judgments)
        return cls(started, len(judgments), loss, dict(grades), dict(themes))


def seats_of(records: Sequence[Record], player: str | None) -> list[tuple[int, int, str]]:
    """The game's index, seat and name wherever a player sits: anyone for None. Raises InputError."""
    seats = [
        (n, seat, name) for n, record in enumerate(records) for seat, name in enumerate(record.players, 1)
    ]
    if player is None:
        return seats
    wanted = player.strip().lower()
    named = [each for each in seats if wanted in (each[2].lower(), each[2].lower().removeprefix("human:"))]
    if found := named or [(n, seat, f"seat {seat}") for n, seat, _ in seats if str(seat) == wanted]:
        return found
    raise unknown_name("player", player, sorted({printable(name[:60]) for *_, name in seats})[:20])


def summed(studies: Sequence[Study], rating: Rating | None) -> PlayJson:
    """As JSON. Losses are in winning chance, 0 to 1, and the costliest theme comes first."""
    decisions, loss = sum(study.decisions for study in studies), sum(study.loss for study in studies)
    themes, grades = Counter[str](), Counter[str]()
    for study in studies:
        themes.update(study.themes)
        grades.update(study.grades)
    return {
        "games": len(studies),
        "decisions": decisions,
        "total_loss": round(loss, 4),
        "mean_loss": rounded(loss / decisions) if decisions else None,
        "rating": RatingJson(value=rating.value, low=rating.low, high=rating.high, games=rating.games)
        if rating
        else None,
        "level": named(min(LEVELS, key=lambda level: abs(level.rating - rating.value))) if rating else None,
        "likeness": str(rating) if rating else None,
        "grades": {grade: grades[grade] for grade in GRADES},
        "themes": [
            {
                "theme": theme,
                "title": THEMES.get(theme, "No simple reason"),
                "loss": round(cost / len(studies), 4),
                "advice": ADVICE.get(theme),
            }
            for theme, cost in themes.most_common()
        ],
    }


def next_level(rating: Rating | None) -> NamedLevelJson | None:
    """The weakest level that is stronger than the player."""
    return next((named(level) for level in LEVELS if rating and level.rating > rating.value), None)


def named(level: Level) -> NamedLevelJson:
    return {"name": level.name, "title": level.title, "rating": level.rating}
