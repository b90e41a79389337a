"""Event files and flags."""

import json
import os
from importlib.resources import files

import pytest
from arena_helpers import TOURNAMENTS

from dsai.arena.plan.event_file import build_event, read_event
from dsai.arena.plan.schedule import Schedule
from dsai.arena.play.players import identify
from dsai.errors import InputError

TWO = 'engines = ["greedy", "book"]\n'


@pytest.mark.parametrize("file", sorted(TOURNAMENTS.glob("*.toml")), ids=lambda file: file.name)
def test_the_engines_of_each_shipped_event_start(file):
    event = read_event(file, {})
    assert len(identify(event)) == len(event.entrants)


def test_a_shipped_event_runs_from_any_folder(run_dsai, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, _ = run_dsai("tournament", TOURNAMENTS / "race.toml", "--pairs=1", "--jobs=1", "--json")
    assert (code, json.loads(out)["games"]) == (0, 6)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_works(encoding, tmp_path):
    (tmp_path / "e.toml").write_bytes(
        f'name = "Café"\nformat = "Round Robin"\n{TWO}'.replace("\n", "\r\n").encode(encoding)
    )
    event = read_event(tmp_path / "e.toml", {})
    assert (event.name, event.format, event.labels) == ("Café", "round-robin", ["greedy", "book"])


def test_a_file_pasted_from_a_page_works(tmp_path):
    (tmp_path / "e.toml").write_text(f"```toml\npairs =\xa03\n{TWO}```\n", encoding="utf-8")
    assert read_event(tmp_path / "e.toml", {}).pairs == 3


def test_pairs_from_a_flag_replace_each_opponents_own():
    event = read_event(TOURNAMENTS / "gauntlet.toml", {"pairs": 2})
    assert Schedule(event, None).planned_pairs == 2 * 3


def test_weights_are_found_beside_the_event_file_and_nowhere_else(tmp_path, monkeypatch):
    (tmp_path / "mine.weights").write_bytes((files("dsai.engines") / "shipped.weights").read_bytes())
    (tmp_path / "e.toml").write_text('engines = ["best:weights=mine.weights,ms=1", "best"]')
    mine, shipped = identify(read_event(tmp_path / "e.toml", {}))
    assert mine.weights == shipped.weights
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        identify(read_event((tmp_path / "e.toml").rename("other/e.toml"), {}))


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="it needs a path for a pipe")
def test_paths_in_a_piped_event_start_at_the_current_folder():
    reading, writing = os.pipe()
    os.write(writing, TWO.encode())
    os.close(writing)
    assert read_event(f"/dev/fd/{reading}", {}).directory is None
    os.close(reading)


def test_a_limit_from_a_flag_replaces_the_files_limits(tmp_path):
    (tmp_path / "e.toml").write_text(f"ms = 5\npairs = 3\n{TWO}")
    event = read_event(tmp_path / "e.toml", {"nodes": 9, "pairs": None})
    assert (event.ms, event.nodes, event.pairs) == (None, 9, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"pares = 3\n{TWO}", "unknown key 'pares': did you mean 'pairs'?"),
        (f'format = "swis"\n{TWO}', "format must be one of round-robin, gauntlet, swiss,"),
        (f'rules = "drw=3"\n{TWO}', "did you mean 'draw'?"),
        (f'anchor = "bok"\n{TWO}', "unknown anchor 'bok': did you mean 'book'?"),
        (f"{TWO}[sprt]\nelo0 = 0\nelo1 = 5\nalfa = 0.1", "sprt: unknown key 'alfa': did you mean 'alpha'?"),
        ('engines = ["greedy", "boook"]', "did you mean 'book'?"),
        (
            '[[engines]]\nspec = "book"\n[[engines]]\nspec = "book"\nnmae = ""',
            "engine 2: unknown key 'nmae': did you mean 'name'?",
        ),
        ('[[engine]]\nspec = "book"', "or [[engines]] tables"),
        ('[[engines]]\nspec = "book"\nseed = 1', "put it above the first [[engines]]"),
        ('engines = ["greedy", {name = "x"}]', "engine 2: it needs a spec"),
        ('engines = ["greedy", 7]', "engine 2: an engine is a spec"),
        ('engines = ["greedy", "exec:python3 a\\u0000"]', "no file's name can have"),
        ('engines = ["greedy"]', "needs 2 to 100 engines"),
        ('engines = ["greedy", {spec = "book", pairs = 2}]', "only the opponents in a gauntlet"),
        ('engines = ["greedy", {spec = "book", options = {a = 1}}]', "only an exec: engine has options"),
        ('engines = ["greedy", {spec = "exec:x", options = {a = 2020-01-01}}]', "options: 'a' must be"),
        (f'pairs = "3"\n{TWO}', "pairs must be a whole number from 1 to 1,000,000,000, not the text '3'"),
        (f"pairs = true\n{TWO}", "pairs must be a whole number"),
        (f"ms = nan\n{TWO}", "ms must be a number"),
        (f"rounds = 1\n{TWO}", "only a Swiss has `rounds`"),
        (f"increment = 1\n{TWO}", "an increment needs a clock"),
        (f"sprt = [1]\n{TWO}", "sprt needs elo0 and elo1"),
        (f"rules = 3\n{TWO}", "rules must be text"),
        ('engines = ["exec:C:\\Users\\me.exe"]', "'single quotes'"),
        ("engines = [“greedy”]", 'straight "quotes"'),
        ("", "it needs a list of engines"),
    ],
)
def test_a_mistake_in_an_event_file_is_named_before_any_game(text, message, run_dsai, tmp_path):
    code, out, err = run_dsai("tournament", "-", "--out", tmp_path / "run", typed=text)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("sprt", [(None, 5), {"elo0": 0, "elo1": None}])
def test_an_sprt_from_python_needs_both_bounds(sprt):
    with pytest.raises(InputError, match=r"sprt: elo\d must be a number"):
        build_event(["greedy", "book"], {"sprt": sprt})


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--pairs 0", "pairs must be"),
        ("--jobs 0", "jobs must be"),
        ("--seed -1", "seed must be"),
        ("--ms inf", "ms must be"),
        ("--nodes 0", "nodes must be"),
        ("--clock soon", "--clock is written like 10+0.05"),
        ("--pace 1,2", "only to mode=race"),
        ("--pace 0 --rules mode=race", "pace must be"),
        ("--sprt 5", "two bounds"),
        ("--sprt 5,0", "must be below"),
        ("--sprt 0,nan", "elo1 must be"),
        ("--sprt 0,5 --alpha 0", "alpha must be"),
        ("--sprt 0,5 --rules players=3", "two players"),
        ("--beta 0.1", "need --sprt"),
        ("--out=", "needs a name"),
        ("--scheduler nonsense://", "cannot reach|needs the dask extra"),
    ],
)
def test_a_bad_flag_is_named(flags, message, run_dsai):
    code, out, err = run_dsai("match", "greedy", "book", *flags.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert any(part in err for part in message.split("|"))
