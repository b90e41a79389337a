"""The legal move that a typed one means."""

from typing import SupportsIndex

from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import Card, Move
from dsai.game.position import Position
from dsai.game.reading.cards import TypedMove, read_move
from dsai.game.refusals import why_illegal, why_no_move, why_nowhere, why_stuck
from dsai.game.words import column_of
from dsai.text import listed


def legal_move(position: Position, given: SupportsIndex | str) -> Move:
    """A move, its code or what was typed for it. Raises IllegalMoveError saying why it cannot be made."""
    return parse_move(position, given if isinstance(given, str) else str(Move(given)))


def parse_move(position: Position, text: str) -> Move:
    """The legal move that is meant by `7H-5`, `7h 8s`, `7h f`, `7h`, `w 5`, `end` and the like.

    Raises IllegalMoveError if the rules forbid it, and InputError if the text does not name one move.
    """
    typed = read_move(text)
    move = typed if isinstance(typed, Move) else _card_move(position, typed)
    if reason := why_illegal(position, move):
        raise IllegalMoveError(reason)
    return move


def _card_move(position: Position, typed: TypedMove) -> Move:
    card = typed.card or _waste_top(position)
    if typed.place:
        return Move(f"{card}-{typed.place}")
    if reason := why_stuck(position, card):
        raise IllegalMoveError(reason)
    return _move_onto(position, card, typed.onto) if typed.onto else _only_move(position, card)


def _waste_top(position: Position) -> Card:
    waste = position.layout(position.turn).waste
    if not waste or waste[-1] is None:
        raise IllegalMoveError(why_no_move(position, aces=False) or "the waste is empty")
    return waste[-1]


def _move_onto(position: Position, card: Card, target: Card) -> Move:
    if target.suit == card.suit and target.rank == card.rank - 1:
        return Move(f"{card}-F")
    layout = position.layout(position.turn)
    column = column_of(layout, target)
    if column is None or layout.columns[column - 1].cards[-1] != target:
        raise IllegalMoveError(f"the {target.pretty} is not the last card of one of your columns")
    return Move(f"{card}-{column}")


def _only_move(position: Position, card: Card) -> Move:
    moves = [move for move in position.legal_moves() if move.card == card]
    if len(moves) > 1:
        raise InputError(f"the {card.pretty} can go to more than one place: say {listed(moves, 'or')}")
    if not moves:
        raise IllegalMoveError(why_nowhere(position, card))
    return moves[0]
