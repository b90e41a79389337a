"""The referee holds the real deal, turns its cards, and keeps the counts that are no part of a position."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self, SupportsIndex

from dsai.arguments import expect
from dsai.core import Dealer, playouts
from dsai.errors import IllegalMoveError, InputError, within
from dsai.game.cards import CARDS, DONE, END, MOVES, Card, Move
from dsai.game.deals import check_deal, random_deal
from dsai.game.position import Position, check_position
from dsai.game.reading import parse_card
from dsai.game.record import Ending, Record, check_time
from dsai.game.refusals import why_illegal
from dsai.game.rules import STANDARD, Rules, as_rules
from dsai.game.sketch import Sketch
from dsai.game.typed import parse_move

STALLING_LIMIT = 200  # moves in a row with neither progress nor `end`
RACE_PATIENCE = 120  # seconds without progress
MAX_REPLAY_MOVES = 200_000


class Step(NamedTuple):
    position: Position  # before the move, with `seat` to move
    seat: int
    move: Move
    time: float | None  # in a race, seconds from the start
    turned: tuple[Card, ...]  # the unknown cards that the move brought to light


class _Counts(NamedTuple):
    position: Position
    stalled: tuple[int, ...]  # for each seat, its moves since its own last progress or `end`
    last_progress: float  # in a race


class Game:
    """A game in play. `Game(7)` deals number 7, and `Game()` a random one. Raises InputError."""

    def __init__(self, deal: int | None = None, rules: Rules | str = STANDARD) -> None:
        deal = random_deal() if deal is None else check_deal(deal)
        dealer = Dealer(deal)
        self._begin(_opening(dealer, as_rules(rules)), deal, dealer)

    def _begin(self, start: Position, deal: int | None, dealer: Dealer | None) -> None:
        self.deal = deal
        self.rules = start.rules
        self.start = self.position = start
        self.history: list[Step] = []
        self.loser: int | None = None  # the seat that resigned or forfeited
        self._dealer = dealer
        self._told = Sketch(start)  # the start as it was given; `start` is one position that fits it
        self._verdict: Ending | None = None  # an ending that the position does not show
        self._stalled = (0,) * self.rules.players
        self._last_progress = 0.0
        self._earlier: list[_Counts] = []  # as they were before each step

    @classmethod
    def at_table(cls, start: Position | Sketch) -> Self:
        """A game with real cards. After each move, `reveal` names those that are `position.due`."""
        told = start if isinstance(start, Sketch) else Sketch(start)
        check_position(told.example)
        if told.example.due:
            raise InputError("a game cannot start while a card is waiting to be turned")
        game = cls.__new__(cls)
        game._begin(told.example, None, None)
        game._told = told
        return game

    @classmethod
    def sampled(cls, start: Position, seed: int) -> Self:
        """From a position, with its unseen cards laid by the seed. Its record is like a real table's."""
        game = cls.at_table(start)
        game._dealer = Dealer.sample(start.board, seed)
        return game

    @classmethod
    def replay(cls, record: Record) -> Self:
        """The game as a record leaves it. Raises InputError if it cannot have gone that way."""
        expect(record, Record, "a Record, such as game.record()")
        if len(record.moves) > MAX_REPLAY_MOVES:
            raise InputError(f"a record of more than {MAX_REPLAY_MOVES:,} moves is too long to replay")
        game = cls.at_table(_start_of(record)) if record.deal is None else cls(record.deal, record.rules)
        game._repeat_moves(record)
        game._repeat_ending(record)
        for key, written, real in (
            ("ending", record.ending, game.ending),
            ("scores", list(record.scores), list(game.position.scores)),
            ("winners", list(record.winners), list(game.winners)),
            ("loser", record.loser or game.loser, game.loser),
        ):
            if written != real:
                raise InputError(f'the record has "{key}": {written}, but its moves lead to {real}')
        return game

    @property
    def sketch(self) -> Sketch:
        """The position without any guess at whose cards were on the foundations when we joined the game."""
        ownership = self._narrowed_start().ownership
        for step in self.history:
            if ownership and step.move.card and step.move.goes_up:
                ownership = ownership.after(step.seat - 1, step.move.card)
        return Sketch(self.position, ownership)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.history]

    @property
    def ending(self) -> Ending:
        """`unfinished` until the game is over."""
        return self._verdict or self.position.ending or "unfinished"

    @property
    def is_over(self) -> bool:
        return bool(self._verdict or self.position.board.ending)

    @property
    def winners(self) -> tuple[int, ...]:
        """Empty until the game is over. After a resignation or forfeit, those who lead among the rest."""
        return leaders(self.position, self.loser) if self._verdict else self.position.winners

    @property
    def time(self) -> float:
        """When the last move of a race was made."""
        return (self.history[-1].time if self.history else None) or 0.0

    @property
    def deadline(self) -> float:
        """When a race is blocked, unless someone makes progress first."""
        return self._last_progress + RACE_PATIENCE

    def play(self, move: SupportsIndex | str, seat: int | None = None, time: float | None = None) -> Step:
        """Make a move, which may be typed in any usual way. Raises IllegalMoveError saying why not.

        In a race `seat` says who moves (by default `position.turn`) and `time` when (by default at once).
        A move past the `deadline` is refused, and the race is then blocked.
        """
        before = self.position
        if self._verdict:
            raise IllegalMoveError("the game is over")
        if self.rules.mode == "race":
            before, time = self._arrive(seat, time)
        elif seat not in (None, before.turn):
            before.seat_index(seat)  # a seat that does not exist has a message of its own
            raise IllegalMoveError(f"it is player {before.turn}'s turn")
        else:
            time = None
        if not isinstance(move, Move):
            move = parse_move(before, move) if isinstance(move, str) else Move(move)
        after, turned = self._turn_cards(before, move)
        step = Step(before, before.turn, move, time, turned)
        self._earlier.append(_Counts(self.position, self._stalled, self._last_progress))
        self.history.append(step)
        self.position = after
        self._count(step)
        return step

    def reveal(self, card: SupportsIndex | str) -> None:
        """On a real table, name the card that is due. Raises InputError if it cannot be that one."""
        card = parse_card(card) if isinstance(card, str) else Card(card)
        due = self.position.due
        if due and card in self.position.played(due.seat) and card in self.sketch.unseen(due.seat):
            self._start_from(self._narrowed_start().without(due.seat, card).example)  # we had guessed wrong
        self.position = self.position.reveal(card)
        step = self.history[-1]
        self.history[-1] = step._replace(turned=(*step.turned, card))

    def pass_time(self, time: float) -> None:
        """Tell a race what time it is, so that it can end at its `deadline` though nobody moves."""
        if self.rules.mode == "race" and not self.is_over and time >= self.deadline:
            self._verdict = "blocked"

    def undo(self) -> Step:
        """Take back the last move, and any ending that came after it. Raises InputError if there is none."""
        if not self.history:
            raise InputError("there is no move to take back")
        self.position, self._stalled, self._last_progress = self._earlier.pop()
        self._verdict = self.loser = None
        return self.history.pop()

    def resign(self, seat: int) -> None:
        self._give_up(seat, "resigned")

    def forfeit(self, seat: int) -> None:
        self._give_up(seat, "forfeit")

    def record(self, players: Sequence[str] | None = None) -> Record:
        race, real = self.rules.mode == "race", self.deal is None
        return Record(
            self.rules,
            self.deal,
            _names(self.rules, players),
            tuple(self.moves),
            self.position.scores,
            self.winners,
            self.ending,
            start=str(self._told) if real else None,
            turned=tuple(card for step in self.history for card in step.turned) if real else (),
            seats=tuple(step.seat for step in self.history) if race else (),
            times=tuple(step.time or 0.0 for step in self.history) if race else (),
            loser=self.loser,
        )

    def __repr__(self) -> str:
        source = "on a real table" if self.deal is None else f"deal {self.deal}"
        return f"<Game {source}, {self.rules}, {len(self.history)} moves, {self.ending}>"

    def __reduce__(self) -> tuple[object, tuple[Record]]:
        return type(self).replay, (self.record(),)

    def _repr_svg_(self) -> str:
        from dsai.game.svg import draw

        return draw(self.position, (), self.winners)

    def _narrowed_start(self) -> Sketch:
        start = self._told
        for step in self.history if start.ownership else ():
            for card in step.turned:
                start = start.without(step.seat, card)
        return start

    def _start_from(self, start: Position) -> None:
        again = Game.at_table(start)
        for step in self.history:
            again.play(step.move, step.seat, step.time)
            for card in step.turned:
                again.reveal(card)
        self.start, self.position = start, again.position
        self.history, self._earlier = again.history, again._earlier

    def _arrive(self, seat: int | None, time: float | None) -> tuple[Position, float]:
        time = self.time if time is None else check_time(time)
        if time < self.time:
            raise InputError(f"a move at {time} s cannot follow one at {self.time} s")
        position = self.position if seat is None else self.position.asking(seat)
        if time > self.deadline and not self.is_over:
            self.pass_time(time)
            raise IllegalMoveError(f"the race is over: nobody made progress for {RACE_PATIENCE} seconds")
        return position, time

    def _turn_cards(self, before: Position, move: Move) -> tuple[Position, tuple[Card, ...]]:
        try:
            if self._dealer is None:
                return before.after(move), ()
            board = before.board.after(move)
        except ValueError:
            raise IllegalMoveError(why_illegal(before, move)) from None
        turned: tuple[Card, ...] = ()
        while board.due:
            turned += (CARDS[self._dealer.due_card(board)],)
            board = board.reveal(turned[-1])
        return Position(self.rules, board), turned

    def _count(self, step: Step) -> None:
        index = step.seat - 1
        stalled = stalled_after(self._stalled[index], step.position, step.move)
        if step.time and step.position.makes_progress(step.move):
            self._last_progress = step.time
        if stalled != self._stalled[index]:
            self._stalled = (*self._stalled[:index], stalled, *self._stalled[index + 1 :])
        if stalled > STALLING_LIMIT:
            self.forfeit(step.seat)

    def _give_up(self, seat: int, ending: Ending) -> None:
        seat = self.position.seat_index(seat) + 1
        if self.is_over:
            raise IllegalMoveError("the game is over")
        self._verdict, self.loser = ending, seat

    def _repeat_moves(self, record: Record) -> None:
        turned = list(reversed(record.turned))
        for index, move in enumerate(record.moves):
            try:
                if self.position.due:
                    raise InputError('"turned" does not name the card that came to light before it')
                self.play(move, *record.seats[index : index + 1], *record.times[index : index + 1])
                while turned and self.position.due:
                    self.reveal(turned.pop())
            except InputError as error:
                raise InputError(f"move {index + 1} of the record, {move}: {error}") from None
        if turned:
            raise InputError(f'"turned" names the {turned[-1].pretty}, but no move is left to turn it')

    def _repeat_ending(self, record: Record) -> None:
        if self.is_over:
            return
        if record.ending == "blocked":
            self.pass_time(self.deadline)
        elif record.ending in ("resigned", "forfeit"):
            # Other programs do not write "loser", so look for a seat that explains the winners.
            seats = [self.position.turn, *self.rules.seats]
            fitting = (seat for seat in seats if leaders(self.position, seat) == tuple(record.winners))
            self._give_up(record.loser or next(fitting, seats[0]), record.ending)


