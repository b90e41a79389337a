"""Asking for the cards that a deal on a real table shows."""

from dsai.errors import InputError
from dsai.game.cards import Card
from dsai.game.deals import COLUMNS, opening, seats_to_cut
from dsai.game.position import Position
from dsai.game.rules import Rules
from dsai.game.statements import read_known_cards
from dsai.game.words import counted
from dsai.terminal.screen import Screen

HELP = ("help", "?")
QUIT = ("quit", "q", "stop", "exit")
UNDO = ("undo", "u")


def ask_first_cards(screen: Screen, rules: Rules) -> Position:
    """The first position. Each line that is typed can be undone. Raises EOFError if the person quits."""
    lines: list[tuple[Card, ...]] = []
    while True:
        try:
            state = _dealt(rules, [card for line in lines for card in line])
            if isinstance(state, Position):
                return state
            typed = screen.ask(state)
        except InputError as error:
            screen.say(str(error), "red")
            lines.pop()
            continue
        if typed.lower() in QUIT:
            raise EOFError
        if typed.lower() in UNDO:
            del lines[-1:]
        elif typed.lower() in HELP:
            screen.say("Type cards such as 7h 10d qs, or undo, or quit.")
        elif typed:
            try:
                lines.append(read_known_cards(typed))
            except InputError as error:
                screen.say(str(error), "red")


def _dealt(rules: Rules, cards: list[Card]) -> Position | str:
    """The first position if these cards are enough for it, or else the question that comes next."""
    rows = [cards[deck * COLUMNS : (deck + 1) * COLUMNS] for deck in range(rules.decks)]
    for seat, row in enumerate(rows, 1):
        whose = f"Player {seat}'s" if rules.decks > 1 else "The"
        if twice := next((card for card in row if row.count(card) > 1), None):
            raise InputError(f"{whose.lower()} face-up cards have the {twice.pretty} twice")
        if len(row) < COLUMNS:
            columns = f"columns {len(row) + 1} to {COLUMNS}" if len(row) < COLUMNS - 1 else "column 7"
            return f"{whose} face-up cards, {columns}: "
    cuts: list[list[Card]] = [[] for _ in rows]
    rest = cards[rules.decks * COLUMNS :]
    while waiting := seats_to_cut(rules, cuts):
        if not rest:
            return f"The card that player {waiting[0]} cuts: "
        seat, card = waiting[0], rest.pop(0)
        # `opening` checks this too, but only after the later lines, when the wrong one would be asked again.
        if card in (*rows[seat - 1], *cuts[seat - 1]):
            raise InputError(f"player {seat} has the {card.pretty} twice")
        cuts[seat - 1].append(card)
    if rest:
        raise InputError(f"that is {counted(len(rest), 'card')} too many")
    return opening(rules, rows, cuts)
