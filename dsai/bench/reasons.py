"""Positions with the reasons that a hint gives, for a reader to label who has seen nothing else."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random

import typer

from dsai.bench.puzzles import lead_of
from dsai.bench.samples import decisions
from dsai.coach.hints import RatedMove, hint
from dsai.coach.judge import LEAST_ERROR, as_judge, rank
from dsai.game.position import Position
from dsai.game.words import doing
from dsai.text import capitalised

_SCREENING_NODES = 1000
_HEADING = """# Reasons to label

Label each reason as a player who wants to improve would: *explains* (I see why this move beats the other),
*empty* (true, but I do not) or *misleading* (false, or it points at the wrong thing). "You" are the player
whose turn it is. docs/rules.md has the rules, and docs/formats.md the form of a position."""


def clear_decisions(first_deal: int) -> Iterator[tuple[Position, RatedMove]]:
    """From each game one, drawn at random, in which the hint's best move leads by 3 points or more."""
    with as_judge() as judge:
        for steps in decisions(count(first_deal), ["level5", "level3", "book"]):
            for position, *_ in Random(len(steps)).sample(steps, len(steps)):
                if lead_of(rank(judge, [position], _SCREENING_NODES)) >= LEAST_ERROR / 2:
                    best, second, *_ = hint(position).moves
                    if (best.win or 0) - (second.win or 0) >= LEAST_ERROR:
                        yield position, best
                        break


def main(number: int = 100, first_deal: int = 400_000) -> None:
    """Print the positions and reasons as Markdown."""
    print(_HEADING)
    for place, (position, best) in enumerate(islice(clear_decisions(first_deal), number), 1):
        reason = f"{capitalised(doing(position, best.plan))} {best.why}."
        print(f"\n## {place}\n\n```\n{position.text()}\n```\n\n{reason}")


if __name__ == "__main__":
    typer.run(main)
