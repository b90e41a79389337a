"""What playing and following share: a session, its save, and the commands that only look at the game."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from math import inf
from typing import Generic, TypeVar, cast

from dsai.coach.hints import Hint, hint
from dsai.coach.judge import usual_judge
from dsai.coach.text import hint_text
from dsai.coach.thinking import MOST_SECONDS, Thinking
from dsai.engines.base import Engine
from dsai.engines.searchers import SearchEngine
from dsai.errors import InputError, quoted
from dsai.game.cards import Card
from dsai.game.position import Position
from dsai.game.sketch import Sketch
from dsai.session.frames import sketch_for
from dsai.session.session import Session, StaleError
from dsai.terminal import commentary
from dsai.terminal.saves import Save
from dsai.terminal.screen import Screen
from dsai.terminal.thinking import think_aloud

_Session = TypeVar("_Session", bound=Session)
QUIT, UNDO = "quit q stop exit", "undo u"
_UNWATCHED_SECONDS = 10  # of thinking, where nobody is there to press Ctrl-C


class Prompt(ABC, Generic[_Session]):
    help: str
    judge: Engine | None = None  # of hints, if not the usual one

    def __init__(self, session: _Session, save: Save) -> None:
        self.session, self.save = session, save
        self.screen = screen = Screen()
        self.drawn: Position | None = None
        self.fresh: set[tuple[int, Card]] = set()  # what has moved since the table was last drawn
        # By their names. The first are typed alone, and the others before something else.
        self.commands: dict[str, Callable[[], None]] = {
            "help ?": lambda: screen.say(self.help),
            "rules": lambda: screen.say(commentary.rules_text(self.position.rules)),
            "moves m": lambda: screen.say(commentary.moves_text(self._settled())),
            "cards c": lambda: screen.say(commentary.cards_text(self.session.game, self.session.names)),
            "text": lambda: screen.say(self._sketch().text(), wrap=False),
            "table show": self.draw,
            "hint h": self._hint,
            "more": lambda: self._hint(more=True),
            QUIT: self._quit,
        }
        self.verbs: dict[str, Callable[[str], None]] = {"move": self.enter, "play": self.enter}
        self.verbs |= {"why": self._why, "think": self._think}

    @property
    def position(self) -> Position:
        return self.session.game.position

    @abstractmethod
    def step(self) -> None:
        """Make one move that needs no person, or take one line. Raises EOFError when there is no more."""

    @abstractmethod
    def enter(self, line: str) -> None:
        """Take a line that is no command."""

    @abstractmethod
    def parting_words(self) -> str: ...

    def run(self) -> None:
        try:
            with suppress(EOFError):
                while True:
                    try:
                        self.keep()
                        self.step()
                    except StaleError:
                        self.session = cast(_Session, self.save.reopen(self.session.header))
                        self.screen.say(commentary.OVERTAKEN, "yellow")
        finally:
            if self.save.failure:
                self.screen.say("The game could not be saved. To keep it, copy this line into a file:")
            print(self.session.record().to_json() if self.save.failure else self.parting_words())  # unwrapped

    def keep(self) -> None:
        had_failed = self.save.failure
        self.save.keep(self.session)
        if self.save.failure and not had_failed:
            warning = f"The game is not being saved: {self.save.failure}. It will be printed when you stop."
            self.screen.say(warning, "yellow")

    def ask(self, prompt: str) -> None:
        line = self.screen.ask(prompt)
        word, _, rest = line.partition(" ")
        commands = {name: run for names, run in self.commands.items() for name in names.split()}
        spelled_out = [name for name in [*commands, *self.verbs] if len(name) > 1]  # `h 7` is a card
        try:
            if line.lower() in commands:
                commands[line.lower()]()
            elif word.lower() in self.verbs:
                self.verbs[word.lower()](rest.strip())
            elif near := get_close_matches(word[:20].lower(), spelled_out, cutoff=0.75):
                raise InputError(f"{quoted(line)} is not a command: the nearest is {near[0]}")
            else:
                self.enter(line)
        except StaleError:
            raise
        except InputError as error:
            self.refuse(error)

    def refuse(self, error: InputError) -> None:
        self.screen.say(commentary.sentence(error), "yellow")

    def draw(self) -> None:
        self.screen.redraw(self.position, self.session.names, self.fresh)
        self.drawn, self.fresh = self.position, set()

    def _settled(self) -> Position:
        if self.position.due:
            raise InputError("name the card that was turned first")
        return self.position

    def _sketch(self) -> Sketch:
        return sketch_for(self.session.game, self._settled().turn)

    def _why(self, line: str) -> None:
        if not (move := line.lower().removeprefix("not").strip(" ?")):
            raise InputError("name a move, as in: why not 7h 5")
        self._hint(move)

    def _think(self, words: str) -> None:
        typed = re.fullmatch(r"(?:longer)?\s*(?:([0-9]{1,5}(?:\.[0-9]+)?)\s*(?:s|seconds?)?)?", words.lower())
        if not typed or float(typed[1] or 0) > MOST_SECONDS:
            raise InputError(f"say for how many seconds, at most {MOST_SECONDS:,}, as in: think 30")
        if not (self.judge in (None, usual_judge()) or isinstance(self.judge, SearchEngine)):
            raise InputError("that engine cannot think longer: use one that searches, such as best")
        thinking = Thinking(
            self._in_play(), engine=self.judge if isinstance(self.judge, SearchEngine) else None
        )
        seconds = float(typed[1]) if typed[1] else inf if self.screen.is_live else _UNWATCHED_SECONDS
        self.session.mark("hints")  # before any figure shows
        self.keep()
        self._show(think_aloud(thinking, seconds).hint)

    def _hint(self, move: str | None = None, more: bool = False) -> None:
        self._show(hint(self._in_play(), self.judge, move), more, may_cut=not (move or more))

    def _in_play(self) -> Sketch:
        if self.session.game.is_over:  # a resignation does not show in the position
            raise InputError("the game is over")
        return self._sketch()

    def _show(self, advice: Hint, more: bool = False, may_cut: bool = False) -> None:
        self.session.mark("hints", len(advice.turn))
        self.keep()
        text = hint_text(advice, more, self.screen.width, whose=not self.screen.is_live)  # the prompt says it
        if self.screen.redraws:  # so that the cards of the reason stand out
            shown = next((each for each in advice.moves if each.move == advice.asked), advice.moves[0])
            self.fresh = set(shown.reason.cards)
            self.draw()
            text = commentary.fitted_hint(text, self.screen.room) if may_cut else text
        self.screen.say(text)

    def _quit(self) -> None:
        raise EOFError
