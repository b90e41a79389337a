"""Fronts for reinforcement learning: a batched environment, OpenSpiel and PettingZoo."""
