"""How much of a game's clock one decision may take. The core's `timing.pxd` may stop it sooner."""

from dataclasses import replace
from math import inf

from dsai.engines.base import Limits
from dsai.game.position import Position

_DECISIONS = 50  # as many as are left, for a search that spends alike on all
_HARD_SHARES = 6  # a search that stops early may give a hard decision this many shares
_RESERVE_MS = 60  # against a slow answer or a busy machine


def on_the_clock(limits: Limits, clock_ms: float, position: Position, can_stop_early: bool) -> Limits:
    """Where the caller has also set a limit for the decision, the clock only keeps it from overspending."""
    if can_stop_early and limits.ms is None and limits.nodes is None:
        spare = max(clock_ms - _RESERVE_MS, clock_ms / 4)
        share = spare / _open_decisions(position) + limits.increment_ms
        return replace(limits, ms=min(_HARD_SHARES * share, spare / 3), early=True)
    share = min(clock_ms / _DECISIONS + 0.8 * limits.increment_ms, clock_ms / 4)
    return replace(limits, ms=min(share, inf if limits.ms is None else limits.ms))


def _open_decisions(position: Position) -> float:
    """Roughly how many are left before the game is decided. They run out with the unseen cards."""
    rules = position.rules
    unseen = sum(len(position.board.unseen(deck)) for deck in range(rules.decks))
    return 15 + unseen / rules.decks
