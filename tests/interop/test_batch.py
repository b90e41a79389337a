import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from environments import VARIANTS, shuffle_or_end

from dsai.engines.estimates import estimate
from dsai.engines.spec import create_engine
from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import MOVES, Card, Move
from dsai.game.deals import MAX_DEAL
from dsai.game.referee import Game
from dsai.interop.batch import Batch, evaluate, sensible_actions
from dsai.interop.encoding import final_rewards, observe


def plain_observation(position, viewer):
    """The table of docs/api.md, written from the position's own accessors."""
    seats = list(position.rules.seats)
    parts = np.zeros((len(seats), 13, 52), np.uint8)
    for part, seat in zip(parts, seats[viewer - 1 :] + seats[: viewer - 1], strict=True):
        layout = position.layout(seat)
        for row, column in enumerate(layout.columns):
            part[row, list(column.cards)] = 1
        part[7, [card for card in layout.waste[-1:] if card]] = 1
        for row, cards in ((8, layout.waste[::-1]), (9, layout.stock)):
            for place, card in enumerate(cards, 1):
                if card:
                    part[row, card] = place
        part[10, list(position.unseen(seat))] = 1
        part[11, list(position.played(seat))] = 1
        part[12, :15] = [
            *(column.hidden for column in layout.columns),
            *(len(layout.waste), len(layout.stock), layout.pass_number, position.scores[seat - 1]),
            min(255, position.idle[(seat - 1) % len(position.idle)]),
            *(seat in position.done, seat == position.turn, position.offered and seat == position.turn),
        ]
    return parts


def follow(batch, choose, games_to_finish):
    """Step a batch beside the referee, and return the games that ended."""
    step, ended = batch.reset(), []
    games = [Game(int(deal), batch.rules) for deal in step.deals]
    while len(ended) < games_to_finish:
        for i, game in enumerate(games):
            position = game.position
            assert batch.position(i).key == position.key
            assert list(np.flatnonzero(step.masks[i])) == position.legal_moves()
            assert step.players[i] == position.turn - 1
            assert np.array_equal(step.observations[i], observe(position, position.turn))
        actions = choose(games)
        step = batch.step(actions)
        for i, game in enumerate(games):
            game.play(MOVES[actions[i]])
            assert step.finished[i] == game.is_over
            assert step.rewards[i].tolist() == pytest.approx(final_rewards(game.winners, game.rules))
            if game.is_over:
                ended.append(game)
                games[i] = Game(int(step.deals[i]), batch.rules)
    return ended


@pytest.mark.parametrize("engine", ["random", "greedy"])
@pytest.mark.parametrize("rules", VARIANTS)
def test_the_batch_plays_as_the_referee_does(rules, engine):
    batch = Batch(2, rules, first_deal=40)
    follow(batch, lambda games: batch.choose(engine), 3)


@pytest.mark.parametrize("rules", ["standard", "players=3", "mode=race"])
def test_stalling_forfeits(rules):
    ended = follow(Batch(2, rules, 13), lambda games: [shuffle_or_end(game.position) for game in games], 2)
    assert "forfeit" in [game.ending for game in ended]


@pytest.mark.parametrize("rules", VARIANTS)
def test_the_observation_is_as_documented(rules):
    game, engine = Game(5, rules), create_engine("random")
    while not game.is_over:
        game.play(engine.choose(game.position))
        if len(game.history) % 25 == 1 or game.is_over:
            for seat in game.rules.seats:
                assert np.array_equal(observe(game.position, seat), plain_observation(game.position, seat))


def test_the_actions_are_as_documented():
    """A trained policy depends on these numbers."""
    for rank, rank_name in enumerate("A23456789TJQK"):
        for suit, suit_name in enumerate("CDHS"):
            card = Card(rank_name + suit_name)
            assert card == 4 * rank + suit
            assert [Move(f"{card}-{place}") for place in "1234567F"] == list(range(8 * card, 8 * card + 8))
    assert (Move("end"), Move("done")) == (416, 417)


