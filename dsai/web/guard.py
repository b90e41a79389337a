"""Keeps other web sites away from the local server, and requests small."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dsai.web.api import refusal, too_large

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # so that an upgrade never meets last release's scripts
}


def respond(answer: tuple[int, bytes]) -> Response:
    return Response(answer[1], answer[0], media_type="application/json")


class Guard:
    def __init__(self, app: ASGIApp, host: str | None) -> None:
        """With no `host` any name and origin will do, as where each request needs a key."""
        self._app = app
        self._host = (host or "").lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = scope["type"] == "http" and self._objection(Headers(scope=scope), scope["path"])
        await (respond(objection) if objection else self._app)(scope, receive, send_with_headers)

    def _objection(self, headers: Headers, path: str) -> tuple[int, bytes] | None:
        host = headers.get("host", "")
        if self._host and not self._is_ours(host):
            return refusal("this server does not answer to that host name", 403)
        foreign = path.startswith("/api/") and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if self._host and (foreign or headers.get("origin", f"http://{host}") != f"http://{host}"):
            return refusal("requests from other sites are refused", 403)
        if "transfer-encoding" in headers:
            return refusal("a request must state its length", 411)
        return too_large(path, int(headers.get("content-length", 0)))

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but it cannot own a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in ("localhost", self._host):
                return True
            return ip_address(name).is_loopback or not is_loopback(self._host)
        except ValueError:
            return False


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
