"""Whatever reaches the compiled core is either refused or makes a sound board."""

from random import Random

import pytest
from sampling import SOME_RULES, THOROUGH, some_positions

from dsai._core.rules import playouts
from dsai._core.rules.board import Board, Dealer
from dsai.game.cards import END
from dsai.game.referee import Game

REFUSALS = (ValueError, TypeError, OverflowError, KeyError)
ODD = [
    -1,
    0,
    1,
    2,
    3,
    4,
    6,
    7,
    24,
    25,
    51,
    52,
    63,
    64,
    255,
    256,
    418,
    2**16,
    2**32,
    2**64,
    None,
    1.5,
    "7H",
    [],
    (),
]


def arguments_of(position):
    board, rules = position.board, position.rules
    played = [board.played(seat) for seat in range(rules.players)]
    return (
        rules.core,
        board.turn,
        board.idle,
        board.done,
        played,
        [board.layout(i) for i in range(rules.decks)],
    )


def damaged(value, random):
    """The value with one part changed, dropped or doubled."""
    if not isinstance(value, list | tuple) or not value or random.random() < 0.05:
        return random.choice(ODD)
    items, at = list(value), random.randrange(len(value))
    items[at : at + 1] = random.choices([[damaged(items[at], random)], [], [items[at]] * 2], [18, 1, 1])[0]
    return type(value)(items)


def play_to_the_end(board):
    dealer = Dealer.sample(board, 1)
    assert dealer.perft(board, 1) == len(board.legal_moves())
    if not board.ending:
        _, board = playouts.finish(board, dealer, ["greedy"] * len(board.scores))
    assert board.winners and board.key == board.fresh_key and max(board.scores) <= 52


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_a_damaged_board_is_refused_or_can_be_played_out(rules):
    random, refused, accepted = Random(str(rules)), 0, 0
    for position in some_positions(rules):
        for _ in range(600 if THOROUGH else 60):
            try:
                board = Board(*damaged(arguments_of(position), random))
            except REFUSALS:
                refused += 1
            else:
                accepted += 1
                play_to_the_end(board)
    assert refused > accepted > 0


@pytest.mark.parametrize(
    "method", ["after", "reveal", "asking", "played", "unseen", "layout", "placeable", "makes_progress"]
)
def test_a_board_refuses_what_is_out_of_range(method):
    race = Game(1, "mode=race,aces=free").position.board
    board = race.after(END) if method == "reveal" else race
    for value in (-1, 418, 2**16 + END, 2**32, 2**64, None, 1.5, "7H", []):
        with pytest.raises(REFUSALS):
            getattr(board, method)(value)


def test_a_dealer_refuses_a_board_that_is_not_from_its_deal():
    board = Game(1).position.board
    for attempt in (
        lambda: Dealer(2).perft(board, 3),
        lambda: playouts.finish(board, Dealer(2), ["greedy", "greedy"]),
        lambda: playouts.finish(board, Dealer(1), ["greedy"]),
        lambda: Dealer(1).perft(board, 65),
        lambda: Dealer(1).perft(None, 1),
        lambda: Dealer(1).due_card(board),
        lambda: Dealer(1).opening((5, 0, 1, 0, True, False, 0)),
        lambda: Dealer.sample(None, 1),
        lambda: Dealer(-1),
        lambda: Dealer(2**64),
        lambda: board.__init__(*arguments_of(Game(2).position)),
    ):
        with pytest.raises(REFUSALS):
            attempt()


def test_a_sampled_dealer_opens_a_sound_game_or_none():
    opened = refused = 0
    for rules in SOME_RULES:
        for position in some_positions(rules, every=40):
            for start in (0, 5):  # by column and by cut
                try:
                    board = Dealer.sample(position.board, 1).opening((*rules.core[:-1], start))
                except ValueError:
                    refused += 1
                else:
                    opened += 1
                    play_to_the_end(board)
    assert refused and opened


def test_a_dealer_of_shown_cards_opens_a_sound_game_or_is_refused():
    rows, rules = [list(range(8)), list(range(20, 27))], Game(1, "start=cut").rules.core
    play_to_the_end(Dealer.showing(rows).opening(rules))
    for bad in ([], rows * 3, [rows[0][:6]], [[*rows[0], 0]], [[*rows[0], 52]], [list(range(32))], None):
        with pytest.raises(REFUSALS):
            Dealer.showing(bad)


def test_a_board_that_was_never_set_up_is_harmless():
    blank = Board.__new__(Board)
    assert (blank.legal_moves(), blank.plans(), blank.scores, blank.due) == ([], [], (), None)
    assert Dealer.sample(blank, 1).perft(blank, 3) == 0
    assert (blank.winners, blank.wanted, blank.next_cards, blank.blocking) == ([], [], [], (0, 0))
    assert blank.key == blank.fresh_key == blank.tidy_key
