"""Does a hint's ± hold what a search twenty times as long makes of the move?"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from random import Random
from statistics import fmean, median
from typing import NamedTuple

import typer
from tqdm import tqdm

from dsai.bench.decisions import unseen_cards
from dsai.bench.samples import choices
from dsai.coach.judge import JUDGE_NODES
from dsai.engines.base import Limits, Searcher
from dsai.engines.spec import create_engine
from dsai.game.position import Position

_FIRST_DEAL = 700_000
_LONGER = 20
_PHASES = {"40 or more": 40, "20 to 39": 20, "10 to 19": 10, "under 10": 0}  # by unseen cards
_ROUNDING = 1e-4


class Check(NamedTuple):
    error: float
    holds: bool


def open_positions(judge: Searcher) -> Iterator[Position]:
    """From each game, one choice of each phase in which the mover has 5 to 95%."""
    for deal in count(_FIRST_DEAL):
        positions, phases = list(choices(deal)), {}
        for position in Random(deal).sample(positions, len(positions)):
            if phase_of(position) not in phases:
                win = judge.analyse(position, Limits(nodes=30)).candidates[0].win
                phases[phase_of(position)] = position if 0.05 < win < 0.95 else None
        yield from filter(None, phases.values())


def phase_of(position: Position) -> str:
    return next(name for name, least in _PHASES.items() if unseen_cards(position) >= least)


def checks(judge: Searcher, position: Position, nodes: int) -> tuple[list[Check], list[Check]]:
    """For the chances and for the gaps that are not proved. The longer search has other samples."""
    judge.new_game()
    best, *others = short = judge.analyse(position, Limits(nodes=nodes)).candidates
    judge.new_game(1)
    long = {each.plan: each.win for each in judge.analyse(position, Limits(nodes=_LONGER * nodes)).candidates}
    chances = [(each.error, each.win - long[each.plan]) for each in short]
    gaps = [(each.gap_error or 0, best.win - each.win - long[best.plan] + long[each.plan]) for each in others]
    return _checked(chances), _checked(gaps)


def _checked(cases: list[tuple[float, float]]) -> list[Check]:
    return [
        Check(error, abs(off) <= error + _ROUNDING) for error, off in cases if error or abs(off) > _ROUNDING
    ]


def _cells(found: list[Check]) -> str:
    holds, errors = fmean(each.holds for each in found), median(each.error for each in found)
    return f"{len(found):,} | {holds:.1%} | {100 * errors:.1f}"


def main(positions: int = 400, nodes: int = JUDGE_NODES) -> None:
    """Print how often the ± of a chance and of a gap holds, and its median in points."""
    chances, gaps = defaultdict[str, list[Check]](list), defaultdict[str, list[Check]](list)
    with create_engine("best") as judge:
        assert isinstance(judge, Searcher)
        for position in tqdm(list(islice(open_positions(judge), positions)), disable=None):
            for table, found in zip((chances, gaps), checks(judge, position, nodes), strict=True):
                table[phase_of(position)] += found
                table["all"] += found
    print("| unseen cards | chances | held | median ± | gaps | held | median ± |\n" + "| --- " * 7 + "|")
    for phase in (*_PHASES, "all"):
        if chances[phase] and gaps[phase]:
            print(f"| {phase} | {_cells(chances[phase])} | {_cells(gaps[phase])} |")


if __name__ == "__main__":
    typer.run(main)
