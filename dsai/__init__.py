"""An AI engine for Double Solitaire. docs/api.md describes the public names; the rest is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from dsai.version import VERSION

if TYPE_CHECKING:
    from dsai.arena.reports.results import Results
    from dsai.arena.rollouts import rollout
    from dsai.arena.runner import run_match, run_tournament
    from dsai.coach.hints import Hint, hint
    from dsai.coach.review import Review
    from dsai.coach.reviewing import review
    from dsai.engines.base import Analysis, Engine, Limits, Searcher
    from dsai.engines.rollout import Rollout
    from dsai.engines.spec import create_engine
    from dsai.engines.stream import AnalysisStream
    from dsai.errors import IllegalMoveError, InputError
    from dsai.game.cards import Card, Move
    from dsai.game.position import Position
    from dsai.game.record import Record, read_records
    from dsai.game.referee import Game
    from dsai.game.rules import Rules
    from dsai.game.samples import Sample, playouts
else:
    # Each name is imported on first use, so that the command line and the arena's workers start quickly.
    _HOMES = {
        "arena.reports.results": ["Results"],
        "arena.rollouts": ["rollout"],
        "arena.runner": ["run_match", "run_tournament"],
        "coach.hints": ["Hint", "hint"],
        "coach.review": ["Review"],
        "coach.reviewing": ["review"],
        "engines.base": ["Analysis", "Engine", "Limits", "Searcher"],
        "engines.rollout": ["Rollout"],
        "engines.spec": ["create_engine"],
        "engines.stream": ["AnalysisStream"],
        "errors": ["IllegalMoveError", "InputError"],
        "game.cards": ["Card", "Move"],
        "game.position": ["Position"],
        "game.record": ["Record", "read_records"],
        "game.referee": ["Game"],
        "game.rules": ["Rules"],
        "game.samples": ["Sample", "playouts"],
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"dsai.{home}"), name))
        raise AttributeError(f"module 'dsai' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__version__ = VERSION
__all__ = [
    "Analysis",
    "AnalysisStream",
    "Card",
    "Engine",
    "Game",
    "Hint",
    "IllegalMoveError",
    "InputError",
    "Limits",
    "Move",
    "Position",
    "Record",
    "Results",
    "Review",
    "Rollout",
    "Rules",
    "Sample",
    "Searcher",
    "create_engine",
    "hint",
    "playouts",
    "read_records",
    "review",
    "rollout",
    "run_match",
    "run_tournament",
]
