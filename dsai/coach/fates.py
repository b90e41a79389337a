"""How one card fares after a better and after a worse move, in figures and in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from math import inf
from statistics import median

from dsai.coach.lines import Branch, Event
from dsai.game.cards import CARDS, Card
from dsai.game.position import Position
from dsai.game.words import where
from dsai.text import listed

CLEAR, SLIGHT, STRIKING = 0.12, 0.03, 0.3  # of a card that is about to move: 3 rounds, 1 and 9


@dataclass(frozen=True)
class Comparison:
    better: Branch
    worse: Branch
    clear: float  # the least difference in `Branch.soon` that counts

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
        return Comparison(self.worse, self.better, self.clear)

    def mine(self, card: Card, up: bool = True) -> "Fate":
        return Fate(self, Event(self.position.turn, card, up))

    def theirs(self, card: Card) -> Iterator["Fate"]:
        """Each rival's copy of a card. With one deck there is none."""
        rules = self.position.rules
        rivals = (seat for seat in rules.seats if seat != self.position.turn and rules.decks > 1)
        return (Fate(self, Event(seat, card)) for seat in rivals)

    def lids(self) -> list["Fate"]:
        """The mover's cards that lie directly on face-down ones, and how soon they move off."""
        columns = self.position.layout(self.position.turn).columns
        return [self.mine(run[0], up=False) for hidden, run in columns if hidden]


@dataclass(frozen=True)
class Fate:
    pair: Comparison
    event: Event

    @property
    def card(self) -> Card:
        return self.event.card

    @cached_property
    def gain(self) -> float:
        """How much the better move speeds the mover's card, or delays a rival's. 0 unless that is clear."""
        sooner = self.pair.better.soon(self.event) - self.pair.worse.soon(self.event)
        gain = sooner if self.event.seat == self.pair.position.turn else -sooner
        return gain if gain >= self.pair.clear else 0

    @property
    def hidden(self) -> int:
        """The face-down cards directly under it."""
        columns = self.pair.position.layout(self.event.seat).columns
        return sum(hidden for hidden, run in columns if run[:1] == (self.card,))

    @property
    def worth(self) -> float:
        """A card counts for more if others follow it, or if it lies on face-down ones."""
        return 1 + len(self.followers) / 4 + (0.4 + self.hidden / 5) * bool(self.hidden)

    @property
    def distance(self) -> int:
        """How many cards must go up before it can."""
        return len([*takewhile(lambda card: not self.pair.position.can_go_up(card), CARDS[self.card :: -4])])

    @cached_property
    def followers(self) -> list[Card]:
        """Its owner's next few cards of that suit, as far as they have been seen and fare the same."""
        fates = (Fate(self.pair, Event(self.event.seat, card)) for card in CARDS[self.card + 4 :: 4][:3])
        return [fate.card for fate in takewhile(lambda fate: fate.place and fate.gain, fates)]

    @cached_property
    def overtaker(self) -> "Fate | None":
        """A rival's copy that mostly gets up first after the worse move, though not after the better."""
        mine, better, worse = self.event._replace(up=True), self.pair.better, self.pair.worse
        for rival in self.pair.theirs(self.card):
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
        if self.event.seat == self.pair.position.turn:
            return "your" if rules.decks > 1 else "the"
        return "their" if rules.players == 2 else f"player {self.event.seat}'s"

    @property
    def name(self) -> str:
        return f"{self.whose} {self.card.pretty}"

    @property
    def located(self) -> str:
        return f"{self.name} ({self.place})"

    @property
    def train(self) -> str:
        cards = [card.pretty for card in self.followers]
        return f", with {self.whose} {listed(cards)} to follow" if cards else ""

    @property
    def waits(self) -> str:
        """What the worse move does to the mover's card."""
        better, worse = self.pair.better, self.pair.worse
        aim = "get up" if self.event.up else "move"
        if worse.share(self.event) <= 0.35:
            return f"may never {aim}"
        lines = zip(better.lines, worse.lines, strict=True)
        times = [(one.when(self.event), two.when(self.event)) for one, two in lines]
        rounds = round(median([late - early for early, late in times if early + late < inf] or [0]))
        if rounds < 2 and better.share(self.event) - worse.share(self.event) >= 0.1:
            return f"is less likely ever to {aim}"
        if rounds < 1 or not self.pair.counts_turns:
            return "often waits longer"
        return f"waits about {rounds} turns longer" if rounds > 1 else "waits a turn longer"

    @property
    def held_up(self) -> str:
        """What the better move does to a card that it delays."""
        return Fate(self.pair.reversed, self.event).waits

    @property
    def loses_out(self) -> str:
        """The same, and who profits by it."""
        return self.waits + (f", while {self.overtaker.located} takes the place" if self.overtaker else "")
