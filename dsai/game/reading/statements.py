"""The lines of a position as people type them. `table` works out what they mean together."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from dsai.errors import InputError, PositionError, quoted, unknown_name
from dsai.game.cards import Card, goes_on
from dsai.game.layout import Column
from dsai.game.reading.cards import parse_card
from dsai.game.rules import Rules

_RANK, _SUIT = "(?:10|[1-9atjqk])", "[cdhs♣♦♥♠♧♢♡♤❤]"
_CARD = re.compile(f"{_RANK}{_SUIT}|{_SUIT}{_RANK}|[\U0001f0a1-\U0001f0de]", re.IGNORECASE)
_UNKNOWN = re.compile(r"(?:\?\??|##|\U0001f0a0)(?: ?[x×*] ?([0-9]{1,2})(?![0-9]))?", re.IGNORECASE)
_ODD_MARKS = re.compile(r"(?<!\?)\?(?:\?\?)+(?!\?)")
_UNSURE = re.compile(
    rf"(?<![^ ,/|])(?:(?:{_CARD.pattern})+\?+|\?(?:{_CARD.pattern})|{_SUIT}\?+)", re.IGNORECASE
)
_FENCE = re.compile(r"^(?:```+|~~~+)(?:[a-z]*$)?|^`|`+$")  # a position pasted from a chat comes in one
# What may or may not stand for cards, and how to say which.
_DOUBTS = {
    r"\?{4,}|#{4,}|(?<!\?)\?(?!\?).*\?\?|\?\?.*(?<!\?)\?(?!\?)": "write '??' for each unknown card",
    r"^stock[ :=]*\?*$": "give the number of cards, as in 'stock 18', or leave the line out",
    r"^(waste|stock).*, ?,": "write '??' for a card that you forgot",
}
# `##` is how some draw the back of a card, so pairs start no comment, unless a row of them opens the line.
_COMMENT = re.compile(r"^ ?#{3,}|(?<!#)#(?:##)*(?!#)")
_GAP = re.compile("-+|[/|]|none|empty")
_NAMED_SEAT = re.compile(r"(?:player ?)?([0-9]{1,4})(?: ?\([^()]*\))?", re.IGNORECASE)
_KEYWORD = re.compile(r"([a-z]+)[ :=,]*(.*)", re.IGNORECASE)
_DASHES = re.compile("[‐-―−]")


class Statement(NamedTuple):
    line: int
    keyword: str
    value: Any  # what that keyword's reader returns
    seat: int | None = None  # of the last `player` line so far
    doubt: str = ""  # why it might mean another number of cards than we read

    def error(self, cause: object, column: int | None = None) -> PositionError:
        error = PositionError(f"line {self.line}: {cause}")
        error.line, error.keyword, error.seat = self.line, self.keyword or None, self.seat
        error.cause, error.column = str(cause), column
        return error


class _ColumnError(InputError):
    def __init__(self, column: int, cause: object) -> None:
        super().__init__(str(cause))
        self.column = column


def read_statements(text: str) -> Iterator[Statement]:
    """Raises PositionError for a line that cannot be read."""
    seat = None
    for line, words, comment in _split(text):
        try:
            keyword, value, doubt = _read(words, comment)
        except InputError as error:
            at_fault = Statement(line, _keyword(words) or "", None, seat)
            raise at_fault.error(error, getattr(error, "column", None)) from None
        seat = value if keyword == "player" else seat
        yield Statement(line, keyword, value, seat, doubt)


@lru_cache(256)  # an engine is sent position after position, and most lines stay as they were
def _read(words: str, comment: str) -> tuple[str, Any, str]:
    if words.startswith(("{", "[{")):
        raise InputError("this looks like a game record, not a position; 'dsai analyze' reviews one")
    if (match := _KEYWORD.fullmatch(words)) is None:
        raise InputError(f"{quoted(words)} needs a keyword before it, such as 'columns' or 'waste'")
    if (keyword := _keyword(words)) is None:
        raise unknown_name("keyword", match[1], _READERS)
    if ".." in words:
        raise InputError("'...' could be any number of cards: write each one, or '??x3' for three")
    return keyword, _READERS[keyword](match[2].rstrip(" :,.")), _doubt(keyword, words, comment)


@lru_cache(256)  # and so do most columns
def read_cards(text: str) -> tuple[Card | None, ...]:
    """A list of cards, with None for each unknown one. Raises InputError."""
    text = _plain(text)
    if marks := _ODD_MARKS.search(text):  # three cards to some, and to others two
        raise InputError(f"{quoted(marks[0])} is unclear: write '??' for each unknown card, or '??x3'")
    if unsure := _UNSURE.search(text):
        raise InputError(
            f"{quoted(unsure[0])} is unclear: write the card if you are sure of it, or else '??'"
        )
    text = _UNKNOWN.sub(lambda match: " ?" * int(match[1] or 1) + " ", text)
    cards: list[Card | None] = []
    words = deque(re.findall(r"[^ ,/|]+", text))
    while words:
        word = words.popleft()
        if word == "?":
            cards.append(None)
        elif "".join(glued := _CARD.findall(word)) == word:
            cards += map(parse_card, glued)
        elif word.strip("-") and word.lower() not in ("none", "empty"):
            cards.append(_spaced_card(word, words))
    return tuple(cards)


def read_known_cards(text: str) -> tuple[Card, ...]:
    cards = read_cards(text)
    if None in cards:
        raise InputError("these cards are face up, so none of them can be '??'")
    return tuple(card for card in cards if card)


def _doubt(keyword: str, words: str, comment: str) -> str:
    if keyword not in ("columns", "waste", "stock"):
        return ""
    for pattern, advice in _DOUBTS.items():
        if re.search(pattern, words, re.IGNORECASE):
            return advice
    with suppress(InputError):
        if read_cards(comment):
            return "'#' starts a comment, which hides the cards after it; write '??' for an unknown card"
    cards = re.sub(r"^[a-z]+(?: - |[ :=,]*)", "", words.lower()).strip(" |.")
    for pile in re.split("[/|,]", cards) if keyword == "columns" else [cards]:
        with suppress(InputError):
            # Marks between all the cards only part them. Any other may be a gap, or a choice of two cards.
            sizes = [len(read_cards(between)) for between in _GAP.split(pile)]
            if (mark := _GAP.search(pile)) and any(sizes) and (set(sizes) != {1} or len(sizes) == 2):
                return f"leave out the {quoted(mark[0])}, or write '??' for a card that you forgot"
    return ""


def _spaced_card(first: str, rest: deque[str]) -> Card:
    """A card such as `7 ♥` or `seven of hearts`. Its later words are taken from `rest`."""
    for more in range(3):
        with suppress(InputError):
            card = parse_card(" ".join([first, *islice(rest, more)]))
            for _ in range(more):
                rest.popleft()
            return card
    return parse_card(first)  # which refuses it


def _plain(text: str) -> str:
    """Without what keyboards and word processors add: odd spaces and dashes, and invisible marks."""
    if not text.isascii():
        text = _DASHES.sub("-", unicodedata.normalize("NFKC", text))
        text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c not in "\ufe0e\ufe0f")
    return " ".join(text.replace("\x1a", " ").split())


def _split(text: str) -> Iterator[tuple[int, str, str]]:
    """Each statement's line, words and comment. Where all are on one line, `;` counts as a line break."""
    lines = text.rstrip().splitlines()
    for number, line in enumerate(lines, 1):
        in_comment = False
        for place, part in enumerate(_FENCE.sub("", _plain(line)).split(";"), 1):
            words, *comment = _COMMENT.split(part, maxsplit=1)
            words = words.strip(" ,")
            # A `;` ends a comment as a line break does, unless what follows it is plainly more prose.
            is_prose = in_comment and not _keyword(words)
            if words and not is_prose:
                yield number if len(lines) > 1 else place, words, "".join(comment)
            in_comment = is_prose or bool(comment)


