"""What one card's move leads to.

The table suggests each link: the card beneath, the next of the suit, a card that gets a place. A link counts
only if the lines bear it out: its card must move after the one before it, and sooner than in the other lines.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from dsai.coach.fates import Fate
from dsai.game.cards import goes_on
from dsai.text import counted, listed

_FURTHER = 0.8  # the weight of a link for each one before it
_OFTEN = 0.4  # the share of the lines that must show a link
_NEAR = 2  # cards short of going up


class Link(NamedTuple):
    verb: str  # what a move does for a card
    fate: Fate  # of that card
    note: str = ""  # what to say of it, instead of where it lies

    @property
    def words(self) -> str:
        return f"{self.verb} {self.fate.name} {self.note or f'({self.fate.place})'}"


class Chain(NamedTuple):
    weight: float
    words: str  # to follow the name of its first card


def chain(fate: Fate, length: int = 1) -> Chain:
    """The weightiest things that come of a card's move, in so many links at most."""
    weight = _worth(fate) + sum(_worth(each) for each in fate.followers) / 2
    if length and (onward := [(chain(link.fate, length - 1), link) for link in links(fate)]):
        rest, link = max(onward, key=lambda each: each[0].weight)
        if rest.weight >= weight / 2:
            return Chain(weight + _FURTHER * rest.weight, f", which {link.words}{rest.words}")
    words = ", which turns a card there" * bool(fate.hidden and length and not fate.is_mine)
    if fate.followers:
        words += f", with {fate.whose} {listed(each.card.pretty for each in fate.followers)} to follow"
    if not fate.hidden and (lid := next((each for each in fate.followers if each.hidden), None)):
        words += f" (the {lid.card.pretty} lies on {counted(lid.hidden, 'face-down card')})"
    return Chain(weight, words)


def links(fate: Fate) -> Iterator[Link]:
    """All but the next cards of its suit, which are its `followers`."""
    card, under, column = fate.card, fate.under, fate.column
    if under and (column or card in fate.layout.waste[-1:]):
        freed = fate.other(under)
        if freed.distance <= (_NEAR if column else 0) and freed.gain:
            yield Link("uncovers", freed, f"({freed.nearness})")
        elif not column and (freed := fate.other(under, up=False)).gain and _goes_at_once(fate, freed):
            yield Link("uncovers", freed, "in the waste and lets it into the columns")
    for each in fate.waiting():
        if fate.pair.position.fits(each.card, each.event.seat) or not each.needs_place or each.card == card:
            continue
        if column and under and goes_on(each.card, under) and _lands(fate, each, column):
            yield Link(f"frees the {under.pretty} as a place for", each)
        elif column and not (under or fate.hidden) and each.card.rank == 13 and _lands(fate, each, column):
            yield Link(f"empties column {column} for", each)
        elif not (column or fate.event.up) and goes_on(each.card, card) and _lands(fate, each):
            yield Link(f"makes a place on the {card.pretty} for", each)
    for each in () if column or fate.event.up else fate.movable():
        if (
            each.column
            and each.under
            and goes_on(each.card, card)
            and each.needs_place
            and _lands(fate, each)
        ):
            freed = fate.other(each.under)
            if freed.distance <= _NEAR and freed.gain:
                yield Link(
                    f"lets the {each.card.pretty} move across and uncover", freed, f"({freed.nearness})"
                )


def _worth(fate: Fate) -> float:
    """A card counts for more if it lies on face-down ones, or if a rival's copy would beat it."""
    return fate.gain * (
        1 + (0.6 + fate.hidden / 5) * bool(fate.hidden) + bool(fate.event.up and fate.overtaker) / 2
    )


def _lands(first: Fate, then: Fate, column: int | None = None) -> bool:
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


def _goes_at_once(first: Fate, then: Fate) -> bool:
    return (
        fmean(
            line.when(then.event) == line.when(first.event) < 1 and bool(line.column(then.event))
            for line in first.branches[0].lines
        )
        >= _OFTEN
    )
