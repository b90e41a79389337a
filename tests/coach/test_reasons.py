"""Every kind of reason is checked against the position by other means than those that wrote it."""

import re
from collections import Counter
from random import Random

from dsai.coach.reasons import reasons
from dsai.engines.spec import create_engine
from dsai.game.cards import CARDS, DONE, END, Move
from dsai.game.position import Position
from dsai.game.referee import Game, quick_record

GAMES = 2000
RULES = ["standard", "standard", "draw=3,passes=3", "aces=free", "players=3", "mode=one-deck"]
BY_NAME = {card.pretty: card for card in CARDS}
PARTS = {
    "CARD": "((?:10|[2-9AJQK])[♣♦♥♠])",
    "THEIR": r"(their|player \d's)",
    "YOUR": "(?:your|the)",
    "STANDING": r"you (lead by \d+|trail by \d+|are level)",
    "USE": "which (can go up|fits a column)",
    "PLACE": r"(column \d|the waste|the stock)",
    "NUMBER": r"(\d+)",
}


class Scene:
    """One plan in one position."""

    def __init__(self, position, plan):
        self.before, self.move, self.last, self.seat = position, plan[0], plan[-1], position.turn
        self.after = self.next = position.after(plan[0])
        if len(plan) > 1:
            self.after = (self.next.asking(self.seat) if self.next.turn != self.seat else self.next).after(
                plan[1]
            )
        self.own, self.left = position.layout(self.seat), self.next.layout(self.seat)
        self.card = self.move.card
        self.source = next(
            (n for n, column in enumerate(self.own.columns, 1) if self.card in column.cards), 0
        )
        self.turns = self.source and self.next.due and self.own.columns[self.source - 1].hidden
        self.others = [plan[-1] for plan in position.plans() if plan[-1].card]

    def theirs(self, whose):
        seat = 3 - self.seat if whose == "their" else int(whose[7])
        assert seat != self.seat and (whose == "their") == (self.before.rules.players == 2)
        assert self.before.rules.mode != "one-deck"
        return self.before.layout(seat)

    def holds(self, card):
        return self.move == END and Move(f"{card}-F") in self.others

    def stands(self, words):
        scores = self.before.scores
        lead = scores[self.seat - 1] - max(scores[: self.seat - 1] + scores[self.seat :])
        return words == (f"lead by {lead}" if lead > 0 else f"trail by {-lead}" if lead else "are level")

    def is_useful(self, card, use):
        if use == "can go up":
            return wanted(self.next, card)
        return any(fits(card, run[-1]) if run else card.rank == 13 for _, run in self.left.columns)

    def blocks_in(self, turns):
        position = self.before
        for _ in range(turns):
            if position.ending:
                return False
            position = ended(position)
        return position.ending == "blocked"

    def opens(self, card):
        return wanted(self.after, card) and not wanted(self.before, card)


def ended(position):
    """Only the idle count moves on, which spares the check from aces that would have to go up."""
    seats = position.rules.seats
    layouts = [position.layout(seat) for seat in seats][: position.rules.decks]
    return Position.build(position.rules, layouts, [*map(position.played, seats)], 1, [position.idle[0] + 1])


def wanted(position, card):
    up = [card for seat in position.rules.seats for card in position.played(seat)]
    return up.count(card) < (position.rules.decks if card.rank == 1 else up.count(card - 4))


def fits(card, below):
    return below.rank - card.rank == 1 and below.is_red != card.is_red


def on_top(layout, card):
    return card in layout.waste[-1:] or any(card in run[-1:] for _, run in layout.columns)


def lies_in(layout, card, place):
    if place.startswith("column"):
        return card in layout.columns[int(place[-1]) - 1].cards
    return card in getattr(layout, place.removeprefix("the "))


