"""Keeps other web sites and whoever has no key away from a server, and requests small."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dsai.web.addresses import is_loopback
from dsai.web.api import refusal, too_large
from dsai.web.routes import Client

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # so that an upgrade never meets last release's scripts
}
# It stands alone, since not even a style sheet is served without a key.
_NO_LINK = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ask for a new link · dsai</title>
<body style="background: #101a18; color: #eef2ec; font: 18px/1.5 system-ui, sans-serif; text-align: center">
<main style="max-width: 26rem; margin: 25vh auto 0; padding: 0 1rem">
<h1 style="font-size: 1.6rem">Ask the host for a new link</h1>
<p>This one does not open the table. It has been replaced, or a part of it is missing.</p>
</main>
"""
_NO_LINK_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def respond(answer: tuple[int, bytes]) -> Response:
    return Response(answer[1], answer[0], media_type="application/json")


def behind_keys(site: ASGIApp, holder_of: Callable[[str], Client | None]) -> ASGIApp:
    """Serve the site under /KEY/, so that each link is a whole site of its own, and nothing elsewhere."""
    router = Router([Mount("/{key}", site)])

    async def check_key(scope: Scope, receive: Receive, send: Send) -> None:
        key, _, path = scope["path"].removeprefix("/").partition("/")
        answer: ASGIApp
        if client := holder_of(key):
            answer, scope = router, {**scope, "dsai.client": client}
        elif scope["type"] != "http":
            answer = WebSocketClose()
        elif "api" in (key, path.partition("/")[0]):
            answer = respond(refusal("this link does not open the table, so ask the host for a new one", 403))
        else:
            answer = HTMLResponse(_NO_LINK, 403, {"Content-Security-Policy": _NO_LINK_POLICY})
        await answer(scope, receive, send)

    return Guard(check_key, is_local=False)


class Guard:
    def __init__(self, app: ASGIApp, is_local: bool) -> None:
        """Unless the server `is_local`, any name and origin will do, as each request needs a key."""
        self._app = app
        self._is_local = is_local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        objection = scope["type"] == "http" and self._objection(Headers(scope=scope), scope["path"])
        await (respond(objection) if objection else self._app)(scope, receive, send_with_headers)

    def _objection(self, headers: Headers, path: str) -> tuple[int, bytes] | None:
        host = headers.get("host", "")
        if self._is_local and not self._is_ours(host):
            return refusal("this server does not answer to that host name", 403)
        foreign = path.startswith("/api/") and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if self._is_local and (foreign or headers.get("origin", f"http://{host}") != f"http://{host}"):
            return refusal("requests from other sites are refused", 403)
        if "?" in path:  # written %3F, it would be one route to the limits and another to the API
            return refusal("Not Found", 404)
        if "transfer-encoding" in headers:
            return refusal("a request must state its length", 411)
        return too_large(path, int(headers.get("content-length", 0)))

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but it cannot own a bare address."""
        try:
            return is_loopback(urlsplit(f"//{host}").hostname or "")
        except ValueError:
            return False
