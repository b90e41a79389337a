"""The web application: the API and the page, over HTTP."""

import mimetypes
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from dsai.store import Store
from dsai.web import api
from dsai.web.addresses import is_loopback
from dsai.web.guard import Guard, behind_keys, respond
from dsai.web.host import Host
from dsai.web.routes import ANYONE, Client
from dsai.web.watchdog import watch

Wait = Callable[[Client, str], AbstractAsyncContextManager[object]]

# The system's own table, such as the Windows registry, can be wrong, and a browser then drops the file.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


def create_app(store: Store, host: str = "127.0.0.1") -> ASGIApp:
    """`host` is the address that the server listens on. Off the loopback, it needs the host's key."""
    site = create_site(server_host(store))
    if is_loopback(host):
        return Guard(site, is_local=True)
    return behind_keys(site, lambda key: ANYONE if store.tables.is_hosts(key) else None)


def server_host(store: Store) -> Host:
    return Host(store, watch)


def create_site(host: Host, *more: BaseRoute, wait: Wait = lambda client, path: nullcontext()) -> Starlette:
    """A request is made to `wait` only once it has arrived whole, so a slow one holds up no other."""

    async def answer(request: Request) -> Response:
        path, client = request.path_params["path"], request.scope.get("dsai.client", ANYONE)
        if client.is_guest and (refused := api.too_large("", int(request.headers.get("content-length", 0)))):
            return respond(refused)  # only the host may import
        try:
            target, body = f"{path}?{request.url.query}", await request.body()
        except ClientDisconnect:
            return respond(api.refusal("the request was cut off", 400))
        async with wait(client, path):
            return respond(await run_in_threadpool(api.answer, host, request.method, target, body, client))

    async def refuse(_: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        return respond(api.refusal(error.detail, error.status_code))

    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    page = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    return Starlette(
        routes=[*more, Route("/api/{path:path}", answer, methods=["GET", "POST"]), Mount("/", page)],
        exception_handlers={HTTPException: refuse},
    )
