"""Makes the shipped puzzles from decisions that come up in play."""

import json
from collections import Counter
from dataclasses import asdict

import typer

from dsai.bench.samples import decisions
from dsai.coach.findings import THEMES, main_finding
from dsai.coach.judge import LEAST_ERROR, as_judge, is_swap, rank, value_of
from dsai.coach.lines import Branch
from dsai.coach.puzzles import DIFFICULTIES, FORMAT, SHIPPED, Puzzle
from dsai.engines.base import Candidate, Searcher
from dsai.engines.spec import create_engine
from dsai.files import write_atomically
from dsai.game.cards import END
from dsai.game.position import Position

LEAST_COST = 2 * LEAST_ERROR
PROVING_NODES = 200_000
_FIRST_DEAL = 100_000
_SCREENING_NODES = 150
_SOLVERS = "book", "level5"  # a puzzle is the harder, the fewer of these find the answer


def lead_of(ranking: list[Candidate]) -> float:
    return ranking[0].win - ranking[1].win if len(ranking) > 1 else 0


def could_be(position: Position, ranking: list[Candidate]) -> set[str]:
    """The themes that the best two moves leave possible. Playing lines out to find the real one is slow."""
    best, other = ranking[0].plan[-1], ranking[1].plan[-1]
    signs = {
        "hold": other.goes_up,
        "place": best.goes_up,
        "dig": best.column is not None,
        "king": any(move.card and move.card.rank == 13 and move.column for move in (best, other)),
        "block": END in (best, other) and position.idle[0] > 3,
        "out": not position.unseen(position.turn) and ranking[0].win > 0.95 and best != END,
        "build": not (best.goes_up or other.goes_up),
    }
    return {theme for theme, sign in signs.items() if sign}


def puzzle_at(position: Position, judge: Searcher, wanted: set[str]) -> Puzzle | None:
    """A long search must find every wrong move costly. The hint must agree, as it gives the reason."""
    glance = rank(judge, [position], _SCREENING_NODES)
    moves = position.legal_moves()
    if lead_of(glance) < LEAST_ERROR or not wanted & could_be(position, glance):
        return None
    if (
        any(is_swap(position, move) for move in moves)
        or lead_of(usual := rank(judge, [position])) < LEAST_COST
    ):
        return None
    finding = main_finding(*(Branch(judge, position, candidate.plan) for candidate in usual[:2]))
    if not finding or finding.theme not in wanted:
        return None
    ranking = rank(judge, [position], PROVING_NODES)
    costs = {move: ranking[0].win - value_of(judge, [position], move, ranking).win for move in moves}
    answers = [move for move in moves if move.card == usual[0].move.card and not costs[move]]
    cost = min(cost for move, cost in costs.items() if move not in answers)
    if usual[0].move not in answers or cost < LEAST_COST:
        return None
    missed = sum(create_engine(spec).choose(position) not in answers for spec in _SOLVERS)
    return Puzzle(
        str(position), tuple(map(str, answers)), finding.theme, round(cost, 3), DIFFICULTIES[missed]
    )


def main(each: int = 45, games: int = 1500, out: str = str(SHIPPED)) -> None:
    """Find so many of each theme, or as many as these games hold."""
    puzzles, found = [], Counter[str | None]()
    with as_judge() as judge:
        for steps in decisions(range(_FIRST_DEAL, _FIRST_DEAL + games), ["level5", "level4", "book"]):
            wanted = {theme for theme in THEMES if found[theme] < each}
            for step in steps:
                if wanted and (puzzle := puzzle_at(step.position, judge, wanted)):
                    puzzles.append(puzzle)
                    found[puzzle.theme] += 1
                    wanted -= {puzzle.theme}  # one game would give the same puzzle turn after turn
    lines = ",\n".join(json.dumps(asdict(puzzle)) for puzzle in puzzles)
    write_atomically(out, f'{{"format": {FORMAT}, "puzzles": [\n{lines}\n]}}\n')
    print(dict(found), dict(Counter(puzzle.difficulty for puzzle in puzzles)))


if __name__ == "__main__":
    typer.run(main)
