"""What the holder of a key may see and do."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from secrets import compare_digest

from dsai.session.session import Session
from dsai.store.tables import WATCHER, Table, Tables
from dsai.web.api import ForbiddenError
from dsai.web.host import Host
from dsai.web.routes import Client, GameJson, SharedJson

# A guest is refused any route that is not named here.
_TO_LOOK = {"levels", "rules", "games", "games/ID", "games/ID/record", "games/ID/live"}
_TO_PLAY = {f"games/ID/{act}" for act in "move turning finish undo resign pause decline next hint".split()}  # noqa: SIM905
_TO_STUDY = {
    "coach/why",
    *(f"board/{act}" for act in ("open", "move", "hint", "think", "judge", "review", "rollout")),
}
COSTLY = _TO_STUDY | {"games/ID/hint"}  # for these, all guests together have a share of the processor


@dataclass
class Sharing:
    """All that a shared server has."""

    host: Host
    addresses: list[str]  # at which other devices may reach it
    present: dict[str, Counter[int]] = field(default_factory=dict)  # by game, the pages in view on each seat

    @property
    def tables(self) -> Tables:
        return self.host.store.tables

    def holder(self, key: str) -> "Owner | Guest | None":
        server = self.tables.server()
        if server and compare_digest(key.encode(errors="replace"), server.key.encode()):
            return Owner(self, key)
        return Guest(self, key) if self.tables.of_key(key) else None

    def away(self, name: str, session: Session) -> list[int]:
        return [seat for seat in session.people if not self.present.get(name, Counter())[seat]]


@dataclass
class Holder(Client):
    sharing: Sharing
    key: str
    may_see_deals = False

    def seat(self, name: str) -> int | None:
        """None in a game that is not shared."""
        raise NotImplementedError

    def seats(self, name: str) -> Collection[int] | None:
        return None if (seat := self.seat(name)) is None else {seat} - {WATCHER}

    def may_be_helped(self, name: str) -> bool:
        return not (table := self.sharing.tables.of_game(name)) or table.hints

    def admit(self, method: str, pattern: str, name: str) -> None:
        if pattern == "games/ID/hint" and not self.may_be_helped(name):
            raise ForbiddenError("the host has not allowed hints in this game")

    def moves_on(self, name: str, following: str, order: list[int]) -> None:
        tables = self.sharing.tables
        if (table := tables.of_game(name)) and not tables.of_game(following):
            table.games[following] = [table.who_has(seat, name) for seat in order]
            tables.put(table)

    def view(self, name: str, session: Session) -> GameJson:
        if session.game.deal is None:  # real cards have a table of their own
            return super().view(name, session)
        table = self.sharing.tables.lay(name, session.game.rules.players, session.people)
        shared: SharedJson = {
            "host": isinstance(self, Owner),
            "hints": table.hints,
            "away": self.sharing.away(name, session),
            "watchers": self.sharing.present.get(name, Counter())[WATCHER],
        }
        return {**super().view(name, session), "shared": shared}


class Owner(Holder):
    """The host: every game and route is theirs, but at a shared table they have one seat like anyone."""

    def seat(self, name: str) -> int | None:
        table = self.sharing.tables.of_game(name)
        return table.seat_of(table.host, name) if table else None

    def admit(self, method: str, pattern: str, name: str) -> None:
        if name and pattern != "games/ID/delete" and not self.sharing.tables.of_game(name):
            self.table(name)
        super().admit(method, pattern, name)

    def table(self, name: str) -> Table | None:
        with self.sharing.host.open(name) as session:
            self.view(name, session)
        return self.sharing.tables.of_game(name)


class Guest(Holder):
    is_guest = True

    def place(self) -> tuple[Table, int | None]:
        """Their table as it now stands, and who they are at it."""
        if not (place := self.sharing.tables.of_key(self.key)):
            raise ForbiddenError("the host has replaced this link")
        return place

    def seat(self, name: str) -> int:
        table, who = self.sharing.tables.of_key(self.key) or (None, None)
        return table.seat_of(who, name) if table else WATCHER

    def games(self) -> list[str]:
        return [*self.place()[0].games][::-1]

    def moves_on(self, name: str, following: str, order: list[int]) -> None:
        super().moves_on(name, following, order)
        self.admit("GET", "games/ID", following)  # it may have links of its own already

    def admit(self, method: str, pattern: str, name: str) -> None:
        table, who = self.place()
        if name and name not in table.games:
            raise ForbiddenError("this link is for another game")
        is_dealt = pattern == "games/ID/next" and name != self._current()  # so asking changes nothing
        if pattern in _TO_PLAY and who is None and not is_dealt:
            raise ForbiddenError("this link is for watching")
        if pattern in _TO_STUDY and not table.hints:
            with self.sharing.host.open(self._current()) as session:
                if not session.game.is_over:
                    raise ForbiddenError(
                        "the host has not allowed hints, so analysis waits for the game's end"
                    )
        elif pattern not in (_TO_LOOK if method == "GET" else _TO_PLAY | _TO_STUDY):
            raise ForbiddenError("only the host can do that")
        super().admit(method, pattern, name)

    def _current(self) -> str:
        """The table's latest game that has not been deleted."""
        games = self.games()
        return next((name for name in games if self.sharing.host.store.games.text(name)), games[0])
