"""The routes of the JSON API, as plain functions.

A route's parameters after the `Call` are the keys of its body, or of the query if there is no JSON body,
and their annotations check them. One that is called `body` takes the bytes as they came. From these, the
docstring and the type of the answer, `python -m dsai.web.reference` writes the page's types and the manual's.
"""

from collections.abc import Callable, Collection
from inspect import Parameter, signature
from typing import Annotated, Any, NamedTuple, TypedDict, TypeVar

from dsai.coach.judge import GLANCE_NODES, chances
from dsai.coach.verdicts import VerdictJson
from dsai.game.position import Position
from dsai.session.frames import FrameJson
from dsai.session.session import Caller, Session
from dsai.session.view import ViewJson, view
from dsai.web.desk import Desk
from dsai.web.host import Host

_Function = TypeVar("_Function", bound=Callable[..., Any])


class SharedJson(TypedDict):
    host: bool
    hints: bool
    away: list[int]
    awaited: Annotated[list[int], "those of them who have never come"]
    stand_ins: Annotated[list[int], "those for whom the computer plays"]
    watchers: int
    current: Annotated[str, "the game that the table is at"]
    wins: Annotated[list[int], "by seat, this evening"]


class GameJson(ViewJson):
    shared: SharedJson | None
    warning: VerdictJson | None


def with_chances(frame: FrameJson, position: Position, nodes: int = GLANCE_NODES) -> FrameJson:
    """It takes a short search, so no game should be locked meanwhile."""
    return {**frame, "chances": [round(chance, 4) for chance in chances(position, nodes)]}


class Client:
    """Who is asking. This one holds every person's seat in every game, and a shared server's hold less."""

    may_see_deals = True  # of games in play
    is_guest = False

    def admit(self, method: str, pattern: str, name: str) -> None:
        """Raises InputError if the route is not theirs to call."""

    def games(self) -> list[str] | None:
        """Those that they may know of; None for all."""
        return None

    def seats(self, name: str) -> Collection[int] | None:
        return None

    def may_be_helped(self, name: str) -> bool:
        return True

    def current_game(self) -> str | None:
        """That of the shared table to which their link leads."""
        return None

    def deal(self, host: Host, session: Session, id: str | None, replaces: str | None) -> str:
        """Save a new game, and give its id."""
        with host.store.transaction():
            name = host.store.games.add(session, id)
            if replaces and replaces != name:
                host.delete(replaces, if_unplayed=True)
        return name

    def next_game(self, host: Host, name: str) -> str:
        with host.open(name) as session:
            return host.store.games.next_in_series(session)

    def view(self, name: str, session: Session) -> GameJson:
        return {**view(name, session, Caller(self.seats(name))), "shared": None, "warning": None}


ANYONE = Client()


class Call(NamedTuple):
    host: Host
    name: str = ""  # what stands for ID in the path
    client: Client = ANYONE

    @property
    def desk(self) -> Desk:
        return self.host.guests_desk if self.client.is_guest else self.host.desk

    def caller(self, revision: int | None = None) -> Caller:
        return Caller(self.client.seats(self.name), revision)

    def act(self, action: Callable[[Session], object] = lambda session: None) -> GameJson:
        """Do something to the game, and give it as it then stands."""
        with self.host.open(self.name) as session:
            action(session)
            game, position = self.client.view(self.name, session), session.game.position
        if game["series"]:
            self.host.store.games.complete(game["series"])
        if not game["shared"] or game["shared"]["hints"]:
            game["frame"] = with_chances(game["frame"], position)
        return game


ROUTES: dict[str, dict[str, Callable[..., Any]]] = {}


def route(method: str, path: str) -> Callable[[_Function], _Function]:
    """Serves a function at /api/PATH. Its docstring becomes its row in the manual."""

    def register(function: _Function) -> _Function:
        ROUTES.setdefault(path.removeprefix("/"), {})[method] = function
        return function

    return register


def keys_of(function: Callable[..., object]) -> dict[str, Parameter]:
    """Those that a request to a route may have."""
    return dict([*signature(function).parameters.items()][1:])
