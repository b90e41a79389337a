"""What each move is worth, why, and how the turn goes on."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from typing import Any

from dsai.arguments import expect
from dsai.coach.judge import Plan, as_engine, judge_nodes, rank
from dsai.coach.reasons import reasons
from dsai.engines.base import Engine, Limits, Searcher
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.sketch import Sketch

SAMPLES = 8
_TOO_CLOSE = 0.01
# A turn can have dozens of moves. To answer in good time, the late ones get a lighter search.
_FULL_SEARCHES = 5
_LIGHTER = 16


@dataclass(frozen=True)
class Option:
    """One move of a hint. The figures are None from an engine that does not search."""

    plan: Plan  # the move, and after it the move that it prepares, if it does
    why: str
    win: float | None = None  # the mover's expected result, 0 to 1
    error: float | None = None
    margin: float | None = None  # the expected lead in cards at the end

    @property
    def move(self) -> Move:
        return self.plan[0]

    def to_dict(self) -> dict[str, Any]:
        return {
            "move": str(self.move),
            "win": rounded(self.win),
            "error": rounded(self.error),
            "margin": rounded(self.margin),
            "why": self.why,
            "plan": [str(move) for move in self.plan],
        }


@dataclass(frozen=True)
class Hint:
    seat: int
    moves: tuple[Option, ...]  # best first
    turn: tuple[Move, ...]  # the best move and those after it, up to the next unknown card
    close: bool  # whether the best two are too close to call
    samples: int  # over 1 where it was open whose cards are on the foundations

    def to_dict(self) -> dict[str, Any]:
        return {
            "moves": [option.to_dict() for option in self.moves],
            "turn": [str(move) for move in self.turn],
            "seat": self.seat,
            "close": self.close,
            "samples": self.samples,
        }


def hint(position: Position | Sketch | str, engine: object = None) -> Hint:
    """Rank every sensible move of a position, or of its text, which may be incomplete.

    `engine` is a spec, or a class or object with `choose`.
    The same position always gets the same hint, unless `engine` has a limit of time or several threads.
    Raises InputError if the text or the engine is bad, or there is no move to make.
    """
    if isinstance(position, str):
        position = Sketch.parse(position)
    expect(position, Position | Sketch, "a Position, such as game.position, or its text")
    samples = [position] if isinstance(position, Position) else position.samples(SAMPLES)
    shown = samples[0]
    if shown.ending:
        scores = " to ".join(map(str, shown.scores))
        raise InputError(f"there is no move to hint at: the game is over, {scores}")
    if shown.due:
        raise InputError("there is no move to hint at until the card that was turned is named")

    with as_engine(engine) as adviser:
        if isinstance(adviser, Searcher):
            found = rank(adviser, samples)
            whys = reasons(shown, [candidate.plan for candidate in found])
            options = [
                Option(c.plan, why, c.win, c.error, c.margin) for c, why in zip(found, whys, strict=True)
            ]
            close = len(found) > 1 and found[0].win - found[1].win < max(
                _TOO_CLOSE, hypot(found[0].error, found[1].error)
            )
        else:
            plan = (_choice(adviser, samples, judge_nodes(shown.rules)),)
            options, close = [Option(plan, reasons(shown, [plan])[0])], False
        turn = _rest_of_turn(adviser, samples, options[0].move)
    return Hint(shown.turn, tuple(options), turn, close, len(samples))


def rounded(figure: float | None) -> float | None:
    """For JSON: no more digits than mean anything."""
    return None if figure is None else round(figure, 4) + 0.0  # adding zero drops the sign of -0.0


def _choice(engine: Engine, samples: Sequence[Position], nodes: int) -> Move:
    if isinstance(engine, Searcher):
        plans = samples[0].plans()
        return plans[0][0] if len(plans) == 1 else rank(engine, samples, nodes)[0].move
    return engine.choose(samples[0], Limits(nodes=nodes))


def _rest_of_turn(engine: Engine, samples: Sequence[Position], first: Move) -> tuple[Move, ...]:
    """The moves that asking again and again would give. In a race, a turn runs to the next `end`."""
    seat, mode, nodes = samples[0].turn, samples[0].rules.mode, judge_nodes(samples[0].rules)
    moves, visited, searches = [first], {samples[0]}, 1
    while True:
        samples = [sample.after(moves[-1]) for sample in samples]
        if mode == "race" and moves[-1].card:
            samples = [sample.asking(seat) for sample in samples]
        position = samples[0]
        passed = position.turn != seat or (mode == "race" and not moves[-1].card)
        if passed or not position.legal_moves() or position in visited:  # only a poor engine repeats itself
            return tuple(moves)
        visited.add(position)
        searches += len(position.plans()) > 1
        moves.append(_choice(engine, samples, nodes // (1 if searches <= _FULL_SEARCHES else _LIGHTER)))
