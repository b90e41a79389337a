"""The saved games, and what follows from them: History's order, a series' next game, the results."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from secrets import token_hex
from typing import Annotated, NamedTuple, TypedDict

from dsai.coach.judgments import Judgment
from dsai.engines.levels import LEVELS
from dsai.errors import InputError
from dsai.game.rules import STANDARD, Rules
from dsai.session import saved
from dsai.session.saved import Saved
from dsai.session.series import Series
from dsai.session.session import Session, StaleError
from dsai.session.view import SeriesJson, SummaryJson, summary
from dsai.store import index
from dsai.store.rows import LAST, Rows, digest, encoded

GAME_NAME = re.compile(r"[0-9a-f]{12}")
_PART = 100  # of History, read at a time


class MissingError(InputError):
    """There is no such game, or it cannot be opened."""


class ResultsJson(TypedDict):
    level: str
    won: int
    helped: Annotated[int, "of those wins"]
    drawn: int
    lost: int


class Listed(NamedTuple):
    name: str
    game: Saved
    place: str  # in History, from which a later call can go on


class Games:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    def text(self, name: str) -> str | None:
        """The save as it is stored, which tells whether it has changed."""
        return self._rows.get(f"games/{name}") if GAME_NAME.fullmatch(name) else None

    def fetch(self, name: str) -> str:
        if (text := self.text(name)) is None:
            raise MissingError("there is no such game among the saved ones")
        return text

    def get(self, name: str) -> Saved | None:
        return saved.read(text) if (text := self.text(name)) else None

    def add(self, session: Session, name: str | None = None) -> str:
        """Save a new game. If one has that name already, the request was a repeat, and that one stands."""
        if not GAME_NAME.fullmatch(name := name or token_hex(6)):
            raise InputError("a game's id is twelve of the digits 0 to 9 and a to f")
        with self._rows.transaction():
            if self.text(name) is None:
                self.keep(name, None, session)
        return name

    def keep(self, name: str, old: str | None, session: Session) -> str:
        """Save a game as the last played, and give its text. Raises StaleError unless the save is `old`."""
        with self._rows.transaction():
            if self.text(name) != old:
                raise StaleError
            # Whatever the clock says, it must come before the game that is first now.
            times = [datetime.fromisoformat(key.split("/")[0]) for key, _ in self._rows.scan("recent/", 1)]
            played = max([datetime.now(UTC), *(time + timedelta(microseconds=1) for time in times)])
            game = Saved(session.record(), replace(session.header, played=played))
            judgments = self.judgments(name)
            if old and judgments:  # an undo or a correction may have taken judged moves back
                same = saved.common_moves(saved.read(old), game)
                judgments = [each for each in judgments if each.index < same]
            return self.put(name, game, judgments)

    def put(self, name: str, game: Saved, judgments: Sequence[Judgment] = ()) -> str:
        """Within a transaction: store a game just as it is."""
        self._rows.put(f"games/{name}", text := saved.write(game))
        self._rows.put(f"judgments/{name}", encoded(judgments) if judgments else None)
        index.update_game(self._rows, name, game)
        return text

    def remove(self, name: str) -> None:
        """Within a transaction: the opposite of `put`."""
        self._rows.put(f"games/{name}", None)
        self._rows.put(f"judgments/{name}", None)
        self._rows.put(f"luck/{name}", None)
        index.update_game(self._rows, name, None)

    def delete(self, name: str, if_unplayed: bool = False) -> None:
        """With all that the coach knows of it. It is no error if the game has gone already."""
        with self._rows.transaction():
            if (game := self.get(name)) and not (if_unplayed and game.is_played):
                self.remove(name)
                if not self._rows.count(f"courses/{(course := index.course_of(game))}/"):
                    self._rows.put(f"notes/{course}", None)
                    index.update_note(self._rows, course)

    def judgments(self, name: str) -> list[Judgment]:
        return self._rows.read(f"judgments/{name}", list[Judgment]) or []

    def history(self, before: str = LAST, terminal: bool = False) -> Iterator[Listed]:
        """The last played first. It reads only as far as it is taken."""
        while part := self._rows.scan("terminal/" if terminal else "recent/", _PART, before):
            for before, _ in part:
                if game := self.get(name := before.rpartition("/")[2]):
                    yield Listed(name, game, before)

    def summary(self, name: str, game: Saved) -> SummaryJson:
        listed = summary(name, game)
        if listed["series"]:
            self.complete(listed["series"])
        return listed

    def complete(self, series: SeriesJson) -> None:
        """Fill in what only the other games of a series can say."""
        series["next"] = self._following(series["id"], series["game"])
        for key, rules in self._rows.scan(index.series_key(series["id"]))[-1:]:
            is_first = int(key.split("/")[0]) == 1  # the later ones have a starter forced on them
            series["rules"] = rules if is_first else str(replace(Rules.parse(rules), start=STANDARD.start))

    def goes_on(self, game: Saved) -> bool:
        """Whether the game is unfinished, or its series has another still to be dealt."""
        series = Series.of(game.record)
        if not game.is_over or not series:
            return not game.is_over
        return not (series.champions(game.record.winners) or self._following(series.id, series.game))

    def next_in_series(self, session: Session, following: Session | None = None) -> str:
        """The game after this one, which is dealt if there is none yet."""
        following = following or session.next_game()
        assert session.series
        series_id, number = session.series.id, session.series.game
        with self._rows.transaction():
            # Every device gives it the same name, so an import can tell that it has been dealt twice.
            return self._following(series_id, number) or self.add(following, digest(f"{series_id} {number}"))

    def results(self) -> list[ResultsJson]:
        """Of one person against each level."""

        def against(level: str) -> ResultsJson:
            won, helped, drawn, lost = (
                self._rows.count(f"results/{level}/{result}/")
                for result in ("won", "helped", "drawn", "lost")
            )
            return {"level": level, "won": won + helped, "helped": helped, "drawn": drawn, "lost": lost}

        return [against(level.name) for level in LEVELS]

    def _following(self, series_id: str, number: int) -> str | None:
        games = (key.split("/") for key, _ in reversed(self._rows.scan(index.series_key(series_id))))
        return next((name for later, name in games if int(later) > number), None)
