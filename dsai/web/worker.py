"""The API inside the static site's web worker. `static/js/site/database.js` does the waiting for IndexedDB.

Before each request it passes on what other tabs have written, and after it writes what `changes` gives.
All that crosses between the two is JSON text, but for the body of a request.
"""

import json
from datetime import UTC, datetime
from functools import partial
from typing import Any

from dsai.store import Store, archive, released, union
from dsai.store.rows import MemoryRows
from dsai.web import api
from dsai.web.host import Host


class Worker:
    most_bytes = archive.MAX_BYTES + 1  # enough of a body to tell that it is too large

    def __init__(self) -> None:
        self._rows = MemoryRows()
        self._mark = 0  # the journal's length before the last piece of work

    def start(self, old_saves: str) -> None:
        """Once the rows are loaded. `old_saves` are those in the database of the site's first release."""
        self._mark = len(self._rows.journal)
        self._host = Host(Store(self._rows), is_small=True)
        released.move(self._host.store, [_old_file(**save) for save in json.loads(old_saves)])

    def answer(self, method: str, target: str, body: Any) -> str:
        """The status, a space, and the JSON."""
        self._mark, content = len(self._rows.journal), body.to_bytes()
        with self._rows.transaction():
            status, answer = api.too_large(target, len(content)) or api.answer(
                self._host, method, target, content
            )
        return f"{status} {answer.decode()}"

    def load(self, rows: str, is_whole: bool) -> None:
        """Take in what other tabs have stored. Work that the browser has refused to save is not lost."""
        news, unsaved = dict(json.loads(rows)), dict(json.loads(self.changes()))
        before = dict(reversed(self._rows.journal))
        is_clash = any((is_whole or key in news) and news.get(key) != before[key] for key in unsaved)
        facts = self._facts([*unsaved]) if is_clash else None
        self._rows.roll_back(0)
        self._rows.load(news, is_whole)
        if facts:  # a game that has gone on in both tabs is now two games
            union.add(self._host.store, facts)
        else:
            for key, text in unsaved.items():
                self._rows.put(key, text)

    def changes(self) -> str:
        return json.dumps([[key, self._rows.get(key)] for key in dict(self._rows.journal)])

    def saved(self) -> None:
        self._rows.journal.clear()

    def take_back(self) -> None:
        """The last piece of work, which another tab has overtaken."""
        self._rows.roll_back(self._mark)

    def _facts(self, keys: list[str]) -> union.Facts:
        store = self._host.store
        names = {key.partition("/")[2] for key in keys if key.startswith(("games/", "judgments/"))}
        games = [(name, game) for name in sorted(names) if (game := store.games.get(name))]
        copies = [(name, union.Copy(game, store.games.judgments(name))) for name, game in games]
        return union.Facts(copies, store.coaching.attempts(), store.coaching.notes())


def _old_file(name: str, text: str, written: float) -> released.OldFile:
    time = datetime.fromtimestamp(written / 1000, UTC)
    return released.OldFile(f"table/{name}", f"the save {name}", len(text), time, partial(str, text))
