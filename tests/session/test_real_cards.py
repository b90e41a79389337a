"""Following real cards: whole turns on a line, and slips put right."""

import pytest

from dsai.errors import InputError
from dsai.game.cards import END, Card
from dsai.game.reading import read_known_cards
from dsai.game.referee import Game, quick_record
from dsai.game.rules import Rules
from dsai.session import saved
from dsai.session.entries import deal
from dsai.session.frames import shown_by
from dsai.session.real import RealSession
from dsai.session.seats import Seat
from dsai.session.session import LOCAL, Header
from dsai.session.typed_turn import ClashError, read_turn

FIRST = "2h 9c 8d ks 5s 5d jc 3c 4c 6c 7c 10c qc kc"


def following(start):
    return RealSession(Game.at_table(start), Header([Seat()] * start.rules.players, secret=False))


def opened(*lines, rules="standard", cards=FIRST):
    session = following(deal(Rules.parse(rules), read_known_cards(cards)))
    for line in lines:
        enter(session, line)
    return session


def enter(session, line):
    session.enter(LOCAL, read_turn(session.game, session.game.position.turn, line))


def written(session):
    return " ".join(str(entry.value) for entry in session.entries()[len(session.first) :])


def briefest_turns(game):
    """Each turn as someone in a hurry types it."""
    words = []
    for step, after in zip(
        game.history, [*(s.position for s in game.history[1:]), game.position], strict=True
    ):
        cards = [str(card) for card in shown_by(step)]
        if step.move != END:
            places = [move for move in step.position.legal_moves() if move.card == step.move.card]
            words += [str(step.move) if len(places) > 1 or step.move.goes_up else str(step.move.card), *cards]
        else:
            words += cards or ["e"]
        if after.turn != step.seat or after is game.position:
            yield " ".join(words)
            words = []


@pytest.mark.parametrize(
    "rules", ["standard", "turned=plays", "start=cut,draw=3,passes=3", "players=3,start=3", "mode=one-deck"]
)
def test_a_whole_game_turn_by_turn(rules):
    players = ["greedy"] * Rules.parse(rules).players
    game = Game.replay(quick_record(4, rules, players, players))
    session = following(game.start)
    assert len(session.first) >= 7
    for line in briefest_turns(game):
        enter(session, line)
    assert (session.game.position, session.game.moves) == (game.position, game.moves)


@pytest.mark.parametrize(
    ("line", "entries"),
    [
        ("8d 4s e 5h", "8D-2 4S end 5H"),
        ("8d 9c 4s, 5h", "8D-2 4S end 5H"),
        ("8♦ 2 4 s end five of hearts", "8D-2 4S end 5H"),
        ("eight of diamonds onto the nine of clubs", "8D-2"),
        ("8d 4s 4s", "8D-2 4S 4S-6"),
        ("5h", "end 5H"),
        ("e", "end"),
    ],
)
def test_what_a_line_means(line, entries):
    assert written(opened(line)) == entries


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("8d 3", "in column 3 already"),
        ("8d 4s xx", "'xx' is not a move"),
        ("8d e", "'e' is not a card"),
        ("5h 6h", "the turn is over before '6h'"),
        ("8d 8d", "seen already"),
        ("9c", "nowhere to go.*seen already"),
        ("8d " * 999, "at most 600"),
    ],
)
def test_a_line_that_does_not_fit_changes_nothing(line, cause):
    session = opened()
    with pytest.raises(InputError, match=cause):
        enter(session, line)
    assert session.game.history == []


def test_a_line_with_two_meanings_is_asked_about():
    cards = "3h 2h 8d ks 5s 5d jc ah 4c 6c 7c 10c qc kc"
    with pytest.raises(InputError, match="could be '2H-F 9D' or '2H-F AH end 9D'"):
        opened("ah 9s", "2h ah 9d", cards=cards, rules="aces=free")


def test_a_card_that_could_be_the_place_or_the_next_move_is_asked_about():
    with pytest.raises(InputError, match="could be '6S-2 end 9D' or '6S-2 7H-3 9D'"):
        opened("6s 7h 9d", cards="6s 7h 8c ks 5s 5d jc " + FIRST[21:], rules="start=1")


def second_pass(slip=None):
    """Both players turn their whole stocks. The first card that player 1 turns is the 9♥, or the slip."""
    session = opened(rules="aces=free")
    rows = [
        [c for c in map(str, session.game.position.unseen(seat)) if c not in ("9H", "8C")] for seat in (1, 2)
    ]
    for ours, theirs in zip([slip or "9H", *rows[0][:23]], rows[1], strict=False):
        enter(session, f"e {ours}")
        enter(session, f"e {theirs}")
    return session


def test_on_the_second_pass_the_named_card_is_checked():
    assert written(second_pass()).count("end") == 48
    for line in "9h", "e 9h", "e":
        enter(session := second_pass(), line)
        assert len(session.game.history) == 49 and session.game.position.turn == 2
    for line in "9h", "e 9h":
        with pytest.raises(ClashError, match="the stock shows the 8♣ next, not the 9♥") as clash:
            enter(second_pass("8C"), line)
        assert clash.value.card == Card("8C")


def test_an_early_slip_is_corrected_and_the_correction_can_be_undone():
    session, right = second_pass("8C"), second_pass()
    before = written(session)
    session.correct(LOCAL, session.seen(1)[Card("8C")], "9h")
    assert session.game.position == right.game.position and not session.waiting
    session.undo(LOCAL)
    assert written(session) == before


def test_entries_that_no_longer_fit_wait_even_through_a_save():
    session = opened("8d 4s 4s 7h 5h", "9d")
    session.correct(LOCAL, 15, "4h")
    session = saved.resume(*saved.read(saved.write(saved.Saved(session.record(), session.header))))
    assert (session.fitted, len(session.waiting)) == (16, 6) and "4♠" in session.misfit
    assert "4H-5" in [str(choice.value) for choice in session.choices(16)]
    with pytest.raises(InputError, match="put right first"):
        session.correct(LOCAL, 17, "2s")
    session.correct(LOCAL, 16, "4h")
    assert written(session) == "8D-2 4H 4H-5 7H end 5H end 9D" and not session.waiting


def test_a_forgotten_move_goes_in_before_the_misfit():
    session = opened("8d 4s 5h", "9d")
    session.correct(LOCAL, 15, None)
    assert session.waiting
    enter(session, "4h")
    assert written(session) == "8D-2 4H end 5H end 9D" and not session.waiting


def test_a_correction_that_cannot_be_changes_nothing():
    session = opened("8d 4s 5h")
    session.resign(LOCAL, 1)
    for index, value in (15, "2h"), (14, "9c 1"), (3, None), (99, "2s"), (-1, "2s"), (15, "x"):
        with pytest.raises(InputError):
            session.correct(LOCAL, index, value)
    session.correct(LOCAL, 17, "6h")
    assert (written(session), session.game.ending) == ("8D-2 4S end 6H", "resigned")


def test_a_first_card_is_corrected_or_swapped_and_the_starter_stays():
    session = opened("8d 4s 5h")
    session.correct(LOCAL, 0, "qh")
    session.correct(LOCAL, 3, "5s")
    assert " ".join(str(entry.value) for entry in session.first[:7]) == "QH 9C 8D 5S KS 5D JC"
    assert (session.game.start.turn, session.waiting) == (1, [])
    fresh = opened()
    fresh.correct(LOCAL, 0, "qh")
    assert fresh.game.start.turn == 2
