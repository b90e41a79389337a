"""The core and the plain model play the same seeded games, under every option and mode."""

from dataclasses import asdict
from random import Random

import pytest
from model import Table
from sampling import EVERY_RULES, SOME_RULES, THOROUGH, lively_move

from dsai.game.cards import CARDS, Card
from dsai.game.deals import MAX_DEAL
from dsai.game.opening import Opening
from dsai.game.options import OPTIONS
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.rules import Rules

ROUNDS = 8 if THOROUGH else 1
LONGEST_GAME = 20_000


def cards_of_deck(position, seat):
    layout = position.layout(seat)
    owners = position.rules.seats if position.rules.decks == 1 else [seat]
    unknown_places = sum(hidden for hidden, _ in layout.columns) + (layout.waste + layout.stock).count(None)
    assert unknown_places == len(position.unseen(seat))
    return sorted(
        [card for column in layout.columns for card in column.cards]
        + [card for card in layout.waste + layout.stock if card]
        + [card for owner in owners for card in position.played(owner)]
        + list(position.unseen(seat))
    )


def check_closely(position, table):
    assert str(position) == table.text()
    again = Position.parse(table.text())
    assert (str(again), again.key, again.ending) == (table.text(), position.key, position.ending)
    for seat in position.rules.seats:
        assert cards_of_deck(position, seat) == list(CARDS)
    for move, is_progress in table.card_moves().items():
        legal = {str(move): move for move in position.legal_moves()}
        assert move not in legal or position.makes_progress(legal[move]) == is_progress


def play_both(game, table, random):
    """Play to the end. On a real table the model says which cards come to light."""
    race = game.rules.mode == "race"
    while not table.ending:
        assert not game.is_over and len(game.history) < LONGEST_GAME
        if race:
            table.turn = random.randrange(table.players)
        position = game.position.asking(table.turn + 1) if race else game.position
        assert (position.turn, list(position.idle)) == (table.turn + 1, table.idle)
        assert sorted(map(str, position.legal_moves())) == sorted(table.legal_moves())
        assert position.key == position.board.fresh_key
        if random.randrange(25) == 0:
            check_closely(position, table)
        move, side = lively_move(position, random), table.side
        before, coming = list(side.stock or side.waste), position.next_cards
        table.play(str(move))
        game.play(move, position.turn)
        if str(move) == "end" and coming:
            assert side.waste[-len(coming) :] == before[: len(coming)]
            assert all(card is None or str(card) == real for card, real in zip(coming, before, strict=False))
        while due := game.position.due:
            assert game.position.key == game.position.board.fresh_key
            unseen = {str(card) for card in game.position.unseen(due.seat)} & side.known
            game.reveal(side.up[due.column - 1][0] if due.column else min(unseen, key=side.waste.index))
    if race:
        table.turn = game.position.turn - 1  # who is asked is no rule of the race
    check_closely(game.position, table)
    assert (game.ending, [seat - 1 for seat in game.winners]) == (table.ending, table.winners)
    assert game.position.legal_moves() == []


def test_the_rules_that_are_tried_vary_every_option():
    assert [name for name in OPTIONS if len({getattr(rules, name) for rules in EVERY_RULES}) < 2] == []


@pytest.mark.parametrize("rules", EVERY_RULES, ids=str)
def test_whole_games_agree(rules):
    random = Random(str(rules))
    for _ in range(ROUNDS):
        deal = random.randint(0, MAX_DEAL)
        play_both(Game(deal, rules), Table(deal, **asdict(rules)), random)


@pytest.mark.parametrize("mode", ["turns", "race", "one-deck"])
def test_going_out_agrees(mode):
    for deal in range(40):
        game = Game(deal, Rules(mode=mode))
        play_both(game, Table(deal, mode=mode), Random(deal))
        if game.ending == "out":
            return
    pytest.fail("nobody went out, so going out was not checked")


@pytest.mark.parametrize("rules", [*SOME_RULES, Rules(draw=3, mode="one-deck")], ids=str)
def test_forgotten_cards_are_unknown_until_they_show_again(rules):
    forgotten = 0
    for deal in range(2 * ROUNDS):
        random, game, table = Random(deal), Game(deal, rules), Table(deal, **asdict(rules))
        while len(game.history) < 40 and not game.is_over:
            table.turn = game.position.turn - 1
            table.play(str(game.play(lively_move(game.position, random)).move))
        for side in table.sides:
            lost = {card for card in side.waste[:-1] if random.random() < 0.6}
            side.known -= lost
            forgotten += len(lost)
        play_both(Game.at_table(Position.parse(table.text())), table, random)
    assert forgotten


@pytest.mark.parametrize(
    "text", ["standard", "players=4", "start=cut", "players=4,start=cut", "start=2", "mode=race"]
)
def test_the_opening_agrees_with_the_model_and_with_a_real_table(text):
    rules = Rules.parse(text)
    for deal in [*range(100 * ROUNDS), MAX_DEAL]:
        table, position = Table(deal, **asdict(rules)), Game(deal, rules).position
        assert str(position) == table.text()
        cards, real = [[up[0] for up in side.up] + side.waste for side in table.sides], Opening.start(rules)
        while isinstance(real, Opening):
            real = real.reveal(Card(cards[real.seat - 1].pop(0)))
        assert real == position and not any(cards)
