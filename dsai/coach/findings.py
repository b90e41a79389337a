"""Where the lines of a better and a worse move part.

A move can start a chain for its player, start one for a rival, or stop one by covering a card or using up
a place. Each story here is such a first link, and `chains` has the rest. The lines must bear all of it out.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from dsai.coach.chains import Link, chain, links
from dsai.coach.fates import Comparison, Fate
from dsai.coach.lines import Branch, Step
from dsai.game.cards import CARDS, END, Card, goes_on
from dsai.game.layout import Layout
from dsai.game.position import Position
from dsai.game.words import rank_name
from dsai.text import listed

THEMES = {
    "hold": "Hold a card back",
    "place": "Take the place",
    "dig": "Dig for a face-down card",
    "king": "Wait for a king",
    "block": "Use the block",
    "out": "Go out",
    "build": "Build your columns well",
}
_LATER = 0.8  # the weight of a story for each move that must come before it
_SUITS = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}


class Finding(NamedTuple):
    weight: float
    theme: str | None
    merit: str  # its subject is the better move
    fault: str  # its subject is the worse one
    is_passive: bool = False  # whether the merit is only that the better move leaves something alone
    is_trade: bool = False  # whether the worse move helps both sides


def main_finding(better: Branch, worse: Branch) -> Finding | None:
    """The weightiest story that the lines show beyond doubt or, failing that, on balance."""
    for caution in 2, 0.7:
        if found := [*_stories(Comparison(better, worse, caution))]:
            return max(found, key=lambda finding: finding.weight)
    return None


def standing(position: Position, seat: int) -> tuple[int, int]:
    """A seat's score, and the best of the others."""
    scores = list(position.scores)
    return scores.pop(seat - 1), max(scores)


def _stories(pair: Comparison) -> Iterator[Finding]:
    better, worse = pair.better, pair.worse
    for story in _going_out, _blocking, _quiet_lead, _place_lost, _wrong_king:
        yield from story(pair)
    is_given_up = not (better.steps and worse.rest.due and worse.could_still_play(better.steps[0]))
    for step in better.steps[len(better.plan) - 1 :] if is_given_up else ():
        if better.follows(step) or worse.plan == (END,):
            later = _LATER ** (len(better.needs(step)) - len(better.plan) + 2 * (not better.follows(step)))
            for merit in _place_taken, _digging, _chain_started, _plain_progress:
                for each in merit(pair, step):
                    yield each._replace(
                        weight=each.weight * later, merit=better.leading_to(step) + each.merit
                    )
    for step in filter(worse.follows, worse.steps):
        later = _LATER ** max(0, len(worse.needs(step)) - len(worse.plan))
        for each in *_gift(pair, step), *_covering(pair, step):
            yield each._replace(weight=each.weight * later, fault=worse.leading_to(step) + each.fault)


# Stories about the whole turn.


def _going_out(pair: Comparison) -> Iterator[Finding]:
    if pair.better.rest.ending == "out" and pair.worse.rest.ending != "out":
        yield Finding(100, "out", pair.better.way_out(), "passes up a win in this very turn")


def _blocking(pair: Comparison) -> Iterator[Finding]:
    position = pair.position
    mine, best = standing(position, position.turn)
    better, worse = (
        fmean(line.last.ending == "blocked" and line.last.scores == position.scores for line in branch.lines)
        for branch in (pair.better, pair.worse)
    )
    left = position.blocking[0]
    soon = f", {left} turns from now if nobody makes progress" * (left > 1 and pair.counts_turns)
    if mine > best and better >= 0.5 and better - worse >= 0.15 * pair.caution:
        merit = f"lets the game block while you lead {mine} to {best}{soon}"
        fault = "opens up a game that you would win by standing still"
        steps = pair.worse.steps[: len(pair.worse.plan)]
        if gift := next((each for step in steps for each in _gift(pair, step)), None):
            fault = f"starts the count towards a block again, and {gift.fault}"
        yield Finding(4 * better, "block", merit, fault)
    elif mine <= best and worse - better >= 0.5:
        state = f"you trail {mine} to {best}" if mine < best else "you are only level"
        yield Finding(2 * worse, "block", "keeps the game alive", f"lets the game block while {state}{soon}")


