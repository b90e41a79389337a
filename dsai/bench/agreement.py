"""Do the coach's figures agree with each other? Each is held against the hint that a user would get next."""

from random import Random
from statistics import fmean, quantiles

import typer

from dsai.bench.samples import decisions
from dsai.coach.judge import after, as_judge, chances, rank, shared_out, value_of

_FIRST_DEAL = 500_000


def spread(gaps: list[float]) -> str:
    most, worst = 100 * quantiles(gaps, n=20)[-1], 100 * max(gaps)
    return f"{len(gaps)} cases, 95% within {most:.1f} points, the worst {worst:.1f}"


def main(games: int = 30, each: int = 6) -> None:
    """Sample so many decisions from each game."""
    bars, runners_up, covered = [], [], []
    with as_judge() as judge:
        for steps in decisions(range(_FIRST_DEAL, _FIRST_DEAL + games), ["level5", "book"]):
            for position, seat, *_ in Random(len(steps)).sample(steps, min(each, len(steps))):
                ranking = rank(judge, [position])
                bars.append(abs(chances(position)[seat - 1] - ranking[0].win))
                for place, ranked in enumerate(ranking[:2]):
                    candidate = value_of(judge, [position], ranked.move, ranking)
                    then = after(position, candidate.move)
                    if then.legal_moves():  # so no card was turned
                        gap = abs(shared_out(then, rank(judge, [then])[0].win)[seat - 1] - candidate.win)
                        covered.append(gap <= candidate.error + 1e-4)
                        runners_up += [gap] if place else []
    print(f"a runner-up against the hint once it is played: {spread(runners_up)}")
    print(f"± covers that second look for {fmean(covered):.1%} of {len(covered)} best moves and runners-up")
    print(f"the winning-chance bar against the hint: {spread(bars)}")


if __name__ == "__main__":
    typer.run(main)
