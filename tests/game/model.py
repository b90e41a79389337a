"""The rules again, in the plainest Python and sharing nothing with the package, to check the core against.

Cards and moves are strings, seats count from 0, and the table holds the real cards.
"""

from dataclasses import dataclass, field
from itertools import groupby

RANKS, SUITS = "A23456789TJQK", "CDHS"
DEFAULTS = {
    "players": 2,
    "start": "column",
    "draw": 1,
    "passes": None,
    "aces": "forced",
    "turned": "waits",
    "mode": "turns",
}


def rank(card):
    return RANKS.index(card[0]) + 1


def goes_on(card, under):
    return rank(card) + 1 == rank(under) and (card[1] in "DH") != (under[1] in "DH")


def splitmix64(state):
    while True:
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield z ^ z >> 31


def shuffled_decks(number, count):
    numbers = splitmix64(number)
    decks = [[r + s for s in SUITS for r in RANKS] for _ in range(count)]
    for deck in decks:
        for i in range(51, 0, -1):
            j = next(numbers) % (i + 1)
            deck[i], deck[j] = deck[j], deck[i]
    return decks


@dataclass
class Side:
    down: list  # for each column, bottom card first
    up: list
    stock: list  # next card first
    waste: list = field(default_factory=list)
    pass_number: int = 1
    known: set = field(default_factory=set)  # of the stock and waste

    @classmethod
    def dealt(cls, deck):
        cards = iter(deck)
        columns = [[next(cards) for _ in range(size)] for size in range(1, 8)]
        return cls([column[:-1] for column in columns], [column[-1:] for column in columns], list(cards))

    @property
    def talon(self):
        return len(self.stock) + len(self.waste)

    def turn_card(self):
        self.waste.append(self.stock.pop(0))
        self.known.add(self.waste[-1])

    def seen(self, cards):
        return [card if card in self.known else None for card in cards]

    def columns_for(self, card):
        return [i for i, up in enumerate(self.up) if (goes_on(card, up[-1]) if up else card[0] == "K")]