def _quiet_lead(pair: Comparison) -> Iterator[Finding]:
    """The game will not block at this very score, but soon enough for the lead to last."""
    position, better, worse = pair.position, pair.better.quiet_wins, pair.worse.quiet_wins
    mine, best = standing(position, position.turn)
    is_stirred = any(
        step.before.makes_progress(step.move) for step in pair.worse.steps[: len(pair.worse.plan)]
    )
    if (
        mine > best
        and is_stirred
        and not pair.better.steps
        and better >= max(0.6, worse + 0.1 * pair.caution)
    ):
        merit = f"keeps the game heading for a block while you lead {mine} to {best}"
        fault = (
            "counts as progress, so the count towards a block starts again and they get more turns: "
            f"your lead then lasts to a block in {worse:.0%} of the games played out instead of {better:.0%}"
        )
        if max(position.idle) >= position.rules.players:
            yield Finding((better - worse) / 4, "block", merit, fault)


def _place_lost(pair: Comparison) -> Iterator[Finding]:
    """A waiting card has a place in the columns, and the worse move uses it up."""
    position, better, worse = pair.position, pair.better, pair.worse
    seat = position.turn
    for fate in pair.mine(CARDS[0]).waiting():
        card, used = fate.card, better.step_of(fate.card)
        table = used.before if used else better.rest
        if worse.step_of(card) or worse.rest.fits(card, seat):
            continue
        if not (position.fits(card, seat) and table.fits(card, seat) and fate.gain):
            continue
        if used.move.goes_up if used else better.share(fate.event, before=pair.mine(card).event) < 0.5:
            continue  # it goes straight up, and needs no place
        taker = next(step for step in reversed(worse.steps) if step.before.fits(card, seat))
        if not worse.follows(taker) or (used and not better.follows(used)):
            continue
        spot, (weight, rest) = _spot(table.layout(seat), card), chain(fate)
        merit = f"gives the place {spot} to" if used else f"keeps the place {spot} for"
        fault = f"{worse.leading_to(taker)}leaves no place for {fate.name}, which {fate.loses_out}"
        theme = "hold" if worse.plan[-1].goes_up else _theme(fate)
        yield Finding(1.3 * weight, theme, f"{merit} {fate.located}{rest or _use(fate)}", fault, not used)


def _wrong_king(pair: Comparison) -> Iterator[Finding]:
    """The last empty column goes to a king that a waiting queen cannot go on."""
    king, seat = pair.worse.plan[-1].card, pair.position.turn
    if king and king.rank == 13 and pair.better.rest.fits(king, seat) > pair.worse.rest.fits(king, seat):
        for queen in pair.mine(king).waiting():
            if queen.card.rank == 12 and queen.hidden and not goes_on(queen.card, king) and queen.gain:
                wanted = f"a {'black' if king.is_red else 'red'} king, which {queen.located} needs"
                fault = f"gives the last empty column to the wrong colour, so {queen.name} {queen.waits}"
                merit = f"keeps the empty column for {wanted}"
                yield Finding(2.5 * chain(queen).weight, "king", merit, fault, is_passive=True)


# Stories about one step of the better turn.


def _place_taken(pair: Comparison, step: Step) -> Iterator[Finding]:
    fate = pair.mine(step.card)
    if step.move.goes_up and step.card.rank > 1 and not step.after.can_go_up(step.card) and fate.gain:
        place = f"the place on the {CARDS[step.card - 4].pretty}"
        for rival in (rival for rival in pair.theirs(step.card) if rival.gain):
            if rival.place:
                merit = f"takes {place} first, so {rival.located} must wait for another pile"
            else:
                merit = f"takes {place} before {rival.whose} own copy can turn up and take it"
            if pair.worse.rest.can_go_up(step.card):
                fault = f"leaves {place} open to them, and {fate.name} {fate.waits}"
            elif pair.worse.share(rival.event, before=fate.event) > 0.5:
                fault = f"gives {rival.whose} copy time to get there first, and {fate.name} {fate.waits}"
            else:
                fault = f"means that {fate.name} {fate.waits}"
            weight = chain(fate).weight + chain(rival).weight
            yield Finding(weight * (1.3 if rival.place else 0.7), "place", merit, fault)


