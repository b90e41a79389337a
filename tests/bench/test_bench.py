"""That the figures are measured and reported. How large they are is no matter for a test."""

import json
import re
import subprocess
import sys

import pytest
from extras import need

from dsai.bench import peers, report, speed

QUICK = ("--seconds", 0.01)


def test_the_json_has_its_keys_and_a_signature_that_repeats(run_dsai):
    figures = json.loads(run_dsai("bench", "--json", *QUICK).out)
    assert list(figures) == ["playout_moves_per_s", "mcts_sims_per_s", "evals_per_s", "signature"]
    assert min(list(figures.values())[:3]) > 0
    assert re.fullmatch("[0-9a-f]{16}", figures["signature"])
    text = subprocess.check_output([sys.executable, "-m", "dsai", "bench", *map(str, QUICK)], text=True)
    assert text.split()[-2:] == ["signature", figures["signature"]]


def test_the_signature_notices_another_search(monkeypatch):
    monkeypatch.setattr(speed, "_SIGNED_SEARCHES", {"mcts:eval=playout": 20})
    before = speed.signature()
    monkeypatch.setattr(speed, "_SIGNED_SEARCHES", {"mcts:eval=random": 20})
    assert speed.signature() != before


def test_a_rate_counts_only_the_time_on_the_stopwatch(monkeypatch):
    ticks = iter([0, 1, 50, 53])
    monkeypatch.setattr(speed, "perf_counter", lambda: next(ticks))

    def work(index, watch):
        with watch:
            return [10, 30][index]

    assert speed.rate(work, 2) == 10


def test_missing_peers_are_named_and_the_rest_still_runs(run_dsai, monkeypatch):
    monkeypatch.setattr(speed, "_MATCH_SEARCHER", "best:nodes=10")
    monkeypatch.setattr(peers, "find_spec", lambda name: None)
    monkeypatch.setattr(peers, "find_gnubg", lambda: None)
    rows = json.loads(run_dsai("bench", "--peers", "--json", *QUICK).out)["peers"]
    assert [(row["theirs"], row["ratio"]) for row in rows[:3]] == [(None, None)] * 3
    assert "dsai[openspiel]" in str(report.Row(**rows[0]))
    assert "gnubg" in str(report.Row(**rows[2]))
    assert len(rows) == 7
    assert all(row["ours"] > 0 for row in rows)
    assert all(row["ratio"] == row["ours"] / row["theirs"] for row in rows if row["theirs"])

    outcome = run_dsai("bench", "--match-pairs", 1)
    assert (outcome.code, outcome.out) == (2, "")
    assert "dsai[openspiel]" in outcome.err


def test_openspiel_is_measured():
    need("pyspiel")
    assert peers.klondike_moves_per_s(0.01) > 0
    assert peers.openspiel_sims_per_s(0.01) > 0


def test_the_match_is_reported(monkeypatch):
    need("pyspiel")
    # The real players would take minutes.
    monkeypatch.setattr("dsai.interop.openspiel_mcts.OpenSpielMcts", lambda ms: "greedy")
    monkeypatch.setattr(report, "_CHAMPION", "greedy")
    text = report.match_text(match := report.openspiel_match(pairs=2))
    assert "50.0%" in text
    assert "in 4 games, 0 of them forfeits" in text
    assert "3 of them forfeits" in report.match_text(match | {"forfeits": 1, "opponent_forfeits": 2})


@pytest.mark.skipif(not peers.find_gnubg(), reason="GNU Backgammon is not installed")
def test_gnubg_is_measured():
    assert peers.gnubg_evals_per_s(0.01) > 0


def test_a_peer_that_gives_no_figure_is_reported(monkeypatch):
    monkeypatch.setattr(peers, "find_gnubg", lambda: sys.executable)
    with pytest.raises(peers.MissingPeerError, match="no figure"):
        peers.gnubg_evals_per_s(0.01)


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf", "soon"])
def test_a_bad_time_is_refused(run_dsai, seconds):
    outcome = run_dsai("bench", "--seconds", seconds)
    assert outcome.code == 2
    assert "--seconds" in outcome.err


def test_the_signature_is_pinned():
    """Change it only with the rules, the search or the weights, and then in docs/performance.md too."""
    assert speed.signature() == "51b477bbc244bb79"
