"""The sentence for a move: a result first, then the main point against another move, or else what it does."""

from collections import Counter
from typing import NamedTuple

from dsai.coach.judge import Outcome, Plan, after, outcome
from dsai.coach.lines import Branch
from dsai.coach.reasons.consequences import NEAR
from dsai.coach.reasons.effects import distance, is_free, standing
from dsai.coach.reasons.kinds import Point, main_point, nearly_up
from dsai.coach.reasons.sentences import MOST_WORDS, Reason, card_name, in_full, length, shortened, whom
from dsai.engines.base import Candidate
from dsai.game.cards import CARDS, DONE, Card, goes_on
from dsai.game.position import Position
from dsai.game.words import column_of, doing, where

_NONE = "No simple reason stands out. The line shows how the search expects play to go on."


class Contrast(NamedTuple):
    merit: Reason  # of the better move
    fault: Reason  # of the worse one
    lesson: Reason  # the fault with its move named, and then the better move
    has_point: bool  # whether the merit tells what the better move gains, and not only what it does


def compare(better: Branch, worse: Branch, values: tuple[Candidate, Candidate]) -> Contrast:
    """`values` are the search's, for the two in that order."""
    position, point = better.position, main_point(better, worse)
    good, bad = doing(position, better.plan), doing(position, worse.plan)
    gain = _gain(better, worse, point)
    if point:
        merit = gain or does(position, better.plan)
        fault = _with_own_gain(worse, point.fault, "but") if point.is_passive else point.fault
    else:
        merit = gain or f"{does(position, better.plan, briefly=True)}; the search prefers it to {bad}"
        fault = f"{does(position, worse.plan, briefly=True)}, but the search prefers {good}"
    theme, event = (point.theme, point.event) if point else (None, None)
    more_merit, more_fault = (
        (in_full(f"{bad} {fault}"), in_full(f"{good} {merit}")) if point else (_NONE, _NONE)
    )

    won, lost, how = _result(better, values[0]), _result(worse, values[1]), merit if point else gain
    how = how or (does(position, better.plan) if won and better.steps else "")
    if better.rest.ending == "out" != worse.rest.ending:
        theme, merit, fault = "out", _way_out(better), f"misses a win: {good} goes out in this very turn"
    elif lost:
        fault = f"{lost}; {good} {outcome(values[0], position) or 'keeps a chance'}"
        kind = "draw" if outcome(values[1], position) == "draws" else "loss"
        if won or theme != "block":
            merit = _joined(result := won or f"avoids a sure {kind}", how)
            if merit == result and not won:
                merit = f"keeps a chance, where {bad} {lost}"
    elif won:
        merit = _joined(won, how)
        if merit == won and better.steps:  # the point took too many words
            merit = _joined(won, does(position, better.plan))
        if outcome(values[0], position) == "wins":
            fault = _joined("gives up a sure win", point.fault if point else "")

    lesson = shortened(f"{bad} {fault}")
    lesson += "" if good in fault else f" {in_full(f'{good} is better')}"
    line = worse.shown(event, to_the_end=bool(lost))
    return Contrast(
        Reason(position, shortened(f"this {merit}"), more_merit, better.shown(event), theme),
        Reason(position, shortened(f"this {fault}"), more_fault, line, theme),
        Reason(position, lesson, more_fault, line, theme),
        has_point=bool(point and gain),
    )


def describe(branch: Branch, value: Candidate, other: Branch | None = None) -> Reason:
    """For a move that no other is clearly worse than. It may have a small point over `other`."""
    position, point = branch.position, main_point(branch, other) if other else None
    words = (_gain(branch, other, point) if other else "") or does(position, branch.plan)
    if branch.rest.ending == "out":
        words = _way_out(branch)
    elif (result := _result(branch, value)) and not position.after(value.move).ending:
        words = _joined(result, words)
    return Reason(position, shortened(f"this {words}"), line=branch.shown(point.event if point else None))


def plainly(position: Position, plan: Plan) -> Reason:
    """What a plan does, read off the table with no search."""
    return Reason(position, shortened(f"this {does(position, plan)}"))


def does(position: Position, plan: Plan, briefly: bool = False) -> str:
    move, card, then = plan[0], plan[-1].card, after(position, plan[0])
    if then.ending:
        return _ending(position, then)
    if card is None:
        mine, best = standing(position, position.turn)
        return f"stops at {mine} to {best}" if move == DONE else _waiting(position, briefly)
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
        turns = f"turns a face-down card in column {column}"
        return f"scores a card and {turns}" if move.goes_up and not briefly else turns
    opens = "" if briefly else _opens(position, then, card)
    if move.goes_up:
        more = "" if briefly else _contested(position, then, card) or opens or _followed(position, card)
        return f"scores the {card.pretty}{more}"
    if column:
        return f"shifts the {card.pretty}{opens}" if opens else f"only shifts the {card.pretty}"
    return f"gets the {card.pretty} out of the waste{opens}"


def _opens(position: Position, then: Position, moved: Card) -> str:
    """Another move that a card's move makes possible."""
    seat, before = position.turn, {move.card for move in position.legal_moves()}
    for plan in then.plans() if then.turn == seat else ():
        if (card := plan[-1].card) and card != moved and card not in before:
            return (
                f", and then {card_name(position, seat, card)} can {'go up' if plan[-1].goes_up else 'move'}"
            )
    for card in position.layout(seat).waste:
        if card and goes_on(card, moved) and then.fits(card, seat) and not position.fits(card, seat):
            return f", and makes a place for {card_name(position, seat, card)} when it comes round"
    return ""


