"""What each move is worth, why, and how the turn goes on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from dsai.arguments import expect
from dsai.coach.judge import (
    Outcome,
    Plan,
    as_engine,
    as_judge,
    choice,
    gap_error,
    is_worse,
    judge_nodes,
    outcome,
    rank,
    rest_of_turn,
    rounded,
    samples_of,
    value_of,
)
from dsai.coach.lines import Branches
from dsai.coach.reasons.explain import Contrast, compare, describe, plainly
from dsai.coach.reasons.sentences import Reason, ReasonJson
from dsai.engines.base import Candidate, Searcher
from dsai.engines.work import Steps, finished
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.sketch import Sketch
from dsai.game.typed import parse_move
from dsai.game.words import short_move
from dsai.text import listed

_EDGE = 0.015  # a lead that is too small to call, but is worth a word on what the best move is for


Rating = Literal["best", "fine", "avoid"]


class RatedMoveJson(ReasonJson):
    move: str
    plan: list[str]
    words: str
    why: str
    win: float | None
    error: float | None
    gap: float | None
    gap_error: float | None
    pv: list[str]
    margin: float | None
    exact: bool
    outcome: Outcome | None
    rating: Rating
    theme: str | None


class HintJson(TypedDict):
    moves: list[RatedMoveJson]
    turn: list[str]
    seat: int
    close: bool
    samples: int
    nodes: int | None
    summary: str


@dataclass(frozen=True)
class RatedMove:
    """One move of a hint. The figures are None from an engine that does not search."""

    plan: Plan  # the move, and after it the move that it prepares, if it does
    words: str  # the move as a player would say it
    reason: Reason
    win: float | None = None  # the mover's expected result, 0 to 1
    error: float | None = None
    margin: float | None = None  # the expected lead in cards at the end
    exact: bool = False  # whether `win` is proved
    outcome: Outcome | None = None  # where that is proved
    rating: Rating = "best"
    gap: float | None = None  # to the best move, which is far steadier than either chance
    gap_error: float | None = None
    pv: Plan = ()  # the play that the search expects, up to the next unknown card

    @property
    def move(self) -> Move:
        return self.plan[0]

    @property
    def why(self) -> str:
        """One sentence, for the mover."""
        return self.reason.sentence(self.reason.position.turn)

    def to_dict(self, reader: int) -> RatedMoveJson:
        return {
            "move": str(self.move),
            "plan": [str(move) for move in self.plan],
            "words": self.words,
            "why": self.reason.sentence(reader),
            "win": rounded(self.win),
            "error": rounded(self.error),
            "gap": rounded(self.gap),
            "gap_error": rounded(self.gap_error),
            "pv": [str(move) for move in self.pv],
            "margin": rounded(self.margin),
            "exact": self.exact,
            "outcome": self.outcome,
            "rating": self.rating,
            "theme": self.reason.theme,
            **self.reason.to_dict(reader),
        }


@dataclass(frozen=True)
class Hint:
    seat: int
    moves: tuple[RatedMove, ...]  # best first
    turn: tuple[Move, ...]  # the best move and those after it, up to the next unknown card
    samples: int  # over 1 where it was open whose cards are on the foundations
    asked: Move | None = None  # the move that the caller asked about
    nodes: int | None = None  # that were searched, unless another engine had limits of its own

    @property
    def close(self) -> bool:
        """Whether the best two are too close to call."""
        return any(option.rating == "fine" for option in self.moves)

    @property
    def is_proved(self) -> bool:
        return all(option.exact for option in self.moves)

    def summary(self, reader: int) -> str:
        best = self.moves[0]
        fine = [option.words for option in self.moves if option.rating != "avoid"]
        avoid = [option.words for option in self.moves if option.rating == "avoid"]
        if best.outcome and self.close:
            figure = f" With best play each of them {best.outcome}."
        elif self.close and best.win is not None:
            figure = f" {'Your' if reader == self.seat else 'Their'} chance is about {best.win:.0%}."
        else:
            figure = f" With best play it {best.outcome}." if best.outcome else ""
        advice = f"{'Fine' if self.close else 'Best'}: {listed(fine, 'or')}.{figure}"
        return f"{advice} Avoid: {listed(avoid, 'or')}." if avoid else advice

    def to_dict(self) -> HintJson:
        return self.told_to(self.seat)

    def told_to(self, reader: int) -> HintJson:
        return {
            "moves": [option.to_dict(reader) for option in self.moves],
            "turn": [str(move) for move in self.turn],
            "seat": self.seat,
            "close": self.close,
            "samples": self.samples,
            "nodes": self.nodes,
            "summary": self.summary(reader),
        }


def hint(position: Position | Sketch | str, engine: object = None, move: Move | str | None = None) -> Hint:
    """Rank every sensible move of a position, or of its text, which may be incomplete.

    `engine` is a spec, or a class or object with `choose`. `move` is ranked too, sensible or not.
    The same position always gets the same hint, unless `engine` has a limit of time or several threads.
    Raises InputError if the text, the engine or the move is bad, or there is no move to make.
    """
    samples, asked = checked(position, move)
    shown, nodes = samples[0], judge_nodes(samples[0].rules)
    with (as_judge if asked else as_engine)(engine) as adviser:
        if isinstance(adviser, Searcher):
            values = finished(valuing(adviser, samples, [asked] if asked else []))
            options = finished(rating(Branches(adviser, shown), values))
        else:
            plan = (choice(adviser, samples, nodes),)
            options = (RatedMove(plan, short_move(shown, plan[0]), plainly(shown, plan)),)
        turn = finished(rest_of_turn(adviser, samples, options[0].plan[:1], nodes))
    return Hint(shown.turn, options, turn, len(samples), asked, nodes if engine is None else None)


def checked(position: Position | Sketch | str, move: Move | str | None) -> tuple[list[Position], Move | None]:
    """The samples of a position, and the move. Raises InputError unless a hint can be given."""
    if isinstance(position, str):
        position = Sketch.parse(position)
    expect(position, Position | Sketch, "a Position, such as game.position, or its text")
    expect(move, Move | str | None, "a Move, or its text")
    shown, *_ = samples = samples_of(position)
    if shown.ending:
        scores = " to ".join(map(str, shown.scores))
        raise InputError(f"there is no move to hint at: the game is over, {scores}")
    if shown.due:
        raise InputError("there is no move to hint at until the card that was turned is named")
    return samples, None if move is None else parse_move(shown, str(move))


def valuing(judge: Searcher, samples: Sequence[Position], also: Sequence[Move]) -> Steps[list[Candidate]]:
    """What each sensible move is worth, and each of `also`, best first."""
    ranking, values = rank(judge, samples), []
    for move in moves_to_rate(ranking, also):
        yield
        values.append(value_of(judge, samples, move, ranking))
    return in_order(values)


def moves_to_rate(ranking: Sequence[Candidate], also: Sequence[Move]) -> list[Move]:
    return [*dict.fromkeys([*(each.move for each in ranking), *also])]


def in_order(values: Sequence[Candidate]) -> list[Candidate]:
    """The search's own choice stays first, whatever a second look has made of the others."""
    return [values[0], *sorted(values[1:], key=lambda value: -value.win)]


