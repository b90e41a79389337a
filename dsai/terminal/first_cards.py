"""Asking for the cards that a deal on a real table shows."""

from collections.abc import Sequence
from itertools import chain

from dsai.errors import InputError
from dsai.game.cards import Card
from dsai.game.layout import COLUMNS
from dsai.game.opening import Opening
from dsai.game.position import Position
from dsai.game.reading import read_known_cards
from dsai.game.rules import Rules
from dsai.session.entries import deal
from dsai.terminal.prompt import QUIT, UNDO
from dsai.terminal.screen import Screen
from dsai.text import counted


def ask_first_cards(screen: Screen, rules: Rules) -> Position:
    """The first position. Each line that is typed can be undone. Raises EOFError if the person quits."""
    lines: list[Sequence[Card]] = []
    while isinstance(opening := deal(rules, chain(*lines)), Opening):
        typed = screen.ask(_question(opening))
        if typed.lower() in QUIT.split():
            raise EOFError
        if typed.lower() in UNDO.split():
            del lines[-1:]
        elif typed.lower() in ("help", "?"):
            screen.say("Type cards such as 7h 10d qs, or undo, or quit.")
        elif typed:
            try:
                cards = read_known_cards(typed)
                # Whoever runs past the end of a row that they had begun has most likely typed it again.
                if (column := opening.column or 1) > 1 and (more := column + len(cards) - 1 - COLUMNS) > 0:
                    raise InputError(f"that is {counted(more, 'card')} too many")
                deal(rules, chain(*lines, cards))
                lines.append(cards)
            except InputError as error:
                screen.say(str(error), "red")
    return opening


def _question(opening: Opening) -> str:
    if opening.column is None:
        return f"The card that player {opening.seat} cuts: "
    whose = f"Player {opening.seat}'s" if opening.rules.decks > 1 else "The"
    columns = f"columns {opening.column} to {COLUMNS}" if opening.column < COLUMNS else f"column {COLUMNS}"
    return f"{whose} face-up cards, {columns}: "
