import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest
from environments import VARIANTS, first_cards, shuffle_or_end
from extras import need

pyspiel = need("pyspiel")

from dsai.arena.runner import run_match  # noqa: E402
from dsai.engines.base import Engine, Limits  # noqa: E402
from dsai.engines.spec import create_engine  # noqa: E402
from dsai.errors import IllegalMoveError, InputError  # noqa: E402
from dsai.game.referee import Game  # noqa: E402
from dsai.interop.encoding import final_rewards, observe  # noqa: E402
from dsai.interop.openspiel import EngineBot, load_game, position_of, sensible_actions, state_of  # noqa: E402
from dsai.interop.openspiel_mcts import OpenSpielMcts  # noqa: E402


def dealt(game):
    """The state after the chance events that deal this game's cards."""
    state = load_game(game.rules).new_initial_state()
    for card in first_cards(game):
        assert state.is_chance_node()
        state.apply_action(card)
    return state


def follow(game, choose):
    state = dealt(game)
    while not game.is_over:
        assert position_of(state).key == game.position.key
        assert state.current_player() == game.position.turn - 1
        assert state.legal_actions() == game.position.legal_moves()
        assert set() < set(sensible_actions(state)) <= {plan[0] for plan in game.position.plans()}
        step = game.play(choose(game.position))
        state.apply_action(step.move)
        for card in step.turned:
            outcomes = dict(state.chance_outcomes())
            assert outcomes[card] == pytest.approx(1 / len(outcomes))
            state.apply_action(card)
    assert state.is_terminal()
    assert state.returns() == final_rewards(game.winners, game.rules)


@pytest.mark.parametrize("rules", VARIANTS)
def test_openspiels_own_checks_pass(rules):
    pyspiel.random_sim_test(load_game(rules), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("rules", VARIANTS)
def test_a_game_goes_as_the_referee_has_it(rules):
    follow(Game(3, rules), create_engine("random").choose)


@pytest.mark.parametrize("rules", ["standard", "start=cut", "players=4", "players=4,start=cut"])
def test_chance_deals_the_same_opening_as_the_core(rules):
    for deal in range(30):
        game = Game(deal, rules)
        assert position_of(dealt(game)) == game.position


@pytest.mark.parametrize(("deal", "rules"), [(13, "standard"), (13, "players=3"), (14, "mode=race")])
def test_stalling_forfeits(deal, rules):
    game = Game(deal, rules)
    follow(game, shuffle_or_end)
    assert game.ending == "forfeit"


def test_the_options_are_parameters():
    game = pyspiel.load_game("double_solitaire(players=3,passes=2,mode=one-deck)")
    assert game.num_players() == 3
    assert str(game.new_initial_state()).startswith("rules players=3,passes=2,mode=one-deck")
    assert str(pickle.loads(pickle.dumps(game)).new_initial_state()) == str(game.new_initial_state())
    assert str(pyspiel.load_game("double_solitaire").new_initial_state()).startswith("rules standard")
    with pytest.raises(InputError, match="draw"):
        pyspiel.load_game("double_solitaire(draw=2)")
    with pytest.raises(InputError, match="0 for no limit"):
        pyspiel.load_game("double_solitaire(passes=10)")


def test_a_state_shows_the_shared_observation_and_pickles():
    position = Game(7).position
    state = pickle.loads(pickle.dumps(state_of(position)))
    assert position_of(state) == position
    assert state.get_game().observation_tensor_shape() == [2, 13, 52]
    assert np.array_equal(state.observation_tensor(1), observe(position, 2).ravel())


def test_bad_actions_are_refused():
    state = load_game().new_initial_state()
    state.apply_action(0)
    for card in (0, 52):
        with pytest.raises(InputError):
            state.apply_action(card)
    with pytest.raises(InputError, match="dealt"):
        position_of(state)
    with pytest.raises(IllegalMoveError):
        state_of(Game(7).position).apply_action(417)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: state_of(Game(7)),
        lambda: position_of(pyspiel.load_game("tic_tac_toe").new_initial_state()),
        lambda: EngineBot(0, "greedy"),
        lambda: EngineBot(Engine),
        lambda: EngineBot("greedy", 100),
    ],
)
def test_the_wrong_kind_of_thing_is_refused(misuse):
    with pytest.raises(InputError):
        misuse()


def test_an_engine_of_ones_own_is_a_bot_and_gets_its_limits():
    class Last(Engine):
        def choose(self, position, limits):
            assert limits == Limits(nodes=5)
            return position.legal_moves()[-1]

    bot = EngineBot(Last(), Limits(nodes=5))
    bot.restart()
    assert bot.step(state_of(Game(13).position)) == 416


def test_a_bot_forgets_at_each_restart():
    bot, state = EngineBot("random"), state_of(Game(13).position)
    first = [bot.step(state) for _ in range(20)]
    bot.restart_at(state)
    assert [bot.step(state) for _ in range(20)] == first


def test_our_engines_play_as_bots_in_openspiels_own_loop():
    game = load_game()
    bots = [EngineBot("greedy"), pyspiel.make_uniform_random_bot(1, 1)]
    results = [pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[0] for seed in range(10)]
    assert sum(results) > 0


def test_openspiels_compiled_mcts_can_search_a_state():
    """Its `step` would crash the process, as it does on any game written in Python."""
    state = state_of(Game(13).position)
    bot = pyspiel.MCTSBot(load_game(), pyspiel.RandomRolloutEvaluator(1, 1), 2, 2, 100, True, 1, False)
    assert bot.mcts_search(state).best_child().action in state.legal_actions()


def test_openspiels_mcts_repeats_and_obeys_its_limits():
    position = next(p for p in (Game(deal).position for deal in range(99)) if len(p.legal_moves()) > 2)
    engine, moves = OpenSpielMcts(), []
    for _ in range(2):
        engine.new_game(2**64 - 1)
        moves.append(engine.choose(position, Limits(nodes=4)))
        assert engine.simulations == 4
    assert moves[0] == moves[1] in position.legal_moves()
    assert engine.choose(position, Limits(ms=0.001)) in position.legal_moves()
    assert engine.simulations == 2

    search = threading.Thread(target=engine.choose, args=(position, Limits(nodes=10**9)), daemon=True)
    search.start()
    while search.is_alive():
        engine.stop()
        search.join(0.01)


def test_openspiels_mcts_speaks_the_protocol():
    position = Game(13).position
    command = [sys.executable, "-m", "dsai.interop.openspiel_mcts"]
    answers = subprocess.check_output(command, input=f"dsi\nposition {position}\ngo nodes 3\n", text=True)
    assert answers.startswith("id name OpenSpiel MCTS")
    assert answers.splitlines()[-1] in [f"bestmove {move}" for move in position.legal_moves()]


def test_openspiels_mcts_plays_in_our_matches():
    rules = "draw=3,passes=1,mode=one-deck"  # for short games
    results = run_match("greedy", OpenSpielMcts(nodes=2), rules=rules, pairs=1, seed=1)
    assert (results.games, results.forfeits) == (2, 0)


def test_a_numbered_start_is_a_parameter_of_its_own():
    assert pyspiel.load_game("double_solitaire(starter=2)").opening.rules == Game(1, "start=2").rules
    assert dealt(Game(1, "players=3,start=3")).current_player() == 2
