"""The analysis board. It keeps nothing: the page holds the line of play and sends the position each time."""

from dsai.errors import InputError
from dsai.game.cards import Card, Move
from dsai.game.position import Position
from dsai.game.record import Record, parse_records
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.web.frames import Json, Piles, frame, frames_of, log_entry, seen_by
from dsai.web.seats import titles_of

MAX_MOVES = 5000


def open_text(text: str, number: int = 1) -> Json:
    """A position, or one game of a file of records."""
    if text.lstrip()[:1] in ("{", "[") or '"moves"' in text:
        records = parse_records(text)
        if not 1 <= number <= len(records):
            raise InputError(f"there is no game {number} among these {len(records)}")
        return _open_record(records[number - 1]) | {"games": len(records)}
    sketch = Sketch.parse(text)
    return {
        "names": [f"Player {seat}" for seat in sketch.rules.seats],
        "frames": [frame(sketch.example, Piles(sketch.example))],
        "log": [],
        "record": None,
        "sketch": None if sketch.is_complete else text,
        "games": 0,
    }


def _open_record(record: Record) -> Json:
    game = Game.replay(within_limit(record))
    frames = frames_of(game)
    return {
        "names": titles_of(record.players),
        "frames": frames,
        "log": [log_entry(step) for step in game.history[: len(frames) - 1]],
        "record": game.record(record.players).to_dict(),
        "sketch": None,
    }


def within_limit(record: Record) -> Record:
    if len(record.moves) > MAX_MOVES:
        raise InputError(f"the board takes a game of at most {MAX_MOVES:,} moves")
    return record


def make_move(text: str, seat: int, move: Move, turned: list[Card]) -> Json:
    """The next frame or, if the move turns a card beyond those named, the cards that it may be."""
    game = Game.at_table(seen_by(Position.parse(text), seat))
    game.play(move, seat)
    for card in turned:
        game.reveal(card)
    if due := game.position.due:
        return {"choices": [str(card) for card in game.position.unseen(due.seat)]}
    return {
        "frame": frame(game.position, Piles(game.start, game.history)),
        "entry": log_entry(game.history[0]),
    }
