"""`dsai match`, `dsai tournament`, `dsai report`, `dsai tune` and `dsai openings`."""

import json
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from dsai.cli.options import JsonOption, RulesOption, argument, flag, option
from dsai.errors import InputError, quoted
from dsai.files import shown, user_path

if TYPE_CHECKING:
    from dsai.arena.reports.results import Results


_Seed = Annotated[int | None, option("S", "Decides the deals. Random unless given, and kept in the folder.")]
_Jobs = Annotated[int | None, option("J", "How many games to play at once. By default one for each core.")]
_Ms = Annotated[
    float | None, option("MILLISECONDS", "Time for each decision. With no limit a searcher takes 100.")
]
_Nodes = Annotated[int | None, option("N", "Nodes for each decision. Such games repeat exactly.")]
_Out = Annotated[str | None, option("DIR", "Keep the games and a report here. The same command resumes.")]
_Scheduler = Annotated[str | None, option("ADDRESS", "Play on this Dask cluster.")]
_Clock = Annotated[str | None, option("SECONDS[+INC]", "A clock for each game, such as 10+0.05.")]
_Timeout = Annotated[float | None, option("SECONDS", "How late an outside engine's answer may be.")]
_Log = Annotated[str | None, option("FILE", "Add every line to and from an outside engine to this file.")]
_Openings = Annotated[
    str | None, option("FILE", "Start each pair from a position in this file, or in `late`.")
]
_Evals = Annotated[bool, flag("--evals", "Keep each move's evaluation and time in its record.")]
_Luck = Annotated[
    bool | None,
    flag("--luck/--no-luck", "Also give the score without luck. On, except among greedy and book alone."),
]


def match(
    first: Annotated[str, argument("A", "An engine, such as best or exec:./mine.")],
    second: Annotated[str, argument("B", "Its opponent, in all the other seats.")],
    pairs: Annotated[
        int | None, option("N", "Deals, each played from every seat. By default 100, or until the SPRT ends.")
    ] = None,
    seed: _Seed = None,
    jobs: _Jobs = None,
    ms: _Ms = None,
    nodes: _Nodes = None,
    clock: _Clock = None,
    option: Annotated[list[str] | None, option("NAME=VALUE", "Set an option of A. Repeat for more.")] = None,
    opponent_option: Annotated[list[str] | None, option("NAME=VALUE", "The same for B.")] = None,
    rules: RulesOption = "standard",
    openings: _Openings = None,
    pace: Annotated[
        str | None, option("A,B", "Each engine's seconds a move in a race. By default 1,1.")
    ] = None,
    sprt: Annotated[
        str | None, option("ELO0,ELO1", "Stop when it is clear which of these is A's lead.")
    ] = None,
    alpha: Annotated[float, option("P", "The SPRT's chance of a false H1. By default 0.05.")] = 0.05,
    beta: Annotated[float, option("P", "The SPRT's chance of a false H0. By default 0.05.")] = 0.05,
    sprt_model: Annotated[
        str, option("MODEL", "Bounds in normalized (the default) or logistic Elo.")
    ] = "normalized",
    sprt_adjusted: Annotated[
        bool, flag("--sprt-adjusted", "Test the score without luck, which takes fewer games.")
    ] = False,
    luck: _Luck = None,
    evals: _Evals = False,
    log: _Log = None,
    timeout: _Timeout = None,
    restart: Annotated[bool, flag("--restart", "Start outside engines afresh for each game.")] = False,
    out: _Out = None,
    scheduler: _Scheduler = None,
    as_json: JsonOption = False,
) -> None:
    """Play two engines against each other, and say how sure the result is."""
    from dsai.arena.runner import run_match
    from dsai.arena.stats.sprt import Sprt

    if sprt is None and (alpha, beta, sprt_model, sprt_adjusted) != (0.05, 0.05, "normalized", False):
        raise InputError("--alpha, --beta, --sprt-adjusted and --sprt-model need --sprt")
    test = {"alpha": alpha, "beta": beta, "model": sprt_model, "adjusted": sprt_adjusted}
    paces = _numbers("--pace", pace, ",", "1,1.5") or [None]
    _run(
        run_match,
        [
            {"spec": first, "pace": paces[0], "options": _options(option)},
            {"spec": second, "pace": paces[-1], "options": _options(opponent_option)},
        ],
        as_json,
        **_clock(clock),
        sprt=None if sprt is None else Sprt.parse(sprt, **test),
        pairs=pairs,
        seed=seed,
        ms=ms,
        nodes=nodes,
        rules=rules,
        openings=openings,
        timeout=timeout,
        restart=restart,
        luck=luck,
        evals=evals,
        log=log,
        out=out,
        jobs=jobs,
        scheduler=scheduler,
    )


def tournament(
    file: Annotated[str, argument("FILE.toml", "The event. Flags override its keys.")],
    pairs: Annotated[int | None, option("N", "Deals in each match, each played from every seat.")] = None,
    seed: _Seed = None,
    jobs: _Jobs = None,
    ms: _Ms = None,
    nodes: _Nodes = None,
    rules: Annotated[str | None, option("OPTIONS", "Such as draw=3,passes=3.")] = None,
    openings: _Openings = None,
    luck: _Luck = None,
    evals: _Evals = False,
    log: _Log = None,
    out: _Out = None,
    scheduler: _Scheduler = None,
    as_json: JsonOption = False,
) -> None:
    """Run a round robin, gauntlet, Swiss or knockout, and rate its engines."""
    from dsai.arena.runner import run_tournament

    settings = {"pairs": pairs, "seed": seed, "ms": ms, "nodes": nodes, "rules": rules}
    settings |= {"luck": luck, "evals": evals or None, "log": log, "openings": openings}
    _run(run_tournament, [file], as_json, out=out, jobs=jobs, scheduler=scheduler, **settings)


