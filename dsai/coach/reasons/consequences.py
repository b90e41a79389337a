"""What one card's move leads to.

The table suggests each link: the card beneath, the next of the suit, a card that gets a place. A link counts
only if the lines bear it out: its card must move after the one before it, and sooner than in the other lines.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from dsai.coach.reasons.effects import Effect
from dsai.game.cards import goes_on
from dsai.text import counted, listed

_FURTHER = 0.8  # the weight of a link for each one before it
_OFTEN = 0.4  # the share of the lines that must show a link
NEAR = 2  # cards short of going up


class Link(NamedTuple):
    """What one card's move does for another."""

    verb: str  # in its plain form
    object: str
    effect: Effect  # on that other card


class Stake(NamedTuple):
    """What hangs on a card's move."""

    weight: float
    words: str  # such as "covers 3 face-down cards", with the card as its subject. Empty if nothing does

    def after(self, joint: str = ", which") -> str:
        """As the end of a sentence that has just named the card."""
        return f"{joint} {self.words}" if self.words else ""


def stake(effect: Effect, length: int = 1) -> Stake:
    """The weightiest thing that comes of a card's move, in so many links at most."""
    weight = _worth(effect) + sum(_worth(each) for each in effect.followers) / 2
    if length and (onward := [(stake(link.effect, length - 1), link) for link in links(effect)]):
        rest, link = max(onward, key=lambda each: each[0].weight)
        if rest.weight >= weight / 2:
            words = f"would {link.verb} {link.object}|{rest.after(further(link))}"
            return Stake(weight + _FURTHER * rest.weight, words)
    can_move_anyway = effect.event.up and effect.pair.position.fits(effect.card, effect.event.seat)
    if effect.hidden and not can_move_anyway:
        return Stake(weight, f"covers {counted(effect.hidden, 'face-down card')}")
    if effect.followers:
        return Stake(weight, f"is holding up {listed(each.name for each in effect.followers[:2])}")
    return Stake(weight, "")


def further(link: Link) -> str:
    """What joins a link to the stake of its card."""
    return ", which" if link.object.endswith(link.effect.name) else ", and that card"


def uncovering(freed: Effect) -> Link:
    if freed.distance:
        return Link("uncover", freed.name, freed)
    return Link("free", f"{freed.name} to go up", freed)


def links(effect: Effect) -> Iterator[Link]:
    """All but the next cards of its suit, which are its `followers`."""
    card, under, column = effect.card, effect.under, effect.column
    if under and (column or card in effect.layout.waste[-1:]):
        freed = effect.other(under)
        if freed.distance <= (NEAR if column else 0) and freed.gain:
            yield uncovering(freed)
        elif not column and (freed := effect.other(under, up=False)).gain and _goes_at_once(effect, freed):
            yield Link("free", f"{freed.name} for the columns", freed)
    for each in effect.waiting():
        if effect.pair.position.fits(each.card, each.event.seat) or not each.needs_place or each.card == card:
            continue
        if column and under and goes_on(each.card, under) and _lands(effect, each, column):
            yield Link("free", f"{effect.other(under).name} to take {each.name}", each)
        elif (
            column and not (under or effect.hidden) and each.card.rank == 13 and _lands(effect, each, column)
        ):
            yield Link("clear", f"a column for {each.name}", each)
        elif not (column or effect.event.up) and goes_on(each.card, card) and _lands(effect, each):
            yield Link("make", f"a place for {each.name}", each)


def _worth(effect: Effect) -> float:
    """A card counts for more if it lies on face-down ones, or if a rival's copy would beat it."""
    digs = 0.6 + effect.hidden / 5 if effect.hidden else 0
    races = 0.5 if effect.event.up and effect.overtaker else 0
    return effect.gain * (1 + digs + races)


def _lands(first: Effect, then: Effect, column: int | None = None) -> bool:
    """Whether a card gains by going, after another has moved, to a column: by default the other's."""
    return (
        bool(then.gain)
        and fmean(
            line.order(first.event) < line.order(then.event)
            and line.column(then.event) == (column or line.column(first.event) or 0)
            for line in first.branches[0].lines
        )
        >= _OFTEN
    )


def _goes_at_once(first: Effect, then: Effect) -> bool:
    """To a place that is there to be seen."""
    return first.pair.position.fits(then.card, then.event.seat) and (
        fmean(
            line.when(then.event) == line.when(first.event) < 1 and bool(line.column(then.event))
            for line in first.branches[0].lines
        )
        >= _OFTEN
    )
