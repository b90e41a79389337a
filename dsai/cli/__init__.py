"""The `dsai` command. Each command is a function of the same name in one of this package's modules."""

import codecs
import io
import os
import re
import sys
from importlib import import_module
from keyword import iskeyword
from typing import Annotated

import typer

from dsai.errors import InputError, unknown_name
from dsai.text import PLAIN_SIGNS
from dsai.version import VERSION

# Modules import what is heavy inside their commands, so that `dsai --help` stays quick.
_COMMANDS = {
    "play": ["play"],
    "hint": ["hint"],
    "coach": ["analyze", "puzzles", "practice", "follow"],
    "store": ["games", "export", "import", "reset"],
    "rollout": ["rollout"],
    "arena": ["match", "tournament", "report", "tune", "openings"],
    "protocol": ["engine", "check-engine"],
    "positions": ["show", "moves", "perft"],
    "bench": ["bench", "decisions"],
    "train": ["train", "selfplay"],
}
_MODULES = {command: module for module, commands in _COMMANDS.items() for command in commands}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"dsai {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """An AI engine for Double Solitaire: play it, get hints, run engine tournaments."""


def _build(first_word: str) -> typer.Typer:
    if first_word not in _MODULES and first_word[:1] not in ("", "-"):
        raise unknown_name("command", first_word, _MODULES)
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [first_word] if first_word in _MODULES else _MODULES:
        function = f"{name}_" if iskeyword(name) else name.replace("-", "_")
        command = getattr(import_module(f"dsai.cli.{_MODULES[name]}"), function)
        summary = re.split(r"(?<=\.)\s", command.__doc__ or "")[0]  # left alone, it is cut to fit a line
        app.command(name, short_help=summary)(command)
    return app


def _plainly(error: UnicodeError) -> tuple[str, int]:
    """Output without the suit signs, such as a file on Windows, still says which suit is meant."""
    assert isinstance(error, UnicodeEncodeError)
    signs = error.object[error.start : error.end].translate(PLAIN_SIGNS)
    return signs.encode("ascii", "replace").decode(), error.end


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    codecs.register_error("plainly", _plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainly")
    try:
        _build(arguments[0] if arguments else "")(arguments, prog_name="dsai")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (InputError, OSError) as error:
        print(f"dsai: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
