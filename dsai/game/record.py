"""Game records, as docs/formats.md lays them down. `Game.replay` checks that one can have happened."""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeVar, get_args

from dsai.arguments import expect
from dsai.errors import InputError, quoted, within
from dsai.files import read_text, shown
from dsai.game.cards import MOVE_NAMES, MOVES, Card, Move
from dsai.game.deals import MAX_DEAL, check_deal
from dsai.game.rules import Rules

FORMAT = 1
MAX_FILE_BYTES = 256 * 10**6
MAX_SECONDS = 10**6

Ending = Literal["out", "blocked", "resigned", "forfeit", "unfinished"]
_Item = TypeVar("_Item")
_REQUIRED = ("rules", "deal", "players", "moves", "scores", "winners", "ending")
_KEYS = {"format", *_REQUIRED, "start", "turned", "seats", "times", "loser"}
_MOVES = dict(zip(MOVE_NAMES, MOVES, strict=True))
_GAP = re.compile(r"(?:[\s\ufeff]+|```[a-z]*)*+")  # a record pasted from a chat comes in a fence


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
        data = _with_known_format(data)
        rules = _value(data, "rules", lambda text: Rules.parse(_text(text)))
        deal = None if data["deal"] is None else _value(data, "deal", check_deal)
        seat = _whole_number(1, rules.players)
        moves = _moves(data)
        race = rules.mode == "race"
        if deal is not None and (data.get("start") is not None or data.get("turned")):
            raise InputError('a record with a "deal" number has no "start" or "turned"')
        if not race and (data.get("seats") or data.get("times")):
            raise InputError('only the record of a race has "seats" and "times"')
        return cls(
            rules=rules,
            deal=deal,
            players=_list(data, "players", _text, rules.players),
            moves=moves,
            scores=_list(data, "scores", _whole_number(0, 52), rules.players),
            winners=tuple(sorted(_list(data, "winners", seat))),
            ending=_value(data, "ending", _ending),
            start=_value(data, "start", _text) if deal is None else None,
            turned=_list(data, "turned", lambda name: Card(_text(name))) if deal is None else (),
            seats=_list(data, "seats", seat, len(moves)) if race else (),
            times=_list(data, "times", check_time, len(moves)) if race else (),
            loser=None if data.get("loser") is None else _value(data, "loser", seat),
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
            raise InputError(f"game {len(records) + 1} (line {line}): {error}") from None
    if not records:
        raise InputError("there is no game record in it")
    return records


def check_time(seconds: object) -> float:
    if not isinstance(seconds, int | float) or isinstance(seconds, bool) or not 0 <= seconds <= MAX_SECONDS:
        raise InputError(f"a time must be 0 to {MAX_SECONDS} seconds, not {_named(seconds)}")
    return float(seconds)


def _json_values(text: str) -> Iterator[tuple[int, object]]:
    """Each value and where it starts. A list at the top gives its items."""
    decoder, offset = json.JSONDecoder(parse_float=_number), 0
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


def _number(text: str) -> float:
    """JSON has one kind of number, so another program may well write 31 as 31.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= MAX_DEAL else number


def _with_known_format(data: object) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InputError("a game record must be a JSON object")
    version = _value(data, "format", _whole_number(1, 10**9))
    if version > FORMAT:
        raise InputError(
            f"this record has format {version}, and this dsai reads up to {FORMAT}: upgrade dsai"
        )
    for key in _REQUIRED:
        _value(data, key, lambda value: value)
    return data


def _value(data: dict[str, Any], key: str, read: Callable[[Any], _Item]) -> _Item:
    if key not in data:
        raise InputError(f'the record has no "{key}"')
    try:
        return read(data[key])
    except InputError as error:
        raise InputError(f'"{key}": {error}') from None


def _list(
    data: dict[str, Any], key: str, read: Callable[[Any], _Item], length: int | None = None
) -> tuple[_Item, ...]:
    def read_all(values: object) -> tuple[_Item, ...]:
        if not isinstance(values, list | tuple):
            raise InputError(f"expected a list, not {_named(values)}")
        if length not in (None, len(values)):
            raise InputError(f"expected {length} items, not {len(values)}")
        items: list[_Item] = []
        try:
            for value in values:
                items.append(read(value))
        except InputError as error:
            raise InputError(f"item {len(items) + 1}: {error}") from None
        return tuple(items)

    return _value(data, key, read_all)


def _moves(data: dict[str, Any]) -> tuple[Move, ...]:
    if isinstance(data["moves"], list):
        try:  # the quick way, as a tournament has millions of them
            return tuple([_MOVES[name] for name in data["moves"]])
        except (KeyError, TypeError):
            pass
    return _list(data, "moves", lambda name: Move(_text(name)))


def _named(value: object) -> str:
    return "null" if value is None else "the text " * isinstance(value, str) + quoted(value)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected text, not {_named(value)}")
    return value


def _whole_number(low: int, high: int) -> Callable[[object], int]:
    def read(value: object) -> int:
        if type(value) is not int or not low <= value <= high:
            raise InputError(f"expected a whole number from {low} to {high}, not {_named(value)}")
        return value

    return read


def _ending(value: Any) -> Ending:
    endings: tuple[Ending, ...] = get_args(Ending)
    if value not in endings:
        raise InputError(f"expected one of {', '.join(endings)}, not {_named(value)}")
    return endings[endings.index(value)]
