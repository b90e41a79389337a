"""Games that the search plays against itself. `dsai selfplay` writes them."""

from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from dsai.core import FOR_GAME, Board, Dealer, Net, Search
from dsai.game.rules import Rules
from dsai.training.model import Floats

_MOVE_NOISE = 0.015  # plans this close to the best are played often, so that the games vary
_DECIDED = 0.02  # this near to 0 or 1, little is left to learn, and a choice gets a share of the effort
_SHARE_WHEN_DECIDED = 0.15


class Choice(NamedTuple):
    board: Board
    plans: list[tuple[int, ...]]
    wins: Floats  # the mover's chance after each plan
    visits: Floats
    played: int  # which of the plans


class SearchedGame(NamedTuple):
    rules: Rules
    choices: list[Choice]
    winners: tuple[int, ...]  # from 0


def searched_game(
    search: Search, net: Net | None, rules: Rules, random: Random, nodes: float, seconds: float = inf
) -> SearchedGame:
    deal = random.getrandbits(63) | 1 << 63  # past all numbered deals, so that no match can meet it
    dealer, seed, effort = Dealer(deal), random.getrandbits(64), 1.0
    board = _next_choice(dealer.opening(rules.core), dealer, rules)
    choices: list[Choice] = []
    while not board.ending:
        plans = search.run(net, board, seed, effort * seconds, int(effort * nodes), 1000, FOR_GAME).plans
        played = max(plans, key=lambda found: found.rank + _MOVE_NOISE * effort**2 * random.random())
        values = np.array([(found.win, found.visits) for found in plans], np.float32)
        choices.append(
            Choice(board, [found.plan for found in plans], values[:, 0], values[:, 1], plans.index(played))
        )
        effort = 1 if _DECIDED < played.win < 1 - _DECIDED or rules.players > 2 else _SHARE_WHEN_DECIDED
        board = _next_choice(_after(board, played.plan, rules), dealer, rules)
    return SearchedGame(rules, choices, tuple(board.winners))


def _after(board: Board, plan: tuple[int, ...], rules: Rules) -> Board:
    """In a race, as the search sees it, a move that only prepares another takes no time."""
    seat = board.turn
    for move in plan:
        board = (board.asking(seat) if rules.mode == "race" else board).after(move)
    return board


def _next_choice(board: Board, dealer: Dealer, rules: Rules) -> Board:
    while not board.ending:
        if board.due:
            board = board.reveal(dealer.due_card(board))
        elif len(plans := board.plans()) == 1:
            board = _after(board, plans[0], rules)
        else:
            break
    return board
