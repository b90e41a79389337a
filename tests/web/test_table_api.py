"""Playing through the JSON API."""

import json
import re
from threading import Event, Thread

import pytest
from tables import COMPUTER, PERSON, contested_card, first_moment, greedy_record, only_going_out_is_left

from dsai.engines.baselines import Baseline
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.session.clock import RaceClock
from dsai.web import watchdog
from dsai.web.routes import board

CARD = re.compile(r"\b(10|[2-9ATJQK])([CDHS]\b|[♣♦♥♠])")


def cards_in(text):
    letters = str.maketrans("♣♦♥♠", "CDHS")
    return {rank.replace("10", "T") + suit.translate(letters) for rank, suit in CARD.findall(text)}


@pytest.mark.parametrize("rules", ["draw=3,passes=1", "mode=one-deck,draw=3,passes=1"])
def test_no_unseen_card_and_no_deal_number_is_in_the_traffic(api, monkeypatch, rules):
    deal, traffic = 987654321, []
    monkeypatch.setattr("dsai.game.referee.random_deal", lambda: deal)
    api.client.event_hooks["response"] = [lambda r: traffic.append(f"{r.headers.raw} {r.read().decode()}")]
    state, twin = api.new(None, rules), Game(deal, rules)
    while not state["ending"]:
        for entry in state["log"][len(twin.history) :]:
            twin.play(entry["move"])
        if state["movers"] and len(state["log"]) < 3:
            api.act(state, "hint", seat=1)
            api.get("games")
            assert api.client.get(f"/api/games/{state['id']}/record").status_code == 422
        unseen = [set(map(str, twin.position.unseen(seat))) for seat in (1, 2)]
        for layout, hidden in zip(state["frame"]["layouts"], unseen, strict=False):
            assert not cards_in(json.dumps(layout)) & hidden
        for text in traffic:
            assert not cards_in(text) & unseen[0] & unseen[1]
            assert str(deal) not in text
        assert cards_in(traffic[0])
        traffic.clear()
        state = api.step(state)
    assert state["deal"] == deal


@pytest.mark.parametrize("rules", ["standard", "players=3", "mode=one-deck", "mode=race"])
def test_every_level_can_be_seated_and_moves(api, rules):
    for level in api.get("levels"):
        seats = [{"level": level["name"]}] * Game(5, rules).rules.players
        state = api.new(5, rules, seats, pace=0.01)
        if state["race"]:
            api.post(f"games/{state['id']}/pause", paused=False)
        while not state["log"]:
            state = api.step(state)
        assert state["names"][0] == f"{level['title']} A"


def test_each_foundation_card_has_its_owner(api):
    record = greedy_record(4)
    last = api.client.post("/api/board/open", content=record.to_json()).json()["frames"][-1]
    position = Game.replay(record).position
    for seat in (1, 2):
        owned = [
            "A23456789TJQK"[rank] + pile["suit"]
            for pile in last["piles"]
            for rank, owner in enumerate(pile["owners"])
            if owner == seat
        ]
        assert sorted(owned) == sorted(map(str, position.played(seat)))


def test_a_refused_move_says_why_and_changes_nothing(api):
    state = api.new()
    path = f"games/{state['id']}/move"
    assert state["forced"] == [1]
    assert "A♣" in api.refusal(path, revision=0, seat=1, move="end")
    assert "no person sits in seat 2" in api.refusal(path, revision=0, seat=2, move="end")
    assert "not a move" in api.refusal(path, revision=0, seat=1, move="7X-9")
    assert api.get(f"games/{state['id']}") == state


def test_a_stale_tab_can_do_nothing_even_after_an_undo_brings_its_position_back(api):
    stale = api.move(api.new(), "AC-F")
    fresh = api.act(api.move(stale, "6S-4"), "undo")
    assert fresh["frame"] == stale["frame"]
    for action, body in (("move", {"seat": 1, "move": "end"}), ("undo", {}), ("resign", {"seat": 1})):
        api.refusal(f"games/{stale['id']}/{action}", 409, revision=stale["revision"], **body)


def test_undo_goes_back_past_the_computer_and_marks_the_game(api):
    before = api.move(api.new(), "AC-F")
    assert not before["can_undo"]
    state = api.move(before, "end")
    while not state["movers"]:
        state = api.step(state)
    state = api.act(state, "undo")
    assert (state["frame"], state["log"], state["aids"]) == (before["frame"], before["log"], ["undo"])


class Ponderer(Baseline):
    """Thinks until it is stopped."""

    def __init__(self):
        super().__init__("greedy")
        self.thinking, self.stopped = Event(), Event()

    def choose(self, position):
        self.thinking.set()
        assert self.stopped.wait(60)
        return super().choose(position)

    def stop(self):
        self.stopped.set()


def test_an_undo_while_the_computer_thinks_discards_its_move(api, monkeypatch):
    engine = Ponderer()
    monkeypatch.setattr("dsai.web.host.create_engine", lambda _: engine)
    state = api.move(api.move(api.new(), "AC-F"), "end")
    thinker = Thread(target=api.step, args=[state])
    thinker.start()
    assert engine.thinking.wait(60)
    undone = api.act(state, "undo")
    engine.stop()
    thinker.join()
    assert api.get(f"games/{state['id']}") == undone


def test_a_search_that_runs_on_is_stopped(api, monkeypatch):
    monkeypatch.setattr("dsai.web.host.create_engine", lambda _: Ponderer())
    monkeypatch.setattr(watchdog, "SEARCH_SECONDS", 0.01)
    assert api.step(api.new(seats=[COMPUTER, PERSON]))["log"][0]["move"] == "AC-F"


