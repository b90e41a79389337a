"""What an author's own searcher is built from."""

from collections import Counter
from statistics import fmean

import pytest

from dsai import Game, InputError, Sample, create_engine, playouts

START = Game(13).position


def test_every_unseen_card_is_about_as_likely_to_be_turned():
    turned = Counter(
        Sample(START, seed).after("end").position.layout(START.turn).waste for seed in range(4500)
    )
    assert {cards[0] for cards in turned} == set(START.unseen(START.turn))
    assert 60 < min(turned.values()) <= max(turned.values()) < 140


@pytest.mark.parametrize("rules", ["standard", "players=3,draw=3", "mode=one-deck", "mode=race"])
def test_a_playout_is_the_game_that_the_policy_plays_on_those_cards(rules):
    greedy = create_engine("greedy")
    for seed in range(4):
        sample = first = Sample(Game(13, rules).position, seed)
        while not sample.position.ending:
            sample = sample.after(greedy.choose(sample.position))
        winners = sample.position.winners
        shares = [(seat in winners) / len(winners) for seat in sample.position.rules.seats]
        assert first.playout() == sample.playout() == pytest.approx(shares)


def test_playouts_give_the_mean_over_samples_also_where_a_card_is_due():
    due = START.after("end")
    mean = fmean(Sample(due, seed).playout()[0] for seed in range(3000))
    shares = playouts(due, 10_001, seed=1)
    assert shares[0] == pytest.approx(mean, abs=0.04)
    assert sum(shares) == pytest.approx(1)
    assert playouts(due, 50, "random", 2) == playouts(due, 50, "random", 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((0,), "1 to"), ((1.5,), "whole"), ((1, "gredy"), "greedy"), ((1, "book", ""), "seed")],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        playouts(START, *arguments)
