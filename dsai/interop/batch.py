"""Thousands of games stepped in one call."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsai.arguments import expect, whole_number
from dsai.core import POLICIES, Board
from dsai.core.learning import batch
from dsai.engines.base import NO_LIMITS, Engine, check_request
from dsai.engines.estimates import wins
from dsai.engines.spec import engine_of
from dsai.errors import IllegalMoveError, InputError, quoted
from dsai.game.deals import check_deal
from dsai.game.position import Position, check_position
from dsai.game.rules import STANDARD, Rules, as_rules
from dsai.interop.encoding import ACTIONS, as_move, observation_shape, observe, reward, sensible_actions

__all__ = ["Batch", "TimeStep", "evaluate", "observe", "sensible_actions"]

MAX_GAMES = 1 << 20


class TimeStep(NamedTuple):
    """A row for each game. The arrays are the caller's own: no later step writes to them."""

    observations: NDArray[np.uint8]  # as the player to move sees the game
    masks: NDArray[np.bool_]  # which actions are legal, or in a `sensible` batch sensible
    players: NDArray[np.uint8]  # who is to move, from 0
    deals: NDArray[np.uint64]
    rewards: NDArray[np.float32]  # a column for each player; 0 unless `finished`
    finished: NDArray[np.bool_]  # the action ended a game, and the first four arrays show the next


class Batch:
    """Games on the deals from `first_deal` on. One that ends gives way at once to the next deal.

    With an `opponent`, which is any engine, the caller acts only for `player`. With `sensible`, the masks
    leave out moves that only shift cards. With `starts`, each game begins at one of those positions, on
    cards sampled by its deal number. Raises InputError.
    """

    def __init__(
        self,
        size: int,
        rules: Rules | str = STANDARD,
        first_deal: int = 0,
        *,
        opponent: object = None,
        player: int = 0,
        sensible: bool = False,
        starts: Iterable[Position] | None = None,
    ) -> None:
        self.size = whole_number("the size of a batch", size)
        if not 1 <= self.size <= MAX_GAMES:
            raise InputError(f"a batch holds 1 to {MAX_GAMES:,} games, not {quoted(size)}")
        self._starts = [] if starts is None else _of_one_rules(starts)
        self.rules = self._starts[0].rules if self._starts else as_rules(rules)
        if as_rules(rules) not in (STANDARD, self.rules):
            raise InputError(f"the starts have other rules than the batch: {self.rules}")
        self._first_deal = check_deal(first_deal)
        self._player, self._sensible = whole_number("the player", player), bool(sensible)
        if not 0 <= self._player < self.rules.players:
            raise InputError(f"the player is 0 to {self.rules.players - 1}, not {quoted(player)}")
        for start in self._starts:
            check_request(start, NO_LIMITS)
            if opponent is not None and start.turn != self._player + 1:
                raise InputError(f"against an opponent, player {self._player} must be to move in each start")
        self._engines: dict[str, Engine] = {}  # by spec
        self._opponent = None if opponent is None else self._chooser(opponent)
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
            shares = self._games.step(codes.astype(np.int64).tobytes())
        except ValueError as error:
            (game,) = error.args
            code = codes[game]
            name = as_move(code) if 0 <= code < ACTIONS else "no move at all"
            raise IllegalMoveError(f"action {code} ({name}) is not legal in game {game}") from None
        return self._time_step(np.frombuffer(shares, np.float32).reshape(self.size, -1) + self._reply())

    def choose(self, engine: object) -> NDArray[np.int64]:
        """The action that an engine takes in each game. Raises InputError."""
        chooser = self._chooser(engine)
        if isinstance(chooser, int):
            return np.frombuffer(self._games.choose(chooser), np.int64)
        return np.array([chooser(self._games.board(game)) for game in range(self.size)], np.int64)

    def evaluate(self) -> NDArray[np.float32]:
        """Each player's expected share of the win in each game, by the shipped net."""
        return _evaluate(self.rules, [self._games.board(game) for game in range(self.size)])

    def position(self, game: SupportsIndex) -> Position:
        """One game, counting from 0, for any other engine or for a hint. Raises InputError."""
        game = whole_number("a game of a batch", game)
        if not 0 <= game < self.size:
            raise InputError(f"there is no game {quoted(game)} in a batch of {self.size}")
        return Position(self.rules, self._games.board(game))

    def __reduce__(self) -> NoReturn:
        """Without this, `copy.copy` would give a second handle on the same games."""
        raise TypeError("a Batch cannot be copied or pickled: make a new one where it is needed")

    def _deal_all(self) -> None:
        boards = [start.board for start in self._starts]
        self._games = batch.Games(self.size, self.rules.core, self._first_deal, boards)
        self._reply()

    def _reply(self) -> NDArray[np.float32] | int:
        """The shares of the games that the opponent ends."""
        if self._opponent is None:
            return 0
        shares = self._games.reply(self._player, self._opponent)
        return np.frombuffer(shares, np.float32).reshape(self.size, -1)

    def _chooser(self, source: object) -> int | Callable[[Board], int]:
        """A policy that the core can play by itself, or else a function that asks an engine."""
        if not isinstance(source, str):
            engine = engine_of(source)
        elif source in POLICIES:
            return POLICIES[source]
        else:
            engine = self._engines[source] = self._engines.get(source) or engine_of(source)

        def choose(board: Board) -> int:
            position = Position(self.rules, board)
            if (move := engine.choose(position)) not in position.legal_moves():
                raise IllegalMoveError(f"the engine played {move}, which is not legal in {position}")
            return move

        return choose

    def _time_step(self, shares: NDArray[np.float32]) -> TimeStep:
        observations, masks, players, deals = self._games.look(self._sensible)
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


def evaluate(positions: Iterable[Position]) -> NDArray[np.float32]:
    """`Batch.evaluate` for any positions that have the same rules. Raises InputError."""
    positions = _of_one_rules(positions)
    return _evaluate(positions[0].rules, [position.board for position in positions])


def _of_one_rules(positions: Iterable[Position]) -> list[Position]:
    expect(positions, Iterable, "a list of positions")
    positions = list(positions)
    for position in positions:
        check_position(position)
    if len({position.rules for position in positions}) != 1:
        raise InputError("give at least one position, and all under the same rules")
    return positions


def _evaluate(rules: Rules, boards: list[Board]) -> NDArray[np.float32]:
    shares = np.array([wins(rules, boards, seat) for seat in rules.seats[:-1]], np.float32)
    return np.column_stack([*shares, np.maximum(1 - shares.sum(axis=0), 0)])
