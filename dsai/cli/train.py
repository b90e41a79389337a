"""`dsai train` and `dsai selfplay`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from dsai.cli.options import RulesOption
from dsai.errors import InputError, unknown_name
from dsai.files import shown, user_path

Seed = Annotated[int, typer.Option(min=0, max=2**64 - 1, help="Seeds the deals and all other chance.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Threads.", show_default="all cores")]


def train(
    out: Annotated[Path, typer.Option(help="The weights file to write.")] = Path("dsai.weights"),
    games: Annotated[
        int, typer.Option(min=1, max=10**12, help="Games for the two-player net; the others get a share.")
    ] = 2_500_000,
    seed: Seed = 1,
    jobs: Jobs = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="WEIGHTS", help="Go on from this file, or from `shipped`.")
    ] = None,
    net: Annotated[
        str | None,
        typer.Option(help="Train only this: two-player, multi-player, race or one-deck. It gets all games."),
    ] = None,
    rate: Annotated[
        float | None,
        typer.Option(help="The highest learning rate.", show_default="0.0012; 0.0003 with --from"),
    ] = None,
) -> None:
    """Train the evaluator by self-play. The same command again resumes."""
    for library in ("OPENBLAS", "MKL"):  # their threads would only fight ours for the cores
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    from dsai.arena.workers.pool import all_cores
    from dsai.engines.weights import NETS, Weights, shipped_weights
    from dsai.training import trainer

    if net is not None and net not in NETS:
        raise unknown_name("net", net, NETS)
    if rate is not None and not 0 < rate <= 0.1:
        raise InputError("--rate must be above 0, and at most 0.1")
    weights = (
        None if start is None else shipped_weights() if start == "shipped" else Weights(user_path(start))
    )
    options = {name: value for name, value in (("net", net), ("rate", rate)) if value}
    trainer.train(user_path(out), games, seed, jobs or all_cores(), weights, **options)
    print(f"The weights are in {shown(out)}. Try them with: dsai match best:weights=FILE best --ms 1")


def selfplay(
    out: Annotated[Path, typer.Option(metavar="FILE.npz", help="The file of arrays to write.")],
    games: Annotated[int, typer.Option(min=1, max=5000, help="How many games.")] = 100,
    engine: Annotated[str, typer.Option(metavar="SPEC", help="The search that plays.")] = "best:nodes=400",
    rules: RulesOption = "standard",
    seed: Seed = 1,
    jobs: Jobs = None,
) -> None:
    """Write positions from self-play, with searched values and a policy, as NumPy arrays."""
    from dsai.arena.workers.pool import all_cores
    from dsai.game.rules import Rules
    from dsai.training.arrays import write_games

    positions = write_games(user_path(out), engine, Rules.parse(rules), games, seed, jobs or all_cores())
    print(f"{positions:,} positions are in {shown(out)}.")
