import os
from concurrent.futures import ThreadPoolExecutor
from pkgutil import resolve_name

import psutil
import pytest
from arena_helpers import games_in, wait_until
from extras import need

from dsai.arena.runner import run_match
from dsai.engines.spec import create_engine
from dsai.errors import InputError


def test_a_cluster_plays_the_same_games_though_a_worker_is_killed(tmp_path):
    distributed = need("distributed")

    class Stuck:
        """Greedy, except that the first of them to be asked leaves its process id and waits to be killed."""

        def choose(self, position):
            import time

            if not (tmp_path / "victim").is_symlink():
                try:
                    (tmp_path / "victim").symlink_to(str(os.getpid()))
                    time.sleep(100)
                except FileExistsError:
                    pass
            return create_engine("greedy").choose(position)

    settings = {"pairs": 8, "seed": 1, "luck": True}
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with ThreadPoolExecutor() as threads, cluster:
        entrant, address = {"spec": Stuck, "name": "greedy"}, cluster.scheduler_address
        run = threads.submit(run_match, entrant, "book", out=tmp_path / "a", scheduler=address, **settings)
        wait_until(lambda: (tmp_path / "victim").is_symlink() or run.done())
        assert not run.done(), run.result()
        psutil.Process(int(os.readlink(tmp_path / "victim"))).kill()
        assert run.result(90).games == 16
    run_match("greedy", "book", out=tmp_path / "b", **settings)
    assert games_in(tmp_path / "a") == games_in(tmp_path / "b")


@pytest.mark.parametrize(
    ("workers", "name", "value", "message"),
    [
        (0, "dsai.arena.workers.cluster.WORKER_WAIT_SECONDS", 0, "has no workers"),
        (
            1,
            "dsai.arena.workers.cluster._ASK_VERSION",
            (resolve_name, "no_dsai:VERSION"),
            "the scheduler has no dsai",
        ),
        (1, "dsai.arena.workers.cluster.VERSION", "9", "install dsai 9 there"),
    ],
)
def test_a_cluster_that_cannot_play_is_named(workers, name, value, message, monkeypatch):
    distributed = need("distributed")
    monkeypatch.setattr(name, value)
    monkeypatch.setattr("dsai.arena.workers.cluster._LOOK_SECONDS", 0.01)
    local = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=workers, **local) as cluster,
        pytest.raises(InputError, match=message),
    ):
        run_match("greedy", "book", scheduler=cluster.scheduler_address)
