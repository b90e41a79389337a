"""What the tests of the API and of the page share."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx

from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.game.position import Position
from dsai.game.referee import Game, quick_record

PERSON, COMPUTER = {}, {"level": "level1"}
PHONE = (390, 760)
# It leaves open who put up which ace.
SKETCH = """player 1; score 1; columns 8H / ?? 5S / ??x2 QD / ??x3 9C / ??x4 4H / ??x5 7S / ??x6 KC; waste -
player 2; score 1; columns TS / ?? 3D / ??x2 JC / ??x3 6H / ??x4 9D / ??x5 2C / ??x6 QH; waste -
foundations AC AD"""
PATIENCE_MS = 1000 * int(os.environ.get("DSAI_PATIENCE", "60"))  # how long a browser test waits for anything
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find_browser():
    return os.environ.get("DSAI_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def connect(address):
    # Client and server both drop an idle connection after 5 s. A request at that moment would be reset.
    one_use = httpx.Limits(max_keepalive_connections=0)
    with httpx.Client(base_url=address, trust_env=False, timeout=120, limits=one_use) as client:
        yield Api(client)


@contextmanager
def dsai_play(*options):
    command = [sys.executable, "-m", "dsai", "play", "--no-browser", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            with connect(address) as api:
                yield api
        except httpx.TransportError as error:
            error.add_note("The address is printed before the server loads: see whether it failed to start.")
            raise
        finally:
            process.kill()


@contextmanager
def disk_full(monkeypatch):
    def refuse(*_):
        raise InputError("no space left")

    with monkeypatch.context() as patch:
        patch.setattr("dsai.store.disk.SqliteRows.put", refuse)
        yield


def moves_of(state):
    return [entry["move"] for entry in state["log"]]


def greedy_move(state, seat):
    position = Position.parse(state["frame"]["text"])
    return str(create_engine("greedy").choose(position.asking(seat) if state["race"] else position))


def greedy_record(deal, rules="standard"):
    players = ["greedy"] * Game(deal, rules).rules.players
    return quick_record(deal, rules, players, players)


def first_moment(wanted, rules="standard"):
    """The body for /api/retry of the first step in greedy's games that `wanted(game, index)` accepts."""
    for deal in range(200):
        record = greedy_record(deal, rules)
        game = Game.replay(record)
        for index in range(len(game.history)):
            if wanted(game, index):
                return {"record": record.to_dict(), "index": index}
    raise AssertionError("no game has such a moment")


def only_going_out_is_left(game, index):
    rest = game.history[index:]
    return game.ending == "out" and len(rest) == 6 and all(s.move.goes_up and not s.turned for s in rest)


def contested_card():
    """A race in which both seats can at once put the same card on the one pile that takes it."""
    for deal in range(5000):
        game = Game(deal, "mode=race")
        aces = [(seat, m) for seat in (1, 2) for m in game.position.asking(seat).legal_moves() if m.goes_up]
        if len(aces) == 1:
            seat, ace = aces[0]
            game.play(ace, seat)
            ups = [{m for m in game.position.asking(s).legal_moves() if m.goes_up} for s in (1, 2)]
            if twos := [move for move in ups[0] & ups[1] if move.card.rank == 2]:
                return deal, seat, str(ace), str(twos[0])
    raise AssertionError("no deal starts that way")


class Api:
    """The routes, over any httpx client."""

    def __init__(self, client):
        self.client = client

    def get(self, path):
        return self._answer(self.client.get(f"/api/{path}"))

    def post(self, path, **body):
        return self._answer(self.client.post(f"/api/{path}", json=body))

    def refusal(self, path, status=422, **body):
        response = self.client.post(f"/api/{path}", json=body)
        assert response.status_code == status, response.text
        return response.json()["error"]

    def new(self, deal=7, rules="standard", seats=(PERSON, COMPUTER), **more):
        return self.post("games", deal=deal, rules=rules, seats=seats, **more)

    def act(self, state, action, **body):
        return self.post(f"games/{state['id']}/{action}", revision=state["revision"], **body)

    def move(self, state, move, seat=None, **more):
        return self.act(state, "move", seat=seat or state["frame"]["turn"], move=move, **more)

    def step(self, state):
        """One move: greedy's for a person, or the computer's own."""
        if not state["movers"]:
            return self.post(f"games/{state['id']}/advance")
        return self.move(state, greedy_move(state, state["movers"][0]), state["movers"][0])

    @staticmethod
    def _answer(response):
        assert response.status_code == 200, response.text
        return response.json()
