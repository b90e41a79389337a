"""Talking to the person: in colour on a terminal, and plainly for NO_COLOR, a pipe or an old console."""

import os
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from dsai.game.cards import Card
from dsai.game.position import Position
from dsai.terminal.table import draw_table
from dsai.text import PLAIN_SIGNS, printable

_HOME_AND_ERASE = "\x1b[H\x1b[J"  # unlike a clear, it adds nothing to the scrollback
_LEAST_NEWS = 2  # lines


class Screen:
    def __init__(self) -> None:
        self._console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto", highlight=False)
        self.is_live = self._console.is_terminal and sys.stdin is not None and sys.stdin.isatty()
        self._news: list[Text] = []  # what was said since the last question
        self._has_room = False  # whether the window holds nothing but our own output

    @property
    def redraws(self) -> bool:
        """Whether the table can be drawn over the last one."""
        return self.is_live and not (self._console.is_dumb_terminal or self._console.legacy_windows)

    def say(self, words: str = "", style: str = "", wrap: bool = True) -> None:
        """Nothing in the words is taken for markup or a control code. Do not wrap what people will copy."""
        text = Text("\n".join(map(printable, words.split("\n"))), style)
        self._print(text, wrap and self._console.is_terminal)
        self._news.append(text)

    def show(
        self, position: Position, names: Sequence[str] = (), fresh: Collection[tuple[int, Card]] = ()
    ) -> None:
        self._print(draw_table(position, names, self._console.width, fresh), wrap=False)

    def redraw(self, position: Position, names: Sequence[str], fresh: Collection[tuple[int, Card]]) -> None:
        """The table at the top of the window, and the latest news below it. Failing that, below the last."""
        console = self._console
        table = draw_table(position, names, console.width, fresh)
        room = console.height - len(table.split("\n")) - 2  # less a blank line and the prompt
        if not self.redraws or room < _LEAST_NEWS:
            self.say()
            self.show(position, names, fresh)
            self.say()
            return
        # The first time, what the window held is scrolled away, where it can still be read.
        console.file.write(_HOME_AND_ERASE if self._has_room else "\n" * console.height + _HOME_AND_ERASE)
        self._has_room = True
        lines = [line for text in self._news for line in text.wrap(console, console.width)]
        self._print(Text("\n").join([table, Text(), *lines[-room:]]), wrap=False)

    def ask(self, prompt: str) -> str:
        """One typed line. Raises EOFError when there are no more."""
        self._news = []
        if sys.stdin is None:
            raise EOFError
        if self.is_live:
            with suppress(ImportError):
                import readline  # noqa: F401  # gives `input` its history and arrow keys
        try:
            line = input(self._encodable(printable(prompt))).lstrip("\ufeff")
        except UnicodeDecodeError:
            line = "\ufffd"
        except (EOFError, KeyboardInterrupt):
            print()  # leave the line of the prompt
            raise
        if not sys.stdin.isatty():  # nothing echoes a pipe, and the transcript should read like a game
            self.say(line.strip()[:200])
        return line.strip()

    def _print(self, text: Text, wrap: bool) -> None:
        text.plain = self._encodable(text.plain)
        self._console.print(text, soft_wrap=not wrap)

    def _encodable(self, words: str) -> str:
        return words if self._console.encoding.startswith("utf") else words.translate(PLAIN_SIGNS)
