"""The routes that only a shared table has."""

from typing import Annotated, TypedDict
from urllib.parse import urlsplit

import segno

from dsai.errors import InputError, quoted
from dsai.store.tables import WATCHER, Person, Table
from dsai.web.routes import Call, GameJson, route
from dsai.web.share.access import Holder, Owner

MAX_ADDRESS = 200


class LinkJson(TypedDict):
    seat: Annotated[int, "0 for the watchers"]
    link: str
    qr: Annotated[list[str], "rows of 0 and 1"]


class InvitationJson(TypedDict):
    address: str
    addresses: list[str]
    seat: int | None
    hints: bool
    links: list[LinkJson]


@route("POST", "games/ID/name")
def give_name(call: Call, name: str) -> GameJson:
    """At a shared table, for the link's own seat."""
    if not isinstance(call.client, Holder) or not (seat := call.client.seat(call.name)):
        raise InputError("only someone with a seat at a shared table can give their name")
    return call.act(lambda session: session.rename(seat, name))


@route("POST", "games/ID/stand-in")
def stand_in(call: Call) -> GameJson:
    """At a shared table: the computer is to play for whoever is away, until they are back."""
    return call.act(lambda session: session.stand_in(call.caller()))


@route("POST", "games/ID/invite")
def invite(
    call: Call,
    address: str | None = None,
    seat: int | None = None,
    hints: bool | None = None,
    replace: int | None = None,
    recall: bool = False,
) -> InvitationJson:
    """The host may take a free `seat`, allow `hints`, `replace` a link, or `recall` all to this game."""
    owner, name = call.client, call.name
    if not isinstance(owner, Owner) or not (table := owner.table(name)):
        raise InputError("only a dealt game can be shared, and only by dsai play --share")
    seats = [*(at for at, who in enumerate(table.games[name], 1) if who is not None), WATCHER]
    if not {seat, replace} <= {None, *seats}:
        raise InputError("no person sits in that seat")
    addresses = owner.sharing.addresses()
    base = _checked(address or addresses[0])
    if recall or (seat, hints, replace) != (None, None, None):
        with owner.sharing.tables.changing(table.id) as table:
            if replace is not None:
                _cut_off(table, table.who_has(replace, name))
            if seat is not None:
                _take_place(owner, table, table.who_has(seat, name))
            if hints is not None:
                table.hints = hints
            if recall:
                table.games[name] = table.games.pop(name)
        for game in table.games:
            call.host.on_change(game)
    links = [f"{base}/{table.person(table.who_has(at, name)).key}/" for at in seats]
    return {
        "address": base,
        "addresses": addresses,
        "seat": owner.seat(name),
        "hints": table.hints,
        "links": [
            {"seat": at, "link": link, "qr": ["".join(map(str, row)) for row in segno.make_qr(link).matrix]}
            for at, link in zip(seats, links, strict=True)
        ],
    }


def _cut_off(table: Table, who: int | None) -> None:
    if who is None:
        table.watchers = Person()
    else:
        table.people[who] = Person()


def _take_place(owner: Owner, table: Table, who: int | None) -> None:
    """A guest who has left loses their link, or they would come back to a seat that two hold."""
    if who is not None and who != table.host and table.person(who).has_come:
        if owner.sharing.is_connected(table.person(who).key):
            raise InputError("a guest has that seat, and only a free one can be taken")
        _cut_off(table, who)
    table.host = who


def _checked(address: str) -> str:
    try:
        parts = urlsplit(address.strip())
        if parts.scheme in ("http", "https") and parts.hostname and len(address) <= MAX_ADDRESS:
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}".encode().decode()
    except ValueError:
        pass
    raise InputError(f"{quoted(address)} is not an address: it begins with http:// or https:// and a name")
