"""The session of a game with real cards, where people name what is turned and may have to correct it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from dsai import convert
from dsai.errors import InputError
from dsai.game.cards import MOVE_NAMES, Card, Move
from dsai.game.position import Position
from dsai.game.reading import parse_card
from dsai.game.record import Record
from dsai.game.referee import Game, Step
from dsai.game.typed import parse_move
from dsai.game.words import describe_move
from dsai.session.entries import Entry, deal, entries_of, first_cards, put, started_by, take_back
from dsai.session.frames import seen_by
from dsai.session.session import Caller, Header, Session, Turn

_KEY = "misfits"  # in the record, the entries that its moves leave out


class RealSession(Session):
    """After a correction the later entries are played again. From the first that no longer fits they wait."""

    def __init__(self, game: Game, header: Header, extra: dict[str, object] | None = None) -> None:
        super().__init__(game, header, extra=dict(extra or {}))
        self.first = first_cards(game.start)
        self.waiting = [
            Entry(seat, Move(value) if value in MOVE_NAMES else Card(value), words)
            for seat, value, words in convert.read(list[tuple[int, str, str]], self.extra.pop(_KEY, []), _KEY)
        ]
        if any(entry.seat not in game.rules.seats for entry in self.waiting):
            raise InputError(f"{_KEY}: an entry names a seat that this game does not have")
        self.misfit = ""  # why the first of those does not fit
        self.taken_back: list[Entry] = []  # by the last undo, the latest first
        self._uncorrected: tuple[int, int, list[Entry]] | None = None  # revision, index and old entries
        self._replay()

    @property
    def fitted(self) -> int:
        """How many entries the game holds."""
        return len(self.first) + sum(1 + len(step.turned) for step in self.game.history)

    def entries(self) -> list[Entry]:
        return [*self.first, *entries_of(self.game), *self.waiting]

    def seen(self, seat: int) -> dict[Card, int]:
        """The entry in which each known card of a seat's layout came to light."""
        return {
            entry.value: index
            for index, entry in enumerate(self.entries()[: self.fitted])
            if isinstance(entry.value, Card) and (entry.seat == seat or self.game.rules.decks == 1)
        }

    def choices(self, index: int) -> list[Entry]:
        """What an entry could be corrected to."""
        seat = self._entry(index).seat
        if index < len(self.first):
            return [Entry(seat, card, card.pretty) for card in map(Card, range(52))]
        with self._rewound(index):
            if due := self.game.position.due:
                return [Entry(seat, card, card.pretty) for card in self.game.sketch.unseen(due.seat)]
            position = seen_by(self.game.position, seat)
            return [Entry(seat, move, describe_move(position, move)) for move in position.legal_moves()]

    def enter(self, caller: Caller, entries: Sequence[Entry]) -> None:
        """Take entries that fit one after another. They go in before any that are waiting."""
        self._check_fresh(caller, exactly=True)
        for entry in entries:
            put(self.game, entry)
        self._changed(self.people)

    def reveal(self, caller: Caller, card: Card) -> None:
        self.enter(caller, [Entry(0, card)])

    def correct(self, caller: Caller, index: int, typed: str | None, rest: bool = False) -> None:
        """Put another card or move in an entry's place. None drops it, and with `rest` all after it too."""
        self._check_fresh(caller, exactly=True)
        seat, before = self._entry(index).seat, self.entries()
        if index < len(self.first):
            if typed is None:
                raise InputError("a card of the deal can be changed, but not dropped")
            self._redeal(_with_first_card(before, len(self.first), index, parse_card(typed)))
        else:
            with self._rewound(index) as entries:
                position = seen_by(self.game.position, seat)
                if typed is None:
                    del entries[index : None if rest else index + 1]
                else:
                    value = parse_card(typed) if position.due else parse_move(position, typed)
                    put(self.game, entry := Entry(position.turn, value))
                    entries[index] = entry
        self._changed(self.people)
        self._uncorrected = self.header.revision, index, before

    def undo(self, caller: Caller) -> None:
        """Take back the last thing that a person entered, with whatever the computer played after it."""
        self._check_fresh(caller)
        if not self.can_undo(caller):
            why = "" if self.first else ": the game was joined here"
            raise InputError(f"there is nothing to take back{why}")
        entries, self.taken_back = self.entries(), []
        if self._was_just_corrected() and self._uncorrected:
            _, index, before = self._uncorrected
            if index < len(self.first):
                self._redeal(before)
            else:
                with self._rewound(index) as entries:
                    entries[:] = before
        elif self.game.ending == "resigned":
            self.game = Game.replay(replace(self.record(), ending="unfinished", winners=(), loser=None))
        else:
            typed = max(index for index, entry in enumerate(entries) if self._is_typed(entry))
            self.taken_back = entries[typed:][::-1]
            with self._rewound(min(typed, self.fitted)) as entries:
                del entries[typed:]
        self._changed(self.people)

    def can_undo(self, caller: Caller) -> bool:
        typed = any(step.turned or step.seat in self.people for step in self.game.history)
        return typed or bool(self.waiting) or self.game.ending == "resigned" or self._was_just_corrected()

    def due(self) -> Turn | None:
        return None if self.waiting or self.game.rules.mode == "race" else super().due()

    def automatic(self) -> None:
        """Real cards do not move by themselves."""

    def record(self) -> Record:
        record = super().record()
        if self.waiting:
            record.extra[_KEY] = [[entry.seat, str(entry.value), entry.words] for entry in self.waiting]
        return record

    def _was_just_corrected(self) -> bool:
        return bool(self._uncorrected and self._uncorrected[0] == self.header.revision)

    def _is_typed(self, entry: Entry) -> bool:
        return bool(self.waiting) or entry.kind == "card" or entry.seat in self.people

    def _is_choice(self, step: Step) -> bool:
        return False  # undo goes entry by entry

    def _entry(self, index: int) -> Entry:
        entries = self.entries()
        if not 0 <= index < len(entries):
            raise InputError("there is no such entry")
        if index > self.fitted:
            raise InputError(f"an earlier entry must be put right first: {self.waiting[0].words}")
        return entries[index]

    @contextmanager
    def _rewound(self, index: int) -> Iterator[list[Entry]]:
        """The game as it was before an entry. Then it plays on through the list, which may be changed."""
        entries, loser = self.entries(), self.game.loser
        for _ in range(self.fitted - index):
            take_back(self.game)
        try:
            yield entries
        finally:
            self._play_on(entries, loser)

    def _redeal(self, entries: list[Entry]) -> None:
        start = deal(self.game.rules, (Card(entry.value) for entry in entries[: len(self.first)]))
        if not isinstance(start, Position):
            raise InputError("with that card the cut would have gone on")
        if len(entries) > len(self.first):  # whatever the cards now say, that player did start
            start = started_by(start, self.game.start.turn)
        loser, self.game, self.first = self.game.loser, Game.at_table(start), first_cards(start)
        self._play_on(entries, loser)

    def _play_on(self, entries: list[Entry], loser: int | None) -> None:
        self.waiting = entries[self.fitted :]
        self._replay()
        if loser and not (self.game.is_over or self.waiting):
            self.game.resign(loser)

    def _replay(self) -> None:
        self.misfit = ""
        try:
            while self.waiting:
                put(self.game, self.waiting[0])
                del self.waiting[0]
        except InputError as error:
            self.misfit = str(error)

    def _changed(self, by: Collection[int] = (), moved: bool = True) -> None:
        self._replay()
        super()._changed(by, moved)


def _with_first_card(entries: list[Entry], count: int, index: int, card: Card) -> list[Entry]:
    """If that player's first cards have it elsewhere, the two change places."""
    seat, old = entries[index][:2]
    swap = {old: card, card: old}
    first = [e._replace(value=swap.get(e.value, e.value)) if e.seat == seat else e for e in entries[:count]]
    return first + entries[count:]
