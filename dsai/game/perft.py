"""Counting move sequences, to check one move generator against another."""

from collections.abc import Iterator

from dsai.core import Board, Dealer
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.referee import Game

MAX_DEPTH = 64
_CORE_DEPTH = 6  # Python takes the levels above, as it hears Ctrl-C only between calls to the core


def perft(game: Game, depth: int) -> int:
    """The number of legal move sequences of exactly this length, with cards coming from the deal."""
    return sum(count for _, count in perft_by_move(game, depth)) if depth else 1


def perft_by_move(game: Game, depth: int) -> Iterator[tuple[Move, int]]:
    """Each legal move, with the number of such sequences that begin with it. Raises InputError."""
    if not 0 <= depth <= MAX_DEPTH:
        raise InputError(f"the depth must be 0 to {MAX_DEPTH}")
    if (dealer := game._dealer) is None:
        raise InputError("perft needs a numbered deal")
    for move in game.position.legal_moves() if depth and not game.is_over else ():
        yield move, _count_after(dealer, game.position.board, move, depth - 1)


def _count_after(dealer: Dealer, board: Board, move: int, depth: int) -> int:
    board = board.after(move)
    while board.due:
        board = board.reveal(dealer.due_card(board))
    if depth <= _CORE_DEPTH:
        return dealer.perft(board, depth)
    return sum(_count_after(dealer, board, reply, depth - 1) for reply in board.legal_moves())
