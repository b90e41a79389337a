"""What is gained when a card of the stock or waste gets into the columns, as the end of a sentence."""

from collections import Counter
from dataclasses import replace

from dsai.coach.fates import SLIGHT, Fate
from dsai.game.cards import goes_on
from dsai.game.words import rank_name


def first_use(fate: Fate) -> str:
    """A gain that the position shows."""
    pair = fate.pair
    if fate.hidden:
        return ""
    if lid := next((lid for lid in pair.lids() if goes_on(lid.card, fate.card) and lid.gain), None):
        return f", so that {lid.located} can go on it"
    waste = pair.position.layout(pair.position.turn).waste
    if waste[-1:] == (fate.card,) and waste[1:] and (under := waste[-2]) and pair.mine(under, up=False).gain:
        return f", and so gets at the {under.pretty} beneath it"
    if fate.distance <= 2 and pair.mine(fate.card).gain:
        return ", where it is ready when its turn comes to go up"
    return ""


def any_use(fate: Fate) -> str:
    """The same or, failing that, a gain that only the lines show."""
    if fate.hidden:
        return ""
    closer = Fate(replace(fate.pair, clear=SLIGHT), fate.event)
    return first_use(fate) or _carries(closer) or _gets_up(fate) or first_use(closer) or _makes_way(fate)


def _carries(fate: Fate) -> str:
    pair, lines = fate.pair, fate.pair.better.lines
    built = Counter(card for line in lines if (card := line.built_on(fate.event.seat, fate.card)))
    helped = [each for card, _ in built.most_common() if (each := pair.mine(card, up=False)).gain]
    for each in helped:
        if each.place and built[each.card] >= len(lines) / 3:
            return f", where it makes a place for {each.located}"
    if built.total() > len(lines) / 2:
        wanted = f"{'black' if fate.card.is_red else 'red'} {rank_name(fate.card.rank - 1)}"
        return f", where it makes a place for a {wanted}, and one goes there in most of the games played out"
    return ""


def _gets_up(fate: Fate) -> str:
    event = fate.event._replace(up=True)
    better, worse = fate.pair.better.share(event), fate.pair.worse.share(event)
    if better - worse < 0.1:
        return ""
    return f", from where it gets up in {better:.0%} of the games played out, against {worse:.0%}"


def _makes_way(fate: Fate) -> str:
    pair = fate.pair
    own = pair.position.layout(fate.event.seat)
    others = [pair.mine(card, up=False) for card in (*own.waste, *own.stock) if card and card != fate.card]
    helped = max(others, key=lambda each: each.gain, default=None)
    if helped and helped.gain:
        return f", and with a card fewer to turn through, {helped.located} gets out sooner"
    return ""