CHECKS = {
    "plays the last card and wins": lambda s: s.after.ending == "out" and s.after.winners == (s.seat,),
    "blocks the game while STANDING": lambda s, how: s.after.ending == "blocked" and s.stands(how),
    "stops while STANDING": lambda s, how: s.move == DONE and s.stands(how),
    "frees the CARD to go up": lambda s, c: s.last == Move(f"{c}-F") and not on_top(s.own, c),
    "clears column NUMBER for the CARD": lambda s, n, king: (
        n == s.source
        and s.left.columns[n - 1] == (0, ())
        and king.rank == 13
        and (king in s.left.waste[-1:] or any(down and run[0] == king for down, run in s.left.columns))
    ),
    "the CARD must go up": lambda s, c: c == s.card and all(m.card.rank == 1 for m in s.before.legal_moves()),
    "takes the place that THEIR CARD is waiting for": lambda s, whose, c: (
        s.move == Move(f"{c}-F") and on_top(s.theirs(whose), c) and not wanted(s.after, c)
    ),
    "scores, and lets YOUR CARD follow": lambda s, c: s.opens(c) and on_top(s.left, c),
    "scores the CARD": lambda s, c: s.move == Move(f"{c}-F"),
    "makes a place for the CARD, which lies on a face-down card": lambda s, c: (
        on_top(s.left, s.card)
        and fits(c, s.card)
        and any(down and run[0] == c for down, run in s.own.columns)
        and not any(move.card == c and move.column for move in s.before.legal_moves())
    ),
    "keeps the CARD in the columns instead of scoring it": lambda s, c: (
        c == s.card and s.move.column and Move(f"{c}-F") in s.before.legal_moves()
    ),
    "brings the CARD out of the waste": lambda s, c: c == s.card == s.own.waste[-1],
    "empties column NUMBER": lambda s, n: n == s.source and s.left.columns[n - 1] == (0, ()),
    "moves the CARD off column NUMBER": lambda s, c, n: (c, n) == (s.card, s.source),
    "uncovers the CARD in the waste, USE": lambda s, c, use: (
        s.own.waste[-2:] == (c, s.card) and s.is_useful(c, use)
    ),
    "turns the last face-down card of column NUMBER": lambda s, n: n == s.source and s.turns == 1,
    "turns a card in YOUR deepest column": lambda s: s.turns > sorted(down for down, _ in s.own.columns)[-2],
    "turns one of the NUMBER face-down cards in column NUMBER": lambda s, down, n: (
        (down, n) == (s.turns, s.source)
    ),
    "uncovers the CARD, which can go up": lambda s, c: (
        on_top(s.left, c) > on_top(s.own, c) and wanted(s.next, c)
    ),
    "holds the CARD back: THEIR CARD is waiting": lambda s, c, whose, higher: (
        s.holds(c) and higher == c + 4 and on_top(s.theirs(whose), higher) and not wanted(s.before, higher)
    ),
    "holds the CARD back: THEIR CARD is in PLACE": lambda s, c, whose, higher, place: (
        s.holds(c)
        and higher == c + 4
        and lies_in(s.theirs(whose), higher, place)
        and not wanted(s.before, higher)
    ),
    "holds the CARD back: YOUR CARD could go on it": lambda s, c, lower: (
        s.holds(c) and fits(lower, c) and c not in s.own.waste and lower not in s.before.played(s.seat)
    ),
    "STANDING, and the game blocks in NUMBER turns unless someone makes progress": lambda s, how, turns: (
        s.move == END and s.stands(how) and s.blocks_in(turns)
    ),
    "turns up the CARD, USE": lambda s, c, use: (
        s.move == END and s.left.waste[-1] == c and s.is_useful(c, use)
    ),
    "keeps the CARD off the foundations for now": Scene.holds,
    "no card can go up, leave the waste or be turned": lambda s: (
        not any(map(s.before.makes_progress, s.before.legal_moves()))
    ),
    "leaves the CARD in PLACE for now": lambda s, c, place: (
        s.move == END and lies_in(s.own, c, place) and c in (move.card for move in s.others)
    ),
    "but lets THEIR CARD up": lambda s, whose, c: on_top(s.theirs(whose), c) and s.opens(c),
}
PATTERNS = {kind: re.compile(re.sub("[A-Z]{3,}", lambda part: PARTS[part[0]], kind)) for kind in CHECKS}


def check(scene, clause):
    for kind, pattern in PATTERNS.items():
        if match := pattern.fullmatch(clause):
            facts = [int(word) if word.isdigit() else BY_NAME.get(word, word) for word in match.groups()]
            assert CHECKS[kind](scene, *facts), (clause, str(scene.before), scene.move)
            return kind
    raise AssertionError(f"no check for {clause!r}")


def positions():
    """One from each of many games, mostly early, as those are the quickest to reach."""
    for deal in range(GAMES):
        game = Game(deal, RULES[deal % len(RULES)])
        policies = [("greedy", "book")[deal // len(RULES) % 2]] * game.rules.players
        moves = quick_record(deal, game.rules, policies, policies).moves
        stop = len(moves) - 1 if deal % 25 == 0 else int(len(moves) * Random(deal).random() ** 2)
        for move in moves[:stop]:
            game.play(move)
        while len(game.position.plans()) == 1 and len(game.history) < len(moves) - 1 and deal % 7:
            game.play(moves[len(game.history)])
        yield game.position
    race, engine = Game(1, "mode=race"), create_engine("greedy")
    while not race.is_over:
        yield race.position
        race.play(engine.choose(race.position))


def test_reasons_are_true_and_tell_moves_apart():
    used = Counter()
    for position in positions():
        plans = list({plan[0]: plan for plan in position.plans()}.values())
        whys = reasons(position, plans)
        assert len(set(whys)) == len(plans), (whys, str(position))
        for move in set(position.legal_moves()).difference(plan[0] for plan in plans):
            plans.append((move,))  # an outside engine may choose it, and then it is explained alone
            whys += reasons(position, plans[-1:])
        seen = {card for seat in position.rules.seats for card in set(CARDS) - set(position.unseen(seat))}
        for plan, why in zip(plans, whys, strict=True):
            assert {BY_NAME[name] for name in re.findall(PARTS["CARD"], why)} <= seen
            scene = Scene(position, plan)
            used.update(check(scene, clause) for clause in re.split(", (?=but)", why))
    assert set(CHECKS) - set(used) == set()
