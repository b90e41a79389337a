"""The commands that look at a position: `show`, `moves` and `perft`."""

import re
import sys
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from dsai.arguments import check_range
from dsai.cli.options import DealOption, RulesOption, argument, flag, option
from dsai.errors import InputError, quoted, within

if TYPE_CHECKING:
    from dsai.game.position import Position
    from dsai.game.record import Record
    from dsai.game.referee import Game
    from dsai.game.sketch import Sketch

_Moves = Annotated[str, typer.Option("--moves", metavar='"M M ..."', help="Moves to play first.")]
GameOption = Annotated[int | None, option("N", "Which record of the file, from 1.")]
AfterOption = Annotated[int | None, option("N", "After this many of its moves. By default all.")]
_NEEDS_RECORDS = "--game and --after need a file of game records"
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
    if file is None:
        position = _dealt(deal, rules, moves).position
    else:
        found = read_table(file, game, after)
        position = Position.parse(found) if isinstance(found, str) else found.position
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


class Moment(NamedTuple):
    """Of a recorded game."""

    record: "Record"
    game: "Game"
    after: int  # so many of its moves
    name: str | None  # in the store

    @property
    def position(self) -> "Position":
        return [*(step.position for step in self.game.history), self.game.position][self.after]

    @property
    def sketch(self) -> "Sketch":
        from dsai.coach.judgments import sketches_of

        return [*sketches_of(self.game), self.game.sketch][self.after]

    def note_help(self, moves: int = 1) -> None:
        """Advice on the next moves of a saved game is a hint like any other."""
        if self.name and self.after == len(self.record.moves) and not self.game.is_over:
            from dsai.session.saved import resume
            from dsai.terminal.saves import StoreSave

            session = resume(*(save := StoreSave(self.name)).read())
            session.mark("hints", moves, self.after)
            save.keep(session)


def read_table(file: str, number: int | None, after: int | None) -> str | Moment:
    """The text of a position, or a moment of a game in a file or in the store."""
    from dsai.files import read_text, user_path
    from dsai.game.record import MAX_FILE_BYTES, parse_records
    from dsai.game.referee import Game

    may_be_stored = file != "-" and (file.endswith(".json") or not user_path(file).exists())
    if name := _stored_name(file) if may_be_stored else None:
        from dsai.cli.store import stored_record

        records = [stored_record(name)]
    elif re.match(r"\s*(```\w*\s*)?[\[{]", content := read_text(file, MAX_FILE_BYTES, "position")):
        records = parse_records(content)
    elif number is not None or after is not None:
        raise InputError(_NEEDS_RECORDS)
    else:
        return content
    check_range("--game", number, range(1, len(records) + 1), " for this file")
    if number is None and len(records) > 1:
        print(f"Showing the first of {len(records):,} games; --game N picks another.", file=sys.stderr)
    game = Game.replay(record := records[(number or 1) - 1])
    check_range("--after", after, range(len(game.history) + 1), " for this game")
    return Moment(record, game, len(game.history) if after is None else after, name)


def _stored_name(argument: str) -> str | None:
    from dsai.terminal.saves import stored_name

    return stored_name(argument)


def _dealt(deal: int | None, rules: str, moves: str) -> "Game":
    from dsai.game.referee import Game

    if deal is None:
        raise InputError("say which deal, as in --deal 7")
    game = Game(deal, rules)
    for number, move in enumerate(moves.replace(",", " ").split(), 1):
        with within(f"move {number} of --moves, {quoted(move)}"):
            game.play(move)
    return game
