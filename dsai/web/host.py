"""Gives sessions their storage, locks, time and engines. It starts no thread, so a web worker can be one."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from secrets import token_hex
from threading import Lock
from time import monotonic
from typing import Any, TypedDict

from dsai.coach.judge import as_judge
from dsai.engines.base import Engine, Searcher
from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.files import decode
from dsai.session import saved
from dsai.session.session import Session, StaleError
from dsai.session.view import SummaryJson, summary
from dsai.store import MissingError, Store

GAME_NAME = re.compile(r"[0-9a-f]{12}")
_GAMES_KEPT, _ENGINES_KEPT = 256, 16  # in memory

Watch = Callable[[Engine], AbstractContextManager[object]]


class HistoryJson(TypedDict):
    games: list[SummaryJson]
    notices: list[str]


@dataclass
class _Kept:
    session: Session | None = None
    stored: bytes | None = None  # the save that it stands for
    lock: Lock = field(default_factory=Lock)
    thinking: Lock = field(default_factory=Lock)


class Host:
    """The save is the truth: a game is read again if another host has written it, and never written over."""

    def __init__(
        self,
        store: Store,
        watch: Watch = nullcontext,
        map: Callable[..., Any] = map,
        engines: int = _ENGINES_KEPT,
        terminal: Store | None = None,
    ) -> None:
        """Each search runs inside `watch`, which may hold it up or stop it. `map` may use threads."""
        self.store, self._watch, self.map = store, watch, map
        self.terminal = terminal  # its games, which the page may only look at
        self.on_change: Callable[[str], object] = lambda name: None
        self._kept: Callable[[str], _Kept] = lru_cache(_GAMES_KEPT)(lambda name: _Kept())
        self._engine = lru_cache(engines)(_seated_engine)

    def add(self, session: Session, name: str | None = None) -> str:
        """Save a new game. If one has that name already, the request was a repeat, and that one stands."""
        if not GAME_NAME.fullmatch(name := name or token_hex(6)):
            raise InputError("a game's id is twelve of the digits 0 to 9 and a to f")
        self.store.replace(name, None, saved.write(session).encode())
        return name

    @contextmanager
    def open(self, name: str, reread: bool = True) -> Iterator[Session]:
        """The session, to this caller alone. What has changed is saved before the block is left."""
        if not GAME_NAME.fullmatch(name):
            raise MissingError("there is no such game among the saved ones")
        kept = self._kept(name)
        with ExitStack() as afterwards, kept.lock:
            stored = kept.stored if kept.session and kept.stored and not reread else self.store.fetch(name)
            if not kept.session or stored != kept.stored:
                kept.session, kept.stored = self.store.open(name, saved.resume, stored), stored
            header = kept.session.header
            before = header.revision, header.aids
            kept.session.tick(monotonic())
            try:
                yield kept.session
            finally:
                if (header.revision, header.aids) != before:
                    self._save(name, kept, kept.session)
                    afterwards.callback(self.on_change, name)

    def is_at_hand(self, name: str) -> bool:
        """Whether the game is in memory and free, so that opening it without `reread` waits for nothing."""
        kept = self._kept(name)
        return bool(kept.session) and not kept.lock.locked()

    def advance(self, name: str) -> None:
        """Make a computer's move, if one is due. The search holds nobody up."""
        with self._kept(name).thinking:
            with self.open(name) as session:
                turn = session.due()
            if turn:
                engine = self._engine(name, turn.seat, session.header.seats[turn.seat - 1].player)
                with self._watch(engine):
                    move = engine.choose(turn.position)
                with self.open(name) as session:
                    session.answer(turn, move)

    @contextmanager
    def judge(self) -> Iterator[Searcher]:
        with as_judge(None) as judge, self._watch(judge):
            yield judge

    def delete(self, name: str, if_unplayed: bool = False) -> None:
        """It is no error if the game has gone already."""
        stored = self.store.read(name) if GAME_NAME.fullmatch(name) else None
        if stored is None or (if_unplayed and not _is_unplayed(stored)):
            return
        if not self.store.replace(name, stored, None) and not if_unplayed:
            raise StaleError
        self._kept(name).stored = None
        self.on_change(name)

    def names(self) -> list[str]:
        """Of the games, the last played first. The store may hold other things too."""
        return [name for name in self.store.names() if GAME_NAME.fullmatch(name)]

    def history(self, names: list[str] | None = None) -> HistoryJson:
        """Every game, the last played first, and a notice for each save that would not open."""
        notices: list[str] = []
        games = self.store.open_each(self.names() if names is None else names, lambda *s: s, notices.append)
        return {"games": [summary(name, *game) for name, game in games], "notices": notices}

    def _save(self, name: str, kept: _Kept, session: Session) -> None:
        kept.session = None  # if the write fails, the next caller must find the game as it is saved
        if not self.store.replace(name, kept.stored, stored := saved.write(session).encode()):
            raise StaleError
        kept.session, kept.stored = session, stored


def _is_unplayed(stored: bytes) -> bool:
    try:
        return not summary("", *saved.read(decode(stored)))["played"]
    except InputError:
        return False


def _seated_engine(name: str, seat: int, level: str) -> Engine:
    engine = create_engine(level)
    engine.new_game(hash((name, seat)) % 2**64)  # so a level overlooks the same moves if it is made again
    return engine
