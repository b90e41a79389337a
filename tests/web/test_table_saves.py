"""Saved games: nothing is lost, and a bad file harms no other."""

import json
import shutil
from pathlib import Path

import pytest

from dsai.errors import InputError
from dsai.game.record import read_records
from dsai.game.referee import Game
from dsai.session.session import LOCAL, StaleError
from dsai.store import Folder
from dsai.web.host import Host

SAMPLES = Path(__file__).with_name("samples")


def test_two_servers_on_one_folder_agree(api, start_server):
    state = api.move(api.new(), "AC-F")
    with start_server() as other:
        assert other.get(f"games/{state['id']}")["frame"] == state["frame"]
        later = other.move(state, "6S-4")
    api.refusal(f"games/{state['id']}/move", 409, revision=state["revision"], seat=1, move="end")
    assert api.get(f"games/{state['id']}")["log"] == later["log"]


def test_a_game_held_in_memory_never_writes_over_a_later_save(api, folder):
    state = api.new()
    with pytest.raises(StaleError), Host(Folder(folder)).open(state["id"]) as overtaken:
        later = api.move(state, "AC-F")
        overtaken.resign(LOCAL, 1)
    assert api.get(f"games/{state['id']}")["log"] == later["log"]


def test_a_save_is_a_game_record(api, folder):
    state = api.move(api.new(), "AC-F")
    (record,) = read_records(folder / f"{state['id']}.json")
    assert record.players == ("human", "level1")
    assert Game.replay(record).position.text() == state["frame"]["text"]


def test_a_save_of_format_1_opens(api, folder):
    folder.mkdir()
    shutil.copy(SAMPLES / "save-1.json", folder / "0123456789ab.json")
    state = api.get("games/0123456789ab")
    assert (state["names"][0], state["aids"], state["deal"], state["scores"]) == (
        "Ann",
        ["undo"],
        None,
        [1, 0],
    )
    assert api.move(state, "6S-4")["revision"] == 4


def test_a_race_saved_in_format_1_opens_paused_at_its_time(api, folder):
    folder.mkdir()
    shutil.copy(SAMPLES / "save-1-race.json", folder / "0123456789ab.json")
    state = api.get("games/0123456789ab")
    assert [(entry["seat"], entry["move"]) for entry in state["log"]] == [(1, "AC-F"), (2, "AS-F")]
    assert state["race"] == {"time": 2.25, "paused": True, "pace": 1.5, "next": 1.5, "patience": 119.2}


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:-40],
        lambda text: "\0" * len(text),
        lambda text: text.replace("AC-F", "KC-F"),
        lambda text: text.replace('"table"', '"chair"'),
        lambda text: text.replace('"level": "level1"', '"level": "exec:true"'),
    ],
)
def test_a_damaged_save_is_set_aside_and_the_others_open(api, folder, damage):
    good, bad = (api.move(api.new(), "AC-F") for _ in range(2))
    path = folder / f"{bad['id']}.json"
    text = damage(path.read_text())
    path.write_text(text)
    response = api.client.get(f"/api/games/{bad['id']}")
    assert response.status_code == 404 and "set aside" in response.json()["error"]
    assert [aside.read_text() for aside in folder.glob("*.damaged")] == [text]
    assert [game["id"] for game in api.get("games")["games"]] == [good["id"]]


def test_the_history_reports_a_damaged_save(api, folder):
    api.new()
    (folder / "0123456789ab.json").write_text("{")
    history = api.get("games")
    assert len(history["games"]) == 1 and "set aside" in history["notices"][0]


def test_a_damaged_save_of_the_terminal_is_named_and_left_where_it_is(api, folder):
    (terminal := folder.with_name("terminal")).mkdir()
    (terminal / "bad.json").write_text("{")
    (terminal / "good.json").write_text(Game(7).record(["human:Ann", "exec:./mine"]).to_json())
    history = api.get("terminal")
    assert [game["names"] for game in history["games"]] == [["Ann", "Engine"]]
    assert "bad.json" in history["notices"][0] and (terminal / "bad.json").read_text() == "{"


def test_a_newer_save_is_left_alone(api, folder):
    path = folder / f"{api.new()['id']}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"table": {"format": 2}}))
    assert "newer dsai" in api.get("games")["notices"][0]
    assert path.exists()


def test_a_move_that_cannot_be_saved_is_not_made(api, monkeypatch):
    def disk_full(*_):
        raise InputError("no space left")

    state = api.new()
    with monkeypatch.context() as patch:
        patch.setattr("dsai.store.write_checked", disk_full)
        assert "no space" in api.refusal(f"games/{state['id']}/move", revision=0, seat=1, move="AC-F")
    assert api.get(f"games/{state['id']}") == state


def test_a_game_that_has_left_the_memory_takes_a_current_move(monkeypatch, start_server):
    monkeypatch.setattr("dsai.web.host._GAMES_KEPT", 1)
    with start_server() as api:
        games = [api.new() for _ in range(3)]
        assert [len(api.move(game, "AC-F")["log"]) for game in games] == [1, 1, 1]
