"""Adding what was stored elsewhere. Any order, and any number of times, gives the same store.

The copies of a game are its family. One that another has gone on from gives way to that one, and a game that
has gone two ways is kept twice. Every rule here is a function of the family alone, not of who came first.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal, NamedTuple

from dsai.coach.judgments import Judgment, deepest
from dsai.coach.notebook import Attempt, Note
from dsai.session import saved
from dsai.session.saved import Saved, common_moves
from dsai.session.series import Series
from dsai.store import Store
from dsai.store.rows import digest

Outcome = Literal["added", "continued", "known"]


class Copy(NamedTuple):
    game: Saved
    judgments: list[Judgment]


@dataclass
class Facts:
    games: list[tuple[str, Copy]] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    notes: dict[str, Note] = field(default_factory=dict)


def add(store: Store, facts: Facts) -> Counter[Outcome]:
    with store.transaction():
        outcomes = Counter(_add_game(store, name, copy) for name, copy in facts.games)
        for attempt in facts.attempts:
            store.coaching.add_attempt(attempt)
        for course, note in facts.notes.items():
            store.coaching.add_note(course, note)
    return outcomes


def _add_game(store: Store, name: str, copy: Copy) -> Outcome:
    origin = copy.game.header.origin or name
    ours = {
        each: Copy(_with_origin(game, ""), store.games.judgments(each))
        for each in (origin, *(fork for fork, _ in store.rows.scan(f"forks/{origin}/")))
        if (game := store.games.get(each)) and (game.header.origin or each) == origin
    }
    theirs = Copy(_with_origin(copy.game, ""), copy.judgments)
    family = _furthest(_pooled([*ours.values(), theirs])) if ours else [theirs]
    if len(family) != len(ours) or any(each not in ours.values() for each in family):
        for each in ours:
            store.games.remove(each)
        names = (digest(f"{origin} fork {number}") if number else origin for number in count())
        free = (each for each in names if store.games.text(each) is None)
        for (game, judgments), each in zip(family, free, strict=False):
            store.games.put(each, _with_origin(game, "" if each == origin else origin), judgments)
    if len(family) > len(ours):
        return "added"
    return "known" if any(_gives_way(theirs.game, each.game) for each in ours.values()) else "continued"


def _pooled(family: Sequence[Copy]) -> list[Copy]:
    """Each copy, with the help and the judgments that the others know of in the moves that they share."""
    # An open page heeds only a higher revision, so a copy that has gone further must come out with one.
    lead = max(game.header.revision - _length(game) for game, _ in family)
    pooled = []
    for game, _ in family:
        others = [(common_moves(game, other.game), other) for other in family]
        aided = {each for same, other in others for each in other.game.header.aided if each.first <= same}
        judgments = [each for same, other in others for each in other.judgments if each.index < same]
        header = replace(game.header, aided=sorted(aided), revision=_length(game) + lead)
        pooled.append(Copy(Saved(game.record, header), deepest(judgments)))
    return pooled


def _furthest(family: Sequence[Copy]) -> list[Copy]:
    """Those that give way to no other, the last played first: that one has the game's own id."""
    kept: list[Copy] = []
    for copy in sorted(family, key=lambda each: _rank(each.game), reverse=True):
        if not any(_gives_way(copy.game, other.game) for other in kept):
            kept = [*(other for other in kept if not _gives_way(other.game, copy.game)), copy]
    return kept


def _gives_way(old: Saved, new: Saved) -> bool:
    if (same := common_moves(old, new)) < 0:
        # Two devices have each dealt the next game of a series, and this one was never played.
        return _is_spare(old) and (not _is_spare(new) or old.header.started < new.header.started)
    if (waiting := old.record.extra.get("misfits")) and waiting != new.record.extra.get("misfits"):
        return False
    if old.is_over:
        players = new.record.players
        return replace(old.record, players=players, extra={}) == replace(new.record, extra={})
    return same == len(old.record.moves) and old.record.turned == new.record.turned[: len(old.record.turned)]


def _is_spare(game: Saved) -> bool:
    series = Series.of(game.record)
    return bool(series and series.game > 1) and not (game.is_over or game.header.acted or game.header.aided)


def _length(game: Saved) -> int:
    return len(game.record.moves) + len(game.record.turned) + game.is_over


def _rank(game: Saved) -> tuple[object, str]:
    return game.header.played, saved.write(game)


def _with_origin(game: Saved, origin: str) -> Saved:
    return Saved(game.record, replace(game.header, origin=origin))
