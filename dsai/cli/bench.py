"""`dsai bench`."""

import json
from typing import Annotated

import typer

from dsai.errors import InputError


def bench(
    peers: Annotated[
        bool,
        typer.Option("--peers", help="Also compare with the peers that are installed, and with two cores."),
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
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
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
