"""How well someone plays over many games, and what costs them most."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from math import log
from pathlib import Path
from typing import Annotated, NamedTuple, Self, TypedDict

from dsai.coach.judge import rounded
from dsai.coach.judgments import Judgment
from dsai.coach.themes import THEMES
from dsai.coach.verdicts import ERRORS, GRADES
from dsai.convert import Between
from dsai.engines.levels import LEVELS, Level
from dsai.errors import unknown_name
from dsai.game.record import Record
from dsai.text import printable

FORMAT = 1
LOSSES = Path(__file__).with_name("losses.json")  # written by `python -m dsai.bench.losses`
OTHER = "other"  # the theme of an error that has no simple reason
_GAMES_TO_OUTGROW = 3


class NamedLevelJson(TypedDict):
    name: str
    title: str


class ThemeLossJson(TypedDict):
    theme: str
    title: str
    loss: Annotated[float, "a game"]


class PlayJson(TypedDict):
    games: int
    decisions: int
    total_loss: float
    mean_loss: float | None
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


class Loss(NamedTuple):
    mean: float  # a decision
    error: float  # half the width of a 95% interval


@cache
def level_losses() -> dict[str, Loss]:
    """The last level outsearches the judge, so it is given half the loss of the one before."""
    stored = json.loads(LOSSES.read_text(encoding="utf-8"))["levels"]
    losses = {name: Loss(*figures) for name, figures in stored.items()}
    return losses | {LEVELS[-1].name: Loss(losses[LEVELS[-2].name].mean / 2, 0)}


@dataclass(frozen=True)
class Study:
    """The sum of one player's decisions in one game."""

    opponent: str = ""  # the level that they played against, if they did, and with no help
    started: str = ""
    decisions: Annotated[int, Between(0, 10**6)] = 0
    loss: Annotated[float, Between(0, 10**6)] = 0
    grades: dict[str, int] = field(default_factory=dict)
    themes: dict[str, float] = field(default_factory=dict)  # what the errors of each cost

    @classmethod
    def of(cls, judgments: Sequence[Judgment], opponent: str = "", started: str = "") -> Self:
        themes: dict[str, float] = defaultdict(float)
        for each in judgments:
            if each.grade in ERRORS:
                themes[each.theme or OTHER] += each.cost
        loss, grades = sum(each.cost for each in judgments), Counter[str](each.grade for each in judgments)
        return cls(opponent, started, len(judgments), loss, dict(grades), dict(themes))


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


def matching_level(mean_loss: float) -> Level:
    """The level whose own loss is nearest, by ratio."""
    return min(LEVELS, key=lambda level: abs(log(max(mean_loss, 1e-6) / level_losses()[level.name].mean)))


def likeness(mean_loss: float) -> str:
    """The same in words, with every level that the measurement cannot tell from that one."""
    losses = level_losses()
    if mean_loss > max(loss.mean + loss.error for loss in losses.values()):
        return "more than any level loses"
    nearest = losses[matching_level(mean_loss).name]
    first, *others = (each for each in LEVELS if abs(losses[each.name].mean - nearest.mean) <= nearest.error)
    return f"about the level of {first.title}" + (f" to {others[-1].title}" if others else "")


def summed(studies: Sequence[Study]) -> PlayJson:
    """As JSON. Losses are in winning chance, 0 to 1, and the costliest theme comes first."""
    decisions, loss = sum(study.decisions for study in studies), sum(study.loss for study in studies)
    themes, grades = Counter[str](), Counter[str]()
    for study in studies:
        themes.update(study.themes)
        grades.update(study.grades)
    level = matching_level(loss / decisions) if decisions else None
    return {
        "games": len(studies),
        "decisions": decisions,
        "total_loss": round(loss, 4),
        "mean_loss": rounded(loss / decisions) if decisions else None,
        "level": _named(level) if level else None,
        "likeness": likeness(loss / decisions) if level else None,
        "grades": {grade: grades[grade] for grade in GRADES},
        "themes": [
            {
                "theme": theme,
                "title": THEMES.get(theme, "No simple reason"),
                "loss": round(cost / len(studies), 4),
            }
            for theme, cost in themes.most_common()
        ],
    }


def next_level(studies: Sequence[Study]) -> NamedLevelJson | None:
    """The level above the last opponent, once several games against it show the better player."""
    names = [level.name for level in LEVELS]
    opponent = next((study.opponent for study in reversed(studies) if study.opponent in names), names[-1])
    games = [study for study in studies if study.opponent == opponent and study.decisions]
    if opponent == names[-1] or len(games) < _GAMES_TO_OUTGROW:
        return None
    mean_loss = sum(game.loss for game in games) / sum(game.decisions for game in games)
    theirs = level_losses()[opponent]
    return _named(LEVELS[names.index(opponent) + 1]) if mean_loss < theirs.mean - theirs.error else None


def _named(level: Level) -> NamedLevelJson:
    return {"name": level.name, "title": level.title}
