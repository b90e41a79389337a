"""The engine's end of the protocol in docs/protocol.md."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from queue import Queue
from threading import Event, Lock, Thread
from time import perf_counter
from typing import BinaryIO

from dsai.engines.base import NO_LIMITS, Analysis, Candidate, Engine, Limits, Searcher
from dsai.engines.outside.builds import own_build
from dsai.engines.searchers import DEFAULT_MS, SearchEngine
from dsai.errors import InputError, quoted
from dsai.game.cards import Move
from dsai.game.position import Position

MAX_LINE_BYTES = 100_000
_ANSWERING_MS = 1.0  # to start the search's thread, write the answer and get it through the pipe
_LARGEST = {"movetime": 10**9, "nodes": 10**15, "depth": 1000, "time": 10**9, "inc": 10**9}
_LARGEST_SEED = 2**64 - 1
_MOST_LINES = 64
_INFO_SECONDS = 0.2  # between two reports of a running search
_LEAVING_SECONDS = 0.5  # that `quit` waits for an engine which cannot be stopped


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
        server.finish()
    finally:
        server.leave()


def _lines(stream: BinaryIO) -> Iterator[str | None]:
    """None stands for a line that is too long."""
    while line := stream.readline(MAX_LINE_BYTES):
        if len(line) < MAX_LINE_BYTES or line.endswith(b"\n"):
            yield line.decode("utf-8-sig", errors="replace")
            continue
        while (rest := stream.readline(MAX_LINE_BYTES)) and not rest.endswith(b"\n"):
            pass
        yield None


@dataclass(eq=False)
class _Search:
    """One `go`."""

    position: Position
    limits: Limits
    is_infinite: bool
    lines: int  # the moves to report
    overhead_ms: float
    stopped: Event = field(default_factory=Event)
    ended: Event = field(default_factory=Event)


class _Server:
    """All that needs the engine is queued for a thread of its own, so that the reader always hears `stop`."""

    def __init__(self, engine: Engine, name: str, answers: BinaryIO) -> None:
        self._engine, self._name, self._answers = engine, name, answers
        self._speaking, self._ending = Lock(), Lock()
        self._searches: list[_Search] = []  # running or waiting
        self._position: Position | None = None
        self._seed: int | None = None
        self._lines, self._reading_ms = 1, 0.0
        self._tasks: Queue[Callable[[], object] | None] = Queue()
        self._worker = Thread(target=self._work, daemon=True)
        self._worker.start()

    def obey(self, command: str, rest: str) -> None:
        actions: dict[str, Callable[[], None]] = {
            "dsi": self._introduce,
            "isready": self._get_ready,
            "setoption": lambda: self._set_option(rest.split()),
            "newgame": self._new_game,
            "position": lambda: self._set_position(rest),
            "go": lambda: self._go(rest.split()),
            "stop": lambda: self._stop(self._searches),
        }
        try:
            actions.get(command, lambda: None)()
        except InputError as error:
            if command == "go":  # its answer comes after those of earlier ones
                self._tasks.put(partial(self._say, f"error {error}", "bestmove none"))
            else:
                self._say(f"error {error}")

    def refuse_overlong(self) -> None:
        self._position = None  # the line may have been meant to replace it
        self._say(f"error a line must be shorter than {MAX_LINE_BYTES:,} bytes")

    def finish(self) -> None:
        """A script that was piped in still wants its answers, but nobody is left to say `stop`."""
        self._stop([search for search in self._searches if search.is_infinite])
        self._tasks.join()

    def leave(self) -> None:
        self._stop(self._searches)
        self._tasks.put(None)
        self._worker.join(_LEAVING_SECONDS)

    def _stop(self, searches: list[_Search]) -> None:
        for search in searches:
            search.stopped.set()
        if searches:
            Thread(target=self._interrupt, args=[searches], daemon=True).start()

    def _interrupt(self, searches: list[_Search]) -> None:
        """Once is not enough for a search that has yet to begin, and a later one must be left alone."""
        for search in searches:
            while not search.ended.is_set():
                with self._ending:
                    if self._searches[:1] == [search]:
                        self._engine.stop()
                search.ended.wait(0.002)

    def _introduce(self) -> None:
        lines = [f"id {key} {value}" for key, value in self._engine.identity.items()]
        if isinstance(self._engine, SearchEngine):
            lines += [
                f"id program {own_build()}",
                f"option name multipv type spin default 1 min 1 max {_MOST_LINES}",
            ]
        self._say(f"id name {self._name}", *lines, "option name seed type spin", "dsiok")

    def _get_ready(self) -> None:
        if self._searches:
            self._say("readyok")
        else:
            self._tasks.put(partial(self._say, "readyok"))

    def _set_option(self, words: list[str]) -> None:
        match [word.lower() for word in words]:
            case ["name", "seed", "value", *value]:
                self._seed = _whole_number("seed", " ".join(value), _LARGEST_SEED)
                self._tasks.put(partial(self._engine.new_game, self._seed))
            case ["name", "multipv", "value", *value]:
                self._lines = max(1, _whole_number("multipv", " ".join(value), _MOST_LINES))

    def _new_game(self) -> None:
        self._position = None
        self._tasks.put(partial(self._engine.new_game, self._seed))

    def _set_position(self, text: str) -> None:
        self._position = None  # so that a refused position is never answered for with the one before
        started = perf_counter()
        self._position = Position.parse(text)
        self._reading_ms = 1000 * (perf_counter() - started)  # the caller's clock has been running

    def _go(self, words: list[str]) -> None:
        if self._position is None:
            raise InputError("`go` needs a position first")
        following = zip(words, [*words[1:], ""], strict=False)
        given = {key: _whole_number(key, value, _LARGEST[key]) for key, value in following if key in _LARGEST}
        ms, nodes, depth = (max(1, given[k]) if k in given else None for k in ("movetime", "nodes", "depth"))
        limits = Limits(ms, nodes, depth, given.get("time"), given.get("inc", 0))
        search = _Search(
            self._position, limits, "infinite" in words, self._lines, self._reading_ms + _ANSWERING_MS
        )
        with self._ending:
            self._searches = [*self._searches, search]
        self._tasks.put(partial(self._answer, search))

    def _work(self) -> None:
        while task := self._tasks.get():
            with suppress(BrokenPipeError):  # nobody is listening any more
                try:
                    task()
                except Exception as error:
                    self._say(_complaint(error))
            self._tasks.task_done()

    def _answer(self, search: _Search) -> None:
        try:
            said = self._think(search)
        except Exception as error:
            said = [_complaint(error), "bestmove none"]
        with self._ending:
            self._searches = self._searches[1:]
            search.ended.set()
        self._say(*said)

    def _think(self, search: _Search) -> list[str]:
        """The last lines of the answer."""
        engine = self._engine
        if isinstance(engine, SearchEngine):
            engine.overhead_ms = search.overhead_ms
        wants_values = search.is_infinite or (search.lines > 1 and search.limits.clock_ms is None)
        if isinstance(engine, Searcher) and wants_values:
            move, info = self._analyse(engine, search).candidates[0].move, []
        else:
            move = engine.choose(search.position, search.limits)
            info = _info(engine, move, search.lines)
        if search.is_infinite:
            search.stopped.wait()
        return [*info, f"bestmove {move}"]

    def _analyse(self, engine: Searcher, search: _Search) -> Analysis:
        """Tells what it has found as it goes, and when it ends."""
        limits = search.limits
        if limits == NO_LIMITS and not search.is_infinite:
            limits = replace(limits, ms=DEFAULT_MS)
        told, due = None, 0.0
        for analysis in engine.analysis(search.position, limits):
            if search.stopped.is_set():
                break
            if perf_counter() > due:
                told, due = analysis, perf_counter() + _INFO_SECONDS
                self._say(*_best_lines(analysis, search.lines))
        if analysis is not told or search.stopped.is_set():
            self._say(*_best_lines(analysis, search.lines))
        return analysis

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


def _complaint(error: Exception) -> str:
    if isinstance(error, InputError | BrokenPipeError):
        return f"error {error}"
    traceback.print_exception(error)  # it comes from a user's class
    return f"error it raised {type(error).__name__}: {error}"


def _info(engine: Engine, move: Move, lines: int) -> list[str]:
    if not isinstance(engine, Searcher):
        return [] if (win := reported_win(engine, move)) is None else [f"info win {win:.4f}"]
    analysis, chosen = engine.last_analysis, _chosen(engine, move)
    if not (analysis and chosen):
        return [f"info nodes 0 line {move}"]
    return (
        _best_lines(analysis, lines)
        if lines > 1
        else [f"info win {chosen.win:.4f} {_basis(analysis, chosen)}"]
    )


def _best_lines(analysis: Analysis, count: int) -> list[str]:
    """A move that begins several plans is told once, by its best."""
    by_move: dict[Move, Candidate] = {}
    for candidate in analysis.candidates:
        by_move.setdefault(candidate.move, candidate)
    return [
        f"info multipv {rank} win {each.win:.4f} {'exact' if each.exact else f'error {each.error:.4f}'} "
        + _basis(analysis, each)
        for rank, each in enumerate(list(by_move.values())[:count], 1)
    ]


def _basis(analysis: Analysis, candidate: Candidate) -> str:
    line = " ".join(map(str, candidate.line or candidate.plan))
    return f"nodes {analysis.nodes} depth {analysis.depth} time {1000 * analysis.seconds:.0f} line {line}"


def _whole_number(name: str, text: str, largest: int) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 20 and int(text) <= largest):
        raise InputError(f"{name} must be a whole number from 0 to {largest}, not {quoted(text)}")
    return int(text)
