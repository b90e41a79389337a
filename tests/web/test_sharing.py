"""`dsai play --share`: what each key opens, what is pushed, and what a restart keeps."""

import json

import pytest
from sharing import TWO, Device, dsai_share, pushed
from tables import COMPUTER, PERSON, contested_card, disk_full
from test_table_api import cards_in
from websockets.exceptions import ConnectionClosed, InvalidStatus

from dsai.game.referee import Game
from dsai.session.seats import Seat
from dsai.store.disk import open_store
from dsai.web.app import server_host
from dsai.web.routes import ROUTES, Call, games
from dsai.web.share import live

FREE = "aces=free,start=1"


def closing_of(socket):
    with pytest.raises(ConnectionClosed) as closed:
        pushed(socket, lambda _: False)
    return closed.value.rcvd.code, closed.value.rcvd.reason


def test_nothing_is_served_without_a_key(host):
    game, root = host.new(seats=TWO), host.link.rsplit("/", 2)[0] + "/"
    for link in root, f"{root}{'a' * 22}/", f"{host.link[:-2]}/", f"{root}é/":
        stranger = Device(link)
        for path in "", "js/main.js", "api/levels", "api/games", f"api/games/{game['id']}":
            assert stranger.status(path) == 403
        assert stranger.status("api/games", seats=TWO) == 403
    with pytest.raises(InvalidStatus, match="403"):
        Device(root).live(game).__enter__()
    assert host.status("") == host.status("js/main.js") == 200


def test_a_seats_key_acts_for_that_seat_in_that_game_only(host):
    game, other = host.new(3, FREE, TWO), host.new(3, FREE, TWO)
    watcher, ann, bo = host.guests(game)
    path, move = f"games/{game['id']}", {"revision": 0, "seat": 1, "move": "end"}
    assert "Ann's seat" in bo.refusal(f"{path}/move", **move)
    assert "Bo's seat" in host.refusal(f"{path}/resign", revision=0, seat=2)
    assert [each["id"] for each in bo.get("games")["games"]] == [game["id"]]
    assert [each.get(path)["mine"] for each in (watcher, ann, bo, host)] == [[], [1], [2], [1]]
    opened = {watcher: set(), bo: set()}
    for pattern, methods in ROUTES.items():
        for method in methods:
            body = {"unknown": 0} if method == "POST" else {}
            if "ID" in pattern:
                assert ann.status(f"api/{pattern.replace('ID', other['id'])}", **body) == 403
            for device, patterns in opened.items():
                if device.status(f"api/{pattern.replace('ID', game['id'])}", **body) != 403:
                    patterns.add(f"{method} {pattern}")
    assert opened[watcher] == {
        f"GET {p}" for p in ("levels", "rules", "games", "games/ID", "games/ID/record")
    }
    acts = ("move", "turning", "finish", "undo", "resign", "pause", "decline", "next", "name", "stand-in")
    assert opened[bo] - opened[watcher] == {f"POST games/ID/{act}" for act in acts}
    with pytest.raises(InvalidStatus, match="403"):
        ann.live(other).__enter__()


def test_help_is_off_for_everyone_until_the_host_allows_it(host, monkeypatch):
    monkeypatch.setattr("dsai.session.tutor.judge_move", lambda *_: pytest.fail("the tutor was asked"))
    game = host.new(7, FREE, TWO)
    _, ann, bo = host.guests(game)
    assert game["frame"]["chances"] is None
    for device in host, ann:
        assert "not allowed" in device.refusal(f"games/{game['id']}/hint", 403, revision=0, seat=1)
    bo.refusal("board/hint", 403, position=game["frame"]["text"])
    game = ann.move(game, "end", tutor=True)
    host.guests(game, hints=True)
    assert bo.act(game, "hint", seat=2)["moves"] and bo.get(f"games/{game['id']}")["frame"]["chances"]


