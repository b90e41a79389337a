"""Where the lines of a better and a worse move part.

Each kind of finding is a story that the position suggests, about cards that have been seen. It is told
only if the lines bear it out: what it promises must come sooner after one move than after the other.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from dsai.coach.fates import CLEAR, SLIGHT, STRIKING, Comparison, Fate
from dsai.coach.lines import Branch, Step
from dsai.coach.uses import any_use, first_use
from dsai.game.cards import CARDS, Card, goes_on
from dsai.game.layout import Layout
from dsai.game.position import Position
from dsai.game.words import column_of
from dsai.text import counted, listed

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


def main_finding(better: Branch, worse: Branch) -> Finding | None:
    """The weightiest story, or failing that the card whose fate differs most."""
    for kind, clear in (_stories, CLEAR), (_stories, SLIGHT), (_partings, STRIKING):
        if found := [*kind(Comparison(better, worse, clear))]:
            return max(found, key=lambda finding: finding.weight)
    return None


def standing(position: Position, seat: int) -> tuple[int, int]:
    """A seat's score, and the best of the others."""
    scores = list(position.scores)
    return scores.pop(seat - 1), max(scores)


def _stories(pair: Comparison) -> Iterator[Finding]:
    for story in _going_out, _blocking, _place_to_build, _wrong_king, _race:
        yield from story(pair)
    steps = pair.better.steps
    is_given_up = not (steps and pair.worse.rest.due and pair.worse.could_still_play(steps[0]))
    for place, step in enumerate(steps if is_given_up else []):
        for merit in _place_taken, _way_opened, _digging, _uncovering, _plain_progress:
            for each in merit(pair, step):
                words = pair.better.leading_to(step) + each.merit
                yield each._replace(weight=each.weight * _LATER**place, merit=words)
    for place, step in enumerate(pair.worse.steps):
        for each in *_gift(pair, step), *_covering(pair, step):
            words = pair.worse.leading_to(step) + each.fault
            yield each._replace(weight=each.weight * _LATER**place, fault=words)


def _partings(pair: Comparison) -> Iterator[Finding]:
    lead_in = "has no simple point, but in the games played out"
    for fate in (each for card in CARDS for each in (pair.mine(card), *pair.theirs(card))):
        if fate.place and fate.gain:
            if fate.event.seat == pair.position.turn:
                merit = f"{lead_in} it helps {fate.located} to get up{fate.train}"
                fault = f"means that {fate.name} {fate.waits}"
            else:
                merit = f"{lead_in} it holds up {fate.located}"
                fault = f"lets {fate.name} get up sooner{fate.train}"
            yield Finding(fate.gain * fate.worth / (4 + fate.distance), None, merit, fault)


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
    if mine > best and better >= 0.5 and better - worse >= 3 * pair.clear:
        merit = f"lets the game block while you lead {mine} to {best}{soon}"
        yield Finding(1.5 * better, "block", merit, "opens up a game that you would win by standing still")
    elif mine <= best and worse - better >= 0.5:
        state = f"you trail {mine} to {best}" if mine < best else "you are only level"
        yield Finding(2 * worse, "block", "keeps the game alive", f"lets the game block while {state}{soon}")


def _place_to_build(pair: Comparison) -> Iterator[Finding]:
    """A waiting card has a place in the columns after one move, and none after the other."""
    position, better, worse = pair.position, pair.better, pair.worse
    seat, own = position.turn, position.layout(position.turn)
    for fate in *pair.lids(), *(pair.mine(card, up=False) for card in (*own.waste, *own.stock) if card):
        card, used = fate.card, better.step_of(fate.card)
        table = used.before if used else better.rest
        if worse.step_of(card) or worse.rest.fits(card, seat) or not (table.fits(card, seat) and fate.gain):
            continue
        if used.move.goes_up if used else better.share(fate.event, before=pair.mine(card).event) < 0.5:
            continue  # it goes straight up, and needs no place
        spot, use = _spot(table.layout(seat), card), any_use(fate)
        weight = fate.gain * (fate.worth + 0.4 + 0.5 * bool(first_use(fate)))
        theme = "king" if card.rank == 13 else "dig" if fate.hidden else "build"
        if position.fits(card, seat):
            merit = f"gives the place {spot} to" if used else f"keeps the place {spot} for"
            taker = next(step for step in reversed(worse.steps) if step.before.fits(card, seat))
            fault = f"{worse.leading_to(taker)}leaves no place for {fate.name}, which {fate.waits}"
            theme = "hold" if worse.plan[-1].goes_up else theme
            yield Finding(1.3 * weight, theme, f"{merit} {fate.located}{use}", fault, is_passive=not used)
        else:
            maker = next(step for step in better.steps if step.after.fits(card, seat))
            if worse.makes_place_for(card) or worse.makes_place_for(maker.card):
                continue  # whatever the rest of its turn then does with that place
            merit = f"{better.leading_to(maker)}makes a place {spot} for {fate.located}{use}"
            yield Finding(weight, theme, merit, f"leaves {fate.name} with no place, so it {fate.waits}")


