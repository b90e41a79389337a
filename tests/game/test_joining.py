"""A game that is joined under way, with only the scores to say whose cards are up."""

import pytest
from sampling import played_game

from dsai.errors import InputError
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.game.sketch import Sketch


def by_scores(position):
    return Sketch.parse(position._text(lambda seat: (), "\n"))


@pytest.mark.parametrize(
    "rules", ["standard", "players=3,draw=3", "turned=plays", "mode=race", "mode=one-deck"]
)
def test_the_real_cards_are_never_refused_and_no_guess_is_shown(rules):
    guessed_wrong = 0
    for deal in range(3):
        steps = played_game(deal, rules, 200).history[50:]
        game = Game.at_table(by_scores(steps[0].position))
        guessed_wrong += game.position != steps[0].position
        for index, step in enumerate(steps):
            if index % 25 == 0:
                again = Sketch.parse(game.sketch.text())
                for seat in game.rules.seats:
                    assert set(game.sketch.played(seat)) <= set(step.position.played(seat))
                    assert set(game.sketch.unseen(seat)) >= set(step.position.unseen(seat))
                    assert again.unseen(seat) == game.sketch.unseen(seat)
            game.play(step.move, step.seat)
            for card in step.turned:
                game.reveal(card)
        assert Game.replay(Record.parse(game.record().to_json())).sketch.text() == game.sketch.text()
    assert guessed_wrong


def test_a_turned_card_settles_its_owner_until_it_is_taken_back():
    game = Game.at_table(
        Sketch.parse(
            """foundations 2c; player 1; score 1; columns 9c / ?? 9d / ??x2 9h / ??x3 9s / ??x4 7c
        / ??x5 7d / ??x5 7h; waste -; player 2; columns 9c / ?? 9d / ??x2 9h / ??x3 9s / ??x4 7c
        / ??x5 7d / ??x5 7h; waste -""".replace("\n", "")
        )
    )
    for turned, played in (("AC", "2C"), ("2C", "AC")):
        assert game.sketch.played(1) == () and not game.sketch.is_complete
        game.play("end")
        with pytest.raises(InputError, match="seen already"):
            game.reveal("9C")
        game.reveal(turned)
        assert game.sketch.is_complete and [*map(str, game.sketch.played(1))] == [played]
        game.undo()
