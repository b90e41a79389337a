"""The kinds of reason. Each is a function that looks at a better and a worse move, and yields its points.

To add one, write the function and name it in one of the three lists at the end. The table suggests a point,
and the lines must bear it out: a card's `gain` is 0 unless they do. The weightiest point is the one told.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from dsai.coach.lines import Branch, Event, Step
from dsai.coach.reasons.consequences import Link, Stake, further, links, stake, uncovering
from dsai.coach.reasons.effects import Comparison, Effect, distance, is_free, standing
from dsai.coach.reasons.sentences import card_name, whom, whose
from dsai.game.cards import CARDS, Card, goes_on
from dsai.game.position import Position
from dsai.game.words import doing
from dsai.text import counted, listed

_SUITS = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}
_FEW = {1: "one card", 2: "two cards", 3: "three cards", 4: "four cards"}
_LATER = 0.8  # the weight of a point for each move that must come before it
_A_RISK = 0.2  # the share of the lines in which a rival's card must do harm, to be blamed


class Point(NamedTuple):
    """Both wordings go on from their move, as in "This ...". `sentences` has their marks."""

    weight: float
    theme: str  # a key of `THEMES`
    merit: str  # of the better move
    fault: str  # of the worse one
    event: Event | None = None  # what a line should show
    is_passive: bool = False  # whether the merit is only that the better move leaves something alone


def main_point(better: Branch, worse: Branch, passive_too: bool = True) -> Point | None:
    """The weightiest that the lines show beyond doubt or, failing that, on balance."""
    for caution in 2, 0.7, 0:
        points = _points(Comparison(better, worse, caution))
        if found := [each for each in points if passive_too or not each.is_passive]:
            return max(found, key=lambda point: point.weight)
    return None


def _points(pair: Comparison) -> Iterator[Point]:
    better, worse = pair.better, pair.worse
    for whole in OF_THE_TURN:
        yield from whole(pair)
    can_wait = better.steps and worse.rest.due and worse.could_still_play(better.steps[0])
    for step in () if can_wait else better.steps[len(better.plan) - 1 :]:
        if better.follows(step):
            later = _LATER ** (len(better.needs(step)) - len(better.plan))
            for each in (each for kind in OF_A_GOOD_STEP for each in kind(pair, step)):
                yield each._replace(weight=each.weight * later, merit=_leading_to(better, step) + each.merit)
    for step in filter(worse.follows, worse.steps):
        later = _LATER ** max(0, len(worse.needs(step)) - len(worse.plan))
        for each in (each for kind in OF_A_BAD_STEP for each in kind(pair, step)):
            yield each._replace(weight=each.weight * later, fault=_after_plan(worse, step) + each.fault)


def _leading_to(branch: Branch, step: Step) -> str:
    """How a sentence about the plan gets to a later step of its turn."""
    if step == branch.steps[0]:
        return ""
    action = "go up" if step.move.goes_up else "move"
    seat, first = branch.position.turn, branch.steps[0]
    if (
        step.card.rank == 13
        and step.move.column
        and first.after.fits(step.card, seat) > first.before.fits(step.card, seat)
    ):
        return f"clears a column for the {step.card.pretty}, which "
    between = [each for each in branch.needs(step) if each not in (step, first) and branch.follows(each)]
    then = (
        f"the {between[-1].card.pretty} move and then " if between and between[-1].card != step.card else ""
    )
    return f"lets {then}the {step.card.pretty} {action}, which "


def _after_plan(branch: Branch, step: Step) -> str:
    """The same for a worse move, whose whole plan a lesson names."""
    return "" if step in branch.steps[: len(branch.plan)] else _leading_to(branch, step)


def blocking(pair: Comparison) -> Iterator[Point]:
    """One move lets the game block at the present score, and the other does not."""
    position, me = pair.position, whom(pair.seat)
    mine, best = standing(position, pair.seat)
    better, worse = (
        fmean(line.last.ending == "blocked" and line.last.scores == position.scores for line in branch.lines)
        for branch in (pair.better, pair.worse)
    )
    left, score = position.blocking[0], f"{mine} to {best}"
    soon = f" in {counted(left, 'turn')}" if pair.counts_turns and left > 1 else ""
    if mine > best and better >= 0.5 and better - worse >= max(0.05, 0.15 * pair.caution):
        if pair.worse.steps and not pair.better.steps:
            lead = f"{whose(pair.seat)} lead of {score}"
            merit = f"sits on {lead}: if nobody makes progress, the game blocks{soon} and that lead wins"
            fault = f"restarts the count towards a blocked game, which {lead} would win"
            yield Point(4 * better, "block", merit, fault)
    elif mine == best and better >= 0.8 and worse <= 0.2 and position.rules.players == 2:
        merit = f"settles for a draw at {score}, since playing on would more often lose than win"
        yield Point(2 * better, "block", merit, f"plays on, which is worth less than the draw at {score}")
    elif mine <= best and (worse - better >= 0.5 or worse == 1 > better) and not pair.worse.steps:
        state = f"with {me} behind, {score}" if mine < best else f"in a draw, {score}"
        merit = f"keeps the game going, which would otherwise block{soon} {state}"
        fault = f"lets the game block{soon} {state}; {doing(position, pair.better.plan)} keeps it going"
        yield Point(100 if worse == 1 else 2 * worse, "block", merit, fault)


def place_lost(pair: Comparison) -> Iterator[Point]:
    """A waiting card has a place in the columns, and the worse move uses it up."""
    position, better, worse, seat = pair.position, pair.better, pair.worse, pair.seat
    for guest in pair.movable():
        card, used = guest.card, better.step_of(guest.card)
        table = used.before if used else better.rest
        if worse.step_of(card) or worse.rest.fits(card, seat) or (position.can_go_up(card) and not used):
            continue
        if not (position.fits(card, seat) and table.fits(card, seat) and guest.gain):
            continue
        if not better.steps and (guest.hidden or card in guest.layout.waste[-1:]):
            continue  # it could take the place now, so this is no reason to end the turn
        if used.move.goes_up if used else better.share(guest.event, before=pair.mine(card).event) < 0.5:
            continue  # it goes straight up, and needs no place
        taker = next(step for step in reversed(worse.steps) if step.before.fits(card, seat))
        if not worse.follows(taker) or (used and not better.follows(used)):
            continue
        worth = _shifting(guest) if guest.column and not guest.hidden else _in_columns(guest)
        if guest.column and not worth.words:
            continue
        tops = (run[-1] for _, run in table.layout(seat).columns if run)
        host = next((top for top in tops if goes_on(card, top)), None)
        place = f"the place on the {host.pretty}" if host else "the empty column"
        end = worth.after() or ("" if used else ", which needs it to get into the columns")
        if used:
            merit = f"gives {place} to {guest.name}{end}"
        elif host and taker.move.goes_up:
            if not position.can_go_up(host):
                continue  # it would go up only after other cards, so to keep it down is not the choice
            merit = f"keeps the {host.pretty} down as a place for {guest.name}{end}"
        else:
            spot = f"off the {host.pretty}" if host else "out of the empty column"
            merit = f"keeps the {taker.card.pretty} {spot}, saving it for {guest.name}{end}"
        fault = f"{_after_plan(worse, taker)}leaves no place for {guest.name}{worth.after()}"
        theme = "hold" if worse.plan[-1].goes_up else _theme(guest)
        yield Point(worth.weight * (1.3 if worth.words else 0.4), theme, merit, fault, guest.event, not used)


def _shifting(effect: Effect) -> Stake:
    """What comes of moving a card that lies on no face-down one."""
    if not effect.under:
        return Stake(effect.gain / 2, "would clear a column for a king")
    link = uncovering(freed := effect.other(effect.under))
    worth = stake(freed)
    words = f"would {link.verb} {link.object}|{worth.after(further(link))}"
    return Stake(worth.weight / 2, words if freed.gain else "")


def _in_columns(effect: Effect) -> Stake:
    """What a card is good for in the columns."""
    worth, up = stake(effect), effect.other(effect.card)
    if not worth.words and up.gain and 0 < up.distance <= 3:
        return worth._replace(words="would then be at hand to go up")
    return worth


def wrong_king(pair: Comparison) -> Iterator[Point]:
    """The last empty column goes to a king that a waiting queen cannot go on."""
    king, seat = pair.worse.plan[-1].card, pair.seat
    if king and king.rank == 13 and pair.better.rest.fits(king, seat) > pair.worse.rest.fits(king, seat):
        for queen in pair.mine(king).waiting():
            if queen.card.rank == 12 and queen.hidden and not goes_on(queen.card, king) and queen.gain:
                worth, colour = stake(queen), "black" if king.is_red else "red"
                merit = f"saves the empty column for a {colour} king, to take {queen.name}|{worth.after()}"
                fault = f"fills the last empty column with the wrong colour for {queen.name}|{worth.after()}"
                yield Point(2.5 * worth.weight, "king", merit, fault, queen.event, is_passive=True)


def place_taken(pair: Comparison, step: Step) -> Iterator[Point]:
    """Two copies of a card want a foundation's one place."""
    mine, card = pair.mine(step.card), step.card.pretty
    if not (step.move.goes_up and step.card.rank > 1 and mine.gain) or step.after.can_go_up(step.card):
        return
    for rival in pair.theirs(step.card):
        if not rival.gain or pair.worse.share(rival.event, before=mine.event) < _A_RISK:
            continue  # the mover would still be in time
        copy = rival.name if rival.is_seen else f"{whose(rival.event.seat)} copy"
        merit = f"takes the foundations' only place for the {card} before {copy} "
        merit += "can" if rival.is_seen else "turns up"
        if mine.hidden and step.after.due:
            merit += "|, and turns a face-down card"
        elif mine.followers:
            merit += f"|, and opens the way for {mine.followers[0].name}"
        elif rival.is_seen and rival.hidden:
            merit += f"|, so that one stays on {counted(rival.hidden, 'face-down card')}"
        fault = f"gives {copy} time to take the only place for {mine.name}"
        weight = (stake(mine).weight + stake(rival).weight) * (1.3 if rival.is_seen else 0.7)
        yield Point(weight, "place", merit, fault, rival.event)


