"""Asking for the cards that a deal on a real table shows."""

from collections.abc import Sequence

from dsai.errors import InputError
from dsai.game.cards import Card
from dsai.game.layout import COLUMNS
from dsai.game.opening import Opening
from dsai.game.position import Position
from dsai.game.reading import read_known_cards
from dsai.game.rules import Rules
from dsai.terminal.prompt import QUIT, UNDO
from dsai.terminal.screen import Screen
from dsai.text import counted


def ask_first_cards(screen: Screen, rules: Rules) -> Position:
    """The first position. Each line that is typed can be undone. Raises EOFError if the person quits."""
    stages = [Opening.start(rules)]
    while True:
        typed = screen.ask(_question(stages[-1]))
        if typed.lower() in QUIT.split():
            raise EOFError
        if typed.lower() in UNDO.split():
            stages = stages[:-1] or stages
        elif typed.lower() in ("help", "?"):
            screen.say("Type cards such as 7h 10d qs, or undo, or quit.")
        elif typed:
            try:
                table = _after(stages[-1], read_known_cards(typed))
            except InputError as error:
                screen.say(str(error), "red")
                continue
            if isinstance(table, Position):
                return table
            stages.append(table)


def _question(opening: Opening) -> str:
    if opening.column is None:
        return f"The card that player {opening.seat} cuts: "
    whose = f"Player {opening.seat}'s" if opening.rules.decks > 1 else "The"
    columns = f"columns {opening.column} to {COLUMNS}" if opening.column < COLUMNS else f"column {COLUMNS}"
    return f"{whose} face-up cards, {columns}: "


def _after(opening: Opening, cards: Sequence[Card]) -> Opening | Position:
    # Whoever runs past the end of a row that they had begun has most likely typed it again.
    room = COLUMNS + 1 - opening.column if opening.column and opening.column > 1 else len(cards)
    table: Opening | Position = opening
    for taken, card in enumerate(cards):
        if taken == room or isinstance(table, Position):
            raise InputError(f"that is {counted(len(cards) - taken, 'card')} too many")
        table = table.reveal(card)
    return table
