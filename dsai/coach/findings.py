"""Where the lines of a better and a worse move part.

A move can start a chain for its player, start one for a rival, or stop one by covering a card or using up
a place. Each story here is such a first link, and `chains` has the rest. The lines must bear all of it out.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from dsai.coach.chains import Link, chain, links
from dsai.coach.fates import Comparison, Fate, standing
from dsai.coach.lines import Branch, Step
from dsai.coach.phrases import SUIT_NAMES, is_buried, left_behind, next_of_suit, spot, use_in_columns, when_up
from dsai.game.cards import CARDS, END, Card, goes_on
from dsai.game.layout import Layout
from dsai.text import listed

_LATER = 0.8  # the weight of a story for each move that must come before it
_A_RISK = 0.2  # the share of the lines in which a rival's card must do harm, to be blamed
_USUALLY = 0.8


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


def _stories(pair: Comparison) -> Iterator[Finding]:
    better, worse = pair.better, pair.worse
    for story in _going_out, _blocking, _quiet_lead, _place_lost, _wrong_king, _letting_them_open:
        yield from story(pair)
    is_given_up = not (better.steps and worse.rest.due and worse.could_still_play(better.steps[0]))
    for step in better.steps[len(better.plan) - 1 :] if is_given_up else ():
        if better.follows(step) or worse.plan == (END,):
            later = _LATER ** (len(better.needs(step)) - len(better.plan) + 2 * (not better.follows(step)))
            for merit in _place_taken, _parking, _digging, _chain_started, _plain_progress:
                for each in merit(pair, step):
                    yield each._replace(
                        weight=each.weight * later, merit=better.leading_to(step) + each.merit
                    )
    for step in filter(worse.follows, worse.steps):
        later = _LATER ** max(0, len(worse.needs(step)) - len(worse.plan))
        for each in *_gift(pair, step), *_host_gone(pair, step), *_covering(pair, step):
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
    elif mine == best and better >= 0.8 and worse <= 0.2 and position.rules.players == 2:
        merit = f"settles for a draw: the game blocks at {mine} to {best}{soon}"
        yield Finding(
            2 * better, "block", merit, "plays on, and the open game is worth less to you than the draw"
        )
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
    for fate in pair.mine(CARDS[0]).movable():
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
        place, (weight, rest) = spot(table.layout(seat), card), chain(fate)
        if fate.column and not fate.hidden:
            weight, rest = _shift(fate)
            if not rest:
                continue
        guest = f"{fate.located}{rest or use_in_columns(fate)}"
        merit = f"gives the place {place} to {guest}" if used else f"keeps the place {place} for {guest}"
        if fate.column and not used and position.rules.decks > 1:  # it could go there now
            merit += ". Nobody else can take that place, so you can see more cards before you choose"
        fault = f"{worse.leading_to(taker)}leaves no place for {fate.name}, which {fate.loses_out}"
        theme = "hold" if worse.plan[-1].goes_up else _theme(fate)
        weight *= 0.4 if guest == fate.located and not fate.hidden else 1.3
        yield Finding(weight, theme, merit, fault, not used)


def _shift(fate: Fate) -> tuple[float, str]:
    """What comes of moving a card that lies on no face-down one."""
    if not fate.under:
        return fate.gain / 2, f", which empties column {fate.column} for a king"
    freed = fate.other(fate.under)
    weight, rest = chain(freed)
    return weight / 2, f", which uncovers {freed.name} ({freed.nearness}){rest}" * bool(freed.gain)


def _letting_them_open(pair: Comparison) -> Iterator[Finding]:
    """Given nothing else to play, a rival sends up a card that the mover was waiting for."""
    better, worse = pair.better, pair.worse
    if better.steps or not any(step.move.goes_up for step in worse.steps):
        return
    for key in (key for card in filter(pair.position.can_go_up, CARDS) for key in pair.theirs(card)):
        if (
            not is_free(key.layout, key.card)
            or fmean(better.soon(key.event)) < fmean(worse.soon(key.event)) + 0.4
        ):
            continue
        suit = [
            fate
            for fate in map(pair.mine, CARDS[key.card + 4 :: 4][:4])
            if fate.place and fate.gain >= 0.3 and better.share(key.event, before=fate.event) >= 0.7
        ]
        if suit:
            fate = max(suit, key=lambda fate: chain(fate).weight)
            weight, rest = chain(fate)
            merit = (
                f"leaves the next move to them, and they usually send up {key.located}. "
                f"That starts the {SUIT_NAMES[key.card.suit]}s moving towards {fate.located}{rest}"
            )
            fault = f"lets them keep {key.name} back, so {fate.name} {fate.waits}"
            yield Finding(weight / 2, "hold", merit, fault)


def _wrong_king(pair: Comparison) -> Iterator[Finding]:
    """The last empty column goes to a king that a waiting queen cannot go on."""
    king, seat = pair.worse.plan[-1].card, pair.position.turn
    if king and king.rank == 13 and pair.better.rest.fits(king, seat) > pair.worse.rest.fits(king, seat):
        for queen in pair.mine(king).waiting():
            if queen.card.rank == 12 and queen.hidden and not goes_on(queen.card, king) and queen.gain:
                needed = f"a {'black' if king.is_red else 'red'} king, which {queen.located} needs"
                fault = f"gives the last empty column to the wrong colour, so {queen.name} {queen.waits}"
                merit = f"keeps the empty column for {needed}"
                yield Finding(2.5 * chain(queen).weight, "king", merit, fault, is_passive=True)


# Stories about one step of the better turn.


def _place_taken(pair: Comparison, step: Step) -> Iterator[Finding]:
    fate = pair.mine(step.card)
    if step.move.goes_up and step.card.rank > 1 and not step.after.can_go_up(step.card) and fate.gain:
        place = f"the place on the {CARDS[step.card - 4].pretty}"
        for rival in (rival for rival in pair.theirs(step.card) if rival.gain):
            lost = pair.worse.share(rival.event, before=fate.event)
            weight, rest = chain(fate)
            if lost < _A_RISK:
                continue  # the mover would still be in time
            if rival.place:
                merit = f"takes {place} first, so {rival.located} must wait for another pile"
            else:
                merit = f"takes {place} before {rival.whose} own copy can turn up and take it"
                turns = bool(step.after.due and step.after.due.column)
                merit += ", and turns a face-down card" if turns else rest * bool(fate.followers)
            if not rival.place and is_buried(fate):
                fault = (
                    f"{left_behind(fate)} it {fate.waits}, "
                    f"and theirs gets there first in {lost:.0%} of the games played out"
                )
            elif pair.worse.rest.can_go_up(step.card):
                fault = f"leaves {place} open to them, and {fate.name} {fate.waits}"
            elif lost > 0.5:
                fault = f"gives {rival.whose} copy time to get there first, and {fate.name} {fate.waits}"
            else:
                fault = f"means that {fate.name} {fate.waits}"
            weight += chain(rival).weight
            yield Finding(weight * (1.3 if rival.place else 0.7), "place", merit, fault)


def _parking(pair: Comparison, step: Step) -> Iterator[Finding]:
    """A card of the waste that could go up waits in a column, on a place that the worse move loses."""
    position, card, worse = pair.position, step.card, pair.worse
    is_parked = position.can_go_up(card) and not pair.better.step_of(card, up=True)
    if not is_parked or pair.mine(card).column or card.rank == 13:
        return
    planned = worse.steps[: len(worse.plan)]
    if not planned or worse.step_of(card) in planned:
        return
    if any(each.after.fits(card, position.turn) for each in worse.steps[len(planned) - 1 :]):
        return
    for rival in pair.theirs(CARDS[card + 4]):
        if rival.place and rival.gain and not position.can_go_up(rival.card):
            merit = f"parks the {card.pretty} without opening the foundation to {rival.located}"
            fault = (
                f"leaves no place to park the {card.pretty}, "
                f"so it must go up for {rival.name} to follow, or stay in the waste"
            )
            yield Finding(1.6 * (rival.gain + chain(rival).weight), "hold", merit, fault)


def _digging(pair: Comparison, step: Step) -> Iterator[Finding]:
    due, lid = step.after.due, pair.mine(step.card, up=False)
    if due and due.column and lid.hidden and lid.gain:
        which = "the last face-down card" if lid.hidden == 1 else f"one of the {lid.hidden} face-down cards"
        unseen = step.after.unseen(due.seat)
        playable = sum(step.after.can_go_up(card) or step.after.fits(card, due.seat) for card in unseen)
        odds = f", and {playable} of the {len(unseen)} cards that it may be could move at once"
        merit = f"turns {which} in column {due.column}{odds * (playable > 0 and len(unseen) > 1)}"
        fault = f"leaves column {due.column} shut"
        if pair.worse.share(lid.event) > 0.5 or not pair.worse.could_still_play(step):
            fault += f", as {lid.name} {lid.loses_out}"
        yield Finding(lid.gain * (1.7 + lid.hidden / 5), "dig", merit, fault)


def _chain_started(pair: Comparison, step: Step) -> Iterator[Finding]:
    fate = pair.mine(step.card, up=step.move.goes_up)
    for link in _first_links(fate) if fate.gain else ():
        then, worse = link.fate, pair.worse
        is_placed_anyway = worse.makes_place_for(then.card) or worse.step_of(then.card)
        if then.event.up or not is_placed_anyway:
            weight, rest = chain(then)
            fault = f"{left_behind(fate)} {then.name} {then.loses_out}"
            yield Finding(weight + fate.gain / 3, _theme(then), link.words + rest, fault)


def _plain_progress(pair: Comparison, step: Step) -> Iterator[Finding]:
    """Which the worse move puts off for long."""
    fate = pair.mine(step.card, up=step.move.goes_up)
    if fate.gain and fate.place and not fate.hidden and (step.move.goes_up or not fate.column):
        use = "" if step.move.goes_up else use_in_columns(fate)
        merit = (
            f"scores {fate.name}{' before the stock can bury it' if is_buried(fate) else ' without delay'}"
            if step.move.goes_up
            else f"gets {fate.name} into the columns{use}"
        )
        weight = 1 if fate.overtaker else 0.4 if use else 0.2
        yield Finding(
            fate.gain * weight, "build", merit, f"{left_behind(fate)} the {fate.card.pretty} {fate.loses_out}"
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
            is_free(own, each) for each in suit[: place + 1]
        ):  # else the mover's goes first
            yield from (each for rival in rivals for each in _gift_to(rival, step, suit[:place]))
            return


def held_back(pair: Comparison, step: Step) -> list[Card]:
    """A card that only the worse turn sends up, after those of its suit that it sends up first."""
    only_there = takewhile(
        lambda card: pair.worse.step_of(card, up=True) and not pair.better.step_of(card, up=True),
        CARDS[step.card :: -4],
    )
    return [*only_there][::-1] or [step.card]


def _gift_to(rival: Fate, step: Step, between: Sequence[Card]) -> Iterator[Finding]:
    pair, (weight, rest) = rival.pair, chain(rival)
    held = held_back(pair, step)
    copy, cards = rival.other(held[0]), listed(card.pretty for card in held)
    mine, played = pair.worse.rest.layout(pair.position.turn), pair.position.played(rival.event.seat)
    if copy.is_at_hand:
        return  # they can open it for themselves
    if not all(is_free(mine, card) or rival.other(card).place for card in between):
        return  # the way leads over a card that they have not got in sight, and the mover cannot play
    name = rival.name if rival.place else next_of_suit(rival)
    if rival.place:
        cards_between = (
            f"{'your' if is_free(mine, each) else rival.whose} {each.pretty}" for each in between
        )
        way = f", by way of {listed(cards_between)}," if between else ""
        fault = f"opens the foundation{way} to {rival.located}{rest}"
    else:
        fault = f"lets {name} go up as soon as it is turned{rest * bool(rival.followers)}"
    own = pair.mine(rival.card)
    first = [branch.share(own.event, before=rival.event) for branch in own.branches]
    if own.place and own.gain and first[0] > max(0.5, first[1] + 0.2):
        merit = f"holds back the {cards} to give {own.located} time: it then usually gets up before theirs"
        fault += f", and {own.name} {own.waits}"
        yield Finding(1.6 * (weight + chain(own).weight), "hold", merit, fault, is_passive=True)
        return
    own_copy = f"{rival.whose} own {copy.card.pretty}"
    if copy.place:
        need = f", so {name} first needs {own_copy} ({copy.place})"
    else:
        state = "already up" if copy.card in played else "still unseen"
        need = f" ({own_copy} is {state}), so {name} has nothing to go on"
    merit = f"holds back the {cards}{need} and {rival.waits}"
    fault += _return(pair, step, between, weight)
    weight *= (1.6 if rival.place else 0.9) * _LATER ** len(between)
    if fmean(theirs for _, theirs in pair.changes) < -1:
        weight /= 4  # they end with fewer cards for it, so the gift is hardly the point
    yield Finding(weight, "hold", merit, fault, is_passive=True, is_trade=True)


def _return(pair: Comparison, step: Step, between: Sequence[Card], given: float) -> str:
    """What the mover gets for a gift."""
    path = pair.worse.needs(step)
    steps = [each for each in pair.worse.steps if each in path or step in pair.worse.needs(each)]
    fate = pair.reversed.mine(step.card)
    cards = [each.card for each in steps if each.move.goes_up]
    cards += takewhile(lambda card: is_free(pair.worse.rest.layout(pair.position.turn), card), between)
    anyway = [card for card in cards if pair.better.step_of(card, up=True)]
    cards = [card for card in cards if card not in anyway]
    gains = [f"scores the {listed(card.pretty for card in cards)}"]
    ahead = [
        link
        for link in _first_links(fate)
        if not (link.fate.card in cards or pair.better.step_of(link.fate.card))
    ]
    lids = [card for card in (*cards, *(each.card for each in steps)) if pair.mine(card).hidden]
    lids = [card for card in dict.fromkeys(lids) if not pair.better.step_of(card)]
    if turned := sum(card in cards for card in lids):
        gains.append("turns a face-down card" if turned == 1 else f"turns {turned} face-down cards")
    elif lids:
        gains.append(f"lets the {lids[0].pretty} move off a face-down card")
    elif ahead:
        link = max(ahead, key=lambda link: chain(link.fate).weight)
        gains.append(f"{link.verb} {link.fate.name}")
    is_less = len(gains) == 1 or chain(fate).weight < given
    can_wait = all(pair.better.share(pair.mine(card).event) >= _USUALLY for card in cards)
    later = ", which you can usually still do later" * can_wait
    aside = f"; you score the {listed(card.pretty for card in anyway)} either way" if anyway else ""
    return f"; for you it {'only ' * is_less}{listed(gains)}{later}{aside}"


def _host_gone(pair: Comparison, step: Step) -> Iterator[Finding]:
    """A waste card goes up that would later have been a place in the columns."""
    host = pair.mine(step.card, up=False)
    if step.move.goes_up and not (host.column or pair.better.step_of(step.card)):
        for link in (link for link in links(host) if goes_on(link.fate.card, step.card)):
            guest, (weight, rest) = link.fate, chain(link.fate)
            merit = (
                f"saves {host.name} for the columns, where it later makes a place for {guest.located}{rest}"
            )
            fault = f"gives up a card that {guest.name} needs to go on, so it {guest.loses_out}"
            yield Finding(weight * _LATER, "hold", merit, fault, is_passive=True)


def _covering(pair: Comparison, step: Step) -> Iterator[Finding]:
    column = step.move.column
    for card in step.before.layout(pair.position.turn).columns[column - 1].cards[-1:] if column else ():
        fate = pair.mine(card)
        if fate.column and fate.distance <= 4 and fate.gain and not pair.better.covers(card):
            weight, rest = chain(fate)
            merit = f"keeps {fate.located} free to go up{when_up(fate)}{rest}"
            away = pair.mine(step.card).distance
            lid = f" under a card that is {away} short" * (away > fate.distance + 1 > 1)
            lid += f" until you send the {step.card.pretty} up" * (not away)
            verb = "buries" if away else "covers"
            fault = f"{verb} {fate.name} ({fate.nearness}){lid}, so the {card.pretty} {fate.loses_out}"
            yield Finding(
                weight * _LATER ** max(0, fate.distance - 2), "build", merit, fault, is_passive=True
            )


# What the stories share.


def _first_links(fate: Fate) -> list[Link]:
    return [*links(fate), *(Link("opens the way for", each) for each in fate.followers[:1])]


def _theme(fate: Fate) -> str:
    """Of a story whose point is that this card gets on."""
    return "build" if fate.event.up else "king" if fate.card.rank == 13 else "dig" if fate.hidden else "build"


def is_free(layout: Layout, card: Card) -> bool:
    return card in layout.waste[-1:] or any(card in run[-1:] for _, run in layout.columns)
