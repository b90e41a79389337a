"""Makes the shipped puzzles from decisions that come up in play."""

import json
from collections import Counter
from dataclasses import asdict

import typer

from dsai.bench.samples import decisions
from dsai.coach.findings import THEMES, main_finding
from dsai.coach.judge import as_judge, is_alike, is_swap, rank
from dsai.coach.lines import Branch
from dsai.coach.puzzles import DIFFICULTIES, FORMAT, SHIPPED, Puzzle, shipped
from dsai.engines.base import Candidate, Searcher
from dsai.engines.spec import create_engine
from dsai.files import write_atomically
from dsai.game.cards import END
from dsai.game.position import Position

PROVING_NODES = 100_000
_SCREENING = (200, 0.75), (2000, 1.15)  # nodes, and the share of the least cost that they must see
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


def puzzle_at(position: Position, judge: Searcher, wanted: set[str], least_cost: float) -> Puzzle | None:
    """Each test is dearer than the last. A puzzle that the net alone gets wrong is wanted in any theme."""
    plans, moves = position.plans(), position.legal_moves()
    if not all(
        any(is_alike(move, plan[0]) for plan in plans) and not is_swap(position, move) for move in moves
    ):
        return None  # a move that only shifts cards is neither right nor wrong
    for nodes, share in _SCREENING:
        ranking = rank(judge, [position], nodes)
        if lead_of(ranking) < share * least_cost:
            return None
        if rank(judge, [position], 1)[0].move != ranking[0].move:
            wanted = set(THEMES)
        if not wanted & could_be(position, ranking):
            return None
    finding = main_finding(*(Branch.of(judge, position, candidate) for candidate in ranking[:2]))
    if not finding or finding.theme not in wanted:
        return None
    proved = rank(judge, [position], PROVING_NODES)
    if proved[0].move != ranking[0].move or (cost := lead_of(proved)) < least_cost:
        return None
    answers = [move for move in moves if is_alike(move, proved[0].move)]
    missed = sum(create_engine(spec).choose(position) not in answers for spec in _SOLVERS)
    return Puzzle(
        str(position), tuple(map(str, answers)), finding.theme, round(cost, 3), DIFFICULTIES[missed]
    )


def main(first_deal: int, games: int = 500, each: int = 50, least_cost: float = 0.08) -> None:
    """Add what these games hold to the shipped puzzles, up to so many of each theme. It may be stopped."""
    puzzles = list(shipped())
    found = Counter(puzzle.theme for puzzle in puzzles)
    with as_judge() as judge:
        for steps in decisions(range(first_deal, first_deal + games), ["level5", "level3", "book"]):
            wanted, taken = (
                {theme for theme in THEMES if found[theme] < each},
                {puzzle.position for puzzle in puzzles},
            )
            for position in (step.position for step in steps if str(step.position) not in taken):
                if puzzle := puzzle_at(position, judge, wanted, least_cost):
                    puzzles.append(puzzle)
                    found[puzzle.theme] += 1
                    lines = ",\n".join(json.dumps(asdict(puzzle)) for puzzle in puzzles)
                    write_atomically(SHIPPED, f'{{"format": {FORMAT}, "puzzles": [\n{lines}\n]}}\n')
                    break  # one game would give the same puzzle turn after turn
    print(dict(found), dict(Counter(puzzle.difficulty for puzzle in puzzles)))


if __name__ == "__main__":
    typer.run(main)
