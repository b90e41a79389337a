"""One game at the browser's table: the referee, who sits where, and what the page may do and see."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from secrets import randbits
from threading import Lock, RLock

from pydantic import AwareDatetime, BaseModel, Field

from dsai.engines.base import Engine
from dsai.engines.spec import create_engine
from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import DONE, Move
from dsai.game.position import Position
from dsai.game.record import MAX_SECONDS, Record
from dsai.game.referee import Game, Step
from dsai.web.frames import Json, Piles, frame, legal_moves, log_entry, seen_by
from dsai.web.race import RaceClock
from dsai.web.searches import hint_for, on_the_clock, warning_for
from dsai.web.seats import Aid, Pace, Seat, recorded_names, shown_names

FORMAT = 1


class StaleError(InputError):
    """The request was made for a position that the game has left."""

    def __init__(self) -> None:
        super().__init__("the game had moved on in another tab, so here it is as it now stands")


class Particulars(BaseModel):
    """What a save holds besides the record, under its key `table`."""

    format: int = FORMAT
    seats: list[Seat]
    secret: bool  # whether the deal number is kept back until the end
    pace: Pace | None = None  # in a race, instead of each level's own
    started: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    aids: list[Aid] = []
    revision: int = 0  # counts every change, so it never returns to an earlier value
    acted: int = 0  # the revision that a person last made
    clock: float = Field(default=0, ge=0, le=MAX_SECONDS)


class Sitting:
    """Safe to use from many threads. Searches run outside the lock, so they hold nobody up."""

    def __init__(self, name: str, game: Game, about: Particulars, save: Callable[["Sitting"], None]) -> None:
        if len(about.seats) != game.rules.players:
            raise InputError(f"these rules need {game.rules.players} seats, not {len(about.seats)}")
        self.name, self.game, self.about = name, game, about
        self._save = save
        self._lock = RLock()
        self._thinking = Lock()
        self._engines: dict[int, Engine] = {}
        self._log: list[Json] = []
        levels = {number: seat.computer for number, seat in enumerate(about.seats, 1) if seat.computer}
        paces = {seat: about.pace or level.pace for seat, level in levels.items()}
        self._people = [seat for seat in game.rules.seats if seat not in levels]
        self.clock = RaceClock(max(about.clock, game.time), paces) if game.rules.mode == "race" else None

    def play(self, revision: int, seat: int, move: Move, tutor: bool = False) -> Json | None:
        """Make a person's move, unless the tutor objects. Then this only returns its verdict."""
        if tutor and not self.clock:
            position = self._position_for(revision, seat)
            if move in position.legal_moves() and (warning := warning_for(position, move)):
                self._mark("tutor")
                return warning
        with self._lock:
            self._position_for(revision, seat)
            if self.clock and self.clock.paused:
                raise IllegalMoveError("the race is paused")
            self._move(seat, move)
            self._changed(by_person=True)
        return None

    def advance(self) -> None:
        """Make one computer move, if one is due."""
        with self._thinking:
            with self._lock:
                self._tick()
                seat, position, revision = self._computer_due(), self.game.position, self.about.revision
            if seat is None:
                return
            with on_the_clock(self._engine(seat)) as engine:
                move = engine.choose(seen_by(position, seat))
            with self._lock:
                self._tick()
                if self.clock:
                    self.clock.rest(seat)
                    current = not self.clock.paused and move in legal_moves(self.game.position, seat)
                    # "Done" speaks of the table as it was, and a card may have gone up since.
                    current &= move != DONE or position.scores == self.game.position.scores
                else:
                    current = revision == self.about.revision
                if current and not self.game.is_over:
                    self._move(seat, move)
                    self._changed()

    def undo(self, revision: int) -> None:
        """Go back to the last choice that a person made."""
        with self._acting(revision):
            if (index := self._last_choice()) is None:
                raise InputError("a race has no undo" if self.clock else "there is no move to take back")
            while len(self.game.history) > index:
                self.game.undo()
            del self._log[index:]
            self.about.aids = sorted({*self.about.aids, "undo"})

    def resign(self, revision: int, seat: int) -> None:
        with self._acting(revision):
            self._check_person(seat)
            self.game.resign(seat)

    def pause(self, paused: bool) -> None:
        if not self.clock:
            raise InputError("only a race can be paused")
        with self._lock:
            self._tick()
            self.clock.paused = paused
            self._changed()

    def hint(self, revision: int, seat: int) -> Json:
        advice = hint_for(self._position_for(revision, seat))
        self._mark("hints")
        return advice

    def record(self) -> Record:
        with self._lock:
            return self.game.record(recorded_names(self.about.seats))

    def saved_form(self) -> str:
        return replace(self.record(), extra={"table": self.about.model_dump(mode="json")}).to_json() + "\n"

    def view(self) -> Json:
        """All that the page is told."""
        with self._lock:
            game = self.game
            self._log += map(log_entry, game.history[len(self._log) :])
            movers = [] if game.is_over else [s for s in self._people if legal_moves(game.position, s)]
            return {
                **summary(self.name, self.record(), self.about),
                "revision": self.about.revision,
                "frame": frame(game.position, Piles(game.start, game.history)),
                "log": list(self._log),
                "movers": movers,
                "forced": [seat for seat in movers if seen_by(game.position, seat).forced_ace()],
                "finish": {seat: way for seat in movers if (way := _way_out(game.position, seat))},
                "can_undo": not game.is_over and self._last_choice() is not None,
                "race": self.clock and self._race_view(self.clock),
            }

    def _race_view(self, clock: RaceClock) -> Json:
        seat = clock.first_due(self.game.position.done)
        return {
            "time": round(clock.time, 3),
            "paused": clock.paused,
            "pace": self.about.pace,
            "next": None if seat is None else round(max(0, clock.due[seat] - clock.time), 3),
            "patience": round(max(0, self.game.deadline - clock.time), 1),
        }

    @contextmanager
    def _acting(self, revision: int) -> Iterator[None]:
        with self._lock:
            self._check_current(revision, exactly=False)
            yield
            self._changed(by_person=True)

    def _check_current(self, revision: int, exactly: bool) -> None:
        """Unless `exactly`, the computer may have moved since, but no person in another tab."""
        if not (self.about.revision if exactly else self.about.acted) <= revision <= self.about.revision:
            raise StaleError
        self._tick()
        if self.game.is_over:
            raise IllegalMoveError("the game is over")

    def _check_person(self, seat: int) -> None:
        if seat not in self._people:
            raise InputError(f"no person sits in seat {seat}")

    def _position_for(self, revision: int, seat: int) -> Position:
        with self._lock:
            self._check_current(revision, exactly=not self.clock)
            self._check_person(seat)
            position = seen_by(self.game.position, seat)
        if position.turn != seat:
            raise IllegalMoveError(f"it is player {position.turn}'s turn")
        return position

    def _move(self, seat: int, move: Move) -> None:
        were_done = self.game.position.done
        self.game.play(move, seat, round(self.clock.time, 3) if self.clock else None)
        if self.clock:
            for waking in set(were_done) - {*self.game.position.done, *self._people}:
                self.clock.wake(waking)

    def _tick(self) -> None:
        if self.clock and not self.game.is_over:
            self.game.pass_time(self.clock.tick())
            if self.game.is_over:
                self._changed()

    def _computer_due(self) -> int | None:
        position = self.game.position
        if self.game.is_over:
            return None
        if not self.clock:
            return None if position.turn in self._people else position.turn
        seat = self.clock.first_due(position.done)
        return seat if seat and not self.clock.paused and self.clock.due[seat] <= self.clock.time else None

    def _engine(self, seat: int) -> Engine:
        if seat not in self._engines:
            self._engines[seat] = create_engine(str(self.about.seats[seat - 1].level))
            self._engines[seat].new_game(randbits(64))
        return self._engines[seat]

    def _last_choice(self) -> int | None:
        def is_choice(step: Step) -> bool:
            return step.seat in self._people and not step.position.forced_ace()

        steps = [] if self.clock else self.game.history
        return next((index for index in reversed(range(len(steps))) if is_choice(steps[index])), None)

    def _mark(self, aid: Aid) -> None:
        with self._lock:
            if aid not in self.about.aids:
                self.about.aids = sorted([*self.about.aids, aid])
                self._save(self)

    def _changed(self, by_person: bool = False) -> None:
        self.about.revision += 1
        if by_person:
            self.about.acted = self.about.revision
        if self.clock:
            self.about.clock = round(self.clock.time, 3)
        self._save(self)


def summary(name: str, record: Record, about: Particulars) -> Json:
    """A game as the history lists it."""
    over = record.ending != "unfinished"
    return {
        "id": name,
        "started": about.started.isoformat(timespec="seconds"),
        "rules": str(record.rules),
        "deal": record.deal if over or not about.secret else None,
        "seats": [seat.model_dump() for seat in about.seats],
        "names": shown_names(about.seats),
        "aids": about.aids,
        "scores": record.scores,
        "ending": record.ending if over else None,
        "winners": record.winners,
    }


def _way_out(position: Position, seat: int) -> list[str]:
    """The moves that take a seat out at once, if it has only to put its cards up."""
    moves = []
    while move := next((move for move in legal_moves(position, seat) if move.goes_up), None):
        moves.append(str(move))
        position = seen_by(position, seat).after(move)
    return moves if position.ending == "out" else []
