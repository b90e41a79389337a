"""What the releases stored comes over whole, once; and the store as a file, with its commands."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from devices import SAMPLES, Device

from dsai.files import data_folder
from dsai.game.record import Record, read_records
from dsai.store.disk import FILE_NAME, open_store
from dsai.store.released import game_name
from dsai.web.worker import Worker


def moved(release="0.2"):
    shutil.copytree(SAMPLES / f"data-{release}", data_folder(), dirs_exist_ok=True)
    return Device(open_store())


def old_files():
    return {path: path.read_bytes() for path in data_folder().glob("*/*")}


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_every_game_comes_over_and_goes_on(release):
    device = moved(release)
    before = old_files()
    saves = [path for path in before if path.stem not in ("notebook", "keys")]
    assert len(device.history()) == len(saves) and device.store.notices == []
    for path in saves:
        (record,), name = read_records(path), game_name(f"{path.parent.name}/{path.stem}")
        game = device.look(name)
        assert [entry["move"] for entry in game["log"]] == [*map(str, record.moves)]
        assert game["aids"] == record.extra.get("table", {}).get("aids", [])
        if not (game["ending"] or game["real"] or game["race"]):
            assert len(device.look(device.play(name, 2))["log"]) > len(record.moves)
    assert old_files() == before


def test_the_first_saves_open_as_they_were():
    (table := data_folder() / "table").mkdir(parents=True)
    for number, sample in enumerate(["save-1.json", "save-1-race.json"]):
        shutil.copy(SAMPLES / sample, table / f"{number:012}.json")
    game, race = map(Device(open_store()).look, ["0" * 12, f"{1:012}"])
    assert (game["names"][0], game["aids"], game["deal"], game["revision"]) == ("Ann", ["undo"], None, 3)
    assert race["race"] == {"time": 2.25, "paused": True, "pace": 1.5, "next": 1.5, "patience": 119.2}


def test_each_series_leads_on_to_its_second_game():
    series = [game for game in moved().history() if game["series"]]
    seconds = {game["series"]["id"]: game["id"] for game in series if game["series"]["game"] == 2}
    firsts = {game["series"]["id"]: game["series"]["next"] for game in series if game["series"]["game"] == 1}
    assert firsts == seconds and len(firsts) == 3


def test_a_next_game_that_nobody_has_moved_in_is_still_the_last_played():
    shutil.copytree(SAMPLES / "data-0.2", data_folder())
    (invitation,) = json.loads((data_folder() / "share/keys.json").read_bytes())["invitations"]
    first, second = invitation["games"]
    for name, written in (second, 4 * 10**9), (first, 4 * 10**9 + 1):  # in the order that the release wrote
        os.utime(data_folder() / f"table/{name}.json", (written, written))
    assert [game["id"] for game in Device(open_store()).history()[:2]] == [second, first]


def test_the_notebook_is_kept_with_its_entry_for_a_game_that_is_gone():
    device, old = moved(), json.loads((SAMPLES / "data-0.2/table/notebook.json").read_bytes())
    notebook = device.store.coaching.notebook()
    unaided = [study["decisions"] for study in old["studies"].values() if study["opponent"]]
    assert sorted(study.decisions for study in notebook.studies) == sorted(unaided) and len(unaided) == 5
    assert {each.position for each in notebook.mistakes} == {each["position"] for each in old["mistakes"]}
    assert notebook.solved == set(old["solved"]) and notebook.next_puzzle("dig").id not in old["put_off"]
    for game in device.history():
        device.call(f"games/{game['id']}/delete", {})
    again = Device(open_store())
    assert (again.history(), len(again.progress()["games"])) == ([], 1)


def test_the_links_go_on_working_and_a_cut_off_one_never_returns(run_dsai):
    tables, old = moved().store.tables, json.loads((SAMPLES / "data-0.2/share/keys.json").read_bytes())
    (invitation,) = old["invitations"]
    assert (tables.server().key, tables.server().port) == (old["host"], old["last_run"]["port"])
    for seat, seats in ("1", [1, 2]), ("2", [2, 1]), ("0", [0, 0]):
        table, who = tables.of_key(invitation["keys"][seat])
        assert [table.seat_of(who, game) for game in invitation["games"]] == seats
    run_dsai("reset", "links")
    tables = open_store().tables
    assert tables.server().key != old["host"] and not any(map(tables.of_key, invitation["keys"].values()))


@pytest.mark.parametrize(
    "text", ["", "{", "\0" * 99, '{"format": 2}', '{"format": 1, "host": "", "asked": []}']
)
def test_a_damaged_file_is_told_of_once_stops_no_other_and_comes_over_when_mended(text):
    shutil.copytree(SAMPLES / "data-0.1", data_folder())
    (data_folder() / "share").mkdir()
    for name in "table/0123456789ab.json", "share/keys.json":
        (data_folder() / name).write_text(text)
    device = Device(open_store())
    assert (len(device.history()), len(device.call("games")["notices"]), open_store().notices) == (6, 2, [])
    assert device.store.tables.server() is None
    shutil.copy(SAMPLES / "save-1.json", data_folder() / "table/0123456789ab.json")
    assert len(Device(open_store()).history()) == 7


def test_a_kill_during_the_move_is_harmless():
    shutil.copytree(SAMPLES / "data-0.2", data_folder())
    script = """import os, dsai.store.disk as disk, dsai.store.tables as tables
