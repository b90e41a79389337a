"""From the JSON of a request or a save to typed values, with a message that names what is wrong."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any, NewType, TypeVar, get_args

from cattrs import Converter

from dsai.errors import InputError, quoted, unknown_name
from dsai.game.cards import Card, Move
from dsai.game.record import Record
from dsai.session.seats import HUMAN, LEVELS_BY_NAME, MAX_NAME, Seat

Json = dict[str, Any]
Pace = NewType("Pace", float)  # a computer's seconds a move in a race
_Value = TypeVar("_Value")
_FLAGS = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(("false", "0", "no", "off"), False)
_converter = Converter(detailed_validation=False)
to_json = _converter.unstructure


def read(name: str, value: object, kind: type[_Value]) -> _Value:
    """Raises InputError."""
    try:
        return _converter.structure(value, kind)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except Exception:  # for a wrong shape cattrs raises errors of many kinds, and plain ones too
        raise InputError(f"{name}: it is incomplete, or not of the right form") from None


def _exactly(kind: type[_Value], value: object, wanted: str) -> _Value:
    if not isinstance(value, kind):
        raise InputError(f"expected {wanted}, not {'null' if value is None else quoted(value)}")
    return value


def _text(value: object) -> str:
    return _exactly(str, value, "text")


def _whole(value: object) -> int:
    with suppress(ValueError):
        return int(str(value).removesuffix(".0"))
    raise InputError(f"expected a whole number, not {quoted(value)}")


def _flag(value: object) -> bool:
    return _exactly(bool, _FLAGS.get(str(value).lower(), value), "true or false")


def _pace(value: Any) -> float:
    if not 0.01 <= float(value) <= 30:
        raise InputError("a pace is 0.01 to 30 seconds a move")
    return float(value)


def _seat(value: object) -> Seat:
    """A request or a save can name a level and no other engine, so neither can start a program."""
    form = _exactly(dict, value, "a seat")
    if other := form.keys() - {"level", "name"}:
        raise unknown_name("key", min(other), ["level", "name"])
    if len(name := _text(form.get("name", ""))) > MAX_NAME or name != name.encode(errors="ignore").decode():
        raise InputError(f"a name is text of at most {MAX_NAME} characters")
    if (level := form.get("level")) is None:
        return Seat(f"{HUMAN}:{name}" if name else HUMAN)
    if _text(level) not in LEVELS_BY_NAME:
        raise unknown_name("level", level, LEVELS_BY_NAME)
    return Seat(level, is_computer=True, label=name)


_READERS: dict[Any, Callable[[Any], object]] = {
    str: _text,
    int: _whole,
    bool: _flag,
    Pace: _pace,
    Seat: _seat,
    Card: lambda value: Card(_text(value)),
    Move: lambda value: Move(_text(value)),
    Record: Record.from_dict,
    datetime: datetime.fromisoformat,
}
for _kind in _READERS:
    _converter.register_structure_hook(_kind, lambda value, kind: _READERS[kind](value))
_converter.register_structure_hook_func(  # cattrs would take a text for a list of its letters
    lambda kind: getattr(kind, "__origin__", None) is list,
    lambda items, kind: [_converter.structure(x, get_args(kind)[0]) for x in _exactly(list, items, "a list")],
)
_converter.register_unstructure_hook(Seat, Seat.to_json)
_converter.register_unstructure_hook(datetime, datetime.isoformat)
