"""What the cards gave or took, apart from how they were played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from dsai.coach.judge import chances
from dsai.engines.estimates import wins
from dsai.game.cards import Card
from dsai.game.position import Position
from dsai.game.referee import Step

_NODES = 6000  # shared by all that a card could have been
_EARLY = 25  # with so many cards unseen nothing can be proved, and so short a search adds little

Gains = tuple[float, ...]  # for each seat, its chance with a card less that with an average one


@dataclass(frozen=True)
class Luck:
    index: int  # of the move, from 0
    seat: int  # who turned the card
    card: Card
    gains: Gains
    position: Position  # with the card in its place


def luck_of(index: int, step: Step, known: Sequence[Gains] = ()) -> Iterator[Luck]:
    """Of each card that a move turned. Their gains are worked out, unless they are `known`."""
    position = step.position.after(step.move) if step.turned else step.position
    for number, card in enumerate(step.turned):
        gains = known[number] if known else _gains(position, step.seat, card)
        position = position.reveal(card)
        yield Luck(index, step.seat, card, gains, position)


def _gains(position: Position, seat: int, card: Card) -> Gains:
    """A card against all that it could have been. So luck averages exactly zero."""
    unseen, seats = position.unseen(seat), position.rules.seats
    if sum(len(position.unseen(each)) for each in seats) >= _EARLY:
        boards = [position.board.reveal(other) for other in unseen]
        guesses = zip(*(wins(position.rules, boards, each) for each in seats), strict=True)
        outcomes = [tuple(win / sum(guess) for win in guess) for guess in guesses]
    else:
        outcomes = [chances(position.reveal(other), _NODES // len(unseen)) for other in unseen]
    return tuple(each[unseen.index(card)] - fmean(each) for each in zip(*outcomes, strict=True))
