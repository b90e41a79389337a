"""`dsai train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from dsai.errors import InputError
from dsai.files import user_path


def train(
    out: Annotated[Path, typer.Option(help="The weights file to write.")] = Path("dsai.weights"),
    games: Annotated[
        int, typer.Option(help="Games for the two-player net; the others get a share.")
    ] = 2_500_000,
    seed: Annotated[int, typer.Option(help="Seeds the first weights and the deals.")] = 1,
    jobs: Annotated[int, typer.Option(help="Threads.", show_default="all cores")] = os.cpu_count() or 1,
) -> None:
    """Train the evaluator by self-play. The same command again resumes."""
    for option, value, low, high in (
        ("games", games, 1, 10**12),
        ("seed", seed, 0, 2**64 - 1),
        ("jobs", jobs, 1, 256),
    ):
        if not low <= value <= high:
            raise InputError(f"--{option} must be from {low} to {high:,}")
    for library in ("OPENBLAS", "MKL"):  # their threads would only fight ours for the cores
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    from dsai.training import trainer

    trainer.train(user_path(out), games, seed, jobs)
    print(f"The weights are in {out}. Try them with: dsai match best:weights={out} best --ms 1")
