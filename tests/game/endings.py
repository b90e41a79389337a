"""Small endings, and an exact solver that can use every legal move or only a set of plans."""

from dsai.game.cards import CARDS, END
from dsai.game.layout import Column, Layout
from dsai.game.position import Position
from dsai.game.referee import Game, quick_record
from dsai.game.rules import Rules

LONGEST_LINE = 250  # within what Python lets a function recurse


class TooLargeError(Exception):
    pass


class Solver:
    """Seat 1's expected result, with the margin as a tie-break, when all others play against that seat."""

    def __init__(self, ways_out, most_positions=10**9):
        self.ways_out, self.most_positions = ways_out, most_positions
        self.values, self.boards = {}, []
        self.line = set()  # the positions on the way to this one

    def value(self, board):
        key = board.key
        if key not in self.values:
            assert key not in self.line, "play went round in a circle"
            if len(self.values) > self.most_positions or len(self.line) > LONGEST_LINE:
                raise TooLargeError
            self.line.add(key)
            self.values[key] = self._work_out(board)
            self.line.remove(key)
            self.boards.append(board)
        return self.values[key]

    def _work_out(self, board):
        if board.ending:
            mine, *others = board.scores
            return (0 in board.winners) / len(board.winners) + (mine - max(others)) / 100
        if due := board.due:
            cards = board.unseen(due[0])
            return sum([self.value(board.reveal(card)) for card in cards]) / len(cards)
        return (min if board.turn else max)([self.value(then) for then in self.ways_out(board)])


def after(position, plan):
    for move in plan:
        position = position.after(move)
    return position


def by_legal_moves(board):
    """Every progress or `end`, from every arrangement that the turn can reach without either."""
    waste = board.layout(board.turn)[1]
    visited, waiting = {board.key}, [board]
    while waiting:
        here = waiting.pop()
        for move in here.legal_moves():
            then = here.after(move)
            if move == END or move % 8 == 7 or waste[-1:] == [move // 8] or then.due:
                yield then
            elif then.key not in visited:
                visited.add(then.key)
                waiting.append(then)


def by_plans(keep=lambda plan, plans: True):
    def ways_out(board):
        plans = board.plans()
        return (after(board, plan) for plan in plans if keep(plan, plans))

    return ways_out


def frees_a_card(plan):
    """A run goes to its twin, so that the card under it can go up."""
    return len(plan) == 2 and plan[1] % 8 == 7


def clears_for_a_king(plan):
    return len(plan) == 2 and plan[1] % 8 != 7


# For each kind of ending: the cards of the player who has most, the suits in play, and a plan it must offer.
KINDS = {
    "loose": ((3, 6), (0, 1, 2, 3), None),
    "twins": ((5, 8), (0, 1, 2), frees_a_card),
    "crowded": ((9, 11), (0, 1), clears_for_a_king),
    "one suit": ((11, 13), (0,), None),
}


def random_ending(random, kind):
    if kind == "played":
        return _late_in_a_game(random)
    rules = _random_rules(random)
    (fewest, most), suits, wanted = KINDS[kind]
    suits = [suit ^ flip for flip in [random.randrange(4)] for suit in suits]  # colours stay paired
    while True:
        sizes = [random.choice([1, 1, 2, 3] if rules.players == 2 else [1, 1, 2]) for _ in rules.seats]
        mover = random.choice(rules.seats)
        sizes[mover - 1] = random.randint(fewest, most)
        hands = _taken_back(random, sizes, suits)
        played = [set(CARDS) - set(hand) for hand in hands]
        for _ in range(10 * all(hands)):
            layouts = [_laid_out(random, rules, hand, kind) for hand in hands]
            position = Position.build(rules, layouts, played, mover, [random.randint(0, 2)])
            if not wanted or any(map(wanted, position.plans())):
                return position


def _random_rules(random):
    return Rules(
        players=random.choice([2, 2, 2, 2, 2, 3, 3, 4]),
        start=random.choice(["column", "cut"]),
        draw=random.choice([1, 1, 3]),
        passes=random.choice([None, None, 1, 2]),
        aces=random.choice(["forced", "free"]),
        turned=random.choice(["waits", "waits", "plays"]),
    )


def _late_in_a_game(random):
    """A whole table, just before one of the last few cards that moved in a dealt game."""
    rules = _random_rules(random)
    policies = [random.choice(["greedy", "book"]) for _ in rules.seats]
    game = Game.replay(quick_record(random.randrange(10**9), rules, policies, policies))
    steps = [step for step in game.history if step.move != END]
    return random.choice(steps[-4:]).position


def _taken_back(random, sizes, suits):
    """Start from full foundations, and hand each player some of their own cards from the tops."""
    hands = [[] for _ in sizes]
    seats = [seat for seat, size in enumerate(sizes) for _ in range(size)]
    random.shuffle(seats)
    missing = [0] * 52 + [len(sizes)] * 4
    for seat in seats:
        tops = [c for c in CARDS if c % 4 in suits and missing[c] < missing[c + 4] and c not in hands[seat]]
        if tops:
            # In one suit go deep, so as to reach the ace.
            hands[seat].append(min(tops) if len(suits) == 1 else random.choice(tops))
            missing[hands[seat][-1]] += 1
    return hands


def _laid_out(random, rules, hand, kind):
    cards = random.sample(hand, len(hand))
    buried = random.choice([0, 0, 1, 1, 2])
    if kind == "crowded":  # bury the cards that go up first, so that clearing a column matters
        cards.sort(key=lambda card: card - 4 not in hand)
        buried = 2
    hidden = [cards.pop() for _ in range(min(len(cards) - 1, buried))]
    talon = [cards.pop() for _ in range(min(len(cards) - 1, random.choice([0, 0, 1, 1, 2, 3])))]
    runs = []
    for left, card in reversed(list(enumerate(sorted(cards)))):
        fits = [run for run in runs if _goes_on(card, run[-1])]
        spare = kind != "crowded" or left >= 7 - len(runs)
        if fits and spare and (kind != "loose" or random.random() < 0.5):
            random.choice(fits).append(card)
        elif len(runs) < 7:
            runs.append([card])
        else:
            talon.append(card)
    kings = [i for i, run in enumerate(runs) if run[0].rank == 13 and kind == "crowded"]
    under = [random.choice(kings or range(len(runs))) for _ in hidden]
    columns = [Column(under.count(i), tuple(run)) for i, run in enumerate(runs)]
    columns += [Column(0, ())] * (7 - len(runs))
    random.shuffle(columns)
    random.shuffle(talon)
    waste = random.randint(0, len(talon))
    talon = [None if i != waste - 1 and random.random() < 0.15 else card for i, card in enumerate(talon)]
    return Layout(
        tuple(columns), tuple(talon[:waste]), tuple(talon[waste:]), random.randint(1, rules.passes or 1)
    )


def _goes_on(card, under):
    return card.rank + 1 == under.rank and card.is_red != under.is_red
