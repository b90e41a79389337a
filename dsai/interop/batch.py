"""Thousands of games stepped in one call."""

from typing import NamedTuple, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsai._core.learning.batch import Tables
from dsai._core.rules.playouts import POLICIES
from dsai.arguments import whole_number
from dsai.errors import IllegalMoveError, InputError, quoted, unknown_name
from dsai.game.deals import check_deal
from dsai.game.position import Position
from dsai.game.rules import STANDARD, Rules, as_rules
from dsai.interop.encoding import ACTIONS, as_move, observation_shape, observe, reward

__all__ = ["Batch", "TimeStep", "observe"]

MAX_GAMES = 1 << 20


class TimeStep(NamedTuple):
    """A row for each game. The arrays are the caller's own: no later step writes to them."""

    observations: NDArray[np.uint8]  # as the player to move sees the game
    masks: NDArray[np.bool_]  # which actions are legal
    players: NDArray[np.uint8]  # who is to move, from 0
    deals: NDArray[np.uint64]
    rewards: NDArray[np.float32]  # a column for each player; 0 unless `finished`
    finished: NDArray[np.bool_]  # the action ended a game, and the first four arrays show the next


class Batch:
    """Games on the deals from `first_deal` on. One that ends gives way at once to the next deal.

    Raises InputError for bad rules, a bad deal number, or a size that is not 1 to 2^20.
    """

    def __init__(self, size: int, rules: Rules | str = STANDARD, first_deal: int = 0) -> None:
        self.size = whole_number("the size of a batch", size)
        if not 1 <= self.size <= MAX_GAMES:
            raise InputError(f"a batch holds 1 to {MAX_GAMES:,} games, not {quoted(size)}")
        self.rules = as_rules(rules)
        self._first_deal = check_deal(first_deal)
        self._deal_all()

    def reset(self) -> TimeStep:
        """Go back to the first deals."""
        self._deal_all()
        return self._time_step(np.zeros((self.size, self.rules.players), np.float32))

    def step(self, actions: ArrayLike) -> TimeStep:
        """Play one action in each game. Raises IllegalMoveError, and plays none, if any is not legal."""
        try:
            codes = np.asarray(actions)
        except ValueError:
            raise InputError(f"expected {self.size} whole numbers, not lists of them") from None
        if codes.shape != (self.size,) or codes.dtype.kind not in "iu":
            raise InputError(f"expected {self.size} whole numbers, not {codes.dtype} of shape {codes.shape}")
        try:
            shares = self._tables.step(codes.astype(np.int64).tobytes())
        except ValueError as error:
            (game,) = error.args
            code = codes[game]
            name = as_move(code) if 0 <= code < ACTIONS else "no move at all"
            raise IllegalMoveError(f"action {code} ({name}) is not legal in game {game}") from None
        return self._time_step(np.frombuffer(shares, np.float32).reshape(self.size, -1))

    def choose(self, engine: str) -> NDArray[np.int64]:
        """The action that `random`, `greedy` or `book` takes in each game. Raises InputError."""
        if not isinstance(engine, str) or engine not in POLICIES:
            raise unknown_name("batch engine", str(engine), POLICIES)
        return np.frombuffer(self._tables.choose(POLICIES[engine]), np.int64)

    def position(self, game: SupportsIndex) -> Position:
        """One game, counting from 0, for any other engine or for a hint. Raises InputError."""
        game = whole_number("a game of a batch", game)
        if not 0 <= game < self.size:
            raise InputError(f"there is no game {quoted(game)} in a batch of {self.size}")
        return Position(self.rules, self._tables.board(game))

    def __reduce__(self) -> NoReturn:
        """Without this, `copy.copy` would give a second handle on the same games."""
        raise TypeError("a Batch cannot be copied or pickled: make a new one where it is needed")

    def _deal_all(self) -> None:
        self._tables = Tables(self.size, self.rules._core, self._first_deal)

    def _time_step(self, shares: NDArray[np.float32]) -> TimeStep:
        observations, masks, players, deals = self._tables.look()
        finished = np.asarray(shares.any(axis=1))
        shares[finished] = reward(shares[finished], self.rules.players)
        return TimeStep(
            np.frombuffer(observations, np.uint8).reshape(self.size, *observation_shape(self.rules)),
            np.frombuffer(masks, np.bool_).reshape(self.size, ACTIONS),
            np.frombuffer(players, np.uint8),
            np.frombuffer(deals, np.uint64),
            shares,
            finished,
        )