def parking(pair: Comparison, step: Step) -> Iterator[Point]:
    """A card of the waste that could go up waits in a column, on a place that the worse move loses."""
    position, card, worse = pair.position, step.card, pair.worse
    is_parked = position.can_go_up(card) and not pair.better.step_of(card, up=True)
    planned = worse.steps[: len(worse.plan)]
    if not is_parked or pair.mine(card).column or card.rank == 13:
        return
    if not planned or worse.step_of(card) in planned:
        return
    if any(each.after.fits(card, pair.seat) for each in worse.steps[len(planned) - 1 :]):
        return
    for rival in pair.theirs(CARDS[card + 4]):
        if rival.is_seen and rival.gain and not position.can_go_up(rival.card):
            merit = f"gets the {card.pretty} out of the waste without letting {rival.name} go up"
            fault = f"leaves no place to park the {card.pretty}, and sending it up would help {rival.name}"
            yield Point(1.6 * (rival.gain + stake(rival).weight), "hold", merit, fault, rival.event)


def digging(pair: Comparison, step: Step) -> Iterator[Point]:
    due, lid = step.after.due, pair.mine(step.card, up=False)
    if due and due.column and lid.hidden and lid.gain:
        which = "the last face-down card" if lid.hidden == 1 else f"one of the {lid.hidden} face-down cards"
        merit = f"turns {which} under {f'the {step.card.pretty}' if step == pair.better.steps[0] else 'it'}"
        fault = f"leaves {counted(lid.hidden, 'face-down card')} stuck under {lid.name}"
        if pair.worse.steps and not pair.worse.could_still_play(step):
            merit += f"|, while it can: playing the {pair.worse.steps[0].card.pretty} would stop that"
        elif lid.hidden == 1:
            merit += "|, a step towards an empty column"
        else:
            merit += "|, and the new card may play at once"
        yield Point(lid.gain * (1.7 + lid.hidden / 5), "dig", merit, fault)


