"""The engine's end of the protocol in docs/protocol.md."""

import traceback
from collections.abc import Callable, Iterator
from threading import Lock, Thread
from time import perf_counter
from typing import BinaryIO

from dsai.engines.base import Candidate, Engine, Limits, Searcher
from dsai.engines.outside.builds import own_build
from dsai.engines.searchers import SearchEngine
from dsai.errors import InputError, quoted
from dsai.game.cards import Move
from dsai.game.position import Position

MAX_LINE_BYTES = 100_000
_ANSWERING_MS = 1.0  # to start the search's thread, write the answer and get it through the pipe
_LARGEST = {"movetime": 10**9, "nodes": 10**15, "depth": 1000, "time": 10**9, "inc": 10**9}
_LARGEST_SEED = 2**64 - 1


def serve(engine: Engine, name: str, requests: BinaryIO, answers: BinaryIO) -> None:
    """Answer until `quit` or the end of the input."""
    server = _Server(engine, name, answers)
    try:
        for line in _lines(requests):
            if line is None:
                server.refuse_overlong()
                continue
            command, rest = [*line.split(maxsplit=1), "", ""][:2]
            if command == "quit":
                return
            server.obey(command, rest)
        server.wait()  # a script that was piped in still wants its answer
    finally:
        server.stop()


def _lines(stream: BinaryIO) -> Iterator[str | None]:
    """None stands for a line that is too long."""
    while line := stream.readline(MAX_LINE_BYTES):
        if len(line) < MAX_LINE_BYTES or line.endswith(b"\n"):
            yield line.decode("utf-8-sig", errors="replace")
            continue
        while (rest := stream.readline(MAX_LINE_BYTES)) and not rest.endswith(b"\n"):
            pass
        yield None


class _Server:
    """A search runs in a thread of its own, so that `stop` and `isready` are heard meanwhile."""

    def __init__(self, engine: Engine, name: str, answers: BinaryIO) -> None:
        self._engine, self._name, self._answers = engine, name, answers
        self._speaking = Lock()
        self._search: Thread | None = None
        self._position: Position | None = None
        self._seed: int | None = None

    def obey(self, command: str, rest: str) -> None:
        actions: dict[str, Callable[[], None]] = {
            "dsi": self._introduce,
            "isready": lambda: self._say("readyok"),
            "setoption": lambda: self._set_option(rest.split()),
            "newgame": self._new_game,
            "position": lambda: self._set_position(rest),
            "go": lambda: self._go(rest.split()),
            "stop": self.stop,
        }
        try:
            actions.get(command, lambda: None)()
        except InputError as error:
            self._complain(error, was_go=command == "go")

    def refuse_overlong(self) -> None:
        self._position = None  # the line may have been meant to replace it
        self._say(f"error a line must be shorter than {MAX_LINE_BYTES:,} bytes")

    def wait(self) -> None:
        if self._search:
            self._search.join()

    def stop(self) -> None:
        while self._search and self._search.is_alive():  # once is not enough if it has yet to begin
            self._engine.stop()
            self._search.join(0.005)

    def _introduce(self) -> None:
        identity = [f"id {key} {value}" for key, value in self._engine.identity.items()]
        if isinstance(self._engine, SearchEngine):
            identity.append(f"id program {own_build()}")
        self._say(f"id name {self._name}", *identity, "option name seed type spin", "dsiok")

    def _set_option(self, words: list[str]) -> None:
        if words[:3] == ["name", "seed", "value"]:
            self._seed = _whole_number("seed", " ".join(words[3:]), _LARGEST_SEED)
            self.wait()
            self._engine.new_game(self._seed)

    def _new_game(self) -> None:
        self.wait()
        self._position = None
        self._engine.new_game(self._seed)

    def _set_position(self, text: str) -> None:
        self._position = None  # so that a refused position is never answered for with the one before
        started = perf_counter()
        self._position = Position.parse(text)
        if isinstance(self._engine, SearchEngine):  # the caller's clock runs from when it sent the position
            self._engine.overhead_ms = 1000 * (perf_counter() - started) + _ANSWERING_MS

    def _go(self, words: list[str]) -> None:
        self.wait()
        if self._position is None:
            raise InputError("`go` needs a position first")
        following = zip(words, [*words[1:], ""], strict=False)
        given = {key: _whole_number(key, value, _LARGEST[key]) for key, value in following if key in _LARGEST}
        ms, nodes, depth = (max(1, given[k]) if k in given else None for k in ("movetime", "nodes", "depth"))
        limits = Limits(ms, nodes, depth, given.get("time"), given.get("inc", 0))
        self._search = Thread(target=self._answer, args=(self._position, limits))
        self._search.start()

    def _answer(self, position: Position, limits: Limits) -> None:
        try:
            move = self._engine.choose(position, limits)
            self._say(*_info(self._engine, move), f"bestmove {move}")
        except InputError as error:
            self._complain(error, was_go=True)
        except BrokenPipeError:
            pass  # nobody is listening any more
        except Exception as error:  # of a user's class
            traceback.print_exc()
            self._complain(InputError(f"it raised {type(error).__name__}: {error}"), was_go=True)

    def _complain(self, error: InputError, was_go: bool) -> None:
        self._say(f"error {error}", *(["bestmove none"] if was_go else []))

    def _say(self, *lines: str) -> None:
        with self._speaking:
            self._answers.write(
                "".join(" ".join(line.split()) + "\n" for line in lines).encode(errors="replace")
            )
            self._answers.flush()


def reported_win(engine: Engine, move: Move) -> float | None:
    """What an engine expects of the move that it has just chosen, if it says."""
    candidate = _chosen(engine, move)
    return candidate.win if candidate else getattr(engine, "win", None)


def _chosen(engine: Engine, move: Move) -> Candidate | None:
    analysis = engine.last_analysis if isinstance(engine, Searcher) else None
    return next((each for each in analysis.candidates if each.move == move), None) if analysis else None


def _info(engine: Engine, move: Move) -> list[str]:
    if not isinstance(engine, Searcher):
        return [] if (win := reported_win(engine, move)) is None else [f"info win {win:.4f}"]
    analysis, chosen = engine.last_analysis, _chosen(engine, move)
    if not (analysis and chosen):
        return [f"info nodes 0 line {move}"]
    effort = f"nodes {analysis.nodes} depth {analysis.depth} time {1000 * analysis.seconds:.0f}"
    line = " ".join(map(str, chosen.line or chosen.plan))
    return [f"info win {chosen.win:.4f} {effort} line {line}"]


def _whole_number(name: str, text: str, largest: int) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 20 and int(text) <= largest):
        raise InputError(f"{name} must be a whole number from 0 to {largest}, not {quoted(text)}")
    return int(text)
