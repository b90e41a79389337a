"""Measures the tips of the strategy guide in the engine's own games, and writes its figures and its page."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import hypot
from statistics import fmean
from typing import NamedTuple

import typer

from dsai.bench.puzzles import lead_of
from dsai.bench.samples import played
from dsai.coach.guide import FIGURES, FORMAT, TipFigures, guide
from dsai.coach.judge import LEAST_ERROR, as_judge, rank, value_of
from dsai.coach.puzzles import Puzzle
from dsai.coach.verdicts import judge_move
from dsai.engines.base import Searcher
from dsai.files import write_atomically
from dsai.game.cards import CARDS, END, Card, Move
from dsai.game.position import Position
from dsai.game.words import column_of, where
from dsai.version import VERSION

_FIRST_DEAL = 200_000
_CLEAR = 0.05  # the least that a position to try must be worth
_PLAYER = "best:nodes=200"


class Case(NamedTuple):
    """A choice between a move and ending the turn without it."""

    position: Position
    move: Move  # the first of the plan
    last: Move  # the one that it is about
    card: Card

    @property
    def column(self) -> int | None:
        return column_of(self.position.layout(self.position.turn), self.card)

    def rival_has(self, card: Card) -> bool:
        return bool(where(self.position, 3 - self.position.turn, card))


def digs(case: Case) -> bool:
    return bool(case.column and case.move == case.last and case.position.after(case.move).due)


def builds_second_pile(case: Case) -> bool:
    return case.last.goes_up and any(
        top.suit == case.card.suit and top >= case.card for top in case.position.foundations
    )


def helps_rival(case: Case) -> bool:
    if not case.last.goes_up or case.card.rank == 13:
        return False
    return case.rival_has(next_card := CARDS[case.card + 4]) and not case.position.can_go_up(next_card)


def empties_with_no_king(case: Case) -> bool:
    layout = case.position.layout(case.position.turn)
    ready = [*layout.waste[-1:], *(run[0] for hidden, run in layout.columns if hidden)]
    if not case.column or case.move != case.last or any(card and card.rank == 13 for card in ready):
        return False
    return not (column := layout.columns[case.column - 1]).hidden and column.cards[0] == case.card


def contests_place(case: Case) -> bool:
    piles = case.position.foundations.count(CARDS[case.card - 4])
    return case.last.goes_up and piles == 1 and case.rival_has(case.card)


def stirs_a_won_block(case: Case) -> bool:
    position = case.position
    mine, theirs = position.scores[position.turn - 1], position.scores[2 - position.turn]
    return mine > theirs and 2 * position.blocking[0] <= position.blocking[1]


def makes_a_place(case: Case) -> bool:
    lids = [run[0] for hidden, run in case.position.layout(case.position.turn).columns if hidden]
    waiting = [lid for lid in lids if lid.rank == case.card.rank - 1 and lid.is_red != case.card.is_red]
    return bool(waiting and case.move.column and not case.column)


# When each tip applies, whether it says to make the move, and whether its position shows an exception.
TIPS: dict[str, tuple[Callable[[Case], bool], bool, bool]] = {
    "dig": (digs, True, True),
    "foundations": (builds_second_pile, True, True),
    "think": (helps_rival, False, True),
    "king": (empties_with_no_king, False, True),
    "place": (contests_place, True, False),
    "block": (stirs_a_won_block, False, False),
    "bridge": (makes_a_place, True, False),
}


def cases(position: Position) -> Iterator[Case]:
    """Only where no other progress can be made, which ending the turn would give up as well."""
    plans = [plan for plan in position.plans() if plan != (END,)]
    if not plans:  # the engine never thinks of a move that only shifts cards, but people do
        plans = [(move,) for move in position.legal_moves()]
    elif len(plans) > 1 or END not in position.legal_moves():
        return
    yield from (Case(position, plan[0], plan[-1], card) for plan in plans if (card := plan[-1].card))


class Trial(NamedTuple):
    case: Case
    is_followed: bool
    gain: float  # of following the tip


def measure(case: Case, judge: Searcher, nodes: int, makes_it: bool) -> Trial:
    ranking = rank(judge, [case.position], nodes)
    made, ended = (value_of(judge, [case.position], move, ranking, nodes).win for move in (case.move, END))
    return Trial(case, (ranking[0].move == case.move) == makes_it, made - ended if makes_it else ended - made)


def example(judge: Searcher, positions: list[Case], makes_the_move: bool) -> Puzzle | None:
    """The first in which the hint's one clear choice is the side of the case that is to be shown."""
    for case in positions:
        ranking, right = (
            rank(judge, [case.position]),
            (case.move, END) if makes_the_move else (END, case.move),
        )
        if tuple(each.move for each in ranking[:2]) == right and lead_of(ranking) >= _CLEAR:
            verdict = judge_move(case.position, right[1], judge)
            if verdict.theme:
                return Puzzle(
                    str(case.position), tuple(map(str, verdict.fine)), verdict.theme, round(verdict.cost, 3)
                )
    return None