def _digging(pair: Comparison, step: Step) -> Iterator[Finding]:
    due, lid = step.after.due, pair.mine(step.card, up=False)
    if due and due.column and lid.hidden and lid.gain:
        which = "the last face-down card" if lid.hidden == 1 else f"one of the {lid.hidden} face-down cards"
        unseen = step.after.unseen(due.seat)
        playable = sum(step.after.can_go_up(card) or step.after.fits(card, due.seat) for card in unseen)
        odds = f", and {playable} of the {len(unseen)} cards that it may be could move at once"
        merit = f"turns {which} in column {due.column}{odds * (playable > 0 and len(unseen) > 1)}"
        fault = f"leaves column {due.column} shut, as {lid.name} {lid.loses_out}"
        yield Finding(lid.gain * (1.7 + lid.hidden / 5), "dig", merit, fault)


def _chain_started(pair: Comparison, step: Step) -> Iterator[Finding]:
    fate = pair.mine(step.card, up=step.move.goes_up)
    for link in _first_links(fate) if fate.gain else ():
        then, worse = link.fate, pair.worse
        is_placed_anyway = worse.makes_place_for(then.card) or worse.step_of(then.card)
        if then.event.up or not is_placed_anyway:
            weight, rest = chain(then)
            fault = f"{_left(fate)} {then.name} {then.loses_out}"
            yield Finding(weight + fate.gain / 3, _theme(then), link.words + rest, fault)


def _plain_progress(pair: Comparison, step: Step) -> Iterator[Finding]:
    """Which the worse move puts off for long."""
    fate = pair.mine(step.card, up=step.move.goes_up)
    if fate.gain and fate.place and not fate.hidden and (step.move.goes_up or not fate.column):
        use = "" if step.move.goes_up else _use(fate)
        merit = (
            f"scores {fate.name} while it can"
            if step.move.goes_up
            else f"gets {fate.name} into the columns{use}"
        )
        weight = 1 if fate.overtaker else 0.4 if use else 0.2
        yield Finding(
            fate.gain * weight, "build", merit, f"{_left(fate)} the {fate.card.pretty} {fate.loses_out}"
        )


# Stories about one step of the worse turn.


def _gift(pair: Comparison, step: Step) -> Iterator[Finding]:
    """A card goes up that a rival was waiting for, at once or after a card or two more."""
    better, worse, held = pair.better, pair.worse, step.card
    if not step.move.goes_up or held.rank == 13 or better.step_of(held, up=True):
        return
    suit = CARDS[held + 4 :: 4][:3]
    if step.before.can_go_up(suit[0]) or not worse.rest.can_go_up(suit[0]):
        return
    own = worse.rest.layout(pair.position.turn)
    for place, card in enumerate(takewhile(lambda card: not better.rest.can_go_up(card), suit)):
        rivals = [rival for rival in pair.theirs(card) if rival.gain and (rival.place or not place)]
        if rivals and not all(
            _is_free(own, each) for each in suit[: place + 1]
        ):  # else the mover's goes first
            yield from (each for rival in rivals for each in _gift_to(rival, step, suit[:place]))
            return


def _gift_to(rival: Fate, step: Step, between: Sequence[Card]) -> Iterator[Finding]:
    pair, held, (weight, rest) = rival.pair, step.card, chain(rival)
    has_copy = _is_free(rival.layout, held)
    if has_copy and pair.better.rest.can_go_up(held):
        return  # they can open it for themselves
    name = rival.name if rival.place else f"{rival.whose} next {_SUITS[held.suit]}"
    if rival.place:
        way = f", by way of the {listed(card.pretty for card in between)}," if between else ""
        fault = f"opens the foundation{way} to {rival.located}{rest}"
    else:
        fault = f"lets {name} go up as soon as it is turned{rest * bool(rival.followers)}"
    own = pair.mine(rival.card)
    first = [branch.share(own.event, before=rival.event) for branch in own.branches]
    if own.place and own.gain and first[0] > max(0.5, first[1] + 0.2):
        merit = (
            f"holds back the {held.pretty} to give {own.located} time: it then usually gets up before theirs"
        )
        fault += f", and {own.name} {own.waits}"
        yield Finding(1.6 * (weight + chain(own).weight), "hold", merit, fault, is_passive=True)
        return
    is_up = held in pair.position.played(rival.event.seat)
    state = "already up" if is_up else "" if has_copy else rival.other(held).place
    aside = f" ({rival.whose} own is {state})" * bool(state)
    merit = f"holds back the {held.pretty}{aside}, so {name} has nothing to go on and {rival.waits}"
    fault += _return(pair, step, between, weight)
    weight *= (1.6 if rival.place else 0.9) * _LATER ** len(between)
    yield Finding(weight, "hold", merit, fault, is_passive=True, is_trade=True)


