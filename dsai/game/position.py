"""What everyone at the table knows, and nothing more."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, SupportsIndex

from dsai.arguments import expect, whole_number
from dsai.core import Board
from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import CARDS, MOVES, Card, Move, by_suit
from dsai.game.layout import Column, Due, Layout
from dsai.game.reading import read_table
from dsai.game.rules import Rules

__all__ = ["Column", "Due", "Layout", "Position", "check_position"]

_ENDINGS: tuple[Literal["out", "blocked"] | None, ...] = (None, "out", "blocked")


class Position:
    """A position never changes; `after` gives a new one. Seats and columns count from 1."""

    # The core builds no board with a card due, so such a position pickles as the call that made it.
    _origin: tuple[Callable[..., "Position"], tuple[Any, ...]] | None = None

    def __init__(self, rules: Rules, board: Board) -> None:
        self.rules = rules
        self.board = board

    @staticmethod
    def parse(text: str) -> "Position":
        """Read the written form, or a table as someone copied it. Raises InputError."""
        rules, layouts, ownership, counters = read_table(text)
        if rules.decks > 1 and not ownership.is_settled:
            raise InputError("it is open whose cards are on the foundations: add the players' 'played' lines")
        return Position.build(rules, layouts, ownership.example, *counters)

    @classmethod
    def build(
        cls,
        rules: Rules,
        layouts: Sequence[Layout],
        played: Sequence[Collection[Card]],
        turn: int = 1,
        idle: Sequence[int] | None = None,
        done: Collection[int] = (),
        offered: bool = False,
    ) -> "Position":
        """Put a position together from its parts. Raises InputError if they do not fit."""
        if idle is None:
            idle = [0] * (rules.players if rules.mode == "race" else 1)
        if turn not in rules.seats:
            raise InputError(f"the turn must be 1 to {rules.players}")
        parts = [tuple(layout) for layout in layouts]
        try:
            seats = [seat - 1 for seat in done]
            return cls(rules, Board(rules.core, turn - 1, idle, seats, played, parts, offered))
        except ValueError as error:
            raise InputError(str(error)) from None

    @property
    def turn(self) -> int:
        """The seat to move. In a race, the seat being asked."""
        return self.board.turn + 1

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's cards on the foundations."""
        return self.board.scores

    @property
    def idle(self) -> tuple[int, ...]:
        """The `end` moves since the last progress: one count, or in a race one for each seat."""
        return self.board.idle

    @property
    def ends_to_block(self) -> int | None:
        """How many more `end` moves without progress block the game. None in a race."""
        return None if self.rules.mode == "race" else self.blocking[0]

    @property
    def blocking(self) -> tuple[int, int]:
        """The same in any mode, summed over the racers, and what it would be just after progress."""
        return self.board.blocking

    @property
    def offered(self) -> bool:
        """Under `turned=plays`, whether the mover may still play the card just turned, or decline it."""
        return self.board.offered

    @property
    def done(self) -> tuple[int, ...]:
        """The seats in a race that have said that they are done."""
        return tuple(seat + 1 for seat in self.board.done)

    @property
    def ending(self) -> Literal["out", "blocked"] | None:
        return _ENDINGS[self.board.ending]

    @property
    def winners(self) -> tuple[int, ...]:
        """Empty until the game is over."""
        return tuple(seat + 1 for seat in self.board.winners)

    @property
    def key(self) -> int:
        """A 64-bit hash that ignores the order of the columns."""
        return self.board.key

    @cached_property
    def foundations(self) -> tuple[Card, ...]:
        """The top card of each pile, by suit and the higher pile first."""
        up = [card for index in range(self.rules.players) for card in self.board.played(index)]
        tops = Counter(up)
        tops.subtract(card - 4 for card in up)  # each card covers one of the rank below
        return tuple(CARDS[card] for card in sorted(tops.elements(), key=lambda card: (card % 4, -card)))

    def played(self, seat: int) -> tuple[Card, ...]:
        """A seat's own cards on the foundations, by suit and then rank."""
        return tuple(sorted((CARDS[card] for card in self.board.played(self.seat_index(seat))), key=by_suit))

    def layout(self, seat: int) -> Layout:
        """The layout that a seat plays from. In the one-deck game it is the same for all."""
        return self._layouts[self.seat_index(seat) % self.rules.decks]

    def unseen(self, seat: int) -> tuple[Card, ...]:
        """The cards that lie somewhere in the unknown places of a seat's layout."""
        return tuple(CARDS[card] for card in self.board.unseen(self.seat_index(seat) % self.rules.decks))

    def legal_moves(self) -> list[Move]:
        """Empty once the game is over, and while a card is due."""
        return [MOVES[move] for move in self.board.legal_moves()]

    def forced_ace(self) -> Move | None:
        """The first legal move, if the mover must send an ace up."""
        moves = self.board.legal_moves() if self.rules.aces == "forced" else []
        return MOVES[moves[0]] if moves and (card := MOVES[moves[0]].card) and card.rank == 1 else None

    def plans(self) -> list[tuple[Move, ...]]:
        """The moves worth searching. One that only shifts cards comes with the move that it prepares."""
        return [tuple(MOVES[move] for move in plan) for plan in self.board.plans()]

    def after(self, move: SupportsIndex | str) -> "Position":
        """The position after a move. If it turns unknown cards they are `due`. Raises IllegalMoveError."""
        move = move if isinstance(move, Move) else Move(move)
        try:
            return self._next(self.board.after(move), Position.after, move)
        except ValueError:
            raise IllegalMoveError(f"{move} is not legal here") from None

    def makes_progress(self, move: SupportsIndex | str) -> bool:
        """Whether a legal move sends a card up, takes one from the waste, or turns one in a column."""
        return self.board.makes_progress(move if isinstance(move, Move) else Move(move))

    @property
    def next_cards(self) -> tuple[Card | None, ...]:
        """The stock cards that `end` would turn now, with None for an unknown one."""
        return tuple(None if card is None else CARDS[card] for card in self.board.next_cards)

    def can_go_up(self, card: Card) -> bool:
        """Whether some foundation would take this card, wherever it lies."""
        return card in self.board.wanted

    def fits(self, card: Card, seat: int) -> bool:
        """Whether one of a seat's columns would take it."""
        return card in self.board.placeable(self.seat_index(seat) % self.rules.decks)

    @property
    def due(self) -> Due | None:
        """The next place that `reveal` must name before play goes on."""
        if (due := self.board.due) is None:
            return None
        deck, column = due
        return Due(deck + 1, None if column is None else column + 1)

    def reveal(self, card: SupportsIndex | str) -> "Position":
        """Name the card that is due. Raises InputError unless it is one of that layout's unseen cards."""
        card = Card(card)
        if (due := self.due) is None:
            raise InputError("no card is waiting to be turned")
        if card not in self.unseen(due.seat):
            who = "nobody can" if self.rules.decks == 1 else f"player {due.seat} cannot"
            raise InputError(f"{who} turn the {card.pretty}: it has been seen already")
        return self._next(self.board.reveal(card), Position.reveal, card)

    def asking(self, seat: int) -> "Position":
        """The same race with another seat to move."""
        if self.rules.mode != "race":
            raise InputError("only in a race can a player move out of turn")
        return self._next(self.board.asking(self.seat_index(seat)), Position.asking, seat)

    def text(self, separator: str = "\n") -> str:
        """The written form. `str` gives it on one line."""
        return self._text(self.played, separator)

    def svg(self, arrows: Iterable[SupportsIndex | str] = ()) -> str:
        """The table as a picture, with an arrow for each of some legal moves. The first stands out."""
        from dsai.game.svg import draw  # it is built on this class

        return draw(self, arrows, self.winners)

    def _text(self, played: Callable[[int], Sequence[Card]], separator: str) -> str:
        race, shared = self.rules.mode == "race", self.rules.mode == "one-deck"
        lines = [f"rules {self.rules}", f"turn {self.turn}"]
        if not race:
            lines.append(f"idle {self.idle[0]}")
        if self.offered:
            lines.append("offered")
        lines.append(f"foundations {_written(self.foundations)}")
        if shared:
            lines += self._layout_lines(1)
        for seat in self.rules.seats:
            in_doubt = [None] * (self.scores[seat - 1] - len(played(seat)))
            lines += [f"player {seat}", f"played {_written([*played(seat), *in_doubt])}"]
            if not shared:
                lines += self._layout_lines(seat)
            if race:
                lines += [f"idle {self.idle[seat - 1]}", *(["done"] if seat in self.done else [])]
        return separator.join(lines)

    def __str__(self) -> str:
        return self.text("; ")

    def __repr__(self) -> str:
        return f"<Position {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.key == other.key and self._parts() == other._parts()

    def __hash__(self) -> int:
        return self.key

    def __reduce__(self) -> tuple[Callable[..., "Position"], tuple[Any, ...]]:
        return self._origin or (Position.build, self._parts())

    def __copy__(self) -> "Position":
        return self

    def __deepcopy__(self, _: object) -> "Position":
        return self

    def _repr_svg_(self) -> str:
        return self.svg()

    def _parts(self) -> tuple[Any, ...]:
        """The arguments of `build`."""
        played = [self.played(seat) for seat in self.rules.seats]
        return self.rules, self._layouts, played, self.turn, self.idle, self.done, self.offered

    def _next(self, board: Board, method: Callable[..., "Position"], argument: int) -> "Position":
        position = Position(self.rules, board)
        if board.due:
            position._origin = method, (self, argument)
        return position

    def seat_index(self, seat: int) -> int:
        if whole_number("a seat", seat) not in self.rules.seats:
            raise InputError(f"there is no seat {seat} in a game of {self.rules.players} players")
        return self.rules.seats.index(seat)

    @cached_property
    def _layouts(self) -> list[Layout]:
        return [
            Layout(
                tuple(Column(hidden, tuple(CARDS[card] for card in run)) for hidden, run in columns),
                tuple(None if card is None else CARDS[card] for card in waste),
                tuple(None if card is None else CARDS[card] for card in stock),
                pass_number,
            )
            for columns, waste, stock, pass_number in map(self.board.layout, range(self.rules.decks))
        ]

    def _layout_lines(self, seat: int) -> list[str]:
        layout = self.layout(seat)
        columns = " / ".join(_written([*[None] * hidden, *cards]) for hidden, cards in layout.columns)
        lines = [f"columns {columns}", f"waste {_written(layout.waste)}", f"stock {_written(layout.stock)}"]
        return [*lines, f"pass {layout.pass_number}"] if self.rules.passes else lines


def check_position(position: object) -> None:
    expect(position, Position, "a Position, such as game.position")


def _written(cards: Iterable[Card | None]) -> str:
    words: list[str] = []
    for card, same in groupby(cards):
        count = len(list(same))
        words += [str(card)] * count if card else ["??" if count == 1 else f"??x{count}"]
    return " ".join(words) or "-"
