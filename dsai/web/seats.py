"""Who sits at the table. The page can name a level and nothing else, so no request can start a program."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from dsai.engines.levels import LEVELS, Level
from dsai.errors import unknown_name

MAX_NAME = 40
_LEVELS = {level.name: level for level in LEVELS}

Aid = Literal["hints", "undo", "tutor", "retry"]
Pace = Annotated[float, Field(ge=0.01, le=30)]  # seconds a move


class Seat(BaseModel):
    """A computer of some level, or else a person, who may have a name."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    level: str | None = None
    name: str = Field(default="", max_length=MAX_NAME)

    @field_validator("level")
    @classmethod
    def _is_a_level(cls, name: str | None) -> str | None:
        if name is not None and name not in _LEVELS:
            raise unknown_name("level", name, _LEVELS)
        return name

    @property
    def computer(self) -> Level | None:
        return _LEVELS[self.level] if self.level else None


def shown_names(seats: list[Seat]) -> list[str]:
    """What the page calls each seat."""
    unnamed = "You" if sum(not seat.level for seat in seats) == 1 else ""
    return _told_apart([s.computer.title if s.computer else s.name.strip() or unnamed for s in seats])


def recorded_names(seats: list[Seat]) -> list[str]:
    return [seat.level or (f"human:{seat.name}" if seat.name else "human") for seat in seats]


def titles_of(players: Sequence[str]) -> list[str]:
    """What the page calls the players of a record."""

    def title(player: str) -> str:
        if player in _LEVELS:
            return _LEVELS[player].title
        return "Human" if player == "human" else player.removeprefix("human:").strip()[:MAX_NAME]

    return _told_apart([title(player) for player in players])


def _told_apart(names: list[str]) -> list[str]:
    """A name that is missing, or equal to another, gets its seat's number."""
    names = [name or "Player" for name in names]
    return [
        f"{name} {number}" if names.count(name) > 1 or name == "Player" else name
        for number, name in enumerate(names, 1)
    ]
