"""The running totals of an event, and the figures that follow from them."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import asdict, dataclass, field, replace
from math import sqrt
from typing import Any

from dsai.arena.plan.event import Event
from dsai.arena.plan.schedule import Match, Pair, Schedule
from dsai.arena.play.pairs import Outcome
from dsai.arena.play.players import Identity
from dsai.arena.play.timing import Timing
from dsai.arena.reports.standings import forfeit_details, standings_text
from dsai.arena.stats.samples import Z95, Adjusted, Samples, elo_error_of, elo_of
from dsai.arena.stats.sprt import Trial
from dsai.text import printable

FORMAT = 1
_KEPT_GAMES = 8  # of each engine, and at least one of each match
_KEPT_FORFEITS = 4
_TWELFTHS = 12  # every share of a win among up to four players is a whole number of them


@dataclass
class Tally:
    """The games between two engines, from the side of the first."""

    samples: Samples = field(default_factory=Samples)
    adjusted: Adjusted = field(default_factory=Adjusted)  # the same scores, less their luck
    wins: int = 0
    draws: int = 0  # games whose win the two sides shared
    losses: int = 0
    turns: int = 0
    forfeits: list[int] = field(default_factory=lambda: [0, 0])  # by each side
    kept: list[str] = field(default_factory=list)  # the lines of its first games, for the report

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


class Results:
    """What an event came to. `score`, `elo` and `elo_error` are the first engine's, None where not defined.

    `str` gives the standings and the causes of forfeits, and `to_dict` the figures that `--json` prints.
    """

    def __init__(self, event: Event, identities: Sequence[Identity]) -> None:
        self.event = event
        self.identities = identities
        self.schedule = Schedule(event, self._lead)
        self.done = Counter[int]()  # pairs, by the number of the match
        self.tallies: defaultdict[tuple[int, int], Tally] = defaultdict(Tally)
        self.timings = [Timing() for _ in event.entrants]
        self.trial = Trial(event.sprt) if event.sprt else None
        self.kept_forfeits: list[str] = []
        self.games_per_second: float | None = None  # of those played now, not read back from a folder
        self._matches: dict[int, Match] = {}
        self._leads = Counter[int]()

    def add(self, pair: Pair, outcomes: Sequence[Outcome]) -> None:
        match = self._matches[pair.match.number] = pair.match
        first, second = match.sides
        swapped = first > second
        tally = self.tallies[(second, first) if swapped else (first, second)]
        twelfths, full = sum([round(_TWELFTHS * game.score) for game in outcomes]), _TWELFTHS * len(outcomes)
        self.done[match.number] += 1
        self._leads[match.number] += 2 * twelfths - full
        tally.samples.counts[(full - twelfths if swapped else twelfths) / full] += 1
        score, luck = twelfths / full, sum([game.luck for game in outcomes]) / len(outcomes)
        tally.adjusted.add(*((1 - score, -luck) if swapped else (score, luck)))
        for game in outcomes:
            score = 1 - game.score if swapped else game.score
            tally.wins += score == 1
            tally.draws += 0 < score < 1
            tally.losses += score == 0
            tally.turns += game.turns
            if game.forfeiter is not None:
                tally.forfeits[game.forfeiter ^ swapped] += 1
                if len(self.kept_forfeits) < _KEPT_FORFEITS:
                    self.kept_forfeits.append(game.line)
            if len(tally.kept) * (len(self.timings) - 1) < _KEPT_GAMES:
                tally.kept.append(game.line)
        if self.trial and self.trial.sprt.adjusted:
            self.trial.update_adjusted(tally.samples, tally.adjusted)
        elif self.trial:
            self.trial.update(tally.samples.pentanomial)

    @property
    def is_decided(self) -> bool:
        """Whether an SPRT has reached its verdict."""
        return bool(self.trial and self.trial.verdict)

    @property
    def games(self) -> int:
        return sum(tally.games for tally in self.tallies.values())

    @property
    def forfeits(self) -> int:
        """By any engine."""
        return sum(sum(tally.forfeits) for tally in self.tallies.values())

    @property
    def score(self) -> float | None:
        return self.overall(0)[0]

    @property
    def elo(self) -> float | None:
        return self._match_samples().elo

    @property
    def elo_error(self) -> float | None:
        return self._match_samples().elo_error

    def overall(self, entrant: int, adjusted: bool = False) -> tuple[float | None, float | None]:
        """An engine's score in all its games, and half the width of its 95% interval."""
        own: list[tuple[bool, Samples | Adjusted]] = [
            (sides[0] == entrant, tally.adjusted if adjusted else tally.samples)
            for sides, tally in self.tallies.items()
            if entrant in sides and (self.event.measures_luck or not adjusted)
        ]
        if not (pairs := sum(len(samples) for _, samples in own)):
            return None, None
        points = sum(len(samples) * (samples.mean if first else 1 - samples.mean) for first, samples in own)
        spread = sqrt(sum(len(samples) * samples.variance for _, samples in own))
        return points / pairs, Z95 * spread / pairs or None

    def to_dict(self) -> dict[str, Any]:
        event = self.event
        turns = sum(tally.turns for tally in self.tallies.values())
        totals = {"games": self.games, "forfeits": self.forfeits, "mean_turns": turns / (self.games or 1)}
        return (self._figures(self.tallies[0, 1]) if event.is_match else totals) | {
            "sprt": self._sprt(),
            "format": FORMAT,
            "event": {
                "name": event.name,
                "format": "match" if event.is_match else event.format,
                "rules": str(event.rules),
                "seed": event.seed,
                "even_score": event.even_score,
                "anchor": event.origin,
            }
            | {key: getattr(event, key) for key in ("ms", "nodes", "clock", "increment")},
            "engines": self._engines(),
            "matches": [
                {"first": event.labels[first], "second": event.labels[second]} | self._figures(tally)
                for (first, second), tally in sorted(self.tallies.items())
            ],
            "rounds": self._rounds() if event.has_rounds else [],
        }

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [standings_text(self.to_dict()), self.forfeit_notes()]))

    def forfeit_notes(self) -> str:
        """The first comes with the engine's last lines, as without a folder they are kept nowhere."""
        lines = []
        for index, game in enumerate(map(json.loads, self.kept_forfeits)):
            seat, reason = game["loser"], game.get("reason")
            lines.append(
                f"{game['players'][seat - 1]} forfeited deal {game['deal']} in seat {seat}: {reason}"
            )
            if index == 0:
                lines += [f"  {line}" for line in forfeit_details(game)]
        return "\n".join(map(printable, lines))

    def __getstate__(self) -> dict[str, Any]:
        """An engine may not pickle, and results need only its name."""
        entrants = tuple(replace(each, engine=each.spec, options={}) for each in self.event.entrants)
        event = replace(self.event, entrants=entrants, luck=self.event.measures_luck)
        schedule = copy(self.schedule)
        schedule.event = event
        return vars(self) | {"event": event, "schedule": schedule}

    def __repr__(self) -> str:
        return f"<Results of {self.games} games: {', '.join(self.event.labels)}>"

    def _lead(self, match: Match) -> int:
        return self._leads[match.number]

    def _match_samples(self) -> Samples:
        has_elo = self.event.is_match and self.event.rules.players == 2
        return self.tallies[0, 1].samples if has_elo else Samples()

    def _figures(self, tally: Tally) -> dict[str, Any]:
        samples = tally.samples
        of_two = ("elo", "elo_error", "normalized_elo", "normalized_elo_error", "pentanomial")
        return {
            "games": tally.games,
            "wins": tally.wins,
            "draws": tally.draws,
            "losses": tally.losses,
            "forfeits": tally.forfeits[0],
            "opponent_forfeits": tally.forfeits[1],
            "score": samples.mean,
            "score_error": samples.error,
            **{key: getattr(samples, key) if self.event.rules.players == 2 else None for key in of_two},
            "los": samples.superiority(self.event.even_score),
            "pairs": len(samples),
            "mean_turns": tally.turns / (tally.games or 1),
            **self._adjusted(tally),
        }

    def _adjusted(self, tally: Tally) -> dict[str, float | None]:
        score, variance = tally.adjusted.mean, tally.adjusted.variance
        error = tally.samples.error and tally.adjusted.error  # pairs that all score alike give no interval
        has_elo, pairs = self.event.rules.players == 2, len(tally.samples)
        figures = {
            "adjusted_score": score,
            "adjusted_score_error": error,
            "adjusted_elo": elo_of(score) if has_elo else None,
            "adjusted_elo_error": elo_error_of(score, error) if has_elo else None,
            "variance_ratio": tally.samples.variance * pairs / (pairs - 1) / variance if variance else None,
        }
        return figures if self.event.measures_luck else dict.fromkeys(figures)

    def _sprt(self) -> dict[str, Any] | None:
        if (trial := self.trial) is None:
            return None
        bounds = {"lower": trial.sprt.lower, "upper": trial.sprt.upper}
        return asdict(trial.sprt) | bounds | {"llr": trial.llr, "verdict": trial.verdict}

    def _engines(self) -> list[dict[str, Any]]:
        """In the order of entry. `rank` gives the order of the standings."""
        rows = [self._engine(index) for index in range(len(self.event.entrants))]
        for index, (row, (rating, error)) in enumerate(zip(rows, self._ratings(), strict=True)):
            row |= {"rating": rating, "rating_error": error}
            # A new key goes last, since a program may read standings.csv by the places of its columns.
            row["adjusted_score"], row["adjusted_score_error"] = self.overall(index, adjusted=True)
        standing = dict(zip(self.event.labels, self.schedule.standing, strict=True))
        ranked = sorted(
            rows, key=lambda row: (-standing[row["name"]], -(row["rating"] or 0), -(row["score"] or 0))
        )
        if self.event.even_score != 0.5:  # one seat's score cannot be ranked against that of the other seats
            ranked = rows
        return [{"rank": ranked.index(row) + 1} | row for row in rows]

    def _engine(self, index: int) -> dict[str, Any]:
        own = [(sides.index(index), tally) for sides, tally in self.tallies.items() if index in sides]
        score, error = self.overall(index)
        return {
            "name": self.event.labels[index],
            "spec": self.event.entrants[index].spec,
            "version": self.identities[index].get("version"),
            "weights": self.identities[index].get("weights"),
            "points": self.schedule.points[index] if self.event.has_rounds else None,
            "games": sum(tally.games for _, tally in own),
            "wins": sum(tally.losses if side else tally.wins for side, tally in own),
            "draws": sum(tally.draws for _, tally in own),
            "losses": sum(tally.wins if side else tally.losses for side, tally in own),
            "forfeits": sum(tally.forfeits[side] for side, tally in own),
            "score": score,
            "score_error": error,
            "decisions": self.timings[index].decisions,
            "mean_ms": self.timings[index].mean_ms,
            "p95_ms": self.timings[index].p95_ms,
        }

    def _ratings(self) -> Sequence[tuple[float | None, float | None]]:
        from dsai.arena.stats import ratings  # NumPy is slow to load, and workers have no use for it

        event, count = self.event, len(self.event.entrants)
        matches = {sides: tally.samples for sides, tally in self.tallies.items()}
        if event.rules.players > 2 or not ratings.links_all(count, matches):
            return [(None, None)] * count
        anchor = None if event.origin is None else event.labels.index(event.origin)
        return ratings.fit_ratings(count, matches, anchor)

    def _rounds(self) -> list[dict[str, Any]]:
        """A knockout's tie-breaks count toward the match that they settle."""
        pairs, leads = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
        for match in self._matches.values():
            pairs[match.round, *match.sides] += self.done[match.number]
            leads[match.round, *match.sides] += self._leads[match.number]
        entries = []
        for (number, first, second), count in pairs.items():
            games = count * len(self.event.seatings)
            score = 0.5 + leads[number, first, second] / (2 * _TWELFTHS * games)
            names = {"first": self.event.labels[first], "second": self.event.labels[second]}
            entries.append({"round": number, **names, "games": games, "score": score})
        return entries
