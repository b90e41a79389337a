"""`dsai bench` and `dsai decisions`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from dsai.cli.options import JsonOption, argument, flag
from dsai.errors import InputError


def bench(
    peers: Annotated[
        bool, flag("--peers", "Also compare with the peers that are installed, and with two cores.")
    ] = False,
    match_pairs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=1000,
            help="Also play N pairs against OpenSpiel's MCTS at 1 s a decision. A pair takes ten minutes.",
        ),
    ] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="About how long to time each figure.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Measure the engine's speed, and print its signature."""
    from dsai.bench import report
    from dsai.bench.peers import MissingPeerError, need_openspiel

    def show(text: object) -> None:
        if not as_json:
            print(text, flush=True)

    if not 0.01 <= seconds <= 600:
        raise InputError("--seconds must be 0.01 to 600")
    if match_pairs:
        try:
            need_openspiel()
        except MissingPeerError as error:
            raise InputError(str(error)) from None
    figures = report.own_figures(seconds)
    show(report.figures_text(figures))
    if peers:
        show("")
        figures["peers"] = []
        for row in report.comparisons(seconds):
            figures["peers"].append(vars(row))
            show(row)
    if match_pairs:
        figures["match"] = report.openspiel_match(match_pairs)
        show(report.match_text(figures["match"]))
    if as_json:
        print(json.dumps(figures))


def decisions(
    engine: Annotated[str, argument("SPEC", "The engine to examine.")] = "best:ms=1",
    file: Annotated[Path | None, typer.Option(help="Other decisions than the shipped ones.")] = None,
    make: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**5, help="Print N new decisions instead.")
    ] = None,
    nodes: Annotated[int, typer.Option(min=1, max=10**9, help="To value each new decision.")] = 60_000,
    seed: Annotated[int, typer.Option(help="Seeds the games of new decisions.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Measure an engine's loss a decision, in seconds. It is finer than a match, but only a guide."""
    from dsai.bench import decisions
    from dsai.engines.spec import create_engine
    from dsai.text import aligned

    if make:
        for decision in decisions.make(make, nodes, seed):
            print(decision.to_json(), flush=True)
        return
    with create_engine(engine) as player:
        figures = decisions.examine(player, decisions.read(file or decisions.SHIPPED))
    rows = [
        [name, f"{row['decisions']:,}", f"{100 * row['loss']:.2f} ± {100 * row['error']:.2f}"]
        for name, row in figures.items()
    ]
    table = aligned([["unseen cards", "decisions", "points lost"], *rows], "<")
    print(json.dumps(figures) if as_json else "\n".join(table))
