"""What the cards gave or took, apart from how they were played."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from dsai.coach.judge import chances
from dsai.game.cards import Card
from dsai.game.position import Position
from dsai.game.referee import Step

_NODES = 6000  # shared by all that a card could have been
_EARLY = 40  # with so many cards unseen, search adds little to the evaluator


@dataclass(frozen=True)
class Luck:
    index: int  # of the move, from 0
    seat: int  # who turned the card
    card: Card
    gains: tuple[float, ...]  # for each seat, its chance with this card less that with an average one
    position: Position  # with the card in its place


def luck_of(index: int, step: Step) -> Iterator[Luck]:
    """Each card that a move turned, against all that it could have been. So luck averages exactly zero."""
    position = step.position.after(step.move) if step.turned else step.position
    for card in step.turned:
        unseen = position.unseen(step.seat)
        is_early = sum(len(position.unseen(seat)) for seat in position.rules.seats) >= _EARLY
        nodes = 0 if is_early else _NODES // len(unseen)
        outcomes = {other: chances(position.reveal(other), nodes) for other in unseen}
        means = map(fmean, zip(*outcomes.values(), strict=True))
        position = position.reveal(card)
        gains = tuple(win - mean for win, mean in zip(outcomes[card], means, strict=True))
        yield Luck(index, step.seat, card, gains, position)
