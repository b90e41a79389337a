"""The state machine: who may do what, and what happens by itself."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from math import inf
from typing import Annotated, Literal, NamedTuple

from dsai import convert
from dsai.engines.levels import LEVELS
from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import DONE, END, Move
from dsai.game.position import Position
from dsai.game.record import Record, check_time
from dsai.game.referee import Game, Step
from dsai.session.clock import RaceClock
from dsai.session.frames import Memo, legal_moves, seen_by
from dsai.session.seats import Seat, names_of, whose
from dsai.session.series import Series, seat_order
from dsai.session.turning import Passed, is_dead, way_out

Aid = Literal["hints", "undo", "tutor", "retry"]
Pace = Annotated[float, convert.Between(0.01, 30)]  # a computer's seconds a move in a race
Unasked = Literal[
    "computer", "ace", "turning", "finishing", "blocking"
]  # the kinds of move that nobody's hand makes
Request = Literal["undo", "pause", "resume", "stand-in", "rematch"]

_STAND_IN = LEVELS[2]
_LAST_CHANCE = 30  # seconds that a race's clock keeps for someone who is away


class StaleError(InputError):
    """The request was made for a position that the game has left."""

    def __init__(self) -> None:
        super().__init__("the game had moved on, so here it is as it now stands")


class Caller(NamedTuple):
    seats: Collection[int] | None = None  # those that they hold; None for every person's
    revision: int | None = None  # the one that they saw; None for the current one


LOCAL = Caller()


class Turn(NamedTuple):
    """A position in which a computer is to choose a move."""

    seat: int
    position: Position
    revision: int


class Automatic(NamedTuple):
    """A move that is made for a person or, where nobody can make progress any more, for everyone."""

    kind: Literal["ace", "turning", "finishing", "blocking"]
    seat: int
    move: Move


class Proposal(NamedTuple):
    """Something that the people must agree to. Each does so by asking for the same."""

    kind: Request
    by: list[int]
    agreed: frozenset[int]
    revision: int  # the first that shows it


@dataclass(frozen=True, order=True)
class Aided:
    """Moves that were not a person's own unaided choice, by their indexes."""

    aid: Aid
    first: int
    last: int


@dataclass
class Header:
    """What is known of a game besides its record."""

    seats: list[Seat]
    secret: bool  # whether the deal number is kept back until the end
    pace: Pace | None = None  # in a race, instead of each level's own
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    played: datetime = field(default_factory=lambda: datetime.now(UTC))  # last, as the store sets it
    aided: list[Aided] = field(default_factory=list)
    revision: int = 0  # counts every change, so it never returns to an earlier value
    acted: int = 0  # the revision that a person last made
    clock: float = 0.0
    terminal: bool = False  # whether it was dealt there
    origin: str = ""  # the id of the game, if this is another way that it went on another device

    @property
    def aids(self) -> list[Aid]:
        return sorted({each.aid for each in self.aided})

    def is_aided(self, index: int) -> bool:
        return any(each.first <= index <= each.last for each in self.aided)

    @property
    def people(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats, 1) if not seat.is_computer]

    @property
    def when(self) -> str:
        return self.started.isoformat(timespec="seconds")


