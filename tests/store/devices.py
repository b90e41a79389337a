"""A device is the routes over a store of its own, on either kind of rows."""

import json
from pathlib import Path

from dsai.engines.spec import create_engine
from dsai.game.position import Position
from dsai.web import api
from dsai.web.host import Host

# Written by the releases. Never change these files: every later release must open them.
SAMPLES = Path(__file__).with_name("samples")
TWO, ALONE = [{}, {"name": "Zoë"}], [{}, {"level": "level1"}]


class Device:
    def __init__(self, store):
        self.store, self.host = store, Host(store)

    def call(self, path, body=None, status=200):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        answer = api.answer(self.host, "GET" if body is None else "POST", path, data)
        assert answer[0] == status, answer
        return json.loads(answer[1])

    def new(self, deal=7, seats=TWO, **more):
        return self.call("games", {"deal": deal, "seats": seats, **more})["id"]

    def act(self, name, action, **body):
        return self.call(f"games/{name}/{action}", {"revision": self.look(name)["revision"], **body})

    def look(self, name):
        return self.call(f"games/{name}")

    def move(self, name, *moves):
        for move in moves:
            self.act(name, "move", seat=self.look(name)["frame"]["turn"], move=move)
        return name

    def play(self, name, moves, resign=True):
        """People make so many moves as greedy would."""
        state = self.look(name)
        while not state["ending"] and (moves or not state["movers"]):
            if state["movers"]:
                move = create_engine("greedy").choose(Position.parse(state["frame"]["text"]))
                state, moves = self.act(name, "move", seat=state["movers"][0], move=str(move)), moves - 1
            else:
                state = self.call(f"games/{name}/advance", {})
        if resign and not state["ending"]:
            self.act(name, "resign", seat=1)
        return name

    def next(self, name):
        return self.call(f"games/{name}/next", {})["id"]

    def progress(self):
        while (found := self.call("progress", {}))["waiting"]:
            pass
        return found

    def history(self):
        return self.call("games")["games"]

    def lines(self):
        return sorted([entry["move"] for entry in self.look(game["id"])["log"]] for game in self.history())

    def export(self):
        return self.call("export")["archive"]

    def take(self, archive):
        counts = self.call("import", archive.export() if isinstance(archive, Device) else archive)
        assert counts.pop("notices") == []
        return {key: count for key, count in counts.items() if count}
