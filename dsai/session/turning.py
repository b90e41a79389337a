"""The moves that a person may leave to the session: turning cards, going out, and ending a dead game."""

from functools import lru_cache
from typing import NamedTuple, Self

from dsai.game.cards import END, Move
from dsai.game.position import Position
from dsai.game.words import short_move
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
        if new := now.moves - self.moves if END in position.legal_moves() else now.moves:
            move = min(new, key=lambda move: (not move.goes_up, move))
            return f"You have a new move: {short_move(position, move)}"
        if now.scores != self.scores:
            return "The score has changed, and you still have a move"
        if position.blocking[0] <= position.rules.players:
            return "This is your last turn before the game blocks"
        return None


@lru_cache(maxsize=64)
def is_dead(position: Position) -> bool:
    """Whether nobody can make progress before the game blocks, by what everyone at the table knows."""
    while position.plans() == [(END,)]:
        position = position.after(END)
    return position.ending == "blocked"


def way_out(position: Position, seat: int) -> list[Move]:
    """The moves that take a seat out at once, if it has only to put its cards up."""
    moves = []
    while move := next((move for move in legal_moves(position, seat) if move.goes_up), None):
        moves.append(move)
        position = seen_by(position, seat).after(move)
    return moves if position.ending == "out" else []
