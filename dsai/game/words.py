"""Cards and moves in a player's words."""

from collections.abc import Sequence

from dsai.game.cards import DONE, Card, Move
from dsai.game.position import Layout, Position
from dsai.text import counted


def describe_move(position: Position, move: Move) -> str:
    """A legal move as a phrase, such as `7♥ from the waste onto the 8♠ in column 5`."""
    layout = position.layout(position.turn)
    if (card := move.card) is None:
        return "say done" if move == DONE else _describe_end(position, layout)
    subject, source = card.pretty, "the waste"
    if column := column_of(layout, card):
        run = layout.columns[column - 1].cards
        carried = len(run) - run.index(card) - 1
        subject += f" with {counted(carried, 'card')}" if carried else ""
        source = f"column {column}"
    if move.column is None:
        return f"{subject} from {source} to a foundation"
    if cards := layout.columns[move.column - 1].cards:
        return f"{subject} from {source} onto the {cards[-1].pretty} in column {move.column}"
    return f"{subject} from {source} to the empty column {move.column}"


def short_move(position: Position, move: Move) -> str:
    """A legal move as a player would say it: `8♠ onto the 9♥`, `8♠ up`, `end the turn`."""
    if (card := move.card) is None:
        return describe_move(position, move)
    if move.column is None:
        return f"{card.pretty} up"
    cards = position.layout(position.turn).columns[move.column - 1].cards
    return f"{card.pretty} onto the {cards[-1].pretty}" if cards else f"{card.pretty} to column {move.column}"


def column_of(layout: Layout, card: Card) -> int | None:
    """The column, from 1, in which a card lies face up."""
    return next((number for number, column in enumerate(layout.columns, 1) if card in column.cards), None)


def where(position: Position, seat: int, card: Card) -> str:
    """Where a seat's card lies. Empty if it is up, or has not been seen."""
    layout = position.layout(seat)
    if number := column_of(layout, card):
        hidden, run = layout.columns[number - 1]
        on = f", on {counted(hidden, 'face-down card')}" if hidden and run[0] == card else ""
        if run[-1] == card:
            return f"last in column {number}{on}"
        return f"in column {number}{on}, under the {run[run.index(card) + 1].pretty}"
    if card in layout.waste:
        above = layout.waste[layout.waste.index(card) + 1 :]
        if len(above) == 1 and (top := above[0]):
            remark = ", which can go up" if position.can_go_up(top) else ""
            return f"in the waste, just under the {top.pretty}{remark}"
        return "buried in the waste" if above else "on top of the waste"
    if card in layout.stock:
        ahead = layout.stock.index(card)
        return f"in the stock, behind {counted(ahead, 'card')}" if ahead else "next in the stock"
    return ""


def doing(position: Position, plan: Sequence[Move]) -> str:
    """A plan as the subject of a sentence: `sending the 4♥ up`."""
    words, card = short_move(position, plan[0]), plan[-1].card
    if card is None:
        verb, _, rest = words.partition(" ")
        return f"{verb.rstrip('e')}ing {rest.replace('and pass', 'and passing')}".strip()
    if len(plan) > 1 and plan[1].goes_up:
        return f"freeing the {card.pretty} and sending it up"
    if len(plan) > 1 and (first := plan[0].card):
        return f"moving the {first.pretty} to make room for the {card.pretty}"
    return f"{'sending' if plan[0].goes_up else 'moving'} the {words}"


def rank_name(rank: int) -> str:
    return {1: "ace", 11: "jack", 12: "queen", 13: "king"}.get(rank, str(rank))


def _describe_end(position: Position, layout: Layout) -> str:
    if position.offered and (top := layout.waste[-1]):
        return f"leave the {top.pretty} and pass"
    if not position.next_cards:
        return "pass"
    if position.rules.turned == "plays":
        return "turn a card" if position.rules.draw == 1 else "turn the stock"
    return "end the turn" if position.rules.mode == "turns" else "turn the stock"
