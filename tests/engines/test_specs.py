import pytest

from dsai import InputError, create_engine
from dsai.engines.spec import engine_from_spec, without_unused
from dsai.engines.weights import SHIPPED


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "unknown engine"),
        ("expectimx", "did you mean 'expectimax'"),
        ("level7", "unknown engine 'level7'"),
        ("./Mine.py", "write exec:COMMAND"),
        ("best:node=5", "did you mean 'nodes'"),
        ("best:depth=3", "unknown best option 'depth'"),
        ("greedy:ms=5", "unknown greedy option 'ms'"),
        ("level2:weights=w", "weights would have no effect"),
        ("mcts:eval=Playout,weights=w", "weights would have no effect"),
        ("level4:ms=50", "ms would have no effect in 'level4:ms=50', as level4 always looks one move ahead"),
        ("level1:threads=2", "threads would have no effect"),
        ("greedy:seed=1", "seed would have no effect"),
        ("best:ms", "needs a value"),
        ("best:ms=1,ms=2", "twice"),
        ("best:ms=-1", "ms must be a number"),
        ("best:ms=nan", "ms must be a number"),
        ("best:nodes=0", "nodes must be a whole number"),
        ("best:nodes=1.5", "nodes must be a whole number"),
        ("best:threads=1000", "threads must be a whole number from 1 to 64"),
        ("best:seed=" + "9" * 30, "seed must be"),
        ("mcts:eval=playouts", "did you mean 'playout'"),
        ("expectimax:eval=playout", "unknown expectimax eval"),
        ("best:weights=nowhere.weights", "nowhere.weights.*no such file"),
        *(
            (spec.format(character), "no file's name can have")
            for spec in ("best:weights=a{}", "exec:./a{}", "exec:~{}", "exec:python3 a{}")
            for character in ("\0", "\ud800")
        ),
        ("best:" + " " * 5000, "at most 4096"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_bad_spec_names_its_cause(spec, message):
    with pytest.raises(InputError, match=message):
        create_engine(spec)


def test_case_and_spaces_do_not_matter():
    assert create_engine(" MCTS : Eval = Playout , ms = 0.5 ,").identity == create_engine("greedy").identity


def test_an_engine_with_a_net_names_its_weights():
    assert len(create_engine("best").identity["weights"]) == 64
    assert "weights" not in create_engine("expectimax:eval=hand").identity


def test_weights_are_found_at_home_and_beside_an_event_file(tmp_path, monkeypatch):
    folder = tmp_path / "a, b"
    folder.mkdir()
    (folder / "w").write_bytes(SHIPPED.read_bytes())
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    assert create_engine("best:weights=~/w").identity == create_engine("best").identity
    assert engine_from_spec("best:weights=w", folder).identity == create_engine("best").identity


def test_a_stored_spec_loses_only_what_had_no_effect():
    assert without_unused("level2:Weights=w, seed=3,ms=5") == "level2: seed=3"
    for spec in ("level6:ms=5,weights=w", "exec:./mine --ms=5", "random:seed=1"):
        assert without_unused(spec) == spec