def test_a_replaced_link_is_cut_off_and_the_others_stay(host):
    game = host.new(3, FREE, TWO)
    _, ann, bo = host.guests(game)
    with bo.live(game) as socket:
        pushed(socket)
        _, same, new = host.guests(game, replace=2)
        assert closing_of(socket) == (live.GONE, "the host has replaced this link")
    assert (bo.status(""), same.link, new.get(f"games/{game['id']}")["mine"]) == (403, ann.link, [2])


def test_a_page_is_told_when_its_game_is_deleted(host):
    game = host.new(3, FREE, TWO)
    with host.guests(game)[2].live(game) as socket:
        pushed(socket)
        host.post(f"games/{game['id']}/delete")
        assert closing_of(socket) == (live.GONE, "the host no longer has this game")


def test_the_server_plays_the_computer_and_pushes_no_unseen_card(host, monkeypatch):
    deal, rules = 987654321, "players=3,draw=3,passes=1"
    monkeypatch.setattr("dsai.game.referee.random_deal", lambda: deal)
    game, twin = host.new(None, rules, [PERSON, COMPUTER, COMPUTER]), Game(deal, rules)
    _, player = host.guests(game)
    assert str(deal) not in json.dumps(host.get("export"))
    with player.live(game) as socket:
        while not (game := pushed(socket))["ending"]:
            for entry in game["log"][len(twin.history) :]:
                twin.play(entry["move"])
            unseen = [set(map(str, twin.position.unseen(seat))) for seat in (1, 2, 3)]
            assert not cards_in(text := json.dumps(game, ensure_ascii=False)) & set.intersection(*unseen)
            assert str(deal) not in text
            assert not any(
                cards_in(json.dumps(a)) & b for a, b in zip(game["frame"]["layouts"], unseen, strict=True)
            )
            if not game["due"]:
                player.client.post(
                    f"api/games/{game['id']}/turning", json={"revision": game["revision"], "seat": 1}
                )
    assert game["deal"] == deal and sum(game["scores"][1:]) > 0


def test_a_race_between_two_devices(host):
    deal, first, ace, two = contested_card()
    game = host.new(deal, "mode=race", TWO)
    _, ann, bo = host.guests(game)
    with ann.live(game) as anns, bo.live(game) as bos:
        pushed(bos, lambda game: game["shared"]["away"] == [])
        assert ann.post(f"games/{game['id']}/pause", paused=False)["race"]["paused"]
        assert pushed(bos, lambda game: game["proposal"])["proposal"] == {
            "kind": "resume",
            "by": [1],
            "agreed": [1],
        }
        bo.post(f"games/{game['id']}/pause", paused=False)
        seen = pushed(anns, lambda game: game["log"])
        assert (seen["log"][0]["seat"], seen["log"][0]["move"]) == (first, ace)  # it went up by itself
        bo.move(seen, two, 2)
        late = ann.refusal(f"games/{game['id']}/move", revision=seen["revision"], seat=1, move=two)
        assert late.startswith("too late: Bo's 2")
        bos.send("hidden")
        assert pushed(anns, lambda game: game["race"]["paused"])["shared"]["away"] == [2]
        assert not ann.post(f"games/{game['id']}/pause", paused=False)["race"]["paused"]


def test_keys_follow_their_players_through_a_series(host):
    game = host.new(3, "mode=one-deck", TWO, series=2)
    watcher, ann, bo = host.guests(game)
    ann.act(game, "resign", seat=1)
    following = bo.post(f"games/{game['id']}/next")
    assert (following["names"], following["mine"]) == (["Bo", "Ann"], [1])
    assert ann.get(f"games/{following['id']}")["mine"] == host.get(f"games/{following['id']}")["mine"] == [2]
    assert watcher.post(f"games/{game['id']}/next")["id"] == following["id"]
    assert host.guests(following)[1].link == bo.link


