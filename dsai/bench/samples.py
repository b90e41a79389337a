"""Decisions as they come up in play, for the scripts that make and measure what the coach teaches."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack

from dsai.coach.verdicts import is_decision
from dsai.engines.spec import create_engine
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
