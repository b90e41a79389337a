"""`Dealer.sample` must make every deal that fits a position equally likely."""

from collections import Counter
from math import sqrt

from dsai._core.rules.board import Dealer
from dsai.game.cards import CARDS, END, Card, Move
from dsai.game.layout import Column, Layout
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.rules import Rules


def is_even(counts, cells):
    """Whether chi-squared is within five standard deviations of what chance gives."""
    expected = counts.total() / cells
    squares = sum((n - expected) ** 2 for n in counts.values()) + (cells - len(counts)) * expected**2
    return abs(squares / expected - (cells - 1)) < 5 * sqrt(2 * (cells - 1))


def turned_by(dealer, board, moves):
    cards = []
    for move in moves:
        board = board.after(move)
        while board.due:
            cards.append(dealer.due_card(board))
            board = board.reveal(cards[-1])
    return tuple(cards)


def small_table():
    """Four unknown places for player 1 (two columns, a forgotten card, the stock) and two for player 2."""
    hands = [{Card(name) for name in names.split()} for names in ("KC KD KS TH JH QH KH", "KC QS KS")]
    empty = (Column(0, ()),)
    first = Layout(
        (Column(1, (Card("KC"),)), Column(1, (Card("KD"),)), *empty * 5), (None, Card("KS")), (None,)
    )
    second = Layout((Column(0, (Card("KC"),)), *empty * 6), (), (None, None))
    return Position.build(Rules(), [first, second], [set(CARDS) - hand for hand in hands])


def test_every_arrangement_of_a_small_table_is_as_likely_as_any_other():
    board, moves = small_table().board, [Move("KC-3"), Move("KD-4"), Move("KS-5"), END, END, END, END]
    counts = Counter(turned_by(Dealer.sample(board, seed), board, moves) for seed in range(10_000))
    assert len(counts) == 4 * 3 * 2 * 2
    assert is_even(counts, len(counts))


def test_every_card_is_as_likely_in_every_place_of_a_full_stock():
    board = Game(1, "aces=free,draw=3").position.board
    counts = Counter()
    for seed in range(1500):
        counts.update(enumerate(turned_by(Dealer.sample(board, seed), board, [END] * 16)))
    assert len(counts) == 48 * 45
    assert is_even(counts, len(counts))


def test_a_series_brings_every_card_to_every_place_before_any_comes_twice():
    board = Game(1, "aces=free").position.board
    series = [turned_by(Dealer.sample(board, 3, number), board, [END] * 10) for number in range(2 * 45)]
    for deals in (series[:45], series[45:]):
        assert [len(set(place)) for place in zip(*deals, strict=True)] == [45] * 10
    assert not set(series[:45]) & set(series[45:])


def test_a_slight_bias_would_be_noticed():
    assert not is_even(Counter({cell: 180 + 56 * (cell % 2) for cell in range(48)}), 48)


def test_a_sample_depends_on_the_position_and_the_seed_alone():
    position = Game(1, "aces=free").position
    boards = position.board, Position.parse(str(position)).board
    one, same = (turned_by(Dealer.sample(board, 5), board, [END] * 20) for board in boards)
    assert one == same != turned_by(Dealer.sample(boards[0], 6), boards[0], [END] * 20)
