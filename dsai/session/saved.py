"""A saved game: a game record that has the session's header under the key `table`."""

import json
from dataclasses import replace
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

from dsai import convert
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.session.entries import entries_of
from dsai.session.real import RealSession
from dsai.session.seats import Seat, SeatJson
from dsai.session.series import Series
from dsai.session.session import Aid, Aided, Header, Session

FORMAT = 1
_KEYS = {"format", "aids", *Header.__annotations__}


class Saved(NamedTuple):
    record: Record
    header: Header

    @property
    def is_over(self) -> bool:
        return self.record.ending != "unfinished"

    @property
    def is_played(self) -> bool:
        """Whether anything would be lost with it."""
        series = Series.of(self.record)
        is_later = series is not None and series.game > 1
        return self.is_over or self.header.acted > 0 or self.record.deal is None or is_later


def write(game: Saved) -> str:
    return json.dumps(to_data(game), separators=(",", ":"))


def read(text: str) -> Saved:
    """Without replaying the game. Raises InputError."""
    return from_data(convert.parse_json(text))


def to_data(game: Saved) -> object:
    record, header = game
    table = record.extra.get("table", {}) | {"format": FORMAT, "aids": header.aids} | convert.write(header)
    return replace(record, extra=record.extra | {"table": table}).to_dict()


def from_data(data: object) -> Saved:
    """Raises InputError."""
    record = Record.from_dict(data)
    table: Any = record.extra.pop("table", None)
    convert.check_format(table, FORMAT, 'its "table"')
    forms = convert.read(list[SeatJson], table.get("seats"), "seats", stored=True)
    if len(forms) != record.rules.players:
        raise InputError("its seats do not fit its record")
    header = convert.read(
        Header, {"played": table.get("started")} | table | {"seats": []}, "table", stored=True
    )
    header.seats = [
        Seat(who, bool(form.get("level"))) for who, form in zip(record.players, forms, strict=True)
    ]
    # A released save says that there was help, but not where.
    unplaced = set(convert.read(list[Aid], table.get("aids", []), "aids")) - set(header.aids)
    header.aided = sorted({*header.aided, *(Aided(aid, 0, len(record.moves)) for aid in unplaced)})
    if added := {key: value for key, value in table.items() if key not in _KEYS}:
        record.extra["table"] = added
    try:
        json.dumps(record.extra, allow_nan=False)
    except (ValueError, RecursionError):
        raise InputError("it is not sound JSON") from None
    return Saved(record, header)


def resume(record: Record, header: Header) -> Session:
    """The session that a record leaves, for any host. Raises InputError."""
    game = Game.replay(record)
    if record.deal is None:
        return RealSession(game, header, record.extra)
    return Session(game, header, Series.of(record), record.extra)


def common_moves(one: Saved, other: Saved) -> int:
    """How many first moves two saves share, or -1 if they are not of one game."""
    if (
        len(
            {
                (each.header.started, each.record.rules, each.record.deal, each.record.start)
                for each in (one, other)
            }
        )
        > 1
    ):
        return -1
    same = takewhile(
        lambda pair: pair[0] == pair[1], zip(_course(one.record), _course(other.record), strict=False)
    )
    return sum(isinstance(entry, Move) for (entry, _), _ in same)


def _course(record: Record) -> list[tuple[object, int | None]]:
    if record.deal is None:
        return [(entry.value, entry.seat) for entry in entries_of(Game.replay(record))]
    return [*zip_longest(record.moves, record.seats)]
