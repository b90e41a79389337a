"""Going on from earlier weights and checkpoints, learning from search, and `dsai selfplay`."""

import json
import lzma
from pathlib import Path

import numpy as np
import pytest

from dsai import Game, create_engine
from dsai._core.search import base
from dsai.engines.weights import NETS, Weights, shipped_weights
from dsai.files import owning
from dsai.training import trainer
from dsai.training.checkpoint import Checkpoint
from dsai.training.model import Model

SAMPLES = Path(__file__).with_name("samples")  # written by release 0.1.0, with the values that it gave


def assert_gives_the_released_values(net):
    game, greedy = Game(7), create_engine("greedy")
    while not game.is_over:
        game.play(greedy.choose(game.position))
    for moves, values in json.loads((SAMPLES / "values-1.json").read_text()).items():
        assert base.estimate(net, game.history[int(moves)].position.board, 0) == pytest.approx(values, 1e-6)


def test_released_weights_give_the_values_that_they_gave():
    net = Weights(SAMPLES / "weights-1").net("two-player")
    assert_gives_the_released_values(net)
    assert_gives_the_released_values(Model.from_net(net, 1).net())


def test_a_released_checkpoint_resumes(run_dsai, tmp_path, monkeypatch):
    path = tmp_path / "w.checkpoint"
    path.write_bytes(lzma.decompress((SAMPLES / "checkpoint-1.xz").read_bytes()))
    assert_gives_the_released_values(Checkpoint.load(path).models["two-player"].net())
    monkeypatch.setattr(trainer, "COURSES", trainer.COURSES[:1])
    assert run_dsai("train", "--out", tmp_path / "w", "--games", 128, "--jobs", 1).code == 0
    assert Checkpoint.load(path).games["two-player"] == 128


def test_one_net_goes_on_from_a_file_and_the_others_are_kept(run_dsai, tmp_path):
    options = ["--from", "shipped", "--net", "one-deck", "--games", 8, "--rate", 0.05]
    assert run_dsai("train", "--out", tmp_path / "w", *options).code == 0
    new, old = Weights(tmp_path / "w"), shipped_weights()
    assert [name for name in NETS if new.net(name).pack() != old.net(name).pack()] == ["one-deck"]
    assert new.command.startswith(f"{old.command}; dsai train --games 8 --seed 1 --net one-deck --rate")


def test_a_released_run_that_learned_from_search_resumes_without_it(run_dsai, tmp_path):
    plan = {"games": 64, "seed": 1, "net": "one-deck", "nodes": 10}
    Checkpoint(plan, {"one-deck": Model.random(1)}, {"one-deck": 4}).save(tmp_path / "w.checkpoint")
    assert run_dsai("train", "--out", tmp_path / "w", "--games", 64, "--net", "one-deck").code == 0
    assert Checkpoint.load(tmp_path / "w.checkpoint").games == {"one-deck": 64}


def test_selfplay_passes_over_games_without_a_choice(run_dsai, tmp_path):
    options = ["--rules", "mode=one-deck", "--games", 100, "--engine", "best:nodes=5", "--jobs", 1]
    assert run_dsai("selfplay", "--out", tmp_path / "a.npz", *options).code == 0
    with np.load(tmp_path / "a.npz") as arrays:
        assert 50 < len(set(arrays["game"])) < 100


def test_a_second_run_on_one_file_is_refused(run_dsai, tmp_path):
    with owning(tmp_path / "w"):
        outcome = run_dsai("train", "--out", tmp_path / "w", "--games", 1)
    assert (outcome.code, "another dsai is writing it" in outcome.err) == (2, True)


def test_the_name_of_the_file_is_printed_safely(run_dsai, tmp_path):
    outcome = run_dsai("train", "--out", tmp_path / "w\x1b[31m", "--games", 1, "--net", "one-deck")
    assert (outcome.code, "\x1b" in outcome.out) == (0, False)


def test_selfplay_writes_arrays_of_one_length_that_repeat(run_dsai, tmp_path):
    for name, jobs in (("a.npz", 1), ("b.npz", 2)):
        options = ["--games", 2, "--engine", "best:nodes=30", "--jobs", jobs]
        assert run_dsai("selfplay", "--out", tmp_path / name, *options).code == 0
    with np.load(tmp_path / "a.npz") as first, np.load(tmp_path / "b.npz") as second:
        data = dict(first)
        np.testing.assert_equal(data, dict(second))
    (rows,) = {len(array) for array in data.values()}
    assert data["policy"].shape == (rows, 418)
    assert data["policy"].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert not data["policy"][~data["legal"]].any()
    assert data["legal"][np.arange(rows), data["action"]].all()
    assert (np.nanmax(data["action_values"], axis=1) == data["value"]).all()
    assert (set(data["game"]), set(data["format"])) == ({0, 1}, {1})
    last = np.flatnonzero(data["game"] == 0)[-1]
    assert data["value"][last] == pytest.approx(data["result"][last], abs=0.1)


@pytest.mark.parametrize(("engine", "message"), [("greedy", "cannot say"), ("best", "exists already")])
def test_selfplay_refuses_what_it_cannot_do(run_dsai, tmp_path, engine, message):
    (tmp_path / "a.npz").write_text("precious")
    outcome = run_dsai("selfplay", "--out", tmp_path / "a.npz", "--engine", engine)
    assert (outcome.code, message in outcome.err, (tmp_path / "a.npz").read_text()) == (2, True, "precious")
