"""For `make soak`: a whole real game under each rule set, followed on a phone with a slip put right."""

import pytest
from onlooker import Onlooker
from tables import PHONE

from dsai.game.options import RULE_SETS
from dsai.game.referee import Game


@pytest.mark.parametrize("rule_set", RULE_SETS, ids=lambda each: each.rules)
def test_a_whole_game_is_followed_and_reviewed(visit, rule_set):
    visitor = visit("history", size=PHONE, touch=True)
    onlooker = Onlooker(visitor, Game(1664, rule_set.rules))
    onlooker.begin(rule_set.name)
    onlooker.follow(slip=True)
    assert onlooker.was_corrected
    assert visitor.rest()["frame"]["text"] == onlooker.game.position.text()
    visitor.sees("#overlay .scores", "".join(map(str, onlooker.game.position.scores)))
    print(f"{rule_set.name}: {len(onlooker.game.history)} moves, {onlooker.taps} taps")
    visitor.press("Review")
    visitor.count("#review .graph", 1)
