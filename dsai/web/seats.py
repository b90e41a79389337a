"""Who sits at the table. The page can name a level and nothing else, so no request can start a program."""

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
    """What the page calls each seat. Equal names get their seat's number."""
    alone = sum(not seat.level for seat in seats) == 1
    names = [
        seat.computer.title if seat.computer else seat.name.strip() or ("You" if alone else "Player")
        for seat in seats
    ]
    return [
        f"{name} {number}" if names.count(name) > 1 or name == "Player" else name
        for number, name in enumerate(names, 1)
    ]


def recorded_names(seats: list[Seat]) -> list[str]:
    return [seat.level or (f"human:{seat.name}" if seat.name else "human") for seat in seats]


def title_of(player: str) -> str:
    """What the page calls a player of a record."""
    if player in _LEVELS:
        return _LEVELS[player].title
    return "Human" if player == "human" else player.removeprefix("human:")[:MAX_NAME]
