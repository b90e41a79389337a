"""Shared tables. A key belongs to a person at a table, and the table says who has which seat in each game."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from secrets import compare_digest, token_urlsafe

from dsai.errors import InputError
from dsai.store.rows import Rows, digest, encoded

WATCHER = 0  # in place of a seat
MOST_GAMES = 100  # that a table's links open: the latest


def new_key() -> str:
    return token_urlsafe(16).replace("-", "a").replace("_", "b")  # a chat may cut a link at those


@dataclass
class Person:
    """Their name is that of their seat in the last game that they played."""

    key: str = field(default_factory=new_key)
    has_come: bool = False  # whether a page has been at the table with that key


@dataclass
class Table:
    """People are known by their places in `people`, and None stands for the watchers."""

    id: str
    people: list[Person]
    games: dict[str, list[int | None]]  # the current one last, and who is in each seat: None is a computer
    host: int | None  # whom the host's own page plays for
    hints: bool
    watchers: Person = field(default_factory=Person)

    def person(self, who: int | None) -> Person:
        return self.watchers if who is None else self.people[who]

    def everyone(self) -> list[int | None]:
        return [*range(len(self.people)), None]

    def seat_of(self, who: int | None, game: str) -> int:
        seats = self.games[game]
        return seats.index(who) + 1 if who is not None and who in seats else WATCHER

    def who_has(self, seat: int, game: str) -> int | None:
        return None if seat == WATCHER else self.games[game][seat - 1]


@dataclass
class NewGame:
    """As the command line asked for it."""

    rules: str | None = None
    deal: int | None = None
    series: int | None = None
    players: list[str] | None = None


@dataclass
class Server:
    """The host's key, and how their server was last started."""

    key: str = field(default_factory=new_key)
    port: int | None = None
    new_game: NewGame = field(default_factory=NewGame)
    table: str | None = None  # the one to which the host's link leads


class Tables:
    """Nothing is held in memory, so a key works exactly while the store has it."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    def server(self) -> Server | None:
        return self._rows.read("sharing", Server)

    def keep_server(self, server: Server) -> None:
        with self._rows.transaction():
            self._rows.put("sharing", encoded(server))

    def host_key(self) -> str:
        """It is made when it is first wanted."""
        with self._rows.transaction():
            self.keep_server(server := self.server() or Server())
        return server.key

    def is_hosts(self, key: str) -> bool:
        server = self.server()
        return server is not None and compare_digest(key.encode(errors="replace"), server.key.encode())

    def main(self) -> Table | None:
        """The table to which the host's link leads."""
        return self.get(server.table) if (server := self.server()) else None

    def make_main(self, table: Table) -> None:
        with self._rows.transaction():
            self.keep_server(replace(self.server() or Server(), table=table.id))

    def get(self, table_id: str | None) -> Table | None:
        return self._rows.read(f"tables/{table_id}", Table) if table_id else None

    def of_game(self, game: str) -> Table | None:
        return self.get(self._rows.get(f"table-games/{digest(game, 16)}"))

    def of_key(self, key: str) -> tuple[Table, int | None] | None:
        """The table that a key opens, and whose it is."""
        if table := self.get(self._rows.get(f"table-keys/{digest(key, 16)}")):
            return next(((table, who) for who in table.everyone() if table.person(who).key == key), None)
        return None

    def lay(self, game: str, players: int, people: list[int]) -> Table:
        """The game's table, or a new one: the host plays the first person, and has hints only if alone."""
        if table := self.of_game(game):
            return table
        seats = [people.index(seat) if seat in people else None for seat in range(1, players + 1)]
        table = Table(game, [Person() for _ in people], {game: seats}, 0 if people else None, len(people) < 2)
        with self._rows.transaction():
            return self.of_game(game) or self.put(table)

    @contextmanager
    def changing(self, table_id: str) -> Iterator[Table]:
        """The table as it stands, which is saved as the block leaves it."""
        with self._rows.transaction():
            if not (table := self.get(table_id)):
                raise InputError("the links of this table have been cut off")
            yield table
            self.put(table)

    def put(self, table: Table) -> Table:
        """Within a transaction."""
        old, table.games = self.get(table.id), dict([*table.games.items()][-MOST_GAMES:])
        for key in _index(old) - _index(table) if old else ():
            self._rows.put(key, None)
        for key in _index(table):
            self._rows.put(key, table.id)
        self._rows.put(f"tables/{table.id}", encoded(table))
        return table

    def cut_off_all(self) -> None:
        """Every link stops working, the host's too."""
        with self._rows.transaction():
            for prefix in "tables/", "table-games/", "table-keys/":
                for key, _ in self._rows.scan(prefix):
                    self._rows.put(prefix + key, None)
            self.keep_server(Server())


def _index(table: Table) -> set[str]:
    keys = {f"table-keys/{digest(table.person(who).key, 16)}" for who in table.everyone()}
    return keys | {f"table-games/{digest(game, 16)}" for game in table.games}