class Table:
    def __init__(self, number, **options):
        self.options = DEFAULTS | options
        self.mode, self.players = self.options["mode"], self.options["players"]
        decks = shuffled_decks(number, 1 if self.mode == "one-deck" else self.players)
        self.sides = [Side.dealt(deck) for deck in decks]
        self.piles = []  # the top card of each
        self.played = [[] for _ in range(self.players)]
        self.idle = [0] * (self.players if self.mode == "race" else 1)
        self.done = set()
        self.offered = False
        self.ending, self.winners = None, []
        self.turn = self.starter() if self.mode == "turns" else 0

    def starter(self):
        if isinstance(self.options["start"], int):
            return self.options["start"] - 1
        cut = self.options["start"] == "cut"
        tied = list(range(self.players))
        for i in range(24 if cut else 7):
            ranks = {}
            for seat in tied:
                side = self.sides[seat]
                if cut:
                    side.turn_card()
                ranks[seat] = rank(side.waste[-1] if cut else side.up[i][-1])
            tied = [seat for seat in tied if ranks[seat] == min(ranks.values())]
            if len(tied) == 1:
                break
        return tied[0]

    @property
    def side(self):
        return self.sides[self.turn % len(self.sides)]

    def can_go_up(self, card):
        return card[0] == "A" or RANKS[rank(card) - 2] + card[1] in self.piles

    def card_moves(self):
        """Each move of a card, and whether it is progress."""
        side, moves = self.side, {}
        for card in [up[-1] for up in side.up if up] + side.waste[-1:]:
            if self.can_go_up(card):
                moves[f"{card}-F"] = True
        for card in side.waste[-1:]:
            moves |= {f"{card}-{i + 1}": True for i in side.columns_for(card)}
        for down, up in zip(side.down, side.up, strict=True):
            for card in up:
                if card[0] != "K" or down:
                    moves |= {f"{card}-{i + 1}": bool(down) and card == up[0] for i in side.columns_for(card)}
        return moves

    def legal_moves(self):
        if self.ending:
            return []
        moves = self.card_moves()
        aces = [move for move in moves if move[0] == "A" and move[-1] == "F"]
        if aces and self.options["aces"] == "forced":
            return aces
        may_end = self.mode != "one-deck" or not any(moves.values())
        return [*moves] + ["end"] * may_end + ["done"] * (self.mode == "race" and self.turn not in self.done)

    def play(self, move):
        if move == "end":
            self.end()
        elif move == "done":
            self.done.add(self.turn)
        else:
            self.move_cards(*move.split("-"))
        scores = [len(cards) for cards in self.played]
        if (sum(scores) if self.mode == "one-deck" else scores[self.turn]) == 52:
            self.ending, self.winners = "out", [self.turn]
        elif self.is_blocked():
            self.ending = "blocked"
            self.winners = [seat for seat, score in enumerate(scores) if score == max(scores)]

    def move_cards(self, card, place):
        side, progress = self.side, place == "F"
        if side.waste[-1:] == [card]:
            lifted, progress = [side.waste.pop()], True
            self.offered = False
            side.known.update(side.waste[-1:])
        else:
            i = next(i for i, up in enumerate(side.up) if card in up)
            at = side.up[i].index(card)
            side.up[i], lifted = side.up[i][:at], side.up[i][at:]
            if side.down[i] and not side.up[i]:
                side.up[i], progress = [side.down[i].pop()], True
        if place == "F":
            if card[0] != "A":
                self.piles.remove(RANKS[rank(card) - 2] + card[1])
            self.piles.append(card)
            self.played[self.turn].append(card)
        else:
            side.up[int(place) - 1] += lifted
        if progress:
            self.idle, self.done = [0] * len(self.idle), set()

    def end(self):
        if self.offered:
            self.offered, self.turn = False, (self.turn + 1) % self.players
            return
        side = self.side
        if not side.stock and side.waste and side.pass_number != self.options["passes"]:
            side.stock, side.waste = side.waste, []
            side.pass_number += 1
        turned = side.stock[: self.options["draw"]]
        for _ in turned:
            side.turn_card()
        self.idle[self.turn if self.mode == "race" else 0] += 1
        playable = turned and (self.can_go_up(turned[-1]) or side.columns_for(turned[-1]))
        self.offered = bool(self.options["turned"] == "plays" and playable and not self.is_blocked())
        if (self.mode == "turns" and not self.offered) or (self.mode == "one-deck" and not playable):
            self.turn = (self.turn + 1) % self.players

    def is_blocked(self):
        if self.mode == "race":
            return all(s in self.done or self.idle[s] > side.talon + 1 for s, side in enumerate(self.sides))
        return self.idle[0] > self.players * (max(side.talon for side in self.sides) + 1)

    def text(self):
        changed = [f"{name}={value}" for name, value in self.options.items() if value != DEFAULTS[name]]
        lines = [f"rules {','.join(changed) or 'standard'}", f"turn {self.turn + 1}"]
        if self.mode != "race":
            lines.append(f"idle {self.idle[0]}")
        lines += ["offered"] * self.offered
        lines.append(f"foundations {written(sorted(self.piles, key=lambda card: (card[1], -rank(card))))}")
        if self.mode == "one-deck":
            lines += self.side_lines(self.side)
        for seat, played in enumerate(self.played):
            lines += [
                f"player {seat + 1}",
                f"played {written(sorted(played, key=lambda c: (c[1], rank(c))))}",
            ]
            if self.mode != "one-deck":
                lines += self.side_lines(self.sides[seat])
            if self.mode == "race":
                lines += [f"idle {self.idle[seat]}"] + ["done"] * (seat in self.done)
        return "; ".join(lines)

    def side_lines(self, side):
        columns = [written([None] * len(down) + up) for down, up in zip(side.down, side.up, strict=True)]
        return [
            f"columns {' / '.join(columns)}",
            f"waste {written(side.seen(side.waste))}",
            f"stock {written(side.seen(side.stock))}",
        ] + [f"pass {side.pass_number}"] * bool(self.options["passes"])


def written(cards):
    words = []
    for card, same in groupby(cards):
        count = len(list(same))
        words += [card] * count if card else ["??" if count == 1 else f"??x{count}"]
    return " ".join(words) or "-"
