"""A bound never claims more than the plain solver finds, and the solver's values are the same with it."""

import os
from collections import Counter
from itertools import product
from random import Random

import pytest
from game.endings import KINDS, random_ending

from dsai import Game, Limits, Rules, Sample, create_engine
from dsai._core.search.solver import Endgames, secured

GAMES = 150 if os.environ.get("DSAI_THOROUGH") else 4
STEPS = 20_000
TABLES = [
    Rules(players=players, draw=draw, passes=passes, aces=aces, **others)
    for players, draw, passes, aces, others in product(
        (2, 3, 4), (1, 3), (None, 1, 3), ("forced", "free"), ({}, {"turned": "plays"}, {"mode": "race"})
    )
]


def late_positions(rules, random):
    """From the end of a game in which cards are often held back, also with a card due."""
    engines = [create_engine(name) for name in ("book", "greedy")]
    sample, positions = Sample(Game(random.randrange(10**9), rules).position, random.randrange(10**9)), []
    while not (position := sample.position).ending:
        move = random.choice(position.plans())[0] if random.random() < 0.2 else None
        move = move or random.choice(engines).choose(position)
        positions += [position] + [then for then in [position.after(move)] if then.due and not then.ending]
        sample = sample.after(move)
    late = positions[-40 * rules.players :]
    return random.sample(late, min(len(late), 10))


def check(position, solvers, counts):
    plain, bounded = solvers
    for seat in range(position.rules.players):
        truth, plain_steps = plain.solve(position.board, seat, STEPS)
        if truth is not None:
            least = secured(position.board, seat)
            assert least <= truth + 1e-9, position
            # Each learns its own order of moves, so only in sum must the bounds save steps.
            value, steps = bounded.solve(position.board, seat, 1000 * STEPS)
            assert value == pytest.approx(truth), position
            counts["steps saved"] += plain_steps - steps
            counts[least] += 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_late_in_games_under_every_option(players):
    random, counts, solvers = Random(players), Counter(), (Endgames(plain=True), Endgames())
    for rules in TABLES:
        for _ in range(GAMES * (2 if players == 2 else 1) // 2 if rules.players == players else 0):
            for position in late_positions(rules, random):
                check(position, solvers, counts)
    print(counts)
    assert counts[1] > 10 * GAMES and counts["steps saved"] > 0


def test_in_small_made_up_endings():
    random, counts, solvers = Random(5), Counter(), (Endgames(plain=True), Endgames())
    for _ in range(150 * GAMES):
        check(random_ending(random, random.choice(list(KINDS))), solvers, counts)
    print(counts)
    assert counts[1] > 3 * GAMES and counts[0.5] > 0 and counts["steps saved"] > 0


def test_nobody_may_wait_in_the_one_deck_game():
    random = Random(6)
    positions = [each for _ in range(20) for each in late_positions(Rules(mode="one-deck"), random)]
    assert not any(secured(position.board, seat) for position in positions for seat in (0, 1))


def test_a_frozen_lead_is_proved_at_once():
    random, engine, proofs = Random(7), create_engine("best"), 0
    for position in (each for _ in range(60) for each in late_positions(Rules(), random)):
        is_hard = Endgames(plain=True).solve(position.board, 0, 1000)[0] is None
        if is_hard and not position.due and secured(position.board, position.turn - 1) == 1:
            best = engine.analyse(position, Limits(nodes=1)).candidates[0]
            assert (best.win, best.exact) == (1, True)
            proofs += 1
    assert proofs > 3
