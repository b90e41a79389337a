import numpy as np
import pytest
from environments import VARIANTS
from extras import need

need("pettingzoo")

from pettingzoo.test import api_test, seed_test  # noqa: E402
from pettingzoo.utils.wrappers import TerminateIllegalWrapper  # noqa: E402

from dsai.engines.spec import create_engine  # noqa: E402
from dsai.errors import InputError  # noqa: E402
from dsai.game.referee import Game  # noqa: E402
from dsai.interop.batch import Batch  # noqa: E402
from dsai.interop.encoding import observe  # noqa: E402
from dsai.interop.pettingzoo import env  # noqa: E402

# PettingZoo says these of every environment with action masks but its own.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent probably"
)


@pytest.mark.parametrize("rules", VARIANTS)
def test_pettingzoos_own_checks_pass(rules):
    api_test(env(rules), num_cycles=50)
    seed_test(lambda: env(rules), num_cycles=20)


def test_a_whole_game_rewards_the_winner():
    table, engine, rewards = env(), create_engine("greedy"), {}
    table.reset(seed=7)
    game = table.unwrapped.game
    assert game.position == Game(7).position
    for agent in table.agent_iter():
        observation, rewards[agent], over, _, _ = table.last()
        assert list(np.flatnonzero(observation["action_mask"])) == game.position.legal_moves()
        table.step(None if over else np.int32(engine.choose(game.position)))
    (winner,) = game.winners
    assert rewards == {f"player_{winner - 1}": 1, f"player_{2 - winner}": -1}


def test_each_agent_sees_its_own_side_first_and_only_the_mover_has_actions():
    table, position = env("players=3"), Game(7, "players=3").position
    table.reset(seed=7)
    for seat, agent in enumerate(table.agents, 1):
        seen = table.observe(agent)
        assert np.array_equal(seen["observation"], observe(position, seat))
        assert seen["action_mask"].any() == (seat == position.turn)


def test_a_seed_fixes_the_later_deals_too():
    def deals(seed):
        table = env()
        return [table.reset(seed=seed) or table.unwrapped.game.deal for seed in (seed, None, None)]

    assert deals(1) == deals(np.int64(1))
    assert len({*deals(1), *deals(2)}) == 6


@pytest.mark.parametrize("action", [417, 418, -1, 1.5, None, "end"])
def test_a_bad_action_changes_nothing(action):
    table = env(render_mode="ansi")
    table.reset(seed=7)
    with pytest.raises(InputError):
        table.step(action)
    assert table.render() == Game(7).position.text()


def test_true_is_not_action_one():
    table = env()
    table.reset(seed=7)
    with pytest.raises(InputError, match="whole number"):
        table.step(True)


@pytest.mark.parametrize("method", ["observe", "action_space", "observation_space"])
@pytest.mark.parametrize("agent", ["player_2", 0])
def test_an_unknown_agent_is_refused(method, agent):
    table = env()
    table.reset(seed=7)
    with pytest.raises(InputError, match="unknown agent"):
        getattr(table, method)(agent)


def last_rewards(table):
    rewards = {}
    for agent in table.agent_iter():
        rewards[agent] = table.last()[1]
        table.step(None)
    return rewards


def test_a_wrapper_can_cut_an_episode_short():
    table = env()
    table.reset(seed=7)
    table.unwrapped.truncations = dict.fromkeys(table.agents, True)
    assert last_rewards(table) == {"player_0": 0, "player_1": 0}


def test_pettingzoos_wrapper_turns_an_illegal_action_into_a_loss():
    table = TerminateIllegalWrapper(env(), illegal_reward=-1)
    table.reset(seed=7)
    table.step(417)
    assert last_rewards(table) == {"player_0": -1, "player_1": 0}


def test_any_seed_of_gymnasiums_will_do():
    def deals(seed):
        game = env()
        return [game.reset(seed=each) or game.unwrapped.game.deal for each in (seed, None)]

    assert deals(2**64 + 7)[0] == deals(np.uint64(2**63 + 7))[0] == 7
    assert deals(2**200) == deals(2**200) != deals(0)
    with pytest.raises(InputError):
        deals(-1)


def test_the_sensible_mask_is_the_batchs():
    game, batch = env(sensible=True), Batch(1, first_deal=7, sensible=True)
    game.reset(seed=7)
    step, narrower = batch.reset(), 0
    while not step.finished[0]:
        actions = np.flatnonzero(game.last()[0]["action_mask"])
        assert np.array_equal(actions, np.flatnonzero(step.masks[0]))
        narrower += len(actions) < len(batch.position(0).legal_moves())
        game.step(actions[0])
        step = batch.step(actions[:1])
    assert narrower
