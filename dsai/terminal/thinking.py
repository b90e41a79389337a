"""A long think in the terminal. Its figures go to standard error, which leaves the output to the answer."""

from contextlib import closing, nullcontext, suppress
from math import inf
from time import monotonic

from rich.console import Console
from rich.live import Live
from rich.text import Text

from dsai.coach.text import figures_text
from dsai.coach.thinking import Advice, Thinking

_FRAME = 0.1  # seconds


def think_aloud(thinking: Thinking, seconds: float = inf) -> Advice:
    """Until the time is up, the thinking is over or Ctrl-C is pressed. Returns the advice so far."""
    console, start, printed = Console(stderr=True, highlight=False), monotonic(), 0
    is_live = console.is_terminal and not console.is_dumb_terminal
    thinking.advance()  # the usual hint, without which there is nothing to give
    thinking.longer = True
    display = Live(console=console, transient=True, auto_refresh=False) if is_live else nullcontext()
    with closing(thinking), suppress(KeyboardInterrupt), display as live:
        while thinking.advice and not thinking.is_over and (spent := monotonic() - start) < seconds:
            heading = f"Thinking: {thinking.nodes:,} nodes in {spent:.0f} s. Ctrl-C gives the answer so far."
            text = Text(f"{heading}\n{figures_text(thinking.advice.hint)}", no_wrap=True, overflow="crop")
            if live:
                live.update(text, refresh=True)
            elif thinking.depth >= 2 * printed:  # a log cannot be drawn over
                console.print(text, end="\n\n", soft_wrap=True)
                printed = thinking.depth
            thinking.advance(min(_FRAME, seconds - spent))
    assert thinking.advice
    return thinking.advice
