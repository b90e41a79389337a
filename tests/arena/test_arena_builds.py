"""One engine is one build, and a folder's games are neither lost nor miscounted."""

import json
import pickle
import shlex
import shutil
import sys
from random import Random

import numpy as np
import pytest
from arena_helpers import HERE, TOURNAMENTS, games_in

from dsai.arena.runner import run_match, run_tournament
from dsai.engines.outside.python import load_class
from dsai.engines.spec import create_engine
from dsai.errors import InputError

SOURCE = """
LIMIT = 3
def pick(plans):
    return plans[0][0]
class Mine:
    def choose(self, position):
        return pick(position.plans()[:LIMIT])
"""


def class_of(source):
    """As a notebook makes it, with no file."""
    exec(source, names := {"__name__": "__main__"})
    return names["Mine"]


class Mine:
    def __init__(self, setting):
        self.setting, self.random, self.calls = setting, Random(), 0

    def choose(self, position):
        self.calls += 1
        return position.plans()[0][0]


def play(engine, folder, pairs=1):
    return run_match(engine, "greedy", pairs=pairs, seed=1, luck=False, out=folder)


@pytest.mark.parametrize(
    ("old", "new"),
    [(0, 30), (np.zeros(3), np.ones(3)), ({"a", "b"}, {"a"}), (min, max), (Mine(0), Mine(30))],
    ids=["number", "array", "set", "function", "object"],
)
def test_an_object_with_other_settings_is_refused(old, new, tmp_path):
    play(Mine(old), tmp_path)
    with pytest.raises(InputError, match="engine 1's attribute setting"):
        play(Mine(new), tmp_path)
    assert play(Mine(old), tmp_path, pairs=2).games == 4


def test_a_searcher_with_other_limits_is_refused(tmp_path):
    play(create_engine("best:nodes=5"), tmp_path)
    with pytest.raises(InputError, match="nodes has changed"):
        play(create_engine("best:nodes=6"), tmp_path)
    assert play(create_engine("best:nodes=5"), tmp_path).games == 2


def test_what_play_changes_is_not_compared(tmp_path):
    play(mine := Mine(0), tmp_path)
    play(mine, tmp_path)
    assert play(Mine(0), tmp_path, pairs=2).games == 4


def test_a_built_in_searcher_is_known_by_its_build(tmp_path, monkeypatch):
    play("level1", tmp_path)
    monkeypatch.setattr("dsai.arena.play.players.own_build", lambda: "another")
    with pytest.raises(InputError, match="engine 1's build has changed"):
        play("level1", tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("[:LIMIT]", "[-LIMIT:]", "source"),
        ("[0][0]", "[-1][0]", "source"),
        ("3", "4", "LIMIT"),
    ],
)
def test_an_edited_class_is_refused_but_not_a_comment(old, new, part, tmp_path, caplog):
    play(class_of(SOURCE), tmp_path)
    with pytest.raises(InputError, match=f"{part} has changed"):
        play(class_of(SOURCE.replace(old, new)), tmp_path)
    assert play(class_of(f"# an idea\nPAIRS = 2\n{SOURCE}"), tmp_path, pairs=2).games == 4
    assert not caplog.text


def test_a_class_has_a_spec(tmp_path, monkeypatch, run_dsai):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for folder, source in (("new", SOURCE), ("old", SOURCE.replace("plans[0][0]", "1 / 0"))):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.py").write_text(source)
    command = ["match", "py:new/mine.py:Mine", "py:old/mine.py:Mine", "--pairs=1", "--out=run", "--json"]
    code, out, err = run_dsai(*command, "--jobs=1")
    assert (code, json.loads(out)["opponent_forfeits"]) == (0, 2)
    assert "ZeroDivisionError" in err and "| dsai engine py:old/mine.py:Mine" in err
    (tmp_path / "old/mine.py").write_text(SOURCE)
    assert "engine 2's program file has changed" in run_dsai(*command).err
    for spec, message in (("none.py:A", "no file"), ("new/mine.py:B", "no class"), ("A", "needs a file")):
        assert message in run_dsai("match", f"py:{spec}", "greedy").err


