"""Who sits where in a terminal game. A seat is described as `human`, `human:NAME` or an engine's spec."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from random import SystemRandom

from dsai.engines.base import Engine
from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.game.rules import Rules

HUMAN = "human"


@dataclass(frozen=True)
class Player:
    name: str  # as the table shows it
    engine: Engine | None  # None for a person


def is_person(spec: str) -> bool:
    return _kind(spec) == HUMAN


def runs_a_program(spec: str) -> bool:
    return _kind(spec) == "exec"


def seat_players(rules: Rules, specs: Sequence[str], stack: ExitStack) -> list[Player]:
    """Start the engines, which the stack will close. Raises InputError."""
    if len(specs) != rules.players:
        raise InputError(f"this game has {rules.players} seats, so give --player {rules.players} times")
    alone = sum(map(is_person, specs)) == 1
    names = [_name(spec, seat, alone) for seat, spec in enumerate(specs, 1)]
    players = []
    for seat, (spec, name) in enumerate(zip(specs, names, strict=True), 1):
        engine = None if is_person(spec) else stack.enter_context(create_engine(spec))
        if engine:
            engine.new_game(SystemRandom().getrandbits(31))  # the protocol promises no more
        players.append(Player(f"{name} ({seat})" if names.count(name) > 1 else name, engine))
    return players


def _kind(spec: str) -> str:
    return spec.partition(":")[0].strip().lower()


def _name(spec: str, seat: int, alone: bool) -> str:
    if is_person(spec):
        return spec.partition(":")[2].strip()[:24] or ("You" if alone else f"Player {seat}")
    return "Engine" if runs_a_program(spec) else _kind(spec).replace("level", "Level ")
