"""`dsai engine` and `dsai check-engine`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from dsai.cli.options import RulesOption, argument, option


def engine(
    spec: Annotated[str, argument("SPEC", "Such as best or level3.")] = "best",
) -> None:
    """Speak the engine protocol on standard input and output."""
    from dsai.engines.protocol import serve
    from dsai.engines.spec import create_engine

    answers = sys.stdout.buffer
    with redirect_stdout(sys.stderr), create_engine(spec) as player:  # a user's class may print
        serve(player, f"dsai {spec}", sys.stdin.buffer, answers)


def check_engine(
    command: Annotated[
        list[str], typer.Argument(metavar="COMMAND", help='What starts it, such as "python3 mine.py".')
    ],
    rules: RulesOption = "standard",
    timeout: Annotated[float | None, option("SECONDS", "How late an answer may be.")] = None,
) -> None:
    """Tell what a program gets wrong about the engine protocol. Exits with 1 if a check fails."""
    import os
    import shlex

    from dsai import convert
    from dsai.arena.plan.event import Timeout
    from dsai.engines.outside import checker
    from dsai.game.rules import Rules

    convert.read(Timeout | None, timeout, "timeout")
    words = [command[0].removeprefix("exec:"), *command[1:]]
    is_whole_line = len(words) == 1 and not os.path.isfile(words[0])
    failures = 0
    for finding in checker.check_engine(
        words[0] if is_whole_line else shlex.join(words), Rules.parse(rules), timeout
    ):
        print(f"{finding.grade:<5} {finding.rule}", *finding.details, sep="\n        ", flush=True)
        failures += finding.grade == "FAIL"
    print(f"{failures} of the checks failed." if failures else "The engine is ready for an event.")
    if failures:
        raise typer.Exit(1)
