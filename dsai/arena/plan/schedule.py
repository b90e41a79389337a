"""Who meets whom, and on which deals. Nothing is listed ahead but the matches of one round."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import combinations, count
from typing import NamedTuple

from dsai.arena.plan.event import MAX_SEED, Event
from dsai.arena.plan.openings import Opening
from dsai.engines.outside.options import Value

TIE_BREAKS = 20  # single pairs that a level knockout match may add, before the higher seed goes through
_SWISS_TRIES = 10_000


class Match(NamedTuple):
    number: int  # from 1, through the whole event
    round: int
    sides: tuple[int, int]  # indexes of entrants
    pairs: int


class Pair(NamedTuple):
    """One deal of a match, to be played in every seating."""

    match: Match
    number: int  # from 1
    options: tuple[Mapping[str, Value], ...] = ()  # for each side, while they are being tuned


def random_seed() -> int:
    return secrets.randbelow(MAX_SEED + 1)


def deal_number(event: Event, pair: Pair) -> int:
    return _hash(f"deal {event.seed} {pair.match.number} {pair.number}") >> 11


def opening_of(event: Event, pair: Pair) -> Opening | None:
    """A match goes through the whole book, in an order of the seed's, before it meets a position again."""
    if not event.starts:
        return None
    order = _shuffled(event.seed, len(event.starts))
    return event.starts[order[(_hash(f"book {event.seed} {pair.match.number}") + pair.number) % len(order)]]


@lru_cache(1)
def _shuffled(seed: int, size: int) -> list[int]:
    return sorted(range(size), key=lambda index: _hash(f"opening {seed} {index}"))


def engine_seed(event: Event, pair: Pair, game: int, seat: int) -> int:
    """31 bits, which an engine in any language can read."""
    return _hash(f"engine {event.seed} {pair.match.number} {pair.number} {game} {seat}") >> 33


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


def pairs_to_play(matches: Sequence[Match], done: Mapping[int, int]) -> Iterator[Pair]:
    """One pair of each match in turn, so that all are equally far whenever the event is stopped."""
    for number in range(min(done[match.number] for match in matches) + 1, max(m.pairs for m in matches) + 1):
        yield from (Pair(match, number) for match in matches if done[match.number] < number <= match.pairs)


class Schedule:
    """`lead` tells how a finished match went: positive if its first side won, 0 if it was level."""

    def __init__(self, event: Event, lead: Callable[[Match], int]) -> None:
        self.event = event
        self.points = [0.0] * len(event.entrants)  # in a Swiss, match points; in a knockout, rounds won
        self.standing = self.points if event.format != "knockout" else list(self.points)  # there, with byes
        self._lead = lead
        self._matches = 0

    def __iter__(self) -> Iterator[list[Match]]:
        """Each list of matches must be played before the next is asked for."""
        entrants = self.event.entrants
        if self.event.format == "swiss":
            yield from self._swiss()
        elif self.event.format == "knockout":
            yield from self._knockout()
        elif self.event.format == "gauntlet":
            yield [self._match(1, (0, other), entrants[other].pairs) for other in range(1, len(entrants))]
        else:
            yield [self._match(1, sides) for sides in combinations(range(len(entrants)), 2)]

    @property
    def planned_pairs(self) -> int:
        """Without tie-breaks."""
        size, pairs = len(self.points), self.event.match_pairs
        if self.event.format == "gauntlet":
            return sum(entrant.pairs or pairs for entrant in self.event.entrants[1:])
        matches = {"swiss": size // 2 * self._rounds, "knockout": size - 1}
        return pairs * matches.get(self.event.format, size * (size - 1) // 2)

    @property
    def _rounds(self) -> int:
        return self.event.rounds or (len(self.points) - 1).bit_length()

    def _match(self, round_number: int, sides: tuple[int, int], pairs: int | None = None) -> Match:
        self._matches += 1
        return Match(self._matches, round_number, sides, pairs or self.event.match_pairs)

    def _swiss(self) -> Iterator[list[Match]]:
        met: set[frozenset[int]] = set()
        byes: Counter[int] = Counter()
        for round_number in range(1, self._rounds + 1):
            ranked = sorted(range(len(self.points)), key=lambda entrant: -self.points[entrant])
            if len(ranked) % 2:
                resting = min(reversed(ranked), key=lambda entrant: byes[entrant])
                ranked.remove(resting)
                byes[resting] += 1
                self.points[resting] += 1
            pairing = _without_rematch(ranked, met, count()) or zip(ranked[::2], ranked[1::2], strict=True)
            matches = [self._match(round_number, sides) for sides in pairing]
            yield matches
            for match in matches:
                met.add(frozenset(match.sides))
                lead = self._lead(match)
                won = 0.5 if lead == 0 else float(lead > 0)
                self.points[match.sides[0]] += won
                self.points[match.sides[1]] += 1 - won

    def _knockout(self) -> Iterator[list[Match]]:
        size = len(self.points)
        bracket = [0]  # seeds from `size` up stand for byes
        while len(bracket) < size:
            bracket = [seed for top in bracket for seed in (top, 2 * len(bracket) - 1 - top)]
        for round_number in range(1, self._rounds + 1):
            ties = [(min(tie), max(tie)) for tie in zip(bracket[::2], bracket[1::2], strict=True)]
            winners = {tie: tie[0] for tie in ties}
            level = [tie for tie in ties if tie[1] < size]
            for pairs in [None, *[1] * TIE_BREAKS]:
                if not level:
                    break
                matches = [self._match(round_number, tie, pairs) for tie in level]
                yield matches
                winners |= {match.sides: match.sides[1] for match in matches if self._lead(match) < 0}
                level = [match.sides for match in matches if self._lead(match) == 0]
            bracket = list(winners.values())
            for tie, entrant in winners.items():
                self.standing[entrant] += 1
                self.points[entrant] += tie[1] < size


def _without_rematch(
    ranked: list[int], met: set[frozenset[int]], tries: Iterator[int]
) -> list[tuple[int, int]] | None:
    """Pair each leader with the nearest that it has not met. None if no such pairing turns up soon."""
    if not ranked:
        return []
    leader, *others = ranked
    for rival in others:
        if frozenset((leader, rival)) not in met and next(tries) < _SWISS_TRIES:
            rest = _without_rematch([other for other in others if other != rival], met, tries)
            if rest is not None:
                return [(leader, rival), *rest]
    return None