def test_a_changed_package_or_named_file_is_refused(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot").mkdir()
    shutil.copy(TOURNAMENTS / "example_engine.py", "bot/__main__.py")
    files = {"engine 1's module file": tmp_path / "bot/ideas.py", "file net.bin": tmp_path / "net.bin"}
    for file in files.values():
        file.write_text("")
    spec = f"exec:{shlex.quote(sys.executable)} -S -m bot --net=net.bin"
    play(spec, "run")
    for name, file in files.items():
        file.write_text("new")
        with pytest.raises(InputError, match=f"{name} has changed"):
            play(spec, "run")
        file.write_text("")
    assert play(spec, "run").games == 2
    assert not caplog.text


def test_a_rebuild_stops_a_running_event(tmp_path):
    script = shutil.copy(TOURNAMENTS / "example_engine.py", tmp_path / "mine.py")

    class Builder(Mine):
        def new_game(self, seed):
            script.write_text(script.read_text() + "# an idea\n")

    with pytest.raises(InputError, match="has been rebuilt"):
        run_match(f"exec:{shlex.join([sys.executable, str(script)])}", Builder(0), pairs=1, restart=True)


@pytest.mark.parametrize("end", [b"\r", b"\r\n", b"\n\n"])
def test_any_line_ends_are_read(end, tmp_path):
    whole, log = play("book", tmp_path / "whole", 3).to_dict(), tmp_path / "games.jsonl"
    play("book", tmp_path, 2)
    log.write_bytes(edited := b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", end).rstrip())
    assert play("book", tmp_path, 3).to_dict() == play("book", tmp_path, 3).to_dict() == whole
    assert log.read_bytes().startswith(edited)


def test_a_torn_pair_is_kept_aside_and_joined_lines_are_refused(tmp_path):
    play("book", tmp_path, 2)
    whole = (log := tmp_path / "games.jsonl").read_bytes()
    log.write_bytes(joined := whole.replace(b"\n", b" "))
    with pytest.raises(InputError, match="line 1: expected one game record"):
        play("book", tmp_path)
    assert log.read_bytes() == joined
    log.write_bytes(whole[:-20])
    play("book", tmp_path)
    assert log.read_bytes() + (tmp_path / "torn.txt").read_bytes() == whole[:-20] + b"\n"


@pytest.mark.parametrize("rules", ["standard", "mode=one-deck"])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda game: {"winners": [1, 2] if len(game["winners"]) == 1 else [1]},
        lambda game: {"players": game["players"][::-1]},
        lambda game: {"loser": game["winners"][0]},
        lambda game: {"luck": [0.5, 0.5]},
    ],
    ids=["winners", "players", "loser", "luck"],
)
def test_a_line_that_contradicts_itself_is_reported(spoil, rules, tmp_path):
    run_match("book", "greedy", pairs=2, seed=1, rules=rules, out=tmp_path)
    games = games_in(tmp_path)
    games[3] |= spoil(games[3])
    (tmp_path / "games.jsonl").write_text("".join(f"{json.dumps(game)}\n" for game in games))
    with pytest.raises(InputError, match="line 4: "):
        run_match("book", "greedy", pairs=2, rules=rules, out=tmp_path)
    assert games_in(tmp_path) == games


def without(table, keys):
    return {key: value for key, value in table.items() if key not in keys}


