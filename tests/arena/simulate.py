"""Checks the statistics on results of known strength: `python tests/arena/simulate.py [luck]`.

The tests run the same simulations with fewer trials.
"""

import sys
from collections import Counter
from itertools import combinations, product
from math import sqrt
from random import Random
from statistics import fmean, stdev, variance

from dsai.arena.stats.ratings import fit_ratings
from dsai.arena.stats.samples import (
    NORMALIZED_ELO,
    PAIR_SCORES,
    Z_STOPPED,
    Adjusted,
    Samples,
    elo_error,
    elo_of,
    score_of,
)
from dsai.arena.stats.sprt import Sprt, Trial
from dsai.engines.luck import luck_of
from dsai.engines.spec import create_engine
from dsai.game.referee import Game
from dsai.mean import Z95


def pair_odds(score, levelling=1.2):
    """A pentanomial with this mean. As in real matches, the deal decides many pairs and draws are rare."""
    spread = levelling * score * (1 - score)  # above 1, level pairs come more than independent games give
    level, half = 2 * spread, 0.05 * spread
    return [1 - score - level / 2 - half, half, level, half, score - level / 2 - half]


def normalized_elo(odds):
    mean = sum(p * x for p, x in zip(odds, PAIR_SCORES, strict=True))
    variance = sum(p * (x - mean) ** 2 for p, x in zip(odds, PAIR_SCORES, strict=True))
    return (mean - 0.5) / sqrt(2 * variance) * NORMALIZED_ELO


def odds_with_normalized_elo(wanted):
    low, high = 0.3, 0.7
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if normalized_elo(pair_odds(middle)) < wanted else (low, middle)
    return pair_odds(low)


def sample(random, odds, pairs):
    samples = Samples()
    samples.counts = Counter(random.choices(PAIR_SCORES, odds, k=pairs))
    return samples


def coverage(runs, odds, z=Z95):
    """How often the intervals of the score, Elo and normalized Elo do not miss the truth.

    That of the score is counted only in the matches that give one, which is the harder test.
    """
    score, given, misses = sum(p * x for p, x in zip(odds, PAIR_SCORES, strict=True)), 0, [0, 0, 0]
    for run in runs:
        estimate = run.mean
        if error := estimate.error(z):
            given += 1
            misses[0] += abs(estimate.value - score) > error
            misses[2] += abs(run.normalized_elo - normalized_elo(odds)) > run.normalized_elo_error(z)
        if error := elo_error(estimate, z):
            misses[1] += abs(elo_of(estimate.value) - elo_of(score)) > error
    return [round(1 - n / among, 3) for n, among in zip(misses, (given, len(runs), len(runs)), strict=True)]


def interval_coverage(trials, pairs, score=0.58, levelling=1.2):
    random, odds = Random(1), pair_odds(score, levelling)
    return coverage([sample(random, odds, pairs) for _ in range(trials)], odds)


def false_superiority(trials, pairs, levelling=1.2):
    """How often one of two equals is called the stronger with a likelihood of 95% or more."""
    random, odds = Random(6), pair_odds(0.5, levelling)
    return fmean((sample(random, odds, pairs).mean.superiority() or 0) >= 0.95 for _ in range(trials))


def stopped_coverage(trials, sprt, truth):
    """The same for matches that an SPRT has stopped."""
    random, odds, runs = Random(7), odds_with_normalized_elo(truth), []
    for _ in range(trials):
        trial, run = Trial(sprt), Samples()
        while not trial.verdict:
            run.counts[random.choices(PAIR_SCORES, odds)[0]] += 1
            trial.update(run.pentanomial)
        runs.append(run)
    return coverage(runs, odds, Z_STOPPED)


def rating_coverage(trials, pairs, truth=(-120, -60, -10, 20, 70, 100)):
    random, held = Random(2), 0
    odds = {(a, b): pair_odds(score_of(truth[a] - truth[b])) for a, b in combinations(range(len(truth)), 2)}
    for _ in range(trials):
        matches = {sides: sample(random, odds[sides], pairs).mean for sides in odds}
        ratings = fit_ratings(len(truth), matches, None)
        held += sum(
            abs(rating.elo - true) <= rating.error for rating, true in zip(ratings, truth, strict=True)
        )
    return held / trials / len(truth)


def sprt_error_rates(trials, sprt):
    """How often it accepts H1 when H0 holds, and the other way round."""
    random, rates = Random(3), []
    for truth, wrong in ((sprt.elo0, "H1"), (sprt.elo1, "H0")):
        odds, errors = odds_with_normalized_elo(truth), 0
        for _ in range(trials):
            trial, counts = Trial(sprt), [0] * 5
            while not trial.verdict:
                counts[random.choices(range(5), odds)[0]] += 1
                trial.update(counts)
            errors += trial.verdict == wrong
        rates.append(errors / trials)
    return rates


