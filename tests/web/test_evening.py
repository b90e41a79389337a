"""A shared table from game to game: its people, their names, their links and the score."""

import json
import shutil
from datetime import timedelta
from pathlib import Path
from socket import create_connection

import pytest
from sharing import TWO, Device, dsai_share, pushed, shared_server
from tables import COMPUTER, PERSON, disk_full

from dsai.web.share import evening, server

FREE = "aces=free,start=1"


def current(device):
    return device.get(f"games/{device.get('games')['table']}")


def ask_next(device, game):
    return device.post(f"games/{game['id']}/next")


def test_a_rematch_waits_for_those_present_and_everyone_keeps_their_link_and_name(host):
    game = host.new(3, FREE, [PERSON, PERSON])
    watcher, _, bo = host.guests(game)
    assert "not over" in bo.refusal(f"games/{game['id']}/next")
    game = bo.post(f"games/{game['id']}/name", name=" Bo ")
    host.act(game, "resign", seat=1)
    with host.live(game) as hosts, bo.live(game):
        pushed(hosts, lambda game: not game["shared"]["away"])
        watcher.refusal(f"games/{game['id']}/next", 403)
        assert ask_next(bo, game)["id"] == game["id"]
        assert pushed(hosts, lambda game: game["proposal"])["proposal"]["kind"] == "rematch"
        second = ask_next(host, game)
        pushed(hosts, lambda game: game["shared"]["current"] == second["id"])
    assert (second["names"], second["rules"], second["deal"]) == (["Bo", "Player 1"], game["rules"], None)
    assert second["shared"]["wins"] == [1, 0]
    for device, seats in (host, [2]), (bo, [1]), (watcher, []):
        assert ask_next(device, game)["id"] == current(device)["id"] == second["id"]
        assert current(device)["mine"] == seats
    assert host.get("games")["games"][0]["id"] == second["id"]


def test_a_rematch_is_dealt_when_the_one_who_was_waited_for_leaves(host):
    game = host.new(3, FREE, TWO)
    bo = host.guests(game)[2]
    host.act(game, "resign", seat=1)
    with host.live(game) as hosts:
        with bo.live(game):
            pushed(hosts, lambda game: not game["shared"]["away"])
            assert ask_next(host, game)["id"] == game["id"]
        pushed(hosts, lambda news: news["shared"]["current"] != game["id"])


def test_a_finished_series_is_followed_by_another_and_a_long_break_by_a_new_score(host, monkeypatch):
    game = host.new(3, "mode=one-deck", [PERSON, PERSON], series=2)
    for seat in 1, 2:
        assert game["names"][seat - 1] == "Player 1"
        game = ask_next(host, host.act(game, "resign", seat=seat))
    assert (game["series"]["wins"], sorted(game["shared"]["wins"])) == ([0, 0], [0, 2])
    monkeypatch.setattr(evening, "LONGEST_BREAK", timedelta(0))
    assert current(host)["shared"]["wins"] == [0, 0]


@pytest.mark.parametrize("seats", [TWO, [PERSON, PERSON]])
def test_the_same_deal_from_the_other_seat(host, seats):
    game = host.new(3, FREE, seats)
    bo = host.guests(game)[2]
    host.act(game, "resign", seat=1)
    again = host.new(3, FREE, seats[::-1], replaces=game["id"])
    assert (again["mine"], current(bo)["mine"], again["names"]) == ([2], [1], game["names"][::-1])


def test_a_guest_follows_a_game_that_is_dealt_again_before_its_first_move(host, monkeypatch):
    game = host.new(3, FREE, TWO)
    bo = host.guests(game)[2]
    with disk_full(monkeypatch):
        host.refusal("games", seats=TWO, replaces=game["id"])
    assert current(bo)["id"] == game["id"]
    race = host.new(4, "mode=race", [PERSON, PERSON], replaces=game["id"])
    assert (current(bo)["id"], current(bo)["mine"], race["names"]) == (race["id"], [2], ["Ann", "Bo"])


def test_nobody_follows_the_host_to_a_game_alone_or_gets_a_strangers_seat(host):
    game = host.new(3, "players=3", [*TWO, {"name": "Cy"}])
    *_, bo, cy = host.guests(game)
    alone = host.new(replaces=game["id"])
    assert current(bo)["id"] == current(host)["id"] == game["id"]
    assert bo.status(f"api/games/{alone['id']}") == 403
    host.act(game, "resign", seat=1)
    two = host.new(4, FREE, TWO, replaces=alone["id"])
    assert (current(bo)["mine"], current(cy)["mine"], two["shared"]["hints"]) == ([2], [], False)
    cy.refusal(f"games/{two['id']}/decline", 403)
    three = host.new(5, "players=3", [*TWO, {"name": "Di"}], replaces=two["id"])
    assert current(cy)["mine"] == [] and current(host.guests(three)[3])["mine"] == [3]


def test_hints_for_one_person_go_off_when_a_second_joins(host):
    game = host.new(seats=[PERSON, COMPUTER])
    watcher, _ = host.guests(game)
    with watcher.live(game) as socket:
        assert pushed(socket)["names"][0] == "Player 1" and game["shared"]["hints"]
    assert not host.new(8, seats=TWO, replaces=game["id"])["shared"]["hints"]
    assert current(watcher)["names"] == ["Ann", "Bo"]


