"""Between plain data (JSON, TOML, keyword arguments) and typed values. A type says what is allowed.

@dataclass
class Order:
    pairs: Annotated[int, Between(1, 100)]
    format: Literal["swiss", "knockout"] = "swiss"

read(Order, {"pairs": 0})  # InputError: pairs must be a whole number from 1 to 100, not 0
"""

import dataclasses
import json
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    get_args,
    get_origin,
    is_typeddict,
    overload,
)

from dsai.errors import InputError, NewerError, quoted, unknown_name, within

if TYPE_CHECKING:
    from cattrs import Converter

_Value = TypeVar("_Value")
_Hook = Callable[[Any, Any], Any]
_WANTED = {str: "text", bool: "true or false", int: "a whole number", float: "a number", NoneType: "null"}
_readers: dict[Any, _Hook] = {}
_writers: dict[Any, Callable[[Any], object]] = {}


@dataclasses.dataclass(frozen=True)
class Between:
    """The bounds of a number, as in `Annotated[int, Between(1, 4)]`."""

    low: float
    high: float


class MismatchError(InputError):
    """A value of the wrong kind. `read` puts the name of its key into the message."""

    def __init__(self, wanted: str, value: object) -> None:
        super().__init__(wanted, value)
        self.cause = f"{wanted}, not {described(value)}"

    def __str__(self) -> str:
        return f"expected {self.cause}"


@overload
def read(kind: type[_Value], value: object, name: str = "", *, stored: bool = False) -> _Value: ...
@overload
def read(kind: object, value: object, name: str = "", *, stored: bool = False) -> Any: ...
def read(kind: Any, value: object, name: str = "", *, stored: bool = False) -> Any:
    """`value` as a `kind`. Raises InputError, which begins with `name` and the keys that lead to the fault.

    An unknown key is refused as a slip, except in what is `stored`, to which a later dsai may have added.
    """
    try:
        return _converter(stored).structure(value, kind)
    except Exception as error:  # cattrs gathers errors of any kind into groups
        raise _first_fault(error, [name] if name else []) from None


def write(value: object) -> Any:
    """Plain data for JSON, which `read` takes back."""
    return _converter(False).unstructure(value)


def register(
    kind: Any, reader: Callable[[Any], object], writer: Callable[[Any], object], form: Any = str
) -> None:
    """Teach `read` and `write` a type that travels as a `form`. `reader` raises InputError."""
    _readers[kind] = lambda value, _: value if type(value) is kind else reader(_plain(form, value))
    _writers[kind] = writer
    _converter.cache_clear()


def parse_json(text: str | bytes) -> Any:
    """Raises InputError."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"its JSON breaks off at line {error.lineno}, column {error.colno}") from None
    except (ValueError, RecursionError):
        raise InputError("it is not sound JSON") from None


def check_format(data: object, newest: int, what: str) -> int:
    """The version of a stored object. Raises NewerError, or InputError if it has none."""
    if not isinstance(data, Mapping) or "format" not in data:
        raise InputError(f'{what} must be a JSON object with a "format"')
    version: int = read(Annotated[int, Between(1, 10**9)], data["format"], f"the format of {what}")
    if version > newest:
        raise NewerError(
            f"{what} was written by a newer dsai, in format {version}, "
            f"and this one reads up to {newest}: upgrade dsai"
        )
    return version


def load(kind: type[_Value], text: str | bytes, newest: int, what: str) -> _Value:
    """The JSON of a stored format. Raises NewerError, or InputError if it is damaged."""
    with within(f"{what} is damaged"):
        data = parse_json(text)
    check_format(data, newest, what)
    with within(f"{what} is damaged"):
        return read(kind, data, stored=True)


@cache
def _converter(stored: bool) -> "Converter":
    from cattrs import Converter  # on first use, so that commands and workers start quickly

    converter = Converter(forbid_extra_keys=not stored, unstruct_collection_overrides={tuple: list})

    def guarded(shape: Any, wanted: str, hook: _Hook) -> _Hook:
        """Left to itself, cattrs takes a text for a list of its letters."""

        def structure(value: object, kind: Any) -> object:
            if dataclasses.is_dataclass(value) and type(value) is kind:
                return value
            if not isinstance(value, shape):
                raise MismatchError(wanted, value)
            return hook(value, kind)

        return structure

    def table(make: Callable[[Any], _Hook]) -> Callable[[Any], _Hook]:
        return lambda kind: guarded(Mapping, "a table of keys and values", make(kind))

    def items(values: Any, kind: Any) -> object:
        kinds = get_args(kind)
        if get_origin(kind) is list or kinds[-1] is ...:
            kinds = kinds[:1] * len(values)
        if len(kinds) != len(values):
            raise InputError(f"expected {len(kinds)} items, not {len(values)}")
        done: list[object] = []
        for item_kind, value in zip(kinds, values, strict=True):
            done.append(read(item_kind, value, f"item {len(done) + 1}", stored=stored))
        return get_origin(kind)(done)

    def entries(values: Any, kind: Any) -> object:
        key_kind, item_kind = get_args(kind)
        return {
            _key(key_kind, key): read(item_kind, value, quoted(key), stored=stored)
            for key, value in values.items()
        }

    by_factory = converter.register_structure_hook_factory
    by_function = converter.register_structure_hook_func
    by_factory(dataclasses.is_dataclass, table(converter.gen_structure_attrs_fromdict))
    by_factory(is_typeddict, table(converter.gen_structure_typeddict))
    by_factory(_is_a(dict, Mapping), table(lambda _: entries))
    by_function(_is_a(list, tuple), guarded(list | tuple, "a list", items))
    by_function(_is_a(Literal), _choice)
    by_function(_is_bounded, _bounded)
    for plain in _WANTED:
        converter.register_structure_hook(plain, lambda value, kind: _plain(kind, value))
    by_factory(_is_plain_union, lambda _: _one_of)
    for kind, hook in _readers.items():
        converter.register_structure_hook(kind, hook)
        converter.register_unstructure_hook(kind, _writers[kind])
    return converter


def _utc(text: str) -> datetime:
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(text)
        if 1900 < time.year < 9000:  # so that it can be shown in any zone, and added to
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    raise MismatchError("a date and time", text)


register(datetime, _utc, datetime.isoformat)


def _plain(kind: Any, value: Any) -> Any:
    """NumPy's numbers will do, and so will 31.0 for 31, as JSON has one kind of number. True is no number."""
    if kind not in _WANTED:
        return value
    if kind not in (int, float):
        if isinstance(value, kind):
            return value
    elif isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    elif isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        if kind is float:
            return float(value)
        if float(value).is_integer() and abs(float(value)) <= 2**53:
            return int(float(value))
    raise MismatchError(_WANTED[kind], value)


