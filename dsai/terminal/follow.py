"""Keeping up with a game on a real table. Its record is saved after every step."""

import re
from contextlib import suppress
from functools import partial

from dsai.coach.judge import as_engine, judge_nodes
from dsai.coach.text import outcome
from dsai.engines.base import Engine, Limits
from dsai.errors import InputError
from dsai.files import shown, user_path
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.rules import STANDARD, Rules
from dsai.game.sketch import Sketch
from dsai.game.words import describe_move
from dsai.session.frames import seen_by
from dsai.session.real import RealSession
from dsai.session.seats import DSAI, Seat, at_real_table
from dsai.session.session import LOCAL, Header, Turn
from dsai.session.typed_turn import ClashError, read_turn
from dsai.store.disk import open_store
from dsai.terminal import commentary
from dsai.terminal.first_cards import ask_first_cards
from dsai.terminal.prompt import UNDO, Prompt
from dsai.terminal.saves import FileSave, Save, StoreSave, stored_name
from dsai.terminal.screen import Screen
from dsai.text import counted, printable

_LISTED = 20  # entries


def follow_game(
    file: str | None, rules: Rules | None, start: Sketch | None, play: int | None, new: bool, spec: str | None
) -> None:
    """Resume the game in `file`, by default the last unfinished one, or set one up. Raises InputError."""
    if file == "-":
        raise InputError("the record needs a file of its own, as the moves are typed on standard input")
    is_fresh = new or start is not None
    name = stored_name(file) if file else None if is_fresh else _last_unfinished(rules)
    save = FileSave(user_path(file)) if file and not name else StoreSave(name)
    if file and (name or user_path(file).exists()) and is_fresh:
        raise InputError(
            f"{shown(file)} exists already: name another file for a new game, "
            f"or leave out {'--new' if new else '--position'} to go on with that one"
        )
    record, header = None, Header([], secret=False)
    if isinstance(save, StoreSave) and name:
        record, header = save.read()
    elif isinstance(save, FileSave) and save.path.exists():
        record = save.read()
    if record and record.deal is not None:
        raise InputError(f"{shown(file or '')} is not the record of a game on a real table")
    if (known := record or start) and rules not in (None, known.rules):
        raise InputError(f"this game's rules are {known.rules}, not {rules}")
    rules = known.rules if known else rules or STANDARD
    if play and (play not in rules.seats or rules.mode == "race"):
        raise InputError(f"--play takes a seat from 1 to {rules.players}, and cannot keep up with a race")
    players = record.players if record else [f"player {seat}" for seat in rules.seats]
    header.seats = header.seats or at_real_table(players, rules)
    if play is not None:
        people = (Seat(f"player {n}") if seat.is_computer else seat for n, seat in enumerate(header.seats, 1))
        header.seats = [
            Seat(DSAI, is_computer=True) if n == play else seat for n, seat in enumerate(people, 1)
        ]

    screen = Screen()
    with as_engine(spec) as engine, suppress(EOFError):
        if record:
            other = "name another file for a new game" if file else "--new starts another game"
            screen.say(f"Resuming after {counted(len(record.moves), 'move')}; {other}.")
        game = Game.replay(record) if record else Game.at_table(start or ask_first_cards(screen, rules))
        screen.say("Type help for the commands.")
        _Follow(RealSession(game, header, record.extra if record else {}), save, engine).run()


def _last_unfinished(rules: Rules | None) -> str | None:
    """Only the last game with real cards can still be on the table."""
    with suppress(InputError):  # of a store that cannot be used, which the first save will tell of
        for name, game, _ in open_store().games.history():
            if game.record.deal is None:
                return name if not game.is_over and rules in (None, game.record.rules) else None
    return None


