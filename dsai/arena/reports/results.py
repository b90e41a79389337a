"""The running totals of an event, and the figures that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from dsai.arena.plan.event import Event
from dsai.arena.plan.schedule import Match, Pair, Schedule
from dsai.arena.play.pairs import Outcome
from dsai.arena.play.players import Identity
from dsai.arena.play.timing import Timing
from dsai.arena.reports.figures import (
    EngineFigures,
    EventFigures,
    Figures,
    MatchFigures,
    RoundFigures,
    SprtFigures,
)
from dsai.arena.reports.standings import forfeit_details, standings_text, start_of
from dsai.arena.stats.samples import Z_STOPPED, Adjusted, Samples, elo_error, elo_of
from dsai.arena.stats.sprt import Trial
from dsai.engines.spec import limits_used
from dsai.game.record import Record
from dsai.mean import Z95, Mean
from dsai.text import printable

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
            self.trial.update_adjusted(tally.samples.mean, tally.adjusted.mean)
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
        return self._match(0, 1).elo if self.event.is_match and self.games else None

    @property
    def elo_error(self) -> float | None:
        return self._match(0, 1).elo_error if self.event.is_match and self.games else None

    def overall(self, entrant: int, adjusted: bool = False) -> tuple[float | None, float | None]:
        """An engine's score in all its games, and half the width of its 95% interval."""
        own = [
            (sides[0] == entrant, (tally.adjusted if adjusted else tally.samples).mean)
            for sides, tally in self.tallies.items()
            if entrant in sides and (self.event.measures_luck or not adjusted)
        ]
        if not (pairs := sum(each.size for _, each in own)):
            return None, None
        mean = sum(each.size * (each.value if first else 1 - each.value) for first, each in own) / pairs
        # Each opponent's own mean takes up one pair's worth of the scatter.
        squares = sum(each.squares for _, each in own) * pairs / (pairs - len(own) + 1)
        return mean, Mean(pairs, mean, squares).error(self._z)

    def figures(self) -> Figures:
        event, trial = self.event, self.trial
        return Figures(
            games=self.games,
            forfeits=self.forfeits,
            mean_turns=sum(tally.turns for tally in self.tallies.values()) / (self.games or 1),
            sprt=None if trial is None else _sprt_figures(trial),
            event=EventFigures(
                name=event.name,
                format="match" if event.is_match else event.format,
                rules=str(event.rules),
                seed=event.seed,
                openings=event.book.name if event.book else None,
                even_score=event.even_score,
                anchor=event.origin,
                ms=event.ms,
                nodes=event.nodes,
                clock=event.clock,
                increment=event.increment,
            ),
            engines=self._engines(),
            matches=[self._match(*sides) for sides in sorted(self.tallies)],
            rounds=self._rounds() if event.has_rounds else [],
        )

    def to_dict(self) -> dict[str, Any]:
        return self.figures().to_dict()

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [standings_text(self.figures()), self.forfeit_notes()]))

    def forfeit_notes(self) -> str:
        """The first comes with the engine's last lines, as without a folder they are kept nowhere."""
        lines = []
        for index, game in enumerate(map(Record.parse, self.kept_forfeits)):
            name, reason = game.players[(game.loser or 1) - 1], game.extra.get("reason")
            lines.append(f"{name} forfeited {start_of(game)} in seat {game.loser}: {reason}")
            if index == 0:
                lines += [f"  {line}" for line in forfeit_details(game)]
        return "\n".join(map(printable, lines))

    def __getstate__(self) -> dict[str, Any]:
        """An engine may not pickle, and results need only its name."""
        entrants = tuple(replace(each, engine=each.spec, options={}) for each in self.event.entrants)
        event = replace(self.event, entrants=entrants, starts=(), luck=self.event.measures_luck)
        schedule = copy(self.schedule)
        schedule.event = event
        return vars(self) | {"event": event, "schedule": schedule}

    def __repr__(self) -> str:
        return f"<Results of {self.games} games: {', '.join(self.event.labels)}>"

    def _lead(self, match: Match) -> int:
        return self._leads[match.number]

    @property
    def _z(self) -> float:
        return Z_STOPPED if self.is_decided else Z95

    def _match(self, first: int, second: int) -> MatchFigures:
        tally, z, has_elo = self.tallies[first, second], self._z, self.event.rules.players == 2
        plain = tally.samples.mean
        adjusted = tally.adjusted.mean if self.event.measures_luck else None
        steadied = adjusted if plain.variance else None  # pairs that all score alike give no interval
        return MatchFigures(
            first=self.event.labels[first],
            second=self.event.labels[second],
            games=tally.games,
            pairs=plain.size,
            wins=tally.wins,
            draws=tally.draws,
            losses=tally.losses,
            forfeits=tally.forfeits[0],
            opponent_forfeits=tally.forfeits[1],
            score=plain.value,
            score_error=plain.error(z),
            los=plain.superiority(self.event.even_score, z),
            elo=elo_of(plain.value) if has_elo else None,
            elo_error=elo_error(plain, z) if has_elo else None,
            normalized_elo=tally.samples.normalized_elo if has_elo else None,
            normalized_elo_error=tally.samples.normalized_elo_error(z) if has_elo else None,
            pentanomial=tally.samples.pentanomial if has_elo else None,
            adjusted_score=adjusted.value if adjusted else None,
            adjusted_score_error=steadied.error(z) if steadied else None,
            adjusted_elo=elo_of(adjusted.value) if adjusted and has_elo else None,
            adjusted_elo_error=elo_error(steadied, z) if steadied and has_elo else None,
            variance_ratio=plain.variance / adjusted.variance if adjusted and adjusted.variance else None,
            mean_turns=tally.turns / (tally.games or 1),
        )

    def _engines(self) -> list[EngineFigures]:
        engines = [self._engine(index, *rating) for index, rating in enumerate(self._ratings())]
        standing = dict(zip(self.event.labels, self.schedule.standing, strict=True))
        ranked = sorted(engines, key=lambda e: (-standing[e.name], -(e.rating or 0), -(e.score or 0)))
        # One seat's score cannot be ranked against that of the other seats.
        for rank, engine in enumerate(ranked if self.event.even_score == 0.5 else engines, 1):
            engine.rank = rank
        return engines

    def _engine(self, index: int, rating: float | None, rating_error: float | None) -> EngineFigures:
        event, entrant, timing = self.event, self.event.entrants[index], self.timings[index]
        own = [(sides.index(index), tally) for sides, tally in self.tallies.items() if index in sides]
        (score, error), (adjusted, adjusted_error) = self.overall(index), self.overall(index, adjusted=True)
        limits = limits_used(entrant.spec, event.limits(entrant, event.clock))
        return EngineFigures(
            name=event.labels[index],
            spec=entrant.spec,
            version=self.identities[index].version,
            weights=self.identities[index].weights,
            ms=limits.ms,
            nodes=limits.nodes,
            depth=limits.depth,
            points=self.schedule.points[index] if event.has_rounds else None,
            rating=rating,
            rating_error=rating_error,
            score=score,
            score_error=error,
            adjusted_score=adjusted,
            adjusted_score_error=adjusted_error,
            games=sum(tally.games for _, tally in own),
            wins=sum(tally.losses if side else tally.wins for side, tally in own),
            draws=sum(tally.draws for _, tally in own),
            losses=sum(tally.wins if side else tally.losses for side, tally in own),
            forfeits=sum(tally.forfeits[side] for side, tally in own),
            decisions=timing.decisions,
            mean_ms=timing.mean_ms,
            p95_ms=timing.p95_ms,
        )

    def _ratings(self) -> Sequence[tuple[float | None, float | None]]:
        from dsai.arena.stats import ratings  # NumPy is slow to load, and workers have no use for it

        event, count = self.event, len(self.event.entrants)
        matches = {sides: tally.samples.mean for sides, tally in self.tallies.items()}
        if event.rules.players > 2 or not ratings.links_all(count, matches):
            return [(None, None)] * count
        anchor = None if event.origin is None else event.labels.index(event.origin)
        return ratings.fit_ratings(count, matches, anchor, self._z)

    def _rounds(self) -> list[RoundFigures]:
        """A knockout's tie-breaks count toward the match that they settle."""
        pairs, leads = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
        for match in self._matches.values():
            pairs[match.round, *match.sides] += self.done[match.number]
            leads[match.round, *match.sides] += self._leads[match.number]
        entries = []
        for (number, first, second), count in pairs.items():
            games = count * len(self.event.seatings)
            score = 0.5 + leads[number, first, second] / (2 * _TWELFTHS * games)
            entries.append(
                RoundFigures(number, self.event.labels[first], self.event.labels[second], games, score)
            )
        return entries


def _sprt_figures(trial: Trial) -> SprtFigures:
    sprt = trial.sprt
    return SprtFigures(**vars(sprt), lower=sprt.lower, upper=sprt.upper, llr=trial.llr, verdict=trial.verdict)