def test_finishing_is_offered_only_when_it_goes_out(api):
    assert api.new()["finish"] == {}
    state = api.post("retry", seats=[PERSON, PERSON], **first_moment(only_going_out_is_left))
    ((seat, moves),) = state["finish"].items()
    for move in moves:
        state = api.move(state, move)
    assert (state["ending"], state["winners"]) == ("out", [int(seat)])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"seats": [PERSON, {"level": "exec:true"}]}, "unknown level"),
        ({"seats": [PERSON, {"level": "level1:ms=99999999"}]}, "unknown level"),
        ({"seats": [PERSON, {"name": "x" * 41}]}, "40 characters"),
        ({"seats": [PERSON]}, "need 2 seats"),
        ({"rules": "draw=2"}, "draw cannot be"),
        ({"deal": 2**53}, "a deal number must be"),
        ({"deal": True}, "deal"),
        ({"pace": 0}, "pace"),
    ],
)
def test_a_bad_new_game_is_refused(api, body, cause):
    assert cause in api.refusal("games", **{"seats": [PERSON, COMPUTER]} | body)
    assert api.get("games")["games"] == []


def test_the_first_card_to_arrive_takes_the_pile(api):
    deal, seat, ace, two = contested_card()
    state = api.new(deal, "mode=race", [PERSON, PERSON])
    path = f"games/{state['id']}"
    assert "paused" in api.refusal(f"{path}/move", revision=0, seat=seat, move=ace)
    state = api.move(api.move(api.post(f"{path}/pause", paused=False), ace, seat), two, 2)
    assert "foundation" in api.refusal(f"{path}/move", revision=state["revision"], seat=1, move=two)
    assert "no undo" in api.refusal(f"{path}/undo", revision=state["revision"])
    api.act(state, "resign", seat=1)
    assert Record.from_dict(api.get(f"{path}/record")).seats == (seat, 2)


def test_the_race_clock_counts_only_play():
    now = [50.0]
    clock = RaceClock(0, {2: 1.0, 3: 0.75})

    def after(seconds):
        now[0] += seconds
        return clock.tick(now[0])

    assert after(9) == 0
    clock.paused = False
    assert (after(0.75), clock.first_due(()), clock.first_due((3,))) == (0.75, 3, 2)
    clock.rest(3)
    assert clock.due == {2: 1.0, 3: 1.5}
    assert after(3600) == 2.25  # the page was closed


def test_a_race_with_no_progress_is_blocked_by_the_clock(api, monkeypatch):
    state = api.new(5, "mode=race")
    monkeypatch.setattr(RaceClock, "tick", lambda *_: 120)
    assert api.post(f"games/{state['id']}/advance")["ending"] == "blocked"


def test_the_board_asks_for_each_card_that_a_move_turns(api):
    move = {"position": Game(5, "draw=3,aces=free").position.text(), "move": "end"}
    move["seat"], turned = Game(5).position.turn, []
    while "choices" in (answer := api.post("board/move", turned=turned, **move)):
        turned.append(answer["choices"][0])
    assert answer["frame"]["layouts"][move["seat"] - 1]["waste"] == turned and len(turned) == 3


@pytest.mark.parametrize(
    "content", [b"", b"\0\1\2\0", b"{", b"[]", b"[" * 10**5, b"player 1", b'{"format": 2}']
)
def test_the_board_refuses_what_it_cannot_read(api, content):
    response = api.client.post("/api/board/open", content=content)
    assert response.status_code == 422 and response.json()["error"]


@pytest.mark.parametrize(
    ("players", "names"),
    [
        (["human:Ann", "level3"], ["Ann", "Regular"]),
        (["greedy", "greedy"], ["greedy 1", "greedy 2"]),
        (["", "human: "], ["Player 1", "Player 2"]),
        (["half a pair \ud83c", "human"], ["half a pair \ud83c", "Human"]),
    ],
)
def test_the_board_tells_the_players_of_a_record_apart(api, players, names):
    record = greedy_record(1).to_dict() | {"players": players}
    assert api.client.post("/api/board/open", content=json.dumps(record)).json()["names"] == names


def test_each_frame_of_a_record_has_its_chances(api):
    frames = api.client.post("/api/board/open", content=greedy_record(1).to_json()).json()["frames"]
    assert all(sum(frame["chances"]) == pytest.approx(1, abs=1e-3) for frame in frames)
    assert frames[-1]["chances"][frames[-1]["winners"][0] - 1] == 1


def test_a_second_try_starts_before_the_last_move(api):
    record = greedy_record(1)
    body, length = {"seats": [PERSON, PERSON], "record": record.to_dict()}, len(record.moves)
    assert len(api.post("retry", index=length - 1, **body)["log"]) == length - 1
    assert f"less than {length}" in api.refusal("retry", index=length, **body)


def test_a_record_with_a_line_above_it_is_refused_as_a_record(api):
    response = api.client.post("/api/board/open", content=f"// my game\n{greedy_record(1).to_json()}")
    assert "a game record is JSON" in response.json()["error"]


def test_the_board_has_limits(api, monkeypatch):
    record = greedy_record(1).to_dict()
    monkeypatch.setattr(board, "MAX_MOVES", 10)
    assert "at most 10 moves" in api.refusal("board/open", **record)
    assert "at most 10 moves" in api.refusal("board/review", record=record)
