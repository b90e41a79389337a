"""Training the evaluator by self-play."""
