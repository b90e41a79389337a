"""The commands that advise: `hint`, `analyze` and `follow`."""

import json
import os
import sys
from typing import Annotated

import typer

from dsai.cli.options import RulesOption
from dsai.errors import InputError
from dsai.files import user_path, write_atomically

_Engine = Annotated[
    str | None,
    typer.Option("--engine", metavar="SPEC", help="Another judge than best, such as best:nodes=1000000."),
]
_Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def hint(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A position, or - for standard input.")],
    engine: _Engine = None,
    move: Annotated[
        str | None, typer.Option("--move", metavar="MOVE", help="Why not this move? Any legal one will do.")
    ] = None,
    as_json: _Json = False,
) -> None:
    """Rank the moves of a position, with winning chances and reasons.

    To see how a position is written: dsai show --deal 7 --text
    """
    from dsai.coach import hints
    from dsai.coach.text import hint_text
    from dsai.game.reading import read_position_text

    found = hints.hint(read_position_text(file), engine, move)
    print(json.dumps(found.to_dict()) if as_json else hint_text(found))


def analyze(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Game records, or - for standard input.")],
    game: Annotated[
        int | None, typer.Option(metavar="N", help="Which game, from 1, in a file of several.")
    ] = None,
    errors: Annotated[bool, typer.Option("--errors", help="List only inaccuracies and worse.")] = False,
    html: Annotated[str | None, typer.Option(metavar="FILE", help="Also write the review as a page.")] = None,
    engine: _Engine = None,
    as_json: _Json = False,
) -> None:
    """Review a recorded game: the cost of each move, each player's luck, and where it turned."""
    from tqdm import tqdm

    from dsai.coach.page import review_page
    from dsai.coach.review import review
    from dsai.coach.text import review_text
    from dsai.game.record import read_records

    if html in ("", "-"):
        raise InputError("--html needs the name of a file for the page")
    records = read_records(file)
    if game is not None and not 1 <= game <= len(records):
        raise InputError(f"--game must be 1 to {len(records)} for this file, not {game}")
    if html and _is_same_file(html, file):
        raise InputError("--html names the game record itself: choose another file for the page")
    if game is None and len(records) > 1:
        print(f"Reviewing the first of {len(records):,} games; --game N picks another.", file=sys.stderr)

    with tqdm(desc="Reviewing", unit=" decisions", leave=False, disable=None) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        found = review(records[(game or 1) - 1], engine, advance)
    print(json.dumps(found.to_dict()) if as_json else review_text(found, errors))
    if html:
        write_atomically(html, review_page(found))


def _is_same_file(target: str, source: str) -> bool:
    try:
        read = os.fstat(sys.stdin.fileno()) if source == "-" else user_path(source).stat()
        return os.path.samestat(read, user_path(target).stat())
    except OSError:
        return False


def follow(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="Where the record is kept. If it exists, that game is resumed."),
    ] = None,
    rules: RulesOption = "",
    position: Annotated[
        str | None, typer.Option(metavar="FILE", help="Join a game under way, from its position.")
    ] = None,
    play: Annotated[
        int | None, typer.Option(metavar="SEAT", help="Let dsai choose this player's moves; 0 for nobody's.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Do not resume the last unfinished game.")] = False,
    engine: _Engine = None,
) -> None:
    """Keep up with a game on a real table, give hints, or play one side of it."""
    from dsai.game.reading import read_position_text
    from dsai.game.rules import Rules
    from dsai.game.sketch import Sketch
    from dsai.terminal.follow import follow_game

    start = None if position is None else Sketch.parse(read_position_text(position))
    follow_game(file, Rules.parse(rules) if rules else None, start, play, new, engine)
