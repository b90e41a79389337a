"""What each level loses a decision, as a review counts it: the scale that a person's loss is read on."""

from random import Random
from statistics import fmean, stdev

import typer

from dsai.bench.samples import decisions
from dsai.coach.judge import as_judge, rank, value_of
from dsai.engines.levels import LEVELS
from dsai.engines.spec import create_engine

_FIRST_DEAL = 300_000
_TRIES = 10  # as a weak level overlooks moves at random


def main(games: int = 40, each: int = 15) -> None:
    """Put so many decisions from each game to every level but the last, which outsearches the judge."""
    engines = {level.name: create_engine(level.name) for level in LEVELS[:-1]}
    losses: dict[str, list[float]] = {name: [] for name in engines}
    with as_judge() as judge:
        for steps in decisions(range(_FIRST_DEAL, _FIRST_DEAL + games), ["level2", "level4"]):
            for position, *_ in Random(len(steps)).sample(steps, min(each, len(steps))):
                ranking = rank(judge, [position])
                for name, engine in engines.items():
                    wins = []
                    for seed in range(_TRIES):
                        engine.new_game(position.key // _TRIES + seed)
                        wins.append(value_of(judge, [position], engine.choose(position), ranking).win)
                    losses[name].append(max(0, ranking[0].win - fmean(wins)))
    for name, lost in losses.items():
        error = 1.96 * stdev(lost) / len(lost) ** 0.5
        print(f"{name}: {fmean(lost):.2%} ± {error:.2%} in {len(lost)} decisions")


if __name__ == "__main__":
    typer.run(main)
