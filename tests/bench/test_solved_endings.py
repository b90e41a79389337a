from dataclasses import replace

import pytest

from dsai import create_engine
from dsai.bench import endings


def test_endings_from_play_are_told_and_played_right_and_a_wrong_figure_shows():
    found = [each for each in endings.solved([600_016, 600_020], 5000) if len(set(each.values.values())) > 1]
    assert found
    for ending in found:
        assert set(endings.gaps(ending)) == {(0, True)}
        assert ending.loss(create_engine("best:nodes=5000")) == 0
    wrong = replace(found[0], values={move: win + 0.01 for move, win in found[0].values.items()})
    assert endings.gaps(wrong)[0] == (pytest.approx(0.01), True)
