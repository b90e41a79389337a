"""A shared server on the loopback, and clients that hold one key each."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

import httpx
import uvicorn
from tables import Api
from websockets.sync.client import connect

from dsai.store.disk import open_store
from dsai.web.app import server_host
from dsai.web.server import listen
from dsai.web.share.access import Sharing
from dsai.web.share.app import create_shared_app
from dsai.web.share.server import SETTINGS

TWO = [{"name": "Ann"}, {"name": "Bo"}]


class Device(Api):
    def __init__(self, link):
        one_use = httpx.Limits(max_keepalive_connections=0)
        super().__init__(
            httpx.Client(base_url=link, trust_env=False, verify=False, timeout=60, limits=one_use)
        )
        self.link = link

    def status(self, path, **body):
        return self.client.request("POST" if body else "GET", path, json=body or None).status_code

    def guests(self, state, **changes):
        """The watcher, and then each person."""
        links = self.post(f"games/{state['id']}/invite", **changes)["links"]
        return [Device(each["link"]) for each in sorted(links, key=lambda each: each["seat"])]

    def live(self, state):
        return connect(f"{self.link.replace('http', 'ws', 1)}api/games/{state['id']}/live", proxy=None)


def pushed(socket, wanted=lambda game: True):
    """The next game to be pushed that is as wanted."""
    for _ in range(400):
        if (game := json.loads(socket.recv(60)).get("game")) and wanted(game):
            return game
    raise AssertionError("no such game was pushed")


@contextmanager
def shared_server(folder, port=0):
    """In this process, so that a test can patch it. Gives the host's device."""
    listener, store = listen("127.0.0.1", port), open_store(folder)
    key = store.tables.host_key()
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    app = create_shared_app(Sharing(server_host(store), lambda: [address]))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", **SETTINGS))
    (thread := Thread(target=server.run, args=[[listener]], daemon=True)).start()
    try:
        yield Device(f"{address}/{key}/")
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def dsai_share(*options):
    """The real command, which is killed at the end."""
    command = [
        sys.executable,
        "-m",
        "dsai",
        "play",
        "--share",
        "--no-browser",
        "--host",
        "127.0.0.1",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Device(re.search(r"http://\S+", process.stdout.readline())[0])
        finally:
            process.kill()
