"""The addresses at which a listening server can be reached."""

import socket
from ipaddress import ip_address

_LOOPBACKS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # for a listener on every address


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def address_here(host: str, listener: socket.socket) -> str:
    """For a browser on this machine."""
    return _address(_LOOPBACKS.get(listener.getsockname()[0], host), listener)


def addresses_outside(host: str, listener: socket.socket) -> list[str]:
    """For other devices, the likeliest first."""
    if listener.getsockname()[0] not in _LOOPBACKS:
        return [] if is_loopback(host) else [_address(host, listener)]
    families = {listener.family}
    if listener.family == socket.AF_INET6 and socket.has_dualstack_ipv6():
        families.add(socket.AF_INET)
    # A home network's address begins with 192, and a container's with 172.
    found = sorted(
        _own(families), key=lambda ip: (":" in ip, not ip.startswith("192."), ip.startswith("172."))
    )
    return [_address(each, listener) for each in found]


def _own(families: set[socket.AddressFamily]) -> list[str]:
    """Those of the adapters that are up. One that is down, or has no cable, keeps its address."""
    import psutil  # a server on the loopback starts without it

    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    found = [
        ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family in families and name.partition(":")[0] not in down  # eth0:1 is eth0's
    ]
    return [str(each) for each in found if not (each.is_loopback or each.is_link_local)]


def _address(host: str, listener: socket.socket) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
