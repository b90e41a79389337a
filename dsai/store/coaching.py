"""What the coach knows of its one pupil: judged decisions, and attempts at puzzles."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dsai.coach.judgments import Judgment, deepest
from dsai.coach.luck import Gains
from dsai.coach.notebook import MOST_GAMES, MOST_MISTAKES, Attempt, Note, Notebook
from dsai.coach.progress import Study
from dsai.coach.puzzles import Puzzle
from dsai.coach.reviewing import Reviewing
from dsai.errors import InputError
from dsai.game.referee import Game
from dsai.session import saved
from dsai.session.saved import Saved
from dsai.store import index
from dsai.store.games import Games
from dsai.store.rows import Rows, decoded, digest, encoded, stamp

_BACKLOG = 30  # of the latest games; older ones that were never studied stay so
_RIGHT, _WRONG = "right", "wrong"


@dataclass(frozen=True)
class _Luck:
    cards: str  # a digest of the game that it is of, which a correction changes
    gains: list[tuple[Gains, ...]]


class Coaching:
    def __init__(self, rows: Rows) -> None:
        self._rows, self._games = rows, Games(rows)

    def waiting(self) -> list[str]:
        """The games that are still to be studied, the latest first."""
        latest = self._rows.scan("counted/", _BACKLOG)
        return [key.rpartition("/")[2] for key, state in latest if state != index.STUDIED]

    def study(self, name: str, engine: str | None = None) -> Reviewing | None:
        """The review of just the pupil's own decisions in a game, to be advanced and then exchanged."""
        if not ((save := self._games.get(name)) and index.is_counted(save)):
            return None
        try:
            own = index.own_decisions(Game.replay(save.record), save)
        except InputError:  # it does not replay, and must not be waited for
            self.keep(name, save, [])
            return None
        study = Reviewing(save.record, engine, own)
        self._recall(name, study)
        return study

    def exchange(self, name: str, review: Reviewing) -> None:
        """A review learns what is kept of its game, and whatever else it has found is kept."""
        review.news = 0
        if judged := self._recall(name, review):
            self.keep(name, judged, review.judgments)
            if review.is_over and review.gains:
                with self._rows.transaction():
                    luck = encoded(_Luck(_cards(review), review.gains))
                    self._rows.put(f"luck/{name}", luck if self._games.text(name) else None)

    def keep(self, name: str, judged: Saved, judgments: Sequence[Judgment]) -> None:
        """Of any seat's decisions, in the game as it was when `judged`. The deeper of two verdicts stands."""
        with self._rows.transaction():
            if game := self._games.get(name):
                same = saved.common_moves(judged, game)
                merged = deepest([*self._games.judgments(name), *(j for j in judgments if j.index < same)])
                if (text := encoded(merged)) != self._rows.get(f"judgments/{name}"):
                    self._rows.put(f"judgments/{name}", text)
                    index.update_game(self._rows, name, game)

    def notebook(self) -> Notebook:
        attempts = self.attempts()
        solved = {attempt.puzzle for attempt in attempts if attempt.is_right}
        mistakes: dict[str, Puzzle] = {}
        for key, text in self._rows.scan("mistakes/", MOST_MISTAKES + len(solved)):
            if (name := key.rpartition("/")[2]) not in solved and len(mistakes) < MOST_MISTAKES:
                mistakes.setdefault(name, decoded(Puzzle, text))
        studies = [decoded(Study, text) for _, text in self._rows.scan("studies/", MOST_GAMES) if text]
        return Notebook(studies[::-1], [*mistakes.values()][::-1], attempts)

    def attempts(self, limit: int | None = None) -> list[Attempt]:
        """The oldest first."""
        return [
            Attempt(datetime.fromisoformat(time), puzzle, text == _RIGHT)
            for key, text in reversed(self._rows.scan("attempts/", limit))
            for time, puzzle in [key.split("/")]
        ]

    def attempt(self, puzzle: Puzzle, is_right: bool) -> None:
        with self._rows.transaction():
            times = [last.time + timedelta(microseconds=1) for last in self.attempts(1)]
            self.add_attempt(Attempt(max([datetime.now(UTC), *times]), puzzle.id, is_right))

    def add_attempt(self, attempt: Attempt) -> None:
        """Within a transaction."""
        key = f"attempts/{stamp(attempt.time)}/{attempt.puzzle}"
        self._rows.put(key, _RIGHT if attempt.is_right else self._rows.get(key) or _WRONG)

    def notes(self) -> dict[str, Note]:
        return {course: decoded(Note, text) for course, text in self._rows.scan("notes/")}

    def add_note(self, course: str, note: Note) -> None:
        """Within a transaction. A mistake that one notebook has and another lacks was put right there."""
        notes = sorted(filter(None, [note, self._rows.read(f"notes/{course}", Note)]), key=encoded)
        still_open = [each for each in notes[0].mistakes if each.id in {p.id for p in notes[-1].mistakes}]
        merged = min((Note(each.started, each.study, still_open) for each in notes), key=encoded)
        self._rows.put(f"notes/{course}", encoded(merged))
        index.update_note(self._rows, course)

    def start_afresh(self) -> None:
        """Forget every attempt and note. The judgments stay, as the games would only be judged again."""
        with self._rows.transaction():
            for key, _ in self._rows.scan("attempts/"):
                self._rows.put(f"attempts/{key}", None)
            for course, _ in self._rows.scan("notes/"):
                self._rows.put(f"notes/{course}", None)
                index.update_note(self._rows, course)

    def _recall(self, name: str, review: Reviewing) -> Saved | None:
        """Returns the save as the review has it, unless the game is gone."""
        if not (game := self._games.get(name)):
            return None
        same = saved.common_moves(judged := Saved(review.record, game.header), game)
        review.learn(each for each in self._games.judgments(name) if each.index < same)
        if (luck := self._rows.read(f"luck/{name}", _Luck)) and luck.cards == _cards(review):
            review.gains = luck.gains
        return judged if same >= 0 else None


def _cards(review: Reviewing) -> str:
    record = review.record
    return digest(f"{record.rules} {record.deal} {record.start} {record.moves} {record.turned}")
