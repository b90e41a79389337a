"""Rollouts. `python tests/engines/test_rollout.py` checks their intervals at length."""

import json
import pickle
from itertools import islice
from random import Random
from statistics import fmean, pvariance

import pytest

import dsai
from dsai import Game, InputError, Rollout, Rules
from dsai.arena.plan.openings import late_positions

LATE = next(p for p in late_positions(Rules(), 5, 1) if len({plan[0] for plan in p.plans()}) > 2)


def coverage(trials, runs, length):
    """How often a move's interval and a gap's hold the truth, in rollouts drawn from these trials."""
    random, truth = Random(1), [fmean(results) for results in zip(*trials, strict=True)]
    wins, gaps, moves = [], [], Game(13).position.legal_moves()[: len(truth)]
    true = dict(zip(moves, truth, strict=True))
    for _ in range(runs):
        work = Rollout(Game(13).position, moves, length=length)
        while not work.is_over:
            work.add(random.choice(trials))
        first, *others = work.moves
        wins += [abs(each.win - true[each.move]) <= each.error for each in work.moves]
        gaps += [
            abs(each.behind - true[first.move] + true[each.move]) <= each.behind_error for each in others
        ]
    return round(fmean(wins), 3), round(fmean(gaps), 3)


@pytest.mark.parametrize("length", [2, 10, 100])
@pytest.mark.parametrize("swing", [0.02, 0.5], ids=["rare", "common"])
def test_intervals_hold_among_equal_moves_that_differ_in_some_games(swing, length):
    random = Random(2)
    trials = [[float(won != (random.random() < swing)) for _ in range(3)] for won in [0, 1] * 2000]
    assert min(coverage(trials, 200, length)) > 0.93


def test_it_stops_once_it_is_decided():
    work = Rollout(LATE)
    while not work.is_over:
        work.add((0.2, 0.9, 0.5))
    assert (work.games, work.is_decided, work.moves[0].move) == (100, True, work.choices[1])
    assert [each.behind for each in work.moves] == pytest.approx([0, 0.4, 0.7])
    assert f"{work.choices[1]} is the best" in str(work)


def test_it_is_the_same_in_small_steps_in_two_parts_and_on_two_cores():
    whole = dsai.rollout(LATE, games=6, seed=3).to_dict()
    stepped = Rollout(LATE, seed=3, length=6)
    stepped.advance(0)
    assert stepped.games == 0
    while not stepped.is_over:
        stepped.advance(0)
    part = pickle.loads(pickle.dumps(dsai.rollout(LATE, games=2, seed=3)))
    assert stepped.to_dict() == dsai.rollout(part, games=6, jobs=2).to_dict() == whole
    assert dsai.rollout(str(LATE), games=6, seed=4).to_dict()["moves"] != whole["moves"]


def test_taking_the_luck_out_steadies_the_result_and_does_not_move_it(monkeypatch):
    work = Rollout(LATE, ["end"])
    steadied = [work.play(number)[0] for number in range(60)]
    monkeypatch.setattr("dsai.engines.rollout.luck_of", lambda game: [0, 0])
    plain = [work.play(number)[0] for number in range(60)]
    assert set(plain) <= {0, 0.5, 1} and pvariance(steadied) < 0.8 * pvariance(plain)
    assert fmean(steadied) == pytest.approx(fmean(plain), abs=0.1)


@pytest.mark.parametrize("rules", ["mode=race", "mode=one-deck", "players=3,turned=plays,draw=3"])
def test_any_engine_plays_under_any_rules(rules):
    class Mine:
        def choose(self, position):
            return position.plans()[0][0]

    position = next(islice(late_positions(Rules.parse(rules), 16, 1), 1))
    work = dsai.rollout(position, position.legal_moves()[:2], games=2, engine=Mine)
    assert work.games == 2 and "if Mine plays on" in str(work)


def test_the_command_resumes_from_its_file_and_refuses_another(run_dsai, tmp_path):
    command = ["rollout", "-", "--json", "--jobs=1", "--engine=greedy"]
    whole = json.loads(run_dsai(*command, "--games=5", typed=str(LATE)).out)
    assert set(whole["moves"][0]) == {"move", "win", "error", "behind", "behind_error"}
    for games in (2, 5, 3):
        _, out, _ = run_dsai(*command, f"--games={games}", "--out", tmp_path / "r", typed=str(LATE))
    assert json.loads(out) == whole
    (tmp_path / "notes").write_text("mine")
    for name, message in (("r", "differs in its seed"), ("notes", "is damaged")):
        before = (tmp_path / name).read_text()
        assert message in run_dsai(*command, "--seed=1", "--out", tmp_path / name, typed=str(LATE)).err
        assert (tmp_path / name).read_text() == before


def test_ctrl_c_prints_the_answer_so_far(run_dsai, monkeypatch):
    def play(self, number):
        if number > 3:
            raise KeyboardInterrupt
        return (0.5,)

    monkeypatch.setattr(Rollout, "play", play)
    code, out, err = run_dsai("rollout", "-", "--move=e", "--jobs=1", typed=str(LATE))
    assert (code, "after 4 games" in out, "Stopped" in err) == (0, True, True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"games": 10**9}, "games must be a whole number from 1 to 1,000,000"),
        ({"moves": ["done"]}, "race"),
        ({"moves": 3}, "a list of moves"),
        ({"engine": "bets"}, "did you mean 'best'"),
        ({"seed": -1}, "seed must be"),
        ({"position": Game(1)}, "expected a Position"),
    ],
)
def test_a_bad_request_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        dsai.rollout(**{"position": LATE} | settings)


if __name__ == "__main__":
    for unseen in (30, 16, 6):
        open_ones = late_positions(Rules(), unseen, 2)
        work = Rollout(next(p for p in open_ones if len({plan[0] for plan in p.plans()}) > 2))
        trials = [work.play(number) for number in range(1000)]
        level = [[x - fmean(results) + 0.5 for x in results] for results in zip(*trials, strict=True)]
        for name, drawn in (("as played", trials), ("made equal", list(zip(*level, strict=True)))):
            found = {
                length: coverage(drawn, 1000 if length else 200, length) for length in (3, 30, 300, None)
            }
            print(f"{unseen} cards unseen, {name}: win and gap, by length", found, flush=True)
