"""A game in play, as a state machine. Its hosts own the engines, the time, the locks and the storage."""
