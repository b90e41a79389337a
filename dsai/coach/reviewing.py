"""A review under way. What it has found can be shown, kept and given back to it at any moment."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from dsai.arguments import expect
from dsai.coach.judge import JUDGE, SharedJudge, chances, samples_of, shared_out, usual_judge
from dsai.coach.judgments import Judgment, decisions_of, sketches_of
from dsai.coach.luck import Gains, luck_of
from dsai.coach.review import Decision, Review
from dsai.coach.verdicts import Verdict, judging
from dsai.engines.base import NO_LIMITS
from dsai.engines.spec import limits_used
from dsai.engines.work import Steps, Work, finished
from dsai.errors import InputError
from dsai.game.record import Record
from dsai.game.referee import Game

_MOST_THREADS = 4
_MOST_NODES, _MOST_MS = 10**9, 10**6  # for each decision, with which a game takes days

Progress = Callable[[int, int], object]


class Reviewing(Work):
    """People's decisions come first, then the others', then the luck. Raises InputError.

    With `only`, it judges just the decisions of those indexes.
    """

    def __init__(self, record: Record, engine: str | None = None, only: Sequence[int] | None = None) -> None:
        expect(engine, str | None, "an engine's spec, since each thread makes its own")
        self.record, self._engine, self._game = record, engine, Game.replay(record)
        self._judge = usual_judge() if engine is None else SharedJudge(engine)
        limits = limits_used(engine or JUDGE, NO_LIMITS)
        if (limits.nodes or 0) > _MOST_NODES or (limits.ms or 0) > _MOST_MS:
            raise InputError(f"a review takes at most {_MOST_NODES:,} nodes or {_MOST_MS:,} ms a decision")
        self.sketches, steps = sketches_of(self._game), self._game.history
        self._people = [n for n, name in enumerate(record.players, 1) if name.split(":")[0] == "human"]
        indexes = decisions_of(self._game) if only is None else only
        self._wanted = sorted(indexes, key=lambda index: steps[index].seat not in self._people)
        self._wants_luck = only is None
        self._judged: dict[int, tuple[Judgment, Verdict]] = {}
        self.gains: list[tuple[Gains, ...]] = []  # of the cards that each move turned, as far as it has come
        self.news = 0  # decisions that were judged since a host last kept them

    @property
    def is_over(self) -> bool:
        has_luck = not self._wants_luck or len(self.gains) == len(self._game.history)
        return has_luck and not self._waiting

    @property
    def progress(self) -> float:
        """From 0 to 1. The luck of all the cards takes about as long as ten decisions."""
        luck = len(self.gains) / max(1, len(self._game.history))
        return 1 if self.is_over else (len(self._judged) + 10 * luck) / (len(self._wanted) + 10)

    @property
    def judgments(self) -> list[Judgment]:
        return [judgment for _, (judgment, _) in sorted(self._judged.items())]

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """Those that are judged so far."""
        steps, judged = self._game.history, sorted(self._judged.items())
        return tuple(Decision(index, steps[index].position, verdict) for index, (_, verdict) in judged)

    def judgment(self, index: int) -> Judgment | None:
        return self._judged[index][0] if index in self._judged else None

    def learn(self, judgments: Iterable[Judgment]) -> None:
        """Of verdicts that were reached elsewhere. The deeper of two stands."""
        for each in (each for each in judgments if each.index in self._wanted):
            step, known = self._game.history[each.index], self.judgment(each.index)
            if each.move == step.move and (not known or each.depth > known.depth):
                with suppress(InputError):  # then it is judged again
                    self._judged[each.index] = each, each.verdict(step.position)

    def finish(self, progress: Progress | None = None) -> None:
        """Do all that is left on several threads, which gives what one would."""
        pool, waiting = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)), self._waiting
        try:
            verdicts = pool.map(lambda index: finished(self._judging(index)), waiting)
            for index, verdict in zip(waiting, verdicts, strict=True):
                self._note(index, verdict)
                if progress:
                    progress(len(self._judged), len(self._wanted))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            if self._engine:  # its searches may be long
                self._judge.stop()
            pool.shutdown()
        self.advance()

    def result(self, reader: int | None = None) -> Review:
        """Judges whatever is left. The reader is by default the game's one person, if it has just one."""
        self.advance()
        game, decisions = self._game, self.decisions
        graph = {0: chances(game.start)} | {
            d.index: shared_out(d.position, d.verdict.best_win) for d in decisions
        }
        results = tuple((seat in game.winners) / max(1, len(game.winners)) for seat in game.rules.seats)
        graph[len(game.history)] = results if game.is_over else chances(game.position)
        cards = tuple(
            card for n, gains in enumerate(self.gains) for card in luck_of(n, game.history[n], gains)
        )
        return Review(self.record, self._engine or JUDGE, decisions, cards, graph, self.reader(reader))

    def reader(self, wished: int | None = None) -> int | None:
        return wished or (self._people[0] if len(self._people) == 1 else None)

    def close(self) -> None:
        super().close()
        if self._engine:
            self._judge.close()

    @property
    def _waiting(self) -> list[int]:
        return [index for index in self._wanted if index not in self._judged]

    def _next_piece(self) -> Steps[None]:
        if waiting := self._waiting:
            self._note(waiting[0], (yield from self._judging(waiting[0])))
        else:
            index = len(self.gains)
            self.gains.append(tuple(card.gains for card in luck_of(index, self._game.history[index])))

    def _judging(self, index: int) -> Steps[Verdict]:
        samples, move = samples_of(self.sketches[index]), self._game.history[index].move
        return judging(self._judge, samples, move, screens=True)

    def _note(self, index: int, verdict: Verdict) -> None:
        """A deeper verdict may have been learned meanwhile."""
        self._judged.setdefault(index, (Judgment.of(index, verdict, self._judge), verdict))
        self.news += 1


def review(record: Record, engine: str | None = None, progress: Progress | None = None) -> Review:
    """Judge each decision on what was known at the time, and measure the luck of each card.

    `progress(done, total)` is called in the caller's thread, and may raise to cancel.
    Raises InputError if the game cannot have gone as recorded, or the engine cannot judge.
    """
    with closing(Reviewing(record, engine)) as reviewing:
        reviewing.finish(progress)
        return reviewing.result()
