"""What the coach knows of its one pupil: judged decisions, and attempts at puzzles."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dsai.coach.notebook import MOST_GAMES, MOST_MISTAKES, Attempt, Note, Notebook
from dsai.coach.progress import Judgment, Study, deepest, judge_decisions
from dsai.coach.puzzles import Puzzle
from dsai.engines.base import Searcher
from dsai.errors import InputError
from dsai.game.referee import Game
from dsai.session import saved
from dsai.session.saved import Saved
from dsai.store import index
from dsai.store.games import Games
from dsai.store.rows import Rows, decoded, encoded, stamp

_BACKLOG = 30  # of the latest games; older ones that were never studied stay so
_RIGHT, _WRONG = "right", "wrong"


class Coaching:
    def __init__(self, rows: Rows) -> None:
        self._rows, self._games = rows, Games(rows)

    def waiting(self) -> list[str]:
        """The games that are still to be studied, the latest first."""
        latest = self._rows.scan("counted/", _BACKLOG)
        return [key.rpartition("/")[2] for key, state in latest if state != index.STUDIED]

    def study(self, name: str, judge: Searcher, most: int | None = None) -> None:
        """Judge at most so many more of the pupil's decisions in a game. The searches hold nobody up."""
        if (save := self._games.get(name)) and index.is_counted(save):
            judgments, known = [], {each.index for each in self._games.judgments(name)}
            with suppress(InputError):  # it does not replay
                game = Game.replay(save.record)
                wanted = [each for each in index.own_decisions(game, save) if each not in known]
                judgments = judge_decisions(game, wanted[:most], judge)
            self.keep(name, save, judgments)

    def keep(self, name: str, judged: Saved, judgments: Sequence[Judgment]) -> None:
        """Of any seat's decisions, in the game as it was when `judged`. The deeper of two verdicts stands."""
        with self._rows.transaction():
            if game := self._games.get(name):
                same = saved.common_moves(judged, game)
                merged = deepest([*self._games.judgments(name), *(j for j in judgments if j.index < same)])
                self._rows.put(f"judgments/{name}", encoded(merged))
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
