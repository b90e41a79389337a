"""The progress bar of an event, with the first engine's running score."""

import sys

from dsai.arena.plan.event import MAX_PAIRS
from dsai.arena.reports.results import Results
from dsai.arena.reports.standings import elo, percent


class ProgressBar:
    def __init__(self, results: Results) -> None:
        from tqdm import tqdm

        pairs = results.schedule.planned_pairs
        total = None if results.trial and pairs == MAX_PAIRS else pairs * len(results.event.seatings)
        self._results = results
        self._bar = tqdm(
            total=total, unit=" games", miniters=1, mininterval=0.2 if sys.stderr.isatty() else 10
        )

    def skip(self, games: int) -> None:
        """Games that were read back do not count toward the speed."""
        self._bar.n += games
        self._bar.last_print_n = self._bar.initial = self._bar.n

    def advance(self, games: int) -> None:
        results = self._results
        words = [percent(*results.overall(0))]
        if not results.event.is_match:
            words[0] = f"{results.event.labels[0][:20]} {words[0]}"
        if results.elo_error is not None:
            words.append(f"Elo {elo(results.elo, results.elo_error)}")
        if results.trial:
            words.append(f"LLR {results.trial.llr:.2f}")
        if results.forfeits:
            words.append(f"{results.forfeits} forfeits")
        self._bar.total = self._bar.total and max(self._bar.total, self._bar.n + games)  # tie-breaks
        self._bar.set_postfix_str(", ".join(words), refresh=False)
        self._bar.update(games)

    def close(self) -> None:
        self._bar.close()