def test_the_stated_limits(host, monkeypatch):
    monkeypatch.setattr(live, "MAX_SOCKETS_A_KEY", 1)
    monkeypatch.setattr(live, "MAX_GAMES", 1)
    game, other = host.new(seats=TWO), host.new(seats=TWO)
    watcher, ann, _ = host.guests(game)
    with ann.live(game) as socket:
        pushed(socket)
        for device, state, cause in (ann, game, "windows already"), (host, other, "games open"):
            with device.live(state) as refused:
                assert cause in closing_of(refused)[1]
    monkeypatch.setattr("dsai.web.share.app.CALLS", 3)
    monkeypatch.setattr("dsai.web.share.app.SECONDS", 3600)
    assert [watcher.status("api/levels") for _ in range(4)] + [ann.status("api/levels")] == [200] * 3 + [
        429,
        200,
    ]


def test_an_address_for_a_tunnel_goes_into_the_links(host):
    path = f"games/{host.new(seats=TWO)['id']}/invite"
    link = host.post(path, address=" https://cards.example/ ")["links"][0]
    assert link["link"].startswith("https://cards.example/") and link["qr"][0].startswith("11111110")
    for wrong in {"address": "javascript:1"}, {"address": "http://["}, {"seat": 3}, {"replace": -1}:
        host.refusal(path, **wrong)
    tunnelled = {"Host": "cards.example", "Origin": "https://cards.example"}
    assert host.client.get("api/games", headers=tunnelled).status_code == 200


def test_a_link_that_cannot_be_saved_replaces_none(host, monkeypatch):
    game = host.new(3, FREE, TWO)
    bo = host.guests(game)[2]
    with disk_full(monkeypatch):
        host.refusal(f"games/{game['id']}/invite", replace=2)
    assert bo.status("") == 200 and host.guests(game)[2].link == bo.link


def test_every_link_can_be_cut_off_while_the_server_runs(host, run_dsai, tmp_path, monkeypatch):
    bo = host.guests(host.new(3, FREE, TWO))[2]
    monkeypatch.setenv("DSAI_DATA", str(tmp_path))
    assert run_dsai("reset", "links").code == 0
    assert bo.status("") == host.status("") == 403


def test_the_same_command_brings_everyone_back_after_a_kill(run_dsai):
    options = "--player", "human:Ann", "--player", "level2", "--player", "human:Bo", "--rules", FREE
    with dsai_share("--port", "0", *options) as host:
        game = host.get(f"games/{host.get('games')['games'][0]['id']}")
        _, ann, bo = host.guests(game)
        game = ann.move(game, "end")
        assert "another dsai" in run_dsai("play", "--share", "--host", "127.0.0.1", "--no-browser").err
    with dsai_share(*options) as again:
        assert again.link == host.link and len(again.get("games")["games"]) == 1
        back = bo.get(f"games/{game['id']}")
        assert (back["names"], back["mine"], back["log"]) == (["Ann", "Casual", "Bo"], [3], game["log"])
        ann.refusal(f"games/{game['id']}/move", 409, revision=0, seat=1, move="end")


def test_export_keeps_back_the_deal_of_a_game_that_is_yet_to_be_shared(host, tmp_path):
    alone = server_host(open_store(tmp_path))
    waiting, over = (games.new_game(Call(alone), [Seat(), Seat()])["id"] for _ in range(2))
    games.resign(Call(alone, over), revision=0, seat=1)
    exported = host.get("export")
    assert [*exported["archive"]["games"]] == [over] and waiting in exported["notices"][0]


def test_a_key_does_not_lead_on_to_a_game_that_has_links_of_its_own(host, tmp_path):
    alone = server_host(open_store(tmp_path))
    first = games.new_game(Call(alone), [Seat(), Seat()], series=2)
    games.resign(call := Call(alone, first["id"]), revision=0, seat=1)
    host.guests(games.next_game(call))
    assert "another game" in host.guests(first)[1].refusal(f"games/{first['id']}/next", 403)
