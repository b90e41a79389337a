"""The game itself: cards, rules, positions and their text, the referee and records."""
