import pytest
from sampling import SOME_RULES, some_positions

from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import CARDS, MOVES, Card, Move
from dsai.game.position import Position
from dsai.game.reading import parse_card
from dsai.game.referee import Game
from dsai.game.refusals import why_illegal
from dsai.game.typed import parse_move
from dsai.game.words import describe_move

TEXT = """
foundations 2C AH
player 1
played AC 2C
columns KS / - / ??x2 8S / ??x3 8C 7D 6S / ??x4 2H / ??x5 TD / ??x6 4C
waste 9S 5D 7H
stock QH ??x18
player 2
played AH
columns JD / ?? 5C / ??x2 7S / ??x3 2D / ??x4 4D / ??x5 4H / ??x5 QS
waste -
"""
TABLE = Position.parse(TEXT)


@pytest.mark.parametrize(
    ("card", "ways"),
    [
        ("7H", ["7h", "h7", "7♥", "7♡", "7♥️", "7❤️", "♥7", "🂷", " 7 H ", "７Ｈ", "Seven of Hearts"]),
        ("TD", ["10d", "d10", "td", "10♢", "🃊"]),
        ("AC", ["1c", "c1", "ac", "🃑", "a♧"]),
        ("JS", ["🂫"]),
        ("QS", ["🂭", "q♤"]),
        ("KS", ["🂮"]),
    ],
)
def test_cards_as_people_type_them(card, ways):
    assert [parse_card(way) for way in ways] == [Card(card)] * len(ways)


@pytest.mark.parametrize("text", ["", "7", "h", "11h", "0h", "7x", "7h 8s", "🂠", "🃏", "\x1b[2J", "7h" * 999])
def test_what_is_no_card_is_refused(text):
    with pytest.raises(InputError, match="is not a card") as error:
        parse_card(text)
    assert str(error.value).isprintable()


def test_the_knight_is_refused():
    with pytest.raises(InputError, match="knight"):
        parse_card("🂼")


@pytest.mark.parametrize(
    ("move", "ways"),
    [
        (
            "7H-3",
            ["7h 3", "7h3", "7h 8s", "7h8s", "h7 s8", "7h", "7♥→3", "7h -> 3", "7h to column 3", "w", "🂷🂨"],
        ),
        ("2H-F", ["2h f", "2hf", "2h", "2h ah", "2h up", "two of hearts to the foundation"]),
        ("end", ["END", " e ", "end turn"]),
    ],
)
def test_moves_as_people_type_them(move, ways):
    assert [parse_move(TABLE, way) for way in ways] == [Move(move)] * len(ways)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("7h 6", "cannot go on the 10♦, which takes only a black 9"),
        ("7h 2", "only a king"),
        ("7h f", "no foundation shows the 6♥"),
        ("7h 8c", "8♣ is not the last card"),
        ("7d f", "while the 6♠ covers it"),
        ("7d 4", "in column 4 already"),
        ("ks 2", "a king with no card under it"),
        ("ks", "nowhere to go.*a king with no card under it"),
        ("td", "nowhere to go.*a free black jack"),
        ("5d 4", "buried in the waste"),
        ("qh 1", "in the stock"),
        ("2c f", "on a foundation already"),
        ("jd 2", "another player's"),
        ("9h 2", "not been turned up"),
        ("done", "only a race"),
    ],
)
def test_an_illegal_move_is_told_why(text, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        parse_move(TABLE, text)


@pytest.mark.parametrize(
    ("text", "cause"), [("7h 8", "no column '8'"), ("7h 34", "no column"), ("3 5", "not a move")]
)
def test_a_malformed_move_is_not_called_illegal(text, cause):
    with pytest.raises(InputError, match=cause) as error:
        parse_move(TABLE, text)
    assert not isinstance(error.value, IllegalMoveError)


def test_a_card_with_two_destinations_needs_one_named():
    with pytest.raises(InputError, match="say 7H-3 or 7H-7"):
        parse_move(Position.parse(TEXT.replace("8C 7D 6S", "9C 8D 7C").replace("4C", "8C")), "7h")


def test_the_rules_that_forbid_end_are_named():
    game = Game(1)
    game.play("6S-1")
    assert why_illegal(game.position, Move("end")) == "aces go up: the A♦ must go to a foundation first"
    assert "while you can make progress" in why_illegal(Game(1, "mode=one-deck").position, Move("end"))


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_every_illegal_move_has_a_reason_and_every_legal_one_a_description(rules):
    for position in some_positions(rules, every=90):
        legal = position.legal_moves()
        assert [move for move in MOVES if not why_illegal(position, move)] == legal
        assert len({describe_move(position, move) for move in legal}) == len(legal)
        for card in CARDS:
            moves = [move for move in legal if move.card == card]
            try:
                assert [parse_move(position, card.pretty)] == moves
            except InputError:
                assert len(moves) != 1


def test_moves_in_words():
    assert [describe_move(TABLE, move) for move in TABLE.legal_moves()] == [
        "2♥ from column 5 to a foundation",
        "7♦ with 1 card from column 4 onto the 8♠ in column 3",
        "7♥ from the waste onto the 8♠ in column 3",
        "end the turn",
    ]
