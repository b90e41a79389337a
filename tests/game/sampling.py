"""Seeded games and positions under every option. `make thorough` asks for many more of them."""

import os
from functools import cache
from itertools import product
from random import Random

from dsai.game.referee import Game
from dsai.game.rules import Rules

THOROUGH = bool(os.environ.get("DSAI_THOROUGH"))

_BEGINNINGS = [("column", "turns"), ("cut", "turns"), ("column", "race"), ("column", "one-deck")]
_LIMITS = [1, 2, 3, 1, 9, 2, 4, 5, 1, 6, 7, 2, 8]
# Every combination of the options, with the limits on passes taking turns.
EVERY_RULES = [
    Rules(players, start, draw, _LIMITS[i // 2 % len(_LIMITS)] if limited else None, aces, mode)
    for i, (players, (start, mode), draw, aces, limited) in enumerate(
        product((2, 3, 4), _BEGINNINGS, (1, 3), ("forced", "free"), (False, True))
    )
]
EVERY_RULES += [
    Rules(players, start, draw, passes, aces, turned="plays")
    for (players, start), draw, (passes, aces) in product(
        [(2, "column"), (2, 2), (3, "cut"), (4, 3)], (1, 3), [(None, "forced"), (2, "free")]
    )
]
SOME_RULES = [
    Rules.parse(text)
    for text in (
        "standard",
        "players=3,start=cut,draw=3",
        "players=4,passes=2,aces=free",
        "start=2,turned=plays",
        "mode=race",
        "mode=one-deck",
    )
]


def lively_move(position, random):
    """Mostly progress, so that games get far, but any legal move at times."""
    moves = position.legal_moves()
    progress = [move for move in moves if position.makes_progress(move)]
    if random.random() < 0.1:
        return random.choice(moves)
    return random.choice(progress or [move for move in moves if str(move) == "end"])


def played_game(deal, rules, moves=10**6):
    game, random = Game(deal, rules), Random(deal)
    while not game.is_over and len(game.history) < moves:
        if game.rules.mode == "race":
            seat = random.choice(game.rules.seats)
            game.play(lively_move(game.position.asking(seat), random), seat, game.time + random.random() / 3)
        else:
            game.play(lively_move(game.position, random))
    return game


@cache
def _two_games(rules):
    return [step.position for deal in (0, 1) for step in played_game(deal, rules).history]


def some_positions(rules, every=15):
    return _two_games(rules)[::every]


def parts_of(position):
    """The arguments of `Position.build`."""
    rules = position.rules
    return {
        "rules": rules,
        "layouts": [position.layout(seat) for seat in range(1, rules.decks + 1)],
        "played": [position.played(seat) for seat in rules.seats],
        "turn": position.turn,
        "idle": position.idle,
        "done": position.done,
        "offered": position.offered,
    }
