"""Games that the search plays against itself. Training learns from them, and `dsai selfplay` writes them."""

from collections.abc import Iterator
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from dsai.core import FOR_GAME, Board, Dealer, Net, Search
from dsai.engines.searchers import Verdict
from dsai.game.rules import Rules
from dsai.training.model import Floats

_BLUR = 0.015  # plans this close to the best are played often, so that the games are not all of one style
_DECIDED = 0.02  # this near to 0 or 1, little is left to learn, and a choice gets a share of the effort
_SHARE_WHEN_DECIDED = 0.15


class Choice(NamedTuple):
    board: Board
    plans: list[tuple[int, ...]]
    looks: Floats


class SearchedGame(NamedTuple):
    rules: Rules
    deal: int  # past all numbered deals, so that no match can meet it
    looks: Floats  # for each plan of each choice in turn: the mover's chance, its visits, 1 if it was played
    winners: tuple[int, ...]  # from 0

    def choices(self) -> Iterator[Choice]:
        dealer, start = Dealer(self.deal), 0
        board = _next_choice(dealer.opening(self.rules.core), dealer, self.rules)
        while plans := board.plans():
            looks = self.looks[start : (start := start + len(plans))]
            yield Choice(board, plans, looks)
            board = _next_choice(_after(board, plans[looks[:, 2].argmax()], self.rules), dealer, self.rules)


def searched_game(
    search: Search, net: Net | None, rules: Rules, random: Random, nodes: float, seconds: float = inf
) -> SearchedGame:
    deal = random.getrandbits(63) | 1 << 63
    dealer, seed, effort = Dealer(deal), random.getrandbits(64), 1.0
    board = _next_choice(dealer.opening(rules.core), dealer, rules)
    looks: list[tuple[float, int, bool]] = []
    while not board.ending:
        report, _, _ = search.run(net, board, seed, effort * seconds, int(effort * nodes), 1000, FOR_GAME)
        verdicts = [Verdict(*verdict) for verdict in report]
        played = max(verdicts, key=lambda verdict: verdict.rank + _BLUR * effort**2 * random.random())
        looks += [(verdict.win, verdict.visits, verdict is played) for verdict in verdicts]
        effort = 1 if _DECIDED < played.win < 1 - _DECIDED or rules.players > 2 else _SHARE_WHEN_DECIDED
        board = _next_choice(_after(board, played.plan, rules), dealer, rules)
    return SearchedGame(rules, deal, np.array(looks, np.float32).reshape(-1, 3), tuple(board.winners))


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
