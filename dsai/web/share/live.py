"""A shared game while someone has it open: each change is pushed to them, and what is due gets played."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import TypeVar

from anyio import CapacityLimiter, create_task_group, move_on_after, to_thread
from starlette.websockets import WebSocket, WebSocketDisconnect

from dsai.errors import InputError
from dsai.session.session import Session
from dsai.session.view import RaceJson, race_view
from dsai.web.api import encode
from dsai.web.routes import Call
from dsai.web.share.access import Holder, Sharing

MAX_GAMES = 100  # that are open at once
MAX_SOCKETS_A_KEY = 8
# Seconds before a move that nobody's hand makes, so that people can follow it. No racer waits for an ace.
PAUSES = {"computer": 0.7, "ace": 0.4, "turning": 0.15, "finishing": 0.15, "blocking": 2}
_BEAT = 0.5  # seconds between two ticks of a race's clock
_QUIET = 4.0  # and between two signs of life to a page
GONE, BUSY = 4404, 4429  # a socket's closing codes: for good, or for now

_Answer = TypeVar("_Answer")


class _Game:
    def __init__(self) -> None:
        self.changed = asyncio.Event()
        self.pages: dict[asyncio.Event, Holder] = {}  # each with the event that tells it of a change
        self.hidden: set[asyncio.Event] = set()
        self.race: RaceJson | None = None  # the clock of a running race, as last read
        self.since = -1, 0.0  # the revision, and when it was first seen


class Live:
    def __init__(self, sharing: Sharing, is_too_fast: Callable[[str], bool]) -> None:
        self._sharing, self._host, self._is_too_fast = sharing, sharing.host, is_too_fast
        self._games: dict[str, _Game] = {}
        self._drivers: set[asyncio.Task[None]] = set()  # the loop keeps no hold on a task
        self._searches = CapacityLimiter(3)  # so that waiting searches do not take every thread

    async def serve(self, socket: WebSocket, holder: Holder, name: str) -> None:
        loop = asyncio.get_running_loop()
        self._host.on_change = lambda name: loop.call_soon_threadsafe(self._wake, name)
        await socket.accept()
        sockets = sum(each.key == holder.key for game in self._games.values() for each in game.pages.values())
        if sockets >= MAX_SOCKETS_A_KEY:
            return await socket.close(BUSY, f"this link is open in {MAX_SOCKETS_A_KEY} windows already")
        if name not in self._games:
            if len(self._games) >= MAX_GAMES:
                return await socket.close(BUSY, f"the host has {MAX_GAMES} games open, which is the most")
            self._games[name] = _Game()
            self._drivers.add(driver := asyncio.create_task(self._drive(name)))
            driver.add_done_callback(self._drivers.discard)
        game, changed = self._games[name], asyncio.Event()
        game.pages[changed] = holder
        try:
            self._wake(name)
            async with create_task_group() as tasks:
                tasks.start_soon(self._push, socket, holder, name, changed)
                await self._listen(socket, holder, name, changed)
                tasks.cancel_scope.cancel()
        finally:
            del game.pages[changed]
            game.hidden.discard(changed)
            self._wake(name)

    def _wake(self, name: str) -> None:
        if game := self._games.get(name):
            in_view = (holder for page, holder in game.pages.items() if page not in game.hidden)
            self._sharing.present[name] = Counter(holder.seat(name) or 0 for holder in in_view)
            self._sharing.connected[name] = {holder.key for holder in game.pages.values()}
            for event in game.changed, *game.pages:
                event.set()

    async def _listen(self, socket: WebSocket, holder: Holder, name: str, page: asyncio.Event) -> None:
        """A page says only whether it is `hidden` or `visible`."""
        hidden = self._games[name].hidden
        while (message := await socket.receive())["type"] == "websocket.receive":
            if self._is_too_fast(holder.key):
                return await socket.close(BUSY, "too many messages")
            if (message.get("text") == "hidden") != (page in hidden):
                hidden ^= {page}
                self._wake(name)

    async def _push(self, socket: WebSocket, holder: Holder, name: str, changed: asyncio.Event) -> None:
        """A slow page holds up no other, and is sent only the latest of the changes that it missed."""
        game, look = self._games[name], Call(self._host, name, holder).act
        with suppress(WebSocketDisconnect, RuntimeError):  # the second is Starlette's for a closed socket
            while self._sharing.holder(holder.key):
                is_news = changed.is_set()
                changed.clear()
                try:
                    message = {"game": await to_thread.run_sync(look)} if is_news else {"race": game.race}
                except InputError:
                    return await socket.close(GONE, "the host no longer has this game")
                await socket.send_text(encode(message).decode())
                with move_on_after(_BEAT if game.race else _QUIET):
                    await changed.wait()
            await socket.close(GONE, "the host has replaced this link")

    async def _drive(self, name: str) -> None:
        game = self._games[name]
        try:
            while True:
                game.changed.clear()
                was_open = bool(game.pages)
                try:
                    wait = await self._ask(name, partial(self._look, name))
                    if wait <= 0 and game.pages:
                        await to_thread.run_sync(self._play, name, limiter=self._searches)
                        continue
                except InputError:  # such as a full disk
                    wait = _QUIET
                if not (was_open or game.pages):  # the last look has paused a race that everyone left
                    return
                with move_on_after(wait):
                    await game.changed.wait()
        finally:
            del self._games[name], self._sharing.present[name], self._sharing.connected[name]

    async def _ask(self, name: str, question: Callable[[Session], _Answer]) -> _Answer:
        """Here and now if that holds nobody up, since a hop to a thread costs more than most answers."""

        def ask() -> _Answer:
            with self._host.open(name, reread=False) as session:
                return question(session)

        return ask() if self._host.is_at_hand(name) else await to_thread.run_sync(ask)

    def _look(self, name: str, session: Session) -> float:
        """The seconds until a move is due, or until the next look."""
        game, clock = self._games[name], session.clock
        session.attend(self._sharing.away(name, session))
        if not game.pages:
            session.away.clear()  # programs may go on with no socket, and none of them is then missed
        if self._sharing.is_rematch_due(name, session):  # the last who had not agreed has left
            return 0
        game.race = race_view(session, clock) if clock and session.is_live else None
        if clock and session.is_live:
            wait = 0 if session.automatic() else clock.wait(session.game.position.done)
            return _BEAT if wait is None else min(wait, _BEAT)
        if game.since[0] != session.header.revision:
            game.since = session.header.revision, monotonic()
        kind = session.next_unasked()
        return game.since[1] + PAUSES[kind] - monotonic() if kind else _QUIET

    def _play(self, name: str) -> None:
        with self._host.open(name) as session:
            is_made = session.play_automatic()
            if self._sharing.is_rematch_due(name, session):
                self._sharing.deal_rematch(name, session)
        if not is_made:
            self._host.advance(name)
