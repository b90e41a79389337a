import numpy as np
import pytest
import soak

from dsai.game.rules import STANDARD, Rules
from dsai.interop.batch import Batch


def test_the_soak_covers_every_set_of_rules():
    assert len(set(soak.all_rules())) == 2 * 10 * 2 * sum(2 * (2 + players) + 1 + 1 for players in (2, 3, 4))


def test_a_short_soak_passes():
    variants = [Rules.parse(text) for text in ("players=4,draw=3", "mode=race", "mode=one-deck,passes=2")]
    assert len(soak.soak(30, variants)) == 3


def moved(source, target):
    def damage(part):
        card = np.flatnonzero(part[source])[-1]
        part[source, card], part[target, card] = 0, 1

    return damage


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda part: part[0].fill(0), "lost"),
        (lambda part: part[12, :1].fill(3), "unknown places"),
        (lambda part: part[12, 10:11].fill(1), "score"),
        (moved(0, 1), "run is broken"),
    ],
)
def test_the_invariants_can_fail(damage, complaint):
    observations = Batch(1, first_deal=7).reset().observations
    soak.check_tables(observations, STANDARD)
    damage(observations[0, 0])
    with pytest.raises(AssertionError, match=complaint):
        soak.check_tables(observations, STANDARD)
