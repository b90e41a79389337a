"""A measure finer than a match: what an engine loses on decisions that were valued at length."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, pstdev
from typing import Annotated

from dsai import convert
from dsai.coach.judge import is_alike
from dsai.engines.base import Engine, Limits, Searcher
from dsai.engines.spec import create_engine
from dsai.errors import InputError, within
from dsai.files import read_text, shown
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import Game

FORMAT = 1
SHIPPED = Path(__file__).with_name("decisions.jsonl")
MAX_BYTES = 100 * 10**6
PHASES = {"40 or more": 40, "20 to 39": 20, "10 to 19": 10, "4 to 9": 4, "under 4": 0}  # by unseen cards
_PLAYER = "best:nodes=100"
_SHARE = 0.1  # of a game's decisions, as those that follow each other are much alike
_LEAST_STAKE = 0.005


@dataclass
class _Line:
    position: str
    values: dict[str, Annotated[float, convert.Between(0, 1)]]
    exact: bool


@dataclass(frozen=True)
class Decision:
    position: Position
    values: dict[str, float]  # the mover's chance after the first move of each plan
    exact: bool

    @property
    def phase(self) -> str:
        return next(name for name, least in PHASES.items() if unseen_cards(self.position) >= least)

    @property
    def stake(self) -> float:
        return max(self.values.values()) - min(self.values.values())

    def loss(self, engine: Engine) -> float:
        """A move that search never looks at counts as the worst."""
        engine.new_game(1)
        move = engine.choose(self.position, Limits())
        alike = (v for name, v in self.values.items() if is_alike(move, Move(name)))
        value = self.values.get(str(move), next(alike, min(self.values.values())))
        return max(self.values.values()) - value

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **vars(self), "position": str(self.position)})


def make(total: int, nodes: int, seed: int) -> Iterator[Decision]:
    """Decisions from self-play in which something is at stake, valued by the solver or a long search."""
    with create_engine(f"best:nodes={nodes}") as judge, create_engine("best:nodes=500") as scout:
        assert isinstance(judge, Searcher) and isinstance(scout, Searcher)
        open_ones = (p for p in _positions(seed) if valued(p, scout).stake >= _LEAST_STAKE)
        yield from islice((valued(position, judge) for position in open_ones), total)


def read(path: Path) -> list[Decision]:
    """Raises InputError."""
    decisions = []
    for number, line in enumerate(read_text(path, MAX_BYTES, "file of decisions").splitlines(), 1):
        with within(f"line {number} of {shown(path)}"):
            decisions += [_decision(line)] if line.strip() else []
    if not decisions:
        raise InputError(f"there are no decisions in {shown(path)}")
    return decisions


def examine(engine: Engine, decisions: Sequence[Decision]) -> dict[str, dict[str, float]]:
    """The mean loss and its 95% interval: for each phase, for the solved decisions, and for all."""
    losses: dict[str, list[float]] = {name: [] for name in (*PHASES, "solved", "all")}
    for decision in decisions:
        loss = decision.loss(engine)
        for name in (decision.phase, "solved", "all") if decision.exact else (decision.phase, "all"):
            losses[name].append(loss)
    return {
        name: {"decisions": len(each), "loss": fmean(each), "error": 1.96 * pstdev(each) / sqrt(len(each))}
        for name, each in losses.items()
        if each
    }


def _positions(seed: int) -> Iterator[Position]:
    random, player = Random(seed), create_engine(_PLAYER)
    while True:
        game = Game(random.getrandbits(53))
        while not game.is_over:
            if len(game.position.plans()) > 1 and random.random() < _SHARE:
                yield game.position
            game.play(player.choose(game.position))


def valued(position: Position, judge: Searcher) -> Decision:
    candidates = judge.analyse(position).candidates
    values = {str(candidate.move): round(candidate.win, 4) for candidate in reversed(candidates)}
    return Decision(position, values, all(candidate.exact for candidate in candidates))


def unseen_cards(position: Position) -> int:
    return sum(len(position.unseen(seat)) for seat in position.rules.seats)


def _decision(text: str) -> Decision:
    line = convert.load(_Line, text, FORMAT, "the decision")
    if not line.values:
        raise InputError("the decision has no values")
    values = {str(Move(move)): value for move, value in line.values.items()}
    return Decision(Position.parse(line.position), values, line.exact)