def helping_another(pair: Comparison, step: Step) -> Iterator[Point]:
    """The card's move lets another of the mover's cards get on."""
    first, worse = pair.mine(step.card, up=step.move.goes_up), pair.worse
    following = (
        Link("open", f"the way for {each.name}", each) for each in first.followers[:1] if not each.is_covered
    )
    for link in (*links(first), *following) if first.gain else ():
        then = link.effect
        if then.event.up or not (worse.makes_place_for(then.card) or worse.step_of(then.card)):
            worth = stake(then)
            merit = f"{link.verb}s {link.object}|{worth.after(further(link))}"
            if _is_buried(first) and step == pair.better.steps[0] and not worth.words:
                merit = f"plays the {step.card.pretty} before the stock buries it, and {merit}"
            fault = (
                f"{_leaving(first)}, though it would {link.verb} {link.object}|{worth.after(further(link))}"
            )
            yield Point(worth.weight + first.gain / 3, _theme(then), merit, fault, then.event)


def plain_progress(pair: Comparison, step: Step) -> Iterator[Point]:
    """The worse move puts it off for long."""
    mine = pair.mine(step.card, up=step.move.goes_up)
    if not (mine.gain and mine.is_seen) or mine.hidden or (mine.column and not step.move.goes_up):
        return
    use = Stake(0, "") if step.move.goes_up else _in_columns(mine)
    merit = f"scores {mine.name}" if step.move.goes_up else f"gets {mine.name} into the columns"
    fault = _leaving(mine)
    if mine.overtaker and (step.move.goes_up or mine.distance):
        merit += f", in time to beat {mine.overtaker.name} to the foundation"
        fault += f", so {mine.overtaker.name} gets to the foundation first"
    elif (
        step.move.goes_up
        and not step.after.can_go_up(step.card)
        and (copies := [each for each in pair.theirs(step.card) if each.is_seen])
    ):
        merit += f" before {copies[0].name} can take its only place"
        fault += f", though {copies[0].name} wants its only place"
    else:
        merit += " before the stock buries it" if _is_buried(mine) else " while it can"
        merit += f"|{use.after('; there it')}".replace(" would then be", " is").replace(" would ", " can ")
        merit += "" if use.words else _in_sight(mine)
        fault += f"|{use.after(', though in the columns it')}"
    weight = 1 if mine.overtaker else 0.4 if use.words else 0.2
    yield Point(mine.gain * weight, "build", merit, fault, mine.event._replace(up=True))


