"""The pupil's rating. A game's form is worked out when it is first wanted, and kept in the index."""

from contextlib import suppress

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
        return [key.rpartition("/")[2] for key, text in self._rows.scan("forms/", games) if not text]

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
        rows = reversed(self._rows.scan("forms/", games))
        return [form for _, text in rows if text and (form := decoded(Form, text)).decisions]

    def latest(self) -> list[Form]:
        """All that the rating is made of."""
        for name in self.waiting(WINDOW):
            with suppress(InputError):  # a store that cannot be written still has an opponent to offer
                self.measure(name)
        return self.forms(WINDOW)

    def opponent(self) -> Level:
        """Whom "Match me" seats now."""
        return matched(self.latest())
