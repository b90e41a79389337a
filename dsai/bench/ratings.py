"""The ratings of the levels, and how near a player's rating comes to the truth."""

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import combinations
from typing import Annotated

import typer

from dsai.arena.stats.ratings import Rating, fit_ratings
from dsai.bench.samples import played
from dsai.coach.judgments import decisions_of
from dsai.coach.rating import Form, form_of, matched, rating_of
from dsai.engines.levels import LEVELS, LOWEST
from dsai.engines.luck import luck_of
from dsai.mean import Mean

GREEDY = 1000  # the scale's anchor
POOL = ("greedy", "book", *(level.name for level in LEVELS[:-1]))  # the last level is too dear
_RIVALS = 2  # of the pool, for an engine outside it
_GAMES = 10  # of a player

app = typer.Typer()


def match(first: str, second: str, deals: range) -> Mean:
    """The first engine's score without the luck of the cards. A sample is a deal, played from both seats."""

    def scores(specs: list[str], side: int) -> Iterator[float]:
        for deal, game in zip(deals, played(deals, specs), strict=True):
            seat = 2 - (deal + side) % 2
            yield (seat in game.winners) / len(game.winners) - luck_of(game)[seat - 1]

    pairs = zip(scores([first, second], 0), scores([second, first], 1), strict=True)
    return reduce(Mean.with_sample, (sum(pair) / 2 for pair in pairs), Mean())


def round_robin(pairs: int, deals: Iterator[range]) -> dict[tuple[int, int], Mean]:
    return {
        (a, b): match(POOL[a], POOL[b], next(deals)[:pairs]) for a, b in combinations(range(len(POOL)), 2)
    }


def rate(
    spec: str, guess: float, pool: Mapping[tuple[int, int], Mean], pairs: int, deals: Iterator[range]
) -> Rating:
    """From matches against the members of the pool that are nearest to the guess."""
    known = fit_ratings(len(POOL), pool, anchor=0)
    rivals = sorted(range(len(POOL)), key=lambda n: abs(GREEDY + known[n].elo - guess))[:_RIVALS]
    own = {(len(POOL), n): match(spec, POOL[n], next(deals)[: pairs // _RIVALS]) for n in rivals}
    return fit_ratings(len(POOL) + 1, {**pool, **own}, anchor=0)[-1]


def blocks_from(first_deal: int) -> Iterator[range]:
    """Each match has deals of its own."""
    return (range(start, start + 10_000) for start in range(first_deal, 2**53, 10_000))


@app.command()
def levels(
    specs: Annotated[
        list[str] | None, typer.Argument(help="More engines, such as level:rating=1200.")
    ] = None,
    pairs: Annotated[int, typer.Option(min=2, max=10_000, help="In each match of the round robin.")] = 120,
    more_pairs: Annotated[int, typer.Option(min=8, max=10_000, help="For each further engine.")] = 150,
    first_deal: int = 5_000_000,
) -> None:
    """Print each engine's rating with half its 95% interval, from a round robin with book and greedy."""
    deals = blocks_from(first_deal)
    pool = round_robin(pairs, deals)
    for name, (elo, error) in zip(POOL, fit_ratings(len(POOL), pool, anchor=0), strict=True):
        print(f"{name:32} {GREEDY + elo:5.0f} ± {error:.0f}", flush=True)
    for spec in specs or ():
        guess = GREEDY + rate(spec, LOWEST, pool, 8, deals).elo
        elo, error = rate(spec, guess, pool, more_pairs, deals)
        print(f"{spec:32} {GREEDY + elo:5.0f} ± {error:.0f}", flush=True)


@app.command()
def player(spec: str, truth: int, tries: int = 12, first_deal: int = 9_000_000) -> None:
    """Take an engine of known rating for a newcomer, who plays ten games against "Match me"."""
    near = held = 0
    for start in range(first_deal, first_deal + _GAMES * tries, _GAMES):
        forms: list[Form] = []
        for deal in range(start, start + _GAMES):
            opponent, seat = matched(forms), 2 - deal % 2
            (game,) = played([deal], [spec, opponent.name])
            forms.append(form_of(game, seat, decisions_of(game, seat), opponent))
        rating = rating_of(forms)
        assert rating
        near += abs(rating.value - truth) <= 100
        held += rating.low <= truth <= rating.high
    print(f"{spec}: of {tries} ratings, {near} are within 100 of {truth}, and {held} have it in their range")


if __name__ == "__main__":
    app()
