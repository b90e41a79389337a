"""When the tutor stops a move. It searches, so a host asks it between two calls of the session."""

from dsai.coach.verdicts import Verdict, judge_move
from dsai.engines.base import Searcher
from dsai.game.cards import Move
from dsai.game.position import Position


def warning_for(position: Position, move: Move, judge: Searcher | None = None) -> Verdict | None:
    """The verdict on a move that is bad enough to stop the player for. A race has no time for that."""
    moves = position.legal_moves()
    if position.rules.mode == "race" or move not in moves or len(moves) == 1:
        return None
    verdict = judge_move(position, move, judge)
    return verdict if verdict.grade in ("mistake", "blunder") else None
