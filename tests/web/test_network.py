"""Servers off the loopback. Each runs in a network namespace of its own, which leads nowhere."""

import json
import re
import shutil
import subprocess
import sys

import httpx
import pytest

UNSHARE = ["unshare", "--net", "--map-root-user"]
# The adapters that would come first in a link are of no use: one is off, and one has no cable.
ADAPTERS = """
ip link set lo up
for name in off unplugged wifi; do ip link add $name type veth peer name $name-end; done
ip address add 192.168.1.5/24 dev off
ip address add 192.168.2.5/24 dev unplugged
ip address add 10.1.2.3/24 dev wifi
ip address add fd00::3/64 dev wifi nodad
for name in unplugged wifi wifi-end; do ip link set $name up; done
until ip link show wifi | grep -q 'state UP'; do sleep 0.1; done
"""


def in_namespace(*options):
    if (
        not shutil.which("unshare")
        or subprocess.run([*UNSHARE, "sh", "-ec", ADAPTERS], check=False).returncode
    ):
        pytest.skip("this user cannot make a network namespace with IPv6 and veth adapters")
    command = [*UNSHARE, "sh", "-ec", f'{ADAPTERS} exec "$@"', "sh", sys.executable, __file__, *options]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout), run.stderr


def visit(options):
    """Inside the namespace: start a server, and print the status of each of its links, and of none."""
    command = [sys.executable, "-m", "dsai", "play", "--no-browser", "--port", "8000", *options]
    client = httpx.Client(trust_env=False, timeout=60)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            links = [re.search(r"http://\S+", server.stdout.readline())[0] for _ in range(2)]
            if game := client.get(f"{links[0]}api/games").json()["table"]:
                invite = f"{links[0]}api/games/{game}/invite"
                for address in client.post(invite).json()["addresses"]:
                    links.append(client.post(invite, json={"address": address}).json()["links"][1]["link"])
            root = links[1].rsplit("/", 2)[0]
            paths = "/", "/api/export", "/js/main.js", f"/{'a' * 22}/api/export"
            keyless = [client.get(root + path) for path in paths] + [client.post(f"{root}/api/games")]
            opened = [[link.split("/")[2], client.get(f"{link}api/levels").status_code] for link in links]
            print(json.dumps({"links": opened, "keyless": [each.status_code for each in keyless]}))
        finally:
            server.kill()


def test_off_the_loopback_a_plain_server_needs_a_key_and_prints_a_link_that_works():
    found, said = in_namespace("--host", "0.0.0.0")
    assert found == {"links": [["127.0.0.1:8000", 200], ["10.1.2.3:8000", 200]], "keyless": [403] * 5}
    assert "█ ▄▄▄▄▄ █" in said  # a corner of the QR code


def test_a_table_on_every_ipv6_address_can_be_reached_at_each_that_it_hands_out():
    found, _ = in_namespace("--share", "--host", "::")
    places = ["[::1]:8000", "10.1.2.3:8000", "10.1.2.3:8000", "[fd00::3]:8000"]
    assert found == {"links": [[place, 200] for place in places], "keyless": [403] * 5}


if __name__ == "__main__":
    visit(sys.argv[1:])
