"""Weights files: a line of JSON, and after it the compressed nets that it lists."""

import io
import json
import zlib
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Annotated

from dsai import convert
from dsai.core import Net, layers
from dsai.errors import InputError, NewerError
from dsai.files import read_bytes, shown, write_atomically
from dsai.game.rules import Rules

FORMAT = 2
MAX_BYTES = 20_000_000
# Each architecture's rows of inputs and hidden units. A later one only adds to those before it.
ARCHITECTURES = {"suits-96x16": (3008, 16), "outlook-96x32": (layers.SHAPE["rows"], layers.SHAPE["hidden"])}
FIRST_ARCHITECTURE, *_, ARCHITECTURE = ARCHITECTURES
NETS = ("two-player", "multi-player", "race", "one-deck")
SHIPPED = Path(__file__).with_name("shipped.weights")


def net_name(rules: Rules) -> str:
    """Which of NETS plays under these rules."""
    if rules.mode != "turns":
        return rules.mode
    return "two-player" if rules.players == 2 else "multi-player"


@dataclass
class _Header:
    command: str
    nets: dict[str, Annotated[int, convert.Between(0, MAX_BYTES)]]  # the size of each
    sha256: str
    architecture: str = FIRST_ARCHITECTURE


class Weights:
    """A checked weights file. Raises InputError if it is missing or damaged."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._nets: dict[str, Net] = {}
        line, _, body = read_bytes(path, MAX_BYTES, "weights file").partition(b"\n")
        try:
            header = convert.load(_Header, line, FORMAT, f"the weights file {shown(path)}")
        except NewerError:
            raise
        except InputError:
            raise self._error("was not written by `dsai train`, or its first line is damaged") from None
        self.checksum, self.command, self.architecture = header.sha256, header.command, header.architecture
        stream = io.BytesIO(body)
        self._packed = {name: stream.read(size) for name, size in header.nets.items()}
        if self.architecture not in ARCHITECTURES:
            raise self._error("has an unknown architecture: a newer dsai may be able to read it")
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
                self._nets[name] = _unpack(self._packed[name], self.architecture)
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
        "architecture": ARCHITECTURE,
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
    return zlib.compress(raw[::2] + raw[1::2])


def _unpack(packed: bytes, architecture: str) -> Net:
    """An earlier architecture gets zeros for all that it lacks, and so gives the values that it gave."""
    halves = zlib.decompressobj().decompress(packed, layers.SIZE + 1)
    raw = bytearray(len(halves))
    raw[::2], raw[1::2] = halves[: len(raw) // 2], halves[len(raw) // 2 :]
    stream = io.BytesIO(raw)
    sizes = zip(_parts(architecture), _parts(ARCHITECTURE), strict=True)
    return Net(b"".join(stream.read(old) + bytes(new - old) for old, new in sizes) + stream.read())


def _parts(architecture: str) -> list[int]:
    """The bytes in each stretch of the core's `Weights` that grows with the architecture."""
    (rows, hidden), pairs = ARCHITECTURES[architecture], layers.SHAPE["pairs"]
    return [4 * pairs * rows, *[4 * hidden] * pairs, 16 * hidden, 4 * hidden]