def interval(found: dict[tuple[int, int, Card], Trial]) -> float:
    """For the mean gain. The cases of one game hang together, so each game is one sample."""
    mean, games = fmean(trial.gain for trial in found.values()), defaultdict[int, float](float)
    for (deal, _, _), trial in found.items():
        games[deal] += trial.gain - mean
    return 1.96 * hypot(*games.values()) / len(found)


def figures(
    judge: Searcher,
    found: dict[tuple[int, int, Card], Trial],
    shown: set[str],
    makes_it: bool,
    shows_exception: bool,
) -> TipFigures:
    """`shown` has the positions of the tips before, since one position often fits several."""
    gains, side = [each.gain for each in found.values()], -1 if shows_exception else 1
    telling = [case for case, _, gain in found.values() if side * gain >= _CLEAR]
    telling.sort(key=lambda case: sum(case.position.scores))  # an early position is easier to read
    fresh = [case for case in telling if str(case.position) not in shown]
    puzzle = example(judge, fresh, makes_it != shows_exception)
    wrong = [case for case, _, gain in found.values() if gain <= -LEAST_ERROR][:12]
    themes = Counter(judge_move(case.position, case.move if makes_it else END, judge).theme for case in wrong)
    return {
        "cases": len(gains),
        "followed": round(fmean(each.is_followed for each in found.values()), 3),
        "cost": round(fmean(gains), 4),
        "error": round(interval(found), 4),
        "vital": round(fmean(gain >= LEAST_ERROR for gain in gains), 3),
        "wrong": round(fmean(gain <= -LEAST_ERROR for gain in gains), 3),
        "themes": {theme: count for theme, count in themes.most_common() if theme},
        "puzzle": puzzle.to_dict() if puzzle else None,
    }


def guide_text() -> str:
    """The guide in Markdown."""
    page = guide()
    parts = ["# Strategy", f"{page['method']} `python -m dsai.bench.tips` repeats them and writes this page."]
    parts.append("In the browser, under Learn, each tip has a position to try.")
    for heading, is_usual in ("The usual advice", True), ("What the engine adds", False):
        parts.append(f"## {heading}")
        for tip in (tip for tip in page["tips"] if tip["usual"] == is_usual):
            parts += [f"### {tip['title']}", tip["advice"], tip["figures"]]
    return "\n\n".join(parts) + "\n"


def main(games: int = 120, nodes: int = 3000, page: str = "docs/strategy.md") -> None:
    """A card counts once a game for each tip, when the choice first comes up."""
    found: dict[str, dict[tuple[int, int, Card], Trial]] = {name: {} for name in TIPS}
    with as_judge() as judge:
        for game in played(range(_FIRST_DEAL, _FIRST_DEAL + games), [_PLAYER]):
            # A card that follows another up is part of the same choice.
            steps = (step for last, step in pairwise(game.history) if not last.move.goes_up)
            for case in (case for step in steps for case in cases(step.position)):
                key = game.deal or 0, case.position.turn, case.card
                for name, (applies, makes_it, _) in TIPS.items():
                    if key not in found[name] and applies(case):
                        found[name][key] = measure(case, judge, nodes, makes_it)
        tips: dict[str, TipFigures] = {}
        for name in TIPS:
            shown = {tip["puzzle"]["position"] for tip in tips.values() if tip["puzzle"]}
            tips[name] = figures(judge, found[name], shown, *TIPS[name][1:])
    if bare := [name for name, tip in tips.items() if not tip["puzzle"]]:
        raise SystemExit(f"no clear position to try came up for {', '.join(bare)}: give more --games")
    stored = {"format": FORMAT, "version": VERSION, "games": games, "nodes": nodes, "tips": tips}
    write_atomically(FIGURES, json.dumps(stored, indent=1) + "\n")
    write_atomically(page, guide_text())


if __name__ == "__main__":
    typer.run(main)
