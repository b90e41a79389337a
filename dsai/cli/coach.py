"""The commands that coach: `analyze`, `puzzles`, `practice` and `follow`."""

import json
import os
import sys
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from dsai.arguments import check_range
from dsai.cli.hint import EngineOption, MoreOption
from dsai.cli.options import JsonOption, RulesOption, argument, flag, option
from dsai.cli.store import last_played, stored_record
from dsai.coach.themes import THEMES
from dsai.errors import InputError, within
from dsai.files import shown, user_path, write_atomically
from dsai.text import printable

if TYPE_CHECKING:
    from dsai.game.record import Record

_Theme = Annotated[str | None, option("NAME", f"One of {', '.join(THEMES)}.")]


def analyze(
    file: Annotated[
        str | None, argument("FILE", "Game records, - for standard input, or a saved game's id.")
    ] = None,
    game: Annotated[int | None, option("N", "Which game, from 1, in a file of several.")] = None,
    player: Annotated[
        str | None, option("NAME", "Sum up this player's games, or those of a seat's number.")
    ] = None,
    every: Annotated[bool, flag("--all", "Sum up every game of the file, for each player.")] = False,
    errors: Annotated[bool, flag("--errors", "List only inaccuracies and worse.")] = False,
    more: MoreOption = False,
    html: Annotated[str | None, option("FILE", "Also write the review as a page.")] = None,
    engine: EngineOption = None,
    as_json: JsonOption = False,
) -> None:
    """Review a recorded game: the cost of each move, each player's luck, and where it turned.

    With no FILE it is the game that you played last.
    """
    from tqdm import tqdm

    from dsai.coach.page import review_page
    from dsai.coach.reviewing import Reviewing
    from dsai.coach.text import review_text
    from dsai.game.record import read_records
    from dsai.store.disk import open_store
    from dsai.terminal.saves import stored_name

    if html in ("", "-"):
        raise InputError("--html needs the name of a file for the page")
    name = last_played() if file is None else stored_name(file)
    records = [stored_record(name)] if name else read_records(file or "")
    check_range("--game", game, range(1, len(records) + 1), " for this file")
    if every or player is not None:
        if html or errors:
            raise InputError("--html and --errors are for the review of one game, not for --all or --player")
        return _sum_up(records if game is None else [records[game - 1]], player, engine, as_json)
    if html:
        _check_page_file(html)
    if game is None and len(records) > 1:
        print(f"Reviewing the first of {len(records):,} games; see --game N and --all.", file=sys.stderr)

    reviewing = Reviewing(records[(game or 1) - 1], engine)

    def exchange() -> None:
        if name and engine is None:
            with suppress(InputError):  # a review that cannot be kept is still shown
                open_store().coaching.exchange(name, reviewing)

    def show_progress(done: int, total: int) -> None:
        bar.total = total
        bar.update(done - bar.n)

    with closing(reviewing), tqdm(desc="Reviewing", unit=" decisions", leave=False, disable=None) as bar:
        exchange()
        try:
            reviewing.finish(show_progress)
        finally:
            exchange()
    found = reviewing.result()
    print(json.dumps(found.to_dict()) if as_json else review_text(found, errors, more))
    if html:
        write_atomically(html, review_page(found))


def _sum_up(records: "list[Record]", player: str | None, engine: str | None, as_json: bool) -> None:
    from tqdm import tqdm

    from dsai.coach.judgments import decisions_of
    from dsai.coach.progress import Study, seats_of, summed
    from dsai.coach.rating import Form, can_be_rated, form_of, rating_of
    from dsai.coach.reviewing import Reviewing
    from dsai.coach.text import summary_text
    from dsai.engines.levels import level_named
    from dsai.game.referee import Game

    studies: dict[str, list[Study]] = {}
    forms: dict[str, list[Form]] = {}
    for number, seat, name in tqdm(seats_of(records, player), "Reviewing", leave=False, disable=None):
        with within(f"game {number + 1}"):
            played = Game.replay(records[number])
        with closing(Reviewing(records[number], engine, own := decisions_of(played, seat))) as reviewing:
            reviewing.finish()
        studies.setdefault(name, []).append(Study.of(reviewing.judgments))
        if can_be_rated(played.rules):
            opponent = level_named(records[number].players[2 - seat])
            forms.setdefault(name, []).append(form_of(played, seat, own, opponent))
    sums = {name: summed(each, rating_of(forms.get(name, []))) for name, each in studies.items()}
    if as_json:
        print(json.dumps({"format": 1, "players": [{"name": name, **each} for name, each in sums.items()]}))
    else:
        print("\n\n".join(summary_text(printable(name[:60]), each) for name, each in sums.items()))


def puzzles(
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many, spread from easy to hard.")] = 10,
    theme: _Theme = None,
    as_json: JsonOption = False,
) -> None:
    """Print positions that have one clearly right move. To solve them one by one: dsai practice"""
    from dsai.coach.puzzles import selection

    chosen = selection(count, theme)
    if len(chosen) < count:
        print(f"There are only {len(chosen)} such puzzles.", file=sys.stderr)
    texts = (
        f"{each.position}\n# {each.theme}, {each.difficulty}: {' or '.join(each.answers)}" for each in chosen
    )
    print(json.dumps([each.to_dict() for each in chosen]) if as_json else "\n\n".join(texts))


def practice(theme: _Theme = None) -> None:
    """Solve puzzles, and put right the mistakes of your own games. --theme mine asks only those."""
    from dsai.terminal.practice import practise

    practise(theme)


def _check_page_file(name: str) -> None:
    """A page may replace an earlier page, but nothing else: it could be someone's games."""
    if not os.path.isfile(path := user_path(name)):
        return
    with path.open("rb") as file:
        start = file.read(100).lstrip().lower()
    if start and not start.startswith(b"<!doctype html"):
        raise InputError(f"{shown(name)} exists and is not a web page: choose another file for --html")


def follow(
    file: Annotated[
        str | None, argument("FILE", "Where the record is kept. If it exists, that game is resumed.")
    ] = None,
    rules: RulesOption = "",
    position: Annotated[str | None, option("FILE", "Join a game under way, from its position.")] = None,
    play: Annotated[
        int | None, option("SEAT", "Let dsai choose this player's moves; 0 for nobody's.")
    ] = None,
    new: Annotated[bool, flag("--new", "Do not resume the last unfinished game.")] = False,
    engine: EngineOption = None,
) -> None:
    """Keep up with a game on a real table, give hints, or play one side of it."""
    from dsai.game.reading import read_position_text
    from dsai.game.rules import Rules
    from dsai.game.sketch import Sketch
    from dsai.terminal.follow import follow_game

    start = None if position is None else Sketch.parse(read_position_text(position))
    follow_game(file, Rules.parse(rules) if rules else None, start, play, new, engine)