def test_a_time_step_is_as_documented():
    batch = Batch(5, "players=3")
    for step in batch.reset(), batch.step(batch.choose("greedy")):
        assert {name: (array.dtype.name, array.shape) for name, array in step._asdict().items()} == {
            "observations": ("uint8", (5, 3, 13, 52)),
            "masks": ("bool", (5, 418)),
            "players": ("uint8", (5,)),
            "deals": ("uint64", (5,)),
            "rewards": ("float32", (5, 3)),
            "finished": ("bool", (5,)),
        }


@pytest.mark.parametrize("dtype", ["int16", "int32", "int64", "uint64", ">u2"])
def test_actions_may_have_any_integer_type_and_stride(dtype):
    batch = Batch(np.int32(8), first_deal=np.uint64(3))
    actions = batch.choose("greedy")
    expected = batch.step(actions).observations
    batch.reset()
    strided = np.repeat(actions, 2).astype(dtype)[::2]
    assert np.array_equal(batch.step(strided).observations, expected)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_batch_refuses_to_be_copied(duplicate):
    with pytest.raises(TypeError, match="a Batch cannot be copied"):
        duplicate(Batch(2))


def test_rewards_add_up_to_nothing():
    rules = Game(0, "players=3").rules
    assert final_rewards([2], rules) == [-0.5, 1, -0.5]
    assert final_rewards([1, 3], rules) == [0.25, -0.5, 0.25]
    assert final_rewards([1, 2, 3], rules) == [0, 0, 0]


@pytest.mark.parametrize("name", ["greedy", "book"])
def test_choose_is_the_engine_of_that_name(name):
    batch, engine = Batch(4), create_engine(name)
    for _ in range(150):
        actions = batch.choose(name)
        assert list(actions) == [engine.choose(batch.position(i)) for i in range(4)]
        batch.step(actions)


def test_deals_run_on_and_wrap_round():
    assert Batch(3, first_deal=MAX_DEAL).reset().deals.tolist() == [MAX_DEAL, 0, 1]
    batch = Batch(1, first_deal=7)
    while not (step := batch.step(batch.choose("greedy"))).finished[0]:
        assert step.deals[0] == 7
    assert step.deals[0] == 8
    assert batch.reset().deals[0] == 7


def test_a_step_leaves_earlier_arrays_alone():
    batch = Batch(8)
    first = batch.reset()
    kept = first.observations.copy()
    assert not np.array_equal(batch.step(batch.choose("greedy")).observations, kept)
    assert np.array_equal(first.observations, kept)


@pytest.mark.parametrize("action", [417, 418, -1, 416 + 2**16, 416 + 2**32, -(2**63)])
def test_an_illegal_action_plays_nothing(action):
    batch = Batch(3)
    before = [batch.position(i) for i in range(3)]
    with pytest.raises(IllegalMoveError, match=f"action {action} .* in game 2"):
        batch.step([*batch.choose("greedy")[:2].tolist(), action])
    assert [batch.position(i) for i in range(3)] == before


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: Batch(0),
        lambda: Batch(2**40),
        lambda: Batch(2.0),
        lambda: Batch(True),
        lambda: Batch(2, "players=9"),
        lambda: Batch(2, first_deal=-1),
        lambda: Batch(2).step([416]),
        lambda: Batch(2).step([416.0, 416.0]),
        lambda: Batch(2).step([[416], [416, 1]]),
        lambda: Batch(2).step(None),
        lambda: Batch(2).step([True, False]),
        lambda: Batch(2).choose("bets"),
        lambda: Batch(2, opponent="level9"),
        lambda: Batch(2, opponent="book", player=2),
        lambda: evaluate([]),
        lambda: evaluate([Game(1).position, Game(1, "draw=3").position]),
        lambda: Batch(2).choose(["greedy", "book"]),
        lambda: Batch(2).position(True),
        lambda: Batch(2).position(np.array([0, 1])),
        lambda: Batch(2).position(2),
        lambda: Batch(2).position(-1),
        lambda: observe(Game(1).position, 3),
        lambda: observe(Game(1).position, True),
        lambda: observe(Game(1), 1),
    ],
)
def test_bad_input_is_refused(misuse):
    with pytest.raises(InputError):
        misuse()


def test_a_number_given_as_text_is_called_text():
    with pytest.raises(InputError, match="is a whole number, not the text '2'"):
        Batch("2")


