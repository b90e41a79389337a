"""Hints, their reasons, and the review of a game. One judge serves them all."""
