"""Starts the local server and opens the table."""

import errno
import os
import socket
import sys
import webbrowser
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING, Any

from dsai.errors import InputError, quoted
from dsai.web.addresses import address_here, addresses_outside, is_loopback

if TYPE_CHECKING:
    from dsai.store import Store

DEFAULT_PORT = 8752
LOOPBACK = "127.0.0.1"
_SCREENS = {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
_REASONS = {  # by name, since each system has numbers of its own
    errno.EADDRINUSE: "that port is already in use, so choose another with --port",
    errno.EACCES: "permission denied, so choose another port with --port",
    errno.EADDRNOTAVAIL: "that is not one of this machine's addresses",
}


def serve(
    port: int | None = None,
    host: str = LOOPBACK,
    open_browser: bool = True,
    new_game: dict[str, Any] | None = None,
) -> None:
    """Serve the table until interrupted. With no `port` it takes a free one. Raises InputError.

    The page opens on the last game, unless `new_game` has any of `rules`, `deal`, `level`, `seat`, `series`.
    """
    from dsai.store.disk import open_store

    with listen(host, port) as listener:
        store = open_store()
        announce(host, listener, None if is_loopback(host) else store.tables.host_key(), open_browser)

        from dsai.web.app import create_app

        if new_game:
            _deal(store, **new_game)
        run(create_app(store, host), listener, ws="none")


def announce(host: str, listener: socket.socket, key: str | None, open_browser: bool) -> None:
    """Print the link and, if other devices can reach the server, theirs with its QR code."""
    path = f"/{key}/" if key else "/"
    link = address_here(host, listener) + path
    print(f"The table is at {link}", flush=True)
    if open_browser:  # it starts while the server does, and its first request waits on the socket
        Thread(target=_open_browser, args=[link], daemon=True).start()
    if is_loopback(host):
        return
    if addresses := addresses_outside(host, listener):
        import segno

        print(f"On another device of yours, open {addresses[0]}{path}", flush=True)
        segno.make_qr(addresses[0] + path).terminal(sys.stderr, compact=True)
    else:
        print("This machine is on no network, so no other device can reach it.", file=sys.stderr)
    print("Keep that link to yourself: whoever has it can see, play and delete your games.", file=sys.stderr)


def run(app: Any, listener: socket.socket, **settings: Any) -> None:
    import uvicorn

    print("Every move is saved. Press Ctrl+C to stop.", file=sys.stderr)
    settings |= {"log_level": "warning", "lifespan": "off", "timeout_graceful_shutdown": 15}
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, **settings)).run([listener])


def listen(host: str, port: int | None) -> socket.socket:
    """The browser keeps settings by port, so the fallbacks are the same ones each time."""
    if port is not None and not 0 <= port <= 65535:
        raise InputError("a port must be 0 to 65535")
    family, place = socket.AF_INET6 if ":" in host else socket.AF_INET, quoted(host)
    try:
        socket.getaddrinfo(host, None, family)  # first, as its error numbers overlap the system's
    except (OSError, TypeError, UnicodeError):
        raise InputError(f"cannot listen on {place}: there is no such address") from None
    takes_both = family == socket.AF_INET6 and socket.has_dualstack_ipv6()
    for candidate in [*range(DEFAULT_PORT, DEFAULT_PORT + 10), 0] if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family, dualstack_ipv6=takes_both)
        except OSError as error:
            reason = _REASONS.get(error.errno or 0, str(error.strerror).lower())
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
            return listener
    raise InputError(f"cannot listen on {place}{'' if port is None else f', port {port}'}: {reason}")


def _deal(
    store: "Store", rules: str = "standard", level: str | None = None, seat: int = 1, **more: Any
) -> None:
    from dsai.game.rules import Rules
    from dsai.session.seats import Seat
    from dsai.web.host import Host
    from dsai.web.routes import Call, games

    last = next((each.name for each in store.games.history()), None)
    opponent = Seat.of(level or store.ratings.opponent().name)
    seats = [Seat() if number == seat else opponent for number in Rules.parse(rules).seats]
    games.new_game(Call(Host(store)), seats, rules, replaces=last, **more)


def _open_browser(address: str) -> None:
    # With no screen, `webbrowser` would start a text browser in this very terminal.
    has_screen = sys.platform in ("win32", "darwin") or _SCREENS & os.environ.keys()
    if not (has_screen and webbrowser.open(address)):
        print("No browser could be started: open that address in one.", file=sys.stderr)
