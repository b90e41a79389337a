"""`exec:COMMAND`: an outside program that speaks the protocol of docs/protocol.md."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dsai.engines.base import NO_LIMITS, Engine, Limits, check_request
from dsai.engines.outside.builds import Program
from dsai.engines.outside.client import LATE_SECONDS, PATIENCE_SECONDS, Client, Log, go_line
from dsai.engines.outside.options import EngineOption, Value, check_options, written
from dsai.engines.outside.process import EngineFault, split_command
from dsai.errors import InputError
from dsai.files import shown
from dsai.game.cards import Move
from dsai.game.position import Position


class OutsideEngine(Engine):
    """Starts the program, or raises InputError. After an EngineFault it is started afresh when next needed.

    `timeout` takes the place of both waiting times. With `restart` each game has a new process.
    The program runs in `directory`.
    """

    def __init__(
        self,
        command: str,
        options: Mapping[str, Value] | None = None,
        timeout: float | None = None,
        restart: bool = False,
        directory: Path | None = None,
        log: Log | None = None,
    ) -> None:
        self._command, self._words = command.strip(), split_command(command, directory)
        self._options, self._timeout, self._restart = dict(options or {}), timeout, restart
        self._directory, self._log = directory, log
        self._program = Program(self._words, directory)
        self._seeding: list[str] = []
        self._identity: dict[str, str] = {}
        self._is_running = False
        self._start()

    @property
    def identity(self) -> dict[str, str]:
        """What the program says of itself, and checksums of its code. Every start must give the same."""
        return self._identity

    @property
    def options(self) -> Mapping[str, EngineOption]:
        return self._client.options

    @property
    def win(self) -> float | None:
        return self._client.win

    def set_options(self, options: Mapping[str, Value]) -> None:
        """For the games to come. Raises InputError for one that the program does not take."""
        check_options(shown(self._command), self.options, options)
        self._options |= options
        if self._is_running and options:
            self._client.send(*_settings(options))

    def new_game(self, seed: int | None = None) -> None:
        if self._restart and self._client.question:
            self.close()
        with self._talking() as client:
            takes_seed = seed is not None and "seed" in client.options and "seed" not in self._options
            self._seeding = [f"setoption name seed value {seed}"] if takes_seed else []
            client.question = []
            client.ready(*self._seeding, "newgame", seconds=self._timeout or PATIENCE_SECONDS)

    def choose(self, position: Position, limits: Limits = NO_LIMITS) -> Move:
        """Raises EngineFault unless the answer is a legal move, in time."""
        check_request(position, limits)
        times = [ms / 1000 for ms in (limits.ms, limits.clock_ms) if ms is not None]
        seconds = min(times, default=0) + (self._timeout or (LATE_SECONDS if times else PATIENCE_SECONDS))
        with self._talking() as client:
            return client.move(position, go_line(limits), seconds=seconds)

    def stop(self) -> None:
        if self._is_running:
            self._client.send("stop")

    def close(self) -> None:
        try:
            if self._is_running:
                self._client.send("quit")
                self._client.process.end_input()
                self._client.process.has_exited(0.5)
        finally:
            self.abandon()

    def abandon(self) -> None:
        """End the program at once."""
        was_running, self._is_running = self._is_running, False
        if was_running:
            self._client.process.kill()

    def last_exchange(self) -> dict[str, object]:
        """The program's last lines, the position that it was sent, and a shell command that asks again."""
        question = self._client.question
        lines = ["dsi", *_settings(self._options), *self._seeding, "newgame", "isready", *question]
        return {
            "last_lines": self._client.process.last_lines,
            "position": question[0].removeprefix("position ") if question else None,
            "replay": replay_command(lines, shlex.join(self._words), self._directory),
        }

    @contextmanager
    def _talking(self) -> Iterator[Client]:
        if not self._is_running:
            self._start()
        try:
            yield self._client
        except BaseException:  # after Ctrl-C too, its late answer must not pass for the next one
            self.abandon()
            raise

    def _start(self) -> None:
        self._client, self._is_running = Client(self._words, self._directory, self._log), True
        try:
            with self._talking() as client:
                client.greet(max(self._timeout or 0, PATIENCE_SECONDS))
                self._check_build(client.ids)
                self.set_options(self._options)
        except EngineFault as fault:
            last = "".join(f" ({line})" for line in self._client.process.last_lines[-1:])
            raise InputError(f"the engine {shown(self._command)} did not start: {fault}{last}") from None

    def _check_build(self, ids: Mapping[str, str]) -> None:
        identity = {"version": " ".join(filter(None, map(ids.get, ("name", "version", "program"))))}
        identity |= {key: ids[key] for key in ids.keys() & {"weights"}} | self._program.checksums()
        if self._identity and identity != self._identity:
            raise InputError(
                f"the engine {shown(self._command)} has been rebuilt since it first started. "
                "Put the old build back, or play a copy that stays as it is"
            )
        self._identity = identity


def replay_command(lines: list[str], command: str, directory: Path | None) -> str:
    """For a POSIX shell: it sends these lines to an engine."""
    if directory:
        command = f"(cd {shlex.quote(str(directory))} && {command})"
    return f"printf '%s\\n' {shlex.join(lines)} | {command}"


def _settings(options: Mapping[str, Value]) -> list[str]:
    return [f"setoption name {name} value {written(value)}" for name, value in options.items()]