def test_the_host_can_bring_the_table_back_to_an_unfinished_game(host):
    game = host.move(host.new(3, FREE, TWO), "end")
    bo = host.guests(host.new(4, FREE, TWO, replaces=game["id"]))[2]
    host.guests(game, recall=True)
    assert current(bo)["id"] == game["id"]


def test_only_a_free_seat_can_be_taken(host):
    game = host.new(3, FREE, TWO)
    bo = host.guests(game)[2]
    assert game["shared"]["awaited"] == [2]
    with host.live(game) as hosts:
        with bo.live(game) as socket:
            pushed(socket)
            socket.send("hidden")
            assert pushed(socket, lambda game: game["shared"]["away"] == [2])["shared"]["awaited"] == []
            assert "only a free one" in host.refusal(f"games/{game['id']}/invite", seat=2)
            socket.send("visible")
            pushed(hosts, lambda game: not game["shared"]["away"] and not game["shared"]["awaited"])
        while host.status(f"api/games/{game['id']}/invite", seat=2) != 200:
            pushed(hosts)  # until the server has seen Bo leave
    page = bo.client.get("")
    assert (page.status_code, current(host)["mine"]) == (403, [2])
    assert "text/html" in page.headers["content-type"] and "Ask the host for a new link" in page.text


def test_the_computer_stands_in_until_someone_is_back(host):
    game = host.move(host.new(3, FREE, TWO), "end")
    bo = host.guests(game)[2]
    with host.live(game) as hosts:
        while host.client.post(f"api/games/{game['id']}/stand-in").status_code != 200:
            pass  # until the table has missed Bo
        game = pushed(hosts, lambda game: game["movers"])
        assert (game["log"][-1]["seat"], game["shared"]["stand_ins"]) == (2, [2])
        with bo.live(game):
            game = pushed(hosts, lambda game: not game["shared"]["stand_ins"])
            assert host.move(game, "end")["due"] is None


def test_a_race_pauses_for_a_phone_that_goes_silent_and_closes_nothing(tmp_path, monkeypatch):
    for setting, seconds in ("ws_ping_interval", 0.5), ("ws_ping_timeout", 2):
        monkeypatch.setitem(server.SETTINGS, setting, seconds)
    with shared_server(tmp_path) as host, host.live(game := host.new(3, "mode=race", TWO)) as hosts:
        link = (bo := host.guests(game)[2]).client.base_url
        with create_connection((link.host, link.port)) as phone:
            phone.sendall(
                f"GET {link.path}api/games/{game['id']}/live HTTP/1.1\r\nHost: table\r\n"
                "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
            )
            pushed(hosts, lambda game: not game["shared"]["away"])
            for device in host, bo:
                device.post(f"games/{game['id']}/pause", paused=False)
            pushed(hosts, lambda game: not game["race"]["paused"])
            assert pushed(hosts, lambda game: game["race"]["paused"])["shared"]["away"] == [2]


def test_a_restart_between_two_games_keeps_the_table():
    with dsai_share("--port", "0") as host:
        guest = host.guests(game := current(host))[2]
        host.act(game, "resign", seat=1)
    with dsai_share() as host:
        assert current(host)["id"] == game["id"]
        assert ask_next(guest, game)["id"] == current(host)["id"] != game["id"]


def test_a_link_of_the_last_release_leads_on_to_new_games(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "store/samples/data-0.2", folder := tmp_path / "released")
    (invitation,) = json.loads((folder / "share/keys.json").read_bytes())["invitations"]
    with shared_server(folder) as host:
        bo = Device(f"{host.link.rsplit('/', 2)[0]}/{invitation['keys']['2']}/")
        game = current(bo)
        assert game["names"][game["mine"][0] - 1] == "Bo"
        new = host.new(3, FREE, TWO, replaces=game["id"])
        assert (current(bo)["id"], current(bo)["mine"]) == (new["id"], [2])


def test_a_guests_request_is_small_and_holds_nobody_up_until_it_has_arrived(host):
    game = host.new(3, FREE, TWO)
    watcher, _, bo = host.guests(game, hints=True)
    assert bo.status("api/board/think%3F", position=game["frame"]["text"]) == 404
    link = watcher.client.base_url

    def begun(path, length):
        phone = create_connection((link.host, link.port), timeout=60)
        phone.sendall(
            f"POST {link.path}api/{path} HTTP/1.1\r\nHost: table\r\nContent-Length: {length}\r\n\r\n".encode()
        )
        return phone

    with begun("import", 10**8) as phone:
        assert b" 413 " in phone.recv(100)
    with begun("board/think", 100):
        assert bo.post("board/think", position=game["frame"]["text"])["can_go_on"]


def test_a_table_keeps_only_its_latest_games(host, monkeypatch):
    monkeypatch.setattr("dsai.store.tables.MOST_GAMES", 2)
    bo = host.guests(game := host.new(3, FREE, TWO))[2]
    for _ in range(3):
        bo.act(game := current(bo), "resign", seat=game["mine"][0])
        ask_next(bo, game)
    assert len(bo.get("games")["games"]) == 2 and len(host.get("games")["games"]) == 4
