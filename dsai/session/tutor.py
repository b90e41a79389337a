"""When the tutor stops a move. It searches, so a host asks it between two calls of the session."""

from dsai.coach.verdicts import Verdict, judge_move
from dsai.game.cards import Move
from dsai.game.sketch import Sketch


def warning_for(sketch: Sketch, move: Move) -> Verdict | None:
    """The verdict on a move that is bad enough to stop the player for. A race has no time for that."""
    moves = sketch.legal_moves()
    if sketch.rules.mode == "race" or move not in moves or len(moves) == 1:
        return None
    verdict = judge_move(sketch, move, screens=True)
    return verdict if verdict.grade in ("mistake", "blunder") else None
