"""A position as the page draws it. A frame is made from a `Position`, so it cannot hold an unseen card."""

from dataclasses import replace
from typing import Annotated, TypedDict

from dsai.game.cards import END, Card, Move
from dsai.game.picture import Piles, TableJson, table_frame
from dsai.game.position import Position
from dsai.game.referee import Game, Step
from dsai.game.sketch import Sketch
from dsai.game.words import describe_move


class BlockingJson(TypedDict):
    left: int
    of: int


class FrameJson(TableJson):
    text: str
    ending: str | None
    winners: list[int]
    legal: Annotated[list[list[str]], "by seat"]
    blocking: BlockingJson
    chances: Annotated[list[float] | None, "by seat"]


class LogEntryJson(TypedDict):
    seat: int
    move: str
    words: str
    onto: str | None
    turned: Annotated[list[str], "the cards that nobody had seen"]
    shown: Annotated[list[str], "all that it turned"]


def frame(sketch: Sketch, piles: Piles) -> FrameJson:
    """The chances take a search, so they are left for a host to fill in."""
    position, seats = sketch.example, sketch.rules.seats
    sure = {(card.suit, card.rank, seat) for seat in seats for card in sketch.played(seat)}
    left, of = position.blocking
    return {
        **table_frame(position, piles.to_json(sure)),
        "text": sketch.text(),
        "ending": position.ending,
        "winners": list(position.winners),
        "legal": [[str(move) for move in legal_moves(position, seat)] for seat in seats],
        "blocking": {"left": left, "of": of},
        "chances": None,
    }


def frame_of(game: Game) -> FrameJson:
    return frame(game.sketch, Piles(game.start, [(step.seat, step.move) for step in game.history]))


def frames_of(game: Game) -> list[FrameJson]:
    """The position before each move, and the last one unless it still has a card to be named."""
    last = [] if game.position.due else [frame_of(game)]
    if game.sketch.ownership:  # each frame leaves open what was open then
        rewound = Game.replay(game.record())
        return [frame_of(rewound) for _ in game.history if rewound.undo()][::-1] + last
    piles, frames = Piles(game.start), []
    for step in game.history:
        frames.append(frame(Sketch(step.position), piles))
        piles.follow(step.seat, step.move)
    return frames + last


def log_entry(step: Step) -> LogEntryJson:
    column = step.move.column
    under = step.position.layout(step.seat).columns[column - 1].cards if column else ()
    return {
        "seat": step.seat,
        "move": str(step.move),
        "words": describe_move(step.position, step.move),
        "onto": str(under[-1]) if under else None,
        "turned": [str(card) for card in step.turned],
        "shown": [str(card) for card in shown_by(step)],
    }


class Memo:
    """A game's frame and log. Each part is made once, however many pages are shown it."""

    def __init__(self) -> None:
        self._entries: dict[int, tuple[Step, LogEntryJson]] = {}
        self._frame: tuple[Position, FrameJson] | None = None

    def frame(self, game: Game) -> FrameJson:
        if not self._frame or self._frame[0] is not game.position:
            self._frame = game.position, frame_of(game)
        return self._frame[1]

    def log(self, game: Game) -> list[LogEntryJson]:
        self._entries = {id(s): self._entries.get(id(s)) or (s, log_entry(s)) for s in game.history}
        return [entry for _, entry in self._entries.values()]


def shown_by(step: Step) -> list[Card]:
    """Every card that a move turned face up, whether or not it had been seen before."""
    turned = iter(step.turned)
    cards = [card or next(turned, None) for card in step.position.next_cards] if step.move == END else turned
    return [card for card in cards if card]


def seen_by(position: Position, seat: int) -> Position:
    """In a race, the position with this seat to move."""
    return position.asking(seat) if position.rules.mode == "race" else position


def sketch_for(game: Game, seat: int) -> Sketch:
    """What a hint for that seat is asked about."""
    return replace(game.sketch, example=seen_by(game.position, seat))


def legal_moves(position: Position, seat: int) -> list[Move]:
    position = seen_by(position, seat)
    return position.legal_moves() if position.turn == seat else []
