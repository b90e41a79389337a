"""Why one move is better than another, in a player's words. No reason names a card that nobody has seen."""

from itertools import groupby, islice
from math import sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

from dsai.coach.findings import Finding, main_finding, standing
from dsai.coach.judge import Plan, outcome
from dsai.coach.lines import Branch
from dsai.engines.base import Candidate
from dsai.game.cards import DONE
from dsai.game.position import Position
from dsai.game.words import column_of, doing
from dsai.text import capitalised, counted, listed

_MOVES_SHOWN = 5


class Reason(NamedTuple):
    theme: str | None  # one of `THEMES`, or None if nothing simple accounts for the gap
    merit: str  # its subject is the better move
    fault: str  # its subject is the worse move
    lesson: str  # whole sentences: what is wrong with the worse move, and then what is better


def compare(better: Branch, worse: Branch, values: tuple[Candidate, Candidate]) -> Reason:
    """`values` are the search's, for the two in that order."""
    good, bad = doing(better.position, better.plan), doing(better.position, worse.plan)
    _, theme, merit, fault = main_finding(better, worse) or Finding(
        0,
        None,
        f"comes out ahead in the search, for no one simple reason. A likely line: {_shown(better)}",
        f"comes out behind. A likely line: {_shown(worse)}",
    )
    sequel = _proof(better.position, values, good, bad) or (
        "" if theme in ("block", "out") else _sequel(better, worse, bad)
    )
    fault_first = f"{fault}. {capitalised(good)} {merit}{sequel}"
    return Reason(
        theme,
        f"{merit}. {capitalised(bad)} {fault}{sequel}",
        fault_first,
        f"{capitalised(bad)} {fault_first}.",
    )


def plainly(position: Position, plan: Plan) -> str:
    """What a plan does, for where there is no other to set it against."""
    move, card, then = plan[0], plan[-1].card, position.after(plan[0])
    mine, best = standing(then, position.turn)
    if then.ending:
        return (
            "plays the last card and wins" if then.ending == "out" else f"blocks the game at {mine} to {best}"
        )
    if card is None:
        return f"stops at {mine} to {best}" if move == DONE else "leaves the other cards where they are"
    if position.forced_ace():
        return "is forced, as aces must go up"
    if len(plan) > 1:
        return (
            f"frees the {card.pretty} to go up"
            if plan[1].goes_up
            else f"clears a column for the {card.pretty}"
        )
    column = column_of(position.layout(position.turn), card)
    if column and then.due:
        return f"turns a face-down card in column {column}"
    if move.goes_up:
        return f"scores the {card.pretty}"
    return f"only shifts the {card.pretty}" if column else f"gets the {card.pretty} out of the waste"


def _proof(position: Position, values: tuple[Candidate, Candidate], good: str, bad: str) -> str:
    first, second = (outcome(value, position) for value in values)
    return f". With best play {good} {first}, and {bad} {second}" if first and second else ""


def _sequel(better: Branch, worse: Branch, bad: str) -> str:
    """What it comes to in the end, as far as the lines show it beyond doubt."""
    position = better.position
    ends = [[standing(line.last, position.turn) for line in branch.lines] for branch in (better, worse)]
    changes = [(two[0] - one[0], two[1] - one[1]) for one, two in zip(*ends, strict=True)]
    swings = [theirs - mine for mine, theirs in changes]
    if fmean(swings) >= max(2, 1.5 * pstdev(swings) / sqrt(len(swings))):
        others = "they get" if position.rules.players == 2 else "your strongest rival gets"
        mine, theirs = (round(fmean(side)) for side in zip(*changes, strict=True))
        parts = [
            f"{who} about {counted(abs(mean), 'more card' if mean > 0 else 'fewer card')} up"
            for who, mean in (("you get", mine), (others, theirs))
            if mean
        ]
        balance = f": a net loss of {theirs - mine}" * (mine * theirs > 0)
        return f". In games played out after {bad}, {listed(parts)}{balance}"
    mine, best = standing(position, position.turn)
    quiet_wins = [
        line.last.ending == "blocked" and line.last.winners == (position.turn,) for line in better.lines
    ]
    if mine > best and not better.steps and fmean(quiet_wins) >= 0.7:
        return f". You lead {mine} to {best}, so a quiet game that blocks suits you"
    return ""


def _shown(branch: Branch) -> str:
    """How a line goes on, in the progress of cards that can be seen now."""
    position = branch.position
    seen = (
        (before.turn, f"{move.card.pretty} {'up' if move.goes_up else f'to column {move.column}'}")
        for before, move, _ in islice(branch.replay(), len(branch.plan), None)
        if move.card and before.makes_progress(move) and move.card not in position.unseen(before.turn)
    )
    turns = [
        f"{'you' if seat == position.turn else 'they'} play {listed(words for _, words in moves)}"
        for seat, moves in groupby(islice(seen, _MOVES_SHOWN), key=lambda step: step[0])
    ]
    return "; ".join(turns) or "no card now in sight moves again"
