"""The portable copies of the hot functions give the same numbers as the vector ones."""

import shutil
import subprocess
from pathlib import Path

import pytest
from game.sampling import SOME_RULES, some_positions

from dsai import create_engine
from dsai._core.learning.fitting import Learner
from dsai._core.machine import processor
from dsai.engines.estimates import estimate
from dsai.training.model import Model, zeros

pytestmark = pytest.mark.skipif(len(processor.PATHS) < 2, reason="this processor has only the portable path")


def on_each_path(work):
    answers = []
    try:
        for path in processor.PATHS:
            processor.choose_path(path)
            answers.append(work())
    finally:
        processor.choose_path(processor.PATHS[0])
    return answers


@pytest.mark.parametrize(
    "spec", ["best:nodes=200", "mcts:eval=playout,nodes=20", "mcts:eval=random,nodes=20"]
)
def test_in_the_net_and_the_searches(spec):
    positions = [position for rules in SOME_RULES for position in some_positions(rules, every=40)]

    def search():
        engine = create_engine(spec)  # a new one, which remembers no values
        return [(estimate(position, 1), engine.analyse(position).candidates) for position in positions]

    *vectors, portable = on_each_path(search)
    assert all(vector == portable for vector in vectors)


def test_in_training():
    def learn():
        learner, gradient = Learner(1), zeros()
        learner.adopt(Model.random(1).values)
        learner.learn([(rules.core, "self") for rules in SOME_RULES], learner.net, gradient)
        return gradient

    *vectors, portable = on_each_path(learn)
    assert portable.any()
    assert all((vector == portable).all() for vector in vectors)


@pytest.mark.skipif(
    not (shutil.which("aarch64-linux-gnu-gcc") and shutil.which("qemu-aarch64")),
    reason="needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user",
)
def test_on_arm(tmp_path):
    source, core = Path(__file__).with_name("same_numbers.c"), Path(__file__).parents[2] / "ext/dsai/_core"
    program = tmp_path / "same_numbers"
    subprocess.run(
        ["aarch64-linux-gnu-gcc", "-O2", "-static", f"-I{core}", source, "-o", program], check=True
    )
    assert subprocess.check_output(["qemu-aarch64", program], text=True) == "the same\n"
