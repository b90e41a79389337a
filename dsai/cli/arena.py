"""`dsai match` and `dsai tournament`."""

import json
import logging
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dsai.cli.options import RulesOption
from dsai.errors import InputError, quoted
from dsai.files import shown

if TYPE_CHECKING:
    from dsai.arena.results import Results


def _option(metavar: str, words: str) -> Any:
    return typer.Option(metavar=metavar, help=words, show_default=False)


_Seed = Annotated[int | None, _option("S", "Decides the deals. Random unless given, and kept in the folder.")]
_Jobs = Annotated[int | None, _option("J", "How many games to play at once. By default one for each core.")]
_Ms = Annotated[
    float | None, _option("MILLISECONDS", "Time for each decision. With no limit a searcher takes 100.")
]
_Nodes = Annotated[int | None, _option("N", "Nodes for each decision. Such games repeat exactly.")]
_Out = Annotated[str | None, _option("DIR", "Keep the games and a report here. The same command resumes.")]
_Scheduler = Annotated[str | None, _option("ADDRESS", "Play on this Dask cluster.")]
_Json = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]


def match(
    first: Annotated[str, typer.Argument(metavar="A", help="An engine, such as best or exec:./mine.")],
    second: Annotated[str, typer.Argument(metavar="B", help="Its opponent, in all the other seats.")],
    pairs: Annotated[
        int | None,
        _option("N", "Deals, each played from every seat. By default 100, or until the SPRT ends."),
    ] = None,
    seed: _Seed = None,
    jobs: _Jobs = None,
    ms: _Ms = None,
    nodes: _Nodes = None,
    clock: Annotated[str | None, _option("SECONDS[+INC]", "A clock for each game, such as 10+0.05.")] = None,
    rules: RulesOption = "standard",
    pace: Annotated[
        str | None, _option("A,B", "Each engine's seconds a move in a race. By default 1,1.")
    ] = None,
    sprt: Annotated[
        str | None, _option("ELO0,ELO1", "Stop when it is clear which of these is A's lead.")
    ] = None,
    alpha: Annotated[float, _option("P", "The SPRT's chance of a false H1. By default 0.05.")] = 0.05,
    beta: Annotated[float, _option("P", "The SPRT's chance of a false H0. By default 0.05.")] = 0.05,
    sprt_model: Annotated[
        str, _option("MODEL", "Bounds in normalized (the default) or logistic Elo.")
    ] = "normalized",
    timeout: Annotated[
        float | None, _option("SECONDS", "How late an outside engine's answer may be.")
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Start outside engines afresh for each game.")
    ] = False,
    out: _Out = None,
    scheduler: _Scheduler = None,
    as_json: _Json = False,
) -> None:
    """Play two engines against each other, and say how sure the result is."""
    from dsai.arena.runner import run_match
    from dsai.arena.sprt import Sprt

    if sprt is None and (alpha, beta, sprt_model) != (0.05, 0.05, "normalized"):
        raise InputError("--alpha, --beta and --sprt-model need --sprt")
    seconds = _numbers("--clock", clock, "+", "10+0.05") or [None]
    paces = _numbers("--pace", pace, ",", "1,1.5") or [None]
    _run(
        run_match,
        [{"spec": first, "pace": paces[0]}, {"spec": second, "pace": paces[-1]}],
        as_json,
        **dict(zip(("clock", "increment"), seconds, strict=False)),
        sprt=None if sprt is None else Sprt.parse(sprt, alpha, beta, sprt_model),
        pairs=pairs,
        seed=seed,
        ms=ms,
        nodes=nodes,
        rules=rules,
        timeout=timeout,
        restart=restart,
        out=out,
        jobs=jobs,
        scheduler=scheduler,
    )


def tournament(
    file: Annotated[str, typer.Argument(metavar="FILE.toml", help="The event. Flags override its keys.")],
    pairs: Annotated[int | None, _option("N", "Deals in each match, each played from every seat.")] = None,
    seed: _Seed = None,
    jobs: _Jobs = None,
    ms: _Ms = None,
    nodes: _Nodes = None,
    rules: Annotated[str | None, _option("OPTIONS", "Such as draw=3,passes=3.")] = None,
    out: _Out = None,
    scheduler: _Scheduler = None,
    as_json: _Json = False,
) -> None:
    """Run a round robin, gauntlet, Swiss or knockout, and rate its engines."""
    from dsai.arena.runner import run_tournament

    settings = {"pairs": pairs, "seed": seed, "ms": ms, "nodes": nodes, "rules": rules}
    _run(run_tournament, [file], as_json, out=out, jobs=jobs, scheduler=scheduler, **settings)


def _numbers(flag: str, text: str | None, separator: str, example: str) -> list[float | None]:
    try:
        return [] if text is None else [float(part) for part in text.split(separator, 1)]
    except ValueError:
        raise InputError(f"{flag} is written like {example}, not {quoted(text)}") from None


def _run(run: Callable[..., "Results"], engines: list[Any], as_json: bool, **settings: Any) -> None:
    from dsai.arena.standings import standings_text

    # Dask logs a traceback for a lost scheduler, which we report in a line.
    logging.getLogger("distributed.client").disabled = logging.getLogger("distributed.utils").disabled = True
    try:
        results = run(*engines, progress=True, **settings)
    except KeyboardInterrupt:
        kept = "the same command resumes" if settings["out"] else "with --out DIR a run can be resumed"
        print(f"Stopped: {kept}.", file=sys.stderr)
        raise
    if notes := results.forfeit_notes():
        print(notes, file=sys.stderr)
    figures = results.to_dict()
    print(json.dumps(figures, allow_nan=False) if as_json else standings_text(figures))
    if settings["out"]:
        print(f"The report is {shown(os.path.join(settings['out'], 'report.html'))}.", file=sys.stderr)
