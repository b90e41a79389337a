"""Self-play, fitting the net, and batches of games."""
