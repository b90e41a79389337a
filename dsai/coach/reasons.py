"""Why a move might be played, in a player's words.

A reason is a fact of the position, not a reading of the search. Facts come from the cards that lie in
known places and never from `Position.unseen`, so none can name a card that nobody has seen.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from dsai.game.cards import CARDS, DONE, END, Card, Move
from dsai.game.position import Layout, Position
from dsai.game.words import column_of

_BLOCK_IN_SIGHT = 12  # turns for each player


def reasons(position: Position, plans: Sequence[tuple[Move, ...]]) -> list[str]:
    """One reason for each plan: its weightiest fact that is true of none of the others."""
    facts = [list(_facts(position, plan)) for plan in plans]
    shared = Counter(fact for each in facts for fact in each)
    return [
        next((fact for fact in each if shared[fact] == 1), each[-1]) + _drawback(position, plan[-1])
        for plan, each in zip(plans, facts, strict=True)
    ]


def _facts(position: Position, plan: tuple[Move, ...]) -> Iterator[str]:
    """Weightiest first. The last is plain, so that there is always one to set the move apart."""
    move, after = plan[0], position.after(plan[0])
    if after.ending == "blocked":
        yield f"blocks the game while {_standing(position)}"
    if after.ending == "out":
        yield "plays the last card and wins"
    elif move == DONE:
        yield f"stops while {_standing(position)}"
    elif move.card is None:
        yield from _ending_facts(position, after)
    elif prepared := len(plan) > 1 and plan[1].card:
        if plan[1].goes_up:
            yield f"frees the {prepared.pretty} to go up"
        else:
            yield f"clears column {column_of(_own(position), move.card)} for the {prepared.pretty}"
    elif move.goes_up:
        yield from _scoring_facts(position, after, move.card)
    else:
        yield from _building_facts(position, after, move.card)


def _scoring_facts(position: Position, after: Position, card: Card) -> Iterator[str]:
    if card.rank == 1 and position.rules.aces == "forced":
        yield f"the {card.pretty} must go up"
    if not _is_wanted(after, card):
        for whose, layout in _rivals(position):
            if card in _ready(layout):
                yield f"takes the place that {whose} {card.pretty} is waiting for"
    yield from _uncovering_facts(position, after, card)
    higher = _higher(card)
    if higher and higher in _ready(after.layout(position.turn)) and not _is_wanted(position, higher):
        yield f"scores, and lets {_your(position)} {higher.pretty} follow"
    yield f"scores the {card.pretty}"


def _building_facts(position: Position, after: Position, card: Card) -> Iterator[str]:
    layout = _own(position)
    yield from _uncovering_facts(position, after, card)
    column = column_of(layout, card)
    if column is None:
        for lid in _lids(layout):
            if _fits(lid, card) and not _has_place(layout, lid):
                yield f"makes a place for the {lid.pretty}, which lies on a face-down card"
    if _is_wanted(position, card) and card in _ready(layout):
        yield f"keeps the {card.pretty} in the columns instead of scoring it"
    if column is None:
        yield f"brings the {card.pretty} out of the waste"
    elif not after.layout(position.turn).columns[column - 1].cards and not after.due:
        yield f"empties column {column}"
    else:
        yield f"moves the {card.pretty} off column {column}"


def _uncovering_facts(position: Position, after: Position, card: Card) -> Iterator[str]:
    layout, left = _own(position), after.layout(position.turn)
    column = column_of(layout, card)
    if column is None:
        if left.waste and (top := left.waste[-1]) and (use := _use(after, left, top)):
            yield f"uncovers the {top.pretty} in the waste, {use}"
    elif after.due:
        depth = layout.columns[column - 1].hidden
        if depth == 1:
            yield f"turns the last face-down card of column {column}"
        elif sum(other.hidden >= depth for other in layout.columns) == 1:
            yield f"turns a card in {_your(position)} deepest column"
        else:
            yield f"turns one of the {depth} face-down cards in column {column}"
    elif rest := left.columns[column - 1].cards:
        if rest[-1] != card and _is_wanted(after, rest[-1]):
            yield f"uncovers the {rest[-1].pretty}, which can go up"
    elif all(other.cards for other in layout.columns):
        for king in (*_lids(left), *left.waste[-1:]):
            if king and king.rank == 13:
                yield f"clears column {column} for the {king.pretty}"


def _ending_facts(position: Position, after: Position) -> Iterator[str]:
    layout, left = _own(position), after.layout(position.turn)
    others = [plan[-1] for plan in position.plans() if plan[0] not in (END, DONE)]
    held = [move.card for move in others if move.card and move.goes_up]
    for card in held:
        for helped in _helped(position, card):
            yield f"holds the {card.pretty} back: {helped} is waiting"
    turns = position.ends_to_block
    if turns and turns <= _BLOCK_IN_SIGHT * position.rules.players and _lead(position) > 0:
        yield f"{_standing(position)}, and the game blocks in {turns} turns unless someone makes progress"
    for card in held:
        if column_of(layout, card):
            for lower in (*_lids(layout), *layout.waste, *layout.stock):
                if lower and _fits(lower, card):
                    yield f"holds the {card.pretty} back: {_your(position)} {lower.pretty} could go on it"
        if (higher := _higher(card)) and not _is_wanted(position, higher):
            for whose, theirs in _rivals(position):
                if place := _place(theirs, higher):
                    yield f"holds the {card.pretty} back: {whose} {higher.pretty} is in {place}"
    turned = left.waste[-1] if left.waste != layout.waste else None
    if turned and (use := _use(after, left, turned)):
        yield f"turns up the {turned.pretty}, {use}"
    if held:
        yield f"keeps the {held[0].pretty} off the foundations for now"
    for card in (move.card for move in others if move.card):
        yield f"leaves the {card.pretty} in {_place(layout, card)} for now"
    if not others:
        yield "no card can go up, leave the waste or be turned"


def _drawback(position: Position, move: Move) -> str:
    if move.card and move.goes_up and (helped := _helped(position, move.card)):
        return "" if position.scores[position.turn - 1] == len(CARDS) - 1 else f", but lets {helped[0]} up"
    return ""


def _helped(position: Position, card: Card) -> list[str]:
    """The other players' cards that lie ready and lack only this one on the foundations."""
    higher = _higher(card)
    if higher is None or _is_wanted(position, higher):
        return []
    return [f"{whose} {higher.pretty}" for whose, layout in _rivals(position) if higher in _ready(layout)]


