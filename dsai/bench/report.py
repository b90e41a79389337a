"""What `dsai bench` measures, and how it is shown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from dsai.arena.reports.standings import percent
from dsai.arena.workers.pool import all_cores
from dsai.bench import peers, speed

_CHAMPION = "best:ms=10"
_TITLES = {
    "playout_moves_per_s": "random moves a second",
    "mcts_sims_per_s": "MCTS simulations a second, greedy playouts",
    "evals_per_s": "evaluations a second, inside a search",
    "signature": "signature",
}


@dataclass(frozen=True)
class Row:
    measure: str
    ours: float
    target: float  # for `ratio`, or without a peer for `ours`
    peer: str | None = None
    theirs: float | None = None
    ratio: float | None = None
    missing: str | None = None  # why `theirs` could not be measured

    def beside(self, peer: str, theirs: float) -> Self:
        return replace(self, peer=peer, theirs=theirs, ratio=self.ours / theirs)

    def __str__(self) -> str:
        if self.peer is None:
            return _line(self.measure, self.ours, f"target {self.target:,}")
        if self.theirs is None:
            return _line(self.measure, self.ours, f"not compared: {self.missing}")
        verdict = f"{self.ratio:,.2f} times, target {self.target}"
        return f"{_line(self.measure, self.ours)}\n{_line('  ' + self.peer, self.theirs, verdict)}"


def own_figures(seconds: float) -> dict[str, Any]:
    return {
        "playout_moves_per_s": round(speed.playout_moves_per_s(seconds)),
        "mcts_sims_per_s": round(speed.nodes_per_s("mcts:eval=playout", seconds)),
        "evals_per_s": round(speed.nodes_per_s("best", seconds)),
        "signature": speed.signature(),
    }


def comparisons(seconds: float) -> Iterator[Row]:
    """Each of our figures is taken again just before its peer's, so that both meet the same load."""
    yield _beside(
        Row(_TITLES["playout_moves_per_s"], speed.playout_moves_per_s(seconds), 150),
        "OpenSpiel's C++ Klondike (another game)",
        lambda: peers.klondike_moves_per_s(seconds),
    )
    yield _beside(
        Row(
            "MCTS simulations a second, random playouts", speed.nodes_per_s("mcts:eval=random", seconds), 100
        ),
        "OpenSpiel's Python MCTS",
        lambda: peers.openspiel_sims_per_s(seconds),
    )
    yield _beside(
        Row("net evaluations a second, with no search", speed.net_runs_per_s(seconds), 20),
        "GNU Backgammon (another game)",
        lambda: peers.gnubg_evals_per_s(seconds),
    )
    yield _on_two_cores("search nodes", "thread", lambda threads: speed.nodes_per_s("best", seconds, threads))
    yield _on_two_cores("match games", "job", lambda jobs: speed.searched_games_per_s(seconds, jobs))
    yield Row("greedy games a second, records written", speed.greedy_games_per_s(seconds), 5000)
    yield Row("batched steps a second", speed.batch_steps_per_s(seconds), 1_000_000)


def openspiel_match(pairs: int) -> dict[str, Any]:
    """The figures of the match, as `dsai match --json` would give them."""
    from dsai.arena.runner import run_match
    from dsai.interop.openspiel_mcts import OpenSpielMcts

    return run_match(_CHAMPION, OpenSpielMcts(ms=1000), pairs=pairs, jobs=None, progress=True).to_dict()


def figures_text(figures: dict[str, Any]) -> str:
    return "\n".join(_line(title, figures[key]) for key, title in _TITLES.items())


def match_text(match: dict[str, Any]) -> str:
    score = percent(match["score"], match["score_error"])
    games = f"+{match['wins']} ={match['draws']} -{match['losses']} in {match['games']} games"
    remark = f"{games}, {match['forfeits'] + match['opponent_forfeits']} of them forfeits; target 85%"
    return _line(f"score of {_CHAMPION} against OpenSpiel's MCTS", score, remark)


def _beside(row: Row, peer: str, measure: Callable[[], float]) -> Row:
    try:
        return row.beside(peer, measure())
    except peers.MissingPeerError as error:
        return replace(row, peer=peer, missing=str(error))


def _on_two_cores(units: str, worker: str, measure: Callable[[int], float]) -> Row:
    """In the order 2, 1, 1, 2, so that a steady drift in the machine's speed cancels."""
    row, peer = Row(f"{units} a second, two {worker}s", measure(2), 1.8), f"one {worker}"
    if all_cores() < 2:
        return replace(row, peer=peer, missing="this machine has one core")
    on_one = (measure(1) + measure(1)) / 2
    return replace(row, ours=(row.ours + measure(2)) / 2).beside(peer, on_one)


def _line(title: str, figure: float | str, remark: str = "") -> str:
    if not isinstance(figure, str):
        figure = f"{figure:,.0f}" if figure >= 100 else f"{figure:.1f}"
    return f"{title:<44} {figure:>16}  {remark}".rstrip()
