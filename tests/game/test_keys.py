"""A key ignores what cannot matter, and notices all that can."""

from dataclasses import replace
from random import Random

import pytest
from sampling import SOME_RULES, parts_of, played_game, some_positions

from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position

every_kind_of_game = pytest.mark.parametrize("rules", SOME_RULES, ids=str)


def sorted_columns(position):
    parts = parts_of(position)
    return parts | {
        "layouts": [side._replace(columns=tuple(sorted(side.columns))) for side in parts["layouts"]]
    }


def swapped(items, i, j):
    items = list(items)
    items[i], items[j] = items[j], items[i]
    return tuple(items)


def changed_layouts(layout, unseen):
    columns, waste, stock, pass_number = layout
    yield "pass", layout._replace(pass_number=pass_number + 1)
    if len(stock) > 1:
        yield "stock order", layout._replace(stock=swapped(stock, 0, -1))
    if len(waste) > 2:
        yield "waste order", layout._replace(waste=swapped(waste, 0, 1))
    if waste:
        yield "waste size", layout._replace(waste=waste[:-1], stock=(waste[-1], *stock))
        yield "forgotten card", layout._replace(waste=(None, *waste[1:]))
    if unseen and stock[:1] == (None,):
        yield "known card", layout._replace(stock=(unseen[0], *stock[1:]))
    for i in range(6):
        one, other = columns[i : i + 2]
        if one.cards and other.cards:
            pair = one._replace(hidden=other.hidden), other._replace(hidden=one.hidden)
            yield "face-down cards", layout._replace(columns=(*columns[:i], *pair, *columns[i + 2 :]))


def changed_parts(position):
    parts, rules = parts_of(position), position.rules
    yield "turn", parts | {"turn": position.turn % rules.players + 1}
    yield "draw", parts | {"rules": replace(rules, draw=4 - rules.draw)}
    yield "aces", parts | {"rules": replace(rules, aces="free" if rules.aces == "forced" else "forced")}
    yield "passes", parts | {"rules": replace(rules, passes=9)}
    for i, count in enumerate(position.idle):
        yield "idle", parts | {"idle": (*position.idle[:i], count + 1, *position.idle[i + 1 :])}
    if rules.mode == "race":
        yield "done", parts | {"done": tuple(sorted({*position.done} ^ {2}))}
    if rules.mode == "one-deck":
        yield "who played", parts | {"played": parts["played"][::-1]}
    for i, layout in enumerate(parts["layouts"]):
        for name, other in changed_layouts(layout, position.unseen(i + 1)):
            yield name, parts | {"layouts": [*parts["layouts"][:i], other, *parts["layouts"][i + 1 :]]}


@every_kind_of_game
def test_the_order_of_the_columns_leaves_no_trace(rules):
    random = Random(1)
    for position in some_positions(rules):
        parts = parts_of(position)
        layouts = [side._replace(columns=tuple(random.sample(side.columns, 7))) for side in parts["layouts"]]
        mixed = Position.build(**parts | {"layouts": layouts})
        assert mixed.key == position.key
        assert (mixed == position) == (layouts == parts["layouts"])


@every_kind_of_game
def test_whatever_changes_the_future_changes_the_key(rules):
    tried = set()
    for position in some_positions(rules, every=30):
        for name, parts in changed_parts(position):
            try:
                other = Position.build(**parts)
            except InputError:
                continue
            if sorted_columns(other) != sorted_columns(position):
                tried.add(name)
                assert other.key != position.key, (name, position)
    assert tried >= {"turn", "idle", "draw", "waste order", "waste size", "forgotten card", "face-down cards"}
    assert tried >= {"race": {"done"}, "one-deck": {"who played"}}.get(
        rules.mode, {"stock order", "known card"}
    )
    assert "pass" in tried or not rules.passes


def test_positions_near_to_each_other_never_share_a_key():
    contents = {}
    for step in played_game(13, "standard").history:
        for position in [step.position.after(move) for move in step.position.legal_moves()]:
            content = sorted_columns(position)
            assert contents.setdefault(position.key, content) == content
    assert len(contents) > 300


def test_it_does_not_matter_which_twin_pile_grew_first():
    start = Position.parse(
        "rules mode=race; foundations JH TH KC KC KD KD KS KS;"
        "player 1; columns QH / KH / - / - / - / - / -; waste -; stock -;"
        "player 2; columns JH / QH / KH / - / - / - / -; waste -; stock -"
    )
    one = start.asking(1).after(Move("QH-F")).asking(2).after(Move("JH-F")).asking(1)
    other = start.asking(2).after(Move("JH-F")).asking(1).after(Move("QH-F")).asking(1)
    assert one.key == other.key != start.key
