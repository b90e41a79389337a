"""Gives sessions their storage, locks, time and engines. It starts no thread, so a web worker can be one."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from time import monotonic

from dsai.engines.base import Engine
from dsai.engines.spec import create_engine, runs_code, without_unused
from dsai.errors import InputError
from dsai.session import saved
from dsai.session.seats import DSAI, THINKING
from dsai.session.session import Session
from dsai.store import MissingError, Store
from dsai.web.desk import Desk

_GAMES_KEPT = 256  # in memory

Watch = Callable[[Engine], AbstractContextManager[object]]


@dataclass
class _Kept:
    session: Session | None = None
    stored: str | None = None  # the save that it stands for
    lock: Lock = field(default_factory=Lock)
    thinking: Lock = field(default_factory=Lock)


class Host:
    """The save is the truth: a game is read again if another host has written it, and never written over."""

    def __init__(self, store: Store, watch: Watch = nullcontext, is_small: bool = False) -> None:
        """A computer's move is searched inside `watch`, which may hold it up or stop it.

        A host that `is_small` has one thread for all requests, and never gets its memory back.
        """
        self.store, self._watch = store, watch
        engines, seconds, searches = (4, 0.03, 1) if is_small else (16, 0.08, 2)  # an engine may take 60 MB
        # Guests' work neither waits in the host's way nor pushes any of it off the desk.
        self.desk, self.guests_desk = Desk(seconds, searches), Desk(seconds, searches)
        self.on_change: Callable[[str], object] = lambda name: None
        self._kept: Callable[[str], _Kept] = lru_cache(_GAMES_KEPT)(lambda name: _Kept())
        self._engine = lru_cache(engines)(_seated_engine)

    @contextmanager
    def open(self, name: str, reread: bool = True) -> Iterator[Session]:
        """The session, to this caller alone. What has changed is saved before the block is left."""
        kept = self._kept(name)
        with ExitStack() as afterwards, kept.lock:
            stored = (
                kept.stored if kept.session and kept.stored and not reread else self.store.games.fetch(name)
            )
            if not kept.session or stored != kept.stored:
                kept.session, kept.stored = _resumed(name, stored), stored
            header = kept.session.header
            before = header.revision, header.aided
            kept.session.tick(monotonic())
            try:
                yield kept.session
            finally:
                if (header.revision, header.aided) != before:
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
                seat = session.player_in(turn.seat)
                engine = self._engine(name, turn.seat, seat.player)
                with self._watch(engine):
                    move = (
                        engine.choose(turn.position) if seat.level else engine.choose(turn.position, THINKING)
                    )
                with self.open(name) as session:
                    session.answer(turn, move)

    def delete(self, name: str, if_unplayed: bool = False) -> None:
        self.store.games.delete(name, if_unplayed)
        if not self.store.games.text(name):
            self._kept(name).stored = None
            self.on_change(name)

    def _save(self, name: str, kept: _Kept, session: Session) -> None:
        kept.session = None  # if the write fails, the next caller must find the game as it is saved
        kept.stored = self.store.games.keep(name, kept.stored or "", session)
        kept.session = session


def _resumed(name: str, stored: str) -> Session:
    try:
        return saved.resume(*saved.read(stored))
    except InputError as error:
        raise MissingError(f"the game {name} is damaged: {error}") from None


def _seated_engine(name: str, seat: int, player: str) -> Engine:
    if runs_code(player):
        raise InputError(f"a saved game may not start a program: go on with dsai play {name} --engine SPEC")
    engine = create_engine("best" if player == DSAI else without_unused(player))
    engine.new_game(hash((name, seat)) % 2**64)  # so a level overlooks the same moves if it is made again
    return engine
