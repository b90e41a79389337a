import json

import pytest
from game.sampling import EVERY_RULES, SOME_RULES, parts_of, some_positions

from dsai import Card, Game, InputError, Limits, Position, Rules, create_engine
from dsai._core.net import layers
from dsai._core.search import base
from dsai.engines.estimates import estimate
from dsai.engines.weights import NETS, SHIPPED, Weights, net_name, shipped_weights, write_weights
from dsai.game.layout import Column


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_a_row_of_positions_gets_the_values_that_each_gets_alone(rules):
    positions, net = list(some_positions(rules, every=7)), shipped_weights().net(net_name(rules))
    wins = base.estimate_in_turn(net, [position.board for position in positions])
    assert wins == [estimate(position, 1).win for position in positions]
    with pytest.raises(ValueError, match="same rules"):
        base.estimate_in_turn(net, [Game(1).position.board, Game(1, "players=3").position.board])


@pytest.mark.parametrize("rules", EVERY_RULES[::7], ids=str)
def test_updating_the_first_layer_gives_what_building_it_afresh_gives(rules):
    """One plan deep, a search goes from each plan's position to the next; `estimate` starts from nothing."""
    engine = create_engine("expectimax:depth=1")
    for position in some_positions(rules, every=7):
        if position.key == position.board.tidy_key:
            for candidate in engine.analyse(position).candidates:
                after = position
                for move in candidate.plan:
                    after = (
                        after.asking(position.turn).after(move) if rules.mode == "race" else after.after(move)
                    )
                assert candidate.margin == estimate(after, position.turn).margin


@pytest.mark.parametrize("suits", ["SDHC", "CHDS", "DCSH"])
def test_suits_and_columns_can_be_swapped(suits):
    def swapped(cards):
        return tuple(card and Card(str(card).translate(str.maketrans("CDHS", suits))) for card in cards)

    for position in some_positions(Rules()):
        parts = parts_of(position)
        parts["played"] = [swapped(cards) for cards in parts["played"]]
        parts["layouts"] = [
            layout._replace(
                columns=tuple(
                    Column(column.hidden, swapped(column.cards)) for column in layout.columns[::-1]
                ),
                waste=swapped(layout.waste),
                stock=swapped(layout.stock),
            )
            for layout in parts["layouts"]
        ]
        assert estimate(Position.build(**parts), 1) == estimate(position, 1)


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_the_seats_chances_add_up_to_one(rules):
    for position in some_positions(rules, every=40):
        assert sum(estimate(position, seat).win for seat in rules.seats) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("rules", [Rules(), Rules(players=3)], ids=str)
def test_it_makes_no_difference_which_seat_is_called_the_first(rules):
    for position in some_positions(rules):
        parts = parts_of(position)
        for key in ("layouts", "played"):
            parts[key] = [parts[key][-1], *parts[key][:-1]]
        moved = Position.build(**parts | {"turn": position.turn % rules.players + 1})
        assert estimate(moved, 2) == pytest.approx(estimate(position, 1), abs=1e-5)


def test_the_shipped_weights_are_small_and_say_how_they_were_made():
    assert SHIPPED.stat().st_size < 5_000_000
    assert shipped_weights().command.startswith("dsai train --games ")
    assert shipped_weights().names == list(NETS)


def with_header(content, **changes):
    line, _, body = content.partition(b"\n")
    return json.dumps(json.loads(line) | changes).encode() + b"\n" + body


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"", "not written by `dsai train`"),
        (lambda content: b"[1]\n" + content, "not written by `dsai train`"),
        (lambda content: content[:-1], "checksum"),
        (lambda content: content[:5000] + bytes([content[5000] ^ 1]) + content[5001:], "checksum"),
        (lambda content: with_header(content, format=3), "newer dsai"),
        (lambda content: with_header(content, architecture="vast"), "newer dsai"),
        (lambda content: with_header(content, nets={"two-player": 1000}), "cannot be unpacked"),
        (lambda content: with_header(content, nets={"race": 1000}), "no two-player net"),
        (lambda content: content + bytes(20_000_000), "larger than 20 MB"),
    ],
)
def test_a_damaged_file_gets_a_clear_message(tmp_path, damage, message):
    path = tmp_path / "damaged.weights"
    path.write_bytes(damage(SHIPPED.read_bytes()))
    with pytest.raises(InputError, match=message):
        create_engine(f"best:weights={path}").analyse(Game(1).position, Limits(nodes=1))


def test_a_net_comes_back_from_its_file_unchanged(tmp_path):
    net = shipped_weights().net("race")
    write_weights(tmp_path / "w", {"race": net}, "dsai train")
    assert Weights(tmp_path / "w").net("race").pack() == net.pack()


def test_a_net_with_a_number_that_is_none_is_refused():
    with pytest.raises(ValueError, match="out of range"):
        layers.Net(b"\xff" * layers.SIZE)
