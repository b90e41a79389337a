"""The host's links, and the addresses that go into them."""

from ipaddress import ip_address
from typing import Annotated, TypedDict
from urllib.parse import urlsplit

import ifaddr
import segno

from dsai.errors import InputError, quoted
from dsai.store.tables import new_key
from dsai.web.routes import Call, route
from dsai.web.share.access import Owner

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


def own_addresses() -> list[str]:
    """The likeliest first: a home network's begins with 192, and a container's with 172."""
    found = [str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    usable = [each for each in found if not (ip_address(each).is_loopback or ip_address(each).is_link_local)]
    return sorted(usable, key=lambda each: (not each.startswith("192."), each.startswith("172.")))


@route("POST", "games/ID/invite")
def invite(
    call: Call,
    address: str | None = None,
    seat: int | None = None,
    hints: bool | None = None,
    replace: int | None = None,
) -> InvitationJson:
    """For the host of a shared table, who may change their own `seat`, `hints`, or a link to `replace`."""
    owner, name = call.client, call.name
    if not isinstance(owner, Owner) or not (table := owner.table(name)):
        raise InputError("only a dealt game can be shared, and only by dsai play --share")
    seats = [table.seat_of(who, name) for who in table.everyone()]
    if not {seat, replace} <= {None, *seats}:
        raise InputError("no person sits in that seat")
    base = _checked(address or owner.sharing.addresses[0])
    if (seat, hints, replace) != (None, None, None):
        with owner.sharing.tables.changing(table.id) as table:
            if seat is not None:
                table.host = table.who_has(seat, name)
            if hints is not None:
                table.hints = hints
            if replace is not None:
                table.person(table.who_has(replace, name)).key = new_key()
        for game in table.games:
            call.host.on_change(game)
    links = [f"{base}/{table.person(who).key}/" for who in table.everyone()]
    return {
        "address": base,
        "addresses": owner.sharing.addresses,
        "seat": owner.seat(name),
        "hints": table.hints,
        "links": [
            {"seat": at, "link": link, "qr": ["".join(map(str, row)) for row in segno.make_qr(link).matrix]}
            for at, link in zip(seats, links, strict=True)
        ],
    }


def _checked(address: str) -> str:
    try:
        parts = urlsplit(address.strip())
        if parts.scheme in ("http", "https") and parts.hostname and len(address) <= MAX_ADDRESS:
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}".encode().decode()
    except ValueError:
        pass
    raise InputError(f"{quoted(address)} is not an address: it begins with http:// or https:// and a name")
