"""Cards and moves in all the ways that people type them, and why a move is not allowed."""

import re
import unicodedata

from dsai.errors import IllegalMoveError, InputError, quoted
from dsai.game.cards import DONE, END, RANKS, Card, Move
from dsai.game.position import Position
from dsai.game.words import column_of, listed, rank_name

MAX_LENGTH = 200

_SIGNS = {sign: suit for suit, signs in zip("cdhs", ("♣♧", "♦♢", "♥♡❤", "♠♤"), strict=True) for sign in signs}
_SIGNS |= dict.fromkeys("‐‑‒–—−→", "-") | dict.fromkeys("\ufe0e\ufe0f\ufeff\u200b\u200e\u200f", "")
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_WORDS = (
    dict(zip(_RANK_WORDS.split(), RANKS.lower(), strict=True))
    | {suit + plural: suit[0] for suit in ("club", "diamond", "heart", "spade") for plural in ("", "s")}
    | dict.fromkeys(("of", "the", "to", "on", "onto", "column", "col"), "")
    | {"foundation": "f", "foundations": "f", "up": "f", "waste": "w"}
)
_RANK = "(?:10|[1-9atjqk])"
_CARD = f"{_RANK} *[cdhs]|[cdhs] *{_RANK}"
_MOVE = re.compile(f"(?P<card>{_CARD}|w)[ ,:>-]*(?:(?P<onto>{_CARD})|(?P<place>f|[0-9]+))?")
_ENDINGS = {"end": END, "e": END, "end turn": END, "done": DONE}


def parse_card(text: str) -> Card:
    """`7H`, `10d`, `1h`, `h7`, `7♥`, `🂷` or `seven of hearts`. Raises InputError."""
    plain = _plain(text)
    if not re.fullmatch(_CARD, plain):
        raise InputError(f"{quoted(text)} is not a card: give its rank and suit, such as 7H, 10D or QS")
    return _card(plain)


def parse_move(position: Position, text: str) -> Move:
    """The legal move that is meant by `7H-5`, `7h 8s`, `7h f`, `7h`, `w 5`, `end` and the like.

    Raises IllegalMoveError if the rules forbid it, and InputError if the text does not name one move.
    """
    plain = _plain(text)
    move = _ENDINGS.get(plain) or _card_move(position, plain, text)
    if reason := why_illegal(position, move):
        raise IllegalMoveError(reason)
    return move


def why_illegal(position: Position, move: Move) -> str:
    """The reason, fit to show to a player. Empty if the move is legal."""
    if move in position.legal_moves():
        return ""
    if move == DONE:
        race = position.rules.mode == "race"
        reason = "you have said so already" if race else "only a race has 'done'; a turn stops with 'end'"
        return _why_no_move(position, aces=race) or reason
    if (card := move.card) is None:
        return _why_no_move(position) or _why_not_end(position)
    return _why_stuck(position, card) or (
        _why_not_onto(position, card, move.column) if move.column else _why_not_up(position, card)
    )