def _keyword(words: str) -> str | None:
    word = match[1].lower() if (match := _KEYWORD.match(words)) else ""
    return next((keyword for keyword in (word, word + "s") if keyword in _READERS), None)


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", text):
        raise InputError(f"expected a number from 0 to 9999, not {quoted(text)}")
    return int(text)


def _seat(text: str) -> int:
    if not (match := _NAMED_SEAT.fullmatch(text)):
        raise InputError(f"expected a player's number and nothing more, not {quoted(text)}")
    return int(match[1])


def _nothing(text: str) -> None:
    if text:
        raise InputError(f"this keyword stands alone, without {quoted(text)}")


def _waste(text: str) -> tuple[Card | None, ...]:
    cards = read_cards("" if text == "0" else text)
    if cards and cards[-1] is None:
        raise InputError("the top of a waste is face up, so it cannot be '??'; list the bottom card first")
    return cards


def _stock(text: str) -> tuple[Card | None, ...]:
    count = re.fullmatch("([0-9]{1,2})(?: cards?)?", text, re.IGNORECASE)
    return (None,) * int(count[1]) if count else read_cards(text)


def _columns(text: str) -> tuple[Column, ...]:
    parts = re.split("[/|]" if re.search("[/|]", text) else ",", text)
    blank_ends = {place for place in (0, len(parts) - 1) if not parts[place].strip()}
    if len(parts) - len(blank_ends) == 7:  # bars drawn round the row as well as within it
        parts = [part for place, part in enumerate(parts) if place not in blank_ends]
    if len(parts) != 7:
        raise InputError(
            f"expected 7 columns, not {len(parts)}: put '/' between them, and '-' for an empty one"
        )
    columns = tuple(_column(number, part) for number, part in enumerate(parts, 1))
    # The columns may be listed in any order, but only one was ever dealt six face-down cards, and so on.
    for dealt, hidden in enumerate(sorted(column.hidden for column in columns)):
        if hidden > dealt:
            number, column = next((n, c) for n, c in enumerate(columns, 1) if c.hidden >= n)
            cause = f"column {number} has {column.hidden} face down, but is dealt only {number - 1}"
            raise _ColumnError(number, cause)
    return columns


def _column(number: int, text: str) -> Column:
    try:
        return _as_column(number, read_cards(text))
    except InputError as error:
        raise _ColumnError(number, error) from None


def _as_column(number: int, cards: tuple[Card | None, ...]) -> Column:
    run = tuple(card for card in cards if card)
    hidden = len(cards) - len(run)
    if hidden and not run:
        raise InputError(f"the last card of column {number} must be face up")
    if any(cards[:hidden]):
        raise InputError(f"column {number} has a face-down card on a face-up one; list the bottom card first")
    for below, card in pairwise(run):
        if not goes_on(card, below):
            raise InputError(
                f"the {card.pretty} cannot lie on the {below.pretty} in column {number}: "
                "face-up cards go down by one in alternating colours"
            )
    return Column(hidden, run)


_READERS: dict[str, Callable[[str], Any]] = {
    "rules": Rules.parse,
    "turn": _seat,
    "idle": _number,
    "offered": _nothing,
    "foundations": read_known_cards,
    "player": _seat,
    "played": read_cards,
    "score": _number,
    "columns": _columns,
    "waste": _waste,
    "stock": _stock,
    "pass": _number,
    "done": _nothing,
}
