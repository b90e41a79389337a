"""Who sits where, and what each is called."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypedDict

from dsai import convert
from dsai.engines.base import Limits
from dsai.engines.levels import HIGHEST, LEVELS, LOWEST, RATED, Level, level_named
from dsai.engines.spec import kind_of, runs_code
from dsai.errors import InputError, unknown_name
from dsai.game.rules import Rules

HUMAN = "human"
DSAI = "dsai"  # in the record of a followed game, the seat whose moves the judge chooses
MAX_NAME = 40
THINKING = Limits(ms=300)  # for an engine whose spec sets no limit


class SeatJson(TypedDict, total=False):
    level: str | None
    name: str


@dataclass(frozen=True)
class Seat:
    player: str = HUMAN  # as a record names them
    is_computer: bool = False

    @classmethod
    def of(cls, player: str) -> Self:
        """From `human`, `human:NAME` or an engine's spec."""
        return cls(player, kind_of(player) != HUMAN)

    @classmethod
    def from_json(cls, data: object) -> Self:
        """A request can name a level and no other engine, so it cannot start a program."""
        form = convert.read(SeatJson, data)
        if len(name := form.get("name", "")) > MAX_NAME or name != name.encode(errors="ignore").decode():
            raise InputError(f"a name is text of at most {MAX_NAME} characters")
        if (level := form.get("level")) is None:
            return cls(f"{HUMAN}:{name}" if name else HUMAN)
        if level_named(level):
            return cls(level, is_computer=True)
        if level.startswith(RATED):
            raise InputError(f"a level's rating is a whole number from {LOWEST} to {HIGHEST}")
        raise unknown_name("level", level, [each.name for each in LEVELS])

    @property
    def level(self) -> Level | None:
        return level_named(self.player) if self.is_computer else None

    def to_json(self) -> SeatJson:
        if self.is_computer:
            return {"level": self.player, "name": ""}
        return {"level": None, "name": self.player.partition(":")[2]}


convert.register(Seat, Seat.from_json, Seat.to_json, form=dict)


def at_real_table(players: Sequence[str], rules: Rules) -> list[Seat]:
    """The terminal's records name their people freely."""
    return [Seat(player, player == DSAI and rules.mode != "race") for player in players]


def names_of(seats: Sequence[Seat]) -> list[str]:
    alone = sum(not seat.is_computer for seat in seats) == 1
    players = ["Engine" if seat.is_computer and runs_code(seat.player) else seat.player for seat in seats]
    return titles_of(players, unnamed="You" if alone else "")


def titles_of(players: Sequence[str], unnamed: str = "Human") -> list[str]:
    """What to call the players of a record. A name that is missing, or is another's too, is marked."""

    def title(player: str) -> str:
        if kind_of(player) != HUMAN:
            return level.title if (level := level_named(player)) else player.strip()
        return player.partition(":")[2].strip() if ":" in player else unnamed

    names = [title(player)[:MAX_NAME] or "Player" for player in players]

    def distinct(number: int, name: str) -> str:
        if names.count(name) == 1 and name != "Player":
            return name
        is_level = level_named(players[number - 1])  # a number would be taken for its strength
        return f"{name} {'ABCD'[names[: number - 1].count(name)] if is_level else number}"

    return [distinct(number, name) for number, name in enumerate(names, 1)]


def whose(name: str) -> str:
    return "your" if name == "You" else f"{name}'s"
