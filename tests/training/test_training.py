import csv
import json
import subprocess
import sys

import numpy as np
import pytest

from dsai import Game, Rules, create_engine
from dsai._core.learning.fitting import Learner
from dsai.engines.weights import NETS, Weights
from dsai.training.checkpoint import Checkpoint
from dsai.training.model import Model, zeros


def test_training_makes_weights_that_play_and_one_thread_repeats(run_dsai, tmp_path):
    for name in "ab":
        assert run_dsai("train", "--out", tmp_path / name, "--games", 40, "--jobs", 1).code == 0
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    weights = Weights(tmp_path / "a")
    assert (weights.names, weights.command) == (list(NETS), "dsai train --games 40 --seed 1")
    position = Game(13, "mode=race").position
    assert create_engine(f"best:weights={tmp_path / 'a'},nodes=50").choose(position) in position.legal_moves()
    curve = list(csv.DictReader((tmp_path / "a.curve.csv").read_text().splitlines()))
    assert {point["net"] for point in curve} == set(NETS)


def test_self_play_learns():
    model, learner, gradient, rules = Model.random(1), Learner(1), zeros(), Rules().core
    learner.adopt(model.values)
    before = learner.score(rules, "greedy", 300)
    for step in range(80):
        learner.learn([(rules, "self")] * 12, learner.net, gradient)
        model.step(gradient, 2e-3, step)
        learner.adopt(model.values)
    assert learner.score(rules, "greedy", 300) > before + 0.1


def test_a_checkpoint_holds_all_that_the_next_step_needs(tmp_path):
    model, random = Model.random(1), np.random.default_rng(1)
    for step in range(3):
        model.step(random.standard_normal(model.values.size, np.float32), 1e-3, step)
    Checkpoint({}, {"net": model}, {"net": 0}).save(tmp_path / "c")
    loaded = Checkpoint.load(tmp_path / "c").models["net"]
    for each in (model, loaded):
        each.step(np.linspace(-1, 1, model.values.size, dtype=np.float32), 1e-3, 0)
    assert np.allclose(loaded.values, model.values, atol=1e-6)


def test_a_killed_run_resumes(run_dsai, tmp_path):
    out, checkpoint = tmp_path / "w", tmp_path / "w.checkpoint"
    script = """
import os
from dsai.cli import main
from dsai.training import trainer

def save_and_die(checkpoint, path, save=trainer.Checkpoint.save):
    save(checkpoint, path)
    if checkpoint.curve:
        os._exit(9)  # as a kill does, this skips all cleaning up

trainer.SAVE_SECONDS, trainer.Checkpoint.save = -1, save_and_die
main()
"""
    arguments = ["train", "--out", str(out), "--games", "640", "--jobs", "1"]
    assert subprocess.call([sys.executable, "-c", script, *arguments], stdout=subprocess.DEVNULL) == 9
    killed = Checkpoint.load(checkpoint)
    assert 0 < killed.games["two-player"] < 640

    other = run_dsai("train", "--out", out, "--games", 999)
    assert (other.code, "--games 640" in other.err) == (2, True)
    assert run_dsai(*arguments).code == 0
    finished = Checkpoint.load(checkpoint)
    assert finished.games["two-player"] == 640
    assert finished.curve[: len(killed.curve)] == killed.curve


def test_a_file_that_is_there_is_not_overwritten(run_dsai, tmp_path):
    (tmp_path / "w").write_text("precious")
    outcome = run_dsai("train", "--out", tmp_path / "w", "--games", 1)
    assert (outcome.code, (tmp_path / "w").read_text()) == (2, "precious")


@pytest.mark.parametrize("kind", ["empty", "text", "torn", "newer"])
def test_a_damaged_checkpoint_gets_a_clear_message(run_dsai, tmp_path, kind):
    path = tmp_path / "w.checkpoint"
    with path.open("wb") as file:
        np.savez(file, notes=json.dumps({"format": 3}))
    path.write_bytes(
        {"empty": b"", "text": b"hello", "torn": path.read_bytes()[:99], "newer": path.read_bytes()}[kind]
    )
    outcome = run_dsai("train", "--out", tmp_path / "w", "--games", 1)
    assert (outcome.code, ("a newer dsai" if kind == "newer" else "is damaged") in outcome.err) == (2, True)
