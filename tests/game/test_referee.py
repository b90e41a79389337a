import copy
import pickle
from functools import reduce

import numpy as np
import pytest
from sampling import SOME_RULES, played_game

from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import Card
from dsai.game.deals import MAX_DEAL
from dsai.game.opening import Opening
from dsai.game.options import chosen, form
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.game.referee import Game, quick_record
from dsai.game.rules import Rules

# Player 1 can hand the QH from one black king to the other for ever.
TO_AND_FRO = (
    "foundations KC QC KD QD KH JH KS QS;"
    "player 1; columns KC QH / KS / KH / - / - / - / -; waste -; stock -;"
    "player 2; columns KD / - / - / - / - / - / -; waste -; stock -"
)


def shuffle(game, moves, **who):
    for _ in range(moves):
        game.play("QH-2" if len(game.position.layout(1).columns[0].cards) == 2 else "QH-1", **who)


def cards(text):
    return [Card(name) for name in text.split()]


def test_the_201st_move_without_progress_forfeits():
    game = Game.at_table(Position.parse(TO_AND_FRO))
    shuffle(game, 200)
    game.play("end")
    game.play("end")
    shuffle(game, 200)
    assert not game.is_over
    shuffle(game, 1)
    assert (game.ending, game.loser, game.winners) == ("forfeit", 1, (2,))
    assert Game.replay(game.record()).ending == "forfeit"
    game.undo()
    assert not game.is_over
    shuffle(game, 1)
    assert game.ending == "forfeit"


def test_in_a_race_another_players_end_does_not_excuse_stalling():
    game = Game.at_table(Position.parse("rules mode=race;" + TO_AND_FRO))
    shuffle(game, 200, seat=1)
    game.play("end", seat=2)
    shuffle(game, 1, seat=1)
    assert (game.ending, game.loser) == ("forfeit", 1)


def test_a_race_is_blocked_after_120_seconds_without_progress():
    game = Game(1, "mode=race")
    game.play("AS-F", seat=2, time=10)
    game.play("7D-7", seat=1, time=129)  # no progress
    game.pass_time(129.9)
    assert not game.is_over
    with pytest.raises(IllegalMoveError, match="120 seconds"):
        game.play("4D-3", seat=1, time=130.5)
    assert (game.ending, game.winners, len(game.moves)) == ("blocked", (2,), 2)
    assert Game.replay(game.record()).record() == game.record()


def test_a_refused_move_changes_nothing():
    game = Game(1, "mode=race")
    game.play("end", seat=1, time=5)
    before = game.record(), game.position
    for move, seat, time in [
        ("KH-F", 1, 6),
        ("end", 1, 4),
        ("end", 3, 6),
        ("end", 1, float("nan")),
        (7, 1, 6),
    ]:
        with pytest.raises(InputError):
            game.play(move, seat, time)
    assert (game.record(), game.position) == before
    with pytest.raises(IllegalMoveError, match="player 1's turn"):
        Game(1).play("end", seat=2)


def test_after_a_resignation_the_leaders_among_the_rest_win():
    game = played_game(1, "players=3", moves=60)
    scores = game.position.scores
    assert len(set(scores)) == 3
    first, second, _ = sorted((1, 2, 3), key=lambda seat: -scores[seat - 1])
    game.resign(first)
    assert (game.ending, game.winners) == ("resigned", (second,))
    with pytest.raises(IllegalMoveError, match="over"):
        game.play(game.position.legal_moves()[0])
    with pytest.raises(IllegalMoveError, match="over"):
        game.resign(second)
    level = Game(1, "players=4")
    level.forfeit(2)
    assert level.winners == (1, 3, 4)


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_undo_goes_all_the_way_back_and_the_same_cards_come_again(rules):
    game = played_game(3, rules, moves=120)
    record = game.record()
    steps = [game.undo() for _ in record.moves]
    assert game.position == Game(3, rules).position
    with pytest.raises(InputError, match="no move"):
        game.undo()
    for step in reversed(steps):
        assert game.play(step.move, step.seat, step.time) == step
    assert game.record() == record


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_a_real_table_follows_a_dealt_game_and_its_record_replays(rules):
    dealt = played_game(4, rules, moves=120)
    game = Game.at_table(dealt.start)
    for step in dealt.history:
        game.play(step.move, step.seat, step.time)
        for card in step.turned:
            game.reveal(card)
    assert Game.replay(game.record()).history == game.history == dealt.history


