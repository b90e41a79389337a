"""Why one move is better than another, in a player's words. No reason names a card that nobody has seen."""

from itertools import groupby, islice
from statistics import fmean
from typing import NamedTuple

from dsai.coach.fates import Comparison, at_least
from dsai.coach.findings import Finding, main_finding, standing
from dsai.coach.judge import Plan, outcome
from dsai.coach.lines import Branch, Event
from dsai.engines.base import Candidate
from dsai.game.cards import DONE
from dsai.game.position import Position
from dsai.game.words import column_of, doing
from dsai.text import capitalised, counted, listed

_MOVES_SHOWN = 4
_SPANS = 20, 10  # rounds
_APART = 2  # rounds between the times of one move in two lines, for it to count as a difference


class Reason(NamedTuple):
    theme: str | None  # one of `THEMES`, or None if nothing simple accounts for the gap
    merit: str  # its subject is the better move
    fault: str  # its subject is the worse move
    lesson: str  # whole sentences: what is wrong with the worse move, and then what is better


def compare(better: Branch, worse: Branch, values: tuple[Candidate, Candidate]) -> Reason:
    """`values` are the search's, for the two in that order."""
    good, bad = doing(better.position, better.plan), doing(better.position, worse.plan)
    finding = main_finding(better, worse) or _by_example(better, worse)
    point, fault = _full_merit(finding, better, worse), finding.fault
    proof = _proof(better.position, values, good, bad)
    if not proof and finding.theme not in ("block", "out", None):
        fault += (_balance(better, worse) or _searched(values)) if finding.is_trade else _cost(better, worse)
    fault_first = f"{fault}. {capitalised(good)} {point}{proof}"
    return Reason(
        finding.theme,
        f"{point}. {capitalised(bad)} {fault}{proof}",
        fault_first,
        f"{capitalised(bad)} {fault_first}.",
    )


def merit(better: Branch, other: Branch) -> str | None:
    """What a move does that a nearly equal one does not, if the lines show anything."""
    finding = main_finding(better, other)
    return _full_merit(finding, better, other) if finding else None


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


def _full_merit(finding: Finding, better: Branch, worse: Branch) -> str:
    if finding.is_passive and better.plan[-1].card not in (None, worse.plan[-1].card):
        return f"{_own_point(better)}, and also {finding.merit}"
    return finding.merit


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


def _is_clear(changes: list[tuple[int, int]], least: float) -> bool:
    swings = [theirs - mine for mine, theirs in changes]
    return fmean(swings) >= least and at_least(swings, 1.5) > 0


def _cost(better: Branch, worse: Branch) -> str:
    """What the worse move comes to in the end, if the lines show it."""
    changes = _changes(better, worse)
    cards = round(fmean(theirs - mine for mine, theirs in changes))
    return f"; on average the score ends {cards} cards worse for you" * _is_clear(changes, 2)


def _balance(better: Branch, worse: Branch) -> str:
    """Who profits by a move that helps both sides, by the first measure that shows it."""
    position, seat = better.position, better.position.turn
    mine, best = standing(position, seat)
    quiet = better.quiet_wins, worse.quiet_wins
    if mine > best and quiet[0] >= max(0.5, quiet[1] + 0.15):
        return (
            f". You lead {mine} to {best}, and that lead then lasts to a block in {quiet[1]:.0%} "
            f"of the games played out instead of {quiet[0]:.0%}"
        )
    spans = {"By the end": _changes(better, worse)}
    if position.rules.players == 2 and Comparison(better, worse, 0).counts_turns:
        spans |= {f"Within {rounds} turns": _early_changes(better, worse, rounds) for rounds in _SPANS}
    others = "they get" if position.rules.players == 2 else "your strongest rival gets"
    for span, changes in spans.items():
        if _is_clear(changes, 0.5):
            own, theirs = (_more(fmean(side)) for side in zip(*changes, strict=True))
            return f". {span} {others} {theirs} cards up on average, and you {own}"
    if mine > best and quiet[0] >= 0.7:
        return f". You lead {mine} to {best}, so a quiet game that blocks suits you"
    return ""


def _searched(values: tuple[Candidate, Candidate]) -> str:
    """The search's own balance, where the lines are too mixed to give one."""
    better, worse = (value.margin for value in values)
    if better is None or worse is None or better - worse < 0.5:
        return ""
    return f". By the search, that trade leaves them about {better - worse:.1f} cards better off"


def _early_changes(better: Branch, worse: Branch, rounds: int) -> list[tuple[int, int]]:
    """The same as `_changes` after so many rounds, for two players."""
    seat = better.position.turn
    return [
        (
            two.scored(seat, rounds) - one.scored(seat, rounds),
            two.scored(3 - seat, rounds) - one.scored(3 - seat, rounds),
        )
        for one, two in zip(better.lines, worse.lines, strict=True)
    ]


def _more(cards: float) -> str:
    return f"{round(abs(cards), 1) or 'no'} {'fewer' if cards <= -0.05 else 'more'}"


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
