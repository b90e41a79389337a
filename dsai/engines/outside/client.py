"""The runner's end of the protocol in docs/protocol.md: one conversation with one process."""

from collections.abc import Callable
from math import ceil
from pathlib import Path
from time import monotonic

from dsai.engines.base import Limits
from dsai.engines.outside.options import EngineOption, typed_value
from dsai.engines.outside.process import EngineFault, Process, Silence
from dsai.errors import InputError, quoted
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.refusals import why_illegal
from dsai.text import printable

LATE_SECONDS = 2.0  # how far past a limit of time an answer may come
PATIENCE_SECONDS = 15.0  # for every other answer
_MAX_INTRODUCTION = 1000  # characters of an `id` or `option` line
_ADVICE = {
    "dsiok": ". Does it flush its output after each line?",
    "bestmove": ". Does it keep to its limit, and flush its output?",
}

Log = Callable[[str], None]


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


class Client:
    """Starts the program, or raises InputError. Each request raises EngineFault for a wrong answer.

    `log` is given each line, after `>` if it was sent and `<` if it was received.
    """

    def __init__(self, words: list[str], directory: Path | None, log: Log | None = None) -> None:
        self.process = Process(words, directory)
        self.ids: dict[str, str] = {}
        self.options: dict[str, EngineOption] = {}
        self.sent: tuple[str, ...] = ()  # the last request
        self.question: list[str] = []  # the lines that asked for the last move
        self.win: float | None = None  # what its last `info` said of that move
        self._log = log or (lambda line: None)
        self._wants_legal = False
        self._has_been_ready = False
        self._has_just_moved = False

    def send(self, *lines: str) -> None:
        self.sent = lines
        for line in lines:
            self._log(f"> {line}")
        self.process.send(*lines)

    def greet(self, seconds: float) -> None:
        self.send("dsi")
        for line in self._until("dsiok", "dsi", seconds):
            match printable(line[:_MAX_INTRODUCTION]).split():
                case ["id", "name" | "version" | "program" | "weights" as key, *words] if words:
                    self.ids[key] = " ".join(words)
                case ["option", "name", *words]:
                    option = EngineOption.parse(" ".join(words))
                    self.options[option.name] = option
                case ["wants", "legal"]:
                    self._wants_legal = True

    def ready(self, *request: str, seconds: float) -> list[str]:
        """Send lines that have no answer, and wait until they are done. Returns what it said meanwhile."""
        self.send(*request, "isready")
        lines = self._until("readyok", "isready", seconds)
        self._has_been_ready, self._has_just_moved = True, False
        return lines

    def move(self, position: Position, *go: str, seconds: float) -> Move:
        """A legal move."""
        question = [f"position {position}", *self._legal_line(position), *go]
        # A second answer to the last `go` comes before `readyok`, so it cannot pass for this one's.
        fenced = self._has_just_moved and self._has_been_ready
        self.send(*(["isready"] if fenced else []), *question)
        started = monotonic()
        if fenced:
            check_no_move(self._until("readyok", "isready", seconds, or_word="bestmove"))
        self.question, self._has_just_moved = question, True
        *said, answer = self._until("bestmove", "go", seconds - (monotonic() - started), or_word="error")
        word, rest = [*answer.split(maxsplit=1), ""][:2]
        if word == "error":
            raise EngineFault(f"it refused the position: {quoted(rest)}")
        self.win = _reported_win(said)
        return read_bestmove(position, rest)

    def _legal_line(self, position: Position) -> list[str]:
        return [" ".join(["legal", *map(str, position.legal_moves())])] if self._wants_legal else []

    def _until(self, answer: str, request: str, seconds: float, or_word: str = "") -> list[str]:
        """The lines up to and with the one that starts with `answer`."""
        deadline, lines = monotonic() + seconds, list[str]()
        try:
            while not lines or lines[-1].split(maxsplit=1)[:1] not in ([answer], [or_word]):
                lines.append(self.process.receive(deadline))
                self._log(f"< {lines[-1]}")
        except Silence:
            advice = _ADVICE.get(answer, "")
            raise EngineFault(f"it hung: no `{answer}` came in time after `{request}`{advice}") from None
        return lines


def has_move(lines: list[str]) -> bool:
    return any(line.split()[:1] == ["bestmove"] for line in lines)


def check_no_move(lines: list[str]) -> None:
    """For what an engine said after its move."""
    if has_move(lines):
        raise EngineFault("it sent two answers to one `go`, which asks for one move, not a whole turn")


def _reported_win(lines: list[str]) -> float | None:
    for words in map(str.split, reversed(lines)):
        if (
            words[:1] == ["info"]
            and "win" in words[:-1]
            and words[1] != "string"
            and not _is_runner_up(words)
        ):
            win = typed_value(words[words.index("win") + 1])
            if not isinstance(win, str | bool) and 0 <= win <= 1:
                return win
    return None


def _is_runner_up(info: list[str]) -> bool:
    return "multipv" in info[:-1] and info[info.index("multipv") + 1] != "1"


def read_bestmove(position: Position, answer: str) -> Move:
    try:
        move = Move(next(iter(answer.split()), ""))
    except InputError:
        raise EngineFault(f"its bestmove {quoted(answer)} is not written like 7H-5, 7H-F or end") from None
    if move not in position.legal_moves():
        raise EngineFault(f"it played the illegal move {move}: {why_illegal(position, move)}")
    return move
