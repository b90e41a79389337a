"""The routes of the JSON API, as plain functions. docs/routes.md describes them.

A route's parameters after the `Call` are the keys of its body, or of the query if there is no JSON body,
and their annotations check them. One that is called `body` takes the bytes as they came.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeVar

from dsai.session.forms import Json
from dsai.session.session import Caller, Session
from dsai.session.view import view
from dsai.web.host import Host

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Client:
    """Who is asking. This one holds every person's seat in every game, and a shared server's hold less."""

    may_see_deals = True  # of games in play

    def admit(self, method: str, pattern: str, name: str) -> None:
        """Raises InputError if the route is not theirs to call."""

    def games(self) -> list[str] | None:
        """Those that they may know of; None for all."""
        return None

    def seats(self, name: str) -> Collection[int] | None:
        return None

    def may_be_helped(self, name: str) -> bool:
        return True

    def moves_on(self, name: str, following: str, order: list[int]) -> None:
        """A series has come to its next game, where the seats are in that order."""

    def view(self, name: str, session: Session) -> Json:
        return {"id": name, **view(session, Caller(self.seats(name))), "shared": None}


ANYONE = Client()


class Call(NamedTuple):
    host: Host
    name: str = ""  # what stands for ID in the path
    client: Client = ANYONE

    def caller(self, revision: int | None = None) -> Caller:
        return Caller(self.client.seats(self.name), revision)

    def act(self, action: Callable[[Session], object] = lambda session: None) -> Json:
        """Do something to the game, and give it as it then stands."""
        with self.host.open(self.name) as session:
            action(session)
            return self.client.view(self.name, session)


ROUTES: dict[str, dict[str, Callable[..., Any]]] = {}


def route(method: str, path: str) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        ROUTES.setdefault(path, {})[method] = function
        return function

    return register
