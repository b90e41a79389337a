"""Guesses at the hidden cards, and games played out on them: what a searcher of one's own is made of."""

from copy import copy
from typing import Self, SupportsIndex

from dsai import core
from dsai.arguments import whole_number
from dsai.errors import InputError, quoted, unknown_name
from dsai.game.position import Position, check_position

MAX_PLAYOUTS = 10**9
_AT_A_TIME = 10_000  # playouts in one call of the core, which cannot be interrupted


class Sample:
    """A position, with a random choice of the cards in its unknown places. It never sees the real ones."""

    def __init__(self, position: Position, seed: int = 0) -> None:
        check_position(position)
        self._dealer = core.Dealer.sample(position.board, _seed(seed))
        self.position = self._revealed(position)

    def after(self, move: SupportsIndex | str) -> Self:
        """The same sample one move on, with any turned card named. Raises IllegalMoveError."""
        then = copy(self)
        then.position = self._revealed(self.position.after(move))
        return then

    def playout(self, policy: str = "greedy", seed: int = 0) -> tuple[float, ...]:
        """Each seat's share of the win, if all play this way to the end."""
        board = self.position.board
        return tuple(core.playouts.total_results(board, self._dealer, _policy(policy), _seed(seed), 0, 1))

    def _revealed(self, position: Position) -> Position:
        board = position.board
        while board.due:
            board = board.reveal(self._dealer.due_card(board))
        return Position(position.rules, board)


def playouts(position: Position, games: int, policy: str = "greedy", seed: int = 0) -> tuple[float, ...]:
    """Each seat's mean share of the win over so many playouts, each on another sample. Raises InputError."""
    check_position(position)
    if not 1 <= (games := whole_number("the number of games", games)) <= MAX_PLAYOUTS:
        raise InputError(f"the number of games is 1 to {MAX_PLAYOUTS:,}, not {quoted(games)}")
    policy, seed = _policy(policy), _seed(seed)
    totals = [
        core.playouts.total_results(position.board, None, policy, seed, first, min(_AT_A_TIME, games - first))
        for first in range(0, games, _AT_A_TIME)
    ]
    return tuple(sum(seat) / games for seat in zip(*totals, strict=True))


def _seed(seed: int) -> int:
    return whole_number("a seed", seed) % 2**64


def _policy(name: str) -> str:
    if not isinstance(name, str) or name not in core.POLICIES:
        raise unknown_name("policy", str(name), core.POLICIES)
    return name
