"""Talking to the person: in colour on a terminal, and plainly for NO_COLOR, a pipe or an old console."""

import os
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial

from rich.console import Console
from rich.text import Text

from dsai.coach.text import WIDTH
from dsai.game.cards import Card
from dsai.game.position import Position
from dsai.terminal.table import draw_table
from dsai.text import PLAIN_SIGNS, printable

# The top line goes by itself, as tmux adds a window that is erased at one stroke to its scrollback.
ERASE = "\x1b[H\x1b[K\x1b[B\x1b[J\x1b[H"
_LEAST_NEWS, _AMPLE_NEWS = 4, 14  # lines


class Screen:
    def __init__(self) -> None:
        self._console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto", highlight=False)
        self.is_live = self._console.is_terminal and sys.stdin is not None and sys.stdin.isatty()
        self._news: list[Text] = []  # what was said since the last question
        self._table: Callable[..., Text] | None = None  # draws what is at the top of the window
        self._size: tuple[int, int] | None = None  # of the window at that time
        self._used = 0  # lines since then

    @property
    def redraws(self) -> bool:
        """Whether the table can be drawn over the last one."""
        return self.is_live and not (self._console.is_dumb_terminal or self._console.legacy_windows)

    @property
    def room(self) -> int:
        """How many more lines fit above the prompt before the table begins to scroll away."""
        return self._console.height - self._used - 1

    @property
    def width(self) -> int:
        """For the coach's lines. A pipe gets the same as from any command."""
        return self._console.width if self._console.is_terminal else WIDTH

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
        """The table at the top of the window, and the latest news below it. In a pipe, below the last."""
        if self.redraws:
            self._table = partial(draw_table, position, names, fresh=fresh)
            self._paint(*self._parts())
        else:
            self.say()
            self.show(position, names, fresh)
            self.say()

    def ask(self, prompt: str) -> str:
        """One typed line. Raises EOFError when there are no more."""
        if self._table and (self.room < 0 or self._size != self._console.size):
            table, news = self._parts()
            if len(table) + len(news) < self._console.height:  # a long answer is left to scroll
                self._paint(table, news)
        self._news = []
        self._used += 1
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

    def _parts(self) -> tuple[list[Text], list[Text]]:
        """The lines of the table, with a blank one after them, and those of the news."""
        assert self._table
        width, height = self._console.size
        table = self._table(width=width).split()
        if len(table) + _AMPLE_NEWS >= height:
            table = self._table(width=width, compact=True).split()
        return [*table, Text()], [line for text in self._news for line in self._lines(text)]

    def _paint(self, table: list[Text], news: list[Text]) -> None:
        """News that has no room below the table goes above it, so that none is lost."""
        size = self._console.size
        room = max(size.height - len(table) - 2, _LEAST_NEWS)  # less the prompt and a line to spare
        if len(news) > room + 1:
            table = [*news[: 1 - room], *table, Text("Scroll up for what came before this.", "dim")]
            news = news[1 - room :]
        # A new or resized window may show what is not ours. That is scrolled away, to be read there.
        self._console.file.write(ERASE if size == self._size else "\n" * size.height + ERASE)
        self._size, self._used = size, 0
        self._print(Text("\n").join([*table, *news]), wrap=False)

    def _lines(self, text: Text) -> list[Text]:
        return [*text.wrap(self._console, self._console.width)]

    def _print(self, text: Text, wrap: bool) -> None:
        text.plain = self._encodable(text.plain)
        if self._table:
            self._used += len(self._lines(text))
        self._console.print(text, soft_wrap=not wrap)

    def _encodable(self, words: str) -> str:
        return words if self._console.encoding.startswith("utf") else words.translate(PLAIN_SIGNS)
