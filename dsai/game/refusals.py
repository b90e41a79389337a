"""Why a move is not allowed, in words fit to show to a player. An empty text means that it is."""

from dsai.game.cards import DONE, Card, Move
from dsai.game.position import Position
from dsai.game.words import column_of, rank_name, short_move


def why_illegal(position: Position, move: Move) -> str:
    if move in position.legal_moves():
        return ""
    if move == DONE:
        race = position.rules.mode == "race"
        reason = "you have said so already" if race else "only a race has 'done'; a turn stops with 'end'"
        return why_no_move(position, aces=race) or reason
    if (card := move.card) is None:
        return why_no_move(position) or _why_not_end(position)
    return why_stuck(position, card) or (
        _why_not_onto(position, card, move.column) if move.column else _why_not_up(position, card)
    )


def why_no_move(position: Position, aces: bool = True) -> str:
    """What stops every move, or every move but an ace's."""
    if position.ending:
        return "the game is over"
    if position.due:
        return "the card that was turned must be named first"
    if aces and (move := position.forced_ace()) and move.card:
        return f"aces go up: the {move.card.pretty} must go to a foundation first"
    return ""


def why_nowhere(position: Position, card: Card) -> str:
    """For a card that is free to move, but has no move."""
    needs = (
        f"a free {_colour(not card.is_red)} {rank_name(card.rank + 1)}" if card.rank < 13 else "an empty one"
    )
    if _is_lone_king(position, card):
        needs = "nothing: a king with no card under it does not change columns"
    not_up = _why_not_up(position, card)
    return f"the {card.pretty} has nowhere to go: {not_up}, and in the columns it needs {needs}"


def _why_not_end(position: Position) -> str:
    move = next(move for move in position.legal_moves() if position.makes_progress(move))
    return f"you cannot turn the stock while you can make progress, as with {short_move(position, move)}"


def why_stuck(position: Position, card: Card) -> str:
    """Why a card cannot move at all, wherever it might go."""
    if reason := why_no_move(position, aces=False):
        return reason
    layout, name = position.layout(position.turn), f"the {card.pretty}"
    if column_of(layout, card) or layout.waste[-1:] == (card,):
        return "" if Move(f"{card}-F") in position.legal_moves() else why_no_move(position)
    if card in layout.waste:
        return f"{name} is buried in the waste, and only the top card can be played"
    if card in layout.stock:
        return f"{name} is in the stock"
    if card not in position.unseen(position.turn):
        return f"{'the' if position.rules.decks == 1 else 'your'} {card.pretty} is on a foundation already"
    if any(column_of(position.layout(seat), card) for seat in position.rules.seats):
        return f"that {card.pretty} is another player's, and yours has not been turned up"
    return f"{name} has not been turned up"


def _why_not_up(position: Position, card: Card) -> str:
    layout = position.layout(position.turn)
    column = column_of(layout, card)
    if column and (last := layout.columns[column - 1].cards[-1]) != card:
        return f"the {card.pretty} cannot go up while the {last.pretty} covers it"
    return f"no foundation shows the {Card(card - 4).pretty} for the {card.pretty} to go on"


def _why_not_onto(position: Position, card: Card, column: int) -> str:
    layout = position.layout(position.turn)
    cards = layout.columns[column - 1].cards
    if reason := why_no_move(position):
        return reason
    if card in cards:
        return f"the {card.pretty} is in column {column} already"
    if not cards:
        lone = _is_lone_king(position, card)
        return (
            "a king with no card under it stays where it is"
            if lone
            else "only a king goes to an empty column"
        )
    last = cards[-1]
    takes = f"only a {_colour(not last.is_red)} {rank_name(last.rank - 1)}" if last.rank > 1 else "no card"
    return f"the {card.pretty} cannot go on the {last.pretty}, which takes {takes}"


def _is_lone_king(position: Position, card: Card) -> bool:
    columns = position.layout(position.turn).columns
    return card.rank == 13 and any(not hidden and card in cards for hidden, cards in columns)


def _colour(red: bool) -> str:
    return "red" if red else "black"
