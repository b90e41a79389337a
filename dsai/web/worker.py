"""The API inside the static site's web worker, over the browser's storage. See `static/js/site/`."""

from collections.abc import Iterable
from importlib import import_module
from secrets import token_hex
from typing import Any, Protocol

from dsai.store import Store
from dsai.web import api
from dsai.web.host import Host

_ENGINES_KEPT = 4  # one game's. Each may take 60 MB, and WebAssembly never gives memory back.


class Saves(Protocol):
    """saves.js, which writes to the browser's storage once a request has been worked out."""

    def names(self) -> Iterable[str]: ...

    def read(self, name: str) -> str | None: ...

    def write(self, name: str, text: str | None) -> None: ...


class BrowserStore(Store):
    def __init__(self, saves: Saves) -> None:
        self._saves = saves

    def names(self) -> list[str]:
        return [name for name in self._saves.names() if not name.endswith(".damaged")]

    def read(self, name: str) -> bytes | None:
        return None if (text := self._saves.read(name)) is None else text.encode(errors="replace")

    def replace(self, name: str, old: bytes | None, new: bytes | None) -> bool:
        if self.read(name) != old:
            return False
        self._saves.write(name, None if new is None else new.decode())
        return True

    def set_aside(self, name: str) -> str:
        place = f"{name}.{token_hex(2)}.damaged"
        self._saves.write(place, self._saves.read(name))
        self._saves.write(name, None)
        return f"{place} in the browser's storage"


class Worker:
    most_bytes = api.MAX_IMPORT_BYTES + 1  # enough of a body to tell that it is too large

    def __init__(self, saves: Saves) -> None:
        self._host = Host(BrowserStore(saves), engines=_ENGINES_KEPT)
        self._to_js = import_module("pyodide.ffi").to_js

    def answer(self, method: str, target: str, buffer: Any) -> object:
        """The status and the JSON text, as a JavaScript array."""
        body = buffer.to_bytes()
        status, json = api.too_large(target, len(body)) or api.answer(self._host, method, target, body)
        return self._to_js([status, json.decode()])
