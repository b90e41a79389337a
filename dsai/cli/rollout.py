"""`dsai rollout`."""

import json
import sys
from typing import Annotated

from dsai.cli.options import JsonOption, argument, option
from dsai.cli.positions import AfterOption, GameOption, read_table


def rollout(
    file: Annotated[str, argument("FILE", "A position or game records, or - for standard input.")],
    move: Annotated[
        list[str] | None,
        option("MOVE", "A move to play out. Repeat for more. By default the likeliest three."),
    ] = None,
    games: Annotated[int | None, option("N", "Games for each move. By default until it is decided.")] = None,
    engine: Annotated[str, option("SPEC", "Who plays the games. By default level5.")] = "level5",
    seed: Annotated[int, option("S", "Decides the sampled cards. By default 0.")] = 0,
    jobs: Annotated[
        int | None, option("J", "How many games to play at once. By default one for each core.")
    ] = None,
    out: Annotated[str | None, option("FILE", "Keep the totals here. The same command resumes.")] = None,
    game: GameOption = None,
    after: AfterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Settle a close call by playing moves out on the same cards. Ctrl-C prints the answer so far."""
    from dsai.arena.rollouts import run
    from dsai.engines.rollout import Rollout
    from dsai.game.sketch import Sketch

    table = read_table(file, game, after)
    work = Rollout(
        Sketch.parse(table) if isinstance(table, str) else table.sketch, move or (), engine, seed, games
    )
    if not isinstance(table, str):
        table.note_help()
    try:
        run(work, jobs, out, progress=True)
    except KeyboardInterrupt:
        print(
            f"Stopped: {'the same command resumes' if out else 'with --out FILE a run can be resumed'}.",
            file=sys.stderr,
        )
        if not work.games:
            raise
    print(json.dumps(work.to_dict(), allow_nan=False) if as_json else work)
