"""A player's rating on the levels' scale, from the cost of their moves and their results without luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp
from typing import NamedTuple

from dsai.coach.judge import listed_as, rank, usual_judge, value_of
from dsai.engines.levels import HIGHEST, LOWEST, Level, level_at
from dsai.engines.luck import luck_of
from dsai.game.referee import Game
from dsai.game.rules import Rules
from dsai.mean import Z95

WINDOW = 20  # the latest games, of which a rating is made
_NODES = 700  # for each decision: over many, the errors of so short a search cancel
_MOST_COST = 0.05  # of one move. Beyond it a cost says more of the position than of the player
# Fitted to twelve engines of known rating: that of play with no cost, and what a cost of 1 a decision takes.
_FLAWLESS, _PER_COST = 1490, 60_000
_STYLE = 75  # how far that line misses an engine, however many games it plays
_DECISION_NOISE = 1700  # the standard deviations of one decision's verdict, in Elo,
_RESULT_NOISE = 0.45  # and of one result without luck
_USUAL, _SPREAD = 1050, 250  # of players, which keeps a few odd games from giving an odd rating
_SCALE = range(400, 1900, 5)
_GENTLENESS = 200  # how far an opponent is below the rating at first. Each game takes a third off


@dataclass(frozen=True)
class Form:
    """What one game says of a player."""

    started: str = ""
    decisions: int = 0
    cost: float = 0
    opponent: int | None = None  # the rating, if the result counts
    result: float = 0  # without luck


class Rating(NamedTuple):
    value: int
    low: int  # and `high`: a 95% interval
    high: int
    games: int

    def __str__(self) -> str:
        return f"rated {self.value}, likely between {self.low} and {self.high}"


def can_be_rated(rules: Rules) -> bool:
    return rules.players == 2 and rules.mode == "turns"


def form_of(game: Game, seat: int, own: Sequence[int], opponent: Level | None, started: str = "") -> Form:
    """From the decisions with those indexes. The result counts only with an `opponent`."""
    decisions, cost = 0, 0.0
    for step in (game.history[index] for index in own):
        ranking = rank(usual_judge(), [step.position], _NODES)
        listed = listed_as(step.move, ranking)
        played = listed or value_of(usual_judge(), [step.position], step.move, ranking, _NODES)
        decisions += listed is not None  # or shifting cards to and fro would raise a rating
        cost += min(max(ranking[0].win - played.win, 0), _MOST_COST)
    if not (opponent and game.is_over):
        return Form(started, decisions, cost)
    result = (seat in game.winners) / len(game.winners) - luck_of(game)[seat - 1]
    return Form(started, decisions, cost, opponent.rating, result)


def rating_of(forms: Sequence[Form]) -> Rating | None:
    """The mean of all ratings, each weighed by how well it explains these games."""
    if not (decisions := sum(form.decisions for form in forms)):
        return None
    by_moves = max(_FLAWLESS - _PER_COST * sum(form.cost for form in forms) / decisions, _SCALE[0])
    doubt = _STYLE**2 + _DECISION_NOISE**2 / decisions
    results = [(form.result, form.opponent) for form in forms if form.opponent]

    def misfit(rating: int) -> float:
        surprises = (result - 1 / (1 + 10 ** ((opponent - rating) / 400)) for result, opponent in results)
        of_results = sum(each**2 for each in surprises) / _RESULT_NOISE**2
        return (rating - by_moves) ** 2 / doubt + of_results + ((rating - _USUAL) / _SPREAD) ** 2

    misfits = {rating: misfit(rating) for rating in _SCALE}
    least = min(misfits.values())
    weights = {rating: exp((least - each) / 2) for rating, each in misfits.items()}
    total = sum(weights.values())
    mean = sum(rating * weight for rating, weight in weights.items()) / total
    error = Z95 * (sum((rating - mean) ** 2 * weight for rating, weight in weights.items()) / total) ** 0.5
    value, low, high = (10 * round(each / 10) for each in (mean, mean - error, mean + error))
    return Rating(value, low, high, len(forms))


def matched(forms: Sequence[Form]) -> Level:
    """An opponent who fits. It stays below a rating that rests on few games."""
    if not (rating := rating_of(forms[-WINDOW:])):
        return level_at(LOWEST)
    wanted = rating.value - 10 * round(_GENTLENESS / 10 / 1.5**rating.games)
    return level_at(min(max(wanted, LOWEST), HIGHEST))