def rating(branches: Branches, values: Sequence[Candidate]) -> Steps[tuple[RatedMove, ...]]:
    """Each move to avoid is set against the best, and the best against the most tempting of those."""
    position, best = branches.position, values[0]
    first_worse = next((place for place, each in enumerate(values) if is_worse(each, best)), len(values))
    contrasts = []
    for each in values[first_worse:]:
        contrasts.append(
            compare((yield from branches.of(best)), (yield from branches.of(each)), (best, each))
        )
        yield
    options = []
    for place, each in enumerate(values):
        rated: Rating = "avoid" if place >= first_worse else "fine" if place else "best"
        if rated == "avoid":
            reason = contrasts[place - first_worse].fault
        elif rated == "best" and contrasts:
            reason = _foil(values, first_worse, contrasts).merit
        elif rated == "best" and len(values) > 1 and best.win - values[1].win >= _EDGE:
            reason = describe((yield from branches.of(best)), best, (yield from branches.of(values[1])))
        else:
            reason = describe((yield from branches.of(each, played_out=each.exact)), each)
        figures = each.win, each.error, each.margin, each.exact, outcome(each, position)
        gap = (max(0, best.win - each.win), gap_error(each, best)) if place else (0.0, 0.0)
        pv = each.line if each.line[: len(each.plan)] == each.plan else each.plan
        options.append(
            RatedMove(each.plan, short_move(position, each.move), reason, *figures, rated, *gap, pv)
        )
    return tuple(options)


def _foil(values: Sequence[Candidate], first_worse: int, contrasts: Sequence[Contrast]) -> Contrast:
    """A player first wonders why a card does not go up. Otherwise it is the best that shows a point."""
    best, runner_up = values[0].plan[-1], values[first_worse].plan[-1]
    plans = (each.plan for each in values[first_worse:])
    pointed = [(plan, each) for plan, each in zip(plans, contrasts, strict=True) if each.has_point]
    for (*_, move), contrast in sorted(pointed, key=lambda each: len(each[0])):  # the plainest to see first
        if move.goes_up and (not best.card or move.card in (best.card, runner_up.card)):
            return contrast
    return pointed[0][1] if pointed and not values[first_worse].exact else contrasts[0]
