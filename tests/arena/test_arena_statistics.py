import json
import math
from collections import Counter
from itertools import product

import pytest
import simulate

from dsai.arena.play.timing import Timing
from dsai.arena.runner import run_match
from dsai.arena.stats.ratings import fit_ratings
from dsai.arena.stats.samples import PAIR_SCORES, Samples, elo_error, elo_of
from dsai.arena.stats.sprt import MAX_BOUND, Sprt, Trial
from dsai.mean import Z95, student


def samples_of(pentanomial):
    samples = Samples()
    samples.counts += Counter(dict(zip(PAIR_SCORES, pentanomial, strict=True)))
    return samples


@pytest.mark.parametrize(
    ("counts", "sprt", "llr", "digits"),
    [
        ([365, 16618, 36229, 16974, 390], Sprt(0, 2), 2.25, 2),
        ([127, 4883, 10712, 5150, 104], Sprt(-1.75, 0.25), 3.01, 2),
        ([0, 0, 0, 0, 5550], Sprt(0, 5), 111.8, 1),
        ([223, 9863, 21279, 10037, 246], Sprt(0.5, 2.5, model="logistic"), -3.07, 2),
    ],
)
def test_the_llr_agrees_with_fastchess(counts, sprt, llr, digits):
    assert round(sprt.llr(counts), digits) == llr


@pytest.mark.parametrize(
    ("counts", "figures"),
    [
        ([34, 54, 63, 64, 75], [55.58, 27.65, 57.94, 28.28]),
        ([332, 433, 498, 333, 334], [-8.64, 10.33, -9.17, 10.96]),
    ],
)
def test_elo_agrees_with_fastchess(counts, figures):
    s = samples_of(counts)
    assert [round(x, 2) for x in (elo_of(s.mean.value), s.normalized_elo)] == figures[::2]
    # Ours allow for a short match, and so are a little wider.
    for ours, theirs in zip((elo_error(s.mean), s.normalized_elo_error()), figures[1::2], strict=True):
        assert theirs <= ours < 1.05 * theirs


@pytest.mark.parametrize(("freedom", "t"), [(3, 3.182), (5, 2.571), (30, 2.042), (10**9, 1.960)])
def test_students_t_is_as_in_the_tables(freedom, t):
    assert student(Z95, freedom) == pytest.approx(t, rel=0.01)


def test_superiority_is_the_tail_of_the_score():
    assert samples_of([30, 0, 25, 0, 45]).mean.superiority() == pytest.approx(0.9570, abs=1e-3)
    assert samples_of([2, 0, 1, 0, 0]).mean.superiority() > 0.09  # a normal tail gives 0.007


@pytest.mark.parametrize("model", ["normalized", "logistic"])
def test_the_llr_is_finite_and_mirrors_at_the_extremes(model):
    up, down = Sprt(0, MAX_BOUND, model=model), Sprt(-MAX_BOUND, 0, model=model)
    for counts in product([0, 1, 10**6], repeat=5):
        assert math.isfinite(llr := up.llr(counts))
        assert down.llr(counts[::-1]) == pytest.approx(-llr, rel=1e-3, abs=1e-3)


class Idler:
    """Plays only the aces that it must, and so loses."""

    def choose(self, position):
        return position.legal_moves()[-1]


@pytest.mark.parametrize(("second", "pairs"), [(Idler, 3), ("greedy", 3), ("book", 1)])
def test_all_wins_all_level_pairs_and_one_pair_are_not_enough_games(second, pairs):
    results = run_match("greedy", second, pairs=pairs, seed=2, sprt=(0, 5))
    assert len(results.tallies[0, 1].samples.counts) == 1
    assert json.loads(json.dumps(results.to_dict(), allow_nan=False))["elo_error"] is None
    assert "not enough games" in str(results)


def test_intervals_cover_95_percent():
    assert simulate.interval_coverage(2000, pairs=100) == pytest.approx([0.955] * 3, abs=0.015)


@pytest.mark.parametrize("pairs", [2, 3, 5, 12, 50])
def test_a_short_or_one_sided_match_claims_no_more_than_it_knows(pairs):
    for score, levelling in ((0.5, 0.5), (0.58, 1.2), (0.85, 0.5), (0.95, 0.5)):
        assert min(simulate.interval_coverage(600, pairs, score, levelling)) > 0.93
    assert simulate.false_superiority(1000, pairs, 0.5) < 0.06


@pytest.mark.parametrize("pairs", [1, 4, 50])
def test_rating_intervals_cover_95_percent(pairs):
    assert 0.94 < simulate.rating_coverage(300, pairs) <= (0.97 if pairs == 50 else 1)


def test_the_sprt_errs_about_as_often_as_it_is_told_to():
    # Wide bounds end a test soon. Their long last step makes it err a little less than it may.
    false_h1, false_h0 = simulate.sprt_error_rates(200, Sprt(0, 100, alpha=0.1, beta=0.25))
    assert 0.04 < false_h1 < 0.14
    assert 0.15 < false_h0 < 0.3


def test_the_ratings_of_two_are_their_elo():
    samples = samples_of([332, 433, 498, 333, 334])
    first, second = fit_ratings(2, {(0, 1): samples.mean}, anchor=1)
    assert first == pytest.approx((elo_of(samples.mean.value), elo_error(samples.mean)), abs=0.02)
    assert second == (0, 0)


def test_a_circle_of_wins_gives_equal_ratings():
    wins, losses = samples_of([0, 0, 0, 0, 50]).mean, samples_of([50, 0, 0, 0, 0]).mean
    ratings = fit_ratings(3, {(0, 1): wins, (1, 2): wins, (0, 2): losses}, anchor=None)
    assert [rating.elo for rating in ratings] == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_long_path_is_thinned_but_keeps_its_ends():
    trial = Trial(Sprt(0, 1, model="logistic"))
    for pairs in range(1, 1502):
        trial.update([pairs // 2, 0, pairs % 2, 0, pairs // 2])
    assert 250 < len(trial.path) < 520
    assert (trial.path[0], trial.path[-1]) == ((0, 0), (1501, trial.llr))


def test_timings_give_the_mean_and_the_95th_percentile():
    halves = Timing(), Timing()
    for microseconds in range(1, 10_001):
        halves[microseconds % 2].add(microseconds / 1e6)
    halves[0].merge(halves[1])
    assert halves[0].mean_ms == pytest.approx(5.0005)
    assert halves[0].p95_ms == pytest.approx(9.5, rel=0.01)
    assert len(halves[0].buckets) < 1000
