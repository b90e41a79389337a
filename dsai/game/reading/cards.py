"""A card or a move in all the ways that people type one."""

import re
import unicodedata
from typing import NamedTuple

from dsai.errors import InputError, quoted
from dsai.game.cards import CARDS, DONE, END, RANKS, Card, Move

MAX_LENGTH = 200

_SIGNS = {sign: suit for suit, signs in zip("cdhs", ("♣♧", "♦♢", "♥♡❤", "♠♤"), strict=True) for sign in signs}
_SIGNS |= dict.fromkeys("‐‑‒–—−→", "-") | dict.fromkeys("\ufe0e\ufe0f\ufeff\u200b\u200e\u200f", "")
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_WORDS = (
    dict(zip(_RANK_WORDS.split(), RANKS.lower(), strict=True))
    | {suit + plural: suit[0] for suit in ("club", "diamond", "heart", "spade") for plural in ("", "s")}
    | {"of": "", "the": ""}
)
_MOVE_WORDS = (
    _WORDS
    | dict.fromkeys(("to", "on", "onto", "column", "col"), "")
    | {"foundation": "f", "foundations": "f", "up": "f", "waste": "w"}
)
_RANK = "(?:10|[1-9atjqk])"
_CARD = f"{_RANK} *[cdhs]|[cdhs] *{_RANK}"
_MOVE = re.compile(f"(?P<card>{_CARD}|w)[ ,:>-]*(?:(?P<onto>{_CARD})|(?P<place>f|[0-9]+))?")
_WRITTEN = {name: card for card in CARDS for name in (str(card), str(card).lower())}  # the quick way
_ENDINGS = {"end": END, "e": END, "end turn": END, "done": DONE}


class TypedMove(NamedTuple):
    """What was said of a card's move. The position must supply the rest."""

    card: Card | None  # None for the top of the waste
    place: str | None  # 1 to 7, or F
    onto: Card | None


def parse_card(text: str) -> Card:
    """`7H`, `10d`, `1h`, `h7`, `7♥`, `🂷` or `seven of hearts`. Raises InputError."""
    if isinstance(text, str) and text in _WRITTEN:
        return _WRITTEN[text]
    plain = _plain(text, _WORDS)
    if not re.fullmatch(_CARD, plain):
        raise InputError(f"{quoted(text)} is not a card: give its rank and suit, such as 7H, 10D or QS")
    return _card(plain)


def read_move(text: str) -> Move | TypedMove:
    """`end`, `done`, or what the text says of a card's move. Raises InputError."""
    plain = _plain(text, _MOVE_WORDS)
    if plain in _ENDINGS:
        return _ENDINGS[plain]
    if not (parts := _MOVE.fullmatch(plain)):
        raise InputError(
            f"{quoted(text)} is not a move: try 7H-5 (to column 5), 7H-F (to a foundation) or end"
        )
    card, onto, place = parts.groups()
    if place and place not in tuple("1234567f"):
        raise InputError(f"there is no column {quoted(place)}: they are numbered 1 to 7")
    return TypedMove(
        None if card == "w" else _card(card), place and place.upper(), _card(onto) if onto else None
    )


def _plain(text: str, shortened: dict[str, str]) -> str:
    """The text in lower-case letters and digits, with the words for ranks, suits and places shortened."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise InputError(f"{quoted(text)} is not a card or a move")
    letters = "".join(_spelled(sign) for sign in unicodedata.normalize("NFKC", text).lower())
    words = re.sub("[a-z]+", lambda word: shortened.get(word[0], word[0]), letters)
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