def nonsense(rules, boards, seat):
    """An evaluator that knows nothing, and flatters the first seat."""
    return [0.6 + board.key % 1000 / 10_000 for board in boards]


def real_pairs(pairs, first, second, rules="standard"):
    """For each pair, the first engine's score, its luck by the net, and its luck by nonsense."""
    engines, rows = [create_engine(first), create_engine(second)], []
    for deal in range(pairs):
        games = []
        for seat in (1, 2):
            game = Game(deal, rules)
            for engine in engines:
                engine.new_game(2 * deal + seat)
            while not game.is_over:
                game.play(engines[game.position.turn != seat].choose(game.position))
            score = (seat in game.winners) / len(game.winners)
            games.append((score, luck_of(game)[seat - 1], luck_of(game, nonsense)[seat - 1]))
        rows.append(tuple(map(fmean, zip(*games, strict=True))))
    return rows


def mean_and_error(values):
    return fmean(values), Z95 * stdev(values) / sqrt(len(values))


def variance_ratio(scores, lucks):
    adjusted = Adjusted()
    for sample in zip(scores, lucks, strict=True):
        adjusted.add(*sample)
    return variance(scores) / adjusted.mean.variance


def adjusted_coverage(rows, trials, pairs):
    """How often the adjusted interval holds the truth, in matches drawn from real pairs."""
    random, held = Random(5), 0
    truth, mean_luck, _ = map(fmean, zip(*rows, strict=True))
    for _ in range(trials):
        adjusted = Adjusted()
        for score, luck, _ in random.choices(rows, k=pairs):
            adjusted.add(score, luck - mean_luck)
        held += abs(adjusted.mean.value - truth) <= adjusted.mean.error()
    return held / trials


def adjusted_sprt(rows, trials, sprt):
    """Error rates at each bound and mean pairs, with real pairs shifted so that the bound is true."""
    random, rates, lengths = Random(4), [], []
    spread = sqrt(2 * variance(score for score, *_ in rows))
    mean, mean_luck, _ = map(fmean, zip(*rows, strict=True))
    for truth, wrong in ((sprt.elo0, "H1"), (sprt.elo1, "H0")):
        shift, errors = 0.5 + truth / NORMALIZED_ELO * spread - mean, 0
        for _ in range(trials):
            trial, plain, adjusted = Trial(sprt), Samples(), Adjusted()
            while not trial.verdict:
                score, luck, _ = random.choice(rows)
                plain.counts[score] += 1
                adjusted.add(score + shift, luck - mean_luck)
                trial.update_adjusted(plain.mean, adjusted.mean)
            errors += trial.verdict == wrong
            lengths.append(trial.pairs)
        rates.append(errors / trials)
    return rates, fmean(lengths)


def check_luck():
    for first, second, pairs in (("book", "greedy", 1000), ("best:nodes=200", "level5", 1000)):
        rows = real_pairs(pairs, first, second)
        scores, by_net, by_nonsense = zip(*rows, strict=True)
        ratio = variance_ratio(scores, by_net)
        print(f"{first} against {second}, {pairs:,} pairs: the variance falls {ratio:.2f} times")
        for name, luck in (("the net", by_net), ("nonsense", by_nonsense)):
            print("  mean luck by {}: {:+.2%} ± {:.2%}".format(name, *mean_and_error(luck)))
    for pairs in (3, 10, 100):
        print(f"{pairs} pairs, 2,000 matches: the adjusted interval", adjusted_coverage(rows, 2000, pairs))
    print(
        "Adjusted SPRT [0, 50], 1,000 tests at each bound: errors, pairs",
        adjusted_sprt(rows, 1000, Sprt(0, 50)),
    )


if __name__ == "__main__" and sys.argv[1:] == ["luck"]:
    check_luck()
elif __name__ == "__main__":
    for pairs in (2, 3, 5, 10, 20, 30, 100, 1000):
        kinds = product((0.5, 0.58, 0.7, 0.85, 0.95), (0.5, 1.2))
        runs = [interval_coverage(4000, pairs, *kind) for kind in kinds if min(pair_odds(*kind)) >= 0]
        worst = [min(each) for each in zip(*runs, strict=True)]
        print(f"{pairs} pairs, 4,000 matches of each kind, the worst: score, Elo, nElo", worst)
        print("  an equal called stronger", max(false_superiority(4000, pairs, each) for each in (0.5, 1.2)))
    for pairs, truth in product((1, 2, 10, 100), ((-120, -60, -10, 20, 70, 100), (-300, 0, 300), (-20, 20))):
        print(f"{pairs} pairs a match, 1,000 round robins of {truth}", rating_coverage(1000, pairs, truth))
    for truth in (0, 50):
        print(f"500 matches stopped by SPRT [0, 50], at {truth}", stopped_coverage(500, Sprt(0, 50), truth))
    print("SPRT [0, 50], 1,000 tests at each bound: errors", sprt_error_rates(1000, Sprt(0, 50)))
