"""What the store derives from its facts, on disk and on the site alike."""

from contextlib import suppress
from dataclasses import replace

import pytest
from devices import ALONE

from dsai.errors import InputError, NewerError
from dsai.store import Store


def test_rows_are_scanned_from_the_last_and_a_failed_transaction_leaves_none(new_rows):
    rows = new_rows()
    with rows.transaction():
        for key in "a/2", "a/1", "ab", "a/3", "b/1":
            rows.put(key, key.upper())
        with suppress(KeyError), rows.transaction():
            rows.put("a/1", None)
            rows.put("a/4", "")
            raise KeyError
    assert rows.scan("a/") == [("3", "A/3"), ("2", "A/2"), ("1", "A/1")]
    assert (rows.scan("a/", 1, before="3"), rows.count("a/"), rows.get("a/4")) == ([("2", "A/2")], 3, None)


def test_a_newer_store_is_refused(home):
    with home.store.transaction():
        home.store.rows.put("format", "2")
    with pytest.raises(NewerError):
        Store(home.store.rows)


@pytest.mark.parametrize("action", ["next", "delete", "replace", "import"])
def test_an_action_that_fails_at_any_write_changes_nothing(home, away, monkeypatch, action):
    name, unplayed = home.play(home.new(1, ALONE, series=2), 2), home.new()
    away.play(away.new(), 1), away.new()
    path, body = {
        "replace": ("games", {"seats": ALONE, "replaces": unplayed}),
        "import": ("import", away.export()),
    }.get(action, (f"games/{name}/{action}", {}))
    rows, room = home.store.rows, [0]
    before, put = rows.scan(""), rows.put

    def put_while_there_is_room(key, text):
        room[0] -= 1
        if room[0] < 0:
            raise InputError("full")
        put(key, text)

    monkeypatch.setattr(rows, "put", put_while_there_is_room)
    for writes in range(100):
        room[0] = writes
        with suppress(AssertionError):
            home.call(path, body)
            break
        assert rows.scan("") == before
    assert writes > 3 and rows.scan("") != before


def test_history_comes_in_parts_with_the_last_played_first(home):
    names = [home.new() for _ in range(5)]
    home.move(names[0], "AC-F")
    first = home.call("games?limit=3")
    rest = home.call(f"games?limit=3&before={first['more'].replace('+', '%2B')}")
    assert [game["id"] for game in first["games"] + rest["games"]] == [names[0], *names[:0:-1]]
    assert rest["more"] is None


def test_a_move_and_the_first_page_read_no_other_saves(home, monkeypatch):
    name = home.play(home.new(1, ALONE), 3)
    archive = home.export()
    home.take(archive | {"games": {f"{n:012x}": archive["games"][name] for n in range(60)}})
    name, read, get = home.new(), [], home.store.rows.get
    monkeypatch.setattr(home.store.rows, "get", lambda key: read.append(key) or get(key))
    home.move(name, "AC-F"), home.call("games?limit=2"), home.call("progress", {"study": False})
    assert home.call("results")[0] == {"level": "level1", "won": 0, "helped": 0, "drawn": 0, "lost": 61}
    assert len({key for key in read if key.startswith("games/")}) == 3


def test_a_series_goes_on_from_its_latest_game_and_knows_its_first_rules(home):
    first = home.play(home.new(rules="draw=3", series=3), 0)
    second = home.next(first)
    latest = home.history()[0]
    assert (latest["id"], latest["series"]["rules"]) == (second, "draw=3") and "start=" in latest["rules"]
    home.call(f"games/{second}/delete", {})
    assert home.history()[0]["series"]["next"] is None
    third = home.next(home.play(second := home.next(first), 0))
    home.call(f"games/{second}/delete", {})
    assert home.next(first) == third and home.look(third)["series"]["wins"] == [0, 2]
    home.call(f"games/{first}/delete", {})
    assert home.look(third)["series"]["rules"] == "draw=3"


def test_a_deleted_game_leaves_nothing_behind(home):
    empty, name = home.store.rows.scan(""), home.play(home.new(10, ALONE, series=2), 12)
    assert home.progress()["games"]
    home.call(f"games/{name}/delete", {})
    assert home.store.rows.scan("") == empty


def test_only_ones_own_unaided_decisions_count(home):
    name = home.new(10, ALONE)
    for _ in range(8):
        home.act(home.play(name, 0, resign=False), "hint", seat=1)
        home.play(name, 1, resign=False)
    home.play(name, 0)
    assert home.progress()["games"] == []
    own = home.play(home.new(10, ALONE), 20)
    decisions, record = home.progress()["recent"]["decisions"], home.call(f"games/{own}/record")
    again = home.call("retry", {"seats": ALONE, "record": record, "index": len(record["moves"]) - 1})
    home.play(again["id"], 3)
    assert decisions > 4 and home.progress()["recent"]["decisions"] <= decisions + 3


def test_a_deeper_judgment_replaces_a_shallower_one_here_and_by_import(home, away):
    name = home.play(home.new(10, ALONE), 12)
    before = home.progress()["recent"]["total_loss"]
    away.take(home)
    game, (first, *_) = home.store.games.get(name), home.store.games.judgments(name)
    deeper = replace(first, nodes=10**6, win=0.0, best_win=1.0)
    for judgment in deeper, first:
        home.store.coaching.keep(name, game, [judgment])
    home.take(away), away.take(home)
    for device in home, away:
        assert device.store.games.judgments(name)[0] == deeper
        assert device.progress()["recent"]["total_loss"] == pytest.approx(before - first.cost + 1, abs=1e-3)


def test_a_game_older_than_all_that_progress_shows_is_not_waited_for(home, monkeypatch):
    monkeypatch.setattr("dsai.store.coaching.MOST_GAMES", 1)
    for deal in 10, 11:
        home.play(home.new(deal, ALONE), 8)
    monkeypatch.setattr("dsai.engines.work.perf_counter", lambda: 0)  # so that a request studies a whole game
    answers = [home.call("progress", {}) for _ in range(4)]  # to rate each game, and to study it
    assert (answers[-1]["waiting"], len(answers[-1]["games"])) == (0, 1)


def test_the_page_starts_no_program_that_a_save_names(home, away):
    name = away.new(7, ALONE[::-1])
    archive = away.export()
    archive["games"][name]["players"][0] = "exec:no-such-program"
    home.take(archive)
    assert "may not start a program" in home.call(f"games/{name}/advance", {}, 422)["error"]
