"""What one turn gives up that another keeps, read off the table. For where the lines tell no story."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from dsai.coach.chains import chain
from dsai.coach.fates import Comparison, Fate
from dsai.coach.findings import held_back, is_free
from dsai.coach.phrases import next_of_suit, spot, wanted
from dsai.game.cards import CARDS
from dsai.text import listed

_PLAIN = 0.2  # a gain that is worth telling though the table shows no way to it


class Entry(NamedTuple):
    kept: str  # its subject is the better move
    lost: str  # its subject is the worse one


def given_up(pair: Comparison) -> list[Entry]:
    """By the worse turn: at most one place, one foundation and one covered card."""
    return [entry for kind in (_places, _foundations, _covered) if (entry := next(kind(pair), None))]


def main_difference(pair: Comparison) -> str:
    """The mover's card in sight that the worse move holds up most, as a sentence that follows another."""
    fates = [fate for card in CARDS if (fate := pair.mine(card)).place and fate.gain >= _PLAIN]
    if not fates:
        return ""
    fate = max(fates, key=lambda fate: fate.gain)
    return f". Further on it costs you: {fate.located} {fate.loses_out}"


def _places(pair: Comparison) -> Iterator[Entry]:
    position, better, worse = pair.position, pair.better, pair.worse
    seat = position.turn
    unseen = [pair.mine(card, up=False) for card in position.unseen(seat) if card.rank > 1]
    for fate in sorted([*pair.mine(CARDS[0]).waiting(), *unseen], key=_speeding, reverse=True):
        card = fate.card
        is_lost = position.fits(card, seat) and better.rest.fits(card, seat) > worse.rest.fits(card, seat)
        if not is_lost or worse.step_of(card) or position.can_go_up(card):
            continue
        taker = next(step for step in reversed(worse.steps) if step.before.fits(card, seat))
        if worse.follows(taker):
            place = spot(better.rest.layout(seat), card)
            guest = fate.located + chain(fate).words if fate.place else f"{wanted(card)} that is still unseen"
            user = f" to the {taker.card.pretty}" * (
                not taker.move.goes_up and taker.card != worse.plan[-1].card
            )
            yield Entry(f"keeps the place {place} open for {guest}", f"gives up the place {place}{user}")


def _foundations(pair: Comparison) -> Iterator[Entry]:
    better, worse = pair.better, pair.worse
    own = worse.rest.layout(pair.position.turn)
    for step in reversed(worse.steps):
        if step.move.goes_up and step.card.rank < 13 and worse.follows(step):
            card = CARDS[step.card + 4]
            for rival in (
                pair.theirs(card) if worse.rest.can_go_up(card) > better.rest.can_go_up(card) else ()
            ):
                held = held_back(pair, step)
                is_shut = not (rival.other(held[0]).is_at_hand or is_free(own, card))
                if is_shut and card not in pair.position.played(rival.event.seat) and _speeding(rival) > 0:
                    name = rival.located + chain(rival).words if rival.place else next_of_suit(rival)
                    cards = listed(card.pretty for card in held)
                    yield Entry(f"holds back the {cards}", f"opens the foundation to {name}")


def _covered(pair: Comparison) -> Iterator[Entry]:
    columns = pair.worse.rest.layout(pair.position.turn).columns
    for _, run in pair.position.layout(pair.position.turn).columns:
        for fate in map(pair.mine, run[-1:]):
            if pair.worse.covers(fate.card) > pair.better.covers(fate.card) and fate.distance <= 2:
                lid = next(then[then.index(fate.card) + 1] for _, then in columns if fate.card in then)
                lost = (
                    f"covers {fate.name} ({fate.nearness}), which then waits for {_leaving(pair.mine(lid))}"
                )
                yield Entry(f"keeps {fate.name} free to go up", lost)


def _leaving(lid: Fate) -> str:
    """What it takes for a card that covers another to go up."""
    if lid.distance:
        return f"the {lid.card.pretty} ({lid.nearness})"
    rivals = (rival for card in CARDS[lid.card + 4 :][:1] for rival in lid.pair.theirs(card))
    helped = next((rival for rival in rivals if rival.place and rival.distance), None)
    return f"the {lid.card.pretty} to go up" + (f", and that helps {helped.located}" if helped else "")


def _speeding(fate: Fate) -> float:
    """Like a gain, but however doubtful."""
    early, late = (fmean(branch.soon(fate.event)) for branch in fate.branches)
    return early - late
