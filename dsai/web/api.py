"""The JSON API with no transport: a server or a web worker passes each request to `answer`."""

import json
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from dsai import convert
from dsai.errors import InputError, PositionError, unknown_name, within
from dsai.game.record import Record
from dsai.session.session import StaleError
from dsai.store import MissingError
from dsai.store.archive import MAX_BYTES as MAX_IMPORT_BYTES
from dsai.web import routes
from dsai.web.host import Host
from dsai.web.routes import analysis, archive, board, coach, follow, games  # noqa: F401  # for their routes

MAX_REQUEST_BYTES = 10**6

_ENCODER = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=Record.to_dict
)


class ForbiddenError(InputError):
    """The client's key does not reach that far."""


_STATUS: dict[type[InputError], int] = {ForbiddenError: 403, MissingError: 404, StaleError: 409}


def answer(
    host: Host, method: str, target: str, body: bytes = b"", client: routes.Client = routes.ANYONE
) -> tuple[int, bytes]:
    """The status and the JSON for a target such as `games/0123456789ab/move` or `board/open?game=2`."""
    path, _, query = target.partition("?")
    pattern, name = split(path)
    if not (function := routes.ROUTES.get(pattern, {}).get(method)):
        return refusal("Method Not Allowed", 405) if pattern in routes.ROUTES else refusal("Not Found", 404)
    try:
        client.admit(method, pattern, name)
        arguments = _arguments(function, body, query, method)
        return 200, encode(function(routes.Call(host, name, client), **arguments))
    except PositionError as error:
        place = {key: getattr(error, key) for key in ("cause", "line", "keyword", "seat", "column")}
        return 422, encode({"error": str(error), "place": place})
    except InputError as error:
        return refusal(str(error), _STATUS.get(type(error), 422))


def split(path: str) -> tuple[str, str]:
    """A path as its route has it, and the game that it names."""
    match = re.match(r"games/([^/]+)", path)
    return (f"games/ID{path[match.end() :]}", match[1]) if match else (path, "")


def too_large(path: str, size: int) -> tuple[int, bytes] | None:
    """The refusal of a body, which a transport can ask for before it reads one."""
    limit = MAX_IMPORT_BYTES if path.rpartition("/")[2] == "import" else MAX_REQUEST_BYTES
    return refusal(f"the table takes at most {limit // 10**6} MB at a time", 413) if size > limit else None


def refusal(why: str, status: int) -> tuple[int, bytes]:
    return status, encode({"error": why})


def encode(content: object) -> bytes:
    text = _ENCODER.encode(content)
    # A record can hold half a Unicode pair. UTF-8 has no bytes for that, but JSON has this very escape.
    return text.encode(errors="backslashreplace")


def _arguments(function: Callable[..., object], body: bytes, query: str, method: str) -> dict[str, object]:
    wanted = routes.keys_of(function)
    arguments: dict[str, object] = {"body": body} if wanted.pop("body", None) else {}
    given: dict[str, object] = {}
    if arguments or method == "GET":
        for name, text in parse_qsl(query):
            is_number = name in wanted and wanted[name].annotation in (int, int | None)
            given[name] = int(text) if is_number and re.fullmatch("-?[0-9]{1,18}", text) else text
    elif body:
        with within("the request must be a JSON object"):
            given = convert.read(dict[str, Any], convert.parse_json(body))
    if other := given.keys() - wanted.keys():
        raise unknown_name("key", min(other), wanted)
    for name, parameter in wanted.items():
        if name in given:
            arguments[name] = convert.read(parameter.annotation, given[name], name)
        elif parameter.default is parameter.empty:
            raise InputError(f"{name}: the request must have this key")
    return arguments
