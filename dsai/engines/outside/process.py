"""A program that may do anything, spoken to in lines. No call here waits past its deadline."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import IO, Any

from dsai.errors import InputError, quoted
from dsai.files import shown, user_path
from dsai.text import printable

# What a program may write on each stream between one request and the next.
MAX_BYTES = 4_000_000
MAX_LINES = 50_000
_KEPT_LINES = 8
_KEPT_WIDTH = 300
MAX_COMMAND = 65_536


class EngineFault(InputError):
    """An engine did something that forfeits the game."""


class Silence(EngineFault):
    """An engine did not answer in time."""


def split_command(command: str, directory: Path | None) -> list[str]:
    """The words of a command, the first one as the path of its program. Raises InputError."""
    if len(command) > MAX_COMMAND:  # splitting takes quadratic time
        raise InputError(f"a command has at most {MAX_COMMAND:,} characters")
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""  # there a backslash is part of a path
    try:
        typed = list(words)
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(command)}: {str(error).lower()}") from None
    for word in typed:
        user_path(word)  # only to check it: as a Path, `./mine` would lose its dot
    program, *arguments = map(os.path.expanduser, typed or [""])
    if not program:
        raise InputError("exec: needs a command, as in exec:./my-engine")
    here = os.path.abspath((directory or Path()) / program)
    if found := shutil.which(here if os.path.dirname(program) else program):
        return [os.path.abspath(found), *arguments]
    if not os.path.isfile(here):
        reason = "there is no such program" + (" (a path with spaces needs quotes)" if arguments else "")
    elif os.access(here, os.X_OK):
        reason = f"write ./{program} for a program in this folder"
    else:
        reason = "it is not executable: mark it so, or put its interpreter first"
    raise InputError(f"cannot start {shown(program)}: {reason}")


class Process:
    """Threads do the reading and writing, as only they can be walked away from on every system."""

    def __init__(self, words: list[str], directory: Path | None) -> None:
        try:
            self._process, self._release = _start(words, directory)
        except OSError as error:
            raise InputError(f"cannot start {shown(words[0])}: {error.strerror}") from None
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._chunks: SimpleQueue[bytes | EngineFault] = SimpleQueue()
        self._lines: deque[bytes] = deque()
        self._partial = b""
        self._written = {"output": [0, 0], "error": [0, 0]}  # bytes and lines since the last request
        self._tails = {"output": b"", "error": b""}
        self._threads = [
            Thread(target=self._write, args=[self._process.stdin], daemon=True),
            Thread(target=self._read, args=[self._process.stdout, "output"], daemon=True),
            Thread(target=self._read, args=[self._process.stderr, "error"], daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def send(self, *lines: str) -> None:
        self._written = {"output": [0, 0], "error": [0, 0]}
        self._requests.put("".join(f"{line}\n" for line in lines).encode(errors="replace"))

    def receive(self, deadline: float) -> str:
        """The next line, by a `monotonic` time. Raises EngineFault."""
        while not self._lines:
            try:
                if (left := deadline - monotonic()) < 0 and self._chunks.empty():
                    raise Empty
                chunk = self._chunks.get(timeout=max(0, left))
            except Empty:
                raise Silence("it did not answer in time") from None
            if isinstance(chunk, EngineFault):
                raise chunk
            if not chunk:
                raise EngineFault(self._how_it_ended())
            *whole, self._partial = (self._partial + chunk).split(b"\n")
            self._lines.extend(whole)
        with suppress(UnicodeDecodeError):
            if "\0" not in (line := self._lines.popleft().decode("utf-8-sig")):
                return line.strip()
        raise EngineFault("it sent bytes that are not UTF-8 text")

    def has_exited(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode is not None

    def end_input(self) -> None:
        self._requests.put(b"")

    def kill(self) -> None:
        """End the program and its children. Call it once."""
        self._release()
        self.end_input()
        self.has_exited(5)
        for thread in self._threads:
            thread.join(1)

    @property
    def last_lines(self) -> list[str]:
        """The end of what it wrote on each stream, safe to print."""
        return [
            f"{label}: " + printable(line[:_KEPT_WIDTH])
            for label, stream in (("stdout", "output"), ("stderr", "error"))
            for line in self._tails[stream].decode(errors="replace").splitlines()[-_KEPT_LINES:]
        ]

    def _how_it_ended(self) -> str:
        if not self.has_exited(1):
            return "it closed its standard output"
        code = self._process.returncode
        if code - 128 in set(signal.Signals):
            return f"it crashed ({signal.Signals(code - 128).name})"
        return f"it exited with code {code}"

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := self._requests.get():
                while data:
                    data = data[pipe.write(data) :]

    def _read(self, pipe: IO[bytes], stream: str) -> None:
        flooded = False
        with pipe:
            while chunk := pipe.read(65536):
                if flooded:
                    continue
                self._tails[stream] = (self._tails[stream] + chunk)[-_KEPT_LINES * _KEPT_WIDTH :]
                written = self._written[stream]
                written[:] = written[0] + len(chunk), written[1] + chunk.count(b"\n")
                if flooded := written[0] > MAX_BYTES or written[1] > MAX_LINES:
                    self._chunks.put(EngineFault(f"it flooded its standard {stream}"))
                elif stream == "output":
                    self._chunks.put(chunk)
        if stream == "output":
            self._chunks.put(b"")


def _start(
    words: list[str], directory: Path | None
) -> tuple["subprocess.Popen[bytes]", Callable[[], object]]:
    """Also returns what ends the program and its children. The owner's death has the same effect."""
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(words, bufsize=0, cwd=directory, creationflags=flags, **pipes)
        return process, _put_in_job(process)
    far_end, lifeline = os.pipe()
    warden = [sys.executable, "-I", "-S", str(Path(__file__).with_name("warden.py")), str(far_end)]
    try:
        # In a session of its own, an engine does not hear Ctrl-C, which would pass for a crash.
        process = subprocess.Popen(
            warden + words, bufsize=0, cwd=directory, pass_fds=[far_end], start_new_session=True, **pipes
        )
    except OSError:
        os.close(lifeline)
        raise
    finally:
        os.close(far_end)
    return process, lambda: os.close(lifeline)


if sys.platform == "win32":

    def _put_in_job(process: "subprocess.Popen[bytes]") -> Callable[[], object]:
        """Windows ends all processes of such a job when its last handle closes."""
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION (class 9), with LimitFlags = KILL_ON_JOB_CLOSE.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))(0, 0, 0, 0, 0x2000)
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(int(process._handle)))
        return lambda: (kernel.CloseHandle(job), process.kill())
