"""Are endings told and played right? `expectimax`, which shares no search with `best`, has the answers."""

from collections.abc import Iterable, Iterator

import typer

from dsai.bench.decisions import Decision, unseen_cards, valued
from dsai.bench.samples import decisions
from dsai.coach.hints import hint
from dsai.coach.judge import as_judge
from dsai.engines.spec import create_engine

_FIRST_DEAL = 600_000
_MOST_UNSEEN = 6  # `expectimax` tries every card only up to three for each player
_ROUNDING = 1e-4


def solved(deals: Iterable[int], nodes: int) -> Iterator[Decision]:
    """The decisions of these games in which `expectimax` proves the value of every move."""
    with as_judge(f"expectimax:nodes={nodes}") as solver:
        for steps in decisions(deals, ["level5", "book"]):
            late = (step.position for step in steps if unseen_cards(step.position) <= _MOST_UNSEEN)
            yield from (each for position in late if (each := valued(position, solver)).exact)


def gaps(ending: Decision) -> list[tuple[float, bool]]:
    """For each move of the hint: how far its chance is from the truth, and whether it is marked exact."""
    options = hint(ending.position).moves
    return [(abs((option.win or 0) - ending.values[str(option.move)]), option.exact) for option in options]


def main(games: int = 200, nodes: int = 20_000, engine: str = "best:ms=10") -> None:
    """Hold the hint and an engine against the endings that `expectimax` solves in so many nodes."""
    endings = list(solved(range(_FIRST_DEAL, _FIRST_DEAL + games), nodes))
    at_stake = sum(each.stake > _ROUNDING for each in endings)
    print(f"{len(endings)} endings, and in {at_stake} of them the move matters")
    hints = [gaps(ending) for ending in endings]
    print(f"the hint proves every chance in {sum(all(exact for _, exact in moves) for moves in hints)}")
    for kind, is_exact in (("exact", True), ("estimated", False)):
        worst = max((gap for moves in hints for gap, exact in moves if exact == is_exact), default=0)
        print(f"its worst {kind} chance is {100 * worst:.1f} points off")
    with create_engine(engine) as player:
        print(f"{engine} gives something away in {sum(each.loss(player) > _ROUNDING for each in endings)}")


if __name__ == "__main__":
    typer.run(main)
