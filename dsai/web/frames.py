"""A position as the page draws it. A frame is made from a `Position`, so it cannot hold an unseen card."""

from collections.abc import Iterable
from typing import Any

from dsai.coach.judge import chances
from dsai.game.cards import SUITS, Card, Move
from dsai.game.layout import Layout
from dsai.game.position import Position
from dsai.game.referee import Game, Step
from dsai.game.words import describe_move

Json = dict[str, Any]


class Piles:
    """Who played each card of each foundation. A position does not say, as twin piles are alike to it."""

    def __init__(self, start: Position, steps: Iterable[Step] = ()) -> None:
        self._piles: list[tuple[str, list[int]]] = [(s, []) for s in SUITS for _ in range(start.rules.decks)]
        played = [(card, seat) for seat in start.rules.seats for card in start.played(seat)]
        for card, seat in sorted(played):
            self._add(card, seat)
        for step in steps:
            self.follow(step.seat, step.move)

    def follow(self, seat: int, move: Move) -> None:
        if move.card and move.goes_up:
            self._add(move.card, seat)

    def to_json(self) -> list[Json]:
        return [{"suit": suit, "owners": list(owners)} for suit, owners in self._piles]

    def _add(self, card: Card, seat: int) -> None:
        fitting = (pile for suit, pile in self._piles if suit == card.suit and len(pile) == card.rank - 1)
        next(fitting).append(seat)


def frame(position: Position, piles: Piles) -> Json:
    rules = position.rules
    return {
        "text": position.text(),
        "rules": str(rules),
        "mode": rules.mode,
        "draw": rules.draw,
        "passes": rules.passes,
        "turn": position.turn,
        "scores": position.scores,
        "done": position.done,
        "ending": position.ending,
        "winners": position.winners,
        "layouts": [_layout(position.layout(seat)) for seat in rules.seats[: rules.decks]],
        "piles": piles.to_json(),
        "legal": [[str(move) for move in legal_moves(position, seat)] for seat in rules.seats],
        "blocking": _blocking(position),
        "chances": [round(chance, 4) for chance in chances(position)],
    }


def frames_of(game: Game) -> list[Json]:
    """The position before each move, and the last one unless it still has a card to be named."""
    piles, frames = Piles(game.start), []
    for step in game.history:
        frames.append(frame(step.position, piles))
        piles.follow(step.seat, step.move)
    return frames if game.position.due else [*frames, frame(game.position, piles)]


def log_entry(step: Step) -> Json:
    column = step.move.column
    under = step.position.layout(step.seat).columns[column - 1].cards if column else ()
    return {
        "seat": step.seat,
        "move": str(step.move),
        "words": describe_move(step.position, step.move),
        "onto": str(under[-1]) if under else None,
        "turned": [str(card) for card in step.turned],
    }


def seen_by(position: Position, seat: int) -> Position:
    """In a race, the position with this seat to move."""
    return position.asking(seat) if position.rules.mode == "race" else position


def legal_moves(position: Position, seat: int) -> list[Move]:
    position = seen_by(position, seat)
    return position.legal_moves() if position.turn == seat else []


def _layout(layout: Layout) -> Json:
    return {
        "columns": [{"hidden": hidden, "cards": _names(cards)} for hidden, cards in layout.columns],
        "waste": _names(layout.waste),
        "stock": _names(layout.stock),
        "pass": layout.pass_number,
    }


def _names(cards: Iterable[Card | None]) -> list[str | None]:
    return [str(card) if card else None for card in cards]


def _blocking(position: Position) -> Json:
    """How many `end` moves without progress block the game, and how many of them are left."""
    if (left := position.ends_to_block) is not None:
        return {"left": left, "of": left + position.idle[0]}
    left = whole = 0
    for seat, idle in zip(position.rules.seats, position.idle, strict=True):
        layout = position.layout(seat)
        allowed = len(layout.stock) + len(layout.waste) + 2
        left += 0 if seat in position.done else max(0, allowed - idle)
        whole += allowed
    return {"left": left, "of": whole}
