"""What each level loses a decision, as a review counts it: the scale that a person's loss is read on."""

from random import Random
from statistics import fmean, stdev

import typer

from dsai.bench.samples import decisions
from dsai.coach.judge import as_judge, is_swap, rank, value_of
from dsai.engines.levels import LEVELS
from dsai.game.referee import Step

_FIRST_DEAL = 300_000


def main(games: int = 60, share: float = 0.07) -> None:
    """Print each level's mean loss in games against itself, from a random share of the decisions."""
    with as_judge() as judge:

        def loss(step: Step) -> float:
            ranking = rank(judge, [step.position])
            played = value_of(judge, [step.position], step.move, ranking)
            return 0 if is_swap(step.position, step.move) else ranking[0].win - played.win

        for level in LEVELS[:-1]:  # the last searches further than the judge does
            random, played = Random(0), decisions(range(_FIRST_DEAL, _FIRST_DEAL + games), [level.name])
            losses = [loss(step) for steps in played for step in steps if random.random() < share]
            error = 1.96 * stdev(losses) / len(losses) ** 0.5
            print(f"{level.name}: {fmean(losses):.2%} ± {error:.2%} in {len(losses)} decisions", flush=True)


if __name__ == "__main__":
    typer.run(main)
