"""Weights files: a line of JSON, and after it the compressed nets that it lists."""

import json
import zlib
from functools import cache
from hashlib import sha256
from pathlib import Path

from dsai._core.net import layers
from dsai._core.net.layers import Net
from dsai.errors import InputError
from dsai.files import read_bytes, shown, write_atomically
from dsai.game.rules import Rules

FORMAT = 1
MAX_BYTES = 20_000_000
NETS = ("two-player", "multi-player", "race", "one-deck")
SHIPPED = Path(__file__).with_name("shipped.weights")


def net_name(rules: Rules) -> str:
    """Which of NETS plays under these rules."""
    if rules.mode != "turns":
        return rules.mode
    return "two-player" if rules.players == 2 else "multi-player"


class Weights:
    """A checked weights file. Raises InputError if it is missing or damaged."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._nets: dict[str, Net] = {}
        self._packed: dict[str, bytes] = {}
        line, _, body = read_bytes(path, MAX_BYTES, "weights file").partition(b"\n")
        try:
            header = json.loads(line)
            version, self.checksum, self.command = header["format"], header["sha256"], header["command"]
            start = 0
            for name, size in header["nets"].items():
                self._packed[name] = body[start : start + size]
                start += size
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise self._error("was not written by `dsai train`, or its first line is damaged") from None
        if version != FORMAT:
            raise self._error(f"is not in format {FORMAT}: a newer dsai may be able to read it")
        if sha256(body).hexdigest() != self.checksum:
            raise self._error("is damaged: its checksum does not match")

    @property
    def names(self) -> list[str]:
        return list(self._packed)

    def net(self, name: str) -> Net:
        if name not in self._packed:
            raise self._error(f"has no {name} net")
        if name not in self._nets:
            try:
                self._nets[name] = _unpack(self._packed[name])
            except (ValueError, zlib.error):
                raise self._error(f"is damaged: its {name} net cannot be unpacked") from None
        return self._nets[name]

    def _error(self, cause: str) -> InputError:
        return InputError(f"the weights file {shown(self.path)} {cause}")


def write_weights(path: Path, nets: dict[str, Net], command: str) -> None:
    packed = {name: _pack(net) for name, net in nets.items()}
    body = b"".join(packed.values())
    header = {
        "format": FORMAT,
        "command": command,
        "nets": {name: len(net) for name, net in packed.items()},
        "sha256": sha256(body).hexdigest(),
    }
    write_atomically(path, json.dumps(header).encode() + b"\n" + body)


@cache
def shipped_weights() -> Weights:
    return Weights(SHIPPED)


def _pack(net: Net) -> bytes:
    """Low bytes and high bytes apart, as each kind is more alike and so compresses better."""
    raw = net.pack()
    return zlib.compress(raw[::2] + raw[1::2], 9)


def _unpack(packed: bytes) -> Net:
    halves = zlib.decompressobj().decompress(packed, layers.SIZE + 1)
    raw = bytearray(layers.SIZE)
    raw[::2], raw[1::2] = halves[: layers.SIZE // 2], halves[layers.SIZE // 2 :]
    return Net(bytes(raw))
