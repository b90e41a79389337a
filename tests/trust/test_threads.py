"""The core runs without the GIL, so state that two searches shared would show here."""

from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from threading import Barrier

import pytest

from dsai.bench.speed import positions
from dsai.engines.base import Limits
from dsai.engines.spec import create_engine

SEARCHES = {"expectimax": 5000, "mcts": 1000, "mcts:eval=playout": 100, "best": 5000}
THREADS = 3


def analyses(engine, nodes):
    return [engine.analyse(position, Limits(nodes=nodes)).candidates for position in positions()]


def at_once(work):
    start = Barrier(THREADS)

    def run(_):
        start.wait()
        return work()

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


def seeded(spec):
    return create_engine(f"{spec}{',' if ':' in spec else ':'}seed=3,threads=1")


@pytest.mark.parametrize(("spec", "nodes"), SEARCHES.items())
def test_engines_in_several_threads_answer_as_they_do_alone(spec, nodes):
    alone = analyses(seeded(spec), nodes)
    assert at_once(lambda: analyses(seeded(spec), nodes)) == [alone] * THREADS


@pytest.mark.parametrize("spec", SEARCHES)
def test_a_busy_engine_refuses_a_second_search(spec):
    engine, position = seeded(spec), positions()[0]
    with ThreadPoolExecutor(2) as pool:
        searches = [pool.submit(engine.analyse, position, Limits(ms=10**6)) for _ in range(2)]
        ended, going_on = wait(searches, timeout=60, return_when=FIRST_COMPLETED)
        while wait(searches, timeout=0.001).not_done:
            engine.stop()
    (refused,), (running,) = ended, going_on
    assert "one search at a time" in str(refused.exception())
    assert running.result().candidates[0].move in position.legal_moves()
