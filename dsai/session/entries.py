"""A game with real cards as the list of what was entered: the first cards, then moves and turned cards."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, zip_longest
from typing import NamedTuple

from dsai.errors import InputError
from dsai.game.cards import Card, Move
from dsai.game.opening import Opening
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.rules import Rules
from dsai.game.words import describe_move


class Entry(NamedTuple):
    seat: int
    value: Card | Move
    words: str = ""
    time: float | None = None  # of a move in a race

    @property
    def kind(self) -> str:
        return "card" if isinstance(self.value, Card) else "move"


def put(game: Game, entry: Entry) -> None:
    if isinstance(entry.value, Card):
        game.reveal(entry.value)
    else:
        game.play(entry.value, entry.seat, entry.time)


def take_back(game: Game) -> None:
    """Undo the last entry alone: a move stays if a card that it turned goes."""
    if (step := game.undo()).turned:
        game.play(step.move, step.seat, step.time)
        for card in step.turned[:-1]:
            game.reveal(card)


def entries_of(game: Game) -> list[Entry]:
    """Those after the first cards."""
    entries = []
    for before, seat, move, time, turned in game.history:
        entries.append(Entry(seat, move, describe_move(before, move), time))
        due = turned and before.after(move).due
        place = f"in column {due.column}" if due and due.column else "onto the waste"
        entries += [Entry(seat, card, f"{card.pretty} turned {place}") for card in turned]
    return entries


def deal(rules: Rules, cards: Iterable[Card]) -> Opening | Position:
    """The first position, or the opening so far if it needs more cards. Raises InputError."""
    opening: Opening | Position = Opening.start(rules)
    for card in cards:
        if isinstance(opening, Position):
            raise InputError(f"the {card.pretty} is one card more than the deal shows")
        opening = opening.reveal(card)
    return opening


def first_cards(start: Position) -> list[Entry]:
    """The cards that the deal showed. There are none for a game that was joined under way."""
    layouts = dict(enumerate(map(start.layout, range(1, start.rules.decks + 1)), 1))
    dealt = (
        (seat, card, f"dealt to column {number}")
        for seat, layout in layouts.items()
        for number, column in enumerate(layout.columns, 1)
        for card in column.cards
    )
    rounds = zip_longest(*(layout.waste for layout in layouts.values()))
    cut = ((seat, card, "cut") for cards in rounds for seat, card in enumerate(cards, 1))
    shown = [(seat, card, how) for seat, card, how in chain(dealt, cut) if card]
    with suppress(InputError):
        opening = deal(start.rules, (card for _, card, _ in shown))
        if isinstance(opening, Position) and started_by(opening, start.turn) == start:
            return [Entry(seat, card, f"{card.pretty} {how}") for seat, card, how in shown]
    return []


def started_by(start: Position, seat: int) -> Position:
    layouts = [start.layout(deck) for deck in range(1, start.rules.decks + 1)]
    return Position.build(start.rules, layouts, [()] * start.rules.players, seat)
