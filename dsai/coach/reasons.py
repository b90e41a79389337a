"""Why one move is better than another, in a player's words. No reason names a card that nobody has seen."""

from collections import Counter
from statistics import fmean
from typing import NamedTuple

from dsai.coach.fates import Comparison, at_least, standing
from dsai.coach.findings import Finding, main_finding
from dsai.coach.judge import Plan, outcome
from dsai.coach.ledger import given_up, main_difference
from dsai.coach.lines import Branch, Event, Step
from dsai.engines.base import Candidate
from dsai.game.cards import DONE, END
from dsai.game.position import Position
from dsai.game.words import column_of, doing
from dsai.text import capitalised, listed

_SPANS = 20, 10  # rounds
_USUAL = 0.25  # the share of the lines that must end on one score, for it to be quoted


class Reason(NamedTuple):
    theme: str | None  # one of `THEMES`, or None if nothing simple accounts for the gap
    merit: str  # its subject is the better move
    fault: str  # its subject is the worse move
    lesson: str  # whole sentences: what is wrong with the worse move, and then what is better


def compare(better: Branch, worse: Branch, values: tuple[Candidate, Candidate]) -> Reason:
    """`values` are the search's, for the two in that order."""
    good, bad = doing(better.position, better.plan), doing(better.position, worse.plan)
    finding = main_finding(better, worse) or _by_table(better, worse)
    point, fault = _full_merit(finding, better, worse), finding.fault
    proof = _proof(better.position, values, good, bad)
    score = "" if proof or finding.theme in ("block", "out") else _usual_score(better, worse)
    if not (proof or score) and finding.theme not in ("block", "out", None):
        fault += (_balance(better, worse) or _searched(values)) if finding.is_trade else _cost(better, worse)
    if finding.theme and finding.is_passive and not finding.is_trade:
        fault += _price(better, worse)
    fault += score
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
    card = better.plan[-1].card
    if not finding.is_passive or card in (None, worse.plan[-1].card):
        return finding.merit
    if any(step.card == card and step.move.goes_up == better.plan[-1].goes_up for step in worse.steps):
        return f"is possible after either move; the point is that it {finding.merit}"
    return f"{_own_point(better)}, and also {finding.merit}"


def _gains(better: Branch, worse: Branch) -> str:
    """What the worse move leads to in its turn, and the better one does not."""
    steps = [
        step
        for step in worse.steps
        if worse.follows(step) and not better.step_of(step.card, step.move.goes_up)
    ]
    scored = [step.card.pretty for step in steps if step.move.goes_up]
    placed = [step.card.pretty for step in steps if not (step.move.goes_up or _is_in_column(step))]
    gains = [f"scores the {listed(scored)}"] if scored else []
    gains += [f"gets the {listed(placed)} out of the waste"] if placed else []
    gains += ["turns a face-down card" for step in steps if step.after.due and step.after.due.column]
    return listed(gains) if gains else ""


def _price(better: Branch, worse: Branch) -> str:
    """What the worse move gets for what it gives up."""
    card, gains = worse.plan[-1].card, _gains(better, worse)
    if not (card and gains):
        return ""
    if better.share(Event(better.position.turn, card, worse.plan[-1].goes_up)) >= 0.8:
        return f". In return it {gains}, but the {card.pretty} usually gets its chance later anyway"
    return f". In return it {gains}, which is worth less"


def _own_point(branch: Branch) -> str:
    """What a plan does itself, beside what it leaves alone."""
    if branch.plan[-1].goes_up and (len(branch.plan) > 1 or not branch.steps[0].after.due):
        return "scores a card"
    return plainly(branch.position, branch.plan).removeprefix("only ")


def _proof(position: Position, values: tuple[Candidate, Candidate], good: str, bad: str) -> str:
    first, second = (outcome(value, position) for value in values)
    return f". With best play {good} {first}, and {bad} {second}" if first and second else ""


def _is_clear(changes: list[tuple[int, int]], least: float) -> bool:
    swings = [theirs - mine for mine, theirs in changes]
    return fmean(swings) >= least and at_least(swings, 1.5) > 0


def _usual_score(better: Branch, worse: Branch) -> str:
    """Where a few cards decide a game that blocks, the two final scores say more than any average."""
    scores = []
    for branch in better, worse:
        ends = Counter(
            standing(line.last, branch.position.turn)
            for line in branch.lines
            if line.last.ending == "blocked"
        )
        scores += [score for score, lines in ends.most_common(1) if lines >= _USUAL * len(branch.lines)]
    if len(scores) < 2:
        return ""
    (mine, theirs), (then_mine, then_theirs) = scores
    if not mine - theirs >= 0 >= then_mine - then_theirs or mine - theirs == then_mine - then_theirs:
        return ""
    return (
        f". The game then most often blocks with you at {then_mine} to {then_theirs}, "
        f"instead of {mine} to {theirs}"
    )


def _cost(better: Branch, worse: Branch) -> str:
    """What the worse move comes to in the end, if the lines show it."""
    changes = Comparison(better, worse, 0).changes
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
    pair = Comparison(better, worse, 0)
    spans = {"By the end": pair.changes}
    if position.rules.players == 2 and pair.counts_turns:
        spans |= {f"Within {rounds} turns": _early_changes(better, worse, rounds) for rounds in _SPANS}
    others = "they get" if position.rules.players == 2 else "your strongest rival gets"
    for span, changes in spans.items():
        own, theirs = (fmean(side) for side in zip(*changes, strict=True))
        if (
            _is_clear(changes, 0.5) and theirs >= 0.5
        ):  # the story is their gain, so only that is a figure for it
            yours = f", and you {_more(own)}" * (own > -theirs)
            return f". {span} {others} {_more(theirs)} cards up on average{yours}"
    if mine > best and quiet[0] >= 0.7:
        return f". You lead {mine} to {best}, so a quiet game that blocks suits you"
    return ""


def _searched(values: tuple[Candidate, Candidate]) -> str:
    """The search's own balance, where the lines are too mixed to give one."""
    better, worse = (value.margin for value in values)
    if better is None or worse is None or better - worse < 0.5:
        return ""
    return f". All told, the search expects you to end about {better - worse:.1f} cards worse off"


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


def _by_table(better: Branch, worse: Branch) -> Finding:
    """Where no story holds: what each move gains and gives up."""
    pair = Comparison(better, worse, 2)
    entries, gains = given_up(pair), _gains(better, worse)
    lost = [entry.lost for entry in entries]
    if gains and lost:
        fault = f"{gains}, but {listed(lost)}"
    else:
        fault = listed(lost) if lost else gains or plainly(worse.position, worse.plan)
    if not entries:
        fault += main_difference(pair) or ". No one card accounts for the gap that the search finds"
    is_a_shift = all(_is_in_column(step) and not step.move.goes_up for step in worse.steps[: len(worse.plan)])
    if (
        worse.steps
        and is_a_shift
        and better.plan == (END,)
        and pair.position.next_cards
        and pair.position.rules.decks > 1
    ):
        fault += ". That move can wait until you have seen more cards, as nobody else can use your columns"
    if entries:
        return Finding(0, None, listed(entry.kept for entry in entries), fault, is_passive=True)
    return Finding(0, None, _own_point(better) if better.steps else "leaves your cards as they are", fault)


def _is_in_column(step: Step) -> bool:
    return bool(column_of(step.before.layout(step.before.turn), step.card))
