"""A position that may leave open whose cards are on the foundations. Seats count from 0 within `Claim`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

from dsai.game.cards import Card, Move
from dsai.game.position import Layout, Position
from dsai.game.rules import Rules

_Way = list[set[Card]]  # the cards that each seat played
_TRADES = 40


class Claim(NamedTuple):
    """A card of which some copies are on the foundations, and the seats that may have played one."""

    card: Card
    copies: int
    seats: frozenset[int]


class Room:
    """The most cards that each group of seats can have played between them.

    The cards can be shared out to give certain scores exactly if the scores add up and no group is
    past its room (Hall's theorem). So a search for owners never has to back out of a dead end.
    """

    def __init__(self, claims: Sequence[Claim], players: int) -> None:
        self._total = sum(claim.copies for claim in claims)
        groups = (group for size in range(1, players + 1) for group in combinations(range(players), size))
        self._most = {
            group: sum(min(claim.copies, len(claim.seats.intersection(group))) for claim in claims)
            for group in groups
        }

    def allows(self, scores: Sequence[int]) -> bool:
        return (
            sum(scores) == self._total
            and min(scores) >= 0
            and all(sum(scores[seat] for seat in group) <= most for group, most in self._most.items())
        )


@dataclass(frozen=True)
class Sketch:
    """What someone copied from a table. It stands for one position, or for several that look alike."""

    rules: Rules
    layouts: tuple[Layout, ...]
    claims: tuple[Claim, ...]
    scores: tuple[int, ...]
    turn: int
    idle: tuple[int, ...]
    done: tuple[int, ...]

    @cached_property
    def is_complete(self) -> bool:
        """Whether it stands for one position. With one deck it is no matter who put which card up."""
        return self.rules.decks == 1 or len(list(islice(self._ways(), 2))) == 1

    @cached_property
    def example(self) -> Position:
        """One position that fits. All of them have the same moves, scores and cards in sight."""
        return self._position(next(self._ways()))

    def legal_moves(self) -> list[Move]:
        return self.example.legal_moves()

    def samples(self, most: int, seed: int = 0) -> list[Position]:
        """All the positions that fit or, if there are more than `most`, that many drawn at random."""
        if self.is_complete:
            return [self.example]
        ways = list(islice(self._ways(), most + 1))
        if len(ways) > most:
            random = Random(seed)
            ways = [self._traded(next(self._ways(random)), random) for _ in range(most)]
        return [self._position(way) for way in ways]

    def _position(self, way: _Way) -> Position:
        return Position.build(self.rules, self.layouts, way, self.turn, self.idle, self.done)

    @cached_property
    def _rooms(self) -> list[Room]:
        """For each claim, the room that the later ones leave."""
        return [Room(self.claims[place + 1 :], self.rules.players) for place in range(len(self.claims))]

    def _ways(self, random: Random | None = None) -> Iterator[_Way]:
        def share_out(place: int, scores: Sequence[int]) -> Iterator[_Way]:
            if place == len(self.claims):
                yield [set() for _ in scores]
                return
            card, copies, seats = self.claims[place]
            choices = list(combinations(sorted(seats), copies))
            if random:
                random.shuffle(choices)
            for owners in choices:
                left = [score - (seat in owners) for seat, score in enumerate(scores)]
                if len(choices) == 1 or self._rooms[place].allows(left):
                    for way in share_out(place + 1, left):
                        for seat in owners:
                            way[seat].add(card)
                        yield way

        return share_out(0, self.scores)

    def _traded(self, way: _Way, random: Random) -> _Way:
        """Even out the bias of choosing card by card: pairs of seats redeal the cards that either could own.

        For two players one such trade makes every way equally likely.
        """
        for _ in range(_TRADES):
            pair = first, second = random.sample(range(self.rules.players), 2)
            disputed = way[first] ^ way[second]
            pool = [card for card, _, seats in self.claims if card in disputed and seats.issuperset(pair)]
            kept = random.sample(pool, len(way[first].intersection(pool)))
            way[first] = way[first].difference(pool).union(kept)
            way[second] = way[second].union(pool).difference(kept)
        return way
