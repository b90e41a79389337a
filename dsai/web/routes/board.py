"""The analysis board. It keeps nothing: the page holds the line of play and sends the position each time."""

from functools import lru_cache
from threading import Lock
from time import monotonic
from typing import Annotated, TypedDict

from dsai.arguments import check_range
from dsai.coach.hints import Hint, HintJson, hint
from dsai.coach.review import Reviewing, ReviewJson
from dsai.errors import InputError
from dsai.files import decode
from dsai.game.cards import Card, Move
from dsai.game.record import Record, parse_records
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.pages.chart import Shape
from dsai.session.frames import FrameJson, LogEntryJson, frame_of, frames_of, log_entry
from dsai.session.seats import titles_of
from dsai.web.charts import review_chart
from dsai.web.host import Host
from dsai.web.routes import Call, route, with_chances

MAX_MOVES = 5000
_REVIEW_STRETCH = 0.2  # seconds of work for one request
_REVIEW_BATCH = 4  # decisions that are judged side by side, where the host has threads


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


class ReviewingJson(TypedDict):
    progress: float
    review: ReviewJson | None
    chart: Shape | None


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
        **line_of(Game.at_table(sketch)),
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


@route("POST", "board/hint")
def board_hint(call: Call, position: str, reader: int | None = None) -> HintJson:
    """Its words call the `reader` "you", who is by default the mover."""
    found = _hint(call.host, Sketch.parse(position).text())
    return found.told_to(reader or found.seat)


@route("POST", "board/review")
def review(call: Call, record: Record, seat: int = 1, reader: int | None = None) -> ReviewingJson:
    """Each request does a little of the work, so ask until there is a `review`. It calls `reader` "you"."""
    check_range("seat", seat, record.rules.seats)
    reviewing, lock = _reviewing(within_limit(record))
    with lock:
        until = monotonic() + _REVIEW_STRETCH
        while not reviewing.is_finished and monotonic() < until:
            reviewing.advance(_REVIEW_BATCH, call.host.map)
        found = reviewing.result(reader).to_dict() if reviewing.is_finished else None
        name = titles_of(record.players)[seat - 1]
        chart = review_chart(found, len(record.moves), seat, name) if found else None
        return {"progress": 1 if found else reviewing.done / reviewing.total, "review": found, "chart": chart}


def hint_for(host: Host, sketch: Sketch) -> HintJson:
    return _hint(host, sketch.text()).to_dict()


def hint_with(host: Host, sketch: Sketch, move: Move) -> Hint:
    """One that rates this move. Mostly it is the hint that was just given."""
    found = _hint(host, sketch.text())
    return found if any(each.move == move for each in found.moves) else _hint(host, sketch.text(), move)


@lru_cache(maxsize=64)
def _hint(host: Host, position: str, move: Move | None = None) -> Hint:
    with host.judge() as judge:
        return hint(position, judge, move)


def line_of(game: Game) -> LineJson:
    positions = [*(step.position for step in game.history), game.position]
    frames = [*map(with_chances, frames_of(game), positions)]
    return {"frames": frames, "log": [log_entry(step) for step in game.history[: len(frames) - 1]]}


def within_limit(record: Record) -> Record:
    if len(record.moves) > MAX_MOVES:
        raise InputError(f"the board takes a game of at most {MAX_MOVES:,} moves")
    return record


@lru_cache(maxsize=32)
def _reviewing(record: Record) -> tuple[Reviewing, Lock]:
    return Reviewing(record), Lock()


def _open_record(record: Record, games: int) -> OpenedJson:
    game = Game.replay(within_limit(record))
    return {
        "names": titles_of(record.players),
        **line_of(game),
        "record": game.record(record.players),
        "sketch": None,
        "games": games,
    }
