"""Exporting all games, and importing them somewhere else."""

import json
from pathlib import Path

import pytest
from tables import PERSON, SKETCH, moves_of

from dsai.store import Folder
from dsai.web import api
from dsai.web.host import Host

SAMPLES = Path(__file__).with_name("samples")


class Device:
    def __init__(self, folder):
        self.folder, self.host = folder, Host(Folder(folder))

    def call(self, path, body=None, status=200):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        answer = api.answer(self.host, "GET" if body is None else "POST", path, data)
        assert answer[0] == status, answer
        return json.loads(answer[1])

    def new(self):
        return self.move(self.call("games", {"deal": 7, "seats": [PERSON, {"name": "Zoë"}]})["id"], "AC-F")

    def move(self, name, move):
        state = self.call(f"games/{name}")
        turn = {"revision": state["revision"], "seat": state["frame"]["turn"], "move": move}
        return self.call(f"games/{name}/move", turn)["id"]

    def export(self):
        return self.call("export")["archive"]

    def take(self, other):
        counts = self.call("import", other.export())
        assert counts.pop("notices") == []
        return {key: count for key, count in counts.items() if count}

    def games(self):
        return sorted(moves_of(self.call(f"games/{name}")) for name in self.host.names())


@pytest.fixture
def home(tmp_path):
    return Device(tmp_path / "home")


@pytest.fixture
def away(tmp_path):
    return Device(tmp_path / "away")


def test_every_kind_of_game_comes_over_whole_and_only_once(home, away):
    home.new()
    home.call("follow", {"seats": [PERSON, PERSON], "position": SKETCH})
    home.call("games", {"seats": [PERSON, PERSON], "series": 2})
    for number, sample in enumerate(("save-1.json", "save-1-race.json")):
        (home.folder / f"{number:012}.json").write_bytes((SAMPLES / sample).read_bytes())
    assert away.take(home) == {"added": 5}
    assert away.take(home) == {"known": 5}
    assert away.export() == home.export()


def test_an_exported_file_of_format_1_opens(away):
    assert away.call("import", (SAMPLES / "export-1.json").read_bytes())["notices"] == []
    assert away.games() == [["AC-F", "end"]]


def test_a_game_that_went_on_is_brought_up_to_date_and_never_set_back(home, away):
    name = home.new()
    away.take(home)
    for _ in range(2):  # so the revision at home is the higher
        revision = home.call(f"games/{home.move(name, 'end')}")["revision"]
        revision = home.call(f"games/{name}/undo", {"revision": revision})["revision"]
    away.move(name, "end")
    assert away.take(home) == {"known": 1}
    assert home.take(away) == {"continued": 1}
    assert home.games() == away.games() == [["AC-F", "end"]]
    assert home.call(f"games/{name}")["revision"] > revision


def test_a_game_that_went_two_ways_is_kept_twice(home, away):
    name = home.new()
    away.take(home)
    home.move(name, "end")
    away.move(name, "TC-2")
    assert home.take(away) == {"added": 1}
    assert home.take(away) == {"known": 1}
    assert home.games() == [["AC-F", "TC-2"], ["AC-F", "end"]]


def test_solved_puzzles_are_merged(home, away):
    for device, solved in ((home, ["a", "b"]), (away, ["b", "c"])):
        device.host.store.replace("notebook", None, json.dumps({"format": 1, "solved": solved}).encode())
    home.take(away)
    assert home.export()["notebook"]["solved"] == ["a", "b", "c"]


def test_what_cannot_be_carried_is_named_and_the_rest_is(home, away):
    name = home.new()
    (home.folder / f"{0:012}.json").write_text("{")
    exported = home.call("export")
    assert exported["notices"] == [f"the game {0:012} is left out: its JSON breaks off at line 1, column 2"]
    archive = exported["archive"]
    save = archive["games"][name]
    archive["games"] |= {"../up": save, "a" * 12: save | {"moves": ["KS-F"]}, "b" * 12: save | {"format": 2}}
    answer = away.call("import", archive | {"notebook": 5})
    assert (answer["added"], len(answer["notices"])) == (1, 4)
    assert [file.name for file in away.folder.parent.rglob("*.json") if "home" not in file.parent.name] == [
        f"{name}.json"
    ]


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
def test_another_file_is_refused_with_its_cause(away, content, cause):
    assert cause in away.call("import", content, 422)["error"]


def test_an_import_may_be_larger_than_other_requests():
    assert api.too_large("/api/import", api.MAX_IMPORT_BYTES) is None
    assert api.too_large("/api/import", api.MAX_IMPORT_BYTES + 1)[0] == 413
