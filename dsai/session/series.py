"""A series: games until someone has won so many. Each game's record holds it under the key `series`."""

from dataclasses import dataclass, field, replace
from secrets import token_hex
from typing import Annotated

from dsai import convert
from dsai.errors import InputError
from dsai.game.record import Record
from dsai.game.rules import Rules

MOST_WINS = 25


@dataclass(frozen=True)
class Series:
    target: int  # the wins that take it
    earlier: list[int]  # each seat's wins before this game
    game: Annotated[int, convert.Between(1, 999_999)] = 1
    id: str = field(default_factory=lambda: token_hex(6))

    def __post_init__(self) -> None:
        if not 1 <= self.target <= MOST_WINS:
            raise InputError(f"a series is played to between 1 and {MOST_WINS} wins")

    @staticmethod
    def start(target: int | None, rules: Rules) -> "Series | None":
        return None if target is None else Series(target, [0] * rules.players)

    @staticmethod
    def of(record: Record) -> "Series | None":
        """None also where another program has put something else under that key."""
        try:
            series = convert.read(Series, record.extra.get("series"), stored=True)
        except InputError:
            return None
        return series if len(series.earlier) == record.rules.players else None

    def wins(self, winners: tuple[int, ...]) -> list[int]:
        """With this game's result. A shared win counts for nobody."""
        return [count + (winners == (seat,)) for seat, count in enumerate(self.earlier, 1)]

    def champions(self, winners: tuple[int, ...]) -> list[int]:
        return [seat for seat, count in enumerate(self.wins(winners), 1) if count >= self.target]

    def after(self, winners: tuple[int, ...], rules: Rules) -> "Series":
        """As the next game has it."""
        wins = [self.wins(winners)[seat - 1] for seat in seat_order(rules)]
        return replace(self, earlier=wins, game=self.game + 1)


def seat_order(rules: Rules) -> list[int]:
    """A game's seats as they sit in the next. With one deck seat 1 always starts, so everyone moves up."""
    return [*rules.seats[1:], 1] if rules.mode == "one-deck" else list(rules.seats)
