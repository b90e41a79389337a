"""Makes the shipped puzzles from decisions that come up in play."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import typer

from dsai.bench.samples import choices
from dsai.coach.judge import as_judge, is_alike, is_swap, rank
from dsai.coach.lines import Branch
from dsai.coach.puzzles import DIFFICULTIES, FORMAT, SHIPPED, Puzzle, shipped
from dsai.coach.reasons.effects import standing
from dsai.coach.reasons.explain import compare
from dsai.coach.themes import THEMES
from dsai.engines.base import Candidate, Engine, Searcher
from dsai.engines.spec import create_engine
from dsai.files import write_atomically
from dsai.game.cards import END, Card, Move
from dsai.game.position import Position

PROVING_NODES = 100_000
LEAST_COST = 0.06
HARD = DIFFICULTIES[-1]
_ALIKE = 0.6
_SCREENING = (150, 0.03), (2000, 0.065)  # nodes, and the lead that they must see
_SOLVERS = "book", "level5"  # a puzzle is the harder, the fewer of these find the answer


def lead_of(ranking: list[Candidate]) -> float:
    return ranking[0].win - ranking[1].win if len(ranking) > 1 else 0


def is_king(move: Move) -> bool:
    """Whether a king takes an empty column."""
    return bool(move.card and move.card.rank == 13 and move.column)


def could_be(position: Position, best: Move, other: Move) -> set[str]:
    """The themes that two moves leave possible. Playing lines out to find the real one is slow."""
    (left, limit), (mine, theirs) = position.blocking, standing(position, position.turn)
    can_empty = (
        best.card and best in position.legal_moves() and not any(is_king(p[0]) for p in position.plans())
    )
    then = position.after(best).plans() if can_empty else []
    signs = {
        "hold": other.goes_up,
        "place": best.goes_up,
        "dig": best.column is not None,
        "king": is_king(other) or any(is_king(plan[0]) for plan in then),
        "block": 2 * left <= limit and (best if mine > theirs else other) == END,
        "out": best != END and not position.unseen(position.turn),
        "build": not (best.goes_up or other.goes_up),
    }
    return {theme for theme, sign in signs.items() if sign}


def is_promising(position: Position, judge: Searcher, solvers: Sequence[Engine], wanted: set[str]) -> bool:
    """Each test is dearer than the last, and the first ones need no search."""
    plans = position.plans()
    if position.forced_ace():
        return False
    # Search sees most that the net does not once the stock is known.
    could_be_hard = HARD in wanted and None not in position.layout(position.turn).stock
    pairs = ((one[-1], two[-1]) for one in plans for two in plans if one != two)
    if not (could_be_hard or any(wanted & could_be(position, *pair) for pair in pairs)):
        return False
    for move in position.legal_moves():
        if not any(is_alike(move, plan[0]) for plan in plans) or is_swap(position, move):
            return False  # a move that only shifts cards is neither right nor wrong
    for nodes, lead in _SCREENING:
        if lead_of(ranking := rank(judge, [position], nodes)) < lead:
            return False
        is_hard = could_be_hard and difficulty(position, ranking[0].move, solvers) == HARD
        if not (is_hard or wanted & could_be(position, ranking[0].plan[-1], ranking[1].plan[-1])):
            return False
    return is_hard or theme_of(position, judge, ranking) in wanted


def difficulty(position: Position, answer: Move, solvers: Sequence[Engine]) -> str:
    return DIFFICULTIES[sum(not is_alike(solver.choose(position), answer) for solver in solvers)]


def theme_of(position: Position, judge: Searcher, ranking: list[Candidate]) -> str | None:
    better, worse = (Branch.of(judge, position, candidate) for candidate in ranking[:2])
    return compare(better, worse, (ranking[0], ranking[1])).merit.theme


def proved(position: Position, judge: Searcher, solvers: Sequence[Engine]) -> Puzzle | None:
    """If a long search finds one clearly right move, and there is a reason to give for it."""
    ranking = rank(judge, [position], PROVING_NODES)
    if (cost := lead_of(ranking)) < LEAST_COST or not (theme := theme_of(position, judge, ranking)):
        return None
    best = ranking[0].move
    answers = tuple(str(move) for move in position.legal_moves() if is_alike(move, best))
    return Puzzle(str(position), answers, theme, round(cost, 3), difficulty(position, best, solvers))


def is_repeat(position: Position, others: Iterable[Position]) -> bool:
    """Whether most of its columns' cards lie as they do in another position, as after a move or two."""
    cards = _column_cards(position)
    return any(len(cards & other) >= _ALIKE * len(cards | other) for other in map(_column_cards, others))


@cache
def _column_cards(position: Position) -> frozenset[tuple[int, int, Card]]:
    return frozenset(
        (seat, number, card)
        for seat in position.rules.seats
        for number, column in enumerate(position.layout(seat).columns)
        for card in column.cards
    )


def tally(puzzles: Sequence[Puzzle]) -> Counter[str | None]:
    return Counter(kind for puzzle in puzzles for kind in (puzzle.theme, puzzle.difficulty))


def ship(puzzles: Sequence[Puzzle]) -> None:
    lines = ",\n".join(json.dumps(puzzle.to_dict()) for puzzle in puzzles)
    write_atomically(SHIPPED, f'{{"format": {FORMAT}, "puzzles": [\n{lines}\n]}}\n')


def main(first_deal: int, games: int = 50_000, each: int = 25, hard: int = 40, recheck: bool = False) -> None:
    """Add to the shipped puzzles until there are so many of each theme, and so many hard. It may be stopped.

    --recheck first proves the shipped ones again, as new weights call for, and drops those that fail.
    """
    puzzles, solvers = list(shipped()), [create_engine(spec) for spec in _SOLVERS]
    quotas = dict.fromkeys(THEMES, each) | {HARD: hard}
    with as_judge() as judge:
        if recheck:
            again = (proved(Position.parse(puzzle.position), judge, solvers) for puzzle in puzzles)
            ship(puzzles := [puzzle for puzzle in again if puzzle])
        for deal in range(first_deal, first_deal + games):
            found, taken = tally(puzzles), [Position.parse(puzzle.position) for puzzle in puzzles]
            if not (wanted := {kind for kind, quota in quotas.items() if found[kind] < quota}):
                break
            likely = (each for each in choices(deal) if is_promising(each, judge, solvers, wanted))
            # One game would give the same puzzle turn after turn.
            position = next(likely, None)
            if position and not is_repeat(position, taken) and (puzzle := proved(position, judge, solvers)):
                ship(puzzles := [*puzzles, puzzle])
    print(len(puzzles), dict(tally(puzzles)))


if __name__ == "__main__":
    typer.run(main)
