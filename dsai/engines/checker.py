"""Tells an author what their program gets wrong about the protocol."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Literal, NamedTuple

from dsai.engines.baselines import Baseline
from dsai.engines.outside import LATE_SECONDS, PATIENCE_SECONDS, read_bestmove
from dsai.engines.outside_process import EngineFault, Process, Silence, split_command
from dsai.errors import quoted
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import STALLING_LIMIT, Game
from dsai.game.rules import Rules

_QUICK = "go movetime 5"
_ADVICE = {
    "dsiok": "Does it flush its output after each line?",
    "bestmove": "Does it keep to its limit, and flush its output?",
}


class Finding(NamedTuple):
    grade: Literal["ok", "note", "FAIL"]  # a note is something that an event can live with
    rule: str
    details: tuple[str, ...] = ()


class _Note(Exception):
    pass


def check_engine(command: str, rules: Rules, timeout: float | None = None) -> Iterator[Finding]:
    """Each check has a process of its own. Raises InputError if there is no such program."""
    checker = _Checker(split_command(command, None), rules, timeout)
    checks: dict[str, Callable[[_Talk], None]] = {
        "answers dsi with id name and dsiok": checker.introduction,
        "answers isready, and skips lines that it does not know": checker.unknown_lines,
        "plays whole games with one legal bestmove for each go": checker.whole_games,
        "takes every kind of limit, and keeps to its time": checker.limits,
        "answers stop at once, and only while it is searching": checker.stop,
        "plays after newgame as if it had just started": checker.new_game,
        "answers a bad position with error": checker.bad_position,
        "exits on quit": checker.quit,
    }
    for rule, check in checks.items():
        talk = None
        try:
            with checker.started() as talk:
                talk.greet()
                check(talk)
            yield Finding("ok", rule)
        except _Note as note:
            yield Finding("note", rule, (str(note),))
        except EngineFault as fault:
            assert talk
            yield Finding("FAIL", rule, (str(fault), *talk.last_exchange))
            if not talk.greeted:
                return


class _Talk:
    def __init__(self, process: Process, timeout: float | None) -> None:
        self.process = process
        self.introduction: list[str] = []
        self.greeted = False
        self.late = timeout or LATE_SECONDS
        self._patience = timeout or PATIENCE_SECONDS
        self._sent: tuple[str, ...] = ()

    @property
    def last_exchange(self) -> list[str]:
        lines = self.process.last_lines
        output, errors = ([line for line in lines if line.startswith(s)] for s in ("stdout", "stderr"))
        return [*(f"sent: {line}" for line in self._sent), *output[-3:], *errors]

    def greet(self) -> None:
        self.introduction = self.ask("dsiok", "dsi")
        self.greeted = True

    def ask(self, answer: str, *request: str, seconds: float | None = None) -> list[str]:
        """The lines up to and with the one that starts with `answer`."""
        self._sent = request
        self.process.send(*request)
        seconds = seconds or self._patience
        deadline, lines = monotonic() + seconds, []
        try:
            while True:
                lines.append(self.process.receive(deadline))
                word = lines[-1].split()[:1]
                if word == [answer]:
                    return lines
                if word == ["error"] and answer == "bestmove":
                    raise EngineFault(f"it refused a good position: {quoted(lines[-1])}")
        except Silence:
            raise EngineFault(
                f"no `{answer}` came in {seconds:g} s. {_ADVICE.get(answer, '')}".strip()
            ) from None

    def expect_no_move(self, *request: str, after: str) -> None:
        if any(line.split()[:1] == ["bestmove"] for line in self.ask("readyok", *request, "isready")):
            raise EngineFault(f"it sent a bestmove that was not asked for, after {after}")

    def move(self, position: Position, *request: str, seconds: float | None = None) -> Move:
        line = self.ask("bestmove", f"position {position}", *request, seconds=seconds)[-1]
        move = read_bestmove(position, line.removeprefix("bestmove").strip())
        self.expect_no_move(after="its answer: `go` asks for one move, not a whole turn")
        return move


class _Checker:
    def __init__(self, words: list[str], rules: Rules, timeout: float | None) -> None:
        self._words, self._rules, self._timeout = words, rules, timeout
        game, greedy = Game(1, rules), Baseline("greedy")
        while not game.is_over:
            game.play(greedy.choose(game.position))
        self._decisions = [step.position for step in game.history if len(step.position.plans()) > 1][:12]

    @contextmanager
    def started(self) -> Iterator[_Talk]:
        process = Process(self._words, None)
        try:
            yield _Talk(process, self._timeout)
        finally:
            process.kill()

    def introduction(self, talk: _Talk) -> None:
        if not any(line.split()[:2] == ["id", "name"] and line.split()[2:] for line in talk.introduction):
            raise EngineFault("there was no `id name …` line before dsiok")

    def unknown_lines(self, talk: _Talk) -> None:
        talk.expect_no_move(
            "", "no such command ♥", "setoption name unheard-of value 1", after="unknown lines"
        )

    def whole_games(self, talk: _Talk) -> None:
        greedy = Baseline("greedy")
        for seat in self._rules.seats:
            game = Game(seat, self._rules)
            talk.expect_no_move("newgame", after="newgame")
            while not game.is_over:
                position = game.position
                own = position.turn == seat
                game.play(talk.move(position, _QUICK, seconds=talk.late) if own else greedy.choose(position))
            if game.loser:
                raise EngineFault(
                    f"it stalled: more than {STALLING_LIMIT} moves with neither progress nor `end`"
                )

    def limits(self, talk: _Talk) -> None:
        position = self._decisions[-1]
        for go in ("go", "go nodes 100", "go depth 1", "go nodes 100 movetime 100 depth 2"):
            talk.move(position, go)
        for go in ("go movetime 200", "go time 200 inc 10"):
            started = monotonic()
            talk.move(position, go, seconds=0.2 + talk.late)
            if (used := monotonic() - started) > 0.2 + talk.late / 8:
                raise _Note(f"it took {1000 * used:.0f} ms over `{go}`")

    def stop(self, talk: _Talk) -> None:
        talk.move(self._decisions[-1], "go movetime 600000", "stop", seconds=talk.late)
        talk.expect_no_move("stop", after="a `stop` with no search running")

    def new_game(self, talk: _Talk) -> None:
        def choices(talk: _Talk) -> list[Move]:
            return [talk.move(position, "go nodes 1000") for position in self._decisions]

        fresh = choices(talk)
        talk.expect_no_move("newgame", after="newgame")
        if choices(talk) == fresh:
            return
        with self.started() as other:
            other.greet()
            if choices(other) != fresh:
                raise _Note("its moves under `go nodes` differ from run to run, so its games will not repeat")
        raise EngineFault("it chose other moves the second time: newgame must clear tables and reset chance")

    def bad_position(self, talk: _Talk) -> None:
        try:
            lines = talk.ask("readyok", "position no cards here", "isready")
        except EngineFault as fault:
            raise _Note(f"{fault}. An event sends only good positions") from None
        if not any(line.split()[:1] == ["error"] for line in lines):
            raise _Note("it said nothing. An event sends only good positions")

    def quit(self, talk: _Talk) -> None:
        talk.expect_no_move(after="isready")
        talk.process.send("quit")
        if not talk.process.has_exited(talk.late):
            raise EngineFault(f"it was still running {talk.late:g} s after `quit`")
