"""What each net is trained on."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from dsai.game.rules import Rules

# Mostly itself, but other players lead to positions that it would never reach alone.
_OPPONENTS = {"self": 84, "past": 10, "book": 3, "greedy": 3}
_STANDARD_SHARE = 0.7
_HOUSE_SHARE = 0.65  # of the other games, those with just one of the two commonest options


class Course(NamedTuple):
    name: str
    share: float  # its games, for each game of the two-player net
    tables: dict[Rules, float]  # how often each is played; the first is the one on the learning curve

    def draw_game(self, random: Random) -> tuple[Rules, str]:
        """The rules of one game, and who sits in the other seats."""
        (table,) = random.choices(list(self.tables), list(self.tables.values()))
        (opponent,) = random.choices(list(_OPPONENTS), list(_OPPONENTS.values()))
        if random.random() < _STANDARD_SHARE:
            return table, opponent
        if table.mode == "turns" and random.random() < _HOUSE_SHARE:
            return random.choice((replace(table, turned="plays"), replace(table, draw=3))), opponent
        rules = Rules(
            players=table.players,
            mode=table.mode,
            start="cut" if table.mode == "turns" and random.random() < 0.3 else "column",
            draw=random.choice((1, 3)),
            passes=random.choice((None, None, None, None, 1, 2, 3, random.randint(3, 9))),
            aces="free" if random.random() < 0.35 else "forced",
            turned="plays" if table.mode == "turns" and random.random() < 0.15 else "waits",
        )
        return rules, opponent


# The two-player net comes first, and the others start from it.
COURSES = (
    Course("two-player", 1, {Rules(): 1}),
    Course("multi-player", 0.04, {Rules(players=3): 3, Rules(players=4): 2}),
    Course("race", 0.04, {Rules(mode="race", players=n): w for n, w in ((2, 10), (3, 1), (4, 1))}),
    Course("one-deck", 0.02, {Rules(mode="one-deck", players=n): w for n, w in ((2, 8), (3, 1), (4, 1))}),
)
