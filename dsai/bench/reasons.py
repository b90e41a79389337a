"""Positions with the sentence and the table that a hint shows, for a fresh reader to label."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random
from statistics import median

import typer

from dsai.bench.puzzles import lead_of
from dsai.bench.samples import decisions
from dsai.coach.hints import RatedMove, hint
from dsai.coach.judge import LEAST_ERROR, as_judge, rank
from dsai.coach.page import explained
from dsai.files import write_atomically
from dsai.game.position import Position
from dsai.pages.render import render
from dsai.text import capitalised, counted

_SCREENING_NODES = 1000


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


def main(page: str = "reasons.html", number: int = 100, first_deal: int = 400_000) -> None:
    """Write them as one page, and print how long the sentences are."""
    found, items = list(islice(clear_decisions(first_deal), number)), []
    for position, best in found:
        names = ["You" if seat == position.turn else "Opponent" for seat in position.rules.seats]
        left, limit = position.blocking
        meter = f"No progress: ends in {counted(left, 'turn')}" if 2 * left <= limit else ""
        drawn = explained(best.reason, best.move, names, position.turn)
        items.append((capitalised(best.words), best.why, meter, drawn))
    write_atomically(page, render("reasons.html", title="Reasons to label", items=items))
    lengths = [len(best.why.split()) for _, best in found]
    print(f"{len(found)} reasons in {page}: {median(lengths):g} words at the median, {max(lengths)} at most")


if __name__ == "__main__":
    typer.run(main)
