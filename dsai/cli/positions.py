"""The commands that look at a position: `show`, `moves` and `perft`."""

import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from dsai.arguments import check_range
from dsai.cli.options import DealOption, RulesOption, argument, flag, option
from dsai.errors import InputError, quoted, within

if TYPE_CHECKING:
    from dsai.game.position import Position
    from dsai.game.referee import Game
    from dsai.game.sketch import Sketch

_Moves = Annotated[str, typer.Option("--moves", metavar='"M M ..."', help="Moves to play first.")]
GameOption = Annotated[int | None, option("N", "Which record of the file, from 1.")]
AfterOption = Annotated[int | None, option("N", "After this many of its moves. By default all.")]
_NEEDS_RECORDS = "--game and --after need a file of game records"
_Read = TypeVar("_Read")
_FILE_HELP = "A position, or - for standard input."


def show(
    file: Annotated[
        str | None, argument("FILE", "A position or game records, or - for standard input.")
    ] = None,
    deal: DealOption = None,
    moves: _Moves = "",
    rules: RulesOption = "",
    game: GameOption = None,
    after: AfterOption = None,
    text: Annotated[bool, flag("--text", "Print the written position.")] = False,
    svg: Annotated[bool, flag("--svg", "Print the table as an SVG picture.")] = False,
    arrow: Annotated[
        list[str] | None, option("MOVE", "Draw this move in the picture. Repeat for more.")
    ] = None,
) -> None:
    """Draw the table of a numbered deal, a position or a recorded game."""
    from dsai.game.position import Position

    if file is not None and (deal is not None or moves or rules):
        raise InputError("a position file stands for itself: give no --deal, --moves or --rules with it")
    if arrow and not svg:
        raise InputError("--arrow needs --svg")
    if text and svg:
        raise InputError("choose one of --text and --svg")
    if file is None and (game is not None or after is not None):
        raise InputError(_NEEDS_RECORDS)
    position = (
        _dealt(deal, rules, moves).position if file is None else _read(file, game, after, Position.parse)
    )
    if text:
        print(position.text())
    elif svg:
        print(position.svg(arrow or ()).encode("ascii", "xmlcharrefreplace").decode())  # for any console
    else:
        from dsai.terminal.screen import Screen

        Screen().show(position)


def moves(file: Annotated[str, argument("FILE", _FILE_HELP)]) -> None:
    """List the legal moves of a position, one a line."""
    from dsai.game.reading import read_position_text
    from dsai.game.sketch import Sketch

    for move in Sketch.parse(read_position_text(file)).legal_moves():
        print(move)


def perft(
    depth: Annotated[int, typer.Option(metavar="D", help="The length of the sequences, 0 to 64.")],
    deal: DealOption = None,
    moves: _Moves = "",
    rules: RulesOption = "",
) -> None:
    """Count the legal move sequences of one length: by first move, and last in all."""
    from dsai.game.perft import perft_by_move

    total = int(depth == 0)
    for move, count in perft_by_move(_dealt(deal, rules, moves), depth):
        print(f"{move}: {count}", flush=True)
        total += count
    print(total)


def read_sketch(file: str, game: int | None, after: int | None) -> "Sketch | Position":
    """A position as someone typed it, or one from a recorded game."""
    from dsai.game.sketch import Sketch

    return _read(file, game, after, Sketch.parse)


def _read(
    file: str, game: int | None, after: int | None, parse: Callable[[str], _Read]
) -> "_Read | Position":
    from dsai.files import read_text
    from dsai.game.record import MAX_FILE_BYTES

    content = read_text(file, MAX_FILE_BYTES, "position")
    if re.match(r"\s*(```\w*\s*)?[\[{]", content):
        return _recorded(content, game, after)
    if game is not None or after is not None:
        raise InputError(_NEEDS_RECORDS)
    return parse(content)


def _recorded(text: str, number: int | None, after: int | None) -> "Position":
    from dsai.game.record import parse_records
    from dsai.game.referee import Game

    records = parse_records(text)
    check_range("--game", number, range(1, len(records) + 1), " for this file")
    if number is None and len(records) > 1:
        print(f"Showing the first of {len(records):,} games; --game N picks another.", file=sys.stderr)
    game = Game.replay(records[(number or 1) - 1])
    check_range("--after", after, range(len(game.history) + 1), " for this game")
    return [*(step.position for step in game.history), game.position][-1 if after is None else after]


def _dealt(deal: int | None, rules: str, moves: str) -> "Game":
    from dsai.game.referee import Game

    if deal is None:
        raise InputError("say which deal, as in --deal 7")
    game = Game(deal, rules)
    for number, move in enumerate(moves.replace(",", " ").split(), 1):
        with within(f"move {number} of --moves, {quoted(move)}"):
            game.play(move)
    return game
