"""`exec:COMMAND`: an outside program that speaks the protocol of docs/protocol.md."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from math import ceil
from pathlib import Path
from time import monotonic

from dsai.engines.base import NO_LIMITS, Engine, Limits, check_request
from dsai.engines.outside_process import EngineFault, Process, Silence, split_command
from dsai.errors import InputError, quoted, unknown_name
from dsai.files import shown
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.refusals import why_illegal
from dsai.text import printable

LATE_SECONDS = 2.0  # how far past a limit of time an answer may come
PATIENCE_SECONDS = 15.0  # for every other answer
_MAX_INTRODUCTION = 300  # characters of an `id` or `option` line
_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".jar", ".dll", ".rb", ".pl", ".lua", ".sh", ".jl")


def go_line(limits: Limits) -> str:
    timed = limits.clock_ms is not None
    values = {
        "movetime": limits.ms,
        "nodes": limits.nodes,
        "depth": limits.depth,
        "time": limits.clock_ms,
        "inc": limits.increment_ms if timed else None,
    }
    return " ".join(["go", *(f"{key} {ceil(value)}" for key, value in values.items() if value is not None)])


def read_bestmove(position: Position, answer: str) -> Move:
    """The move in what followed `bestmove`. Raises EngineFault unless it is legal."""
    try:
        move = Move(next(iter(answer.split()), ""))
    except InputError:
        raise EngineFault(f"its bestmove {quoted(answer)} is not written like 7H-5, 7H-F or end") from None
    if move not in position.legal_moves():
        raise EngineFault(f"it played the illegal move {move}: {why_illegal(position, move)}")
    return move


class OutsideEngine(Engine):
    """Starts the program, or raises InputError. After an EngineFault it is started afresh when next needed.

    `timeout` takes the place of both waiting times above. With `restart` each game has a new process.
    `home` is the folder in which the program runs.
    """

    def __init__(
        self,
        command: str,
        options: Mapping[str, object] | None = None,
        timeout: float | None = None,
        restart: bool = False,
        home: Path | None = None,
    ) -> None:
        self._command, self._words = command.strip(), split_command(command, home)
        self._options, self._timeout, self._restart, self._home = options or {}, timeout, restart, home
        self._process: Process | None = None
        self._has_played = False
        self._ids: dict[str, str] = {}
        self._offered: list[str] = []
        self.last_lines: list[str] = []  # of the process that was abandoned last
        self._running()

    @property
    def identity(self) -> dict[str, str]:
        """What the program says of itself, and a checksum of its script or else of its executable."""
        scripts = [(self._home or Path()) / word for word in self._words[1:] if word.endswith(_SCRIPTS)]
        said = {"version": " ".join(filter(None, map(self._ids.get, ("name", "version"))))}
        if "weights" in self._ids:
            said["weights"] = self._ids["weights"]
        with suppress(OSError), open(next(filter(Path.is_file, scripts), self._words[0]), "rb") as file:
            said["program"] = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        return said

    def new_game(self, seed: int | None = None) -> None:
        if self._restart and self._has_played:
            self.close()
        self._running()
        takes_seed = seed is not None and "seed" in self._offered and "seed" not in self._options
        seeding = [f"setoption name seed value {seed}"] * takes_seed
        self._ask([*seeding, "newgame", "isready"], "readyok", self._timeout or PATIENCE_SECONDS)

    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        """Raises EngineFault unless the answer is a legal move, in time."""
        check_request(position, limits)
        self._running()
        self._has_played = True
        times = [ms / 1000 for ms in (limits.ms, limits.clock_ms) if ms is not None]
        seconds = min(times, default=0) + (self._timeout or (LATE_SECONDS if times else PATIENCE_SECONDS))
        answer = self._ask([f"position {position}", go_line(limits)], "bestmove", seconds)
        try:
            return read_bestmove(position, answer)
        except EngineFault:
            self.abandon()
            raise

    def stop(self) -> None:
        if process := self._process:
            process.send("stop")

    def close(self) -> None:
        try:
            if self._process:
                self._process.send("quit")
                self._process.end_input()
                self._process.has_exited(0.5)
        finally:
            self.abandon()

    def abandon(self) -> None:
        """End the program at once, and keep its last lines."""
        process, self._process = self._process, None
        if process:
            process.kill()
            self.last_lines = process.last_lines

    def _running(self) -> None:
        if self._process:
            return
        self._process, self._has_played, self._offered = Process(self._words, self._home), False, []
        patience = max(self._timeout or 0, PATIENCE_SECONDS)
        try:
            self._ask(["dsi"], "dsiok", patience, self._note_introduction)
        except EngineFault as fault:
            last = f" ({self.last_lines[-1]})" if self.last_lines else ""
            raise InputError(f"the engine {shown(self._command)} did not start: {fault}{last}") from None
        for name, value in self._options.items():
            text = str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())
            if name not in self._offered:
                self.close()
                raise unknown_name(f"option of {shown(self._command)},", name, self._offered)
            self._process.send(f"setoption name {name} value {text}")

    def _note_introduction(self, line: str) -> None:
        words = printable(line[:_MAX_INTRODUCTION]).split()
        if words[:1] == ["id"] and len(words) > 2 and words[1] in ("name", "version", "weights"):
            self._ids[words[1]] = " ".join(words[2:])
        elif words[:2] == ["option", "name"]:
            self._offered.append(" ".join(words[2:]).partition(" type ")[0])

    def _ask(
        self, request: list[str], answer: str, seconds: float, note: Callable[[str], None] | None = None
    ) -> str:
        """Returns the rest of the first line that starts with `answer`."""
        assert self._process
        self._process.send(*request)
        deadline = monotonic() + seconds
        try:
            while True:
                line = self._process.receive(deadline)
                word, rest = [*line.split(maxsplit=1), "", ""][:2]
                if word == answer:
                    return rest
                if word == "error" and answer == "bestmove":
                    raise EngineFault(f"it refused the position: {quoted(rest)}")
                if note:
                    note(line)
        except Silence:
            self.abandon()
            raise EngineFault(
                f"it hung: no `{answer}` came in time after `{request[-1].split()[0]}`"
            ) from None
        except BaseException:  # after Ctrl-C too, its late answer must not pass for the next one
            self.abandon()
            raise
