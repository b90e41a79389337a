import json

import pytest

from dsai import create_engine
from dsai.bench import decisions


def test_the_shipped_decisions_cover_every_phase_and_tell_engines_apart():
    shipped = decisions.read(decisions.SHIPPED)
    assert len(shipped) >= 2000
    assert {decision.phase for decision in shipped} == set(decisions.PHASES)
    specs = ["best:nodes=500", "level5", "greedy"]
    losses = [decisions.examine(create_engine(spec), shipped[:400])["all"]["loss"] for spec in specs]
    assert 0 < losses[0] < losses[1] < losses[2]


def test_new_decisions_can_be_made_and_used(run_dsai, tmp_path):
    (tmp_path / "d").write_text(run_dsai("decisions", "--make", 5, "--nodes", 300).out)
    figures = json.loads(run_dsai("decisions", "random:seed=1", "--file", tmp_path / "d", "--json").out)
    assert figures["all"]["decisions"] == 5
    assert "points lost" in run_dsai("decisions", "greedy", "--file", tmp_path / "d").out


@pytest.mark.parametrize(("text", "message"), [("", "no decisions"), ("\n{}", "line 2"), ("[1]", "line 1")])
def test_a_bad_file_gets_a_message(run_dsai, tmp_path, text, message):
    (tmp_path / "d").write_text(text)
    outcome = run_dsai("decisions", "--file", tmp_path / "d")
    assert (outcome.code, message in outcome.err) == (2, True)
