"""The keys in the links, and what each opens. They are kept in a file, so the links outlive the server."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_urlsafe
from threading import RLock
from typing import Any, NamedTuple

from dsai import convert
from dsai.errors import InputError
from dsai.files import read_text, shown, write_atomically

FORMAT = 1
WATCHER = 0  # in place of a seat
MAX_INVITATIONS = 200


def _new_key() -> str:
    return token_urlsafe(16).replace("-", "a").replace("_", "b")  # a chat may cut a link at those


@dataclass
class Invitation:
    """To one game, or to the games of one series."""

    keys: dict[int, str]  # by the seat in the first game
    games: dict[str, list[int]]  # for each game, whom its seats hold, by their seats in the first
    host: int  # the seat in the first game that the host's own page plays
    hints: bool

    def seat_in(self, game: str, first_seat: int) -> int:
        return first_seat and self.games[game].index(first_seat) + 1

    def first_seat(self, game: str, seat: int) -> int:
        return seat and self.games[game][seat - 1]


class Ticket(NamedTuple):
    invitation: Invitation
    seat: int  # in the first game


@dataclass
class Run:
    """How the server was started."""

    port: int | None = None
    new_game: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Kept:
    format: int = FORMAT
    host: str = field(default_factory=_new_key)
    last_run: Run = field(default_factory=Run)
    invitations: list[Invitation] = field(default_factory=list)


class Keys:
    def __init__(self, path: Path) -> None:
        """The caller must own the file. Raises InputError if it is damaged."""
        self._path, self._lock = path, RLock()
        self._kept = self._read() if path.exists() else _Kept()
        self.host, self.last_run = self._kept.host, self._kept.last_run
        self._save()

    def note(self, run: Run) -> None:
        self._kept.last_run = run
        self._save()

    def ticket(self, key: str) -> Ticket | None:
        return self._tickets.get(key)

    def to(self, game: str) -> Invitation | None:
        return self._invitations.get(game)

    def invite(self, game: str, players: int, people: list[int]) -> Invitation:
        """The host takes the first person's seat. Alone against computers, they may have hints."""
        with self._lock:
            if not (invitation := self.to(game)):
                keys = {seat: _new_key() for seat in (*people, WATCHER)}
                seats = list(range(1, players + 1))
                invitation = Invitation(keys, {game: seats}, next(iter(keys)), hints=len(people) < 2)
                self._kept.invitations = [*self._kept.invitations[1 - MAX_INVITATIONS :], invitation]
                self._save()
            return invitation

    def change(self, invitation: Invitation, host: int | None, hints: bool | None, renew: int | None) -> None:
        with self._lock:
            invitation.host = invitation.host if host is None else host
            invitation.hints = invitation.hints if hints is None else hints
            if renew is not None:
                invitation.keys[renew] = _new_key()
            self._save()

    def carry_on(self, game: str, following: str, order: list[int]) -> None:
        with self._lock:
            if (invitation := self.to(game)) and not self.to(following):
                seats = [invitation.first_seat(game, seat) for seat in order]
                invitation.games = invitation.games | {following: seats}
                self._save()

    def _save(self) -> None:
        invitations = self._kept.invitations
        self._tickets = {key: Ticket(each, seat) for each in invitations for seat, key in each.keys.items()}
        self._invitations = {game: each for each in invitations for game in each.games}
        write_atomically(self._path, json.dumps(convert.write(self._kept)))

    def _read(self) -> _Kept:
        advice = "delete it for new links; no game is lost by that"
        try:
            data = json.loads(read_text(self._path, 10**7, "file of keys"))
            if data["format"] > FORMAT:
                advice = "a newer dsai wrote it, so upgrade"
            elif len((kept := convert.read(_Kept, data)).host) >= len(_new_key()):
                return kept
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        raise InputError(f"cannot read the keys in {shown(self._path)}: {advice}")