def _wrong_king(pair: Comparison) -> Iterator[Finding]:
    """The last empty column goes to a king that a waiting queen cannot go on."""
    king, seat = pair.worse.plan[-1].card, pair.position.turn
    if king and king.rank == 13 and pair.better.rest.fits(king, seat) > pair.worse.rest.fits(king, seat):
        for queen in pair.lids():
            if queen.card.rank == 12 and not goes_on(queen.card, king) and queen.gain:
                wanted = f"a {'black' if king.is_red else 'red'} king, which {queen.located} needs"
                fault = f"gives the last empty column to the wrong colour, so {queen.name} {queen.waits}"
                merit = f"keeps the empty column for {wanted}"
                yield Finding(2.5 * queen.gain * queen.worth, "king", merit, fault, is_passive=True)


def _race(pair: Comparison) -> Iterator[Finding]:
    """A place on a foundation that is decided later, by who gets there first."""
    for fate in map(pair.mine, CARDS[4:]):
        if fate.place and (rival := fate.overtaker):
            merit = f"wins a race that comes later: {fate.located} usually gets up before {rival.located}"
            fault = f"changes the timing, so that {rival.name} usually takes that place first"
            yield Finding(0.7 * rival.gain / (1 + fate.distance / 3), "place", merit, fault)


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
                fault = (
                    f"gives them time: {rival.whose} copy usually gets up first, and {fate.name} {fate.waits}"
                )
            else:
                fault = f"means that {fate.name} {fate.waits}"
            yield Finding(0.7 * (fate.gain + rival.gain) * (fate.worth + rival.worth), "place", merit, fault)


def _way_opened(pair: Comparison, step: Step) -> Iterator[Finding]:
    if step.move.goes_up and step.card.rank < 13 and pair.mine(step.card).gain:
        fate = pair.mine(CARDS[step.card + 4])
        if fate.place and fate.gain and not step.before.can_go_up(fate.card):
            merit = f"opens the way for {fate.located}{fate.train}"
            yield Finding(fate.gain * fate.worth, "build", merit, f"means that {fate.name} {fate.loses_out}")


def _digging(pair: Comparison, step: Step) -> Iterator[Finding]:
    due, lid = step.after.due, pair.mine(step.card, up=False)
    if due and due.column and lid.hidden and lid.gain:
        which = "the last face-down card" if lid.hidden == 1 else f"one of the {lid.hidden} face-down cards"
        unseen = step.after.unseen(due.seat)
        playable = sum(step.after.can_go_up(card) or step.after.fits(card, due.seat) for card in unseen)
        odds = f", and {playable} of the {len(unseen)} cards that it may be could move at once"
        merit = f"turns {which} in column {due.column}{odds * (playable > 0 and len(unseen) > 1)}"
        fault = f"leaves column {due.column} shut, as {lid.name} {lid.waits}"
        yield Finding(lid.gain * (1.5 + lid.hidden / 5), "dig", merit, fault)


def _uncovering(pair: Comparison, step: Step) -> Iterator[Finding]:
    seat, own = pair.position.turn, pair.position.layout(pair.position.turn)
    card = _under(own, step.card)
    if card is None or card != _under(step.before.layout(seat), step.card):
        return
    if step.after.can_go_up(card) and (fate := pair.mine(card)).gain:
        use = f"can go up{fate.train}"
    elif card in own.waste and step.after.fits(card, seat) and (fate := pair.mine(card, up=False)).gain:
        use = f"can go {_spot(step.after.layout(seat), card)}{any_use(fate)}"
    else:
        return
    merit = f"uncovers {fate.name}{' in the waste' * (card in own.waste)}, which {use}"
    yield Finding(fate.gain * fate.worth, "build", merit, f"means that {fate.name} {fate.loses_out}")


