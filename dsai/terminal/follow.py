"""Keeping up with a game on a real table. Its record is saved after every step."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from dsai.coach.hints import hint
from dsai.coach.judge import as_engine, judge_nodes
from dsai.coach.text import hint_text, outcome
from dsai.engines.base import Engine, Limits
from dsai.errors import InputError
from dsai.files import data_folder, shown, user_path
from dsai.game.cards import Card
from dsai.game.position import Position
from dsai.game.reading import read_known_cards
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.game.rules import STANDARD, Rules
from dsai.game.words import describe_move
from dsai.terminal.commentary import moves_text
from dsai.terminal.first_cards import HELP, QUIT, UNDO, ask_first_cards
from dsai.terminal.saves import Save, read_save
from dsai.terminal.screen import Screen
from dsai.text import counted

_COMPUTER = "dsai"  # the name in the record of the seat that the computer plays
_COMMANDS = """Type each move as it is made (7h 5, 7h f, 7h 8s, 7h, end), and each card as it is turned.
  hint      rank the moves           undo      take back the last move or card typed
  moves     list the legal moves     text      print the written position
  table     draw the table           resign    the mover gives up
  quit      stop for now; the game is saved"""
_RACE_COMMANDS = "  player N  say who moves next       done      the mover has finished"


def follow_game(
    file: str | None,
    rules: Rules | None,
    start: Position | None,
    play: int | None,
    new: bool,
    spec: str | None,
) -> None:
    """Resume the game in `file`, by default the last unfinished one, or set one up. Raises InputError."""
    if file == "-":
        raise InputError("the record needs a file of its own, as the moves are typed on standard input")
    is_fresh = new or start is not None
    path = user_path(file) if file else _usual_path(rules, resume=not is_fresh)
    record, game = None, Game.at_table(start) if start else None
    if path.exists():
        if is_fresh:
            raise InputError(
                f"{shown(path)} exists already: name another file for a new game, "
                f"or leave out {'--new' if new else '--position'} to go on with that one"
            )
        record, game = _saved_game(path)
    if game and rules not in (None, game.rules):
        raise InputError(f"this game's rules are {game.rules}, not {rules}")
    rules = game.rules if game else rules or STANDARD
    if play and (play not in rules.seats or rules.mode == "race"):
        raise InputError(f"--play takes a seat from 1 to {rules.players}, and cannot keep up with a race")
    names = list(record.players) if record else [f"player {seat}" for seat in rules.seats]
    if play is not None:
        people = (f"player {seat}" if name == _COMPUTER else name for seat, name in enumerate(names, 1))
        names = [_COMPUTER if seat == play else name for seat, name in enumerate(people, 1)]

    screen = Screen()
    with as_engine(spec) as engine:
        if record:
            other = "name another file for a new game" if file else "--new starts another game"
            screen.say(f"Resuming after {counted(len(record.moves), 'move')}; {other}.")
        with suppress(EOFError):
            game = game or Game.at_table(ask_first_cards(screen, rules))
            _Follower(engine, game, Save(path, names, screen, record)).run()


def _usual_path(rules: Rules | None, resume: bool) -> Path:
    folder = data_folder() / "followed"
    if resume and (last := max(folder.glob("*.json"), default=None)):
        try:
            record, _ = _saved_game(last)
        except InputError as error:
            raise InputError(f"{error}; --new starts another game") from None
        if record.ending == "unfinished" and rules in (None, record.rules):
            return last
    return folder / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}.json"


def _saved_game(path: Path) -> tuple[Record, Game]:
    record, game = read_save(path)
    if record.deal is not None:
        raise InputError(f"{shown(path)} is not the record of a game on a real table")
    return record, game


def _is_opening(position: Position) -> bool:
    layouts = map(position.layout, position.rules.seats)
    as_dealt = all(
        (hidden, len(run)) == (place, 1)
        for each in layouts
        for place, (hidden, run) in enumerate(each.columns)
    )
    return as_dealt and not any(position.idle) and not any(position.scores)


class _Follower:
    def __init__(self, engine: Engine, game: Game, save: Save) -> None:
        self.engine, self.game, self.save = engine, game, save
        self.screen, self.names = save.screen, save.players
        self.is_race = game.rules.mode == "race"
        self.racer = game.history[-1].seat if game.history else game.position.turn

    @property
    def position(self) -> Position:
        return self.game.position.asking(self.racer) if self.is_race else self.game.position

    def run(self) -> None:
        self.screen.say("Type help for the commands.")
        try:
            self._keep_up()
        finally:
            if self.save.is_kept:
                self.screen.say(f"The game is saved in {self.save.path}")
                self.screen.say("Give that file to dsai analyze for a review, or to dsai follow to go on.")
            else:
                self.save.print_instead(self.game)

    def _keep_up(self) -> None:
        drawn = None
        while True:
            self.save.keep(self.game, "It will be printed when you quit.")
            if self._is_computer(self.position.turn) and not (self.game.is_over or self.position.due):
                self._play_own_move()
                continue
            if not self.position.due and drawn != self.position:
                drawn = self.position
                self.screen.show(drawn, self.names)
            if self.game.is_over and not self.position.due:
                self.screen.say(outcome(self.game.record(self.names)), "bold")
            if (typed := self.screen.ask(self._prompt())).lower() in QUIT:
                return
            try:
                self._obey(typed)
            except InputError as error:
                self.screen.say(str(error), "red")

    def _is_computer(self, seat: int) -> bool:
        return self.names[seat - 1] == _COMPUTER and not self.is_race

    def _prompt(self) -> str:
        if due := self.position.due:
            whose = f"player {due.seat}'s " if self.game.rules.decks > 1 else "" if due.column else "the "
            place = f"in {whose}column {due.column}" if due.column else f"onto {whose}waste"
            return f"Card turned {place}: "
        return "undo or quit> " if self.game.is_over else f"Player {self.position.turn}> "

    def _play_own_move(self) -> None:
        move = self.engine.choose(self.position, Limits(nodes=judge_nodes(self.game.rules)))
        words = describe_move(self.position, move)
        self.screen.say(f"Play for player {self.position.turn}: {words} ({move})", "bold")
        self.game.play(move)

    def _obey(self, typed: str) -> None:
        command = typed.lower()
        if command in HELP:
            self.screen.say(_COMMANDS + f"\n{_RACE_COMMANDS}" * self.is_race)
        elif command in ("hint", "h"):
            if self.game.is_over:  # a resignation does not show in the position
                raise InputError("the game is over")
            self.screen.say(hint_text(hint(self.position, self.engine)))
        elif command in UNDO:
            self._undo()
        elif command in ("table", "show"):
            self.screen.show(self.position, self.names)
        elif command in ("moves", "text", "resign") and self.position.due:
            raise InputError("name the card that was turned first")
        elif command == "moves":
            self.screen.say(moves_text(self.position))
        elif command == "text":
            self.screen.say(self.position.text())
        elif command == "resign":
            self.game.resign(self.position.turn)
        elif seat := re.fullmatch("player ?([0-9])", command):
            self.racer = self.game.position.asking(int(seat[1])).turn
        elif typed and self.position.due:
            self._reveal(read_known_cards(typed))
        elif typed:
            self.game.play(typed, self.position.turn)

    def _reveal(self, cards: tuple[Card, ...]) -> None:
        """All of the cards or none, so that a refused line can simply be typed again."""
        trial = self.position
        for card in cards:
            trial = trial.reveal(card)
        for card in cards:
            self.game.reveal(card)

    def _undo(self) -> None:
        """Take back the last thing that was typed, with whatever the computer played after it."""
        game = self.game
        if game.ending == "resigned":
            unfinished = replace(game.record(), ending="unfinished", winners=(), loser=None)
            self.game = Game.replay(unfinished)
        elif any(step.turned or not self._is_computer(step.seat) for step in game.history):
            self._undo_step()
        elif not _is_opening(game.start):
            raise InputError("there is nothing to take back: the game was joined here")
        else:
            self.screen.say("Nothing has been typed since the start, so give the first cards again.")
            self.game = Game.at_table(ask_first_cards(self.screen, game.rules))

    def _undo_step(self) -> None:
        while not (step := self.game.undo()).turned and self._is_computer(step.seat):
            self.screen.say(f"Take back player {step.seat}'s {step.move}.")
        self.racer = step.seat
        if step.turned:
            self.game.play(step.move, step.seat, step.time)
            self._reveal(step.turned[:-1])
        self.screen.say(f"Took back {f'the {step.turned[-1].pretty}' if step.turned else step.move}.")
