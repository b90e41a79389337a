"""How a game starts: from a numbered deal, or from the cards that lie face up on a real table."""

from collections.abc import Sequence
from numbers import Integral
from random import SystemRandom

from dsai.errors import InputError, quoted
from dsai.game.cards import Card
from dsai.game.position import Column, Layout, Position
from dsai.game.rules import Rules

MAX_DEAL = 2**53 - 1  # the largest whole number that every JSON reader keeps exactly
COLUMNS = 7
STOCK = 24

CardRows = Sequence[Sequence[Card]]


def check_deal(number: object) -> int:
    """The number itself. Raises InputError unless it is that of a deal."""
    if not isinstance(number, Integral) or isinstance(number, bool):
        kind = "the text " if isinstance(number, str) else ""
        raise InputError(f"a deal is a whole number from 0 to {MAX_DEAL}, not {kind}{quoted(number)}")
    if not 0 <= int(number) <= MAX_DEAL:
        raise InputError(f"a deal number must be 0 to {MAX_DEAL}")
    return int(number)


def random_deal() -> int:
    """A number that is short enough to pass on to a friend."""
    return SystemRandom().randrange(10**9)


def seats_to_cut(rules: Rules, cuts: CardRows) -> tuple[int, ...]:
    """The seats that must still turn a card in this round of the cut, given what each has turned so far."""
    if rules.start != "cut":
        return ()
    tied, rounds = _contest(rules, cuts)
    if len(tied) == 1 or rounds == STOCK:
        return ()
    return tuple(seat for seat in tied if len(cuts[seat - 1]) == rounds)


def opening(rules: Rules, face_up: CardRows, cuts: CardRows = ()) -> Position:
    """The first position of a real table, with the starter to move. Raises InputError.

    `face_up` has the seven face-up cards of each layout, from column 1. Under `start=cut`, `cuts` has the
    cards that each seat turned, in order, and `seats_to_cut` says who must turn another.
    """
    if len(face_up) != rules.decks or any(len(cards) != COLUMNS for cards in face_up):
        raise InputError(f"the table needs seven face-up cards for each of its {rules.decks} layouts")
    cuts = cuts or [()] * rules.decks
    if len(cuts) != rules.decks or (any(cuts) and rules.start != "cut"):
        raise InputError("only under start=cut is there a cut, and then for each seat")
    if waiting := seats_to_cut(rules, cuts):
        raise InputError(f"player {waiting[0]} has still to turn a card for the cut")
    layouts = []
    for seat, (cards, cut) in enumerate(zip(face_up, cuts, strict=True), 1):
        seen = [*cards, *cut]
        if twice := next((card for card in seen if seen.count(card) > 1), None):
            raise InputError(f"player {seat} has the {twice.pretty} twice")
        if cut and seat not in _still_cutting(rules, cuts, len(cut) - 1):
            raise InputError(f"player {seat} turned more cards than the cut called for")
        columns = tuple(Column(hidden, (card,)) for hidden, card in enumerate(cards))
        layouts.append(Layout(columns, tuple(cut), (None,) * (STOCK - len(cut))))
    starter = _contest(rules, cuts if rules.start == "cut" else face_up)[0][0] if rules.mode == "turns" else 1
    return Position.build(rules, layouts, [()] * rules.players, starter)


def _still_cutting(rules: Rules, cuts: CardRows, rounds: int) -> list[int]:
    tied, played = _contest(rules, [cut[:rounds] for cut in cuts])
    return tied if len(tied) > 1 and played == rounds else []


def _contest(rules: Rules, rows: CardRows) -> tuple[list[int], int]:
    """The seats that are lowest as far as their cards go, and the number of rounds that this took.

    The core has the same rule in `choose_starter`, for numbered deals. A test holds the two equal.
    """
    tied, rounds = list(rules.seats), 0
    while len(tied) > 1 and all(len(rows[seat - 1]) > rounds for seat in tied):
        lowest = min(rows[seat - 1][rounds].rank for seat in tied)
        tied = [seat for seat in tied if rows[seat - 1][rounds].rank == lowest]
        rounds += 1
    return tied, rounds
