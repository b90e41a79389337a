"""The speeds of other programs, measured in the same run as ours."""

import os
import re
import shutil
import subprocess
import tempfile
from importlib.util import find_spec

from dsai.bench.speed import Stopwatch, rate, search_rate
from dsai.engines.base import Limits
from dsai.game.position import Position

_GNUBG_RATE = 120_000  # about what it makes; this only sets the length of its run
_GNUBG_ROUND = 1024  # evaluations in a round of its `calibrate`


class MissingPeerError(Exception):
    """Says why a peer could not be measured."""


def need_openspiel() -> None:
    if find_spec("pyspiel") is None:
        raise MissingPeerError("OpenSpiel is not installed: pip install 'dsai[openspiel]'")


def klondike_moves_per_s(seconds: float) -> float:
    need_openspiel()
    import pyspiel

    game, bots = pyspiel.load_game("solitaire"), [pyspiel.make_uniform_random_bot(0, 1)]

    def play(seed: int, watch: Stopwatch) -> int:
        with watch:
            state = game.new_initial_state()
            pyspiel.evaluate_bots(state, bots, seed)
        return sum(event.player == 0 for event in state.full_history())

    return rate(play, seconds)


def openspiel_sims_per_s(seconds: float) -> float:
    need_openspiel()
    from dsai.interop.openspiel_mcts import OpenSpielMcts

    engine = OpenSpielMcts()

    def search(position: Position, limits: Limits) -> int:
        engine.choose(position, limits)
        return engine.simulations

    return search_rate(search, seconds)


def find_gnubg() -> str | None:
    return shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")  # often not on Debian's path


def gnubg_evals_per_s(seconds: float) -> float:
    if (program := find_gnubg()) is None:
        raise MissingPeerError("GNU Backgammon is not installed: apt install gnubg")
    rounds = max(1, round(seconds * _GNUBG_RATE / _GNUBG_ROUND))
    with tempfile.TemporaryDirectory() as home:  # it makes a folder of settings wherever HOME is
        try:
            output = subprocess.run(
                [program, "--tty", "--quiet", "--no-rc"],
                input=f"set threads 1\ncalibrate {rounds}\n".encode(),
                capture_output=True,
                env=os.environ | {"HOME": home, "LC_ALL": "C", "LANGUAGE": "C"},
                timeout=30 + 20 * seconds,
            ).stdout
        except (OSError, subprocess.TimeoutExpired) as error:
            raise MissingPeerError(f"GNU Backgammon did not run: {error}") from None
    if not (found := re.search(rb"Calibration result: ([1-9]\d*)", output)):
        raise MissingPeerError("GNU Backgammon gave no figure for `calibrate`")
    return float(found[1])
