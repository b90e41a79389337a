"""The pupil's rating. A game's form is worked out when it is first wanted, and kept in the index."""

from contextlib import suppress
from itertools import islice

from dsai.coach.notebook import MOST_GAMES
from dsai.coach.rating import WINDOW, Form, form_of, matched
from dsai.engines.levels import Level
from dsai.errors import InputError
from dsai.game.referee import Game
from dsai.store import index
from dsai.store.games import Games
from dsai.store.rows import Rows, decoded, encoded

CHARTED = 30  # games


class Ratings:
    def __init__(self, rows: Rows) -> None:
        self._rows, self._games = rows, Games(rows)

    def waiting(self, games: int = CHARTED + WINDOW) -> list[str]:
        """Those of the latest games whose form is still to be worked out, the latest first."""
        return [name for name, form in self._latest(games) if not form]

    def measure(self, name: str) -> None:
        """The search holds nobody up."""
        if not (save := self._games.get(name)):
            return
        try:
            game, (seat,) = Game.replay(save.record), save.header.people
            opponent = None if save.header.aided else save.header.seats[2 - seat].level
            form = form_of(game, seat, index.own_decisions(game, save), opponent, save.header.when)
        except InputError:  # it does not replay, and must not be waited for
            form = Form()
        with self._rows.transaction():
            if self._rows.get(key := index.form_key(name, save)) is not None:
                self._rows.put(key, encoded(form))

    def forms(self, games: int = CHARTED + WINDOW) -> list[Form]:
        """Of the latest games, the oldest first, as far as they are worked out."""
        return [form for _, form in reversed(self._latest(games)) if form]

    def current(self) -> list[Form]:
        """All that the rating is made of, however long that takes."""
        with suppress(InputError):  # a store that cannot be written still has an opponent to offer
            while waiting := self.waiting(WINDOW):
                self.measure(waiting[0])
        return self.forms(WINDOW)

    def opponent(self) -> Level:
        """Whom "Match me" seats now."""
        return matched(self.current())

    def _latest(self, games: int) -> list[tuple[str, Form | None]]:
        """A game with no decision of the pupil's own takes up no place."""
        rows = self._rows.scan("forms/", MOST_GAMES)
        forms = ((key.rpartition("/")[2], decoded(Form, text) if text else None) for key, text in rows)
        return [*islice(((name, form) for name, form in forms if not form or form.decisions), games)]
