"""All that dsai keeps between games. docs/saving.md describes it, and `index.py` lists its keys."""

from contextlib import AbstractContextManager

from dsai import convert
from dsai.store.coaching import Coaching
from dsai.store.games import Games, MissingError
from dsai.store.ratings import Ratings
from dsai.store.rows import Rows
from dsai.store.tables import Tables

__all__ = ["MissingError", "Store"]

FORMAT = 1


class Store:
    """Every method of its parts is one transaction, and raises InputError if the storage fails."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.games, self.coaching, self.tables = Games(rows), Coaching(rows), Tables(rows)
        self.ratings = Ratings(rows)
        self.notices: list[str] = []  # of what an earlier release stored that did not come over
        if version := rows.get("format"):
            convert.check_format({"format": convert.parse_json(version)}, FORMAT, "the store")
        else:
            with rows.transaction():
                rows.put("format", str(FORMAT))

    def transaction(self) -> AbstractContextManager[None]:
        """Makes several changes one."""
        return self.rows.transaction()
