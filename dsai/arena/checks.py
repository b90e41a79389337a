"""Checks of one setting, whether it came from a flag, an event file or Python. Each raises InputError."""

from collections.abc import Collection

from dsai.errors import InputError, quoted, unknown_name


def check_number(name: str, value: object, low: float, high: float, whole: bool = False) -> None:
    """None passes: it stands for a setting that was left out."""
    if value is None:
        return
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not (is_number and (isinstance(value, int) or not whole) and low <= value <= high):  # type: ignore[operator]
        kind = "a whole number" if whole else "a number"
        given = f"the text {quoted(value)}" if isinstance(value, str) else quoted(value)
        raise InputError(f"{name} must be {kind} from {low:,} to {high:,}, not {given}")


def check_text(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text in quotes, not {quoted(value)}")


def check_switch(name: str, value: object) -> None:
    if not isinstance(value, bool | None):
        raise InputError(f"{name} must be true or false, not {quoted(value)}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise unknown_name(name, str(value), choices)


def check_timeout(timeout: object) -> None:
    check_number("timeout", timeout, 0.01, 86_400)


def check_limits(ms: object, nodes: object) -> None:
    check_number("ms", ms, 0.001, 86_400_000)
    check_number("nodes", nodes, 1, 10**15, whole=True)