def _in_sight(effect: Effect) -> str:
    """What the table alone shows a card's move to be good for."""
    if effect.event.up:
        following = map(effect.other, CARDS[effect.card + 4 :: 4][:1])
        names = (each.name for each in following if each.column and not each.is_covered)
        return next((f", and {name} can follow it" for name in names), "")
    guests = (each for each in effect.waiting() if goes_on(each.card, effect.card) and each.needs_place)
    return next((f"; there it can take {guest.name}" for guest in guests), "")


def _is_buried(effect: Effect) -> bool:
    """Whether the worse turn ends with the card still on top of the waste, and turns the stock over it."""
    worse, (waste, stock) = effect.pair.worse, (effect.layout.waste, effect.layout.stock)
    is_left = effect.card in waste[-1:] and not (worse.step_of(effect.card) or worse.rest.due)
    return is_left and bool(worse.rest.next_cards) and len(waste) + len(stock) > 2


def _leaving(effect: Effect) -> str:
    """What the worse turn does with a card that the better one moves."""
    if _is_buried(effect):
        return f"lets the stock bury {effect.name}"
    if effect.pair.worse.step_of(effect.card):
        return f"keeps {effect.name} from going {'up' if effect.event.up else 'into the columns'}"
    return f"leaves {effect.name} where it is"


def gift(pair: Comparison, step: Step) -> Iterator[Point]:
    """A card goes up that a rival was waiting for, at once or after a card or two more."""
    better, worse, held = pair.better, pair.worse, step.card
    if not step.move.goes_up or held.rank == 13 or better.step_of(held, up=True):
        return
    suit, own = CARDS[held + 4 :: 4][:3], worse.rest.layout(pair.seat)
    if step.before.can_go_up(suit[0]) or not worse.rest.can_go_up(suit[0]):
        return
    for place, card in enumerate(takewhile(lambda card: not better.rest.can_go_up(card), suit)):
        rivals = [rival for rival in pair.theirs(card) if rival.gain and (rival.is_seen or not place)]
        is_mine_first = all(is_free(own, each) for each in suit[: place + 1])
        if rivals and not is_mine_first:
            yield from (each for rival in rivals for each in _gift_to(rival, step, suit[:place]))
            return


