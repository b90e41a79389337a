"""The routes that need no server: as a web worker calls them, on a store with no files."""

import itertools
import json
import subprocess
import sys
from functools import partial
from itertools import count

import pytest
from tables import COMPUTER, PERSON, first_moment, greedy_record, only_going_out_is_left

from dsai.game.referee import Game
from dsai.store import Store
from dsai.store.rows import MemoryRows
from dsai.web.api import answer
from dsai.web.host import Host

FIRST = "2H 9C 8D KS 5S 5D JC 3C 4C 6C 7C TC QC KC".split()  # noqa: SIM905


@pytest.fixture
def call(monkeypatch):
    monkeypatch.setattr("threading.Thread.start", lambda _: pytest.fail("a web worker has no threads"))
    host = Host(Store(MemoryRows()))

    def call(path, game=None, status=200, **body):
        if game:
            seen = {} if path in ("next", "delete", "choices") else {"revision": game["revision"]}
            path, body = f"games/{game['id']}/{path}", seen | body
        code, text = answer(
            host, "POST" if body or game else "GET", path, body.get("raw") or json.dumps(body).encode()
        )
        assert code == status, text
        return json.loads(text)

    return call


def test_they_load_no_server_and_no_numpy():
    script = "import sys, dsai.web.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "starlette", "uvicorn", "filelock", "jinja2", "sqlite3"} & set(loaded)


def test_advance_makes_an_automatic_move_only_if_asked_and_only_once(call):
    game = call("games", seats=[PERSON, COMPUTER], deal=7)
    assert game["due"] == "ace" and call("advance", game)["log"] == []
    for _ in range(2):
        assert len(call("advance", game, automatic=True)["log"]) == 1
    game = call("turning", call(f"games/{game['id']}"), seat=1)
    assert (game["turning"], game["due"]) == ([1], "computer")
    while game["due"]:
        game = call("advance", game, automatic=True)
    assert game["stopped"]["seat"] == 1 and game["turning"] == []


def test_finishing_goes_out(call):
    game = call("retry", seats=[PERSON, PERSON], **first_moment(only_going_out_is_left))
    game = call("finish", game, seat=game["movers"][0])
    while game["due"]:
        game = call("advance", game, automatic=True)
    assert game["ending"] == "out"


def test_a_repeated_request_deals_once_and_unplayed_games_give_way(call):
    new = {"seats": [PERSON, COMPUTER], "rules": "aces=free,start=1"}
    first = call("games", id="0123456789ab", **new)
    assert call("games", id="0123456789ab", **new) == first
    second = call("move", call("games", replaces=first["id"], **new), seat=1, move="end")
    third = call("games", replaces=second["id"], **new)
    assert [(g["id"], g["played"]) for g in call("games")["games"]] == [
        (third["id"], False),
        (second["id"], True),
    ]
    for _ in range(2):
        call("delete", second)
    call(f"games/{second['id']}", status=404)
    assert "twelve" in call("games", status=422, id="../x", **new)["error"]


def test_a_series(call):
    game = call("games", seats=[PERSON, PERSON], series=2)
    starter = game["frame"]["turn"]
    game = call("resign", game, seat=1)
    second = call("next", game)
    assert call("next", game) == second and second["frame"]["turn"] == 3 - starter and second["deal"] is None
    last = call("resign", second, seat=1)
    assert "series is over" in call("next", last, 422)["error"]
    assert [
        (s["game"], s["wins"], s["winners"], s["next"]) for g in call("games")["games"] for s in [g["series"]]
    ] == [
        (2, [0, 2], [2], None),
        (1, [0, 1], [], second["id"]),
    ]


def test_following_with_the_computer_in_a_seat(call):
    table = {"seats": [PERSON, COMPUTER], "rules": "start=cut"}
    assert call("follow", cards=FIRST[:8], **table)["asking"]["place"] == 2
    assert call("follow", cards=FIRST, **table)["asking"]["place"] == "cut"
    game = call("move", call("follow", cards=[*FIRST, "3H", "9S"], **table), seat=1, move="end")
    assert game["real"] and game["asking"]["seen"]["3H"] == 14 and "3H" not in game["asking"]["choices"]
    assert game["due"] is None and "seen already" in call("reveal", game, 422, card="3H")["error"]
    game = call("correct", game, entry=14, value="4H")
    game = call("advance", call("reveal", game, card="3H"))
    assert [(entry["seat"], entry["kind"]) for entry in game["entries"][-2:]] == [(1, "card"), (2, "move")]
    assert {"value": "3H", "words": "3♥"} in call("choices", game, entry=17)["choices"]
    game = call("undo", game)
    assert game["asking"]["seat"] == 1 and game["undone"]["move"] == "3H"
    assert call(f"games/{game['id']}/record")["deal"] is None


def test_the_board_keeps_ownership_open_until_the_cards_settle_it(call):
    steps = Game.replay(greedy_record(4)).history[40:]
    text = "\n".join(line for line in steps[0].position.text().splitlines() if not line.startswith("played"))
    (frame,) = call("board/open", raw=text.encode())["frames"]
    assert None in [owner for pile in frame["piles"] for owner in pile["owners"]]
    for step, after in itertools.pairwise(steps):
        turned = [str(card) for card in step.turned]
        frame = call(
            "board/move", position=frame["text"], seat=step.seat, move=str(step.move), turned=turned
        )["frame"]
        for pile in frame["piles"]:
            for rank, owner in zip("A23456789TJQK", pile["owners"], strict=False):
                assert owner is None or rank + pile["suit"] in map(str, after.position.played(owner))


def test_a_fault_in_a_position_has_its_place(call):
    text = Game(1).position.text().replace("?? 4D", "?? 7D")
    assert call("board/open", status=422, raw=text.encode())["place"]["column"] == 2


def test_reviews_take_turns_and_none_starts_over(call, monkeypatch):
    monkeypatch.setattr("dsai.coach.judge.JUDGE_NODES", 50)
    monkeypatch.setattr("dsai.engines.work.perf_counter", partial(next, count(step=0.01)))
    games = [Game.replay(greedy_record(deal)) for deal in range(4)]
    for game in games:
        while len(game.history) > 25:
            game.undo()
    rounds = [[call("board/review", record=game.record().to_dict()) for game in games] for _ in range(60)]
    for answers in zip(*rounds, strict=True):
        progress = [answer["progress"] for answer in answers]
        assert 0 < progress[0] < 1 and progress == sorted(progress) and answers[-1]["review"]["decisions"]


@pytest.mark.parametrize("body", [b"null", b'{"automatic": "yes"}', b'{"automatc": true}'])
def test_a_loose_request_is_refused(call, body):
    game = call("games", seats=[PERSON, COMPUTER], deal=7, rules="start=2")
    assert call("advance", game, 422, raw=body)["error"] and call(f"games/{game['id']}") == game
