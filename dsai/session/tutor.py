"""When the tutor stops a move. It searches, so a host asks it between two calls of the session."""

from functools import lru_cache

from dsai.coach.verdicts import Verdict, judge_move
from dsai.game.cards import Move
from dsai.game.sketch import Sketch


def warning_for(sketch: Sketch, move: Move) -> Verdict | None:
    """The verdict on a move that is bad enough to stop the player for. A race has no time for that."""
    moves = sketch.legal_moves()
    if sketch.rules.mode == "race" or move not in moves or len(moves) == 1:
        return None
    verdict = _verdict(sketch.text(), move)
    return verdict if verdict.grade in ("mistake", "blunder") else None


@lru_cache(maxsize=64)
def _verdict(position: str, move: Move) -> Verdict:
    """A move that is held back can be tried again and again."""
    return judge_move(Sketch.parse(position), move, screens=True)
