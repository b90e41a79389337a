#!/usr/bin/env python3
"""A small engine to start from. It needs nothing but Python, and plays under all rules.

    dsai check-engine "python3 example_engine.py"
    dsai match "exec:python3 example_engine.py" greedy

docs/protocol.md describes the lines that it reads and writes. Your ideas go in `choose`.
"""

import sys

RANKS = "A23456789TJQK"


def rank(card):
    return RANKS.index(card[0]) + 1


def is_red(card):
    return card[1] in "DH"


class Table:
    """The foundations, and the cards of the player to move."""

    def __init__(self, text):
        shared, players = {}, {}
        lines = shared
        for line in text.split(";"):
            key, _, value = line.strip().partition(" ")
            if key == "player":
                lines = players[value] = {}
            else:
                lines[key] = value
        own = {**shared, **players[shared["turn"]]}  # in the one-deck game the layout is shared too
        self.foundations = cards_of(own["foundations"])
        self.columns = [cards_of(column) for column in own["columns"].split("/")]
        self.waste = cards_of(own["waste"])

    def goes_up(self, card):
        return rank(card) == 1 or RANKS[rank(card) - 2] + card[1] in self.foundations

    def column_for(self, card):
        """The number of a column that takes the card, or None."""
        for number, column in enumerate(self.columns, 1):
            if not column and rank(card) == 13:
                return number
            if column and rank(column[-1]) == rank(card) + 1 and is_red(column[-1]) != is_red(card):
                return number
        return None


def cards_of(text):
    """Bottom card first. A word that starts with ?? stands for one or more unknown cards."""
    return [word for word in text.split() if word != "-"]


def choose(table):
    """One move. The runner asks again until the turn is over."""
    reachable = [pile[-1] for pile in [*table.columns, table.waste] if pile]
    for card in sorted(reachable, key=rank):  # aces first, as they must go up
        if table.goes_up(card):
            return f"{card}-F"
    on_hidden_cards = [column[1] for column in table.columns if column and column[0].startswith("??")]
    for card in on_hidden_cards + table.waste[-1:]:
        if number := table.column_for(card):
            return f"{card}-{number}"
    return "end"


def main():
    sys.stdin.reconfigure(encoding="utf-8", errors="replace")
    table = None
    for line in sys.stdin:
        command, _, rest = line.strip().partition(" ")
        if command == "dsi":
            print("id name Example\nid version 1\ndsiok")
        elif command == "isready":
            print("readyok")
        elif command == "position":
            try:
                table = Table(rest)
            except KeyError as missing:
                print(f"error the position has no {missing}")
        elif command == "go":
            print("bestmove", choose(table))
        elif command == "quit":
            break
        sys.stdout.flush()  # or the runner waits for an answer that is stuck in a buffer


if __name__ == "__main__":
    main()
