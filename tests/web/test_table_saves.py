"""Servers and their store: nothing is lost, and nothing happens that is not saved."""

import pytest
from tables import disk_full

from dsai.session.session import LOCAL, StaleError
from dsai.web.api import MAX_REQUEST_BYTES, too_large
from dsai.web.host import Host


def test_two_servers_on_one_store_agree(api, start_server):
    state = api.move(api.new(), "AC-F")
    with start_server() as other:
        assert other.get(f"games/{state['id']}")["frame"] == state["frame"]
        later = other.move(state, "6S-4")
    api.refusal(f"games/{state['id']}/move", 409, revision=state["revision"], seat=1, move="end")
    assert api.get(f"games/{state['id']}")["log"] == later["log"]


def test_a_game_held_in_memory_never_writes_over_a_later_save(api, store):
    state = api.new()
    with pytest.raises(StaleError), Host(store).open(state["id"]) as overtaken:
        later = api.move(state, "AC-F")
        overtaken.resign(LOCAL, 1)
    assert api.get(f"games/{state['id']}")["log"] == later["log"]


def test_a_move_that_cannot_be_saved_is_not_made(api, monkeypatch):
    state = api.new()
    with disk_full(monkeypatch):
        assert "no space" in api.refusal(f"games/{state['id']}/move", revision=0, seat=1, move="AC-F")
    assert api.get(f"games/{state['id']}") == state


def test_a_game_that_has_left_the_memory_takes_a_current_move(monkeypatch, start_server):
    monkeypatch.setattr("dsai.web.host._GAMES_KEPT", 1)
    with start_server() as api:
        games = [api.new() for _ in range(3)]
        assert [len(api.move(game, "AC-F")["log"]) for game in games] == [1, 1, 1]


def test_a_game_goes_from_the_terminal_to_the_browser_and_back(api, run_dsai):
    run_dsai("play", "--engine", "greedy", "--deal", 1, typed="4d\nhint\n")
    (listed,) = api.get("games")["games"]
    assert listed["aids"] == ["hints"] and api.get("terminal")["games"][0]["record"]["moves"] == ["4D-3"]
    state = api.move(api.get(f"games/{listed['id']}"), "end")
    while not state["movers"]:
        state = api.step(state)
    api.new(None)  # as the page deals one when it opens
    assert "You resigned" in run_dsai("play", "--resume", typed="resign\ny\n").out
    ended = api.get(f"games/{listed['id']}")
    assert ended["ending"] == "resigned" and ended["log"][: len(state["log"])] == state["log"]


def test_an_import_may_be_larger_than_other_requests():
    assert too_large("/api/import", 100 * MAX_REQUEST_BYTES) is None
    assert too_large("/api/import", 10**9)[0] == 413
