"""The effect of a choice on one card: how much sooner it moves after the better move than the worse."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from math import sqrt
from statistics import fmean

from dsai.coach.lines import Branch, Event
from dsai.coach.reasons.sentences import card_name
from dsai.game.cards import CARDS, Card, goes_on
from dsai.game.layout import Layout
from dsai.game.position import Position
from dsai.game.words import column_of, where

_LEAST_GAIN = 0.025  # less than a round, for a card that is about to move


def standing(position: Position, seat: int) -> tuple[int, int]:
    """A seat's score, and the best of the others."""
    scores = list(position.scores)
    return scores.pop(seat - 1), max(scores)


def distance(position: Position, card: Card) -> int:
    """How many cards must go up before this one can."""
    return len([*takewhile(lambda each: not position.can_go_up(each), CARDS[card::-4])])


@dataclass(frozen=True)
class Comparison:
    better: Branch
    worse: Branch
    caution: float  # the standard errors by which a difference must stand out

    @property
    def position(self) -> Position:
        return self.better.position

    @property
    def counts_turns(self) -> bool:
        """Whether a round of `end` moves is a turn for each player."""
        return self.position.rules.mode == "turns" and self.position.rules.turned == "waits"

    @property
    def seat(self) -> int:
        return self.position.turn

    @cached_property
    def rivals_gain(self) -> float:
        """The cards that the worse move adds to the best other score, on average."""
        better, worse = (
            fmean(standing(line.last, self.seat)[1] for line in branch.lines)
            for branch in (self.better, self.worse)
        )
        return worse - better

    def mine(self, card: Card, up: bool = True) -> "Effect":
        return Effect(self, Event(self.position.turn, card, up))

    def movable(self) -> list["Effect"]:
        """The mover's cards that could use a place in the columns, and how soon they move."""
        layout = self.position.layout(self.seat)
        others = (card for hidden, run in layout.columns for card in run[bool(hidden) :] if card.rank < 13)
        return [self.mine(card, up=False) for card in (*_waiting(layout), *others)]

    def theirs(self, card: Card) -> Iterator["Effect"]:
        """Each rival's copy of a card. With one deck there is none."""
        rules = self.position.rules
        rivals = (seat for seat in rules.seats if seat != self.position.turn and rules.decks > 1)
        return (Effect(self, Event(seat, card)) for seat in rivals)


@dataclass(frozen=True)
class Effect:
    pair: Comparison
    event: Event

    @property
    def card(self) -> Card:
        return self.event.card

    @property
    def is_mine(self) -> bool:
        return self.event.seat == self.pair.position.turn

    @property
    def branches(self) -> tuple[Branch, Branch]:
        """First the one that should suit its owner."""
        return (self.pair.better, self.pair.worse) if self.is_mine else (self.pair.worse, self.pair.better)

    @cached_property
    def gain(self) -> float:
        """How much the better move speeds the mover's card, or delays a rival's. 0 unless that is clear."""
        early, late = (branch.soon(self.event) for branch in self.branches)
        gains = [one - two for one, two in zip(early, late, strict=True)]
        mean = fmean(gains)
        error = sqrt(fmean([(each - mean) ** 2 for each in gains]) / len(gains))
        least = _LEAST_GAIN if self.pair.caution else _LEAST_GAIN / 3
        return mean if mean >= least and mean > self.pair.caution * error else 0

    def other(self, card: Card, up: bool = True) -> "Effect":
        """Of another card of the same owner."""
        return Effect(self.pair, Event(self.event.seat, card, up))

    def waiting(self) -> list["Effect"]:
        """Those of its owner's cards whose move to a column would be progress."""
        return [self.other(card, up=False) for card in _waiting(self.layout)]

    @property
    def layout(self) -> Layout:
        return self.pair.position.layout(self.event.seat)

    @property
    def column(self) -> int | None:
        return column_of(self.layout, self.card)

    @property
    def hidden(self) -> int:
        """The face-down cards directly under it."""
        return sum(hidden for hidden, run in self.layout.columns if run[:1] == (self.card,))

    @property
    def is_covered(self) -> bool:
        """In a column, under another card."""
        return bool(self.column) and not is_free(self.layout, self.card)

    @property
    def under(self) -> Card | None:
        """The known card directly beneath it."""
        pile = self.layout.columns[self.column - 1].cards if self.column else self.layout.waste
        place = pile.index(self.card) if self.card in pile else 0
        return pile[place - 1] if place else None

    @property
    def distance(self) -> int:
        return distance(self.pair.position, self.card)

    @property
    def needs_place(self) -> bool:
        """In the columns: it cannot go straight up, and the turn that suits it less leaves it none."""
        return bool(self.distance) and not self.branches[1].rest.fits(self.card, self.event.seat)

    @property
    def is_at_hand(self) -> bool:
        """Whether its owner could send it up after the better turn, at once or by moving what covers it."""
        table, seat = self.pair.better.rest, self.event.seat
        pile = self.layout.columns[self.column - 1].cards if self.column else self.layout.waste[-2:]
        if self.card not in pile or not table.can_go_up(self.card):
            return False
        cover = pile[pile.index(self.card) + 1 :]
        if not cover or not cover[0]:
            return not cover
        can_shift = any(goes_on(cover[0], run[-1]) for _, run in table.layout(seat).columns if run)
        return can_shift or (len(cover) == 1 and table.can_go_up(cover[0]))

    @cached_property
    def followers(self) -> list["Effect"]:
        """Its owner's next few cards of that suit, as far as they are seen, need it and fare the same."""
        effects = map(self.other, CARDS[self.card + 4 :: 4][:3] if self.event.up else ())
        return [*takewhile(lambda each: each.is_seen and each.distance and each.gain, effects)]

    @cached_property
    def overtaker(self) -> "Effect | None":
        """A rival's copy that mostly gets up first after the worse move, though not after the better."""
        mine, better, worse = self.event._replace(up=True), self.pair.better, self.pair.worse
        for rival in self.pair.theirs(self.card) if self.is_mine else ():
            surely = min(better.share(mine, before=rival.event), worse.share(rival.event, before=mine))
            if rival.is_seen and rival.gain and surely > 0.5:
                return rival
        return None

    @property
    def is_seen(self) -> bool:
        """Whether it is known where it lies, and it is not up."""
        return bool(where(self.pair.position, self.event.seat, self.card))

    @property
    def name(self) -> str:
        return card_name(self.pair.position, self.event.seat, self.card)


def _waiting(layout: Layout) -> list[Card]:
    lids = (run[0] for hidden, run in layout.columns if hidden)
    return [card for card in (*lids, *layout.waste, *layout.stock) if card]


def is_free(layout: Layout, card: Card) -> bool:
    return card in layout.waste[-1:] or any(card in run[-1:] for _, run in layout.columns)
