"""A recorded game, decision by decision: skill, luck and where it turned."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from dsai.arguments import expect
from dsai.coach.judge import JUDGE, as_judge, chances, judge_nodes, rounded, shared_out
from dsai.coach.luck import Luck, luck_of
from dsai.coach.verdicts import GRADES, Verdict, VerdictJson, is_decision, judge_move
from dsai.engines.base import Searcher
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.game.referee import Game

FORMAT = 1
_MOST_THREADS = 4
_TURNING_POINTS = 6
_LEAST_SWING = 0.01

Progress = Callable[[int, int], object]


class PlayerJson(TypedDict):
    seat: int
    name: str
    decisions: int
    mean_loss: float | None
    total_loss: float
    luck: float
    start: float
    grades: dict[str, int]


class DecisionJson(VerdictJson):
    index: int
    seat: int


class LuckJson(TypedDict):
    index: int
    seat: int
    card: str
    luck: list[float]


class ChancesJson(TypedDict):
    index: int
    wins: list[float]


class TurningPointJson(TypedDict):
    index: int
    seat: int
    kind: Literal["move", "card"]
    swing: float
    text: str
    position: str


class ReviewJson(TypedDict):
    format: int
    rules: str
    deal: int | None
    ending: str
    winners: list[int]
    scores: list[int]
    engine: str
    nodes: int | None
    players: list[PlayerJson]
    decisions: list[DecisionJson]
    cards: list[LuckJson]
    graph: list[ChancesJson]
    turning_points: list[TurningPointJson]


@dataclass(frozen=True)
class Decision:
    index: int  # of the move, from 0
    position: Position  # before it
    verdict: Verdict

    @property
    def seat(self) -> int:
        return self.position.turn


@dataclass(frozen=True)
class PlayerReview:
    """Losses and luck are in winning chance, 0 to 1."""

    seat: int
    name: str
    decisions: int
    total_loss: float
    luck: float  # from every card that was turned, by whichever player
    start: float  # the chance before the first move
    grades: dict[str, int]

    @property
    def mean_loss(self) -> float | None:
        return self.total_loss / self.decisions if self.decisions else None

    def to_dict(self) -> PlayerJson:
        return {
            "seat": self.seat,
            "name": self.name,
            "decisions": self.decisions,
            "mean_loss": rounded(self.mean_loss),
            "total_loss": rounded(self.total_loss),
            "luck": rounded(self.luck),
            "start": rounded(self.start),
            "grades": self.grades,
        }


@dataclass(frozen=True)
class TurningPoint:
    index: int
    seat: int
    kind: Literal["move", "card"]
    swing: float  # in that seat's chance
    text: str
    position: Position  # before a move, or after a card

    def to_dict(self) -> TurningPointJson:
        return {
            "index": self.index,
            "seat": self.seat,
            "kind": self.kind,
            "swing": rounded(self.swing),
            "text": self.text,
            "position": str(self.position),
        }


@dataclass(frozen=True)
class Review:
    record: Record
    engine: str
    decisions: tuple[Decision, ...]
    cards: tuple[Luck, ...]
    graph: dict[int, tuple[float, ...]]  # each seat's chance after so many moves
    reader: int | None = None  # the seat that its reasons call "you"

    @property
    def players(self) -> list[PlayerReview]:
        players = []
        for seat, name in enumerate(self.record.players, 1):
            verdicts = [decision.verdict for decision in self.decisions if decision.seat == seat]
            grades: dict[str, int] = {
                grade: sum(verdict.grade == grade for verdict in verdicts) for grade in GRADES
            }
            loss = sum(verdict.cost for verdict in verdicts)
            luck = sum(card.gains[seat - 1] for card in self.cards)
            players.append(
                PlayerReview(seat, name, len(verdicts), loss, luck, self.graph[0][seat - 1], grades)
            )
        return players

    @property
    def turning_points(self) -> list[TurningPoint]:
        """The errors and the cards that changed the chances most, in the order of play."""
        # Missing the same move turn after turn is one lesson, so only its costliest time is kept.
        missed = (decision for decision in self.decisions if decision.verdict.is_error)
        lessons = {(d.seat, d.verdict.best): d for d in sorted(missed, key=lambda d: d.verdict.cost)}
        errors = [_erred(decision, self.reader) for decision in lessons.values()]
        cards = [_turned(luck) for luck in self.cards if abs(luck.gains[luck.seat - 1]) >= _LEAST_SWING]
        for points in errors, cards:
            points.sort(key=lambda point: -abs(point.swing))
        # Errors teach more than cards do, so they have first call on all but two places.
        chosen = errors[: _TURNING_POINTS - min(2, len(cards))] + cards
        return sorted(chosen[:_TURNING_POINTS], key=lambda point: point.index)

    def to_dict(self) -> ReviewJson:
        record = self.record
        return {
            "format": FORMAT,
            "rules": str(record.rules),
            "deal": record.deal,
            "ending": record.ending,
            "winners": list(record.winners),
            "scores": list(record.scores),
            "engine": self.engine,
            "nodes": judge_nodes(self.record.rules) if self.engine == JUDGE else None,
            "players": [player.to_dict() for player in self.players],
            "decisions": [
                {"index": d.index, "seat": d.seat, **d.verdict.told_to(self.reader)} for d in self.decisions
            ],
            "cards": [
                {"index": c.index, "seat": c.seat, "card": str(c.card), "luck": [*map(rounded, c.gains)]}
                for c in self.cards
            ],
            "graph": [{"index": index, "wins": [*map(rounded, wins)]} for index, wins in self.graph.items()],
            "turning_points": [point.to_dict() for point in self.turning_points],
        }


class Reviewing:
    """A review under way, for a caller who wants to judge a few decisions at a time. Raises InputError."""

    def __init__(self, record: Record, engine: str | None = None) -> None:
        expect(engine, str | None, "an engine's spec, since each thread makes its own")
        self._record, self._engine, self._game = record, engine, Game.replay(record)
        steps = self._game.history
        self._indexes = [index for index, step in enumerate(steps) if is_decision(step.position, step.move)]
        self._decisions: list[Decision] = []
        self._cards: list[Luck] = []
        self._at_work: list[Searcher] = []
        with as_judge(engine):  # so that a bad one is refused at once
            self.total = len(self._indexes)

    @property
    def done(self) -> int:
        return len(self._decisions)

    @property
    def is_finished(self) -> bool:
        return self.done == self.total

    def advance(
        self, count: int = 1, map: Callable[..., Any] = map, progress: Progress | None = None
    ) -> None:
        """Judge so many more decisions. A judge remembers nothing, so a pool's `map` gives the same."""
        for decision, cards in map(self._judge, range(self.done, min(self.total, self.done + count))):
            self._decisions.append(decision)
            self._cards += cards
            if progress:
                progress(self.done, self.total)

    def stop(self) -> None:
        """From another thread: cut short the searches that are running."""
        for judge in self._at_work[:]:
            judge.stop()

    def result(self, reader: int | None = None) -> Review:
        """Judges whatever is left. The reader is by default the game's one person, if it has just one."""
        self.advance(self.total)
        game, decisions = self._game, self._decisions
        graph = {0: chances(game.start)} | {
            d.index: shared_out(d.position, d.verdict.best_win) for d in decisions
        }
        results = tuple((seat in game.winners) / max(1, len(game.winners)) for seat in game.rules.seats)
        graph[len(game.history)] = results if game.is_over else chances(game.position)
        cards = *self._luck(0, *self._indexes[:1]), *self._cards
        people = [seat for seat, name in enumerate(self._record.players, 1) if name.split(":")[0] == "human"]
        reader = reader or (people[0] if len(people) == 1 else None)
        return Review(self._record, self._engine or JUDGE, tuple(decisions), cards, graph, reader)

    def _judge(self, number: int) -> tuple[Decision, list[Luck]]:
        """A decision, and the cards that were turned from then until the next."""
        index = self._indexes[number]
        step = self._game.history[index]
        with as_judge(self._engine) as judge:
            self._at_work.append(judge)
            verdict = judge_move(step.position, step.move, judge)
            self._at_work.remove(judge)
        return Decision(index, step.position, verdict), self._luck(*self._indexes[number : number + 2])

    def _luck(self, start: int, end: int | None = None) -> list[Luck]:
        steps = enumerate(self._game.history[start:end], start)
        return [luck for index, step in steps for luck in luck_of(index, step)]


