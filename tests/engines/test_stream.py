"""Analysis as a stream."""

import threading
from itertools import islice, pairwise

import pytest
from engines.test_endings import WIN_IN_ONE

from dsai import Game, InputError, Limits, Position, create_engine

OPENING = Game(13).position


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


def test_one_that_is_stopped_at_once_still_has_an_answer():
    stream = create_engine("best").analysis(OPENING)
    stream.stop()
    assert len(list(stream)) == 1


def test_bad_input_is_refused_before_the_first_step():
    with pytest.raises(InputError, match="Position"):
        create_engine("best").analysis("turn 1")
