"""Search looks only at plans. Solving endings exactly shows that this loses nothing."""

from functools import cache
from random import Random

import pytest
from endings import (
    Solver,
    TooLargeError,
    by_legal_moves,
    by_plans,
    clears_for_a_king,
    frees_a_card,
    random_ending,
)
from sampling import SOME_RULES, THOROUGH, some_positions

from dsai.game.cards import DONE, END

ENDINGS = {"loose": 3000, "twins": 4000, "crowded": 1000, "one suit": 1500, "played": 500}  # 10,000 in all
MOST_POSITIONS = 1500  # a larger ending is passed over, and does not count


def solved_endings(kind, count):
    random = Random(kind)
    while count:
        position, solver = random_ending(random, kind), Solver(by_legal_moves, MOST_POSITIONS)
        try:
            solver.value(position.board)
        except TooLargeError:
            continue
        count -= 1
        yield position, solver


@cache
def first_endings(kind):
    return list(solved_endings(kind, ENDINGS[kind] // 50))


def keeps_every_value(ways_out, position, truth):
    """Compares the ending itself, and every position that the smaller set of moves reaches from it."""
    solver, truth.most_positions = Solver(ways_out), 10**9
    solver.value(position.board)
    return all(abs(solver.value(board) - truth.value(board)) < 1e-9 for board in solver.boards)


@pytest.mark.parametrize("kind", ENDINGS)
def test_plans_give_the_same_value_as_all_legal_moves(kind):
    for position, truth in solved_endings(kind, ENDINGS[kind]) if THOROUGH else first_endings(kind):
        assert keeps_every_value(by_plans(), position, truth), position


@pytest.mark.parametrize(
    ("kind", "keep"),
    [
        ("twins", lambda plan, plans: not frees_a_card(plan)),
        ("crowded", lambda plan, plans: not clears_for_a_king(plan)),
        ("loose", lambda plan, plans: plan != (END,) or not any(other[0] % 8 == 7 for other in plans)),
    ],
    ids=["never split a run", "never clear a column", "never hold a card back"],
)
def test_an_unsound_pruning_is_caught(kind, keep):
    assert not all(keeps_every_value(by_plans(keep), *ending) for ending in first_endings(kind))


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_a_plan_is_legal_and_cannot_lead_round_in_a_circle(rules):
    for position in some_positions(rules, every=3):
        assert position.plans()
        for *preparing, last in position.plans():
            here = position
            for move in preparing:
                here = here.after(move).asking(here.turn) if rules.mode == "race" else here.after(move)
            after = here.after(last)
            if last not in (END, DONE) and not here.makes_progress(last):
                # Only where a turned card can keep the turn is a column cleared for its own sake.
                assert rules.mode == "one-deck" or rules.turned == "plays"
                empty = [each.layout(here.turn).columns.count((0, ())) for each in (here, after)]
                assert empty[1] == empty[0] + 1
