"""The page's form of a saved game: a game record that has the session's header under the key `table`."""

import json
from contextlib import suppress
from dataclasses import replace

from dsai.errors import InputError
from dsai.game.record import FORMAT as RECORD_FORMAT
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.session import forms
from dsai.session.real import RealSession
from dsai.session.series import Series
from dsai.session.session import Header, Session

FORMAT = 1


class NewerError(InputError):
    """A later dsai wrote this save, which is not to say that it is damaged."""


def write(session: Session) -> str:
    record = session.record()
    header = record.extra.get("table", {}) | {"format": FORMAT} | forms.to_json(session.header)
    return replace(record, extra=record.extra | {"table": header}).to_json() + "\n"


def read(text: str) -> tuple[Record, Header]:
    """Without replaying the game. Raises InputError."""
    with suppress(json.JSONDecodeError, TypeError, KeyError, RecursionError, OverflowError):
        data = json.loads(text, parse_int=float)
        if data["format"] > RECORD_FORMAT or data["table"]["format"] > FORMAT:
            raise NewerError("was saved by a newer dsai: upgrade to open it")
    record = Record.parse(text)
    header = forms.read('its "table"', record.extra.get("table"), Header)
    if len(header.seats) != record.rules.players:
        raise InputError("its seats do not fit its record")
    return record, header


def resume(record: Record, header: Header) -> Session:
    """The session that a record leaves, for any host. Raises InputError."""
    game = Game.replay(record)
    if record.deal is None:
        return RealSession(game, header, record.extra)
    return Session(game, header, Series.of(record), record.extra)
