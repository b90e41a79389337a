"""A game in the terminal, for any mix of people and engines. It is saved after every move."""

import os
import shlex
import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from difflib import get_close_matches
from pathlib import Path

from dsai.engines.base import Engine, Limits
from dsai.errors import InputError, quoted
from dsai.files import shown, user_path, write_atomically
from dsai.game.cards import END, Card, Move
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.rules import Rules
from dsai.terminal import commentary, saves
from dsai.terminal.screen import Screen
from dsai.terminal.seats import Player, is_person, runs_a_program, seat_players

_THINKING = Limits(ms=300)  # for an engine whose spec sets no limit


def new_game(deal: int | None, rules: Rules, specs: Sequence[str]) -> None:
    with ExitStack() as stack:
        save = saves.Save(saves.new_path(), specs, Screen(), resumed=None)
        _Sitting(Game(deal, rules), seat_players(rules, specs, stack), save).run()


def resume_game(file: str | None, specs: Sequence[str], opponent: str | None) -> None:
    """Go on with a saved game, by default the last. `specs` replaces all players, `opponent` the engines."""
    screen = Screen()
    if file == "-":
        raise InputError("a game cannot be resumed from standard input, which is where the moves come from")
    path = saves.last_unfinished(screen.say) if file is None else user_path(file)
    record, game = saves.read_save(path)
    if record.rules.mode == "race":
        raise InputError("this game is a race, which is played in the browser")
    if record.deal is None:
        raise InputError("this game was played with real cards: go on with it in dsai follow")
    if game.is_over:
        raise InputError(f"that game is over: review it with dsai analyze {_argument(path)}")
    if not specs and opponent is None and any(map(runs_a_program, record.players)):
        raise InputError(
            "a saved game may not start a program: name its engine again with --engine or --player"
        )
    specs = specs or [spec if opponent is None or is_person(spec) else opponent for spec in record.players]
    with ExitStack() as stack:
        try:
            players = seat_players(game.rules, specs, stack)
        except InputError as error:
            raise InputError(f"{error} (--player says who takes each seat of a saved game)") from None
        save = saves.Save(path if saves.is_ours(path) else saves.new_path(), specs, screen, record)
        _Sitting(game, players, save).run()


