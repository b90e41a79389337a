"""Starts the shared server, and prints the host's link."""

import socket
import sys
from contextlib import suppress
from typing import Any

from dsai import convert
from dsai.errors import InputError
from dsai.files import data_folder, owning
from dsai.game.referee import Game
from dsai.game.rules import STANDARD
from dsai.session.seats import HUMAN, LEVELS_BY_NAME, Seat
from dsai.session.series import Series
from dsai.session.session import Header, Session
from dsai.store import Store
from dsai.store.disk import open_store
from dsai.store.tables import NewGame, Server
from dsai.web.app import server_host
from dsai.web.server import address_of, announce, listen, run
from dsai.web.share.access import Sharing
from dsai.web.share.app import create_shared_app
from dsai.web.share.invite import own_addresses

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
            reached_at = own_addresses() if host in (EVERYWHERE, "::") else []
            sharing = Sharing(
                server_host(store), [address_of(each, listener) for each in reached_at or [host]]
            )
            is_asked = new_game != NewGame()
            with store.transaction():
                # The same command again goes on with the same game, so a restart leaves everyone seated.
                if (is_asked and new_game != server.new_game) or not _goes_on(store):
                    _deal(store, new_game)
                last_asked = new_game if is_asked else server.new_game
                store.tables.keep_server(Server(server.key, listener.getsockname()[1], last_asked))
            announce(f"{address_of(host, listener)}/{server.key}/", open_browser)
            print(
                "That link is yours alone. Its page has a link and a QR code for each seat.", file=sys.stderr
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
            f"at a shared table a player is human, human:NAME or one of {', '.join(LEVELS_BY_NAME)}"
        )
    return convert.read(Seat, seat.to_json(), "--player")


def _goes_on(store: Store) -> bool:
    """Whether the last game is a shared one, with more to play in it or in its series."""
    last = next(store.games.history(), None)
    return bool(last and store.tables.of_game(last.name) and store.games.goes_on(last.game))


def _deal(store: Store, asked: NewGame) -> None:
    game = Game(asked.deal, asked.rules or STANDARD)
    seats = [_seat(player) for player in asked.players or [HUMAN] * game.rules.players]
    session = Session(game, Header(seats, asked.deal is None), Series.start(asked.series, game.rules))
    store.tables.lay(store.games.add(session), game.rules.players, session.people)
