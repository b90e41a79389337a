"""Reading games.jsonl back, and checking each line against the schedule and against itself."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dsai.arena.plan.event import Event
from dsai.arena.plan.schedule import Match, Pair, deal_number
from dsai.arena.play.pairs import Outcome
from dsai.engines.luck import luck_of
from dsai.errors import InputError
from dsai.files import shown
from dsai.game.record import Record
from dsai.game.referee import Game

_MAX_LINE = 10**7


class SavedGames:
    """Reads round by round, and changes nothing. Raises InputError for a line that is damaged."""

    def __init__(self, path: Path, event: Event) -> None:
        self.whole = 0  # bytes that are known to be whole pairs
        self.is_read = not os.path.exists(path)  # whether that is all of them
        self._path, self._event = path, event
        self._lines = 0  # in those bytes

    def pairs(self, matches: Sequence[Match]) -> Iterator[tuple[Pair, list[Outcome]]]:
        """Read on through the whole pairs of these matches. A last pair that is torn or short is left out."""
        by_number = {match.number: match for match in matches}
        done = Counter[int]()
        outcomes: list[Outcome] = []
        for number, end, line, record in self._records():
            if not outcomes:
                named = record.extra.get("match")
                match = by_number.get(named, matches[0]) if isinstance(named, int) else matches[0]
                is_later = isinstance(named, int) and named > matches[-1].number and self._event.has_rounds
                if is_later and all(done[each.number] == each.pairs for each in matches):
                    return
                pair = Pair(match, done[match.number] + 1)
            try:
                outcomes.append(self._outcome(record, line, pair, len(outcomes)))
            except InputError as error:
                raise self._damaged(number, error) from None
            if len(outcomes) == len(self._event.seatings):
                done[pair.match.number] += 1
                self.whole, self._lines = end, number
                yield pair, outcomes
                outcomes = []
        self.is_read = True

    def _records(self) -> Iterator[tuple[int, int, str, Record]]:
        """With the number, end and text of each line. An editor may have saved any kind of line end."""
        if self.is_read:
            return
        number, end = self._lines, self.whole
        with open(self._path, encoding="latin-1", newline="") as file:  # one character for each byte
            file.seek(end)
            while raw := file.readline(_MAX_LINE):
                number, end = number + 1, end + len(raw)
                if line := raw.encode("latin-1").decode("utf-8-sig", errors="replace").strip():
                    try:
                        record = Record.parse(line)
                    except InputError as error:
                        is_closed = line.count('"moves"') > 1 or line.rstrip(",").endswith("}")
                        if is_closed or file.read(1):  # a write cannot have torn it so
                            raise self._damaged(number, error) from None
                        return
                    yield number, end, line, record

    def _outcome(self, record: Record, line: str, pair: Pair, index: int) -> Outcome:
        event, seating = self._event, self._event.seatings[index]
        place = [record.extra.get(key) for key in ("match", "pair", "game")]
        expected = [pair.match.number, pair.number, index + 1]
        deal = record.extra.get("sample") if event.book else record.deal
        if (place, deal, record.rules) != (expected, deal_number(event, pair), event.rules):
            raise InputError("it is not the game that the schedule has there")
        if list(record.players) != [event.entrants[pair.match.sides[side]].title for side in seating]:
            raise InputError("its players are not those that the schedule has there")
        _check_result(record)
        luck = record.extra.get("luck")
        if luck is not None and not (isinstance(luck, list) and _is_luck(luck, len(seating))):
            raise InputError('its "luck" is not a number for each seat, adding up to 0')
        if luck is None and event.measures_luck:
            record = replace(record, extra=record.extra | {"luck": luck_of(Game.replay(record))})
        return Outcome.of(record, seating, line)

    def _damaged(self, number: int, error: InputError) -> InputError:
        return InputError(
            f"{shown(self._path)}, line {number}: {error}. "
            "Mend that line, or delete it and all after it to have those games played again"
        )


def _check_result(record: Record) -> None:
    """Without a replay where the scores tell, as that would take ten times as long."""
    if not record.winners or record.ending == "unfinished":
        raise InputError("the game has no result")
    best = max(record.scores)
    leaders = tuple(seat for seat, score in enumerate(record.scores, 1) if score == best)
    if record.ending == "out" and record.rules.mode == "one-deck":
        Game.replay(record)
    elif record.loser or record.ending not in ("out", "blocked"):
        if Game.replay(record).loser != record.loser:
            raise InputError('it does not name its "loser"')
    elif record.winners != leaders:
        raise InputError(f"its winners {list(record.winners)} contradict its scores {list(record.scores)}")


def _is_luck(shares: list[object], players: int) -> bool:
    numbers = [share for share in shares if isinstance(share, int | float) and abs(share) < 1000]
    return len(numbers) == len(shares) == players and abs(sum(numbers)) < 0.001
