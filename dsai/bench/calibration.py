"""Do the stated chances come true? Run `python -m dsai.bench.calibration --help`.

The judge plays itself on deals 0, 1, 2 and so on. Each decision's stated chance falls in one of ten
bands, and each band's mean is held against the results that the movers went on to get.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import sqrt
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from tqdm import tqdm

from dsai.coach.judge import as_judge, judge_nodes, rank
from dsai.coach.verdicts import is_decision
from dsai.errors import InputError
from dsai.files import write_atomically
from dsai.game.referee import Game
from dsai.game.rules import Rules
from dsai.pages.chart import Axis, Chart, Dot, Line

BANDS = 10
TOLERANCE = 0.02

# For each band of one game: the decisions, and the sums of their stated chances and of their results.
Tally = list[list[float]]


class Band(NamedTuple):
    number: int
    games: int
    decisions: int
    stated: float
    real: float
    interval: float | None  # half the width of a 95% interval for real less stated; one game gives none

    @property
    def holds(self) -> bool:
        return abs(self.real - self.stated) <= max(TOLERANCE, self.interval or 0)


def play(deal: int, rules: str, nodes: int) -> Tally:
    game, stated = Game(deal, rules), []
    with as_judge() as judge:
        while not game.is_over:
            move = game.position.plans()[0][0]
            if is_decision(game.position, move):
                best = rank(judge, [game.position], nodes)[0]
                stated.append((game.position.turn, best.win))
                move = best.move
            game.play(move)
    tally = [[0.0] * 3 for _ in range(BANDS)]
    for seat, win in stated:
        band = tally[min(int(win * BANDS), BANDS - 1)]
        for place, amount in enumerate((1, win, (seat in game.winners) / len(game.winners))):
            band[place] += amount
    return tally


def bands(tallies: Sequence[Tally]) -> Iterator[Band]:
    """The decisions of one game share its result, so an interval counts each game as one sample."""
    for number in range(BANDS):
        if games := [tally[number] for tally in tallies if tally[number][0]]:
            decisions, stated, real = map(sum, zip(*games, strict=True))
            gap = (real - stated) / decisions
            squares = sum((won - said - gap * count) ** 2 for count, said, won in games)
            interval = 1.96 * sqrt(squares * len(games) / (len(games) - 1)) / decisions if games[1:] else None
            yield Band(number, len(games), int(decisions), stated / decisions, real / decisions, interval)


def table(found: Sequence[Band]) -> str:
    rows = ["| band | games | decisions | stated | real | 95% interval | holds |", "| --- " * 7 + "|"]
    for band in found:
        interval = "-" if band.interval is None else f"± {band.interval:.1%}"
        rows.append(
            f"| {band.number * 10}–{band.number * 10 + 10}% | {band.games:,} | {band.decisions:,} "
            f"| {band.stated:.1%} | {band.real:.1%} | {interval} | {'yes' if band.holds else 'no'} |"
        )
    return "\n".join(rows)


def plot(found: Sequence[Band], caption: str) -> str:
    low, high = TOLERANCE, 1 - TOLERANCE
    return Chart(
        caption,
        Axis(0, 1, "stated chance", ".0%"),
        Axis(0, 1, "real result", ".0%"),
        [Line([(0, 0), (1, 1)], caption)],
        [Dot(band.stated, band.real, y_error=band.interval or 0) for band in found],
        area=[(0, 0), (low, 0), (1, high), (1, 1), (high, 1), (0, low)],
        width=498,
        height=400,
    ).svg()


def study(games: int, rules: str, nodes: int, jobs: int, log: Path) -> list[Tally]:
    """The log holds the settings and then a line for each game, so that a second run goes on from it."""
    with as_judge() as judge:
        settings = json.dumps({"format": 1, "rules": rules, "nodes": nodes, **judge.identity})
    lines = log.read_text().split("\n")[:-1] if log.exists() else [settings]  # drops a half-written line
    if lines[:1] != [settings]:
        raise InputError(f"{log} was not made with these settings and weights: name another log")
    write_atomically(log, "".join(f"{line}\n" for line in lines))
    tallies: list[Tally] = [json.loads(line) for line in lines[1 : games + 1]]
    with ProcessPoolExecutor(jobs) as pool, log.open("a") as file:
        deals, playing = range(len(tallies), games), partial(play, rules=rules, nodes=nodes)
        results = pool.map(playing, deals) if jobs > 1 else map(playing, deals)
        for tally in tqdm(results, initial=len(tallies), total=games, unit=" games", disable=None):
            tallies.append(tally)
            print(json.dumps(tally), file=file, flush=True)
    return tallies


def main(
    log: Annotated[Path, typer.Argument(help="Keeps the games played, so that the same command resumes.")],
    games: Annotated[int, typer.Option(min=1)] = 4000,
    nodes: Annotated[int | None, typer.Option(min=1, help="By default those of a hint.")] = None,
    rules: str = "standard",
    jobs: Annotated[int, typer.Option(min=1)] = 1,
    svg: Annotated[Path | None, typer.Option(help="Where to draw the plot.")] = None,
) -> None:
    """Print stated against real results in ten bands. Exits with 1 if some band does not hold."""
    nodes = nodes or judge_nodes(Rules.parse(rules))
    found = list(bands(study(games, rules, nodes, jobs, log)))
    print(table(found))
    if svg:
        write_atomically(svg, plot(found, f"{games:,} self-play games at {nodes:,} nodes a decision"))
    raise typer.Exit(not all(band.holds for band in found))


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
