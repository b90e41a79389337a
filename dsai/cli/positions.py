"""The commands that look at a position: `show`, `moves` and `perft`."""

from typing import TYPE_CHECKING, Annotated

import typer

from dsai.cli.options import DealOption, RulesOption
from dsai.errors import InputError, quoted

if TYPE_CHECKING:
    from dsai.game.referee import Game

_Moves = Annotated[str, typer.Option("--moves", metavar='"M M ..."', help="Moves to play first.")]
_FILE_HELP = "A position, or - for standard input."


def show(
    file: Annotated[str | None, typer.Argument(metavar="FILE", help=_FILE_HELP)] = None,
    deal: DealOption = None,
    moves: _Moves = "",
    rules: RulesOption = "",
    text: Annotated[bool, typer.Option("--text", help="Print the written position.")] = False,
) -> None:
    """Draw the table of a numbered deal, or of a position."""
    if file is None:
        position = _dealt(deal, rules, moves).position
    elif deal is not None or moves or rules:
        raise InputError("a position file stands for itself: give no --deal, --moves or --rules with it")
    else:
        from dsai.game.position import Position
        from dsai.game.reading import read_position_text

        position = Position.parse(read_position_text(file))
    if text:
        print(position.text())
    else:
        from dsai.terminal.screen import Screen

        Screen().show(position)


def moves(file: Annotated[str, typer.Argument(metavar="FILE", help=_FILE_HELP)]) -> None:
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


def _dealt(deal: int | None, rules: str, moves: str) -> "Game":
    from dsai.game.referee import Game

    if deal is None:
        raise InputError("say which deal, as in --deal 7")
    game = Game(deal, rules)
    for number, move in enumerate(moves.replace(",", " ").split(), 1):
        try:
            game.play(move)
        except InputError as error:
            raise InputError(f"move {number} of --moves, {quoted(move)}: {error}") from None
    return game
