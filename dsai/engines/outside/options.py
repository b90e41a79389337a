"""The options that an engine declares, and checks of the values that are given for them."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, Self

from dsai.errors import InputError, quoted, unknown_name
from dsai.text import in_full

Value = str | float | bool


class EngineOption(NamedTuple):
    name: str
    kind: str = "string"  # or spin (a whole number), float, check, combo
    default: Value | None = None
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """From what follows `option name`. Whatever cannot be read is left undeclared."""
        name, typed, rest = text.partition(" type ")
        fields = defaultdict(list)
        parts = re.split(r" (type|default|min|max|var)(?= |$)", typed + rest)
        for key, value in zip(parts[1::2], parts[2::2], strict=True):
            fields[key].append(value.strip())
        said = {key: typed_value(values[0]) for key, values in fields.items()}
        low, high = (
            bound if isinstance(bound := said.get(key), int | float) else absent
            for key, absent in (("min", -math.inf), ("max", math.inf))
        )
        return cls(
            name, str(said.get("type", "string")), said.get("default"), low, high, tuple(fields["var"])
        )

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("spin", "float")

    @property
    def has_range(self) -> bool:
        return (self.low, self.high) != (-math.inf, math.inf)

    def check(self, value: Value) -> None:
        """Raises InputError unless the value lies within what was declared."""
        read = typed_value(written(value))
        if self.is_numeric and self.has_range:
            number = "a whole number" if self.kind == "spin" else "a number"
            wanted = f"{number} from {in_full(self.low)} to {in_full(self.high)}"
            fits = not isinstance(read, str | bool) and self.low <= read <= self.high
            fits = fits and (self.kind == "float" or float(read).is_integer())
        elif self.kind == "check":
            wanted, fits = "true or false", isinstance(read, bool) or read in (0, 1)
        else:
            wanted, fits = (
                f"one of {', '.join(self.choices)}",
                written(value) in self.choices or not self.choices,
            )
        if not fits:
            raise InputError(f"the option {quoted(self.name)} must be {wanted}, not {quoted(written(value))}")


def check_options(owner: str, declared: Mapping[str, EngineOption], given: Mapping[str, Value]) -> None:
    for name, value in given.items():
        if name not in declared:
            raise unknown_name(f"option of {owner},", name, declared)
        declared[name].check(value)


def typed_value(text: str) -> Value:
    """A number, true or false where the text is one."""
    for number in (int, float):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number(text)):
                return number(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def written(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())
