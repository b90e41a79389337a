"""Searched games as arrays, one row for each choice. docs/training.md lays them down."""

import io
from concurrent.futures import ThreadPoolExecutor
from math import inf
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from dsai.core.learning import batch
from dsai.engines.searchers import DEFAULT_MS, SearchEngine
from dsai.engines.spec import create_engine, runs_code
from dsai.engines.weights import net_name
from dsai.errors import InputError, quoted
from dsai.files import owning, shown, write_atomically
from dsai.game.cards import CARDS, MOVES
from dsai.game.rules import Rules
from dsai.training.games import Choice, SearchedGame, searched_game

FORMAT = 1
_TEMPERATURE = 0.01  # an action that is this much worse gets 1/e of the weight


def write_games(out: Path, spec: str, rules: Rules, games: int, seed: int, jobs: int) -> int:
    """Returns the number of positions. Raises InputError."""
    engine = None if runs_code(spec) else create_engine(spec)
    if not isinstance(engine, SearchEngine):
        raise InputError(f"{quoted(spec)} cannot say what a move is worth: use a search, such as best")
    settings = engine.settings
    net = settings.weights.net(net_name(rules)) if settings.weights else None
    seconds = inf if settings.nodes and not settings.ms else (settings.ms or DEFAULT_MS) / 1000

    def play(number: int) -> SearchedGame:
        random = Random(f"{seed} {number}")
        return searched_game(engine.make_search(), net, rules, random, settings.nodes or 2**60, seconds)

    with engine, owning(out):
        if out.exists():
            raise InputError(f"{shown(out)} exists already: choose another --out, or move it")
        pool = ThreadPoolExecutor(jobs)
        try:
            played = tqdm(pool.map(play, range(games)), total=games, unit="game", disable=None)
            tables = [_table(number, game) for number, game in enumerate(played) if game.choices]
        finally:
            pool.shutdown(cancel_futures=True)
        if not tables:
            raise InputError("nobody had a choice to make in these games: ask for more --games")
        arrays: dict[str, Any] = {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}
        content = io.BytesIO()
        np.savez_compressed(content, **arrays)
        write_atomically(out, content.getvalue())
    return len(arrays["game"])


def _table(number: int, game: SearchedGame) -> dict[str, NDArray[Any]]:
    rows = [_row(choice, game) | {"game": np.int32(number)} for choice in game.choices]
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def _row(choice: Choice, game: SearchedGame) -> dict[str, Any]:
    """An action is a plan's first move, and two plans may start alike."""
    wins, visits = choice.wins, choice.visits
    actions, seat = [plan[0] for plan in choice.plans], choice.board.turn
    values, policy = np.full(len(MOVES), np.nan, np.float32), np.zeros(len(MOVES), np.float32)
    np.fmax.at(values, actions, wins)
    # Visits go to whatever is in doubt, so they would make a poor policy by themselves.
    np.add.at(policy, actions, np.sqrt(visits + 1) * np.exp((wins - wins.max()) / _TEMPERATURE))
    cells = np.frombuffer(batch.observe(choice.board, seat), np.uint8)
    return {
        "format": np.uint8(FORMAT),
        "observation": cells.reshape(game.rules.players, batch.ROWS, len(CARDS)),
        "legal": np.isin(np.arange(len(MOVES)), choice.board.legal_moves()),
        "policy": policy / policy.sum(),
        "action_values": values,
        "value": wins.max(),
        "action": np.int16(actions[choice.played]),
        "result": np.float32((seat in game.winners) / len(game.winners)),
        "seat": np.uint8(seat + 1),
    }