class _Sitting:
    def __init__(self, game: Game, players: Sequence[Player], save: saves.Save) -> None:
        self.game, self.players, self.save, self.screen = game, players, save, save.screen
        self.names = [player.name for player in players]
        self.copies: set[str] = set()  # the files that `save` wrote, and may write again unasked
        self.drawn: Position | None = None
        self.fresh: set[tuple[int, Card]] = set()  # what has moved since the table was last drawn
        self.declined: dict[int, set[Move]] = {}  # for each seat that is turning cards, the moves it let pass
        self.decisions = [  # where in the history a person chose a move
            index
            for index, step in enumerate(game.history)
            if not players[step.seat - 1].engine and not step.position.forced_ace()
        ]

    def run(self) -> None:
        rules = "the standard rules" if self.game.rules == Rules() else self.game.rules
        self.screen.say(f"Double Solitaire, deal {self.game.deal}, {rules}. Type help for help.", "bold")
        self._keep()
        try:
            while not self.game.is_over:
                self._advance()
        except EOFError:
            return
        finally:
            self._take_leave()

    def _advance(self) -> None:
        position = self.game.position
        if engine := self.players[position.turn - 1].engine:
            self._let_engine_move(engine)
        elif move := position.forced_ace() or self._keeps_turning(position):
            self._play(move)
        else:
            if position is not self.drawn:
                self._table()
            try:
                self._obey(self.screen.ask(f"{self.names[position.turn - 1]}> "))
            except InputError as error:
                self.screen.say(f"{str(error)[:1].upper()}{str(error)[1:].rstrip('.')}.", "yellow")

    def _let_engine_move(self, engine: Engine) -> None:
        position = self.game.position
        try:
            self._play(engine.choose(position, _THINKING))
        except InputError as error:
            raise InputError(f"{self.names[position.turn - 1]} cannot go on: {error}") from None

    def _keeps_turning(self, position: Position) -> Move | None:
        """`end`, until the mover has a move that they have not let pass, or their last chance to make one."""
        if (declined := self.declined.pop(position.turn, None)) is None:
            return None
        moves = _worthwhile(position)
        about_to_block = (position.ends_to_block or 0) <= position.rules.players
        if moves - declined or (moves and about_to_block) or END not in position.legal_moves():
            return None
        self.declined[position.turn] = moves
        return END

    def _play(self, move: Move | str) -> None:
        step = self.game.play(move)
        self._keep()
        self.fresh |= {(step.seat, card) for card in (step.move.card, *step.turned) if card}
        words = commentary.step_text(step, self.game.position)
        self.screen.say(
            f"{self.names[step.seat - 1]}: {words}", "cyan" * bool(self.players[step.seat - 1].engine)
        )

    def _obey(self, line: str) -> None:
        commands: dict[str, Callable[[], None]] = {
            "help ?": lambda: self.screen.say(commentary.HELP),
            "rules": lambda: self.screen.say(commentary.rules_text(self.game.rules)),
            "moves m": lambda: self.screen.say(commentary.moves_text(self.game.position)),
            "cards c": lambda: self.screen.say(commentary.cards_text(self.game.position, self.names)),
            "text": lambda: self.screen.say(self.game.position.text()),
            "table": self._table,
            "hint h": self._hint,
            "turn t": self._start_turning,
            "undo u": self._undo,
            "resign": self._resign,
            "quit q exit": self._quit,
        }
        word, _, rest = line.partition(" ")
        if command := next((run for words, run in commands.items() if line.lower() in words.split()), None):
            command()
        elif word.lower() == "save":
            self._save(rest.strip().strip("\"'"))
        elif word.lower() in ("move", "play") and rest.strip():
            self._decide(rest)
        elif near := _mistyped(word, [*" ".join(commands).split(), "save"]):
            raise InputError(f"{quoted(line)} is not a command: the nearest is {near}")
        elif line:
            self._decide(line)
        else:
            self.screen.say("Type a move such as 7h 5, or end, or help.")

    def _decide(self, move: Move | str) -> None:
        self._play(move)
        self.decisions.append(len(self.game.history) - 1)

    def _start_turning(self) -> None:
        position = self.game.position
        self._decide(END)
        self.declined[position.turn] = _worthwhile(position)

    def _table(self) -> None:
        self.screen.say()
        self.screen.show(self.game.position, self.names, self.fresh)
        self.screen.say()
        self.drawn, self.fresh = self.game.position, set()

    def _hint(self) -> None:
        from dsai.coach.hints import hint  # it loads the evaluator, which a game against `greedy` never needs
        from dsai.coach.text import hint_text

        self.screen.say(hint_text(hint(self.game.position)))

    def _undo(self) -> None:
        if not self.decisions:
            raise InputError("there is no move of yours to take back")
        index = self.decisions.pop()
        step = self.game.history[index]
        while len(self.game.history) > index:
            self.game.undo()
        self.declined.clear()
        self._keep()
        self.screen.say(f"Took back {step.move}.")

    def _resign(self) -> None:
        if self._agrees("Resign this game?"):
            self.game.resign(self.game.position.turn)
            self._keep()

    def _quit(self) -> None:
        raise EOFError

    def _save(self, file: str) -> None:
        if not file:
            self._keep()
            if self.save.is_kept:
                self.screen.say(f"Every move is saved in {self.save.path}. For a copy, type save FILE.")
            return
        if file == "-":
            raise InputError("name a file for the copy, as in save game.json")
        taken = file not in self.copies and os.path.exists(user_path(file))
        if not taken or self._agrees(f"{shown(file)} exists. Replace it?"):
            write_atomically(file, self.save.text(self.game))
            self.copies.add(file)
            self.screen.say(f"Saved. Go on from here with: dsai play {_argument(user_path(file))}")

    def _agrees(self, question: str) -> bool:
        return self.screen.ask(f"{question} (y/n) ").lower() in ("y", "yes")

    def _keep(self) -> None:
        self.save.keep(self.game, "Try save FILE.")

    def _take_leave(self) -> None:
        if self.game.is_over:
            self._table()
            self.screen.say(commentary.result_text(self.game, self.names), "bold")
        if not self.save.is_kept:
            self.save.print_instead(self.game)
        elif self.game.is_over:
            print(f"Review it with: dsai analyze {_argument(self.save.path)}")
        else:
            self.screen.say("The game is saved. Go on with: dsai play --resume")


def _mistyped(word: str, commands: Sequence[str]) -> str | None:
    """The command that a word was meant for. One-letter commands are left out: `h 7` is a card."""
    spelled_out = [command for command in commands if len(command) > 1]
    return next(iter(get_close_matches(word[:20].lower(), spelled_out, cutoff=0.75)), None)


def _worthwhile(position: Position) -> set[Move]:
    return {plan[-1] for plan in position.plans()} - {END}


def _argument(path: Path) -> str:
    """A path as it must be typed in a command."""
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
