"""The luck of the cards, which is taken from a score to leave less noise.

A card's luck is the value of the position with it, less the mean over all the cards that it could have
been. Those are equally likely, so luck averages exactly zero, however wrong the values are.
"""

from collections.abc import Callable

from dsai.core import Board
from dsai.engines.estimates import wins
from dsai.game.referee import Game
from dsai.game.rules import Rules

Evaluator = Callable[[Rules, list[Board], int], list[float]]  # a seat's expected result on each board


def luck_of(game: Game, evaluate: Evaluator = wins) -> list[float]:
    """Each seat's luck in all the cards that were turned, as a share of a win."""
    luck = dict.fromkeys(game.rules.seats[:-1], 0.0)
    for step in game.history:
        if step.turned:
            board = step.position.board.after(step.move)
            for card in step.turned:
                assert board.due
                unseen = board.unseen(board.due[0])
                boards, real = [board.reveal(other) for other in unseen], unseen.index(card)
                for seat in luck:
                    values = evaluate(game.rules, boards, seat)
                    luck[seat] += values[real] - sum(values) / len(values)
                board = boards[real]
    return [round(share, 4) for share in (*luck.values(), -sum(luck.values()))]
