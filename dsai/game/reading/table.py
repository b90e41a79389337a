"""From the text of a position to its parts: fills in what was left out, and refuses what cannot be."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product
from typing import Any, NamedTuple

from dsai.arguments import expect
from dsai.errors import InputError
from dsai.files import read_text
from dsai.game.cards import SUIT_SIGNS, SUITS, Card, by_suit, card_of
from dsai.game.layout import STOCK, Layout
from dsai.game.ownership import Capacity, Claim, Ownership
from dsai.game.reading.statements import Statement, read_statements
from dsai.game.rules import STANDARD, Rules
from dsai.text import counted

MAX_POSITION_SIZE = 65_536  # characters, or bytes of a file; four players' written form has under 1,500

_DECK = 52
_TOP = Statement(1, "", None)
_LAYOUT_KEYWORDS = ("columns", "waste", "stock", "pass")


class TableParts(NamedTuple):
    rules: Rules
    layouts: tuple[Layout, ...]
    ownership: Ownership
    counters: tuple[int, tuple[int, ...], tuple[int, ...], bool]  # turn, idle, done and offered


def read_position_text(path: str) -> str:
    """What a position file holds, or standard input for `-`. Raises InputError."""
    return read_text(path, MAX_POSITION_SIZE, "position")


def read_table(text: str) -> TableParts:
    """Read a position that may be incomplete. Raises InputError with the line and the cause."""
    expect(text, str, "the text of a position")
    if len(text) > MAX_POSITION_SIZE:
        raise InputError(f"a position may have at most {MAX_POSITION_SIZE:,} characters")
    statements = list(read_statements(text))
    if not statements:
        raise InputError("the position is empty")
    return _Table(statements).parts()


@dataclass
class _Section:
    """The lines about one player, or about the table as a whole."""

    name: str
    heading: Statement
    statements: dict[str, Statement] = field(default_factory=dict)

    def add(self, statement: Statement) -> None:
        first = self.statements.setdefault(statement.keyword, statement)
        if first is not statement:
            cause = f"{self.name} already has a '{first.keyword}' line, at line {first.line}"
            raise statement.error(cause)

    def __contains__(self, keyword: str) -> bool:
        return keyword in self.statements

    def get(self, keyword: str, default: object = ()) -> Any:
        return self.statements[keyword].value if keyword in self.statements else default

    def error(self, keyword: str, cause: str, column: int | None = None) -> InputError:
        return self.statements.get(keyword, self.heading._replace(keyword=keyword)).error(cause, column)

    @cached_property
    def played(self) -> list[Card]:
        return [card for card in self.get("played") if card]

    @cached_property
    def lists_all_played(self) -> bool:
        return "played" in self and None not in self.get("played")

    def places(self) -> Iterator[tuple[Card, str, int | None, str]]:
        """Each card that is named, with the keyword of its line, its column and its place in words."""
        for keyword, statement in self.statements.items():
            if keyword == "columns":
                for number, column in enumerate(statement.value, 1):
                    yield from ((card, keyword, number, f"column {number}") for card in column.cards)
            elif keyword in ("played", "waste", "stock"):
                place = "the played cards" if keyword == "played" else f"the {keyword}"
                yield from ((card, keyword, None, place) for card in statement.value if card)

    @cached_property
    def in_columns(self) -> int:
        return sum(column.hidden + len(column.cards) for column in self.get("columns"))

    @property
    def laid_out(self) -> int:
        return self.in_columns + len(self.get("waste")) + len(self.get("stock"))

    def layout(self, cards_up: int) -> Layout:
        stock = self.get("stock", (None,) * (_DECK - cards_up - self.laid_out))
        return Layout(self.get("columns"), self.get("waste"), stock, self.get("pass", 1))


class _Table:
    def __init__(self, statements: list[Statement]) -> None:
        self.rules = _rules_of(statements)
        self.common = _Section("the table", _TOP)
        self.players = self._sort(statements)
        self.one_deck = self.rules.decks == 1
        self.decks = [self.common] if self.one_deck else self.players

    def parts(self) -> TableParts:
        for deck in self.decks:
            self._check_layout(deck)
        turn = self.common.get("turn", 1)
        if turn not in self.rules.seats:
            raise self.common.error("turn", f"the turn must be 1 to {self.rules.players}, not {turn}")
        claims = self._claims(self._cards_up())
        scores = self._scores(claims)
        cards_up = [sum(scores)] if self.one_deck else scores
        if cards_up.count(_DECK) > 1:
            raise self.common.error("foundations", "two players cannot both have gone out")
        counters = self.players if self.rules.mode == "race" else [self.common]
        idle = tuple(section.get("idle", self.common.get("idle", 0)) for section in counters)
        done = tuple(seat for seat, player in enumerate(self.players, 1) if "done" in player)
        return TableParts(
            self.rules,
            tuple(deck.layout(count) for deck, count in zip(self.decks, cards_up, strict=True)),
            Ownership(claims, scores),
            (turn, idle, done, self._offered(turn)),
        )

    def _sort(self, statements: list[Statement]) -> list[_Section]:
        """Give each line to the player or the table that it is about."""
        race = self.rules.mode == "race"
        common = {"rules", "turn", "offered", "foundations"}
        common.update(_LAYOUT_KEYWORDS if self.rules.mode == "one-deck" else (), () if race else ["idle"])
        players: dict[int, _Section] = {}
        player = None
        for statement in statements:
            keyword, value = statement.keyword, statement.value
            if keyword == "player":
                if value not in self.rules.seats:
                    raise statement.error(
                        f"there is no player {value} in a game of {self.rules.players} players"
                    )
                if value in players:
                    raise statement.error(
                        f"player {value} is given twice, first at line {players[value].heading.line}"
                    )
                player = players[value] = _Section(f"player {value}", statement)
            elif keyword == "done" and not race:
                raise statement.error("only in a race can a player be done: add 'rules mode=race'")
            elif keyword in common or (keyword == "idle" and player is None):
                self.common.add(statement)
            elif player is None:
                raise statement.error(f"say whose '{keyword}' line this is: put 'player 1' before it")
            else:
                player.add(statement)
        for seat in self.rules.seats:
            if seat not in players and self.rules.decks > 1:
                raise statements[-1].error(f"the position ends without the lines of player {seat}")
        return [
            players.get(seat, _Section(f"player {seat}", _TOP._replace(seat=seat)))
            for seat in self.rules.seats
        ]

    def _offered(self, turn: int) -> bool:
        if "offered" not in self.common:
            return False
        if self.rules.turned != "plays":
            raise self.common.error("offered", "a card is offered only under 'rules turned=plays'")
        if not self.players[turn - 1].get("waste"):
            raise self.common.error("offered", f"player {turn} has no card on the waste to be offered")
        return True

    def _check_layout(self, deck: _Section) -> None:
        # With the stock and the score both given, a wrong count of cards cannot add up to 52.
        is_counted = "stock" in deck and (self.one_deck or "played" in deck or "score" in deck)
        for statement in deck.statements.values():
            if statement.doubt and not is_counted:
                raise statement.error(
                    f"this '{statement.keyword}' line can be read in two ways: {statement.doubt}"
                )
        if "columns" not in deck:
            raise deck.error("columns", f"{deck.name} has no 'columns' line")
        if "waste" not in deck and len(deck.get("stock")) != STOCK:
            raise deck.error("waste", f"{deck.name} has no 'waste' line; write 'waste -' for an empty one")
        if (size := deck.laid_out - deck.in_columns) > STOCK:
            cause = f"{deck.name} has {size} cards in the stock and waste, but only {STOCK} are dealt there"
            raise deck.error("stock" if "stock" in deck else "waste", cause)
        if not 1 <= deck.get("pass", 1) <= (self.rules.passes or 1):
            passes = self.rules.passes
            advice = f"must be 1 to {passes}" if passes else "is counted only under a rule such as passes=3"
            raise deck.error("pass", f"the pass {advice}")
        seen: dict[Card, str] = {}
        for card, keyword, column, place in deck.places():
            if card in seen:
                where = f" in {place}" if seen[card] == place else f": {seen[card]} and {place}"
                raise deck.error(keyword, f"{deck.name} has the {card.pretty} twice{where}", column)
            seen[card] = place

    def _cards_up(self) -> Counter[Card]:
        """How many copies of each card are on the foundations."""
        if "foundations" in self.common:
            tops: tuple[Card, ...] = self.common.get("foundations")
            for suit, piles in Counter(top.suit for top in tops).items():
                if piles > self.rules.decks:
                    sign, most = SUIT_SIGNS[SUITS.index(suit)], self.rules.decks
                    cause = f"{piles} piles of {sign} are too many for {most}; give only each pile's top card"
                    raise self.common.error("foundations", cause)
            return Counter(card_of(rank, top.suit) for top in tops for rank in range(1, top.rank + 1))
        if not all(
            player.lists_all_played or self._score_range(player) == range(1) for player in self.players
        ):
            raise InputError(
                "add a 'foundations' line with each pile's top card, or 'foundations -' for none"
            )
        up = Counter[Card](card for player in self.players for card in player.played)
        for player in self.players:
            for card in player.played:
                if card.rank > 1 and up[card] > up[below := card_of(card.rank - 1, card.suit)]:
                    raise player.error("played", f"the {card.pretty} has no {below.pretty} to lie on")
        return up

    def _claims(self, up: Counter[Card]) -> tuple[Claim, ...]:
        """Who may have played each card. A `played` line is both all that its player has up, and no more."""
        said = Counter[Card]()
        for player in self.players:
            for card in player.played:
                said[card] += 1
                if said[card] > min(up[card], self.rules.decks):
                    more = "no other" if said[card] > 1 else "no"
                    cause = (
                        f"{player.name} played the {card.pretty}, but the foundations hold {more} such card"
                    )
                    raise player.error("played", cause)
        alone = [frozenset([seat]) for seat in range(self.rules.players)]
        claims = [Claim(card, 1, alone[n]) for n, player in enumerate(self.players) for card in player.played]
        unchecked = up if self.one_deck else up - said  # a deck of one's own has been checked for twins
        places = [{card: place for card, *_, place in deck.places()} for deck in self.decks if unchecked]
        for card in sorted(unchecked, key=by_suit):
            sure = {seat for seat, player in enumerate(self.players) if card in player.played}
            excuses = {}
            for seat, player in enumerate(self.players):
                deck = seat % len(self.decks)
                if card in places[deck] and (self.one_deck or seat not in sure):
                    excuses[seat] = f"{self.decks[deck].name} has it in {places[deck][card]}"
                elif player.lists_all_played and seat not in sure:
                    excuses[seat] = f"{player.name} does not list it as played"
            seats = frozenset(range(self.rules.players)).difference(excuses)
            if len(seats) < up[card]:
                times = "" if up[card] == 1 else " twice" if up[card] == 2 else f" {up[card]} times"
                but = " and ".join(dict.fromkeys(excuses.values()))
                raise self.common.error(
                    "foundations", f"the foundations hold the {card.pretty}{times}, but {but}"
                )
            if up[card] > len(sure):
                claims.append(Claim(card, up[card] - len(sure), seats - sure))
        return tuple(claims)

    def _score_range(self, player: _Section) -> range:
        """The scores that a player's own lines allow."""
        stated = len(player.get("played")) if "played" in player else player.get("score", None)
        if player.get("score", stated) != stated:
            raise player.error("score", f"{player.name} played {stated} cards, so that is their score")
        if self.one_deck:
            return range(_DECK + 1) if stated is None else range(stated, stated + 1)
        return self._can_have_gone_up(player, stated)

    def _can_have_gone_up(self, deck: _Section, stated: int | None) -> range:
        """How many of a deck's cards can be on the foundations, given that it has 52."""
        most = _DECK - deck.laid_out
        least = most if "stock" in deck else max(0, _DECK - STOCK - deck.in_columns)
        if most >= 0 and stated is None:
            return range(least, most + 1)
        if most >= 0 and stated is not None and least <= stated <= most:
            return range(stated, stated + 1)
        parts = [f"{deck.in_columns} in the columns", f"{len(deck.get('waste'))} in the waste"]
        if "stock" in deck:
            parts.append(f"{len(deck.get('stock'))} in the stock")
        if stated is not None:
            parts.append(f"{stated} on the foundations")
        total = deck.laid_out + (stated or 0)
        if "stock" not in deck and total < _DECK:
            cause = f"{deck.name} has cards missing, since a stock and waste hold at most {STOCK}"
        else:
            cause = f"{deck.name} has {total} cards, not {_DECK}"
        raise deck.error("stock" if "stock" in deck else "columns", f"{cause}: {', '.join(parts)}")

    def _scores(self, claims: tuple[Claim, ...]) -> tuple[int, ...]:
        total = sum(claim.copies for claim in claims)
        if self.one_deck:
            self._can_have_gone_up(self.common, total)
        ranges = [self._score_range(player) for player in self.players]
        capacity = Capacity(claims, self.rules.players)
        tries = ((*others, total - sum(others)) for others in product(*ranges[:-1]))
        found = list(islice((each for each in tries if each[-1] in ranges[-1] and capacity.allows(each)), 2))
        if len(found) == 1:
            return found[0]
        if found:
            player = next(p for p, one, other in zip(self.players, *found, strict=True) if one != other)
            lines = "a line 'score N'" + ("" if self.one_deck else " or 'stock N'")
            raise player.error(
                "score", f"the score of {player.name} cannot be worked out: add {lines} for them"
            )
        spans = (str(r[0]) if len(r) == 1 else f"{r[0]} to {r[-1]}" for r in ranges)
        scores = " and ".join(f"{span} for {p.name}" for span, p in zip(spans, self.players, strict=True))
        if sum(r[0] for r in ranges) <= total <= sum(r[-1] for r in ranges):
            cause = f"the cards in sight leave no way to share the foundations as {scores}"
        else:
            cause = f"the foundations hold {counted(total, 'card')}, but the players' lines leave {scores}"
            if total < sum(r[0] for r in ranges):
                cause += ": are any cards left out, such as the face-down ones (??x3)?"
        raise self.common.error("foundations", cause)


def _rules_of(statements: list[Statement]) -> Rules:
    """The stated rules, or else the standard game for as many players as there are."""
    stated: list[Rules] = [each.value for each in statements if each.keyword == "rules"]
    seats = [each.value for each in statements if each.keyword == "player" and each.value <= 4]
    return stated[0] if stated else replace(STANDARD, players=max([2, *seats]))
