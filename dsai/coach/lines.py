"""What comes of a move: the game played on from it, many times, on sampled cards.

The samples depend on the position alone, so two moves meet the same cards and only the move differs.
"""

from collections.abc import Sequence
from functools import cached_property
from math import inf
from statistics import fmean
from typing import NamedTuple, Self

from dsai.coach.judge import Plan, after, rest_of_turn
from dsai.core import Dealer, play_on
from dsai.engines.base import Candidate, Searcher
from dsai.engines.weights import net_name, shipped_weights
from dsai.engines.work import Steps, finished
from dsai.game.cards import CARDS, END, MOVES, Card, Move
from dsai.game.position import Position
from dsai.game.referee import Game

DEALS = 64
_TURN_NODES = 1500
_LONGEST_SHOWN = 24  # moves
_PATIENCE = 0.96  # what a card is still worth after waiting for one more round


class Event(NamedTuple):
    """A seat's card goes up or, if not `up`, leaves its place in any way."""

    seat: int
    card: Card
    up: bool = True


class Step(NamedTuple):
    card: Card
    move: Move
    before: Position
    after: Position


class Played(NamedTuple):
    """A move of a line. The cards that it turns are examples, since nobody knows the real ones."""

    seat: int
    move: Move
    turned: tuple[Card, ...]


