"""A measure finer than a match: what an engine loses on decisions that were valued at length."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, pstdev
from typing import Any

from dsai.coach.judge import is_alike
from dsai.engines.base import Engine, Limits, Searcher
from dsai.engines.spec import create_engine
from dsai.errors import InputError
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
        try:
            decisions += [_decision(json.loads(line))] if line.strip() else []
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            cause = "is not a decision as this dsai writes them"
            raise InputError(f"line {number} of {shown(path)} {cause}") from None
    if not decisions:
        raise InputError(f"there are no decisions in {shown(path)}")
    return decisions


def examine(engine: Engine, decisions: Sequence[Decision]) -> dict[str, dict[str, float]]:
    """The mean loss and its 95% interval: for each phase, for the solved decisions, and for all."""
    losses: dict[str, list[float]] = {name: [] for name in (*PHASES, "solved", "all")}
    for decision in decisions:
        loss = decision.loss(engine)
        for name in (decision.phase, *["solved"] * decision.exact, "all"):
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


def _decision(data: dict[str, Any]) -> Decision:
    values = {str(Move(move)): float(value) for move, value in data["values"].items()}
    if data["format"] != FORMAT or not values or not all(0 <= value <= 1 for value in values.values()):
        raise ValueError
    return Decision(Position.parse(data["position"]), values, bool(data["exact"]))