def is_within(old, new):
    if isinstance(old, dict):
        return all(is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return new == pytest.approx(old)


@pytest.mark.parametrize("name", ["match", "knockout"])
def test_the_report_of_a_released_folder_has_its_figures(name, tmp_path, run_dsai):
    folder = shutil.copytree(HERE / f"{name}-format-1", tmp_path / "run")
    released, games = json.loads((folder / "results.json").read_text()), games_in(folder)
    widened = ("score_error", "elo_error", "normalized_elo_error", "rating_error", "los")
    released = json.loads(json.dumps(released), object_hook=lambda table: without(table, widened))
    if name == "knockout":
        released["engines"][0]["points"] = 1  # its bye was counted as a round won
    code, out, _ = run_dsai("report", folder, "--json")
    assert code == 0 and is_within(released, json.loads(out))
    assert (folder / "report.html").exists() and games_in(folder) == games


def test_a_report_of_an_unfinished_knockout_crowns_nobody(tmp_path, run_dsai):
    run_tournament(["book", "greedy", "book"], format="knockout", pairs=2, seed=1, out=tmp_path)
    torn = b"".join((tmp_path / "games.jsonl").read_bytes().splitlines(keepends=True)[:3])
    (tmp_path / "games.jsonl").write_bytes(torn)
    figures = json.loads(run_dsai("report", tmp_path, "--json").out)
    assert (figures["games"], [engine["points"] for engine in figures["engines"]]) == (2, [0, 0, 0])
    assert (tmp_path / "games.jsonl").read_bytes() == torn
    assert "has no event.json" in run_dsai("report", tmp_path / "none").err


def test_a_released_match_resumes_and_gains_an_opponent_in_a_later_version(tmp_path, monkeypatch):
    monkeypatch.setattr("dsai.engines.base.VERSION", "9.9")
    folder = shutil.copytree(HERE / "match-format-1", tmp_path / "run")
    assert run_match("book", "greedy", pairs=4, out=folder).games == 8
    for out in (folder, tmp_path / "fresh"):
        run_tournament(["book", "greedy", "book"], format="gauntlet", pairs=4, seed=1, out=out)
    assert sorted(map(str, games_in(folder))) == sorted(map(str, games_in(tmp_path / "fresh")))
    with pytest.raises(InputError, match="new opponents go last"):
        run_tournament(["book", "random", "greedy", "book"], format="gauntlet", out=folder)


def test_results_pickle_with_a_searcher_in_them():
    results = run_tournament([create_engine("best:nodes=5"), "book"], format="knockout", pairs=1, seed=1)
    assert pickle.loads(pickle.dumps(results)).to_dict() == results.to_dict()


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Folders that 0.1 and 0.2 made, and the engine that played in them."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(shutil.copytree(HERE / "released", tmp_path / "released"))
    return load_class("mine.py:Mine", None)


def test_released_folders_of_python_engines_resume(released, run_dsai):
    assert run_match("py:mine.py:Mine", "greedy", pairs=3, out="class-0.2").games == 6
    with pytest.raises(InputError, match="attribute greed has changed"):
        run_match(released(0.6), "greedy", out="object-0.2")
    for folder in ("object-0.1", "object-0.2"):
        assert run_match(released(0.5), "greedy", pairs=3, out=folder).games == 6
    code, out, _ = run_dsai("tune", "py:mine.py:Mine", "--pairs=16", "--jobs=1", "--out=tuning-0.2", "--json")
    assert (code, json.loads(out)["pairs"]) == (0, 16)


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_a_released_folder_whose_spec_has_an_unused_setting_opens(release, released, run_dsai, monkeypatch):
    code, out, _ = run_dsai("report", f"levels-{release}")
    assert (code, "50 ms" in out, "(+3 =0 -1)" in out) == (0, False, True)
    resume = ["match", "level2:weights=w.weights", "level1", "--ms=50", "--pairs=3", "--jobs=1", "--out"]
    assert "weights would have no effect" in run_dsai(*resume, "new").err
    assert "setting 'version' was" in run_dsai(*resume, f"levels-{release}").err
    monkeypatch.setattr("dsai.engines.base.VERSION", f"{release}.0")
    assert run_dsai(*resume, f"levels-{release}").code == 0