def _key(kind: Any, key: object) -> object:
    """JSON's keys are text, even where they stand for numbers."""
    is_number = kind is int and isinstance(key, str) and key.isdecimal()
    return read(kind, int(str(key)) if is_number else key, "a key")


def _is_a(*origins: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) in origins


def _is_bounded(kind: Any) -> bool:
    return get_origin(kind) is Annotated and isinstance(get_args(kind)[1], Between)


def _bounded(value: object, kind: Any) -> object:
    number, bounds, *_ = get_args(kind)
    with suppress(MismatchError):
        if bounds.low <= (result := _plain(number, value)) <= bounds.high:
            return result
    raise MismatchError(f"{_WANTED[number]} from {bounds.low:,} to {bounds.high:,}", value)


def _choice(value: object, kind: Any) -> object:
    if any(value == choice and type(value) is type(choice) for choice in get_args(kind)):
        return value
    raise MismatchError(f"one of {', '.join(map(str, get_args(kind)))}", value)


def _is_plain_union(kind: Any) -> bool:
    members = set(get_args(kind))
    return (
        get_origin(kind) in (Union, UnionType) and members <= set(_WANTED) and len(members - {NoneType}) > 1
    )


def _one_of(value: object, kind: Any) -> object:
    for member in get_args(kind):
        with suppress(MismatchError):
            return _plain(member, value)
    raise MismatchError(", or ".join(_WANTED[member] for member in get_args(kind)), value)


def _first_fault(error: BaseException, path: list[str]) -> InputError:
    """cattrs nests a group for each table, and notes on each error the key that it was reading."""
    from cattrs.errors import ForbiddenExtraKeysError

    while isinstance(error, ExceptionGroup):
        # A misspelt key is also a missing one, and its spelling is the better news.
        error = max(error.exceptions, key=lambda each: isinstance(each, ForbiddenExtraKeysError))
        path += [note.name for note in getattr(error, "__notes__", ()) if hasattr(note, "name")]
    if isinstance(error, ForbiddenExtraKeysError):
        known = getattr(error.cl, "__dataclass_fields__", error.cl.__annotations__)
        message = str(unknown_name("key", str(min(error.extra_fields, key=str)), known))
    elif isinstance(error, KeyError) and error.args == tuple(path[-1:]):
        message = f'the key "{path.pop()}" is missing'
    elif isinstance(error, MismatchError) and path:
        message = f"{path.pop()} must be {error.cause}"
    elif isinstance(error, InputError):
        if not path:
            return error
        message = str(error)
    else:
        message = "it is incomplete, or not of the right form"
    return InputError(": ".join([*path, message]))


def described(value: object) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, Real):
        return "so large a number" if isinstance(value, int) and abs(value) > 10**40 else str(value)
    return f"the {type(value).__name__} {quoted(value)}"
