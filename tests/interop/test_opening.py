"""A game that is opened card by card starts as the numbered deal does."""

import pytest
from environments import VARIANTS, first_cards

from dsai.game.opening import Opening
from dsai.game.referee import Game


def assert_opens_alike(game):
    table = Opening.start(game.rules)
    for card in first_cards(game):
        table = table.reveal(card)
    assert table == game.position


@pytest.mark.parametrize("rules", [*VARIANTS, "start=cut", "players=4,start=cut"])
def test_card_by_card_gives_the_cores_opening(rules):
    for deal in range(100):
        assert_opens_alike(Game(deal, rules))


@pytest.mark.parametrize(("deal", "ties", "starter"), [(1_810_106, 6, 2), (8_363_064, 7, 1)])
def test_the_longest_ties_are_settled_alike(deal, ties, starter):
    game = Game(deal)
    ranks = [card.rank for card in first_cards(game)]
    assert ranks[:ties] == ranks[7 : 7 + ties]
    assert game.position.turn == starter
    assert_opens_alike(game)
