"""The analysis board. It keeps nothing: the page holds the line of play and sends the position each time."""

from typing import Annotated, TypedDict

from dsai.errors import InputError
from dsai.files import decode
from dsai.game.cards import Card, Move
from dsai.game.record import Record, parse_records
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.session.frames import FrameJson, LogEntryJson, frame_of, frames_of, log_entry
from dsai.session.seats import titles_of
from dsai.web.routes import Call, route, with_chances

MAX_MOVES = 5000


class LineJson(TypedDict):
    frames: Annotated[list[FrameJson], "before each move, and after the last"]
    log: list[LogEntryJson]


class OpenedJson(LineJson):
    names: list[str]
    record: Record | None
    sketch: Annotated[str | None, "the text sent, if several positions fit it"]
    games: Annotated[int, "how many records it has"]


class MovedJson(TypedDict):
    frame: FrameJson
    entry: LogEntryJson


class ChoicesJson(TypedDict):
    choices: list[str]


@route("POST", "board/open")
def open_file(call: Call, body: bytes, game: int = 1) -> OpenedJson:
    """A position, or one game of a file of records."""
    text = decode(body)
    if text.lstrip()[:1] in ("{", "[") or '"moves"' in text:
        records = parse_records(text)
        if not 1 <= game <= len(records):
            raise InputError(f"there is no game {game} among these {len(records)}")
        return _open_record(records[game - 1], len(records))
    sketch = Sketch.parse(text)
    return {
        "names": [f"Player {seat}" for seat in sketch.rules.seats],
        "frames": [with_chances(frame_of(Game.at_table(sketch)), sketch.example)],
        "log": [],
        "record": None,
        "sketch": None if sketch.is_complete else text,
        "games": 0,
    }


@route("POST", "board/move")
def move(
    call: Call, position: str, seat: int, move: Move, turned: list[Card] | None = None
) -> MovedJson | ChoicesJson:
    """The next frame or, if the move turns a card beyond those named, the cards that it may be."""
    game = Game.at_table(Sketch.parse(position))
    game.play(move, seat)
    for card in turned or []:
        game.reveal(card)
    if due := game.position.due:
        return {"choices": [str(card) for card in game.sketch.unseen(due.seat)]}
    return {"frame": with_chances(frame_of(game), game.position), "entry": log_entry(game.history[0])}


def line_of(game: Game) -> LineJson:
    """Its chances are the net's own, as a search for each frame would keep the page waiting."""
    positions = *(step.position for step in game.history), game.position
    frames = [with_chances(*each, nodes=0) for each in zip(frames_of(game), positions, strict=False)]
    return {"frames": frames, "log": [log_entry(step) for step in game.history[: len(frames) - 1]]}


def within_limit(record: Record) -> Record:
    if len(record.moves) > MAX_MOVES:
        raise InputError(f"the board takes a game of at most {MAX_MOVES:,} moves")
    return record


def _open_record(record: Record, games: int) -> OpenedJson:
    game = Game.replay(within_limit(record))
    return {
        "names": titles_of(record.players),
        **line_of(game),
        "record": game.record(record.players),
        "sketch": None,
        "games": games,
    }
