"""What the holder of a key may see and do."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from dsai.session.session import Caller, Session
from dsai.store.tables import WATCHER, Table, Tables
from dsai.web.api import ForbiddenError
from dsai.web.host import Host
from dsai.web.routes import Client, GameJson, SharedJson
from dsai.web.share import evening

# A guest is refused any route that is not named here.
_TO_LOOK = {"levels", "rules", "games", "games/ID", "games/ID/record", "games/ID/live"}
_ACTS = "move turning finish undo resign pause decline next hint name stand-in"
_TO_PLAY = {f"games/ID/{act}" for act in _ACTS.split()}
_TO_STUDY = {
    "coach/why",
    *(f"board/{act}" for act in ("open", "move", "hint", "think", "judge", "review", "rollout")),
}
# For these, all guests together have a share of the processor.
COSTLY = _TO_STUDY | {"games", "games/ID/hint", "games/ID/next"}


@dataclass
class Sharing:
    """All that a shared server has."""

    host: Host
    addresses: Callable[[], list[str]]  # at which other devices may reach it
    present: dict[str, Counter[int]] = field(default_factory=dict)  # by game, the pages in view on each seat
    connected: dict[str, set[str]] = field(default_factory=dict)  # and the keys of all its pages

    @property
    def tables(self) -> Tables:
        return self.host.store.tables

    def holder(self, key: str) -> "Owner | Guest | None":
        if self.tables.is_hosts(key):
            return Owner(self, key)
        return Guest(self, key) if self.tables.of_key(key) else None

    def away(self, name: str, session: Session) -> list[int]:
        return [seat for seat in session.people if not self.present.get(name, Counter())[seat]]

    def is_connected(self, key: str) -> bool:
        return any(key in keys for keys in [*self.connected.values()])

    def is_rematch_due(self, name: str, session: Session) -> bool:
        asked = session.proposal
        if not asked or asked.kind != "rematch":
            return False
        table, agreed = self.tables.of_game(name), asked.agreed.union(self.away(name, session))
        is_current = table is not None and evening.current_game(self.host.store, table) == name
        return is_current and agreed.issuperset(session.people)

    def deal_rematch(self, name: str, session: Session) -> None:
        if table := self.tables.of_game(name):
            with self.tables.changing(table.id) as table:
                if not evening.game_after(self.host.store, table, name):
                    evening.deal_rematch(self.host.store, table, name, session)
        session.proposal = None  # with no new revision, or History would put this game before the new one
        self.host.on_change(name)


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

    def arrive(self, name: str) -> None:
        """A page has opened the game's socket."""
        self.admit("GET", "games/ID/live", name)

    def next_game(self, host: Host, name: str) -> str:
        """This same game, while a rematch waits for the others."""
        if not (table := self.sharing.tables.of_game(name)):
            return super().next_game(host, name)
        with host.open(name) as session:
            if session.series and not session.series.champions(session.game.winners):
                with host.store.tables.changing(table.id) as table:
                    return evening.deal_next_in_series(host.store, table, name, session)
            caller = Caller(self.seats(name))
            is_open = not self._game_after(name)
            if is_open and (session.held_by(caller) or not session.game.is_over):
                session.ask_for_rematch(caller)
        with host.open(name) as session:  # again, so that this game is saved before the next one is
            if is_open and (not session.held_by(caller) or self.sharing.is_rematch_due(name, session)):
                self.sharing.deal_rematch(name, session)
        return self._game_after(name) or name

    def _game_after(self, name: str) -> str | None:
        table = self.sharing.tables.of_game(name)
        return evening.game_after(self.sharing.host.store, table, name) if table else None

    def view(self, name: str, session: Session) -> GameJson:
        if session.game.deal is None:  # real cards have a table of their own
            return super().view(name, session)
        table = self.sharing.tables.lay(name, session.game.rules.players, session.people)
        store, away = self.sharing.host.store, self.sharing.away(name, session)
        guests = {seat: who for seat in away if (who := table.who_has(seat, name)) != table.host}
        shared: SharedJson = {
            "host": isinstance(self, Owner),
            "hints": table.hints,
            "away": away,
            "awaited": [seat for seat, who in guests.items() if not table.person(who).has_come],
            "stand_ins": sorted(session.stand_ins),
            "watchers": self.sharing.present.get(name, Counter())[WATCHER],
            "current": evening.current_game(store, table) or name,
            "wins": evening.wins(store, table, name, session),
        }
        game = super().view(name, session)
        names = [
            f"Player {seat}" if title == "You" and seat not in game["mine"] else title
            for seat, title in enumerate(game["names"], 1)
        ]
        return {**game, "names": names, "shared": shared}