class Line:
    """One game, from the position to its end."""

    def __init__(self, moves: Sequence[int], seats: Sequence[int], last: Position) -> None:
        self._moves, self._seats, self.last = moves, seats, last
        self._firsts: dict[tuple[int, int, bool], tuple[int, float]] = {}  # the move's index, and its round
        ends, players = 0, last.rules.players
        for index, (seat, move) in enumerate(zip(seats, moves, strict=True)):
            if move >= END:
                ends += 1
            else:
                time = index, ends / players
                self._firsts.setdefault((seat, move // 8, False), time)
                if move % 8 == 7:
                    self._firsts[seat, move // 8, True] = time

    @cached_property
    def steps(self) -> list[tuple[int, Move]]:
        return [(seat, MOVES[move]) for seat, move in zip(self._seats, self._moves, strict=True)]

    def when(self, event: Event) -> float:
        """In rounds from now; infinite if it never happens."""
        return self._firsts[event][1] if event in self._firsts else inf

    def order(self, event: Event) -> float:
        """The same in moves."""
        return self._firsts[event][0] if event in self._firsts else inf

    def column(self, event: Event) -> int | None:
        """The column that the card goes to, if it does."""
        return MOVES[self._moves[self._firsts[event][0]]].column if event in self._firsts else None


class Branch:
    """One plan, the rest of its turn as the judge would play it, and the lines from there."""

    def __init__(self, judge: Searcher, position: Position, plan: Plan, proof: Plan = ()) -> None:
        """The lines begin with a `proof`, as far as it goes, since the net alone may not find it."""
        self.position = self.rest = position  # `rest` is the table once the turn's cards are moved
        turn = proof[: proof.index(END) + 1] if END in proof else proof
        self.plan, self.moves = plan, finished(rest_of_turn(judge, [position], turn or plan, _TURN_NODES))
        self._later = proof[len(self.moves) :]
        self._lines: list[Line] = []
        self.steps: list[Step] = []
        for move in self.moves:
            if move.card:
                self.steps.append(Step(move.card, move, self.rest, after(self.rest, move)))
                self.rest = self.steps[-1].after

    @classmethod
    def of(cls, judge: Searcher, position: Position, value: Candidate) -> Self:
        """Its lines follow the play that the search expects, for as long as the cards are known."""
        is_proved = value.exact and value.line[: len(value.plan)] == value.plan
        branch = cls(judge, position, value.plan, value.line if is_proved else ())
        if position.rules.mode != "race" and value.line[: len(branch.moves)] == branch.moves:
            branch._later = value.line[len(branch.moves) :]
        return branch

    @cached_property
    def lines(self) -> list[Line]:
        finished(self.play_out())
        return self._lines

    def play_out(self) -> Steps[None]:
        """Make the `lines` ahead of their use, with a pause after each."""
        unseen = sum(len(self.position.unseen(seat)) for seat in self.position.rules.seats)
        while len(self._lines) < min(DEALS, 1 + unseen**2):
            self._lines.append(self.line(len(self._lines)))
            yield

    def soon(self, event: Event) -> list[float]:
        """For each line: from 1 for an event that happens at once to 0 for one that never does."""
        return [_PATIENCE ** line.when(event) for line in self.lines]

    def share(self, event: Event, before: Event | None = None) -> float:
        """Of the lines, those in which it happens at all, or before another."""
        return fmean([line.order(event) < (line.order(before) if before else inf) for line in self.lines])

    def step_of(self, card: Card, up: bool = False) -> Step | None:
        return next((step for step in self.steps if step.card == card and step.move.goes_up >= up), None)

    def could_still_play(self, step: Step) -> bool:
        """Whether the card of another turn's first step could make that move after this turn's too."""
        seat, table = self.position.turn, self.rest
        if step.move.goes_up:
            return table.can_go_up(step.card) and not self.covers(step.card)
        return table.fits(step.card, seat)

    def makes_place_for(self, card: Card) -> bool:
        """Whether a card that has no place in the columns gets one at some point of the turn."""
        seat = self.position.turn
        return not self.position.fits(card, seat) and any(step.after.fits(card, seat) for step in self.steps)

    def covers(self, card: Card) -> bool:
        """Whether the turn leaves another card on this one."""
        return any(card in run[:-1] for _, run in self.rest.layout(self.position.turn).columns)

    def needs(self, step: Step) -> list[Step]:
        """The steps of the turn without which one could not be made, and that one."""
        path = self.steps[: self.steps.index(step) + 1]
        for spare in reversed(path[:-1]):
            if _can_play(self.position, shorter := [each for each in path if each is not spare]):
                path = shorter
        return path

    def follows(self, step: Step) -> bool:
        """Whether a step is the plan's own or is made possible by it."""
        return any(each in self.steps[: len(self.plan)] for each in self.needs(step))

    def shown(self, event: Event | None = None, to_the_end: bool = False) -> tuple[Played, ...]:
        """A typical line up to an event, if that often comes soon. Else one up to the rivals' answer."""
        soon = sorted(
            (int(line.order(event)), number)
            for number, line in enumerate(self.lines if event else ())
            if event and line.order(event) < _LONGEST_SHOWN
        )
        last, number = soon[len(soon) // 2] if soon and 4 * len(soon) >= len(self.lines) else (0, 0)
        position, dealer, played = self.position, self._dealer(number), list[Played]()
        for index, (seat, move) in enumerate(self.line(number).steps[:_LONGEST_SHOWN]):
            position, turned = (position if position.turn == seat else position.asking(seat)).after(move), []
            while position.due:
                turned.append(CARDS[dealer.due_card(position.board)])
                position = position.reveal(turned[-1])
            played.append(Played(seat, move, tuple(turned)))
            is_answered = index > last and seat != self.position.turn and not move.card
            if (index == last > 0 or is_answered) and not to_the_end:
                break
        return tuple(played)

    def _dealer(self, number: int) -> Dealer:
        return Dealer.sample(self.position.board, 0, number)

    @cached_property
    def _start(self) -> tuple[list[int], Position]:
        """Who makes each of the moves that all the lines share, and the table after them."""
        last = self.rest if self.moves[-1].card else self.rest.after(self.moves[-1])
        seats = [self.position.turn] * len(self.moves)
        for move in self._later:
            seats.append(last.turn)
            last = last.after(move)
        return seats, last

    def line(self, number: int) -> Line:
        seats, last = self._start
        net = shipped_weights().net(net_name(last.rules))
        moves, movers, board = play_on(net, last.board, self._dealer(number))
        seats = [*seats, *(mover + 1 for mover in movers)]
        return Line([*self.moves, *self._later, *moves], seats, Position(last.rules, board))


class Branches:
    """Those of one position. Each is made once, as it takes longer than all that is read off it."""

    def __init__(self, judge: Searcher, position: Position) -> None:
        self.position, self._judge = position, judge
        self._made: dict[tuple[Plan, bool], Branch] = {}

    def of(self, value: Candidate, played_out: bool = True) -> Steps[Branch]:
        if (key := (value.plan, value.exact)) not in self._made:
            yield
            self._made[key] = Branch.of(self._judge, self.position, value)
        if played_out:
            yield from self._made[key].play_out()
        return self._made[key]


def played_on(game: Game, line: Sequence[Played]) -> Game:
    """Make a line's moves on a table at its position."""
    for seat, move, turned in line:
        game.play(move, seat)
        for card in turned:
            game.reveal(card)
    return game


def _can_play(table: Position, steps: Sequence[Step]) -> bool:
    for step in steps:
        if step.move not in table.legal_moves():
            return False
        table = after(table, step.move)
    return True