def report(
    folder: Annotated[str, argument("DIR", "The --out of a match or tournament.")],
    luck: Annotated[bool, flag("--luck", "Measure the luck of games that were played without.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Rebuild the standings and the page of a result folder, without playing."""
    from dsai.arena.runner import read_results, write_results

    results = read_results(folder, luck or None)
    _print(results, as_json)
    write_results(user_path(folder), results)
    _point_to_report(folder)


def tune(
    engine: Annotated[str, argument("ENGINE", "Such as exec:./mine or py:mine.py:Mine.")],
    names: Annotated[
        list[str] | None, argument("[NAME[=LOW..HIGH]]...", "By default every number that has a range.")
    ] = None,
    pairs: Annotated[int, option("N", "Deals to tune on. By default 2000.")] = 2000,
    option: Annotated[list[str] | None, option("NAME=VALUE", "Set an option, or where it starts.")] = None,
    sprt: Annotated[str, option("ELO0,ELO1", "The bounds of the closing match. By default 0,20.")] = "0,20",
    proof_pairs: Annotated[int, option("N", "The most deals for that match. By default 5000.")] = 5000,
    seed: _Seed = None,
    jobs: _Jobs = None,
    ms: _Ms = None,
    nodes: _Nodes = None,
    clock: _Clock = None,
    rules: RulesOption = "standard",
    openings: _Openings = None,
    timeout: _Timeout = None,
    out: _Out = None,
    as_json: JsonOption = False,
) -> None:
    """Find the best values of an engine's numeric options, and prove the gain in a match."""
    from dsai.arena import tuning
    from dsai.arena.plan.event_file import build_event
    from dsai.arena.stats.sprt import Sprt

    settings = {"pairs": pairs, "seed": seed, "ms": ms, "nodes": nodes, "rules": rules, "timeout": timeout}
    settings |= {"openings": openings}
    entrant = {"spec": engine, "options": _options(option)}
    event = build_event([entrant] * 2, settings | _clock(clock) | {"format": "gauntlet", "luck": True})
    with _resumable(out):
        tuned = tuning.tune(event, names or (), Sprt.parse(sprt, adjusted=True), proof_pairs, out, jobs, True)
    if tuned.proof and (notes := tuned.proof.forfeit_notes()):
        print(notes, file=sys.stderr)
    print(json.dumps(tuned.to_dict(), allow_nan=False) if as_json else tuned)
    if out and tuned.proof:
        _point_to_report(os.path.join(out, tuning.proof_folder(tuned.pairs)))


def openings(
    count: Annotated[int, option("N", "How many positions. By default 1000.", min=1, max=40_000)] = 1000,
    unseen: Annotated[int, option("N", "The most cards unseen in each. By default 16.", min=0)] = 16,
    seed: Annotated[int, option("S", "Decides the deals. By default 0.")] = 0,
    rules: RulesOption = "standard",
) -> None:
    """Print a book of open late positions, for --openings."""
    from dsai.arena.plan.openings import late_positions
    from dsai.game.rules import Rules

    positions = late_positions(parsed := Rules.parse(rules), unseen, seed)
    first = next(positions)
    print(
        f"# dsai openings --count {count} --unseen {unseen} --seed {seed} --rules {parsed}", first, sep="\n"
    )
    for position in islice(positions, count - 1):
        print(position)


def _options(texts: list[str] | None) -> dict[str, str]:
    options: dict[str, str] = {}
    for text in texts or ():
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise InputError(f"an option is written like style=bold, not {quoted(text)}")
        if name in options:
            raise InputError(f"the option {quoted(name)} is given twice")
        options[name] = value
    return options


def _clock(text: str | None) -> dict[str, Any]:
    return dict(zip(("clock", "increment"), _numbers("--clock", text, "+", "10+0.05"), strict=False))


def _numbers(flag: str, text: str | None, separator: str, example: str) -> list[float | None]:
    try:
        return [] if text is None else [float(part) for part in text.split(separator, 1)]
    except ValueError:
        raise InputError(f"{flag} is written like {example}, not {quoted(text)}") from None


def _run(run: Callable[..., "Results"], engines: list[Any], as_json: bool, **settings: Any) -> None:
    # Dask logs tracebacks for a lost scheduler and warns of other versions, which we report in a line.
    logging.getLogger("distributed.client").disabled = logging.getLogger("distributed.utils").disabled = True
    warnings.filterwarnings("ignore", "Mismatched versions found")
    with _resumable(settings["out"]):
        results = run(*engines, progress=True, **settings)
    _print(results, as_json)
    if settings["out"]:
        _point_to_report(settings["out"])


@contextmanager
def _resumable(out: str | None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        kept = "the same command resumes" if out else "with --out DIR a run can be resumed"
        print(f"Stopped: {kept}.", file=sys.stderr)
        raise


def _print(results: "Results", as_json: bool) -> None:
    from dsai.arena.reports.standings import standings_text

    if notes := results.forfeit_notes():
        print(notes, file=sys.stderr)
    figures = results.figures()
    print(json.dumps(figures.to_dict(), allow_nan=False) if as_json else standings_text(figures))


def _point_to_report(folder: str) -> None:
    print(f"The report is {shown(os.path.join(folder, 'report.html'))}.", file=sys.stderr)