class Owner(Holder):
    """The host: every game and route is theirs, but at a shared table they have one seat like anyone."""

    def seat(self, name: str) -> int | None:
        table = self.sharing.tables.of_game(name)
        return table.seat_of(table.host, name) if table else None

    def admit(self, method: str, pattern: str, name: str) -> None:
        if name and pattern != "games/ID/delete" and not self.sharing.tables.of_game(name):
            self.table(name)
        super().admit(method, pattern, name)

    def current_game(self) -> str | None:
        table = self.sharing.tables.main()
        return evening.current_game(self.sharing.host.store, table) if table else None

    def deal(self, host: Host, session: Session, id: str | None, replaces: str | None) -> str:
        """A game that `replaces` another is dealt at the same table, unless the host is to play alone."""
        store, players = host.store, session.game.rules.players
        has_company = len(session.people) > 1 and session.game.deal is not None
        with store.transaction():
            if id and store.games.text(id):
                return id  # the request is a repeat
            if table := self._table_for(session, replaces):
                table.hints &= not has_company or len(table.people) > 1  # they were on for one person alone
                people = evening.seat_people(store, table, session)
            left = store.tables.of_game(replaces or "")
            is_wanted = left and len(left.people) > 1 and (not table or table.id != left.id)  # by its guests
            name = super().deal(host, session, id, None if is_wanted else replaces)
            if table:
                table.games[name] = people
                store.tables.put(table)
            if has_company and "retry" not in session.header.aids:
                store.tables.make_main(store.tables.lay(name, players, session.people))
        for game in table.games if table else ():
            host.on_change(game)
        return name

    def _table_for(self, session: Session, replaces: str | None) -> Table | None:
        if not replaces or session.game.deal is None:
            return None
        store = self.sharing.host.store
        table, main, last = store.tables.of_game(replaces), store.tables.main(), store.games.get(replaces)
        if last and "retry" in last.header.aids:
            table = None  # the host had stepped aside to try something
        if table and len(table.people) < 2:
            if table.watchers.has_come or table == main:
                return table
            table = None
        return table or main if len(session.people) > 1 else None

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

    def current_game(self) -> str | None:
        return evening.current_game(self.sharing.host.store, self.place()[0])

    def arrive(self, name: str) -> None:
        super().arrive(name)
        table, who = self.place()
        if not table.person(who).has_come:
            with self.sharing.tables.changing(table.id) as table:
                table.person(who).has_come = table.person(who).key == self.key

    def next_game(self, host: Host, name: str) -> str:
        following = self._game_after(name) or super().next_game(host, name)
        self.admit("GET", "games/ID", following)  # it may have links of its own already
        return following

    def admit(self, method: str, pattern: str, name: str) -> None:
        table, who = self.place()
        if name and name not in table.games:
            raise ForbiddenError("this link is for another game")
        is_dealt = pattern == "games/ID/next" and self._game_after(name)  # so asking changes nothing
        if pattern in _TO_PLAY and table.seat_of(who, name) == WATCHER and not is_dealt:
            raise ForbiddenError("this link is for watching")
        if pattern in _TO_STUDY and not table.hints:
            with self.sharing.host.open(self.current_game() or "") as session:
                if not session.game.is_over:
                    raise ForbiddenError(
                        "the host has not allowed hints, so analysis waits for the game's end"
                    )
        elif pattern not in (_TO_LOOK if method == "GET" else _TO_PLAY | _TO_STUDY):
            raise ForbiddenError("only the host can do that")
        super().admit(method, pattern, name)
