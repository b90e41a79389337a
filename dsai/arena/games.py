"""One game between engines: who is asked when, the clocks, and forfeits."""

import traceback
from collections.abc import Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

from dsai.arena.event import Entrant, Event
from dsai.arena.timing import Timing
from dsai.engines.base import Engine, Limits
from dsai.engines.baselines import Baseline
from dsai.engines.outside import OutsideEngine
from dsai.engines.outside_process import EngineFault
from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import END
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.game.referee import STALLING_LIMIT, Game, quick_record

CLOCK_MARGIN_MS = 50  # for the delays of pipes and of a busy machine


class Player(NamedTuple):
    entrant: Entrant
    engine: Engine
    timing: Timing


def play_game(event: Event, deal: int, players: Sequence[Player], seeds: Iterator[int]) -> Record:
    """`players` and `seeds` are in seat order. The record of a forfeit has `reason` and `last_lines`."""
    names = [player.entrant.title for player in players]
    policies = [player.engine.policy if isinstance(player.engine, Baseline) else "" for player in players]
    if event.rules.mode != "race" and set(policies) <= {"greedy", "book"}:
        return quick_record(deal, event.rules, policies, names)

    game = Game(deal, event.rules)
    clocks = [None if event.clock is None else 1000 * event.clock for _ in players]
    moments = race_moments(game, [player.entrant.pace for player in players], deal % len(players))
    seat = 1
    try:
        for seat, seed in zip(event.rules.seats, seeds, strict=True):
            players[seat - 1].engine.new_game(seed)
        while not game.is_over:
            seat, time = next(moments) if event.rules.mode == "race" else (game.position.turn, None)
            if time is not None and time > game.deadline:
                game.pass_time(time)
            else:
                clocks[seat - 1] = _move(event, game, players[seat - 1], seat, time, clocks[seat - 1])
        if game.loser:
            raise EngineFault(f"it stalled: more than {STALLING_LIMIT} moves with neither progress nor `end`")
    except (MemoryError, OSError):
        raise  # the machine's trouble, not the engine's
    except Exception as error:
        entrant, engine, _ = players[seat - 1]
        if isinstance(entrant.engine, str) and not isinstance(error, EngineFault):
            raise  # such as a program that does not start, or damaged weights: no game can be played
        if not game.is_over:
            game.forfeit(seat)
        return replace(game.record(names), extra=_fault(engine, error))
    return game.record(names)


def race_moments(game: Game, paces: Sequence[float], first: int) -> Iterator[tuple[int, float]]:
    """Who moves next in a race, and when. Each seat acts at the multiples of its pace, unless it is done.

    Ties go round the table from the seat of index `first`, which is drawn by lot.
    """
    steps = [round(1000 * pace) for pace in paces]  # whole milliseconds, so that ties are exact
    order = [(first + place) % len(steps) for place in range(len(steps))]
    due = list(steps)
    while True:
        index = min(order, key=due.__getitem__)
        if index + 1 not in game.position.done:
            yield index + 1, due[index] / 1000
        due[index] += steps[index]


def _move(
    event: Event, game: Game, player: Player, seat: int, time: float | None, clock: float | None
) -> float | None:
    """Ask for one move and make it. Returns the milliseconds left on the player's clock."""
    position = game.position if time is None else game.position.asking(seat)
    own = player.entrant if player.entrant.ms or player.entrant.nodes else event
    limits = Limits(own.ms, own.nodes, clock_ms=clock, increment_ms=1000 * event.increment)
    started = perf_counter()
    move = player.engine.choose(position, limits)
    seconds = perf_counter() - started
    if clock is not None and 1000 * seconds > clock + CLOCK_MARGIN_MS:
        raise EngineFault("it ran out of time")
    try:
        game.play(move, seat, time)
    except IllegalMoveError as error:
        raise EngineFault(f"it played the illegal move {move}: {error}") from None
    if _is_a_decision(position):
        player.timing.add(seconds)
    if clock is None:
        return None
    earned = move == END or position.makes_progress(move)  # shifting cards to and fro buys no time
    return max(0, clock - 1000 * seconds) + limits.increment_ms * earned


def _is_a_decision(position: Position) -> bool:
    return len(position.plans()) > 1


def _fault(engine: Engine, error: Exception) -> dict[str, object]:
    if isinstance(engine, OutsideEngine):
        engine.abandon()
        return {"reason": str(error), "last_lines": engine.last_lines}
    if isinstance(error, EngineFault):
        return {"reason": str(error), "last_lines": []}
    kind = "" if isinstance(error, InputError) else f"it raised {type(error).__name__}: "
    lines = "".join(traceback.format_exception(error)).splitlines()
    return {"reason": f"{kind}{error}"[:500], "last_lines": [line[:500] for line in lines[-10:]]}
