"""Tells an author what their program gets wrong about the protocol."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Literal, NamedTuple

from dsai.engines.baselines import Baseline
from dsai.engines.outside.client import LATE_SECONDS, PATIENCE_SECONDS, Client, check_no_move, has_move
from dsai.engines.outside.process import EngineFault, split_command
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import STALLING_LIMIT, Game
from dsai.game.rules import Rules

_QUICK = "go movetime 5"


class Finding(NamedTuple):
    grade: Literal["ok", "note", "FAIL"]  # a note is something that an event can live with
    rule: str
    details: tuple[str, ...] = ()


class _Note(Exception):
    pass


def check_engine(command: str, rules: Rules, timeout: float | None = None) -> Iterator[Finding]:
    """Each check has a process of its own. Raises InputError if there is no such program."""
    checker = _Checker(split_command(command, None), rules, timeout)
    checks: dict[str, Callable[[Client], None]] = {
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
        greeted = False
        try:
            with checker.started() as client:
                greeted = True
                check(client)
            yield Finding("ok", rule)
        except _Note as note:
            yield Finding("note", rule, (str(note),))
        except EngineFault as fault:
            yield Finding("FAIL", rule, (str(fault), *checker.last_exchange()))
            if not greeted:
                return


class _Checker:
    def __init__(self, words: list[str], rules: Rules, timeout: float | None) -> None:
        self._words, self._rules = words, rules
        self._late, self._patience = timeout or LATE_SECONDS, timeout or PATIENCE_SECONDS
        game, greedy = Game(1, rules), Baseline("greedy")
        while not game.is_over:
            game.play(greedy.choose(game.position))
        self._decisions = [step.position for step in game.history if len(step.position.plans()) > 1][:12]

    @contextmanager
    def started(self) -> Iterator[Client]:
        client = self._client = Client(self._words, None)
        try:
            client.greet(self._patience)
            yield client
        finally:
            client.process.kill()

    def last_exchange(self) -> list[str]:
        lines = self._client.process.last_lines
        output, errors = ([line for line in lines if line.startswith(s)] for s in ("stdout", "stderr"))
        return [*(f"sent: {line}" for line in self._client.sent), *output[-3:], *errors]

    def _expect_no_move(self, client: Client, *request: str, after: str) -> None:
        if has_move(client.ready(*request, seconds=self._patience)):
            raise EngineFault(f"it sent a bestmove that was not asked for, after {after}")

    def _move(self, client: Client, position: Position, *go: str, seconds: float | None = None) -> Move:
        move = client.move(position, *go, seconds=seconds or self._patience)
        check_no_move(client.ready(seconds=self._patience))
        return move

    def introduction(self, client: Client) -> None:
        if "name" not in client.ids:
            raise EngineFault("there was no `id name …` line before dsiok")

    def unknown_lines(self, client: Client) -> None:
        self._expect_no_move(
            client, "", "no such command ♥", "setoption name unheard-of value 1", after="unknown lines"
        )

    def whole_games(self, client: Client) -> None:
        greedy = Baseline("greedy")
        for seat in self._rules.seats:
            game = Game(seat, self._rules)
            self._expect_no_move(client, "newgame", after="newgame")
            while not game.is_over:
                position = game.position
                own = position.turn == seat
                game.play(
                    self._move(client, position, _QUICK, seconds=self._late)
                    if own
                    else greedy.choose(position)
                )
            if game.loser:
                raise EngineFault(
                    f"it stalled: more than {STALLING_LIMIT} moves with neither progress nor `end`"
                )

    def limits(self, client: Client) -> None:
        position = self._decisions[-1]
        for go in ("go", "go nodes 100", "go depth 1", "go nodes 100 movetime 100 depth 2"):
            self._move(client, position, go)
        for go in ("go movetime 200", "go time 200 inc 10"):
            started = monotonic()
            self._move(client, position, go, seconds=0.2 + self._late)
            if (used := monotonic() - started) > 0.2 + self._late / 8:
                raise _Note(f"it took {1000 * used:.0f} ms over `{go}`")

    def stop(self, client: Client) -> None:
        self._move(client, self._decisions[-1], "go movetime 600000", "stop", seconds=self._late)
        self._expect_no_move(client, "stop", after="a `stop` with no search running")

    def new_game(self, client: Client) -> None:
        def choices(client: Client) -> list[Move]:
            return [self._move(client, position, "go nodes 1000") for position in self._decisions]

        fresh = choices(client)
        self._expect_no_move(client, "newgame", after="newgame")
        if choices(client) == fresh:
            return
        with self.started() as other:
            if choices(other) != fresh:
                raise _Note("its moves under `go nodes` differ from run to run, so its games will not repeat")
        raise EngineFault("it chose other moves the second time: newgame must clear tables and reset chance")

    def bad_position(self, client: Client) -> None:
        try:
            lines = client.ready("position no cards here", seconds=self._patience)
        except EngineFault as fault:
            raise _Note(f"{fault}. An event sends only good positions") from None
        if not any(line.split()[:1] == ["error"] for line in lines):
            raise _Note("it said nothing. An event sends only good positions")

    def quit(self, client: Client) -> None:
        self._expect_no_move(client, after="isready")
        client.send("quit")
        if not client.process.has_exited(self._late):
            raise EngineFault(f"it was still running {self._late:g} s after `quit`")
