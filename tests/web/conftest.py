import os
from contextlib import contextmanager
from threading import Thread

import pytest
import uvicorn
from extras import need
from sharing import shared_server
from tables import PATIENCE_MS, PERSON, connect, find_browser

from dsai.engines.spec import create_engine
from dsai.store.disk import open_store
from dsai.web.app import create_app
from dsai.web.server import listen
from dsai.web.share import live

collect_ignore = ["browsers", "site"]  # too slow for `make test`: each has a target that names it


@pytest.fixture
def store():
    return open_store()


@pytest.fixture
def start_server():
    """Start a real server on the test's store, in this process so that the test can patch it."""

    @contextmanager
    def running(host="127.0.0.1"):
        config = uvicorn.Config(
            create_app(open_store(), host), log_level="warning", ws="none", lifespan="off"
        )
        server, listener = uvicorn.Server(config), listen("127.0.0.1", 0)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        Thread(target=server.run, args=[[listener]], daemon=True).start()
        try:
            with connect(address) as api:
                yield api
        finally:
            server.should_exit = True

    return running


@pytest.fixture
def api(start_server):
    with start_server() as api:
        yield api


@pytest.fixture
def host(tmp_path, monkeypatch):
    """The host's device at a shared server, whose computers move without a pause."""
    monkeypatch.setattr(live, "PAUSES", dict.fromkeys(live.PAUSES, 0))
    with shared_server(tmp_path) as host:
        yield host


@pytest.fixture
def greedy_computer(monkeypatch):
    """Greedy in place of the levels, so that a game takes a known course, and a short one."""
    monkeypatch.setattr("dsai.web.host.create_engine", lambda _: create_engine("greedy"))


@pytest.fixture
def opening(api):
    """Deal 7 for two people. Once the forced A♣ is up, seat 1 has 4♦ J♥ 10♥ 7♥ 10♣ 10♠ 6♠."""
    return api.move(api.new(7, seats=[PERSON, PERSON]), "AC-F")


@pytest.fixture(scope="module")
def browser():
    playwright = need("playwright.sync_api")
    path = find_browser()
    if path is None:
        reason = "the browser tests need Chromium or Chrome on the PATH, or named by DSAI_BROWSER"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(
            executable_path=path,
            args=["--disable-gpu", "--disable-background-networking"],
            env=os.environ | {"LD_PRELOAD": ""},  # it hangs with the library that `make sanitize` preloads
        )
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, api):
    """Open the page with these settings. A script error or a breach of its policy fails the test."""
    from visitor import Visitor

    visitors = []

    def visit(place="", **options):
        visitors.append(Visitor(browser, api, **options))
        return visitors[-1].go(place)

    yield visit
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
