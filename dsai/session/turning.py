"""The moves that a person may leave to the session: turning cards until there is a move, and going out."""

from typing import NamedTuple, Self

from dsai.game.cards import END, Move
from dsai.game.position import Position
from dsai.session.frames import legal_moves, seen_by


class Passed(NamedTuple):
    """How things stood when a player who is turning cards last ended their turn."""

    moves: frozenset[Move]
    scores: tuple[int, ...]

    @classmethod
    def at(cls, position: Position) -> Self:
        return cls(frozenset(position.legal_moves()) - {END}, position.scores)

    def reason_to_stop(self, position: Position) -> str | None:
        now = self.at(position)
        if not now.moves:
            return None
        if now.moves - self.moves or END not in position.legal_moves():
            return "You have a new move"
        if now.scores != self.scores:
            return "The score has changed, and you still have a move"
        if position.blocking[0] <= position.rules.players:
            return "This is your last turn before the game blocks"
        return None


def way_out(position: Position, seat: int) -> list[Move]:
    """The moves that take a seat out at once, if it has only to put its cards up."""
    moves = []
    while move := next((move for move in legal_moves(position, seat) if move.goes_up), None):
        moves.append(move)
        position = seen_by(position, seat).after(move)
    return moves if position.ending == "out" else []
