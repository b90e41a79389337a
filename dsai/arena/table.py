"""Where a worker plays: it keeps its engines from game to game, and hands back finished pairs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple, Self

from dsai.arena.event import Event
from dsai.arena.games import Player, play_game
from dsai.arena.players import Identity, make_engine
from dsai.arena.schedule import Pair, deal_number, engine_seed
from dsai.arena.timing import Timing
from dsai.engines.base import Engine
from dsai.errors import InputError, quoted
from dsai.game.cards import END
from dsai.game.record import Record


class Outcome(NamedTuple):
    """A finished game: its line in games.jsonl, and what the results need of it."""

    line: str
    score: float  # the share of the win that went to the match's first side
    turns: int
    forfeiter: int | None  # 0 for the first side, 1 for the second

    @classmethod
    def of(cls, record: Record, seating: Sequence[int], line: str) -> Self:
        turns = record.moves.count(END)
        if record.loser:  # its side loses, also where that has other seats
            return cls(line, seating[record.loser - 1], turns, seating[record.loser - 1])
        won = sum(seating[seat - 1] == 0 for seat in record.winners)
        return cls(line, won / len(record.winners), turns, None)


class Played(NamedTuple):
    outcomes: list[list[Outcome]]  # for each pair that was asked for
    timings: dict[int, Timing]  # by entrant
    seconds: float


class Table:
    def __init__(self, event: Event, identities: Sequence[Identity]) -> None:
        self.event = event
        self._identities = identities
        self._engines: dict[tuple[int, int], Engine] = {}

    def play(self, pairs: Sequence[Pair]) -> Played:
        started = perf_counter()
        timings: defaultdict[int, Timing] = defaultdict(Timing)
        outcomes = [self._play_pair(pair, timings) for pair in pairs]
        return Played(outcomes, dict(timings), perf_counter() - started)

    def close(self) -> None:
        while self._engines:
            self._engines.popitem()[1].close()

    def _play_pair(self, pair: Pair, timings: defaultdict[int, Timing]) -> list[Outcome]:
        event, outcomes = self.event, []
        deal = deal_number(event, pair)
        for game, seating in enumerate(event.seatings, 1):
            seated = [pair.match.sides[side] for side in seating]
            players = [
                Player(event.entrants[index], self._engine(index, seated[:seat].count(index)), timings[index])
                for seat, index in enumerate(seated)
            ]
            seeds = (engine_seed(event, pair, game, seat) for seat in event.rules.seats)
            record = play_game(event, deal, players, seeds)
            place = {"match": pair.match.number, "pair": pair.number, "game": game}
            outcomes.append(
                Outcome.of(record, seating, replace(record, extra=place | record.extra).to_json())
            )
        return outcomes

    def _engine(self, index: int, copy: int) -> Engine:
        """An entrant that has several seats has an engine for each."""
        if (index, copy) not in self._engines:
            engine = self._engines[index, copy] = make_engine(self.event, self.event.entrants[index])
            identity = engine.identity
            for key in ("version", "weights"):
                if identity.get(key) != self._identities[index].get(key):
                    label = quoted(self.event.labels[index])
                    raise InputError(f"a worker's {label} differs in its {key} from the one that was entered")
        return self._engines[index, copy]
