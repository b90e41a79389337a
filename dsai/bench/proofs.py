"""How many hard endings does the hint prove? The solver alone, with many more steps, has the answers."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random

import typer
from tqdm import tqdm

from dsai.bench.decisions import unseen_cards
from dsai.bench.samples import choices
from dsai.coach.judge import JUDGE_NODES
from dsai.core import Endgames
from dsai.engines.base import Limits, Searcher
from dsai.engines.spec import create_engine
from dsai.game.cards import Move
from dsai.game.position import Position

_FIRST_DEAL = 800_000
_MOST_UNSEEN = 16
_TRIED = 4  # choices of each game, as those that follow each other are much alike
_ROUNDING = 1e-5

Values = dict[tuple[Move, ...], float]


def solved(solver: Endgames, position: Position, steps: int) -> Values | None:
    """The mover's chance after each plan, unless one of them takes more steps."""
    values = {}
    for plan in position.plans():
        board = position.board
        for move in plan:
            board = board.after(move)
        chance, _ = solver.solve(board, position.turn - 1, steps)
        if chance is None:
            return None
        values[plan] = chance
    return values


def endings(steps: int, first_deal: int = _FIRST_DEAL) -> Iterator[tuple[Position, Values]]:
    """Those that the solver finishes, and in which the move matters."""
    solver = Endgames()
    for deal in count(first_deal):
        late = [position for position in choices(deal) if unseen_cards(position) <= _MOST_UNSEEN]
        for position in Random(deal).sample(late, min(_TRIED, len(late))):
            values = solved(solver, position, steps)
            if values and max(values.values()) - min(values.values()) > _ROUNDING:
                yield position, values


def main(total: int = 150, steps: int = 1_500_000, nodes: int = JUDGE_NODES) -> None:
    """Hold the hint's search against so many endings that need up to so many steps a move."""
    proved = wrong = 0
    with create_engine("best") as judge:
        assert isinstance(judge, Searcher)
        for position, values in tqdm(islice(endings(steps), total), total=total, disable=None):
            candidates = judge.analyse(position, Limits(nodes=nodes)).candidates
            proved += all(each.exact for each in candidates)
            wrong += any(each.exact and abs(each.win - values[each.plan]) > _ROUNDING for each in candidates)
    print(f"Of {total} endings, every move is proved in {proved}, and a proof is wrong in {wrong}.")


if __name__ == "__main__":
    typer.run(main)
