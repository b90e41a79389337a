"""The shared server: the site and its socket below each key, and a limit on what one key may ask."""

from collections import Counter
from contextlib import AbstractAsyncContextManager, nullcontext
from time import monotonic

from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose

from dsai.errors import InputError
from dsai.web.api import refusal, split
from dsai.web.app import create_site
from dsai.web.guard import behind_keys, respond
from dsai.web.routes import Client
from dsai.web.share import routes  # noqa: F401  # to have them served
from dsai.web.share.access import COSTLY, Sharing
from dsai.web.share.live import GONE, Live
from dsai.web.share.ration import Ration

CALLS, SECONDS = 300, 10  # of the API, by one key


def create_shared_app(sharing: Sharing) -> ASGIApp:
    calls, since = Counter[str](), monotonic()

    def is_too_fast(key: str) -> bool:
        nonlocal since
        if monotonic() > since + SECONDS:
            calls.clear()
            since = monotonic()
        calls[key] += 1
        return calls[key] > CALLS

    async def follow(socket: WebSocket) -> None:
        holder, name = socket.scope["dsai.client"], socket.path_params["name"]
        try:
            await run_in_threadpool(holder.arrive, name)
        except InputError:
            return await socket.close(GONE)  # before it is accepted, which makes it a 403
        await live.serve(socket, holder, name)

    def wait(client: Client, path: str) -> AbstractAsyncContextManager[object]:
        return ration.turn() if client.is_guest and split(path)[0] in COSTLY else nullcontext()

    live, ration = Live(sharing, is_too_fast), Ration()
    site = create_site(sharing.host, WebSocketRoute("/api/games/{name}/live", follow), wait=wait)

    async def limit(scope: Scope, receive: Receive, send: Send) -> None:
        key, _, path = scope["path"].removeprefix("/").partition("/")
        if not (path.startswith("api/") and is_too_fast(key)):
            return await site(scope, receive, send)
        answer = refusal(f"too many requests: a link may make {CALLS} in {SECONDS} seconds", 429)
        await (respond(answer) if scope["type"] == "http" else WebSocketClose())(scope, receive, send)

    return behind_keys(limit, sharing.holder)
