"""The page's form of a saved game: a game record that has the session's header under the key `table`."""

from dataclasses import replace

from dsai import convert
from dsai.errors import InputError
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.session.real import RealSession
from dsai.session.series import Series
from dsai.session.session import Header, Session

FORMAT = 1


def write(session: Session) -> str:
    record = session.record()
    header = record.extra.get("table", {}) | {"format": FORMAT} | convert.write(session.header)
    return replace(record, extra=record.extra | {"table": header}).to_json() + "\n"


def read(text: str) -> tuple[Record, Header]:
    """Without replaying the game. Raises InputError."""
    data = convert.parse_json(text)
    record = Record.from_dict(data)
    convert.check_format(record.extra.get("table"), FORMAT, "the save")
    header = convert.read(Header, record.extra["table"], "table", stored=True)
    if len(header.seats) != record.rules.players:
        raise InputError("its seats do not fit its record")
    return record, header


def resume(record: Record, header: Header) -> Session:
    """The session that a record leaves, for any host. Raises InputError."""
    game = Game.replay(record)
    if record.deal is None:
        return RealSession(game, header, record.extra)
    return Session(game, header, Series.of(record), record.extra)
