"""Starts the shared server, and prints the host's link."""

import socket
import sys
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from dsai import convert
from dsai.errors import InputError
from dsai.files import data_folder, owning
from dsai.game.referee import Game
from dsai.game.rules import STANDARD
from dsai.session.seats import HUMAN, Seat
from dsai.session.series import Series
from dsai.session.session import Header, Session
from dsai.store import Store
from dsai.store.disk import open_store
from dsai.store.tables import NewGame, Server, Table
from dsai.web.addresses import address_here, addresses_outside
from dsai.web.app import server_host
from dsai.web.server import announce, listen, run
from dsai.web.share.access import Sharing
from dsai.web.share.app import create_shared_app
from dsai.web.share.evening import LONGEST_BREAK, current_game

EVERYWHERE = "0.0.0.0"
SETTINGS: dict[str, Any] = {
    "ws": "websockets-sansio",
    "ws_max_size": 100,
    "ws_ping_interval": 5,  # a phone that falls asleep closes nothing, so it is missed by its silence
    "ws_ping_timeout": 10,
    "ws_per_message_deflate": False,
    "access_log": False,  # a path has a key in it
    "limit_concurrency": 1000,
}


def share(port: int | None, host: str, open_browser: bool, new_game: NewGame) -> None:
    """Serve until interrupted."""
    store = open_store()
    with owning(data_folder() / "shared server"):  # who is present, and each race's clock, live in memory
        server = store.tables.server() or Server()
        with _listen(host, port, server.port) as listener:
            is_asked = new_game != NewGame()
            with store.transaction():
                # The same command again goes on at the same table, so a restart leaves everyone seated.
                table = None if is_asked and new_game != server.new_game else _unfinished_evening(store)
                table = table or _deal(store, new_game)
                last_asked = new_game if is_asked else server.new_game
                store.tables.keep_server(Server(server.key, listener.getsockname()[1], last_asked, table.id))
            announce(host, listener, server.key, open_browser)
            print("Your friends' links and QR codes are on the page, under Invite.", file=sys.stderr)
            sharing = Sharing(
                server_host(store),
                lambda: addresses_outside(host, listener) or [address_here(host, listener)],
            )
            run(create_shared_app(sharing), listener, **SETTINGS)


def _listen(host: str, port: int | None, last_port: int | None) -> socket.socket:
    if port is None and last_port:  # the links that were given out name it
        with suppress(InputError):
            return listen(host, last_port)
    return listen(host, port)


def _seat(player: str) -> Seat:
    seat = Seat.of(player)
    if seat.is_computer and not seat.level:
        raise InputError(
            "at a shared table a player is human, human:NAME, level1 to level6 or level:rating=R"
        )
    return convert.read(Seat, seat.to_json(), "--player")


def _unfinished_evening(store: Store) -> Table | None:
    """The last table, if its game or series has more to play, or has only just ended."""
    last = next(store.games.history(), None)
    table = store.tables.main() or (store.tables.of_game(last.name) if last else None)
    name = current_game(store, table) if table else None
    if game := store.games.get(name) if name else None:
        is_recent = datetime.now(UTC) - game.header.played < LONGEST_BREAK
        return table if is_recent or store.games.goes_on(game) else None
    return None


def _deal(store: Store, asked: NewGame) -> Table:
    game = Game(asked.deal, asked.rules or STANDARD)
    seats = [_seat(player) for player in asked.players or [HUMAN] * game.rules.players]
    session = Session(game, Header(seats, asked.deal is None), Series.start(asked.series, game.rules))
    return store.tables.lay(store.games.add(session), game.rules.players, session.people)
