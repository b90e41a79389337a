"""`dsai hint`."""

import json
import sys
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Annotated

from dsai.arguments import check_range
from dsai.cli.options import JsonOption, argument, flag, option
from dsai.cli.positions import AfterOption, GameOption, Moment, read_table
from dsai.errors import InputError

if TYPE_CHECKING:
    from dsai.coach.thinking import Advice, Thinking

EngineOption = Annotated[str | None, option("SPEC", "Another judge than best, such as best:nodes=1000000.")]
MoreOption = Annotated[bool, flag("--more", "Say more of each reason: where its cards lie, and its line.")]
_LONG_NODES, _LONG_MS = 100_000, 100  # an engine with higher limits is watched as it thinks


def hint(
    file: Annotated[
        str, argument("FILE", "A position, game records, a saved game's id, or - for standard input.")
    ],
    game: GameOption = None,
    after: AfterOption = None,
    move: Annotated[str | None, option("MOVE", "Why not this move? Any legal one will do.")] = None,
    think: Annotated[bool, flag("--think", "Think longer: until Ctrl-C, or until it is proved.")] = False,
    seconds: Annotated[float | None, option("S", "Think for at most so long.")] = None,
    nodes: Annotated[int | None, option("N", "Think for at most so many nodes.")] = None,
    engine: EngineOption = None,
    more: MoreOption = False,
    as_json: JsonOption = False,
) -> None:
    """Rank the moves of a position, with winning chances and reasons.

    To see how a position is written: dsai show --deal 7 --text
    """
    from dsai.coach import hints
    from dsai.coach.judge import as_engine, usual_judge
    from dsai.coach.text import hint_text, verdict_text
    from dsai.coach.thinking import MOST_NODES, MOST_SECONDS, Thinking
    from dsai.engines.searchers import SearchEngine

    check_range("--nodes", nodes, range(1, MOST_NODES + 1))
    if seconds is not None and not 0 < seconds <= MOST_SECONDS:
        raise InputError(f"--seconds must be above 0 and at most {MOST_SECONDS:,}, not {seconds:g}")
    table = read_table(file, game, after)
    position = table if isinstance(table, str) else table.sketch
    moment = table if isinstance(table, Moment) and table.after < len(table.record.moves) else None
    is_long, verdict = think or seconds is not None or nodes is not None, None
    with as_engine(engine) as adviser:
        model = adviser if isinstance(adviser, SearchEngine) else None
        if is_long and engine and not model:
            raise InputError("that engine cannot think longer: use one that searches, such as best")
        if model and ((model.settings.nodes or 0) > _LONG_NODES or (model.settings.ms or 0) > _LONG_MS):
            is_long, nodes = True, nodes or model.settings.nodes
            seconds = seconds or (model.settings.ms or inf) / 1000
        if is_long or (moment and not engine):
            played = moment.record.moves[moment.after] if moment else None
            thinking = Thinking(position, move, played, model, nodes or MOST_NODES)
            is_ours = not model or (model.goes_on and model.identity == usual_judge().identity)
            found, _, verdict = _advice(
                thinking, (seconds or inf) if is_long else 0, moment if is_ours else None
            )
        else:
            found = hints.hint(position, adviser if engine else None, move)
    if isinstance(table, Moment):
        table.note_help(len(found.turn))
    if as_json:
        print(json.dumps(found.to_dict()))
    else:
        print(hint_text(found, more))
        if moment and verdict:
            print(verdict_text(moment.after, verdict))


def _advice(thinking: "Thinking", seconds: float, moment: Moment | None) -> "Advice":
    """In a saved game it starts from the review's verdict, and a deeper one takes its place."""
    if not (moment and moment.name):
        return _thought(thinking, seconds)
    from dsai.coach.reviewing import Reviewing
    from dsai.store.disk import open_store

    coaching, reviewing = open_store().coaching, Reviewing(moment.record)
    with suppress(InputError):  # a store that cannot be written can still be read
        coaching.exchange(moment.name, reviewing)
    thinking.recall(reviewing.judgment(moment.after))
    advice = _thought(thinking, seconds)
    reviewing.learn(filter(None, [thinking.judgment(moment.after)]))
    try:
        coaching.exchange(moment.name, reviewing)
    except InputError as error:
        print(f"dsai: the verdict is not kept: {error}", file=sys.stderr)
    return advice


def _thought(thinking: "Thinking", seconds: float) -> "Advice":
    if seconds:
        from dsai.terminal.thinking import think_aloud

        return think_aloud(thinking, seconds)
    thinking.advance()
    assert thinking.advice
    return thinking.advice
