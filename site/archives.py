"""The Python that the site runs, in two archives. Compiling it here saves seconds at each start."""

import gzip
import io
import marshal
from collections.abc import Iterator
from importlib import metadata
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

Files = dict[str, bytes]

PACKAGES = ["attrs", "cattrs", "charset-normalizer", "typing-extensions"]
# Of dsai, besides its top level.
PARTS = ["_core", "coach", "core", "engines", "game", "pages", "session", "store", "web"]
# The larger parts of the standard library that nothing in the site imports.
UNUSED = """_pydatetime _pyio _pyrepl argparse bdb compileall configparser ctypes doctest email ftplib html
http imaplib mailbox modulefinder multiprocessing optparse pdb pickletools plistlib poplib profile pstats
pydoc smtplib socketserver tarfile tomllib trace unittest wave wsgiref xml xmlrpc zoneinfo"""
# Of the rest, what only a server or a command needs, by the start of its path.
LEFT_OUT = (
    *(f"dsai/web/{name}" for name in ("share/", "addresses.", "app.", "guard.", "reference.", "server.")),
    *(f"dsai/engines/outside/{name}." for name in ("checker", "client", "process", "program", "warden")),
    *(
        "dsai/engines/protocol.",
        "dsai/store/disk.",
        "cattrs/preconf/",
        "urllib/request.",
        "urllib/robotparser.",
    ),
)


def library(stdlib: Path) -> bytes:
    """Pyodide's standard library and dsai's dependencies, which Python imports without unpacking."""
    with ZipFile(stdlib) as archive:
        wanted = (
            name for name in archive.namelist() if Path(name).parts[0].split(".")[0] not in UNUSED.split()
        )
        files = {name: archive.read(name) for name in wanted if name.endswith(".py")}
    return _zipped(files | {str(file): file.read_binary() for file in _installed() if file.suffix == ".py"})


def package(core: Files) -> bytes:
    """dsai itself, with its weights, its puzzles and the compiled core."""
    paths = [*Path("dsai").glob("*.py"), *(path for part in PARTS for path in Path("dsai", part).rglob("*"))]
    kinds = (".py", ".json", ".weights")
    return _zipped({path.as_posix(): path.read_bytes() for path in paths if path.suffix in kinds} | core)


def licences() -> Iterator[str]:
    """Of the dependencies."""
    for file in _installed():
        if file.name.startswith("LICENSE"):
            yield f"{file.dist.name} {file.dist.version}\n\n{file.read_text()}"


def _installed() -> list[metadata.PackagePath]:
    return [file for name in PACKAGES for file in metadata.files(name) or []]


def _zipped(files: Files) -> bytes:
    """A zip that is compressed as a whole, which is smaller. It has no dates, so a build can be repeated."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            if name.startswith(LEFT_OUT):
                continue
            if name.endswith(".py"):
                name, content = f"{name}c", _bytecode(name, content)
            archive.writestr(ZipInfo(name), content)
    return gzip.compress(buffer.getvalue(), mtime=0)


def _bytecode(name: str, source: bytes) -> bytes:
    level = 0 if "pyodide/" in name else 2  # Pyodide reads its own docstrings
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec", optimize=level))
