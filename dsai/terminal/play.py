"""A game or a series in the terminal, for any mix of people and engines."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from random import SystemRandom

from dsai import convert
from dsai.coach.rating import rating_of
from dsai.engines.spec import create_engine, runs_code, without_unused
from dsai.errors import InputError, within
from dsai.files import shown, user_path, write_atomically, write_checked
from dsai.game.cards import END, Move
from dsai.game.referee import Game, Step
from dsai.game.rules import Rules
from dsai.game.typed import parse_move
from dsai.game.words import describe_move
from dsai.session.saved import Saved, resume
from dsai.session.seats import THINKING, Seat
from dsai.session.series import Series
from dsai.session.session import LOCAL, Aided, Header, Session, Turn
from dsai.session.tutor import warning_for
from dsai.store.disk import open_store
from dsai.store.index import is_rated
from dsai.terminal import commentary
from dsai.terminal.prompt import UNDO, Prompt
from dsai.terminal.saves import FileSave, StoreSave, stored_name

_AUTO = "preferences/auto-turn"


def new_game(deal: int | None, rules: Rules, specs: Sequence[str], series: int | None, tutor: bool) -> None:
    header = Header(_seats(rules, specs), secret=False, terminal=True)
    with ExitStack() as stack:
        _Play(
            Session(Game(deal, rules), header, Series.start(series, rules)), StoreSave(), stack, tutor
        ).run()


def resume_game(file: str | None, specs: Sequence[str], opponent: str | None, tutor: bool) -> None:
    """Go on with a saved game, by default the last. `specs` replaces all players, `opponent` the engines."""
    if file == "-":
        raise InputError("a game cannot be resumed from standard input, which is where the moves come from")
    save = StoreSave(name := _last_unfinished() if file is None else stored_name(file))
    record, header = game = save.read() if name else _from_file(user_path(file or ""))
    if record.rules.mode == "race":
        raise InputError("this game is a race, which is played in the browser")
    if record.deal is None:
        raise InputError("this game was played with real cards: go on with it in dsai follow")
    if game.is_over and not save.store.games.goes_on(game):
        raise InputError(
            f"that game is over: review it with dsai analyze {name or _argument(user_path(file or ''))}"
        )
    if not specs and opponent is None and any(map(runs_code, record.players)):
        raise InputError(
            "a saved game may not start a program: name its engine again with --engine or --player"
        )
    kept = [opponent if opponent is not None and Seat.of(s).is_computer else s for s in record.players]
    seats = _seats(record.rules, specs or kept)
    if name and record.moves and seats != header.seats:  # the moves so far were made by or against others
        header.aided = [*header.aided, Aided("retry", 0, len(record.moves) - 1)]
    header.seats = seats
    with ExitStack() as stack:
        try:
            play = _Play(resume(record, header), save, stack, tutor)
        except InputError as error:
            raise InputError(f"{error} (--player says who takes each seat of a saved game)") from None
        play.run()


def _last_unfinished() -> str:
    """Of those that can be played here. The page deals a game as it opens, which nobody may have wanted."""
    games = open_store().games
    for name, game, _ in games.history():
        is_playable = game.record.deal is not None and game.record.rules.mode != "race"
        if is_playable and (game.header.terminal or game.is_played) and games.goes_on(game):
            return name
    raise InputError("there is no unfinished game to resume: start one with dsai play --terminal")


def _from_file(path: Path) -> Saved:
    """A new game in the store, and a new series. The moves so far were made elsewhere, or count there."""
    record = FileSave(path).read()
    extra = {key: value for key, value in record.extra.items() if key != "table"}
    if series := Series.of(record):
        extra["series"] = convert.write(Series(series.target, series.earlier, series.game))
    aided = [Aided("retry", 0, len(record.moves) - 1)] if record.moves else []
    return Saved(replace(record, extra=extra), Header([], secret=False, aided=aided, terminal=True))


def _seats(rules: Rules, specs: Sequence[str]) -> list[Seat]:
    if len(specs) != rules.players:
        raise InputError(f"this game has {rules.players} seats, so give --player {rules.players} times")
    return [Seat.of(spec) for spec in specs]


class _Play(Prompt[Session]):
    help = commentary.HELP
    save: StoreSave

    def __init__(self, session: Session, save: StoreSave, engines: ExitStack, tutor: bool) -> None:
        super().__init__(session, save)
        self.closing, self.tutor = engines, tutor
        self.copies: dict[Path, bytes] = {}  # what `save` wrote, which it may write over unasked
        self.commands |= {"turn t": self._turn, UNDO: self._undo, "resign": self._resign}
        self.commands |= {"tutor": self._tutor, "auto": lambda: self._set_auto(not self.auto)}
        self.auto: bool | None = None  # whether `end` is `turn`; None until the player has been asked
        if self.screen.is_live:  # a script's `end` must always be one move
            with suppress(InputError):
                self.auto = {"on": True, "off": False}.get(save.store.rows.get(_AUTO) or "")
        self.verbs["save"] = self._copy
        self._sit_down()

    def step(self) -> None:
        session = self.session
        if session.game.is_over:
            self._conclude()
        elif session.next_unasked() == "blocking":
            self.screen.say("Nobody can make progress any more, so the game plays itself out.", "bold")
            session.play_automatic()
        elif turn := session.due():
            self._tell(self._computer_move(turn))
        elif step := session.play_automatic():
            self._tell(step)
        else:
            if self.position is not self.drawn:
                self.draw()
                if session.stopped:
                    self.screen.say(commentary.sentence(session.stopped[1]), "bold")
            if self._should_offer_auto():
                self._set_auto(self._agrees("Let turns with nothing to play go by themselves?"))
                if self.auto:
                    return self._turn()
            self.ask(f"{session.names[self.position.turn - 1]}> ")

    def enter(self, line: str) -> None:
        if not line:
            raise InputError("type a move such as 7h 5, or end, or help")
        if (move := parse_move(self.position, line)) == END and self.auto:
            self._turn()
        elif self._stands(move):
            self._tell(self.session.play(LOCAL, self.position.turn, move))

    def parting_words(self) -> str:
        review = f"Review it with: dsai analyze {self.save.name}"
        if not self.session.game.is_over:
            return "The game is saved. Go on with: dsai play --resume"
        return f"{review}\nGo on with the series: dsai play --resume" if self._series_goes_on() else review

    def _series_goes_on(self) -> bool:
        series = self.session.series
        return series is not None and not series.champions(self.session.game.winners)

    def _sit_down(self) -> None:
        self.closing.close()
        seats = enumerate(self.session.header.seats, 1)
        self.engines = {
            n: self.closing.enter_context(create_engine(without_unused(s.player)))
            for n, s in seats
            if s.is_computer
        }
        for engine in self.engines.values():
            engine.new_game(SystemRandom().getrandbits(31))  # the protocol promises no more
        self.screen.say(commentary.greeting(self.session), "bold")

    def _conclude(self) -> None:
        session = self.session
        self.draw()
        self.screen.say(commentary.result_text(session), "bold")
        if not self.save.failure and is_rated(Saved(session.record(), session.header)):
            self._tell_rating()
        if not self._series_goes_on():
            raise EOFError
        if session.people and not self._agrees("Deal the next game?"):
            raise EOFError
        self.save, self.session = self.save.following(session)
        self._sit_down()

    def _tell_rating(self) -> None:
        if rating := rating_of(self.save.store.ratings.current()):
            self.screen.say(f"You are {rating}.")

    def _computer_move(self, turn: Turn) -> Step | None:
        with within(f"{self.session.names[turn.seat - 1]} cannot go on"):
            return self.session.answer(turn, self.engines[turn.seat].choose(turn.position, THINKING))

    def _tell(self, step: Step | None) -> None:
        self.keep()
        if step:
            self.fresh |= {(step.seat, card) for card in (step.move.card, *step.turned) if card}
            words = f"{self.session.names[step.seat - 1]}: {commentary.step_text(step)}"
            self.screen.say(words, "cyan" if step.seat in self.engines else "")

    def _stands(self, move: Move) -> bool:
        if not (verdict := self.tutor and warning_for(self.session.game.sketch, move)):
            return True
        self.session.mark("tutor")
        self.keep()
        self.screen.say(commentary.warning_text(verdict), "yellow")
        return self._agrees("Play it anyway?")

    def _turn(self) -> None:
        if self._stands(END):
            self._tell(self.session.keep_turning(LOCAL, self.position.turn))

    def _should_offer_auto(self) -> bool:
        turn, history = self.position.turn, self.session.game.history
        is_empty = self.position.legal_moves() == [END] and any(s[1:3] == (turn, END) for s in history)
        return self.auto is None and self.screen.is_live and is_empty

    def _set_auto(self, auto: bool) -> None:
        self.auto = auto
        with suppress(InputError), self.save.store.transaction():  # unsaved, it still holds for this game
            self.save.store.rows.put(_AUTO, "on" if auto else "off")
        state = "go by themselves until you have a new move" if auto else "wait for you"
        self.screen.say(f"Empty turns {state}. Type auto to change that.")

    def _tutor(self) -> None:
        self.tutor = not self.tutor
        self.screen.say("The tutor will stop you before a mistake." if self.tutor else "The tutor is off.")

    def _undo(self) -> None:
        self.session.undo(LOCAL)
        self.keep()
        if step := self.session.undone:
            self.screen.say(f"Took back: {describe_move(step.position, step.move)}.")

    def _resign(self) -> None:
        if self._agrees("Resign this game?"):
            self.session.resign(LOCAL, self.position.turn)

    def _copy(self, file: str) -> None:
        if not (file := file.strip("\"'")) and not self.save.failure:
            self.screen.say(f"Every move is saved, as game {self.save.name}. For a copy, type save FILE.")
            return
        if file in ("", "-"):
            raise InputError("name a file for the copy, as in save game.json")
        path, data = user_path(file), f"{self.session.record().to_json()}\n".encode()
        if not write_checked(path, self.copies.get(path) if os.path.exists(path) else None, data):
            if not self._agrees(f"{shown(file)} exists. Replace it?"):
                return
            write_atomically(path, data)
        self.copies[path] = data
        self.screen.say(f"Saved. Go on from here with: dsai play {_argument(path)}", wrap=False)

    def _agrees(self, question: str) -> bool:
        return self.screen.ask(f"{question} (y/n) ").lower() in ("y", "yes")


def _argument(path: Path) -> str:
    """A path as it must be typed in a command."""
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
