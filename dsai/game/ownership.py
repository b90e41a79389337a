"""Whose cards are on the foundations, where only the scores are known. Seats count from 0 here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

from dsai.game.cards import Card

Way = list[set[Card]]  # the cards that each seat played
_TRADES = 40


class Claim(NamedTuple):
    """A card of which some copies are on the foundations, and the seats that may have played one."""

    card: Card
    copies: int
    seats: frozenset[int]


class Capacity:
    """The most cards that each group of seats can have played between them.

    The cards can be shared out to give certain scores exactly if the scores add up and no group is
    past its capacity (Hall's theorem). So a search for owners never has to back out of a dead end.
    """

    def __init__(self, claims: Sequence[Claim], players: int) -> None:
        kinds = Counter((copies, seats) for _, copies, seats in claims).items()
        self._total = sum(count * copies for (copies, _), count in kinds)
        groups = (group for size in range(1, players + 1) for group in combinations(range(players), size))
        self._most = {
            group: sum(n * min(copies, len(seats.intersection(group))) for (copies, seats), n in kinds)
            for group in groups
        }

    def allows(self, scores: Sequence[int]) -> bool:
        return (
            sum(scores) == self._total
            and min(scores) >= 0
            and all(sum(scores[seat] for seat in group) <= most for group, most in self._most.items())
        )


@dataclass(frozen=True)
class Ownership:
    """Every way to share out the cards on the foundations that fits what is known."""

    claims: tuple[Claim, ...]
    scores: tuple[int, ...]

    @cached_property
    def is_settled(self) -> bool:
        return not self._open or len(list(islice(self._ways(), 2))) == 1

    @cached_property
    def example(self) -> Way:
        return next(self._ways())

    def samples(self, most: int, seed: int = 0) -> list[Way]:
        """All the ways or, if there are more than `most`, that many drawn at random."""
        ways, random = list(islice(self._ways(), most + 1)), Random(seed)
        if len(ways) <= most:
            return ways
        return [self._traded(next(self._ways(random)), random) for _ in range(most)]

    def without(self, seat: int, card: Card) -> "Ownership | None":
        """Once it is known that a seat has not played a card. None if it must have."""
        if not any(claim.card == card and seat in claim.seats for claim in self.claims):
            return self
        claims = tuple(c._replace(seats=c.seats - {seat}) if c.card == card else c for c in self.claims)
        return (
            Ownership(claims, self.scores) if Capacity(claims, len(self.scores)).allows(self.scores) else None
        )

    def after(self, seat: int, card: Card) -> "Ownership":
        """Once a seat has been seen to play a card."""
        scores = tuple(score + (other == seat) for other, score in enumerate(self.scores))
        return Ownership((*self.claims, Claim(card, 1, frozenset([seat]))), scores)

    @cached_property
    def _open(self) -> list[Claim]:
        return [claim for claim in self.claims if len(claim.seats) > claim.copies]

    @cached_property
    def _capacities(self) -> list[Capacity]:
        """For each open claim, that of the later ones."""
        return [Capacity(self._open[place + 1 :], len(self.scores)) for place in range(len(self._open))]

    def _ways(self, random: Random | None = None) -> Iterator[Way]:
        sure: Way = [set() for _ in self.scores]
        for card, copies, seats in self.claims:
            for seat in seats if len(seats) == copies else ():
                sure[seat].add(card)

        def share_out(place: int, way: Way) -> Iterator[Way]:
            if place == len(self._open):
                yield way
                return
            card, copies, seats = self._open[place]
            choices = list(combinations(sorted(seats), copies))
            if random:
                random.shuffle(choices)
            for owners in choices:
                further = [cards | {card} if seat in owners else cards for seat, cards in enumerate(way)]
                left = [score - len(cards) for score, cards in zip(self.scores, further, strict=True)]
                if self._capacities[place].allows(left):
                    yield from share_out(place + 1, further)

        return share_out(0, sure)

    def _traded(self, way: Way, random: Random) -> Way:
        """Even out the bias of choosing card by card: pairs of seats redeal the cards that either could own.

        For two players one such trade makes every way equally likely.
        """
        for _ in range(_TRADES):
            pair = first, second = random.sample(range(len(way)), 2)
            disputed = way[first] ^ way[second]
            pool = [card for card, _, seats in self.claims if card in disputed and seats.issuperset(pair)]
            kept = random.sample(pool, len(way[first].intersection(pool)))
            way[first] = way[first].difference(pool).union(kept)
            way[second] = way[second].union(pool).difference(kept)
        return way