def _plain(text: str) -> str:
    """The text in lower-case letters and digits, with the words for ranks, suits and places shortened."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise InputError(f"{quoted(text)} is not a card or a move")
    letters = "".join(_spelled(sign) for sign in unicodedata.normalize("NFKC", text).lower())
    words = re.sub("[a-z]+", lambda word: _WORDS.get(word[0], word[0]), letters)
    return " ".join(words.split())


def _spelled(sign: str) -> str:
    suit, rank = divmod(ord(sign) - 0x1F0A0, 16)  # Unicode's playing cards
    if not (0 <= suit < 4 and 1 <= rank <= 14):
        return _SIGNS.get(sign, sign)
    if rank == 12:
        raise InputError(f"{sign} is a knight, which this game does not have: the queen is the next sign")
    return f" {'a23456789tj-qk'[rank - 1]}{'shdc'[suit]} "


def _card(plain: str) -> Card:
    name = plain.replace(" ", "").replace("10", "t").replace("1", "a").upper()
    return Card(name if name[0] in RANKS else name[::-1])


def _card_move(position: Position, plain: str, text: str) -> Move:
    if not (parts := _MOVE.fullmatch(plain)):
        raise InputError(
            f"{quoted(text)} is not a move: try 7H-5 (to column 5), 7H-F (to a foundation) or end"
        )
    card = _waste_top(position) if parts["card"] == "w" else _card(parts["card"])
    if place := parts["place"]:
        if place not in tuple("1234567f"):
            raise InputError(f"there is no column {quoted(place)}: they are numbered 1 to 7")
        return Move(f"{card}-{place.upper()}")
    if reason := _why_stuck(position, card):
        raise IllegalMoveError(reason)
    return _move_onto(position, card, _card(parts["onto"])) if parts["onto"] else _only_move(position, card)


def _waste_top(position: Position) -> Card:
    waste = position.layout(position.turn).waste
    if not waste or waste[-1] is None:
        raise IllegalMoveError(_why_no_move(position, aces=False) or "the waste is empty")
    return waste[-1]


def _move_onto(position: Position, card: Card, target: Card) -> Move:
    if target.suit == card.suit and target.rank == card.rank - 1:
        return Move(f"{card}-F")
    layout = position.layout(position.turn)
    column = column_of(layout, target)
    if column is None or layout.columns[column - 1].cards[-1] != target:
        raise IllegalMoveError(f"the {target.pretty} is not the last card of one of your columns")
    return Move(f"{card}-{column}")


def _only_move(position: Position, card: Card) -> Move:
    moves = [move for move in position.legal_moves() if move.card == card]
    if len(moves) > 1:
        raise InputError(f"the {card.pretty} can go to more than one place: say {listed(moves, 'or')}")
    if not moves:
        needs = f"a free {_colour(not card.is_red)} {rank_name(card.rank + 1)}" if card.rank < 13 else ""
        if _is_lone_king(position, card):
            needs = "nothing: a king with no card under it does not change columns"
        raise IllegalMoveError(
            f"the {card.pretty} has nowhere to go: {_why_not_up(position, card)}, "
            f"and in the columns it needs {needs or 'an empty one'}"
        )
    return moves[0]


def _why_no_move(position: Position, aces: bool = True) -> str:
    """What stops every move, or every move but an ace's."""
    if position.ending:
        return "the game is over"
    if position.due:
        return "the card that was turned must be named first"
    if aces and (move := position.forced_ace()) and move.card:
        return f"aces go up: the {move.card.pretty} must go to a foundation first"
    return ""


def _why_not_end(position: Position) -> str:
    move = next(move for move in position.legal_moves() if position.makes_progress(move))
    return f"in the one-deck game you cannot end while you can make progress, as with {move}"


def _why_stuck(position: Position, card: Card) -> str:
    """Why a card cannot move at all, wherever it might go."""
    if reason := _why_no_move(position, aces=False):
        return reason
    layout, name = position.layout(position.turn), f"the {card.pretty}"
    if column_of(layout, card) or layout.waste[-1:] == (card,):
        return "" if Move(f"{card}-F") in position.legal_moves() else _why_no_move(position)
    if card in layout.waste:
        return f"{name} is buried in the waste, and only the top card can be played"
    if card in layout.stock:
        return f"{name} is in the stock"
    if card not in position.unseen(position.turn):
        return f"{'the' if position.rules.decks == 1 else 'your'} {card.pretty} is on a foundation already"
    if any(column_of(position.layout(seat), card) for seat in position.rules.seats):
        return f"that {card.pretty} is another player's, and yours has not been turned up"
    return f"{name} has not been turned up"


def _why_not_up(position: Position, card: Card) -> str:
    layout = position.layout(position.turn)
    column = column_of(layout, card)
    if column and (last := layout.columns[column - 1].cards[-1]) != card:
        return f"the {card.pretty} cannot go up while the {last.pretty} covers it"
    return f"no foundation shows the {Card(card - 4).pretty} for the {card.pretty} to go on"


def _why_not_onto(position: Position, card: Card, column: int) -> str:
    layout = position.layout(position.turn)
    cards = layout.columns[column - 1].cards
    if reason := _why_no_move(position):
        return reason
    if card in cards:
        return f"the {card.pretty} is in column {column} already"
    if not cards:
        lone = _is_lone_king(position, card)
        return (
            "a king with no card under it stays where it is"
            if lone
            else "only a king goes to an empty column"
        )
    last = cards[-1]
    takes = f"only a {_colour(not last.is_red)} {rank_name(last.rank - 1)}" if last.rank > 1 else "no card"
    return f"the {card.pretty} cannot go on the {last.pretty}, which takes {takes}"


def _is_lone_king(position: Position, card: Card) -> bool:
    columns = position.layout(position.turn).columns
    return card.rank == 13 and any(not hidden and card in cards for hidden, cards in columns)


def _colour(red: bool) -> str:
    return "red" if red else "black"
