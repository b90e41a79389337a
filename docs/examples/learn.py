"""From nothing to an agent that beats `random`: `python learn.py`. It needs only dsai and NumPy.

The agent has one weight for each kind of move, and learns them from its wins and losses by REINFORCE.
"""

import numpy as np

import dsai
from dsai.interop.batch import Batch, observe, sensible_actions

KINDS = ["column to column", "waste to column", "column up", "waste up", "end"]
GAMES, STEPS, RATE = 128, 1000, 0.03


def kinds_of(observations, games, actions):
    """The kind of each action, in the game beside it."""
    from_waste = observations[games, 0, 7, actions // 8 % 52]
    return np.where(actions >= 416, 4, from_waste + 2 * (actions % 8 == 7))


def train():
    random, weights = np.random.default_rng(1), np.zeros(len(KINDS))
    batch = Batch(GAMES, opponent="greedy", sensible=True)  # against `random` it would have little to learn
    step, usual = batch.reset(), 0.0
    traces = np.zeros((GAMES, len(KINDS)))  # for each game, the gradient of the log chance of its moves
    for _ in range(STEPS):
        games, actions = np.nonzero(step.masks)
        kinds = kinds_of(step.observations, games, actions)
        odds = np.exp(weights[kinds])
        shuffled = np.lexsort((random.exponential(1 / odds), games))  # the first of each game is its choice
        chosen = shuffled[np.searchsorted(games, np.arange(GAMES))]
        np.add.at(traces, (games, kinds), -odds / np.bincount(games, odds)[games])
        traces[np.arange(GAMES), kinds[chosen]] += 1
        step = batch.step(actions[chosen])
        for game in np.flatnonzero(step.finished):
            reward = step.rewards[game, 0]
            weights += RATE * (reward - usual) * traces[game]
            usual += 0.02 * (reward - usual)
            traces[game] = 0
    return weights


class Agent:
    def __init__(self, weights):
        self.weights = weights

    def new_game(self, seed):
        self.random, self.has_shifted = np.random.default_rng(seed), False

    def choose(self, position):
        actions = np.array(sensible_actions(position, self.has_shifted))
        odds = np.exp(self.weights[kinds_of(observe(position, position.turn)[None], 0, actions)])
        move = dsai.Move(self.random.choice(actions, p=odds / odds.sum()))
        self.has_shifted = move.card is not None and not position.makes_progress(move)
        return move


if __name__ == "__main__":
    weights = train()
    print(*(f"{weight:+.1f}  {kind}" for kind, weight in zip(KINDS, weights, strict=True)), sep="\n")
    engines = [
        {"name": "trained", "spec": Agent(weights)},
        {"name": "untrained", "spec": Agent(np.zeros(len(KINDS)))},
        "random",
    ]
    print(dsai.run_tournament(engines, format="gauntlet", anchor="random", pairs=30, seed=1, luck=False))