def stalled_after(stalled: int, position: Position, move: Move) -> int:
    """The mover's count of moves with neither progress nor `end`. Past `STALLING_LIMIT` they forfeit."""
    return 0 if move == END or position.makes_progress(move) else stalled + (move != DONE)


def race_moments(game: Game, paces: Sequence[float], first: int) -> Iterator[tuple[int, float]]:
    """Who moves next in a race, and when. Each seat acts at the multiples of its pace, unless it is done.

    Ties go round the table from the seat of index `first`, which is drawn by lot.
    """
    steps = [round(1000 * pace) for pace in paces]  # whole milliseconds, so that ties are exact
    order = [(first + place) % len(steps) for place in range(len(steps))]
    due = list(steps)
    while True:
        index = min(order, key=due.__getitem__)
        if index + 1 not in game.position.done:
            yield index + 1, due[index] / 1000
        due[index] += steps[index]


def count_turns(record: Record) -> int:
    """Under `turned=plays` an `end` may keep the turn, and only the cards say when."""
    if record.rules.turned != "plays":
        return record.moves.count(END)
    if record.deal is None:
        game = Game.replay(record)
        return sum(
            one != other for one, other in pairwise([*(s.seat for s in game.history), game.position.turn])
        )
    dealer, turns = Dealer(record.deal), 0
    board = dealer.opening(record.rules.core)  # boards alone, as a match does this for every game
    for move in record.moves:
        try:
            seat, board = board.turn, board.after(move)
        except ValueError:
            raise InputError(f"its move {move} is not legal") from None
        while board.due:
            board = board.reveal(dealer.due_card(board))
        turns += board.turn != seat
    return turns