def test_on_a_real_table_play_waits_for_the_card():
    game = Game.at_table(Game(1).position)
    game.play("end")
    with pytest.raises(IllegalMoveError, match="named first"):
        game.play("end")
    with pytest.raises(InputError, match="seen already"):
        game.reveal("7d")
    resumed = Game.replay(game.record())
    resumed.reveal("10♥")
    assert resumed.record().turned == (Card("TH"),)


@pytest.mark.parametrize(
    "deal", [-1, MAX_DEAL + 1, 10**5000, 1.0, "7", True], ids=lambda deal: type(deal).__name__
)
def test_a_bad_deal_number_is_refused(deal):
    with pytest.raises(InputError, match="deal"):
        Game(deal)


@pytest.mark.parametrize("rules", [rules for rules in SOME_RULES if rules.mode != "race"], ids=str)
def test_a_quick_record_is_one_that_the_referee_would_write(rules):
    policies = ["book", "greedy", "greedy", "book"][: rules.players]
    for deal in range(5):
        record = quick_record(deal, rules, policies, policies)
        assert Game.replay(record).record(policies) == record


def test_written_forms_and_numpy_integers_will_do():
    game = Game(np.uint64(1), "mode=race")
    game.play(np.int16(416), seat=np.int64(1), time=np.float64(2))
    game.resign(np.int64(2))
    assert Record.parse(game.record().to_json()) == game.record()
    assert Game(1).position.after("end").reveal("QC").layout(1).waste == (Card("QC"),)
    assert Game(1).position.makes_progress("6S-1") and not Game(1).position.makes_progress("7D-7")
    with pytest.raises(InputError, match="written as text"):
        Game(1, None)


def opened(rules, shown):
    return reduce(Opening.reveal, shown, Opening.start(Rules.parse(rules)))


def test_a_tie_on_all_seven_columns_or_the_whole_cut_goes_to_the_lower_seat():
    same, higher = cards("2C 3C 4C 5C 6C 7C 8C"), cards("2D 3D 4D 5D 6D 7D 9D")
    assert opened("players=3", [*higher, *same, *same]).turn == 2
    cut = [Card(rank + suit) for rank in "A23456789TJQ" for suit in "HHSS"]
    assert opened("start=cut", [*same, *same, *cut[:-1]]).seat == 2
    assert opened("start=cut", [*same, *same, *cut]).turn == 1


def test_an_opening_with_a_card_twice_is_refused():
    with pytest.raises(InputError, match="player 1 has the 3♣ twice"):
        opened("start=cut", cards("2C 3C 4C 5C 6C 7C 8C " * 2 + "3C"))


@pytest.mark.parametrize("rules", ["start=3", "start=1,mode=race", "turned=plays,mode=one-deck"])
def test_options_that_do_not_go_together_are_refused(rules):
    with pytest.raises(InputError, match=rules.split(",")[0]):
        Rules.parse(rules)


def test_the_form_offers_what_the_parser_takes():
    for option in form()["options"]:
        for value in option["values"]:
            given = {"players": value["players"], "mode": value["modes"][-1], option["name"]: value["value"]}
            rules = Rules.parse(",".join(f"{name}={text}" for name, text in given.items()))
            words = [each.words for each in chosen(rules).values()]
            assert (value["words"] in words) == (value["value"] != option["default"])
    assert all(str(Rules.parse(each["rules"])) == each["rules"] for each in form()["sets"])
    assert str(Rules.parse("turned=plays,aces=free,start=2")) == "start=2,aces=free,turned=plays"


def test_the_ends_that_are_left_do_block_the_game():
    for rules in ("aces=free", "aces=free,mode=race"):
        game = Game(1, rules)
        left, whole = game.position.blocking
        assert left == whole
        while not game.is_over:
            game.play("end")
        assert (len(game.moves), game.position.blocking) == (whole, (0, whole))


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_positions_and_games_pickle_and_copy(rules):
    game = played_game(5, rules)
    positions = [game.position]
    for step in game.history[::7]:
        positions += [step.position, step.position.after(step.move)]
        positions += [positions[-1].reveal(card) for card in step.turned[:1]]
    assert any(position.due for position in positions)
    for position in positions:
        twin = pickle.loads(pickle.dumps(position))
        assert (twin, twin.due, twin.winners) == (position, position.due, position.winners)
        assert copy.deepcopy(position) is copy.copy(position) is position
    for twin in (pickle.loads(pickle.dumps(game)), copy.copy(game)):
        assert twin.record() == game.record()
        twin.undo()
    assert game.is_over
