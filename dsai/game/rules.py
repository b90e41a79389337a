"""The rules of one game: a value for each of the options."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

from dsai import convert
from dsai.arguments import plain_number
from dsai.errors import InputError, quoted, unknown_name
from dsai.game.options import CHOICES, MODES, chosen

__all__ = ["CHOICES", "STANDARD", "Rules", "as_rules"]


def _bad_option(word: str) -> InputError:
    for option, choices in CHOICES.items():
        if word in choices and not word.isdigit():
            return InputError(f"{word} is a value, not a rule option: write {option}={word}")
    return unknown_name("rule option", word, CHOICES)


def _bad_value(option: str, value: object) -> InputError:
    if isinstance(value, str) and value in CHOICES[option]:
        return InputError(f"write {option}={CHOICES[option][value]!r}, not the text {quoted(value)}")
    return InputError(f"{option} cannot be {quoted(value)}: choose from {', '.join(CHOICES[option])}")


@dataclass(frozen=True)
class Rules:
    """`Rules()` is the standard game. Raises InputError for a value that an option does not have."""

    players: int = 2
    start: Literal["column", "cut", 1, 2, 3, 4] = "column"
    draw: int = 1
    passes: int | None = None
    aces: Literal["forced", "free"] = "forced"
    mode: Literal["turns", "race", "one-deck"] = "turns"
    turned: Literal["waits", "plays"] = "waits"

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            value = plain_number(getattr(self, option))
            object.__setattr__(self, option, value)
            if not any(value == choice and type(value) is type(choice) for choice in choices.values()):
                raise _bad_value(option, value)
        for option, value in chosen(self).items():
            if self.mode not in value.modes:
                raise InputError(f"{option}={value.written} does not apply to mode={self.mode}")
            if self.players < value.players:
                raise InputError(f"{option}={value.written} needs players={value.players}")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `standard`, or options such as `draw=3,passes=3`. Raises InputError."""
        if not isinstance(text, str):
            raise InputError(f"rules are written as text, such as 'standard', not {quoted(text)}")
        options: dict[str, Any] = {}
        for item in re.split(r",|\s(?=[a-z]+\s*=)", text.lower()):
            option, equals, value = (part.strip() for part in item.partition("="))
            if option in ("", "standard") and not equals:
                continue
            if option not in CHOICES:
                raise _bad_option(option)
            if option in options:
                raise InputError(f"the rule option {option} is given twice")
            if value not in CHOICES[option]:
                raise _bad_value(option, value)
            options[option] = CHOICES[option][value]
        return cls(**options)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return ",".join(f"{option}={value.written}" for option, value in chosen(self).items()) or "standard"

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    @property
    def decks(self) -> int:
        """How many layouts are on the table."""
        return 1 if self.mode == "one-deck" else self.players

    @cached_property
    def core(self) -> tuple[int, int, int, int, bool, bool, int]:
        start = self.start if isinstance(self.start, int) else {"column": 0, "cut": 5}[self.start]
        mode, forced, offers = MODES.index(self.mode), self.aces == "forced", self.turned == "plays"
        return self.players, mode, self.draw, self.passes or 0, forced, offers, start


STANDARD = Rules()


def as_rules(rules: Rules | str) -> Rules:
    return rules if isinstance(rules, Rules) else Rules.parse(rules)


convert.register(Rules, Rules.parse, str)