def quick_record(deal: int, rules: Rules | str, policies: Sequence[str], players: Sequence[str]) -> Record:
    """A whole game with `greedy` or `book` in each seat, played in the core. Raises InputError."""
    rules = as_rules(rules)
    if rules.mode == "race":
        raise InputError("a race needs a clock, so it must be played move by move")
    if len(policies) != rules.players or not set(policies) <= {"greedy", "book"}:
        raise InputError(f"a quick game needs greedy or book in each of its {rules.players} seats")
    deal = check_deal(deal)
    dealer = Dealer(deal)
    codes, board = playouts.finish(_opening(dealer, rules).board, dealer, list(policies))
    last, moves = Position(rules, board), tuple([MOVES[code] for code in codes])
    return Record(rules, deal, _names(rules, players), moves, last.scores, last.winners, last.ending or "out")


def _opening(dealer: Dealer, rules: Rules) -> Position:
    return Position(rules, dealer.opening(rules.core))


def _start_of(record: Record) -> Sketch:
    with within('the record\'s "start"'):
        start = Sketch.parse(record.start or "")
    if start.rules != record.rules:
        raise InputError(f'the record\'s rules are {record.rules}, but its "start" has {start.rules}')
    return start


def leaders(position: Position, loser: int | None) -> tuple[int, ...]:
    """Who wins when a seat gives up."""
    scores = {seat: score for seat, score in enumerate(position.scores, 1) if seat != loser}
    return tuple(seat for seat, score in scores.items() if score == max(scores.values()))


def _names(rules: Rules, players: Sequence[str] | None) -> tuple[str, ...]:
    if players is None:
        return tuple(f"player {seat}" for seat in rules.seats)
    names = () if isinstance(players, str) or not isinstance(players, Iterable) else tuple(players)
    if len(names) != rules.players or not all(isinstance(name, str) for name in names):
        raise InputError(f"a record of this game needs the names of {rules.players} players")
    return names
