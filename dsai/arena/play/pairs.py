"""A worker's job: it keeps its engines from game to game, and hands back finished pairs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter, time
from typing import NamedTuple, Self

from dsai.arena.plan.event import Event
from dsai.arena.plan.schedule import Pair, deal_number, engine_seed, opening_of
from dsai.arena.play.games import Player, play_game
from dsai.arena.play.pauses import Pauses
from dsai.arena.play.players import Identity, identity_of, make_engine
from dsai.arena.play.timing import Timing
from dsai.engines.base import Engine
from dsai.engines.outside.program import OutsideEngine
from dsai.engines.outside.python import PythonEngine
from dsai.errors import InputError, quoted
from dsai.game.record import Record
from dsai.game.referee import count_turns
from dsai.text import printable

_REPLAYS = 5  # of one game, for pauses


class Outcome(NamedTuple):
    """A finished game: its line in games.jsonl, and what the results need of it."""

    line: str
    score: float  # the share of the win that went to the match's first side
    turns: int
    forfeiter: int | None  # 0 for the first side, 1 for the second
    luck: float  # the first side's; 0 where it is not measured

    @classmethod
    def of(cls, record: Record, seating: Sequence[int], line: str) -> Self:
        turns = count_turns(record)
        shares = zip(record.extra.get("luck", ()), seating, strict=False)
        luck = sum(share for share, side in shares if side == 0)
        if record.loser:  # its side loses, also where that has other seats
            return cls(line, seating[record.loser - 1], turns, seating[record.loser - 1], luck)
        won = sum(seating[seat - 1] == 0 for seat in record.winners)
        return cls(line, won / len(record.winners), turns, None, luck)


class Played(NamedTuple):
    outcomes: list[list[Outcome]]  # for each pair that was asked for
    timings: dict[int, Timing]  # by entrant
    seconds: float
    log: list[str]  # the protocol's lines, if the event keeps them


class PairPlayer:
    def __init__(self, event: Event, identities: Sequence[Identity]) -> None:
        self.event = event
        self._identities = identities
        self._engines: dict[tuple[int, int, int], Engine] = {}
        self._last_deals: dict[Engine, int] = {}
        self._timings: defaultdict[int, Timing] = defaultdict(Timing)
        self._log: list[str] = []
        self._pauses: Pauses | None = None

    def play(self, pairs: Sequence[Pair]) -> Played:
        started = perf_counter()
        self._timings, self._log = defaultdict(Timing), []
        if not self._pauses and (self.event.clock or any(each.is_outside for each in self.event.entrants)):
            self._pauses = Pauses()
        outcomes = [self._play_pair(pair) for pair in pairs]
        return Played(outcomes, dict(self._timings), perf_counter() - started, self._log)

    def close(self) -> None:
        if self._pauses:
            self._pauses.close()
        while self._engines:
            self._engines.popitem()[1].close()

    def _play_pair(self, pair: Pair) -> list[Outcome]:
        outcomes = []
        for game, seating in enumerate(self.event.seatings, 1):
            record = self._play_unpaused(pair, game, seating)
            place = {"match": pair.match.number, "pair": pair.number, "game": game}
            line = replace(record, extra=place | record.extra).to_json()
            outcomes.append(Outcome.of(record, seating, line))
        return outcomes

    def _play_unpaused(self, pair: Pair, game: int, seating: Sequence[int]) -> Record:
        """A pause is not the fault of the engine to move, so a game that it may have harmed starts again."""
        event, deal = self.event, deal_number(self.event, pair)
        for _ in range(1 + _REPLAYS):
            before = self._pauses and self._pauses.count()
            if event.log:
                self._log.append(f"# match {pair.match.number}, pair {pair.number}, game {game}")
            # Where a game may not count, its times are kept apart until it does.
            timings = defaultdict[int, Timing](Timing) if self._pauses else self._timings
            players = []
            for seat, side in enumerate(seating):
                index = pair.match.sides[side]
                engine = self._engine(index, seating[:seat].count(side), game, deal)
                if pair.options:
                    assert isinstance(engine, PythonEngine | OutsideEngine)
                    engine.set_options(pair.options[side])
                players.append(Player(event.entrants[index], engine, timings[index]))
            seeds = (engine_seed(event, pair, game, seat) for seat in event.rules.seats)
            record = play_game(event, deal, opening_of(event, pair), players, seeds)
            if not self._pauses:
                return record
            if self._pauses.count() == before or not (event.clock or record.loser):
                break
        for index, timing in timings.items():
            self._timings[index].merge(timing)
        return record

    def _engine(self, index: int, copy: int, game: int, deal: int) -> Engine:
        """An entrant that has several seats has an engine for each.

        A program could remember the hidden cards, so no process meets a deal twice. Two take the games in
        turn, which for two players spares every restart.
        """
        entrant, label = self.event.entrants[index], self.event.labels[index]
        key = index, copy, game % 2 if entrant.is_outside and not self.event.restart else 0
        if key not in self._engines:
            log = partial(self._note, f"{label} #{copy + 1}" if copy else label) if self.event.log else None
            self._engines[key] = make_engine(self.event, entrant, log)
            for name, value in vars(identity_of(self._engines[key])).items():
                if value != getattr(self._identities[index], name):
                    raise InputError(
                        f"a worker's {quoted(label)} differs in its {name} from the one that was entered: "
                        "it has been rebuilt, or that machine has another"
                    )
        engine = self._engines[key]
        if entrant.is_outside and self._last_deals.get(engine) == deal:
            engine.close()  # it starts afresh when it is next needed
        self._last_deals[engine] = deal
        return engine

    def _note(self, label: str, line: str) -> None:
        self._log.append(f"{time():.3f} {label} {printable(line)}")
