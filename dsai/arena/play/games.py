"""One game between engines: who is asked when, the clocks, and forfeits."""

import shlex
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

from dsai.arena.plan.event import QUICK_POLICIES, Entrant, Event
from dsai.arena.plan.openings import Opening
from dsai.arena.play.timing import Timing
from dsai.engines.base import Engine
from dsai.engines.baselines import Baseline
from dsai.engines.luck import luck_of
from dsai.engines.outside.process import EngineFault
from dsai.engines.outside.program import OutsideEngine, replay_command
from dsai.engines.protocol import reported_win
from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import END
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.game.referee import STALLING_LIMIT, Game, quick_record, race_moments

CLOCK_MARGIN_MS = 50  # for the delays of pipes and of a busy machine


class Player(NamedTuple):
    entrant: Entrant
    engine: Engine
    timing: Timing


class _Thought(NamedTuple):
    win: float | None  # as the engine saw it
    ms: float


def play_game(
    event: Event, deal: int, opening: Opening | None, players: Sequence[Player], seeds: Iterator[int]
) -> Record:
    """`players` and `seeds` are in seat order. The record of a forfeit says why, in `reason`.

    With an opening, the deal number decides where its unseen cards lie.
    """
    names = [player.entrant.title for player in players]
    policies = [player.engine.policy if isinstance(player.engine, Baseline) else "" for player in players]
    if event.rules.mode != "race" and set(policies) <= QUICK_POLICIES and not (event.evals or opening):
        record = quick_record(deal, event.rules, policies, names)
        return (
            replace(record, extra={"luck": luck_of(Game.replay(record))}) if event.measures_luck else record
        )

    game = Game.sampled(Position.parse(opening.position), deal) if opening else Game(deal, event.rules)
    thoughts = list[_Thought]()
    extra = _play_out(event, game, players, seeds, thoughts, deal % len(players))
    if opening:
        extra |= {"opening": opening.line, "sample": deal}
    if event.measures_luck:
        extra["luck"] = luck_of(game)
    if event.evals:
        extra["evals"] = [thought.win and round(thought.win, 4) for thought in thoughts]
        extra["ms"] = [round(thought.ms, 3) for thought in thoughts]
    return replace(game.record(names), extra=extra)


def _play_out(
    event: Event,
    game: Game,
    players: Sequence[Player],
    seeds: Iterator[int],
    thoughts: list[_Thought],
    lot: int,
) -> dict[str, object]:
    """Returns what is known of a forfeit, if there was one."""
    clocks = [None if event.clock is None else 1000 * event.clock for _ in players]
    moments = race_moments(game, [player.entrant.pace for player in players], lot)
    seat = 1
    try:
        for seat, seed in zip(event.rules.seats, seeds, strict=True):
            players[seat - 1].engine.new_game(seed)
        while not game.is_over:
            seat, time = next(moments) if event.rules.mode == "race" else (game.position.turn, None)
            if time is not None and time > game.deadline:
                game.pass_time(time)
            else:
                clocks[seat - 1], thought = _move(
                    event, game, players[seat - 1], seat, time, clocks[seat - 1]
                )
                thoughts.append(thought)
        if game.loser:
            raise EngineFault(f"it stalled: more than {STALLING_LIMIT} moves with neither progress nor `end`")
    except (MemoryError, OSError):
        raise  # the machine's trouble, not the engine's
    except Exception as error:
        entrant, engine, _ = players[seat - 1]
        if (entrant.is_built_in or entrant.is_outside) and not isinstance(error, EngineFault):
            raise  # such as a program that does not start, or damaged weights: no game can be played
        if not game.is_over:
            game.forfeit(seat)
        position = game.position.asking(seat) if event.rules.mode == "race" else game.position
        fault = _fault(engine, error, position)
        if entrant.spec.startswith("py:") and not entrant.options:
            command = shlex.join(["dsai", "engine", entrant.spec])
            fault["replay"] = replay_command([f"position {position}", "go"], command, event.directory)
        return fault
    return {}


def _move(
    event: Event, game: Game, player: Player, seat: int, time: float | None, clock: float | None
) -> tuple[float | None, _Thought]:
    """Ask for one move and make it. Returns the milliseconds left on the player's clock."""
    position = game.position if time is None else game.position.asking(seat)
    limits = event.limits(player.entrant, clock)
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
    thought = _Thought(reported_win(player.engine, move) if event.evals else None, 1000 * seconds)
    if clock is None:
        return None, thought
    earned = move == END or position.makes_progress(move)  # shifting cards to and fro buys no time
    return max(0, clock - 1000 * seconds) + (limits.increment_ms if earned else 0), thought


def _is_a_decision(position: Position) -> bool:
    return len(position.plans()) > 1


def _fault(engine: Engine, error: Exception, position: Position) -> dict[str, object]:
    if isinstance(engine, OutsideEngine):
        engine.abandon()
        return {"reason": str(error)} | engine.last_exchange()
    kind = "" if isinstance(error, InputError) else f"it raised {type(error).__name__}: "
    lines = [] if isinstance(error, EngineFault) else "".join(traceback.format_exception(error)).splitlines()
    return {
        "reason": f"{kind}{error}"[:500],
        "last_lines": [line[:500] for line in lines[-10:]],
        "position": str(position),
    }
