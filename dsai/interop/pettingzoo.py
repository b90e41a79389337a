"""Double Solitaire as a PettingZoo environment, in which the agents take turns."""

from random import Random
from typing import Any, SupportsIndex

import numpy as np

from dsai.arguments import whole_number
from dsai.errors import unknown_name
from dsai.game.deals import MAX_DEAL
from dsai.game.referee import Game
from dsai.game.rules import STANDARD, Rules, as_rules
from dsai.interop.encoding import (
    ACTIONS,
    as_move,
    final_rewards,
    observation_shape,
    observe,
    sensible_actions,
)

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError("this needs PettingZoo: pip install 'dsai[pettingzoo]'") from error

__all__ = ["env"]

_RENDER_MODES = ["ansi", "human"]


def env(rules: Rules | str = STANDARD, render_mode: str | None = None, *, sensible: bool = False) -> AECEnv:
    """`reset(seed=N)` deals number N, and `unwrapped.game` is the referee's Game. Raises InputError."""
    return OrderEnforcingWrapper(_Environment(as_rules(rules), render_mode, sensible))


class _Environment(AECEnv):
    def __init__(self, rules: Rules, render_mode: str | None, sensible: bool) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise unknown_name("render mode", str(render_mode), _RENDER_MODES)
        self.metadata = {
            "name": "double_solitaire_v0",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.rules = rules
        self.render_mode = render_mode
        self.possible_agents = [f"player_{player}" for player in range(rules.players)]
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 255, observation_shape(rules), np.uint8),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._sensible = sensible
        self._later_deals = Random()

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[self._known(agent)]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is None:
            self.game = Game(self._later_deals.randint(0, MAX_DEAL), self.rules)
        else:
            seed = whole_number("a seed", seed)
            self.game = Game(seed % (MAX_DEAL + 1) if seed > 0 else seed, self.rules)
            self._later_deals.seed(seed)
        self.agents = list(self.possible_agents)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_game()

    def step(self, action: SupportsIndex) -> None:
        """Raises IllegalMoveError, saying why, and changes nothing, if the action is not legal."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:  # a wrapper can end an episode, too
            self._was_dead_step(action)
        else:
            self.game.play(as_move(action))
            self._follow_game()

    def observe(self, agent: str) -> dict[str, Any]:
        position, seat = self.game.position, self.possible_agents.index(self._known(agent)) + 1
        mask = np.zeros(ACTIONS, np.int8)
        if seat == position.turn and not self.game.is_over:
            has_shifted = self.game._stalled[seat - 1] > 0
            moves = sensible_actions(position, has_shifted) if self._sensible else position.legal_moves()
            mask[moves] = 1
        return {"observation": observe(position, seat), "action_mask": mask}

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game.position.text(), end="\n\n")
        return self.game.position.text() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _known(self, agent: str) -> str:
        if agent not in self.possible_agents:
            raise unknown_name("agent", str(agent), self.possible_agents)
        return agent

    def _follow_game(self) -> None:
        self.agent_selection = self.possible_agents[self.game.position.turn - 1]
        self.terminations = dict.fromkeys(self.agents, self.game.is_over)
        self.rewards = dict(zip(self.agents, final_rewards(self.game.winners, self.rules), strict=True))
        self._cumulative_rewards = dict(self.rewards)  # only the last move is rewarded
        if self.render_mode == "human":
            self.render()
