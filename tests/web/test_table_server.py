"""The command, the socket, and who may talk to it."""

import errno
import mimetypes
import re
import socket
from pathlib import Path
from unittest.mock import Mock

import pytest
from tables import dsai_play

from dsai.errors import InputError
from dsai.web import server
from dsai.web.api import MAX_REQUEST_BYTES


def test_a_killed_server_loses_nothing():
    with dsai_play("--deal", "7", "--level", "2") as api:
        (game,) = api.get("games")["games"]
        assert (game["deal"], game["seats"][1]["level"]) == (7, "level2")
        state = api.move(api.get(f"games/{game['id']}"), "AC-F")
    with dsai_play() as api:
        assert api.get(f"games/{game['id']}") == state


def test_a_busy_default_port_gives_way_and_a_chosen_one_is_an_error(monkeypatch):
    with server.listen("127.0.0.1", 0) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        with server.listen("127.0.0.1", None) as other:
            assert other.getsockname()[1] != port
        with pytest.raises(InputError, match=f"port {port}"):
            server.listen("127.0.0.1", port)


def test_with_no_browser_it_says_so(monkeypatch, capsys):
    monkeypatch.setenv("DISPLAY", ":0")  # with no screen it would not even try
    monkeypatch.setattr("webbrowser.open", lambda _: False)
    server._open_browser("the address")
    assert "open that address" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1", "Origin": "http://[::1]:1"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_host_and_origin(api, headers, status):
    assert api.client.get("/api/games", headers=headers).status_code == status


def test_a_server_for_the_network_needs_the_hosts_key(start_server, store):
    with start_server("0.0.0.0") as api:  # only the guard is told so: the socket stays on the loopback
        assert {api.client.get(path).status_code for path in ("/", "/api/export", "//api/export")} == {403}
        link = f"/{store.tables.host_key()}/api/export"
        assert api.client.get(link, headers={"Host": "cards.example"}).status_code == 200
        store.tables.cut_off_all()
        assert api.client.get(link).status_code == 403


def test_requests_are_limited_in_size(api):
    assert api.client.post("/api/board/open", content=b" " * (MAX_REQUEST_BYTES + 1)).status_code == 413
    assert api.client.post("/api/board/open", content=iter([b"{}"])).status_code == 411


@pytest.mark.parametrize(
    "body", [b"", b"{", b"\xff", b"[]", b"[" * 10**5, b'{"seats": [{"name": "\\ud800"}, {}]}']
)
def test_a_malformed_request_gets_a_message(api, body):
    response = api.client.post("/api/games", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422 and response.json()["error"]


def test_the_page_needs_nothing_from_the_network(api):
    assert "default-src 'self'" in api.client.get("/").headers["content-security-policy"]
    for file in (Path(server.__file__).parent / "static").rglob("*.*"):
        assert not re.findall(r"https?://(?!www\.w3\.org/2000/svg)|innerHTML", file.read_text("utf-8")), file


def test_the_types_of_files_do_not_depend_on_the_system(start_server):
    for suffix in ".css", ".js", ".svg", ".html":
        mimetypes.add_type("text/plain", suffix)  # as a program may leave the Windows registry
    with start_server() as api:
        types = [
            api.client.get(path).headers["content-type"]
            for path in ("/css/page.css", "/js/main.js", "/icon.svg", "/")
        ]
    assert [kind.split(";")[0] for kind in types] == [
        "text/css",
        "text/javascript",
        "image/svg+xml",
        "text/html",
    ]


@pytest.mark.parametrize(
    ("function", "error", "cause"),
    [
        ("getaddrinfo", socket.gaierror(8, "nodename nor servname provided"), "no such address"),  # macOS's
        ("getaddrinfo", socket.gaierror(11001, "getaddrinfo failed"), "no such address"),  # Windows'
        ("create_server", OSError(errno.EADDRINUSE, "Only one usage"), "already in use"),
        ("create_server", OSError(errno.EADDRNOTAVAIL, "Not valid"), "not one of this machine's"),
    ],
)
def test_why_it_cannot_listen_is_said_in_words_on_any_system(monkeypatch, function, error, cause):
    monkeypatch.setattr(socket, function, Mock(side_effect=error))
    with pytest.raises(InputError, match=cause):
        server.listen("127.0.0.1", 8000)
