"""Where the lines of a better and a worse move part.

Each kind of finding is a story that the position suggests, about cards that have been seen. It is told
only if the lines bear it out: what it promises must come sooner after one move than after the other.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product, takewhile
from math import inf
from statistics import fmean, median
from typing import NamedTuple

from dsai.coach.lines import Branch, Event, Step
from dsai.game.cards import CARDS, Card
from dsai.game.layout import Layout
from dsai.game.position import Position
from dsai.game.words import column_of, where
from dsai.text import counted, listed

THEMES = {
    "hold": "Hold a card back",
    "place": "Take the place",
    "dig": "Dig for a face-down card",
    "king": "Wait for a king",
    "block": "Use the block",
    "out": "Go out",
    "build": "Keep your cards moving",
}
_CLEAR, _SLIGHT, _STRIKING = 0.12, 0.03, 0.3  # of a card that is about to move: 3 rounds, 1 and 9
_LATER = 0.8  # the weight of a story for each move that must come before it
_SUITS = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}


class Finding(NamedTuple):
    weight: float
    theme: str | None
    merit: str  # its subject is the better move
    fault: str  # its subject is the worse one


def main_finding(better: Branch, worse: Branch) -> Finding | None:
    """The weightiest story, or failing that the card whose fate differs most."""
    found = _Comparison(better, worse, _CLEAR).stories() or _Comparison(better, worse, _SLIGHT).stories()
    return max(
        found or _Comparison(better, worse, _STRIKING).partings(), key=lambda each: each.weight, default=None
    )


class _Comparison:
    def __init__(self, better: Branch, worse: Branch, clear: float) -> None:
        """`clear` is the least difference in `Branch.soon` that bears a story out."""
        self.better, self.worse, self.clear = better, worse, clear
        self.position = position = better.position
        self.seat, self.own = position.turn, position.layout(position.turn)
        self.rivals = [
            seat for seat in position.rules.seats if seat != self.seat and position.rules.decks > 1
        ]

        self._has_turns = (
            position.rules.mode == "turns" and position.rules.turned == "waits"
        )  # of one `end` each

    def stories(self) -> list[Finding]:
        found = [
            *self._going_out(),
            *self._blocking(),
            *self._places_to_build(),
            *self._races(),
            *self._wrong_king(),
        ]
        for place, step in enumerate(self.better.steps):
            for kind in self._place_taken, self._followers, self._digging, self._uncovering, self._rescue:
                for each in kind(step):
                    merit = self.better.leading_to(step) + each.merit
                    found.append(each._replace(weight=each.weight * _LATER**place, merit=merit))
        for place, step in enumerate(self.worse.steps):
            for each in *self._gift(step), *self._covering(step):
                fault = self.worse.leading_to(step) + each.fault
                found.append(each._replace(weight=each.weight * _LATER**place, fault=fault))
        return found

    def gain(self, card: Card, up: bool = True) -> float:
        """How much sooner the mover's card gets going after the better move; 0 if that is not clear."""
        event = Event(self.seat, card, up)
        return gap if (gap := self.better.soon(event) - self.worse.soon(event)) >= self.clear else 0

    def denial(self, seat: int, card: Card) -> float:
        """The same for how much later a rival's card goes up."""
        event = Event(seat, card)
        return gap if (gap := self.worse.soon(event) - self.better.soon(event)) >= self.clear else 0

    # Stories about the whole turn.

    def _going_out(self) -> Iterator[Finding]:
        if self.better.rest.ending == "out" and self.worse.rest.ending != "out":
            yield Finding(100, "out", self.better.way_out(), "passes up a win in this very turn")

    def _blocking(self) -> Iterator[Finding]:
        scores = self.position.scores
        mine, best = standing(self.position, self.seat)
        better, worse = (
            fmean(line.last.ending == "blocked" and line.last.scores == scores for line in branch.lines)
            for branch in (self.better, self.worse)
        )
        ends = self.position.ends_to_block
        soon = (
            f", {ends} turns from now if nobody makes progress"
            if ends and ends > 1 and self._has_turns
            else ""
        )
        if mine > best and better >= 0.5 and better - worse >= 3 * self.clear:
            merit = f"lets the game block while you lead {mine} to {best}{soon}"
            yield Finding(
                1.5 * better, "block", merit, "opens up a game that you would win by standing still"
            )
        elif mine <= best and worse - better >= 0.5:
            state = f"you trail {mine} to {best}" if mine < best else "you are only level"
            yield Finding(
                2 * worse, "block", "keeps the game alive", f"lets the game block while {state}{soon}"
            )

    def _places_to_build(self) -> Iterator[Finding]:
        """A waiting card has a place in the columns after one move, and none after the other."""
        lids = self._lids()
        tables = [self.position, *(step.after for step in self.better.steps)]
        for card in (*lids, *self.own.waste, *self.own.stock):
            if not card or self.worse.rest.fits(card, self.seat) or self.worse.step_of(card):
                continue
            used = self.better.step_of(card)
            table = used.before if used else self.better.rest
            if (used and used.move.goes_up) or not (
                table.fits(card, self.seat) and (gain := self.gain(card, up=False))
            ):
                continue
            if (
                not used
                and self.better.share(Event(self.seat, card, False), before=Event(self.seat, card)) < 0.5
            ):
                continue  # it mostly goes straight up, and needs no place
            name, spot = (
                self._named(self.seat, card) + self._carries(card),
                _spot(table.layout(self.seat), card),
            )
            weight, waits = (
                gain * (self._worth(self.seat, card) + 0.4 + 0.5 * bool(self._carries(card))),
                self._waits(card, up=False),
            )
            theme = "king" if card.rank == 13 else "dig" if card in lids else "build"
            if self.position.fits(card, self.seat):
                merit = f"{'gives' if used else 'keeps'} the place {spot} {'to' if used else 'for'} {name}"
                fault = f"leaves no place {spot} for {self._whose(self.seat)} {card.pretty}, which {waits}"
                yield Finding(1.3 * weight, "hold" if self.worse.plan[-1].goes_up else theme, merit, fault)
            else:
                maker = self.better.steps[[each.fits(card, self.seat) for each in tables].index(True) - 1]
                merit = f"{self.better.leading_to(maker)}makes a place {spot} for {name}"
                yield Finding(weight, theme, merit, f"leaves the {card.pretty} with no place, so it {waits}")

    def _wrong_king(self) -> Iterator[Finding]:
        """The last empty column goes to a king that a waiting queen cannot go on."""
        king = self.worse.plan[-1].card
        if not (king and king.rank == 13 and self.better.rest.fits(king, self.seat)) or self.worse.rest.fits(
            king, self.seat
        ):
            return
        for queen in self._lids():
            if queen.rank == 12 and queen.is_red == king.is_red and (gain := self.gain(queen, up=False)):
                colour = "black" if king.is_red else "red"
                merit = (
                    f"keeps the empty column for a {colour} king, which {self._named(self.seat, queen)} needs"
                )
                waits = self._waits(queen, up=False)
                fault = f"gives the last empty column to the wrong colour, so the {queen.pretty} {waits}"
                yield Finding(2.5 * gain * self._worth(self.seat, queen), "king", merit, fault)

    def _races(self) -> Iterator[Finding]:
        """A place on a foundation that is decided later, by who gets there first."""
        for seat, card in product(self.rivals, CARDS[4:]):
            if where(self.position, self.seat, card) and self._loses_race(seat, card):
                merit = f"gets {self._named(self.seat, card)} up ahead of {self._named(seat, card)}"
                fault = (
                    f"changes the timing so that {self._whose(seat)} {card.pretty} usually gets there first"
                )
                yield Finding(
                    0.7 * self.denial(seat, card) / (1 + self._distance(card) / 3), "place", merit, fault
                )

    def partings(self) -> Iterator[Finding]:
        """With no story to tell, a card whose fate differs all the same."""
        for card in CARDS:
            if where(self.position, self.seat, card) and (gain := self.gain(card)):
                merit = (
                    f"works out so that {self._named(self.seat, card)} gets up{self._freed(self.seat, card)}"
                )
                fault = f"means that the {card.pretty} {self._waits(card)}"
                yield Finding(
                    gain * self._worth(self.seat, card) / (4 + self._distance(card)), None, merit, fault
                )
            for seat in self.rivals:
                if where(self.position, seat, card) and (denial := self.denial(seat, card)):
                    merit = f"holds up {self._whose(seat)} {card.pretty}"
                    fault = (
                        f"works out so that {self._named(seat, card)} gets up sooner{self._freed(seat, card)}"
                    )
                    yield Finding(
                        denial * self._worth(seat, card) / (4 + self._distance(card)), None, merit, fault
                    )

    # Stories about one step of the better turn.

    def _place_taken(self, step: Step) -> Iterator[Finding]:
        card = step.card
        if not step.move.goes_up or card.rank == 1 or step.after.can_go_up(card):
            return
        for seat in self.rivals:
            if (denial := self.denial(seat, card)) and (gain := self.gain(card)):
                place = f"the place on the {CARDS[card - 4].pretty}"
                if where(self.position, seat, card):
                    merit = f"takes {place} first, so {self._named(seat, card)} must wait for another pile"
                else:
                    merit = f"takes {place} before {self._whose(seat)} own copy can turn up and take it"
                fault = f"leaves {place} open to them, and your {card.pretty} {self._waits(card)}"
                weight = (denial + gain) * (self._worth(seat, card) + self._worth(self.seat, card)) * 0.7
                yield Finding(weight, "place", merit, fault)

    def _followers(self, step: Step) -> Iterator[Finding]:
        card = _above(step.card)
        if not (step.move.goes_up and card and where(self.position, self.seat, card)):
            return
        if not step.before.can_go_up(card) and self.gain(step.card) and (gain := self.gain(card)):
            merit = f"opens the way for {self._named(self.seat, card)}{self._freed(self.seat, card)}"
            fault = f"means that the {card.pretty} {self._waits(card)}{self._overtaken(card)}"
            yield Finding(gain * self._worth(self.seat, card), "build", merit, fault)

    def _digging(self, step: Step) -> Iterator[Finding]:
        due, lid = step.after.due, step.card
        if due and due.column and (gain := self.gain(lid, up=False)):
            hidden = self.own.columns[due.column - 1].hidden
            which = "the last face-down card" if hidden == 1 else f"one of the {hidden} face-down cards"
            merit = f"turns {which} in column {due.column} now"
            fault = f"leaves the {lid.pretty} covering {'it' if hidden == 1 else 'them'}{self._stay(lid)}"
            yield Finding(gain * (1.5 + hidden / 5), "dig", merit, fault)

    def _uncovering(self, step: Step) -> Iterator[Finding]:
        card = _under(step.before.layout(self.seat), step.card)
        if card is None or card != _under(self.own, step.card):
            return
        in_waste = card in self.own.waste
        if step.after.can_go_up(card) and (gain := self.gain(card)):
            use = f"can go up{self._freed(self.seat, card)}"
        elif in_waste and step.after.fits(card, self.seat) and (gain := self.gain(card, up=False)):
            use = f"can go {_spot(step.after.layout(self.seat), card)}"
        else:
            return
        merit = f"uncovers {self._whose(self.seat)} {card.pretty}{' in the waste' * in_waste}, which {use}"
        fault = f"means that the {card.pretty} {self._waits(card, up=not in_waste)}{self._overtaken(card)}"
        yield Finding(gain * self._worth(self.seat, card), "build", merit, fault)

    def _rescue(self, step: Step) -> Iterator[Finding]:
        """Plain progress, which the worse move puts off for long."""
        card = step.card
        if card in self.own.waste and (gain := self.gain(card, up=False)):
            needed = bool(step.move.column and self._distance(card) <= 2 and self.gain(card))
            merit = f"gets the {card.pretty} out of the waste before another card covers it"
            merit += ", so it is in reach when the foundation is ready for it" * needed
            fault = (
                f"leaves the {card.pretty} in the stock and waste{self._stay(card)}{self._overtaken(card)}"
            )
            yield Finding(0.6 * gain * (1 + needed), "build", merit, fault)
        elif step.move.goes_up and (gain := self.gain(card)):
            fault = f"means that the {card.pretty} {self._waits(card)}{self._overtaken(card)}"
            yield Finding(0.5 * gain, "build", f"scores the {card.pretty} while it can", fault)

    # Stories about one step of the worse turn.

    def _gift(self, step: Step) -> Iterator[Finding]:
        """A card goes up that a rival was waiting for."""
        card = _above(step.card)
        if (
            not (step.move.goes_up and card)
            or step.before.can_go_up(card)
            or self.better.rest.can_go_up(card)
            or self.better.step_of(step.card, up=True)
        ):
            return
        for seat in self.rivals:
            if denial := self.denial(seat, card):
                merit = f"keeps your {step.card.pretty} off the foundation"
                if where(self.position, seat, card):
                    fault = f"opens the foundation to {self._named(seat, card)}{self._freed(seat, card)}"
                    merit += f", so {self._whose(seat)} {card.pretty} has nothing to go on"
                    yield Finding(2 * denial * self._worth(seat, card), "hold", merit, fault)
                else:
                    fault = f"lets {self._whose(seat)} next {_SUITS[card.suit]} go up as soon as it is turned"
                    yield Finding(denial, "hold", merit, fault)

    def _covering(self, step: Step) -> Iterator[Finding]:
        run = step.before.layout(self.seat).columns[step.move.column - 1].cards if step.move.column else ()
        if (
            not run
            or (away := self._distance(card := run[-1])) > 2
            or not where(self.position, self.seat, card)
        ):
            return
        if (gain := self.gain(card)) and not self.better.covers(card):
            name = self._named(self.seat, card)
            near = f"is only {counted(away, 'card')} short of going up" if away else "can go up"
            merit = f"keeps {name} free, as it {near}{self._freed(self.seat, card)}"
            fault = f"buries the {card.pretty}, so it {self._waits(card)}{self._overtaken(card)}"
            yield Finding(
                gain * self._worth(self.seat, card) * (1.4 if self._overtaken(card) else 1),
                "build",
                merit,
                fault,
            )

    # What the lines say of one card, and its words.

    def _loses_race(self, rival: int, card: Card) -> bool:
        """Whether the mover's copy mostly gets up first after the better move, and last after the other."""
        mine, theirs = Event(self.seat, card), Event(rival, card)
        turned_round = (
            min(self.better.share(mine, before=theirs), self.worse.share(theirs, before=mine)) > 0.5
        )
        return bool(where(self.position, rival, card) and turned_round and self.denial(rival, card))

    def _lids(self) -> list[Card]:
        """The mover's cards that lie directly on face-down ones."""
        return [run[0] for hidden, run in self.own.columns if hidden]

    def _carries(self, card: Card) -> str:
        """For a card of the stock or waste, the one that is waiting to go on it."""
        for lid in () if column_of(self.own, card) else self._lids():
            if lid.rank == card.rank - 1 and lid.is_red != card.is_red and self.gain(lid, up=False):
                return f", on which {self._named(self.seat, lid)} can then go"
        return ""

    def _overtaken(self, card: Card) -> str:
        rival = next((seat for seat in self.rivals if self._loses_race(seat, card)), None)
        return f", while {self._named(rival, card)} takes the place" if rival else ""

    def _followers_of(self, seat: int, card: Card) -> list[Card]:
        """The seat's next few cards of that suit, as far as they have been seen and share its fate."""
        above = CARDS[card + 4 :: 4][:3]
        differs = self.gain if seat == self.seat else partial(self.denial, seat)
        return list(takewhile(lambda each: where(self.position, seat, each) and differs(each), above))

    def _freed(self, seat: int, card: Card) -> str:
        cards = [each.pretty for each in self._followers_of(seat, card)]
        return f", with {self._whose(seat)} {listed(cards)} to follow" if cards else ""

    def _worth(self, seat: int, card: Card) -> float:
        """A card counts for more if others follow it, or if it lies on face-down ones."""
        columns = self.position.layout(seat).columns
        hidden = sum(column.hidden for column in columns if column.cards[:1] == (card,))
        return 1 + len(self._followers_of(seat, card)) / 4 + (0.4 + hidden / 5) * bool(hidden)

    def _distance(self, card: Card) -> int:
        """How many cards must go up before this one can."""
        return len(list(takewhile(lambda each: not self.position.can_go_up(each), CARDS[card::-4])))

    def _delay(self, card: Card, up: bool) -> str:
        """How much longer a card takes after the worse move. Empty if it mostly never gets there."""
        event = Event(self.seat, card, up)
        if self.worse.share(event) <= 0.35:
            return ""
        pairs = [
            (one.when(event), two.when(event))
            for one, two in zip(self.better.lines, self.worse.lines, strict=True)
        ]
        rounds = round(median([late - early for early, late in pairs if early + late < inf] or [0]))
        return f"about {rounds} turns longer" if rounds > 1 and self._has_turns else "longer"

    def _waits(self, card: Card, up: bool = True) -> str:
        delay = self._delay(card, up)
        return f"waits {delay}" if delay else f"may never {'get up' if up else 'move'}"

    def _stay(self, card: Card) -> str:
        delay = self._delay(card, up=False)
        return f" for {delay}" if delay else ", maybe for good"

    def _whose(self, seat: int) -> str:
        rules = self.position.rules
        if seat == self.seat:
            return "your" if rules.decks > 1 else "the"
        return "their" if rules.players == 2 else f"player {seat}'s"

    def _named(self, seat: int, card: Card) -> str:
        return f"{self._whose(seat)} {card.pretty} ({where(self.position, seat, card)})"


def standing(position: Position, seat: int) -> tuple[int, int]:
    """A seat's score, and the best of the others."""
    scores = list(position.scores)
    return scores.pop(seat - 1), max(scores)


def _above(card: Card) -> Card | None:
    return CARDS[card + 4] if card.rank < 13 else None


def _under(layout: Layout, card: Card) -> Card | None:
    """The known card directly beneath one."""
    column = column_of(layout, card)
    pile = layout.columns[column - 1].cards if column else layout.waste
    place = pile.index(card) if card in pile else 0
    return pile[place - 1] if place else None


def _spot(layout: Layout, card: Card) -> str:
    """Where in the columns a card that fits would go."""
    tails = (run[-1] for _, run in layout.columns if run)
    under = next((tail for tail in tails if tail.rank == card.rank + 1 and tail.is_red != card.is_red), None)
    return f"on the {under.pretty}" if under else "in an empty column"
