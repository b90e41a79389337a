"""A recorded game, decision by decision: skill, luck and where it turned."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Literal

from dsai.arguments import expect
from dsai.coach.hints import rounded
from dsai.coach.judge import JUDGE, as_judge, chances, judge_nodes
from dsai.coach.luck import Luck, luck_of
from dsai.coach.verdicts import GRADES, Verdict, is_decision, judge_move
from dsai.engines.base import Searcher
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.game.referee import Game, Step

FORMAT = 1
_MOST_THREADS = 4
_TURNING_POINTS = 6
_LEAST_SWING = 0.01

Progress = Callable[[int, int], object]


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


@dataclass(frozen=True)
class TurningPoint:
    index: int
    seat: int
    kind: Literal["move", "card"]
    swing: float  # in that seat's chance
    text: str
    position: Position  # before a move, or after a card


@dataclass(frozen=True)
class Review:
    record: Record
    engine: str
    decisions: tuple[Decision, ...]
    cards: tuple[Luck, ...]
    graph: dict[int, tuple[float, ...]]  # each seat's chance after so many moves

    @property
    def players(self) -> list[PlayerReview]:
        players = []
        for seat, name in enumerate(self.record.players, 1):
            verdicts = [decision.verdict for decision in self.decisions if decision.seat == seat]
            grades = {grade: sum(verdict.grade == grade for verdict in verdicts) for grade in GRADES}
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
        errors = [_erred(decision) for decision in lessons.values()]
        cards = [_turned(luck) for luck in self.cards if abs(luck.gains[luck.seat - 1]) >= _LEAST_SWING]
        for points in errors, cards:
            points.sort(key=lambda point: -abs(point.swing))
        # Errors teach more than cards do, so they have first call on all but two places.
        chosen = errors[: _TURNING_POINTS - min(2, len(cards))] + cards
        return sorted(chosen[:_TURNING_POINTS], key=lambda point: point.index)

    def to_dict(self) -> dict[str, Any]:
        record = self.record.to_dict()
        return {
            "format": FORMAT,
            **{key: record[key] for key in ("rules", "deal", "ending", "winners", "scores")},
            "engine": self.engine,
            "nodes": judge_nodes(self.record.rules) if self.engine == JUDGE else None,
            "players": [
                vars(player)
                | {key: rounded(getattr(player, key)) for key in ("mean_loss", "total_loss", "luck", "start")}
                for player in self.players
            ],
            "decisions": [{"index": d.index, "seat": d.seat, **d.verdict.to_dict()} for d in self.decisions],
            "cards": [
                {"index": c.index, "seat": c.seat, "card": str(c.card), "luck": [*map(rounded, c.gains)]}
                for c in self.cards
            ],
            "graph": [{"index": index, "wins": [*map(rounded, wins)]} for index, wins in self.graph.items()],
            "turning_points": [
                vars(point) | {"swing": rounded(point.swing), "position": str(point.position)}
                for point in self.turning_points
            ],
        }


def review(record: Record, engine: str | None = None, progress: Progress | None = None) -> Review:
    """Judge each decision on what was known at the time, and measure the luck of each card.

    `progress(done, total)` is called in the caller's thread, and may raise to cancel.
    Raises InputError if the game cannot have gone as recorded, or the engine cannot judge.
    """
    expect(engine, str | None, "an engine's spec, since each thread makes its own")
    game = Game.replay(record)
    steps = {index: step for index, step in enumerate(game.history) if is_decision(step.position, step.move)}
    verdicts = _judge_all(list(steps.values()), engine, progress)
    decisions = [
        Decision(index, step.position, verdict)
        for (index, step), verdict in zip(steps.items(), verdicts, strict=True)
    ]
    graph = {0: chances(game.start)} | {d.index: chances(d.position, d.verdict.best_win) for d in decisions}
    results = tuple((seat in game.winners) / max(1, len(game.winners)) for seat in game.rules.seats)
    graph[len(game.history)] = results if game.is_over else chances(game.position)
    cards = [luck for index, step in enumerate(game.history) for luck in luck_of(index, step)]
    return Review(record, engine or JUDGE, tuple(decisions), tuple(cards), graph)


def _judge_all(steps: Sequence[Step], engine: str | None, progress: Progress | None) -> list[Verdict]:
    """A judge carries nothing over from one move to the next, so several can share the work."""
    threads = min(_MOST_THREADS, os.cpu_count() or 1)
    idle: SimpleQueue[Searcher] = SimpleQueue()

    def judge(step: Step) -> Verdict:
        searcher = idle.get()
        try:
            return judge_move(step.position, step.move, searcher)
        finally:
            idle.put(searcher)

    with ExitStack() as stack:
        searchers = [stack.enter_context(as_judge(engine)) for _ in range(threads)]
        pool = ThreadPoolExecutor(threads)
        stack.callback(pool.shutdown, cancel_futures=True)
        for searcher in searchers:
            idle.put(searcher)
            stack.callback(searcher.stop)
        verdicts = []
        for verdict in pool.map(judge, steps):
            verdicts.append(verdict)
            if progress:
                progress(len(verdicts), len(steps))
        return verdicts


def _erred(decision: Decision) -> TurningPoint:
    verdict = decision.verdict
    return TurningPoint(
        decision.index, decision.seat, "move", -verdict.cost, verdict.summary, decision.position
    )


def _turned(luck: Luck) -> TurningPoint:
    gain = luck.gains[luck.seat - 1]
    how = "better" if gain > 0 else "worse"
    text = f"Turned the {luck.card.pretty}, {abs(gain):.1%} {how} than the average card."
    return TurningPoint(luck.index, luck.seat, "card", gain, text, luck.position)
