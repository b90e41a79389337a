"""Phrases for a reason: where a card goes, what it does there, and what becomes of one that is left."""

from statistics import fmean

from dsai.coach.chains import chain
from dsai.coach.fates import Fate
from dsai.game.cards import CARDS, Card, goes_on
from dsai.game.layout import Layout
from dsai.game.words import rank_name
from dsai.text import listed

SUIT_NAMES = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}


def when_up(fate: Fate) -> str:
    """When a card can go up."""
    position, missing = fate.pair.position, CARDS[fate.card - 4 * fate.distance : fate.card : 4]
    is_unseen = any(all(card in position.unseen(seat) for seat in position.rules.seats) for card in missing)
    if is_unseen or not 1 <= len(missing) <= 2:
        return " later" * bool(missing)
    return f" once the {listed(card.pretty for card in missing)} {'are' if missing[1:] else 'is'} played"


def is_buried(fate: Fate) -> bool:
    """Whether the worse turn ends with the card still on top of the waste, and turns the stock over it."""
    worse, (waste, stock) = fate.pair.worse, (fate.layout.waste, fate.layout.stock)
    is_left = fate.card in waste[-1:] and not (worse.step_of(fate.card) or worse.rest.due)
    return is_left and bool(worse.rest.next_cards) and len(waste) + len(stock) > 2


def left_behind(fate: Fate) -> str:
    """What the worse turn does with a card that the better one moves, leading on to what comes of that."""
    worse = fate.pair.worse
    if worse.step_of(fate.card) or worse.rest.due or not (fate.column or fate.card in fate.layout.waste[-1:]):
        return "means that"
    if fate.column:
        return f"leaves {fate.name} in column {fate.column}, and"
    if not is_buried(fate):
        return f"leaves {fate.name} unplayed, so"
    if fate.layout.stock:
        return f"lets {fate.name} be buried in the waste, so"
    return f"turns the waste over, with {fate.name} last of {len(fate.layout.waste)} cards, so"


def use_in_columns(fate: Fate) -> str:
    """What a card of the stock or waste does in the columns, if it starts no chain of cards in sight."""
    if fate.hidden:
        return ""
    (better, worse), up = fate.branches, fate.other(fate.card)
    if up.gain and up.distance <= 2:
        return f", where it stays at hand, {up.nearness}"
    guests = {
        guest: fmean(
            line.column(guest.event) == (line.column(fate.event) or 0)
            and line.order(guest.event) > line.order(fate.event)
            for line in better.lines
        )
        for guest in (fate.other(card, up=False) for card in CARDS if goes_on(card, fate.card))
        if guest.needs_place
    }
    if (hosted := sum(guests.values())) > 0.5:
        guest = max(guests, key=guests.__getitem__)
        if guest.place and guests[guest] > 0.5:
            return f", where it makes a place for {guest.located}{chain(guest).words}"
        often = f"in {min(hosted, 1):.0%} of the games played out"
        return f", where it makes a place that {wanted(guest.card)} uses {often}"
    shares = better.share(up.event), worse.share(up.event)
    if up.gain and shares[0] >= shares[1] + 0.1:
        return f", from where it gets up in {shares[0]:.0%} of the games played out, against {shares[1]:.0%}"
    return ""


def wanted(card: Card) -> str:
    """Any card that could take the same place in the columns."""
    return "a king" if card.rank == 13 else f"a {'red' if card.is_red else 'black'} {rank_name(card.rank)}"


def next_of_suit(rival: Fate) -> str:
    """For a card that has not been seen, and so is not named."""
    return f"{rival.whose} next {SUIT_NAMES[rival.card.suit]}"


def spot(layout: Layout, card: Card) -> str:
    """Where in the columns a card that fits would go."""
    under = next((run[-1] for _, run in layout.columns if run and goes_on(card, run[-1])), None)
    return f"on the {under.pretty}" if under else "in an empty column"