def _gift_to(rival: Effect, step: Step, between: Sequence[Card]) -> Iterator[Point]:
    pair, worth, own = rival.pair, stake(rival), rival.pair.mine(rival.card)
    only_there = takewhile(
        lambda card: pair.worse.step_of(card, up=True) and not pair.better.step_of(card, up=True),
        CARDS[step.card :: -4],
    )
    closing = takewhile(lambda card: not pair.position.can_go_up(CARDS[card + 4]), only_there)
    held, layout = [step.card, *closing][-1], pair.worse.rest.layout(pair.seat)
    if not pair.position.can_go_up(held):
        return  # the move in hand is not what keeps this suit closed
    if rival.other(held).is_at_hand:
        return  # they can open it for themselves
    if not all(is_free(layout, card) or rival.other(card).is_seen for card in between):
        return  # the way leads over a card that they have not got in sight, and the mover cannot play
    if not rival.is_seen and held != step.card:
        return  # theirs is not the next card, and has no name
    suit = f"{_SUITS[held.suit]}s"
    name = rival.name if rival.is_seen else f"{whose(rival.event.seat)} card to follow it"
    way = [pair.mine(card) for card in CARDS[held + 4 : step.card + 1 : 4]]
    way += [pair.mine(card) if is_free(layout, card) else rival.other(card) for card in between]
    first = [branch.share(own.event, before=rival.event) for branch in own.branches]
    if own.is_seen and own.gain and first[0] > max(0.5, first[1] + 0.2):
        name = name if rival.is_seen else f"{whose(rival.event.seat)} copy"
        merit = f"keeps the {held.pretty} back until {own.name} is ready, or {name} would take its place"
        if way:
            merit = f"keeps the {held.pretty} back: opening the {suit} now would let {name} beat {own.name}"
        fault = f"lets {name} take the place before {own.name} is ready"
        yield Point(1.6 * (worth.weight + stake(own).weight), "hold", merit, fault, rival.event, True)
        return
    if not rival.is_seen:
        merit = f"keeps the {held.pretty} back, so {name} has nowhere to go when it turns up"
        fault = f"gives {name} a place to go as soon as it turns up"
        beyond = (rival.other(card) for card in CARDS[rival.card + 4 :: 4][:2])
        if waiting := [
            each.name for each in takewhile(lambda each: each.is_seen and not each.is_covered, beyond)
        ]:
            gap = f"only one unseen {_SUITS[held.suit]} from going up"
            merit = f"keeps the {held.pretty} back, or {listed(waiting)} would be {gap}"
            fault = f"leaves {listed(waiting)} {gap}"
    elif (buried := next(each for each in (*way, rival) if not each.is_mine)).is_covered:
        merit = f"keeps the {held.pretty} back, so {buried.name} has nowhere to go when it is uncovered"
        fault = f"gives {buried.name} a place to go as soon as it is uncovered"
    elif way:
        merit = f"keeps the {held.pretty} back, so the {suit} stay closed to {name}|{worth.after()}"
        if len(way) <= 2 and not any(each.is_mine for each in way):
            first_up = listed(each.name for each in way)
            merit = (
                f"keeps the {held.pretty} back: {first_up} could follow it, and then {name}|{worth.after()}"
            )
        fault = f"opens the {suit} for {name}|{worth.after()}"
    else:
        merit = f"keeps the {held.pretty} back: {name} is waiting for it|{worth.after(' and')}"
        fault = f"opens the foundation for {name}|{worth.after()}"
    weight = worth.weight * (1.6 if rival.is_seen else 0.9) * _LATER ** len(between)
    if pair.rivals_gain < -1:
        weight /= 4  # they end with fewer cards for it, so the gift is hardly the point
    yield Point(weight, "hold", merit, fault, rival.event, is_passive=True)


def host_gone(pair: Comparison, step: Step) -> Iterator[Point]:
    """A waste card goes up that would later have been a place in the columns."""
    host = pair.mine(step.card, up=False)
    if step.move.goes_up and not (host.column or pair.better.step_of(step.card)):
        for guest in (link.effect for link in links(host) if goes_on(link.effect.card, step.card)):
            worth = stake(guest)
            merit = (
                f"keeps {host.name} for the columns, to take {guest.name} later|{worth.after('; that card')}"
            )
            fault = f"gives up a later place for {guest.name}|{worth.after()}"
            yield Point(worth.weight * _LATER, "hold", merit, fault, guest.event, is_passive=True)


def covering(pair: Comparison, step: Step) -> Iterator[Point]:
    """A card is laid on one that will soon be wanted on a foundation."""
    column = step.move.column
    for card in step.before.layout(pair.seat).columns[column - 1].cards[-1:] if column else ():
        mine = pair.mine(card)
        if mine.column and mine.distance <= len(_FEW) and mine.gain and not pair.better.covers(card):
            worth = stake(mine)
            host = f"{nearly_up(pair.position, card)}|{worth.after(' and')}"
            merit, fault = f"keeps the {step.card.pretty} off {host}", f"covers {host}"
            weight = worth.weight * _LATER ** max(0, mine.distance - 2)
            yield Point(weight, "build", merit, fault, mine.event, is_passive=True)


def nearly_up(position: Position, card: Card) -> str:
    """The mover's card, and how near it is to going up."""
    cards = distance(position, card)
    when = f"is {_FEW[cards]} from going up" if cards else "can go up"
    return f"{card_name(position, position.turn, card)}, which {when}"


def _theme(effect: Effect) -> str:
    """Of a point that is about getting this card on."""
    if effect.event.up:
        return "build"
    return "king" if effect.card.rank == 13 else "dig" if effect.hidden else "build"


_OfAStep = Callable[[Comparison, Step], Iterator[Point]]
# These compare the two moves as wholes.
OF_THE_TURN = blocking, place_lost, wrong_king
# These look at one step of the better move's turn, and the last list at one of the worse move's.
OF_A_GOOD_STEP: tuple[_OfAStep, ...] = place_taken, parking, digging, helping_another, plain_progress
OF_A_BAD_STEP: tuple[_OfAStep, ...] = gift, host_gone, covering
