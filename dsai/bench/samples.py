"""Decisions as they come up in play, for the scripts that make and measure what the coach teaches."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack

from dsai.coach.verdicts import is_decision
from dsai.core import Dealer, play_on
from dsai.engines.spec import create_engine
from dsai.engines.weights import net_name, shipped_weights
from dsai.game.position import Position
from dsai.game.referee import Game, Step


def decisions(deals: Iterable[int], specs: Sequence[str]) -> Iterator[list[Step]]:
    for game in played(deals, specs):
        yield [step for step in game.history if is_decision(step.position, step.move)]


def played(deals: Iterable[int], specs: Sequence[str]) -> Iterator[Game]:
    """One standard game after another. The engines take turns at the seats, and the games repeat."""
    with ExitStack() as stack:
        engines = [stack.enter_context(create_engine(spec)) for spec in specs]
        for deal in deals:
            game = Game(deal)
            for engine in engines:
                engine.new_game(deal)
            while not game.is_over:
                game.play(engines[(deal + game.position.turn) % len(engines)].choose(game.position))
            yield game


def choices(deal: int) -> Iterator[Position]:
    """The positions with a choice in a game that the net plays alone, which is much quicker than `played`."""
    start = Game(deal).position
    board, dealer = start.board, Dealer.sample(start.board, deal)
    for move in play_on(shipped_weights().net(net_name(start.rules)), board, dealer)[0]:
        if len(board.plans()) > 1:
            yield Position(start.rules, board)
        board = board.after(move)
        while board.due:
            board = board.reveal(dealer.due_card(board))
