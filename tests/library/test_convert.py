"""The one converter, and the one check of a format's version."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NotRequired, TypedDict

import numpy as np
import pytest

from dsai import Card, InputError, Move, Rules, convert
from dsai.convert import Between
from dsai.errors import NewerError


class Seat(TypedDict):
    name: str
    pace: NotRequired[Annotated[float, Between(0.01, 30)]]


@dataclass
class Order:
    pairs: Annotated[int, Between(1, 1000)]
    kind: Literal["swiss", "knockout"] = "swiss"
    seats: list[Seat] = field(default_factory=list)
    keys: dict[int, str | float | bool] = field(default_factory=dict)
    span: tuple[int, int] | None = None
    cards: tuple[Card, ...] = ()
    move: Move | None = None
    rules: Rules | None = None
    quick: bool = False


def test_what_is_written_is_read_back():
    plain = {"pairs": 3, "kind": "knockout", "seats": [{"name": "Ann", "pace": 2}], "keys": {1: True}}
    plain |= {"span": [1, 2], "cards": ["AS"], "move": "end", "rules": "players=3", "quick": True}
    order = convert.read(Order, plain)
    assert (order.cards, order.move, order.rules.players) == ((Card("AS"),), Move("end"), 3)
    assert convert.write(order) == plain


def test_numbers_are_read_as_other_programs_write_them():
    order = convert.read(Order, {"pairs": 3.0, "span": (np.int8(1), 2), "keys": {"2": np.float32(0.5)}})
    assert repr((order.pairs, order.span, order.keys)) == "(3, (1, 2), {2: 0.5})"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"pairs": 0}, "pairs must be a whole number from 1 to 1,000, not 0"),
        ({"pairs": True}, "pairs must be a whole number from 1 to 1,000, not true"),
        ({"pairs": "3"}, "pairs must be a whole number from 1 to 1,000, not the text '3'"),
        ({"pair": 1}, "unknown key 'pair': did you mean 'pairs'?"),
        ({"quick": "yes"}, "quick must be true or false, not the text 'yes'"),
        ({"kind": "cup"}, "kind must be one of swiss, knockout, not the text 'cup'"),
        ({"seats": "Ann"}, "seats must be a list, not the text 'Ann'"),
        ({"seats": [{}]}, 'seats: item 1: the key "name" is missing'),
        ({"seats": [None]}, "seats: item 1 must be a table of keys and values, not null"),
        ({"seats": [{"name": "", "pace": float("nan")}]}, "seats: item 1: pace must be a number from 0.01"),
        ({"seats": [{"name": "", "paec": 1}]}, "seats: item 1: unknown key 'paec': did you mean 'pace'?"),
        ({"span": [1]}, "span: expected 2 items, not 1"),
        ({"keys": {"1": []}}, "keys: '1' must be text, or a number, or true or false, not the list '[]'"),
        ({"cards": [3]}, "cards: item 1 must be text, not 3"),
        ({"cards": ["AS", "ZZ"]}, "cards: item 2: "),
    ],
)
def test_a_fault_is_named_with_its_place(given, message):
    with pytest.raises(InputError) as caught:
        convert.read(Order, {"pairs": 1} | given)
    assert str(caught.value).startswith(message)


def test_a_stored_format_may_gain_keys_but_not_a_version():
    assert convert.load(Order, '{"format": 1, "pairs": 2, "later": 0}', 1, "the order") == Order(2)
    with pytest.raises(NewerError, match="the order was written by a newer dsai, in format 2"):
        convert.load(Order, '{"format": 2}', 1, "the order")
    for damaged in ("", "[]", "{}", '{"format": "2"}', '{"format": 1}', "[" * 10**5):
        with pytest.raises(InputError, match="the order") as caught:
            convert.load(Order, damaged, 1, "the order")
        assert not isinstance(caught.value, NewerError)
