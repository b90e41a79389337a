import os
from contextlib import contextmanager
from threading import Thread

import pytest
import uvicorn
from extras import need
from tables import connect, find_browser

from dsai.web.app import create_app
from dsai.web.server import listen


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "table"


@pytest.fixture
def start_server(folder):
    """Start a real server on the test's folder, in this process so that the test can patch it."""

    @contextmanager
    def running(host="127.0.0.1"):
        config = uvicorn.Config(create_app(folder, host), log_level="warning", ws="none", lifespan="off")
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


@pytest.fixture(scope="module")
def browser():
    playwright = need("playwright.sync_api")
    path = find_browser()
    if path is None:
        reason = "the browser tests need Chromium or Chrome on the PATH, or named by DSAI_BROWSER"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=path, args=["--disable-gpu"])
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