tables.Tables.put = lambda *_: os._exit(9)
disk.open_store()"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    device = Device(open_store())
    assert len(device.history()) == 16 and device.store.tables.server()


def test_programs_that_start_together_move_it_once_and_lose_no_write():
    shutil.copytree(SAMPLES / "data-0.2", data_folder())
    script = """from dsai.store.disk import open_store
from dsai.coach.puzzles import shipped
store = open_store()
for puzzle in shipped()[-20:]: store.coaching.attempt(puzzle, True)"""
    programs = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [program.wait() for program in programs] == [0] * 3
    device = Device(open_store())
    assert (len(device.history()), len(device.store.coaching.attempts())) == (16, 2 + 60)


@pytest.mark.skipif(os.name == "nt", reason="its folder's owner is what protects it there")
def test_only_its_owner_can_read_it():
    device = moved()
    assert device.history() and {f.stat().st_mode & 0o777 for f in data_folder().glob("dsai.*")} == {0o600}


def test_a_file_that_is_no_store_is_named_and_left_alone(run_dsai):
    data_folder().mkdir()
    (file := data_folder() / FILE_NAME).write_text("my notes " * 100)
    code, _, err = run_dsai("games")
    assert code == 2 and FILE_NAME in err and file.read_text() == "my notes " * 100


def test_the_commands(run_dsai, tmp_path, monkeypatch):
    assert "no game has been played" in run_dsai("analyze").err
    moved()
    run_dsai("play", "--engine", "greedy", "--deal", 1, typed="4d\nresign\ny\n")
    name = run_dsai("games").out.split()[0]
    assert Record.parse(run_dsai("games", name).out).deal == 1
    for arguments in [], [name]:
        assert json.loads(run_dsai("analyze", *arguments, "--json").out)["deal"] == 1
    assert run_dsai("export", file := tmp_path / "games.json").code == 0
    assert "exists" in run_dsai("export", file).err
    listed = run_dsai("games", "--all", "--json").out
    monkeypatch.setenv("DSAI_DATA", str(tmp_path / "elsewhere"))
    assert run_dsai("import", file).out.startswith("17 games added")
    assert run_dsai("games", "--all", "--json").out == listed
    run_dsai("reset", "practice")
    notebook = open_store().coaching.notebook()
    assert (notebook.solved, notebook.mistakes) == (set(), [])


def test_a_tab_that_could_not_save_keeps_its_moves_beside_another_tabs():
    def ask(tab, path, **body):
        content = SimpleNamespace(to_bytes=json.dumps(body).encode)
        return json.loads(tab.answer("POST" if body else "GET", path, content)[4:])

    one, other = Worker(), Worker()
    one.start(
        json.dumps([{"name": "0" * 12, "text": (SAMPLES / "save-1.json").read_text(), "written": 10**12}])
    )
    other.load(one.changes(), True)
    one.saved(), other.start("[]")
    for tab, move in (one, "6S-4"), (other, "end"):
        ask(tab, f"games/{'0' * 12}/move", revision=3, seat=1, move=move)
    other.load(one.changes(), False)
    games = ask(other, "games")["games"]
    assert sorted(ask(other, f"games/{game['id']}")["log"][-1]["move"] for game in games) == ["6S-4", "end"]
