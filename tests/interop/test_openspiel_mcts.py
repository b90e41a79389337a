import pickle

from extras import need

from dsai import Game, create_engine
from dsai.game.cards import END

need("pyspiel")

from dsai.interop.openspiel_mcts import OpenSpielMcts  # noqa: E402


def test_it_takes_a_loss_rather_than_stall():
    game, greedy = Game(11), create_engine("greedy")
    while not game.is_over:
        game.play(greedy.choose(game.position))
    position = game.history[-1].position
    assert position.turn not in game.winners
    assert len(position.legal_moves()) > 1
    assert OpenSpielMcts(nodes=50).choose(position) == END


def test_it_can_be_sent_to_a_worker():
    engine, position = OpenSpielMcts(nodes=3), Game(13).position
    assert pickle.loads(pickle.dumps(engine)).choose(position) == engine.choose(position)