def _use(position: Position, layout: Layout, card: Card) -> str | None:
    if _is_wanted(position, card):
        return "which can go up"
    return "which fits a column" if _has_place(layout, card) else None


def _lead(position: Position) -> int:
    others = list(position.scores)
    return others.pop(position.turn - 1) - max(others)


def _standing(position: Position) -> str:
    lead = _lead(position)
    return f"you {'lead' if lead > 0 else 'trail'} by {abs(lead)}" if lead else "you are level"


def _own(position: Position) -> Layout:
    return position.layout(position.turn)


def _your(position: Position) -> str:
    return "the" if position.rules.decks == 1 else "your"


def _rivals(position: Position) -> list[tuple[str, Layout]]:
    """The other players who have cards of their own."""
    decks = position.rules.decks
    seats = [seat for seat in position.rules.seats if seat != position.turn and decks > 1]
    return [("their" if decks == 2 else f"player {seat}'s", position.layout(seat)) for seat in seats]


def _ready(layout: Layout) -> list[Card | None]:
    """The cards that nothing lies on."""
    return [*(column.cards[-1] for column in layout.columns if column.cards), *layout.waste[-1:]]


def _lids(layout: Layout) -> list[Card]:
    """The cards that lie directly on face-down ones."""
    return [column.cards[0] for column in layout.columns if column.hidden and column.cards]


def _place(layout: Layout, card: Card) -> str | None:
    if column := column_of(layout, card):
        return f"column {column}"
    return "the waste" if card in layout.waste else "the stock" if card in layout.stock else None


def _higher(card: Card) -> Card | None:
    return CARDS[card + 4] if card.rank < 13 else None


def _fits(card: Card, below: Card) -> bool:
    return card.rank + 1 == below.rank and card.is_red != below.is_red


def _has_place(layout: Layout, card: Card) -> bool:
    return any(_fits(card, run[-1]) if run else card.rank == 13 and not down for down, run in layout.columns)


def _is_wanted(position: Position, card: Card) -> bool:
    """Whether some foundation would take the card."""
    heights = [top.rank for top in position.foundations if top.suit == card.suit]
    return len(heights) < position.rules.decks if card.rank == 1 else card.rank - 1 in heights
