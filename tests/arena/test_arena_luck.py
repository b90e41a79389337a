from random import Random
from statistics import fmean

import pytest
from arena_helpers import games_in
from simulate import adjusted_coverage, adjusted_sprt, mean_and_error, nonsense, real_pairs

from dsai.arena.runner import read_results, run_match, run_tournament
from dsai.arena.stats.samples import Adjusted
from dsai.arena.stats.sprt import Sprt
from dsai.engines.estimates import wins
from dsai.engines.luck import luck_of
from dsai.errors import InputError
from dsai.game.referee import Game


@pytest.mark.parametrize("evaluate", [wins, nonsense])
@pytest.mark.parametrize("rules", ["standard", "players=3,turned=plays", "mode=race"])
def test_luck_averages_zero_over_the_cards_that_could_come(rules, evaluate):
    start, lucks = Game(13, f"{rules},aces=free").position, []
    for card in start.unseen(start.turn):
        game = Game.at_table(start)
        game.play("end")
        game.reveal(card)
        lucks.append(luck_of(game, evaluate))
    for seat in zip(*lucks, strict=True):
        assert max(seat) > 0.001 and fmean(seat) == pytest.approx(0, abs=1e-4)


def test_in_real_games_a_biased_evaluator_gives_no_bias():
    mean, error = mean_and_error([luck for *_, luck in real_pairs(20, "book", "greedy", "draw=3")])
    assert abs(mean) < error < 0.1


def made_up_pairs(part):
    random = Random(1)
    lucks = [random.gauss(0, 0.2) for _ in range(3000)]
    return [(min(max(round(2 + 4 * (part * x + random.gauss(0, 0.1))), 0), 4) / 4, x, 0) for x in lucks]


@pytest.mark.parametrize(("part", "least", "most"), [(1, 0.2, 0.35), (0, 0.95, 1.05)])
def test_luck_is_taken_out_as_far_as_it_explains_the_score(part, least, most):
    adjusted, plain = Adjusted(), Adjusted()
    for score, luck, _ in made_up_pairs(part):
        adjusted.add(score, luck)
        plain.add(score, 0)
    assert least < adjusted.mean.variance / plain.mean.variance < most


def test_the_adjusted_interval_and_sprt_keep_their_promises():
    rows = made_up_pairs(1)
    assert 0.94 < adjusted_coverage(rows, 1000, 100) < 0.98
    assert all(adjusted_coverage(rows, 400, pairs) > 0.94 for pairs in (3, 10))
    rates, pairs = adjusted_sprt(rows, 150, Sprt(0, 50))
    assert max(rates) < 0.08 and pairs < 80  # by Wald's formula the plain test takes 130


def test_the_luck_of_a_strong_match_goes_with_its_results(tmp_path):
    settings = {"pairs": 12, "seed": 1, "out": tmp_path}
    figures = run_match("level5", "level4", **settings).to_dict()
    games = games_in(tmp_path)
    assert fmean(game["luck"][game["winners"][0] - 1] for game in games) > 0.05
    assert 0 < abs(figures["adjusted_score"] - figures["score"]) < figures["score_error"]
    assert figures["engines"][1]["adjusted_score"] == pytest.approx(1 - figures["adjusted_score"])
    assert run_match("level5", "level4", **settings).to_dict() == figures


def test_luck_can_be_measured_afterwards_and_from_either_side(tmp_path):
    engines, settings = ["greedy", "book", "greedy"], {"format": "swiss", "pairs": 2, "seed": 1}
    assert run_tournament(engines, out=tmp_path, **settings).to_dict()["matches"][0]["adjusted_score"] is None
    measured = run_tournament(engines, luck=True, **settings).to_dict()
    assert measured["matches"][0]["adjusted_score"] is not None
    assert read_results(tmp_path, luck=True).to_dict() == measured


def test_an_sprt_can_use_it(run_dsai):
    code, out, _ = run_dsai(
        "match", "book", "random", "--sprt=0,100", "--sprt-adjusted", "--seed=1", "--jobs=1"
    )
    assert (code, "without luck: LLR" in out, "H1 accepted" in out) == (0, True, True)
    with pytest.raises(InputError, match="needs the luck"):
        run_match("book", "greedy", luck=False, sprt={"elo0": 0, "elo1": 5, "adjusted": True})
