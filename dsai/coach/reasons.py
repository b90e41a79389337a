"""Why one move is better than another, in a player's words. No reason names a card that nobody has seen."""

from itertools import groupby, islice
from math import sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

from dsai.coach.findings import Finding, main_finding, standing
from dsai.coach.judge import Plan, outcome
from dsai.coach.lines import Branch, Event
from dsai.engines.base import Candidate
from dsai.game.cards import DONE
from dsai.game.position import Position
from dsai.game.words import column_of, doing
from dsai.text import capitalised, counted, listed

_MOVES_SHOWN = 4
_APART = 2  # rounds between the times of one move in two lines, for it to count as a difference


class Reason(NamedTuple):
    theme: str | None  # one of `THEMES`, or None if nothing simple accounts for the gap
    merit: str  # its subject is the better move
    fault: str  # its subject is the worse move
    lesson: str  # whole sentences: what is wrong with the worse move, and then what is better


def compare(better: Branch, worse: Branch, values: tuple[Candidate, Candidate]) -> Reason:
    """`values` are the search's, for the two in that order."""
    good, bad = doing(better.position, better.plan), doing(better.position, worse.plan)
    _, theme, merit, fault, is_passive = main_finding(better, worse) or _by_example(better, worse)
    if is_passive and better.plan[-1].card not in (None, worse.plan[-1].card):
        merit = f"{_own_point(better)}, and also {merit}"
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


def _own_point(branch: Branch) -> str:
    """What a plan does itself, beside what it leaves alone."""
    if branch.plan[-1].goes_up and (len(branch.plan) > 1 or not branch.steps[0].after.due):
        return "scores a card"
    return plainly(branch.position, branch.plan).removeprefix("only ")


def _proof(position: Position, values: tuple[Candidate, Candidate], good: str, bad: str) -> str:
    first, second = (outcome(value, position) for value in values)
    return f". With best play {good} {first}, and {bad} {second}" if first and second else ""


def _changes(better: Branch, worse: Branch) -> list[tuple[int, int]]:
    """For each deal, what the worse move adds to the mover's final score, and to the best of the others."""
    ends = [
        [standing(line.last, better.position.turn) for line in branch.lines] for branch in (better, worse)
    ]
    return [(two[0] - one[0], two[1] - one[1]) for one, two in zip(*ends, strict=True)]


def _sequel(better: Branch, worse: Branch, bad: str) -> str:
    """What it comes to in the end, as far as the lines show it beyond doubt."""
    position = better.position
    changes = _changes(better, worse)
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
    quiet_wins = [line.last.ending == "blocked" and line.keeps_lead(position) for line in better.lines]
    if mine > best and not better.steps and fmean(quiet_wins) >= 0.7:
        return f". You lead {mine} to {best}, so a quiet game that blocks suits you"
    return ""


def _by_example(better: Branch, worse: Branch) -> Finding:
    """Where no story holds: of the deals on which the better move gains, the middle one."""
    swings = [theirs - mine for mine, theirs in _changes(better, worse)]
    wins = [[line.last.winners == (each.position.turn,) for line in each.lines] for each in (better, worse)]
    gains, losses = [number for number, swing in enumerate(swings) if swing > 0], sum(s < 0 for s in swings)
    games = f"{counted(len(swings), 'game')} played out"
    if sum(wins[0]) > sum(wins[1]):
        gains = [number for number in range(len(swings)) if wins[0][number] > wins[1][number]]
        tally = f"wins {sum(wins[0])} of {games}, against {sum(wins[1])}"
    elif len(gains) > losses:
        tally = f"ends better in {len(gains)} of {games}, and worse in {losses}"
    else:
        tally = f"comes out ahead in the search, though not in {games}"
    if not gains:
        return Finding(0, None, f"has no one simple point, but {tally}", "comes out behind in the search")
    number = sorted(gains, key=swings.__getitem__)[len(gains) // 2]
    merit = f"has no one simple point, but {tally}. In one where it gains, {_shown(better, worse, number)}"
    return Finding(
        0, None, merit, f"goes another way on the same sampled cards: {_shown(worse, better, number)}"
    )


def _shown(branch: Branch, other: Branch, number: int) -> str:
    """The first cards now in sight that get on sooner in a line than in the other's, and how it ends."""
    position, line, twin = branch.position, branch.lines[number], other.lines[number]
    apart = (
        (before.turn, f"{move.card.pretty} {'up' if move.goes_up else f'to column {move.column}'}")
        for before, move, _ in islice(branch.replay(number), len(branch.plan), None)
        if move.card and before.makes_progress(move) and move.card not in position.unseen(before.turn)
        if twin.when(event := Event(before.turn, move.card, move.goes_up)) >= line.when(event) + _APART
    )
    turns = [
        f"{'you' if seat == position.turn else 'they'} get {listed(words for _, words in moves)}"
        for seat, moves in groupby(islice(apart, _MOVES_SHOWN), key=lambda step: step[0])
    ]
    mine, best = standing(line.last, position.turn)
    result = f"you {'win' if mine > best else 'lose' if mine < best else 'draw'} {mine} to {best}"
    end = f"the game blocks and {result}" if line.last.ending == "blocked" else result
    return f"{', then '.join(turns)} sooner; in the end {end}" if turns else end
