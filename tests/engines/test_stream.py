"""Analysis as a stream."""

import subprocess
import sys
import threading
from itertools import islice, pairwise

import pytest
from engines.test_endings import WIN_IN_ONE

from dsai import Game, InputError, Limits, Position, create_engine

OPENING = Game(13).position
SLOW_TO_SETTLE = """rules standard; turn 2; idle 0; foundations 3C AC 7H AH 5S; player 1; played AC 3C AH \
2H 4H AS 2S 3S 4S 5S; columns KD QS JH TC 9D 8S 7D 6C 5D 4C 3D 2C / KH QC JD TS 9H 8C \
7H / KC QH JS TH / 9C / KS QD JC TD 9S 8D 7C 6D 5C 4D / 8H 7S / ??x5 3H; waste -; \
stock -; player 2; played AC 2C AH 3H 5H 6H 7H; columns KD QS JD / ?? 6S 5D 4C / ??x2 \
9C 8H 7S / ?? 7C / ??x4 KS QH JC TD 9S / ??x5 KH / ??x3 9H 8S; waste 8D 4D JS; stock \
6C 3D 7D 3C 9D QD 2H 5S"""


@pytest.mark.parametrize("spec", ["best", "best:threads=2", "mcts", "expectimax"])
def test_each_step_knows_more_and_the_last_meets_the_limit(spec):
    with create_engine(spec) as engine:
        stream = engine.analysis(OPENING, Limits(nodes=20_000))
        steps = list(stream)
    assert len(steps) > 3
    assert all(a.nodes < b.nodes and a.seconds < b.seconds for a, b in pairwise(steps))
    assert 19_900 < steps[-1].nodes < 21_000
    assert stream.latest is steps[-1]


def test_a_stream_repeats_exactly():
    first, second = (
        [step.candidates for step in islice(create_engine("best").analysis(OPENING), 5)] for _ in range(2)
    )
    assert first == second


@pytest.mark.parametrize(
    ("spec", "position"),
    [("best", Position.parse(WIN_IN_ONE)), ("level5", OPENING), ("best:nodes=5", OPENING)],
)
def test_it_ends_by_itself_where_there_is_no_more_to_learn(spec, position):
    assert len(list(create_engine(spec).analysis(position))) == 1


def test_it_ends_at_a_limit_of_time():
    *_, last = create_engine("best").analysis(OPENING, Limits(ms=20))
    assert last.seconds >= 0.019


@pytest.mark.parametrize("spec", ["best", "mcts"])
def test_another_thread_stops_it_and_the_engine_still_works(spec):
    engine = create_engine(spec)
    with engine.analysis(OPENING) as stream:
        threading.Timer(0.05, stream.stop).start()
        steps = list(stream)
    assert steps[-1] is stream.latest
    assert engine.analyse(OPENING, Limits(nodes=200)).nodes >= 200


def test_a_late_stop_leaves_the_engines_next_search_alone(monkeypatch):
    engine = create_engine("best")
    next(stream := engine.analysis(OPENING))
    monkeypatch.setattr(engine, "stop", lambda: pytest.fail("no search of the stream's was running"))
    stream.stop()


def test_one_that_is_stopped_at_once_still_has_an_answer():
    stream = create_engine("best").analysis(OPENING)
    stream.stop()
    assert len(list(stream)) == 1


def test_bad_input_is_refused_before_the_first_step():
    with pytest.raises(InputError, match="Position"):
        create_engine("best").analysis("turn 1")


def test_best_builds_on_its_steps_and_keeps_them_short():
    steps = list(create_engine("best").analysis(OPENING, Limits(nodes=130_000)))
    assert max(b.nodes - a.nodes for a, b in pairwise(steps)) < 31_000
    assert steps[-1].candidates[0].error < 0.75 * steps[0].candidates[0].error


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_full_graph_keeps_what_it_has_learned_within_its_memory():
    script = f"""
import re, dsai
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
engine, position = dsai.create_engine("best"), dsai.Position.parse({SLOW_TO_SETTLE!r})
dsai.create_engine("level5").analyse(position)
before = peak()
for step in engine.analysis(position, dsai.Limits(nodes=1_500_000)):
    print(step.candidates[0].win, step.candidates[0].error)
print(peak() - before)
"""
    *lines, grown = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    wins, errors = zip(*(map(float, line.split()) for line in lines[-25:]), strict=True)
    assert min(wins) > 0.95 and wins[-1] > 0.99  # a short search sees 78%
    assert all(later < earlier + 0.001 for earlier, later in pairwise(errors))
    assert errors[-1] < 0.7 * errors[0]
    assert 40_000 < int(grown) < 61_440  # kB: the graph did fill up
