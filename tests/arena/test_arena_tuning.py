import json
import sys

import pytest
from arena_helpers import faulty

from dsai.arena.tuning import Parameter, Tuned

SOURCE = """
import random, dsai
GREEDY = dsai.create_engine("greedy")

class Lazy:
    "The further its option is from 7, the more of its moves it passes up."
    ranges = {"zeal": (0, 20)}

    def __init__(self, zeal=19, name="nobody"):
        self.sloth = abs(zeal - 7) / 14

    def new_game(self, seed):
        self.random = random.Random(seed)

    def choose(self, position):
        lazy = self.random.random() < self.sloth and not position.forced_ace()
        return "end" if lazy else GREEDY.choose(position)
"""
LAZY = "py:lazy.py:Lazy"


@pytest.fixture(autouse=True)
def beside_the_engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("dsai.arena.play.games.luck_of", lambda game: [0, 0])  # the slowest part
    (tmp_path / "lazy.py").write_text(SOURCE)


def test_tuning_finds_the_best_value_proves_it_and_resumes(run_dsai):
    def tune(pairs, out, *more):
        return run_dsai("tune", LAZY, "--pairs", pairs, "--out", out, "--sprt=0,100", "--jobs=1", *more)

    whole = json.loads(tune(96, "a", "--seed=1", "--json").out)
    assert (whole["start"], whole["proved"]) == ({"zeal": 19}, True)
    assert 4 <= whole["options"]["zeal"] <= 10
    tune(32, "b", "--seed=1", "--proof-pairs=1")
    assert f"proved: play with --option zeal={whole['options']['zeal']}" in tune(96, "b").out
    with open("a/tuning.json") as a, open("b/tuning.json") as b:
        assert json.load(a) == json.load(b)
    assert "holds another tuning" in tune(96, "b", "zeal=1..19").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["greedy"], "only an exec: or py: engine"),
        ([LAZY, "zael"], "did you mean 'zeal'"),
        ([LAZY, "zeal=9..2"], "needs a range from low to high"),
        ([LAZY, "zeal=0..21"], "must be a whole number from 0 to 20"),
        ([LAZY, "zeal=0..9"], "needs a start from 0 to 9"),
        ([LAZY, "--rules=players=3"], "two players"),
        ([faulty("sound")], "declares no number with a range"),
    ],
)
def test_what_cannot_be_tuned_is_refused_at_once(arguments, message, run_dsai):
    code, _, err = run_dsai("tune", *arguments)
    assert (code, message in err) == (2, True), err


def test_a_forfeit_stops_the_tuning_and_names_the_values(run_dsai, tmp_path):
    (tmp_path / "lazy.py").write_text(SOURCE.replace("lazy = ", "lazy = 1 / 0 and "))
    code, _, err = run_dsai("tune", LAZY, "--jobs=1")
    assert code == 2 and "forfeited a game with zeal=" in err


def test_large_values_are_printed_in_full():
    tuned = Tuned([Parameter("hash", 1000000, 1, 2500000.5, False)], {"hash": 1161930.0}, 16, None)
    assert str(tuned).splitlines()[1].split() == ["hash", "1", "to", "2500000.5", "1000000", "1161930"]