def _contested(position: Position, then: Position, card: Card) -> str:
    """Whether a card that goes up takes the only place for a rival's copy in sight."""
    rivals = (seat for seat in position.rules.seats if seat != position.turn and where(position, seat, card))
    if position.rules.decks == 1 or then.can_go_up(card) or not (rival := next(rivals, None)):
        return ""
    return f", and takes the only place for it before {card_name(position, rival, card)} can"


def _followed(position: Position, card: Card) -> str:
    """Whether a card that goes up is of use to a rival."""
    if card.rank == 13 or position.rules.decks == 1:
        return ""
    if follower := _follower(position, card):
        return f", though {follower} may follow it"
    return " without opening the way for any other player's card in sight"


def _follower(position: Position, card: Card) -> str:
    """The name of a rival's card in sight that needs this one on a foundation, if there is one."""
    if card.rank == 13 or position.rules.decks == 1 or position.can_go_up(following := CARDS[card + 4]):
        return ""
    rivals = (
        seat for seat in position.rules.seats if seat != position.turn and where(position, seat, following)
    )
    return next((card_name(position, seat, following) for seat in rivals), "")


def _waiting(position: Position, briefly: bool) -> str:
    """What `end` does."""
    cards = [card for plan in position.plans() if (card := plan[-1].card)]
    coming = position.next_cards[-1:]
    turns = "passes"
    if coming:
        turns = f"turns {card_name(position, position.turn, coming[0])}" if coming[0] else "turns a new card"
    if not cards:
        return f"{turns}, as no move would make progress"
    if briefly:
        return "plays no card for now"
    if coming and cards[0] in position.layout(position.turn).waste[-1:]:
        return f"{turns}, and leaves the {cards[0].pretty} until it comes round again"
    return f"{turns}, and leaves the {cards[0].pretty} for a later turn"


def _gain(better: Branch, worse: Branch, point: Point | None) -> str:
    """Empty if nothing shows. A card's move earns nothing by leaving another card alone."""
    if not point:
        return "" if better.steps else _left_alone(worse)
    if not point.is_passive:
        return point.merit
    card = better.plan[-1].card
    if card and card != worse.plan[-1].card:
        own = main_point(better, worse, passive_too=False)
        return own.merit if own else ""
    return _with_own_gain(better, point.merit)


def _left_alone(worse: Branch) -> str:
    """What the table alone shows for ending the turn, and not playing this card."""
    if not worse.steps:
        return ""
    position, seat = worse.position, worse.position.turn
    card, move, before, then = worse.steps[len(worse.plan) - 1]
    if move.column:
        hosts = before.layout(seat).columns[move.column - 1].cards
        is_near = hosts and distance(position, hosts[-1]) <= NEAR
        return f"keeps the {card.pretty} off {nearly_up(position, hosts[-1])}" if is_near else ""
    follower = _follower(position, card)
    if not follower or is_free(then.layout(seat), CARDS[card + 4]):
        return ""
    if any(where(position, other, card) for other in position.rules.seats if other != seat):
        return ""  # they may open the way themselves
    return f"keeps the {card.pretty} back, so {follower} cannot follow it"


def _with_own_gain(branch: Branch, words: str, joint: str = "and") -> str:
    """What a plan does itself, before what it leaves alone or gives away."""
    position, last = branch.position, branch.plan[-1]
    if not last.card or words.startswith("lets the"):
        return words
    if len(branch.plan) > 1:
        gain = does(position, branch.plan)
    elif branch.steps[0].after.due and column_of(position.layout(position.turn), last.card):
        gain = "turns a face-down card"
    elif last.goes_up:
        gain = "scores a card"
    elif joint == "and" and position.makes_progress(branch.plan[0]):
        gain = "plays a waste card"
    else:
        return words
    is_short = length(f"this {gain} {joint} {words.partition('|')[0]}") <= MOST_WORDS - 4
    return f"{gain}{',' if joint == 'but' else ''} {joint} {words}" if is_short else words


def _result(branch: Branch, value: Candidate) -> str:
    """A result on the spot or by proof, with its score. Empty if the game is still open."""
    position, seat = branch.position, branch.position.turn
    if (then := position.after(value.move)).ending:
        return _ending(position, then)
    if not (result := outcome(value, position)):
        return ""
    ends = Counter(standing(line.last, seat) for line in branch.lines if _outcome(line.last, seat) == result)
    if not ends:  # the net, which plays the lines, has not found the proof's way
        return f"{result} with best play"
    ((mine, best), count), *_ = ends.most_common()
    if (mine, best) == standing(position, seat):
        side = f"with {whom(seat)} {'ahead' if mine > best else 'behind'}, " if mine != best else "at "
        return f"{result}: the game will block {side}{mine} to {best}"
    return f"{result} with best play, {'' if count == len(branch.lines) else 'about '}{mine} to {best}"


def _outcome(end: Position, seat: int) -> Outcome:
    return "loses" if seat not in end.winners else "wins" if len(end.winners) == 1 else "draws"


def _ending(position: Position, end: Position) -> str:
    if end.ending == "out":
        return "plays the last card and wins"
    mine, best = standing(end, position.turn)
    return f"{_outcome(end, position.turn)} at once: the game blocks at {mine} to {best}"


def _way_out(branch: Branch) -> str:
    cards = sum(move.goes_up for move in branch.moves)
    return f"wins at once: the last {cards} cards all go up" if cards > 1 else "plays the last card and wins"


def _joined(result: str, how: str) -> str:
    """A result, and how it comes about if that is not said yet and there is room."""
    for told in (how, how.partition(", which would")[0]) if how and ":" not in result else ():
        if length(f"this {result}, as it {told.partition('|')[0]}") <= MOST_WORDS:
            return f"{result}, as it {told}"
    return result
