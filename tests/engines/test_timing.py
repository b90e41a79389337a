"""Time goes where the choice is open."""

from statistics import fmean

import pytest

from dsai import Game, Limits, create_engine
from dsai.bench.decisions import unseen_cards
from dsai.bench.samples import choices
from dsai.engines.estimates import estimate
from dsai.engines.timing import on_the_clock

POSITIONS = [position for deal in range(6) for position in list(choices(deal))[::7]]


def nodes_spent(engine, position, limits):
    engine.choose(position, limits)
    return engine.last_analysis.nodes if engine.last_analysis else 0


def test_an_open_late_choice_gets_more_than_an_opening_or_a_decided_game():
    engine, spent = create_engine("best"), {"opening": [], "late": [], "decided": []}
    for position in POSITIONS:
        engine.new_game()
        nodes = nodes_spent(engine, position, Limits(nodes=8000, early=True))
        is_open = 0.03 < estimate(position, position.turn).win < 0.97
        spent["decided" if not is_open else "opening" if unseen_cards(position) >= 40 else "late"] += [nodes]
        assert nodes < 8200
    assert fmean(spent["late"]) > 2 * max(fmean(spent["opening"]), fmean(spent["decided"]))


def test_stopping_early_under_a_limit_of_nodes_repeats_exactly():
    used, limits = create_engine("best"), Limits(nodes=8000, early=True)
    for position in POSITIONS[:30]:
        first, second = used.analyse(position, limits), create_engine("best").analyse(position, limits)
        assert (first.nodes, first.candidates) == (second.nodes, second.candidates)


def test_level_6_makes_an_easy_move_at_once():
    assert 0 < nodes_spent(create_engine("level6"), Game(13).position, Limits()) < 40_000


@pytest.mark.parametrize("clock_ms", [1, 50, 1000, 10**6])
@pytest.mark.parametrize("increment_ms", [0, 5, 10**4])
@pytest.mark.parametrize("can_stop_early", [False, True])
def test_no_decision_may_take_most_of_the_clock_or_more_than_its_ms(clock_ms, increment_ms, can_stop_early):
    for position in POSITIONS[:: len(POSITIONS) // 3]:
        free = on_the_clock(Limits(increment_ms=increment_ms), clock_ms, position, can_stop_early)
        held = on_the_clock(Limits(ms=3, increment_ms=increment_ms), clock_ms, position, can_stop_early)
        assert 0 < free.ms <= clock_ms / 3 and free.early == can_stop_early
        assert held.ms <= 3