def review(record: Record, engine: str | None = None, progress: Progress | None = None) -> Review:
    """Judge each decision on what was known at the time, and measure the luck of each card.

    `progress(done, total)` is called in the caller's thread, and may raise to cancel.
    Raises InputError if the game cannot have gone as recorded, or the engine cannot judge.
    """
    reviewing, threads = Reviewing(record, engine), min(_MOST_THREADS, os.cpu_count() or 1)
    pool = ThreadPoolExecutor(threads)
    try:
        reviewing.advance(reviewing.total, pool.map if threads > 1 else map, progress)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        reviewing.stop()
        pool.shutdown()
    return reviewing.result()


def _erred(decision: Decision, reader: int | None) -> TurningPoint:
    verdict = decision.verdict
    grade = "An inaccuracy" if verdict.grade == "inaccuracy" else f"A {verdict.grade}"
    text = f"{grade} that cost {verdict.cost:.1%}. {verdict.lesson_for(reader)}"
    return TurningPoint(decision.index, decision.seat, "move", -verdict.cost, text, decision.position)


def _turned(luck: Luck) -> TurningPoint:
    gain = luck.gains[luck.seat - 1]
    how = "better" if gain > 0 else "worse"
    text = f"Turned the {luck.card.pretty}, {abs(gain):.1%} {how} than the average card."
    return TurningPoint(luck.index, luck.seat, "card", gain, text, luck.position)
