"""Ratings for a pool: the Bradley-Terry model, fitted to all matches at once."""

from collections.abc import Collection, Mapping
from math import log
from typing import NamedTuple

import numpy as np

from dsai.mean import Z95, Mean, student

_ELO = 400 / log(10)


class Rating(NamedTuple):
    elo: float
    error: float  # half the width of the 95% interval


def links_all(count: int, meetings: Collection[tuple[int, int]]) -> bool:
    """Whether a chain of matches leads from each engine to every other, as in a short Swiss it may not."""
    linked = {0}
    while others := {side for sides in meetings if linked.intersection(sides) for side in sides} - linked:
        linked |= others
    return len(linked) == count


def fit_ratings(
    count: int, matches: Mapping[tuple[int, int], Mean], anchor: int | None, z: float = Z95
) -> list[Rating]:
    """Rate engines 0 to `count` - 1 from the first one's score in each match.

    The matches must link them all. Ratings are counted from the anchor's, or else from their mean.
    """
    sides = np.zeros((len(matches), count))
    for row, (first, second) in enumerate(matches):
        sides[row, first], sides[row, second] = 1, -1
    played, means, squares = np.array(list(matches.values())).T
    # Each engine is given one more level pair, spread over its matches. That keeps every figure finite.
    prior = count / (2 * len(matches))
    pairs, points = played + prior, played * means + prior / 2

    strengths = np.zeros(count)
    for _ in range(200):
        expected = 1 / (1 + np.exp(-sides @ strengths))
        information = (sides.T * (pairs * expected * (1 - expected))) @ sides
        # The model cannot tell where zero is. The added constant pins the mean there.
        inverse = np.linalg.inv(information + 1)
        step = inverse @ sides.T @ (points - pairs * expected)
        largest = np.abs(step).max()
        strengths += step / max(1, largest)
        if largest < 1e-10:
            break

    # The errors use the scatter that the pairs showed, which is less than that of independent games.
    # As for a score, a lost pair and a won pair are added to it, here for each engine.
    noise = squares + played * (means - expected) ** 2 + prior * (expected**2 + (1 - expected) ** 2)
    freedom = max(2, int(played.sum()) - count + 3)
    origin = np.full(count, 1 / count) if anchor is None else np.eye(count)[anchor]
    shift = np.eye(count) - origin
    errors = student(z, freedom) * np.sqrt((shift @ inverse @ sides.T) ** 2 @ noise)
    return [Rating(float(r), float(e)) for r, e in zip(_ELO * shift @ strengths, _ELO * errors, strict=True)]
