"""The observations, actions and rewards that all three environments share. docs/api.md lays them down."""

from collections.abc import Collection
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from dsai.arguments import whole_number
from dsai.core.learning import batch
from dsai.game.cards import CARDS, MOVES, Move
from dsai.game.position import Position, check_position
from dsai.game.rules import Rules

ACTIONS = len(MOVES)
_Share = TypeVar("_Share", float, NDArray[Any])


def observation_shape(rules: Rules) -> tuple[int, int, int]:
    return rules.players, batch.ROWS, len(CARDS)


def observe(position: Position, seat: int) -> NDArray[np.uint8]:
    """The whole position as an array, this seat's part first. Raises InputError if there is no such seat."""
    check_position(position)
    cells = batch.observe(position.board, position.seat_index(seat))
    return np.frombuffer(cells, np.uint8).reshape(observation_shape(position.rules))


def sensible_actions(position: Position, has_shifted: bool = False) -> list[int]:
    """The moves that start a plan. `has_shifted`: the mover's last move was neither progress nor `end`."""
    check_position(position)
    mask = np.frombuffer(batch.sensible_mask(position.board, has_shifted), np.bool_)
    return [int(action) for action in np.flatnonzero(mask)]


def as_move(action: SupportsIndex) -> Move:
    """The move of an action, which may be a NumPy integer. Raises InputError."""
    return Move(whole_number("an action", action))


def reward(share: _Share, players: int) -> _Share:
    """A share of the win, scaled so that a sole winner gets 1 and the seats add up to 0."""
    scaled: _Share = (players * share - 1) / (players - 1)
    return scaled


def final_rewards(winners: Collection[int], rules: Rules) -> list[float]:
    """Each seat's reward; all 0 while nobody has won."""
    if not winners:
        return [0.0] * rules.players
    return [reward((seat in winners) / len(winners), rules.players) for seat in rules.seats]
