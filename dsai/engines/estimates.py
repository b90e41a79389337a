"""The net's opinion of a position, without search."""

from typing import NamedTuple

from dsai import core
from dsai.core import Board
from dsai.engines.weights import net_name, shipped_weights
from dsai.game.position import Position
from dsai.game.rules import Rules


class Estimate(NamedTuple):
    win: float  # the expected result, 0 to 1
    draw: float  # the chance of sharing the win
    margin: float  # the expected lead in cards at the end


def estimate(position: Position, seat: int) -> Estimate:
    """For one seat. Where a card is due, this is the mean over what it could be."""
    net = shipped_weights().net(net_name(position.rules))
    return Estimate(*core.estimate(net, position.board, position.seat_index(seat)))


def wins(rules: Rules, boards: list[Board], seat: int) -> list[float]:
    """One seat's expected result on each board. Boards that are alike are much the quicker for it."""
    return core.estimate_in_turn(shipped_weights().net(net_name(rules)), boards, seat - 1)
