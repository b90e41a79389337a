import json
import shlex
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
TOURNAMENTS = HERE.parents[1] / "tournaments"
DSAI = [sys.executable, "-m", "dsai"]


def faulty(*arguments):
    """The spec of an outside engine with a fault."""
    return "exec:" + shlex.join([sys.executable, "-S", str(HERE / "faulty_engine.py"), *map(str, arguments)])


def games_in(folder):
    return [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_games(folder, count):
    path = folder / "games.jsonl"
    return path.exists() and path.read_bytes().count(b"\n") >= count