def _plain_progress(pair: Comparison, step: Step) -> Iterator[Finding]:
    """Which the worse move puts off for long."""
    in_waste = step.card in pair.position.layout(pair.position.turn).waste
    fate = pair.mine(step.card, up=step.move.goes_up)
    if fate.gain and fate.place and (in_waste or step.move.goes_up):
        use = "" if step.move.goes_up else any_use(fate)
        merit = f"scores {fate.name}" if step.move.goes_up else f"gets {fate.name} into the columns{use}"
        cause = f"lets {fate.name} be buried in the waste, so it" if in_waste else f"means that {fate.name}"
        is_pointed = (use and first_use(fate)) or fate.overtaker
        weight = 1.2 if is_pointed else 0.6 if use or step.move.goes_up else 0.2
        yield Finding(fate.gain * weight, "build", merit, f"{cause} {fate.loses_out}")


# Stories about one step of the worse turn.


def _gift(pair: Comparison, step: Step) -> Iterator[Finding]:
    """A card goes up that a rival was waiting for."""
    if not step.move.goes_up or step.card.rank == 13 or pair.better.step_of(step.card, up=True):
        return
    card, held = CARDS[step.card + 4], f"keeps your {step.card.pretty} off the foundation"
    if step.before.can_go_up(card) or pair.better.rest.can_go_up(card):
        return
    own = []  # the mover's cards that can follow at once, and so pass the place on to a higher one
    while _is_free(pair.worse.rest.layout(pair.position.turn), card):
        if card.rank == 13:
            return
        own.append(card.pretty)
        card = CARDS[card + 4]
    if not pair.worse.rest.can_go_up(CARDS[step.card + 4]) or pair.better.rest.can_go_up(card):
        return
    despite = f", even if your own {listed(own)} can go up first" if own else ""
    suit, price = _SUITS[card.suit], _price(pair.mine(step.card))
    for rival in (rival for rival in pair.theirs(card) if rival.gain):
        if rival.place:
            fault = f"opens the foundation to {rival.located}{rival.train}{despite}"
            merit = f"{held}, so {rival.name} has nothing to go on and {rival.held_up}{price}"
            yield Finding(2 * rival.gain * rival.worth, "hold", merit, fault, is_passive=True)
        else:
            fault = f"lets {rival.whose} next {suit}, still face down, go up as soon as it is turned{despite}"
            merit = f"{held}, so {rival.whose} next {suit} {rival.held_up}{price}"
            yield Finding(rival.gain, "hold", merit, fault, is_passive=True)


def _price(held: Fate) -> str:
    """What it costs to hold a card back."""
    share = held.pair.better.share(held.event)
    stays = held.hidden and held.pair.better.soon(held.event._replace(up=False)) < 1
    shut = f" and stays on {counted(held.hidden, 'face-down card')} for now" if stays else ""
    often = "all" if share == 1 else f"{share:.0%} of"
    later = f", though it still gets up in {often} the games played out" * (share >= 0.7)
    return f". The price is that {held.name} {held.held_up}{shut}{later}"


def _covering(pair: Comparison, step: Step) -> Iterator[Finding]:
    column = step.move.column
    for card in step.before.layout(pair.position.turn).columns[column - 1].cards[-1:] if column else ():
        fate = pair.mine(card)
        is_near = fate.distance <= 2 or (fate.distance <= 4 and fate.gain >= STRIKING)
        if fate.place and is_near and fate.gain and not pair.better.covers(card):
            near = f"is {counted(fate.distance, 'card')} short of going up" if fate.distance else "can go up"
            merit = f"keeps {fate.located} free, as it {near}{fate.train}"
            weight = fate.gain * fate.worth * (1.4 if fate.overtaker else 1)
            away = pair.mine(step.card).distance
            lid = f" under a card that is {away} short of going up" * (away > fate.distance + 1)
            fault = f"buries {fate.name}{lid}, so the {card.pretty} {fate.loses_out}"
            yield Finding(weight, "build", merit, fault, is_passive=True)


def _is_free(layout: Layout, card: Card) -> bool:
    return card in layout.waste[-1:] or any(card in run[-1:] for _, run in layout.columns)


def _under(layout: Layout, card: Card) -> Card | None:
    """The known card directly beneath one."""
    column = column_of(layout, card)
    pile = layout.columns[column - 1].cards if column else layout.waste
    place = pile.index(card) if card in pile else 0
    return pile[place - 1] if place else None


def _spot(layout: Layout, card: Card) -> str:
    """Where in the columns a card that fits would go."""
    under = next((run[-1] for _, run in layout.columns if run and goes_on(card, run[-1])), None)
    return f"on the {under.pretty}" if under else "in an empty column"
