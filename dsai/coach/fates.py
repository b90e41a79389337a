"""How one card fares after a better and after a worse move, in figures and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from math import inf, sqrt
from statistics import fmean, median

from dsai.coach.lines import Branch, Event
from dsai.game.cards import CARDS, Card, goes_on
from dsai.game.layout import Layout
from dsai.game.position import Position
from dsai.game.words import column_of, where
from dsai.text import counted

_LEAST_GAIN = 0.025  # less than a round, for a card that is about to move
_LONG = 4  # rounds


def at_least(samples: Sequence[float], caution: float) -> float:
    """Their mean, less so many standard errors."""
    mean = fmean(samples)
    return mean - caution * sqrt(fmean([(each - mean) ** 2 for each in samples]) / len(samples))


def standing(position: Position, seat: int) -> tuple[int, int]:
    """A seat's score, and the best of the others."""
    scores = list(position.scores)
    return scores.pop(seat - 1), max(scores)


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
    def reversed(self) -> "Comparison":
        """In which a card's gain is what the better move costs it."""
        return replace(self, better=self.worse, worse=self.better)

    @cached_property
    def changes(self) -> list[tuple[int, int]]:
        """For each deal, what the worse move adds to the mover's final score, and to the best other one."""
        seat, branches = self.position.turn, (self.better, self.worse)
        ends = [[standing(line.last, seat) for line in branch.lines] for branch in branches]
        return [(two[0] - one[0], two[1] - one[1]) for one, two in zip(*ends, strict=True)]

    def mine(self, card: Card, up: bool = True) -> "Fate":
        return Fate(self, Event(self.position.turn, card, up))

    def theirs(self, card: Card) -> Iterator["Fate"]:
        """Each rival's copy of a card. With one deck there is none."""
        rules = self.position.rules
        rivals = (seat for seat in rules.seats if seat != self.position.turn and rules.decks > 1)
        return (Fate(self, Event(seat, card)) for seat in rivals)


@dataclass(frozen=True)
class Fate:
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
        return mean if mean >= _LEAST_GAIN and at_least(gains, self.pair.caution) > 0 else 0

    def other(self, card: Card, up: bool = True) -> "Fate":
        """Of another card of the same owner."""
        return Fate(self.pair, Event(self.event.seat, card, up))

    def waiting(self) -> list["Fate"]:
        """Its owner's cards that could use a place in the columns, and how soon they move."""
        lids = (run[0] for hidden, run in self.layout.columns if hidden)
        return [
            self.other(card, up=False) for card in (*lids, *self.layout.waste, *self.layout.stock) if card
        ]

    def movable(self) -> list["Fate"]:
        """The same, and the other face-up cards of the columns, whose move uncovers a card or empties one."""
        rest = (card for hidden, run in self.layout.columns for card in run[bool(hidden) :])
        return [*self.waiting(), *(self.other(card, up=False) for card in rest if card.rank < 13)]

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
    def under(self) -> Card | None:
        """The known card directly beneath it."""
        pile = self.layout.columns[self.column - 1].cards if self.column else self.layout.waste
        place = pile.index(self.card) if self.card in pile else 0
        return pile[place - 1] if place else None

    @property
    def distance(self) -> int:
        """How many cards must go up before it can."""
        return len([*takewhile(lambda card: not self.pair.position.can_go_up(card), CARDS[self.card :: -4])])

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

    @property
    def nearness(self) -> str:
        return f"{counted(self.distance, 'card')} short of going up" if self.distance else "ready to go up"

    @cached_property
    def followers(self) -> list["Fate"]:
        """Its owner's next few cards of that suit, as far as they are seen, need it and fare the same."""
        fates = map(self.other, CARDS[self.card + 4 :: 4][: 3 * self.event.up])
        return [*takewhile(lambda fate: fate.place and fate.distance and fate.gain, fates)]

    @cached_property
    def overtaker(self) -> "Fate | None":
        """A rival's copy that mostly gets up first after the worse move, though not after the better."""
        mine, better, worse = self.event._replace(up=True), self.pair.better, self.pair.worse
        for rival in self.pair.theirs(self.card) if self.is_mine else ():
            surely = min(better.share(mine, before=rival.event), worse.share(rival.event, before=mine))
            if rival.place and rival.gain and surely > 0.5:
                return rival
        return None

    @property
    def place(self) -> str:
        """Empty if it is up, or has not been seen."""
        return where(self.pair.position, self.event.seat, self.card)

    @property
    def whose(self) -> str:
        rules = self.pair.position.rules
        if self.is_mine:
            return "your" if rules.decks > 1 else "the"
        return "their" if rules.players == 2 else f"player {self.event.seat}'s"

    @property
    def name(self) -> str:
        return f"{self.whose} {self.card.pretty}"

    @property
    def located(self) -> str:
        return f"{self.name} ({self.place})"

    @cached_property
    def delays(self) -> list[float]:
        """The rounds that it loses, in the deals where it gets on after both moves."""
        lines = zip(*(branch.lines for branch in self.branches), strict=True)
        times = [(one.when(self.event), two.when(self.event)) for one, two in lines]
        return [late - early for early, late in times if early + late < inf] or [0]

    @cached_property
    def waits(self) -> str:
        """What the move that suits its owner less does to it."""
        better, worse = self.branches
        aim = "get up" if self.event.up else "move"
        if worse.share(self.event) <= 0.35:
            return f"may never {aim}"
        rounds, long = round(median(self.delays)), [each for each in self.delays if each >= _LONG]
        if rounds < 2 and better.share(self.event) - worse.share(self.event) >= 0.1:
            often, instead = (f"{branch.share(self.event):.0%}" for branch in (worse, better))
            verb = "gets up" if self.event.up else "moves"
            return f"{verb} in {often} of the games played out instead of {instead}"
        if not self.pair.counts_turns:
            return "often waits longer"
        if rounds < 2 and (share := len(long) / len(worse.lines)) >= 0.2:
            return f"waits about {median(long):.0f} turns longer in {share:.0%} of the games played out"
        if rounds < 1:
            return "often waits longer"
        return f"waits about {rounds} turns longer" if rounds > 1 else "waits a turn longer"

    @property
    def loses_out(self) -> str:
        """The same, and who profits by it: with a copy of the card or, for a lost turn, in any race."""
        if self.overtaker:
            race = "takes the place" if self.event.up else "gets up first"
            return f"{self.waits}, while {self.overtaker.located} {race}"
        races = (self.other(card) for card in CARDS[4:] if self.waits == "waits a turn longer")
        if rival := next((each.overtaker for each in races if each.place and each.overtaker), None):
            return f"{self.waits}, and with that turn lost {rival.located} usually gets up before yours"
        return self.waits