class Session:
    """Every method that changes the game raises InputError, and changes nothing, if it is not allowed."""

    def __init__(
        self, game: Game, header: Header, series: Series | None = None, extra: dict[str, object] | None = None
    ) -> None:
        """`extra` has the keys that others added to the game's record, which are kept."""
        if len(header.seats) != game.rules.players:
            raise InputError(f"these rules need {game.rules.players} seats, not {len(header.seats)}")
        self.game, self.header, self.series, self.extra = game, header, series, extra or {}
        self.names, self.people = names_of(header.seats), header.people
        self.clock = None
        if game.rules.mode == "race" and game.deal is not None:
            paces = {n: header.pace or s.level.pace for n, s in enumerate(header.seats, 1) if s.level}
            self.clock = RaceClock(max(check_time(header.clock), game.time), paces)
        self.memo = Memo()
        self.turning: dict[int, Passed] = {}
        self.finishing: set[int] = set()
        self.proposal: Proposal | None = None
        self.away: set[int] = set()  # at a shared table
        self.stand_ins: set[int] = set()  # those of them for whom a computer plays
        self.stopped: tuple[int, str] | None = None  # who has just stopped turning cards, and why
        self.undone: Step | None = None  # what has just been taken back
        self._moved = header.revision  # when the position last changed
        self._acted = dict.fromkeys(self.people, header.acted)  # by seat, so that racers leave each other be
        self._choices = [index for index, step in enumerate(game.history) if self._is_choice(step)]

    # What people do

    def play(self, caller: Caller, seat: int, move: Move | str) -> Step:
        self.position_for(caller, seat)
        if not self.is_live:
            raise IllegalMoveError("the race is paused")
        try:
            step = self._move(seat, move)
        except IllegalMoveError as error:
            raise self._too_late(caller, seat, move) or error from None
        if self._is_choice(step):
            self._choices.append(len(self.game.history) - 1)
            self.turning.pop(seat, None)
            self.finishing.discard(seat)
        self._changed([seat])
        return step

    def keep_turning(self, caller: Caller, seat: int) -> Step:
        """End this turn, and the later ones until there is something new to think about."""
        if self.game.rules.mode == "race" or self.game.deal is None:
            raise InputError("in this game each card is turned by hand")
        step = self.play(caller, seat, END)
        self.turning[seat] = Passed.at(step.position)
        self._check_turning()  # the turn may not have passed
        return step

    def stop_turning(self, caller: Caller, seat: int) -> None:
        self._check_held(caller, seat)
        if self.turning.pop(seat, None):
            self._changed(moved=False)

    def finish(self, caller: Caller, seat: int) -> None:
        """Leave the last cards to go up by themselves."""
        if not way_out(self.position_for(caller, seat), seat):
            raise IllegalMoveError("not all your cards can go straight up")
        self.finishing.add(seat)
        self._changed([seat], moved=False)

    def undo(self, caller: Caller) -> None:
        """Go back to the asker's last choice. A run of turning cards is one choice."""
        self._check_current(caller)
        asked = self.proposal
        if asked and caller.revision is not None and caller.revision < asked.revision:
            raise StaleError  # a request that has crossed another's is no answer to it
        askers = asked.by if asked and asked.kind == "undo" else self.held_by(caller)
        if not (taken_back := self.would_undo(askers)):
            raise InputError("a race has no undo" if self.clock else "there is no move of yours to take back")
        if self._all_agree(caller, "undo"):
            for _ in range(taken_back):
                step = self.game.undo()
            self._choices = [choice for choice in self._choices if choice < len(self.game.history)]
            self.turning, self.finishing = {}, set()
            self.mark("undo", taken_back)  # the cards that those moves turned are now known
            self._changed(self.people)
            self.undone = step

    def resign(self, caller: Caller, seat: int) -> None:
        self._check_current(caller)
        self._check_held(caller, seat)
        self.game.resign(seat)
        self._changed([seat])

    def pause(self, caller: Caller, paused: bool) -> None:
        if not self.clock:
            raise InputError("only a race can be paused")
        excused = self.away if paused or self.clock.time else self.stand_ins  # the start waits for everyone
        if paused != self.clock.paused and self._all_agree(caller, "pause" if paused else "resume", excused):
            self.clock.paused = paused
            self._changed()

    def stand_in(self, caller: Caller) -> None:
        """Go on, with a computer playing for each who is away until they are back."""
        self._check_current(caller)
        if not (missing := self.away - self.stand_ins - {*self.held_by(caller)}):
            raise InputError("nobody is missing")
        if self._all_agree(caller, "stand-in", but=self.away):
            self.stand_ins |= missing
            if self.clock:
                self.clock.paused = False
                for seat in missing:
                    self.clock.add(seat, self.header.pace or _STAND_IN.pace)
            self._changed()

    def ask_for_rematch(self, caller: Caller) -> None:
        """It stays a proposal, since the next game is the table's to deal."""
        if not self.game.is_over:
            raise InputError("this game is not over yet")
        self._propose(caller, "rematch")
        self._changed(moved=False)

    def rename(self, seat: int, name: str) -> None:
        self.header.seats[seat - 1] = Seat.from_json({"name": " ".join(name.split())})
        self.names = names_of(self.header.seats)
        self._changed(moved=False)

    def decline(self) -> None:
        """Turn the proposal down, or withdraw it."""
        self.proposal = None
        self._changed(moved=False)

    def mark(self, aid: Aid, moves: int = 1, index: int | None = None) -> None:
        """Note help with so many moves, by default from the next one on."""
        length = len(self.game.history)
        first = length if index is None else index
        aided = [*self.header.aided, Aided(aid, first, first + max(moves, 1) - 1)]
        self.header.aided = sorted({replace(each, first=min(each.first, length)) for each in aided})

    # What the host drives

    def tick(self, now: float) -> None:
        """Tell the time, in seconds from any fixed moment. A host does so before each call."""
        if self.clock and not self.game.is_over:
            limit = self.game.deadline - _LAST_CHANCE if self.away else inf
            self.game.pass_time(self.clock.tick(now, limit))
            if self.game.is_over:
                self._changed()

    def attend(self, away: Collection[int]) -> None:
        """Tell who is away. A race pauses when someone leaves, and whoever is back has their seat again."""
        has_left, self.away = not self.away.issuperset(away), set(away)
        is_interrupted = has_left or (self.is_live and 0 < len(self.away) == len(self.people))
        if self.clock and is_interrupted and not self.game.is_over and (self.is_live or self.proposal):
            self.clock.paused, self.proposal = True, None
            self._changed()
        for seat in self.stand_ins - self.away:
            self.stand_ins.remove(seat)
            if self.clock:
                self.clock.remove(seat)
            self._changed()
            self.stopped = seat, "the computer played for you while you were away"
        if self.proposal and self.proposal.kind == "stand-in" and self.away == self.stand_ins:
            self.decline()

    def due(self) -> Turn | None:
        """The host searches this, holding no lock, and gives the move to `answer`."""
        position, seat = self.game.position, None
        if self.clock:
            seat = None if self.clock.wait(position.done) else self.clock.first_due(position.done)
        elif self.player_in(position.turn).is_computer and not position.due:
            seat = position.turn
        return Turn(seat, seen_by(position, seat), self.header.revision) if seat and self.is_live else None

    def answer(self, turn: Turn, move: Move) -> Step | None:
        """Make a computer's move, unless the game has left it behind."""
        if not self.player_in(turn.seat).is_computer:
            return None
        if self.clock:
            self.clock.rest(turn.seat)
            current = move in legal_moves(self.game.position, turn.seat)
            # "Done" speaks of the table as it was, and a card may have gone up since.
            current &= move != DONE or turn.position.scores == self.game.position.scores
        else:
            current = turn.revision >= self._moved
        return self._move_unasked(turn.seat, move) if current and self.is_live else None

    def automatic(self) -> Automatic | None:
        if self.is_live and not self.clock and self.game.deal is not None and is_dead(self.game.position):
            return Automatic("blocking", self.game.position.turn, END)
        for seat in self.movers(LOCAL) if self.is_live else ():
            position = seen_by(self.game.position, seat)
            if ace := position.forced_ace():
                return Automatic("ace", seat, ace)
            if seat in self.finishing and (moves := way_out(position, seat)):
                return Automatic("finishing", seat, moves[0])
            if seat in self.turning:
                return Automatic("turning", seat, END)
        return None

    def next_unasked(self) -> Unasked | None:
        """The kind of move that is now due without anyone's hand."""
        automatic = self.automatic()
        return automatic.kind if automatic else "computer" if self.due() else None

    def play_automatic(self) -> Step | None:
        if (automatic := self.automatic()) and automatic.kind == "turning":
            self.turning[automatic.seat] = Passed.at(self.game.position)
        while automatic and automatic.kind == "blocking" and self.game.position.ends_to_block != 1:
            self.game.play(END)  # all but the last
            automatic = automatic._replace(seat=self.game.position.turn)
        return automatic and self._move_unasked(automatic.seat, automatic.move)

    # What can be asked

    @property
    def is_live(self) -> bool:
        return not (self.game.is_over or (self.clock and self.clock.paused))

    def player_in(self, seat: int) -> Seat:
        return Seat.of(_STAND_IN.name) if seat in self.stand_ins else self.header.seats[seat - 1]

    def held_by(self, caller: Caller) -> list[int]:
        return [seat for seat in self.people if caller.seats is None or seat in caller.seats]

    def movers(self, caller: Caller) -> list[int]:
        held = [] if self.game.is_over else self.held_by(caller)
        return [seat for seat in held if legal_moves(self.game.position, seat)]

    def can_undo(self, caller: Caller) -> bool:
        """Not while a request is open, when to ask would be to agree."""
        return not (self.game.is_over or self.proposal) and self.would_undo(self.held_by(caller)) > 0

    def would_undo(self, seats: Collection[int]) -> int:
        """How many moves, everyone's counted, go if those seats take their last choice back."""
        history, choices = self.game.history, [] if self.clock else reversed(self._choices)
        return next((len(history) - index for index in choices if history[index].seat in seats), 0)

    def position_for(self, caller: Caller, seat: int) -> Position:
        """The position in which a person would move now."""
        self._check_current(caller, exactly=not self.clock)
        self._check_held(caller, seat)
        position = seen_by(self.game.position, seat)
        if position.turn != seat and not position.due:
            raise IllegalMoveError(f"it is {whose(self.names[position.turn - 1])} turn")
        return position

    def record(self) -> Record:
        series = {"series": convert.write(self.series)} if self.series else {}
        record = self.game.record([seat.player for seat in self.header.seats])
        return replace(record, extra=self.extra | series)

    def next_game(self) -> "Session":
        """A new deal for the next game of the series, which the next player starts."""
        game, rules = self.game, self.game.rules
        if not self.series or self.series.champions(game.winners):
            raise InputError("the series is over" if self.series else "this game is not part of a series")
        if not game.is_over:
            raise InputError("this game is not over yet")
        if rules.mode == "turns":
            rules = replace(rules, start=game.start.turn % rules.players + 1)  # type: ignore[arg-type]
        header = Header([self.header.seats[seat - 1] for seat in seat_order(rules)], True, self.header.pace)
        header.terminal = self.header.terminal
        return Session(Game(None, rules), header, self.series.after(game.winners, rules))

    def _check_fresh(self, caller: Caller, exactly: bool = False) -> None:
        """Unless `exactly`, others may have moved since the caller looked, but nobody in their seats."""
        acted = [self._acted[seat] for seat in self.held_by(caller)]
        since = max([self._moved if exactly else 0, *acted])
        if caller.revision is not None and not since <= caller.revision <= self.header.revision:
            raise StaleError

    def _check_current(self, caller: Caller, exactly: bool = False) -> None:
        self._check_fresh(caller, exactly)
        if self.game.is_over:
            raise IllegalMoveError("the game is over")

    def _check_held(self, caller: Caller, seat: int) -> None:
        if seat not in self.people:
            raise InputError(f"no person sits in seat {seat}")
        if seat not in self.held_by(caller):
            raise InputError(f"that is {whose(self.names[seat - 1])} seat")

    def _too_late(self, caller: Caller, seat: int, move: Move | str) -> IllegalMoveError | None:
        unseen = 0 if caller.revision is None else self.header.revision - caller.revision
        for step in self.game.history[-unseen:] if unseen and self.clock else ():
            if step.move == move and step.seat != seat and step.move.card and step.move.goes_up:
                card = f"{whose(self.names[step.seat - 1])} {step.move.card.pretty}"
                return IllegalMoveError(f"too late: {card} got to the foundation first")
        return None

    def _propose(self, caller: Caller, kind: Request) -> Proposal:
        held, earlier = self.held_by(caller), self.proposal
        if self.people and not held:
            raise InputError("that is for the players to ask")
        if not earlier or earlier.kind != kind:
            earlier = Proposal(kind, held, frozenset(), self.header.revision + 1)
        self.proposal = earlier._replace(agreed=earlier.agreed.union(held))
        return self.proposal

    def _all_agree(self, caller: Caller, kind: Request, but: Collection[int] = ()) -> bool:
        if (self._propose(caller, kind).agreed.union(but)).issuperset(self.people):
            self.proposal = None
        else:
            self._changed(moved=False)
        return not self.proposal

    def _is_choice(self, step: Step) -> bool:
        return step.seat in self.people and not step.position.forced_ace()

    def _move(self, seat: int, move: Move | str) -> Step:
        were_done = self.game.position.done
        step = self.game.play(move, seat, round(self.clock.time, 3) if self.clock else None)
        if self.clock:
            for waking in self.clock.due.keys() & set(were_done) - {*self.game.position.done}:
                self.clock.wake(waking)
        return step

    def _move_unasked(self, seat: int, move: Move) -> Step:
        step = self._move(seat, move)
        self._changed()
        return step

    def _changed(self, by: Collection[int] = (), moved: bool = True) -> None:
        header = self.header
        header.revision += 1
        self.stopped = self.undone = None
        if by:
            header.acted = header.revision
            self._acted |= dict.fromkeys(by, header.revision)
        if self.clock:
            header.clock = round(self.clock.time, 3)
        if moved:
            self._moved = header.revision
            if self.game.is_over or (by and not self.clock):  # to play on is to refuse an undo
                self.proposal = None
            self._check_turning()

    def _check_turning(self) -> None:
        position = self.game.position
        if self.game.is_over:
            self.turning = {}
        passed = None if position.forced_ace() else self.turning.get(position.turn)
        if reason := passed and passed.reason_to_stop(position):
            del self.turning[position.turn]
            self.stopped = position.turn, reason
