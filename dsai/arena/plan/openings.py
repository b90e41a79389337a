"""Books of openings: the positions from which the pairs of an event start."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import count
from pathlib import Path

from dsai.core import Dealer, play_on
from dsai.engines.estimates import estimate
from dsai.engines.weights import net_name, shipped_weights
from dsai.errors import InputError, PositionError
from dsai.files import read_text, shown
from dsai.game.cards import MOVES
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.rules import Rules

LATE = "late"  # the name of the book that comes with dsai
MAX_BYTES = 20 * 10**6
OPEN = 0.8  # no seat's chance in an open position is higher
_PATIENCE = 2000  # games in a row without an open position


@dataclass(frozen=True)
class Opening:
    line: int  # of its file
    position: str


@dataclass(frozen=True)
class Book:
    """What a result folder keeps of one."""

    name: str = field(compare=False)
    size: int
    checksum: str  # of its positions, however they were typed


def read_openings(name: str | os.PathLike[str], rules: Rules) -> tuple[Book, tuple[Opening, ...]]:
    """Raises InputError, with the line of a position that cannot be played under these rules."""
    file = Path(__file__).with_name("late.txt") if name == LATE else name
    openings = []
    for line, text in _entries(read_text(file, MAX_BYTES, "file of openings")):
        try:
            openings.append(Opening(line, str(_playable(text, rules))))
        except PositionError as error:
            below = min(max(error.line - 1, 0), text.count("\n"))  # to that count, `;` ends a line too
            raise InputError(f"{shown(name)}, line {line + below}: {error.cause}") from None
        except InputError as error:
            raise InputError(f"{shown(name)}, line {line}: {error}") from None
    if not openings:
        raise InputError(f"there is no position in {shown(name)}")
    checksum = blake2b("\n".join(each.position for each in openings).encode(), digest_size=8).hexdigest()
    return Book(Path(name).name, len(openings), checksum), tuple(openings)


def late_positions(rules: Rules, unseen: int, seed: int) -> Iterator[Position]:
    """From games of the net against itself: the first position with so few cards unseen, if it is open."""
    net, barren = shipped_weights().net(net_name(rules)), 0
    for number in count():
        deal = int.from_bytes(blake2b(f"book {seed} {number}".encode(), digest_size=6).digest())
        game, barren = Game(deal, rules), barren + 1
        moves, seats, _ = play_on(net, game.position.board, Dealer(deal))
        for move, seat in zip(moves, seats, strict=True):
            if sum(len(game.position.board.unseen(deck)) for deck in range(rules.decks)) <= unseen:
                if max(estimate(game.position, each).win for each in rules.seats) <= OPEN:
                    barren = 0
                    yield game.position
                break
            game.play(MOVES[move], seat + 1)
        if barren > _PATIENCE:
            raise InputError(f"under these rules hardly a game is still open with {unseen} cards unseen")


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line. One of many lines ends at a gap, or at the next `rules`."""
    lines: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        words = re.sub(r"(?<!#)#(?!#).*|^\s*```\w*", "", line).strip("; \t\xa0").lower()
        is_whole = ";" in words and "columns" in words
        if lines and (not line.strip("; \t\xa0") or is_whole or words.startswith("rules")):
            yield number - len(lines), "\n".join(lines)
            lines = []
        if is_whole:
            yield number, line
        elif words or lines:
            lines.append(line)


def _playable(text: str, rules: Rules) -> Position:
    position = Position.parse(text)
    if position.rules != rules:
        raise InputError(f"this position has the rules {position.rules}, but the event has {rules}")
    if position.ending:
        raise InputError("the game is over in this position")
    return position