def test_threads_that_share_a_batch_cannot_break_it():
    batch = Batch(4)

    def play(_):
        for _ in range(200):
            try:
                batch.step(batch.choose("random"))
            except IllegalMoveError:
                continue  # the other thread moved first

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(play, range(2)))
    for position in map(batch.position, range(4)):
        assert position.parse(str(position)) == position


@pytest.mark.parametrize(
    ("opponent", "rules", "player"),
    [("book", "turned=plays", 0), ("level3", "standard", 1), ("greedy", "players=3,mode=race", 2)],
)
def test_an_opponent_plays_the_other_seats(opponent, rules, player):
    batch = Batch(1, rules, first_deal=5, opponent=opponent, player=player)
    step, actions = batch.reset(), []
    while not step.finished[0]:
        assert step.players[0] == player
        actions += batch.choose("greedy").tolist()
        step = batch.step(actions[-1:])
    game, own, others = Game(5, rules), iter(actions), create_engine(opponent)
    while not game.is_over:
        game.play(next(own) if game.position.turn == player + 1 else others.choose(game.position))
    assert (next(own, None), step.deals[0], step.players[0]) == (None, 6, player)
    assert step.rewards[0] == pytest.approx(final_rewards(game.winners, game.rules))


def test_an_opponent_that_breaks_the_rules_is_refused():
    class Cheat:
        def choose(self, position):
            return "KH-F"

    with pytest.raises(IllegalMoveError, match="the engine played KH-F"):
        Batch(8, opponent=Cheat)


@pytest.mark.parametrize("rules", ["standard", "players=3"])
def test_the_net_values_a_batch_as_it_does_each_position(rules):
    batch = Batch(5, rules)
    for _ in range(60):
        batch.step(batch.choose("book"))
    positions = [batch.position(game) for game in range(5)]
    each = [[estimate(position, seat).win for seat in batch.rules.seats] for position in positions]
    assert batch.evaluate() == pytest.approx(np.array(each), abs=1e-5)
    assert np.array_equal(evaluate(positions), batch.evaluate())
    assert batch.choose("level5").tolist() == [create_engine("level5").choose(each) for each in positions]


@pytest.mark.parametrize("rules", ["standard", "turned=plays", "mode=race", "mode=one-deck"])
def test_within_the_sensible_mask_nobody_can_stall(rules):
    batch, random, shifts = Batch(16, rules, sensible=True), np.random.default_rng(0), np.zeros((16, 2), int)
    step, seen = batch.reset(), 0
    for _ in range(250):
        actions = []
        for game, mask in enumerate(step.masks):
            position, offered = batch.position(game), np.flatnonzero(mask).tolist()
            firsts = {plan[0] for plan in position.plans()}
            assert {plan[0] for plan in position.plans() if len(plan) == 1} <= set(offered) <= firsts
            assert sensible_actions(position) == sorted(firsts)
            idle = [move for move in offered if move < 416 and not position.makes_progress(move)]
            actions.append(random.choice(idle or offered))
            mover = game, position.turn - 1
            shifts[mover] = shifts[mover] + 1 if idle else 0
        seen, step = max(seen, shifts.max()), batch.step(actions)
    clearing_is_a_plan = rules in ("turned=plays", "mode=one-deck")
    assert 1 <= seen <= (7 if clearing_is_a_plan else 1)


def test_each_game_starts_from_its_position_again_and_again_on_new_cards():
    starts = [Game(deal, "draw=3").position for deal in (13, 14)]
    batch, restarts = Batch(6, starts=starts), 0
    assert [batch.position(game) for game in range(6)] == starts * 3
    for _ in range(30):
        batch.step(batch.choose("greedy"))
    assert len({batch.position(game) for game in range(6)}) == 6
    for _ in range(400):
        for game in np.flatnonzero(batch.step(batch.choose("greedy")).finished):
            restarts += 1
            assert batch.position(game) == starts[game % 2]
    assert restarts >= 6


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"starts": []}, "at least one"),
        ({"starts": [Game(13).position.after("end")]}, "no move"),
        ({"starts": [Game(13).position], "rules": "draw=3"}, "other rules"),
        (
            {"starts": [Game(13).position], "opponent": "book", "player": 2 - Game(13).position.turn},
            "to move",
        ),
    ],
)
def test_starts_that_cannot_be_played_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Batch(2, **settings)
