"""The commands for what is kept: `games`, `export`, `import` and `reset`."""

import json
import sys
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from dsai.cli.options import JsonOption, argument, flag
from dsai.errors import InputError, unknown_name, within
from dsai.files import read_bytes, shown, user_path, write_atomically
from dsai.text import aligned, counted, printable

if TYPE_CHECKING:
    from dsai.game.record import Record


def games(
    game: Annotated[str | None, argument("ID", "Print this game as a record. `last` will do.")] = None,
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many to list.")] = 20,
    every: Annotated[bool, flag("--all", "List them all.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the saved games, the last played first, or print one as a record."""
    from dsai.store.disk import open_store

    if game is not None:
        print(stored_record(last_played() if game == "last" else game).to_json())
        return
    store = open_store()
    latest = islice(store.games.history(), None if every else min(count, sys.maxsize))
    listed = [(store.games.summary(name, each), each.header.started) for name, each, _ in latest]
    rows = [
        (
            each["id"],
            f"{started.astimezone():%Y-%m-%d %H:%M}",
            printable(" - ".join(each["names"])),
            "-".join(map(str, each["scores"])),
            each["ending"] or "in play",
            ", ".join([each["rules"], *(["real cards"] if each["real"] else []), *each["aids"]]),
        )
        for each, started in listed
    ]
    if as_json:
        print(json.dumps([each for each, _ in listed]))
    else:
        print("\n".join(aligned(rows, "<<<<<<")) if rows else "No game has been saved yet.")


def last_played() -> str:
    """The id of the last game that anyone has played in."""
    from dsai.store.disk import open_store

    for name, game, _ in open_store().games.history():
        if game.is_played:
            return name
    raise InputError("no game has been played yet: name a file of game records")


def stored_record(name: str) -> "Record":
    from dataclasses import replace

    from dsai.session import saved
    from dsai.store.disk import open_store

    game = saved.read(open_store().games.fetch(name))
    return replace(
        game.record, extra={key: each for key, each in game.record.extra.items() if key != "table"}
    )


def export(
    file: Annotated[str, argument("FILE", "Where to write, or - for standard output.")] = "-",
    force: Annotated[bool, flag("--force", "Replace the file if it exists.")] = False,
) -> None:
    """Write all games and your progress to one file, as History's Export does."""
    from dsai.store import archive
    from dsai.store.disk import open_store

    if file != "-" and user_path(file).is_file() and not force:
        raise InputError(f"{shown(file)} exists: name another file, or replace it with --force")
    exported = archive.export(open_store())["archive"]
    text = json.dumps(exported, separators=(",", ":"))
    if file == "-":
        print(text)
    else:
        write_atomically(file, f"{text}\n")
        print(f"{counted(len(exported['games']), 'game')} written.", file=sys.stderr)


def import_(file: Annotated[str, argument("FILE", "An export, or - for standard input.")]) -> None:
    """Add the games and the progress of an exported file. Nothing that is here is lost."""
    from dsai.store import archive
    from dsai.store.disk import open_store

    limit = archive.MAX_BYTES
    content = sys.stdin.buffer.read(limit) if file == "-" else read_bytes(file, limit, "export")
    store = open_store()
    with within("standard input" if file == "-" else shown(file)):
        done = archive.import_games(store, content)
    for notice in done["notices"]:
        print(f"dsai: {notice}", file=sys.stderr)
    added = counted(done["added"], "game")
    print(f"{added} added, {done['continued']:,} brought up to date, {done['known']:,} here already.")


def reset(what: Annotated[str, argument("WHAT", "links or practice.")]) -> None:
    """Cut off every shared link, or start practice afresh. No game is lost."""
    from dsai.store.disk import open_store

    if what == "links":
        open_store().tables.cut_off_all()
        print("Every link is cut off, yours too. Start dsai play --share again for new ones.")
    elif what == "practice":
        open_store().coaching.start_afresh()
        print("Every puzzle and mistake will be asked again.")
    else:
        raise unknown_name("thing to reset", what, ["links", "practice"])
