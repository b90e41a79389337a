"""Game records, as docs/formats.md lays them down. `Game.replay` checks that one can have happened."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, Self

from dsai import convert
from dsai.arguments import expect
from dsai.convert import Between
from dsai.errors import InputError, quoted, within
from dsai.files import read_text, shown
from dsai.game.cards import MOVE_NAMES, MOVES, Card, Move
from dsai.game.deals import Deal
from dsai.game.rules import Rules

FORMAT = 1
MAX_FILE_BYTES = 256 * 10**6
MAX_SECONDS = 10**6

Ending = Literal["out", "blocked", "resigned", "forfeit", "unfinished"]
_Seconds = Annotated[float, Between(0, MAX_SECONDS)]
_MOVES = dict(zip(MOVE_NAMES, MOVES, strict=True))
_GAP = re.compile(r"(?:[\s\ufeff]+|```[a-z]*)*+")  # a record pasted from a chat comes in a fence


@dataclass
class _Written:
    """A record's keys, before they are held against each other."""

    rules: Rules
    deal: Deal | None
    players: tuple[str, ...]
    moves: Any  # read by `_moves`
    scores: tuple[Annotated[int, Between(0, 52)], ...]
    winners: tuple[int, ...]
    ending: Ending
    start: str | None = None
    turned: tuple[Card, ...] | None = None
    seats: tuple[int, ...] | None = None
    times: tuple[_Seconds, ...] | None = None
    loser: int | None = None


_KEYS = {"format", *(each.name for each in fields(_Written))}


@dataclass(frozen=True)
class Record:
    """One game. Seats count from 1."""

    rules: Rules
    deal: int | None  # None on a real table
    players: tuple[str, ...]
    moves: tuple[Move, ...]
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    ending: Ending
    start: str | None = None  # on a real table, the text of the first position
    turned: tuple[Card, ...] = ()  # on a real table, the unknown cards in the order that they came to light
    seats: tuple[int, ...] = ()  # in a race, who made each move
    times: tuple[float, ...] = ()  # in a race, when, in seconds from the start
    loser: int | None = None  # the seat that resigned or forfeited
    extra: dict[str, Any] = field(default_factory=dict, hash=False)  # added keys, kept as they are

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "format": FORMAT,
            "rules": str(self.rules),
            "deal": self.deal,
            "players": list(self.players),
            "moves": [MOVE_NAMES[move] for move in self.moves],
            "scores": list(self.scores),
            "winners": list(self.winners),
            "ending": self.ending,
        }
        if self.deal is None:
            data |= {"start": self.start, "turned": [str(card) for card in self.turned]}
        if self.rules.mode == "race":
            data |= {"seats": list(self.seats), "times": list(self.times)}
        if self.loser is not None:
            data["loser"] = self.loser
        return data | {key: value for key, value in self.extra.items() if key not in _KEYS}

    def to_json(self) -> str:
        """One line, with no line end."""
        return json.dumps(self.to_dict())

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """Raises InputError, naming the key at fault."""
        convert.check_format(data, FORMAT, "a game record")
        assert isinstance(data, Mapping)
        written = convert.read(_Written, data, stored=True)
        moves = _moves(written.moves)
        _check_together(written, len(moves))
        return cls(
            rules=written.rules,
            deal=written.deal,
            players=written.players,
            moves=moves,
            scores=written.scores,
            winners=tuple(sorted(written.winners)),
            ending=written.ending,
            start=written.start,
            turned=written.turned or (),
            seats=written.seats or (),
            times=tuple(map(float, written.times or ())),
            loser=written.loser,
            extra={key: value for key, value in data.items() if key not in _KEYS},
        )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the JSON of exactly one record. Raises InputError."""
        expect(text, str, "the JSON text of a record")
        values = [value for _, value in _json_values(text)]
        if len(values) != 1:
            raise InputError(f"expected one game record, but found {len(values)}")
        return cls.from_dict(values[0])


def read_records(path: str | os.PathLike[str]) -> list[Record]:
    """The records in a file, or on standard input for `-`: at least one. Raises InputError."""
    text = read_text(path, MAX_FILE_BYTES, "game record")
    with within("standard input" if path == "-" else shown(path)):
        return parse_records(text)


def parse_records(text: str) -> list[Record]:
    """Records one to a line, or laid out over many lines, or in a JSON list. Raises InputError."""
    records = []
    for offset, value in _json_values(text):
        try:
            records.append(Record.from_dict(value))
        except InputError as error:
            line = text.count("\n", 0, offset) + 1
            raise type(error)(f"game {len(records) + 1} (line {line}): {error}") from None
    if not records:
        raise InputError("there is no game record in it")
    return records


def check_time(seconds: object) -> float:
    return float(convert.read(_Seconds, seconds, "a time"))


def _json_values(text: str) -> Iterator[tuple[int, object]]:
    """Each value and where it starts. A list at the top gives its items."""
    decoder, offset = json.JSONDecoder(), 0
    while (gap := _GAP.match(text, offset)) and (start := gap.end()) < len(text):
        try:
            value, offset = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            found = quoted(text[error.pos : error.pos + 12]) if error.pos < len(text) else "the end"
            raise InputError(f"a game record is JSON, and this breaks off at {found} ({place})") from None
        except (RecursionError, ValueError):
            raise InputError("this JSON is too deep, or a number in it too long, for a record") from None
        for item in value if isinstance(value, list) else [value]:
            yield start, item


def _moves(names: object) -> tuple[Move, ...]:
    if isinstance(names, list):
        with suppress(KeyError, TypeError):  # the quick way, as a tournament has millions of them
            return tuple([_MOVES[name] for name in names])
    return convert.read(tuple[Move, ...], names, "moves")


def _check_together(record: _Written, moves: int) -> None:
    rules, race = record.rules, record.rules.mode == "race"
    if record.deal is not None and (record.start is not None or record.turned):
        raise InputError('a record with a "deal" number has no "start" or "turned"')
    if not race and (record.seats or record.times):
        raise InputError('only the record of a race has "seats" and "times"')
    for key in [*(("start", "turned") if record.deal is None else ()), *(("seats", "times") if race else ())]:
        if getattr(record, key) is None:
            raise InputError(f'the key "{key}" is missing')
    lengths = {"players": rules.players, "scores": rules.players, "seats": moves, "times": moves}
    for key, length in lengths.items():
        if (race or key in ("players", "scores")) and len(items := getattr(record, key)) != length:
            raise InputError(f"{key}: expected {length} items, not {len(items)}")
    losers = () if record.loser is None else (record.loser,)
    for key, seats in (("winners", record.winners), ("seats", record.seats or ()), ("loser", losers)):
        if strays := [seat for seat in seats if seat not in rules.seats]:
            raise InputError(f"{key}: there is no seat {quoted(strays[0])} in a game of {rules.players}")


convert.register(Record, Record.from_dict, Record.to_dict, dict)