def _return(pair: Comparison, step: Step, between: Sequence[Card], given: float) -> str:
    """What the mover gets for a gift."""
    path = pair.worse.needs(step)
    steps = [each for each in pair.worse.steps if each in path or step in pair.worse.needs(each)]
    fate = pair.reversed.mine(step.card)
    cards = [each.card for each in steps if each.move.goes_up]
    cards += takewhile(lambda card: _is_free(pair.worse.rest.layout(pair.position.turn), card), between)
    gains = [f"scores the {listed(card.pretty for card in cards)}"]
    ahead = [link for link in _first_links(fate) if link.fate.card not in cards]
    if any(each.after.due for each in steps) or any(pair.mine(card).hidden for card in cards):
        gains.append("turns a face-down card")
    elif ahead:
        link = max(ahead, key=lambda link: chain(link.fate).weight)
        gains.append(f"{link.verb} {link.fate.name}")
    elif len(cards) == 1 and pair.better.share(fate.event) >= 0.8:
        gains[0] += ", which usually gets up later anyway"
    is_less = len(gains) == 1 or chain(fate).weight < given
    return f"; for you it {'only ' * is_less}{listed(gains)}"


def _covering(pair: Comparison, step: Step) -> Iterator[Finding]:
    column = step.move.column
    for card in step.before.layout(pair.position.turn).columns[column - 1].cards[-1:] if column else ():
        fate = pair.mine(card)
        if fate.column and fate.distance <= 4 and fate.gain and not pair.better.covers(card):
            weight, rest = chain(fate)
            merit = f"keeps {fate.located} free to go up{' later' * bool(fate.distance)}{rest}"
            away = pair.mine(step.card).distance
            lid = f" under a card that is {away} short" * (away > fate.distance + 1 > 1)
            fault = f"buries {fate.name} ({fate.nearness}){lid}, so the {card.pretty} {fate.loses_out}"
            yield Finding(
                weight * _LATER ** max(0, fate.distance - 2), "build", merit, fault, is_passive=True
            )


# Words that the stories share.


def _first_links(fate: Fate) -> list[Link]:
    return [*links(fate), *(Link("opens the way for", each) for each in fate.followers[:1])]


def _theme(fate: Fate) -> str:
    """Of a story whose point is that this card gets on."""
    return "build" if fate.event.up else "king" if fate.card.rank == 13 else "dig" if fate.hidden else "build"


def _left(fate: Fate) -> str:
    """What the worse turn does with a card that the better one moves, leading on to what comes of that."""
    worse = fate.pair.worse
    if worse.step_of(fate.card) or worse.rest.due or not (fate.column or fate.card in fate.layout.waste[-1:]):
        return "means that"
    if fate.column:
        return f"leaves {fate.name} in column {fate.column}, and"
    return (
        f"lets {fate.name} be buried in the waste, so"
        if fate.layout.stock
        else f"leaves {fate.name} unplayed, so"
    )


def _use(fate: Fate) -> str:
    """What a card of the stock or waste does in the columns, if it starts no chain of cards in sight."""
    if fate.hidden:
        return ""
    (better, worse), up = fate.branches, fate.other(fate.card)
    if up.gain and up.distance <= 2:
        return f", where it stays at hand, {up.nearness}"
    guests = [fate.other(card, up=False).event for card in CARDS if goes_on(card, fate.card)]
    hosted = fmean(
        any(
            line.column(guest) == (line.column(fate.event) or 0)
            and line.order(guest) > line.order(fate.event)
            for guest in guests
        )
        for line in better.lines
    )
    if hosted > 0.5:
        wanted = f"{'black' if fate.card.is_red else 'red'} {rank_name(fate.card.rank - 1)}"
        return f", where it makes a place that a {wanted} uses in {hosted:.0%} of the games played out"
    shares = better.share(up.event), worse.share(up.event)
    if up.gain and shares[0] >= shares[1] + 0.1:
        return f", from where it gets up in {shares[0]:.0%} of the games played out, against {shares[1]:.0%}"
    return ""


def _is_free(layout: Layout, card: Card) -> bool:
    return card in layout.waste[-1:] or any(card in run[-1:] for _, run in layout.columns)


def _spot(layout: Layout, card: Card) -> str:
    """Where in the columns a card that fits would go."""
    under = next((run[-1] for _, run in layout.columns if run and goes_on(card, run[-1])), None)
    return f"on the {under.pretty}" if under else "in an empty column"
