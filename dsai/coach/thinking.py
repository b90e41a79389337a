"""A hint that deepens: first the usual one, and then ever better ones from one search that goes on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from dsai.coach.hints import Hint, checked, in_order, moves_to_rate, rating, valuing
from dsai.coach.judge import (
    JUDGE,
    Plan,
    at_first_look,
    at_second_look,
    by_move,
    judge_nodes,
    rest_of_turn,
    usual_judge,
)
from dsai.coach.judgments import Judgment
from dsai.coach.lines import Branches
from dsai.coach.verdicts import Verdict, verdict_on
from dsai.engines.base import Candidate, Limits, Searcher
from dsai.engines.searchers import SearchEngine
from dsai.engines.spec import create_engine
from dsai.engines.work import Steps, Work
from dsai.game.cards import END, Move
from dsai.game.position import Position
from dsai.game.sketch import Sketch

MOST_NODES, MOST_SECONDS = 10**11, 86_400  # each about a day
_BETWEEN_ANSWERS = 200_000  # nodes, at most
# A second look has this share of the main search's nodes, but never so many that the answers stand still.
_LOOK_SHARE, _LONGEST_LOOK = 8, 1_000_000


class Advice(NamedTuple):
    hint: Hint
    ranking: Sequence[Candidate]
    verdict: Verdict | None  # on the move that was played, from the same figures


class Thinking(Work):
    """It is over with the usual hint or, while `longer` is set, at a proof or `most_nodes`.

    `move` is rated too, and `played` is judged. An `engine` lends its kind of search, but not its limits.
    Raises InputError unless a hint can be given.
    """

    def __init__(
        self,
        position: Position | Sketch | str,
        move: Move | str | None = None,
        played: Move | None = None,
        engine: SearchEngine | None = None,
        most_nodes: int = MOST_NODES,
    ) -> None:
        self._samples, self._asked = checked(position, move)
        self.position = self._samples[0]
        self._played, self._engine, self._most_nodes = played, engine, most_nodes
        self._also = [each for each in (self._asked, played) if each]
        self._judge: Searcher = self._new_engine(threads=1) if engine else usual_judge()
        self._branches = Branches(self._judge, self.position)
        self._usual, self._has_ended = judge_nodes(self.position.rules), False
        self._recalled: Judgment | None = None
        self.longer = False
        self.advice: Advice | None = None
        self.nodes = 0  # of the long search. Its answers wait until it has passed the one that there is

    @property
    def is_over(self) -> bool:
        return not self._recalled and bool(self.advice) and (not self.longer or not self.can_go_on)

    @property
    def can_go_on(self) -> bool:
        return not self._has_ended and not (self.advice and self.advice.hint.is_proved)

    @property
    def depth(self) -> int:
        """The nodes behind the advice."""
        return (self.advice.hint.nodes or 0) if self.advice else 0

    def recall(self, kept: Judgment | None) -> None:
        """Take up the figures of an earlier, longer search, so that the hint tells what the review does."""
        if not kept or kept == self._recalled or kept.nodes <= self.depth:
            return
        if kept.ranking and {*self._also} <= {each.move for each in kept.ranking}:
            self._recalled = kept
            self.close()

    def judgment(self, index: int) -> Judgment | None:
        """On the move that was played, which has that index in its game."""
        if not (self.advice and self.advice.verdict):
            return None
        ranking = self.advice.ranking if self.depth > self._usual else ()
        return Judgment.of(index, self.advice.verdict, self._judge, ranking)

    def _next_piece(self) -> Steps[None]:
        if kept := self._recalled:
            yield from self._advise(kept.ranking, kept.nodes, kept.ranking[0].plan)
            self._recalled = None
        elif not self.advice:
            values = yield from valuing(self._judge, self._samples, self._also)
            turn = yield from rest_of_turn(self._judge, self._samples, values[0].plan[:1], self._usual)
            yield from self._advise(values, self._usual, turn)
        else:
            yield from self._deepen()
            self._has_ended = True

    def _deepen(self) -> Steps[None]:
        """An engine holds one search, so the second looks need another."""
        with self._new_engine() as main, self._new_engine(threads=1) as helper:
            looks: dict[Move, tuple[Candidate, int]] = {}
            for ranking, self.nodes in _deepening(main, self._samples, self._most_nodes):  # noqa: B020
                yield
                if self.nodes >= self.depth + min(self.depth, _BETWEEN_ANSWERS):
                    yield from self._conclude(ranking, helper, looks)
            if self.nodes > self.depth:
                yield from self._conclude(ranking, helper, looks)

    def _conclude(
        self, ranking: list[Candidate], helper: Searcher, looks: dict[Move, tuple[Candidate, int]]
    ) -> Steps[None]:
        """`looks` has each move's best reply and its nodes, which serves until they double."""
        position, values = self.position, []
        wanted = min(max(self._usual, self.nodes // _LOOK_SHARE), _LONGEST_LOOK)
        for move in moves_to_rate(ranking, self._also):
            value = at_first_look(position, move, ranking)
            if not value and (move not in looks or 2 * looks[move][1] <= wanted):
                for replies, _ in _deepening(helper, [each.after(move) for each in self._samples], wanted):
                    looks[move] = replies[0], wanted
                    yield
            values.append(value or at_second_look(position, move, ranking, looks[move][0]))
        yield from self._advise(in_order(values), self.nodes, _turn_of(values[0]))

    def _advise(self, values: Sequence[Candidate], nodes: int, turn: Plan) -> Steps[None]:
        options, verdict = (yield from rating(self._branches, values)), None
        if played := next((each for each in values if each.move == self._played), None):
            verdict = yield from verdict_on(self._branches, played.move, played, values, nodes)
        hint = Hint(self.position.turn, options, turn, len(self._samples), self._asked, nodes)
        self.advice = Advice(hint, values, verdict)

    def _new_engine(self, threads: int | None = None) -> SearchEngine:
        if not (model := self._engine):
            return cast(SearchEngine, create_engine(JUDGE))
        settings = replace(model.settings, ms=None, nodes=None, threads=threads or model.settings.threads)
        return SearchEngine(model.make_search, settings)


def _deepening(
    engine: Searcher, samples: Sequence[Position], most: int
) -> Iterator[tuple[list[Candidate], int]]:
    """After each step of a search, the ranking so far and the nodes behind it."""
    if len(samples) == 1:
        for found in engine.analysis(samples[0], Limits(nodes=most)):
            yield by_move([found.candidates]), found.nodes
        return
    # The samples take turns at the engine, so each round starts afresh with twice the nodes.
    each = max(1, min(judge_nodes(samples[0].rules), most) // len(samples))
    latest = [engine.analyse(sample, Limits(nodes=each)) for sample in samples]
    while True:
        yield by_move([found.candidates for found in latest]), sum(found.nodes for found in latest)
        if each >= most // len(samples) or all(c.exact for found in latest for c in found.candidates):
            return
        each = min(2 * each, most // len(samples))
        for number, sample in enumerate(samples):
            for found in engine.analysis(sample, Limits(nodes=each)):
                latest[number] = max(latest[number], found, key=lambda analysis: analysis.nodes)
                yield by_move([found.candidates for found in latest]), sum(found.nodes for found in latest)


def _turn_of(best: Candidate) -> Plan:
    line = best.line or best.plan
    return line[: line.index(END) + 1] if END in line else line