class _Follow(Prompt[RealSession]):
    judge: Engine

    def __init__(self, session: RealSession, save: Save, engine: Engine) -> None:
        super().__init__(session, save)
        game, self.judge = session.game, engine
        self.help = commentary.FOLLOW_HELP + (commentary.RACE_HELP if game.rules.mode == "race" else "")
        self.racer = game.history[-1].seat if game.history else game.position.turn
        self.clash: tuple[int, str] | None = None  # the entry that a refused line went against, and the line
        self.commands |= {UNDO: self._undo, "resign": self._resign}
        self.commands |= {f"player{n}": partial(self._racer, str(n)) for n in game.rules.seats}
        self.verbs |= {"log": self._list, "fix": self._fix, "drop": self._drop, "player": self._racer}

    @property
    def position(self) -> Position:
        return seen_by(self.session.game.position, self.racer)

    def step(self) -> None:
        session, due = self.session, self.position.due
        if turn := session.due():
            return self._play_own_move(turn)
        if not due and self.drawn != self.position:
            self.draw()
        if session.waiting:
            self.screen.say(commentary.misfit_text(session), "yellow")
        elif session.game.is_over and not due:
            self.screen.say(outcome(session.record()), "bold")
        if due:
            whose = f"player {due.seat}'s " if self.position.rules.decks > 1 else "" if due.column else "the "
            place = f"in {whose}column {due.column}" if due.column else f"onto {whose}waste"
            self.ask(f"Card turned {place}: ")
        else:
            self.ask("undo or quit> " if session.game.is_over else f"Player {self.position.turn}> ")

    def enter(self, line: str) -> None:
        if not line:
            return
        session, self.clash = self.session, None
        try:
            entries = read_turn(session.game, self.position.turn, line)
        except ClashError as clash:
            if (index := session.seen(clash.seat).get(clash.card)) is None:
                raise
            self.clash = index, line
            raise InputError(f"{clash}. {commentary.clash_text(session, index)}") from None
        first = session.fitted
        session.enter(LOCAL, entries)
        self.keep()
        self.screen.say(commentary.entries_text(session, first, first + len(entries)), "dim")

    def refuse(self, error: InputError) -> None:
        self.screen.say(str(error), "red")

    def parting_words(self) -> str:
        if isinstance(self.save, StoreSave):
            return (
                f"The game is saved. Go on with: dsai follow\nReview it with: dsai analyze {self.save.name}"
            )
        assert isinstance(self.save, FileSave)
        advice = "Give that file to dsai analyze for a review, or to dsai follow to go on."
        return f"The game is saved in {printable(str(self.save.path))}\n{advice}"

    def _play_own_move(self, turn: Turn) -> None:
        move = self.judge.choose(turn.position, Limits(nodes=judge_nodes(turn.position.rules), early=True))
        self.session.answer(turn, move)
        self.keep()
        self.screen.say(f"Play for player {turn.seat}: {describe_move(turn.position, move)} ({move})", "bold")

    def _list(self, which: str) -> None:
        first = 0 if which.lower() == "all" else max(0, self.session.fitted - _LISTED)
        self.screen.say(commentary.entries_text(self.session, first, None))

    def _fix(self, words: str) -> None:
        """`fix 23 9h`, or just `fix 9h` for the entry that was last pointed out."""
        session, clash = self.session, self.clash
        if numbered := re.fullmatch(r"([0-9]{1,6}):? +(.{2,}|[ew])", words, re.IGNORECASE):
            index, words = int(numbered[1]) - 1, numbered[2]
        elif words and (clash or session.waiting):
            index = clash[0] if clash else session.fitted
        else:
            raise InputError("give an entry's number, which log shows, and what it should be: fix 23 9h")
        session.correct(LOCAL, index, words)
        self.keep()
        self.clash = None
        self.screen.say(f"Corrected: {commentary.entries_text(session, index, index + 1).strip()}")
        if clash and clash[0] == index and not session.waiting:
            self.enter(clash[1])

    def _drop(self, which: str) -> None:
        if not (parts := re.fullmatch(r"([0-9]{1,6})( on)?", which.lower())):
            raise InputError(
                "give an entry's number, which log shows: drop 23, or drop 23 on for the rest too"
            )
        self.session.correct(LOCAL, int(parts[1]) - 1, None, rest=bool(parts[2]))
        self.clash = None

    def _racer(self, seat: str) -> None:
        if not re.fullmatch("[0-9]", seat):
            raise InputError("say whose moves come next, as in player 2")
        self.racer = self.position.asking(int(seat)).turn

    def _resign(self) -> None:
        self.session.resign(LOCAL, self._settled().turn)

    def _undo(self) -> None:
        session, self.clash = self.session, None
        if session.first and not session.can_undo(LOCAL):
            self.screen.say("Nothing has been typed since the start, so give the first cards again.")
            start = ask_first_cards(self.screen, session.game.rules)
            self.session = RealSession(Game.at_table(start), session.header, session.extra)
            return
        session.undo(LOCAL)
        self.keep()
        self.screen.say(commentary.undo_text(session))
        self.racer = session.taken_back[-1].seat if session.taken_back else self.racer
