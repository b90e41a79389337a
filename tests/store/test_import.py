"""Exporting all games, and importing them somewhere else."""

import json
import random

import pytest
from devices import ALONE, SAMPLES, TWO, Device

from dsai.game.referee import Game
from dsai.store import Store
from dsai.store.rows import MemoryRows


def new_device():
    return Device(Store(MemoryRows()))


def test_every_kind_of_game_comes_over_whole_and_only_once(home, away):
    home.take((SAMPLES / "export-0.2.json").read_bytes())
    home.call("follow", {"seats": TWO, "position": Game(3).position.text()})
    home.play(home.new(2, ALONE), 9)
    home.progress()
    assert away.take(home) == {"added": 11}
    assert away.take(home) == {"known": 11}
    assert away.export() == home.export() and away.progress() == home.progress()


def test_released_exports_open_in_their_order(home, away):
    assert home.take((SAMPLES / "export-1.json").read_bytes()) and home.lines() == [["AC-F", "end"]]
    current, archive = away.move(away.new(), "AC-F"), json.loads((SAMPLES / "export-0.2.json").read_bytes())
    for save in archive["games"].values():
        save["table"]["started"] = save["table"]["started"].replace("2026", "2020")
    away.take(archive)
    assert [game["id"] for game in away.history()] == [current, *archive["games"]]


def test_a_game_that_went_on_is_brought_up_to_date_and_keeps_its_undo(home, away):
    name = home.move(home.new(), "AC-F")
    away.take(home)
    for _ in range(2):  # so the revision at home is the higher
        revision = home.act(home.move(name, "end"), "undo")["revision"]
    away.move(name, "end")
    assert away.take(home) == {"known": 1}
    assert home.take(away) == {"continued": 1}
    assert home.lines() == away.lines() == [["AC-F", "end"]]
    assert home.look(name)["revision"] > revision
    assert home.look(name)["aids"] == away.look(name)["aids"] == ["undo"]


def test_a_game_that_went_two_ways_is_kept_twice_and_the_last_played_keeps_its_id(home, away):
    name = home.move(home.new(), "AC-F")
    away.take(home)
    away.move(name, "TC-2")
    home.move(name, "end")
    assert home.take(away) == {"added": 1}
    assert home.take(away) == {"known": 1}
    assert home.lines() == [["AC-F", "TC-2"], ["AC-F", "end"]] and home.look(name)["log"][1]["move"] == "end"


def test_a_second_game_that_both_devices_dealt_is_the_one_that_was_played(home, away):
    first = home.play(home.new(series=2), 0)
    away.take(home)
    second = away.play(away.next(first), 2, resign=False)
    home.next(first)
    home.take(away)
    assert len(home.history()) == 2 and home.look(home.next(first))["log"] == away.look(second)["log"]


def test_solving_carries_over_and_is_never_undone(home, away):
    old = (SAMPLES / "export-0.2.json").read_bytes()
    home.take(old), away.take(old)
    mistakes = home.store.coaching.notebook().mistakes
    home.store.coaching.attempt(mistakes[0], is_right=True)
    home.take(away), home.take(old), away.take(home)
    assert home.store.coaching.notebook().mistakes == away.store.coaching.notebook().mistakes == mistakes[1:]


@pytest.mark.parametrize("seed", range(8))
def test_any_order_and_any_number_of_imports_give_one_store(seed):
    chance, devices = random.Random(seed), [new_device() for _ in range(3)]
    devices[0].new(series=3), devices[0].new(10, ALONE, rules="aces=free,start=1")
    devices[0].play(devices[0].new(series=3), 0)
    files = [json.loads((SAMPLES / "export-0.2.json").read_bytes())] if seed % 4 == 0 else []
    for device in devices[1:]:
        device.take(devices[0])
    for _ in range(40):
        device, roll = chance.choice(devices), chance.random()
        game = device.look(name := chance.choice(device.history())["id"])
        if roll < 0.1:
            device.take(chance.choice(devices))
        elif game["ending"]:
            device.next(name) if game["series"] and not game["series"]["winners"] else device.progress()
        elif roll < 0.25 and game["can_undo"]:
            device.act(name, "undo")
        elif roll < 0.35:
            device.play(name, 0)
        elif game["movers"]:
            device.move(name, chance.choice(game["frame"]["legal"][game["movers"][0] - 1]))
        else:
            device.play(name, 0, resign=False)
        if chance.random() < 0.25:
            files.append(device.export())
    stores = []
    for _ in range(4):
        device, order = new_device(), files + chance.choices(files, k=2)
        chance.shuffle(order)
        for file in order:
            device.take(file)
        stores.append(device.store.rows.scan(""))
    assert len(files) > 3 and all(each == stores[0] for each in stores)


def test_what_cannot_be_carried_is_named_and_the_rest_is(home, away):
    name = home.new()
    archive = home.export()
    save = archive["games"][name]
    archive["games"] |= {"../up": save, "a" * 12: save | {"moves": ["KS-F"]}, "b" * 12: save | {"format": 2}}
    answer = away.call("import", archive | {"notebook": 5})
    assert (answer["added"], len(answer["notices"])) == (1, 4)


def test_a_damaged_mistake_is_left_out_and_practice_goes_on(away):
    archive = json.loads((SAMPLES / "export-0.2.json").read_bytes())
    first, second, *_ = archive["notebook"]["mistakes"]
    first["position"], second["answers"] = first["position"].replace("waste", "wasue"), ["KS-F"]
    assert len(away.call("import", archive)["notices"]) == 2
    assert away.call("practice/next", {})["mistakes"] == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a whole file"),
        (b'{"kind": "dsai games", "format": 1, "games": {"', "breaks off"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not a whole file"),
        (b"[" * 10**5, "not sound JSON"),
        ((SAMPLES / "save-1.json").read_bytes(), "opens in Analyse"),
        (b'{"kind": "dsai games", "format": 2}', "newer dsai"),
        (b'{"kind": "dsai games", "format": 1, "games": []}', "damaged"),
    ],
    ids=range(7),
)
def test_another_file_is_refused_with_its_cause(content, cause):
    assert cause in new_device().call("import", content, 422)["error"]
