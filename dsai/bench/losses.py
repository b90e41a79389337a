"""What each level loses a decision, as a review counts it: the scale that a person's loss is read on."""

import json
import re
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import typer

from dsai.bench.samples import decisions
from dsai.coach.judge import as_judge, rank, value_of
from dsai.coach.progress import FORMAT, LOSSES
from dsai.engines.levels import LEVELS
from dsai.engines.spec import create_engine
from dsai.files import write_atomically
from dsai.game.cards import Move

_ROW = "| points lost a decision |"
_FIRST_DEAL = 300_000
_TRIES = 10  # as a weak level overlooks moves at random


def main(games: int = 40, each: int = 15, page: Path = Path("docs/practice.md")) -> None:
    """Put so many decisions from each game to every level but the last, which outsearches the judge.

    Writes the figures that History uses, and their row in the manual.
    """
    engines = {level.name: create_engine(level.name) for level in LEVELS[:-1]}
    losses: dict[str, list[float]] = {name: [] for name in engines}
    with as_judge() as judge:
        for steps in decisions(range(_FIRST_DEAL, _FIRST_DEAL + games), ["level2", "level4"]):
            for position, *_ in Random(len(steps)).sample(steps, min(each, len(steps))):
                ranking, wins = rank(judge, [position]), dict[Move, float]()
                for name, engine in engines.items():
                    moves = []
                    for seed in range(_TRIES):
                        engine.new_game(position.key // _TRIES + seed)
                        moves.append(engine.choose(position))
                    for move in set(moves) - set(wins):
                        wins[move] = value_of(judge, [position], move, ranking).win
                    losses[name].append(max(0, ranking[0].win - fmean(wins[move] for move in moves)))
    figures = {
        name: (round(fmean(lost), 4), round(1.96 * stdev(lost) / len(lost) ** 0.5, 4))
        for name, lost in losses.items()
    }
    write_atomically(LOSSES, json.dumps({"format": FORMAT, "levels": figures}) + "\n")
    row = _ROW + "".join(f" {100 * mean:.2f} ± {100 * error:.2f} |" for mean, error in figures.values())
    write_atomically(page, re.sub(f"{re.escape(_ROW)}.*", row, page.read_text(encoding="utf-8")))
    print(row)


if __name__ == "__main__":
    typer.run(main)
