"""Starts the shared server, and prints the host's link."""

import socket
import sys
from contextlib import suppress
from typing import Any

from dsai import convert
from dsai.errors import InputError
from dsai.files import data_folder, owning
from dsai.game.rules import Rules
from dsai.session.seats import HUMAN, LEVELS_BY_NAME, Seat
from dsai.web.app import server_host
from dsai.web.routes import Call, games
from dsai.web.server import address_of, announce, listen, run
from dsai.web.share.access import Owner, Sharing
from dsai.web.share.app import create_shared_app
from dsai.web.share.invite import own_addresses
from dsai.web.share.keys import Keys, Run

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


def share(port: int | None, host: str, open_browser: bool, new_game: dict[str, Any]) -> None:
    """Serve until interrupted. `new_game` has any of `rules`, `players`, `deal` and `series`."""
    folder = data_folder() / "share"
    with suppress(OSError):  # the lock will say what is wrong
        folder.mkdir(mode=0o700, parents=True)
    with owning(path := folder / "keys.json"):
        keys = Keys(path)
        with _listen(host, port, keys.last_run.port) as listener:
            reached_at = own_addresses() if host in (EVERYWHERE, "::") else []
            addresses = [address_of(each, listener) for each in reached_at or [host]]
            sharing = Sharing(server_host(), keys, addresses)
            # The same command again goes on with the same game, so a restart leaves everyone in their seats.
            if new_game not in ({}, keys.last_run.new_game) or not _goes_on(sharing):
                _deal(sharing, **new_game)
            keys.note(Run(listener.getsockname()[1], new_game or keys.last_run.new_game))
            announce(f"{address_of(host, listener)}/{keys.host}/", open_browser)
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


def _goes_on(sharing: Sharing) -> bool:
    """Whether the last game is a shared one, with more to play in it or in its series."""
    return any(
        sharing.keys.to(last["id"]) and not (last["series"]["winners"] if last["series"] else last["ending"])
        for last in sharing.host.history(sharing.host.names()[:1])["games"]
    )


def _deal(sharing: Sharing, rules: str = "standard", players: list[str] | None = None, **more: Any) -> None:
    seats = [_seat(player) for player in players or [HUMAN] * Rules.parse(rules).players]
    games.new_game(Call(sharing.host, client=Owner(sharing, sharing.keys.host)), seats, rules, **more)
