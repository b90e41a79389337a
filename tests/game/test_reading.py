import re
from collections import Counter
from random import Random

import pytest

from dsai.errors import InputError, PositionError
from dsai.game.position import Position
from dsai.game.reading.table import MAX_POSITION_SIZE
from dsai.game.referee import Game
from dsai.game.sketch import Sketch

CLEAN = """rules standard
turn 2
idle 1
foundations 3C 2D 2H AH AS AS
player 1
played 2C AD AH AS
columns - / 9C / ??x2 5S 4D / ??x3 JC / ??x4 JH / ??x2 4H / ??x6 8S 7D 6S
waste QC 4S 6C 7C 5C KS
stock ??x16
player 2
played AC 3C 2D AH 2H AS
columns QD JC / ?? 5C 4H 3S / ?? 5H / ??x2 9D 8C 7H / ??x4 4D / ??x2 8H 7C / ??x3 TD
waste QH KH 6C
stock ??x17"""
RULES = [
    "standard",
    "players=3,draw=3",
    "players=4,start=cut,aces=free",
    "passes=2",
    "start=2,turned=plays",
    "mode=race",
    "players=3,mode=race",
    "mode=one-deck",
    "players=3,passes=3,mode=one-deck",
]


def without(text, *keywords):
    return "\n".join(line for line in text.splitlines() if line.split()[0] not in keywords)


def positions(rules, deal=1, every=15):
    game, random = Game(deal, rules), Random(deal)
    while not game.is_over:
        if len(game.moves) % every == 0:
            yield game.position
        plans = game.position.plans()
        game.play((plans[0] if random.random() < 0.9 else random.choice(plans))[0])
    yield game.position


def with_signs(text, signs):
    return re.sub(r"\b([2-9ATJQK])([CDHS])\b", lambda card: card[1] + signs["CDHS".index(card[2])], text)


@pytest.mark.parametrize("rules", RULES)
def test_the_written_form_reads_back(rules):
    for position in positions(rules):
        assert Position.parse(position.text()) == Position.parse(str(position)) == position


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.lower(),
        f"```text\n{CLEAN}\n```\n",
        f"~~~\n{CLEAN}\n~~~",
        "`" + CLEAN.replace("\n", "; ") + "`",
        without(CLEAN, "stock").replace("QH KH 6C", "- QH KH 6C."),
        without(CLEAN, "stock").replace("QH KH 6C", "QH - KH - 6C  # 6C is on top"),
        without(CLEAN, "stock").replace("QH KH 6C", "| QH | KH | 6C |"),
        CLEAN.upper(),
        CLEAN.replace("TD", "10d").replace("AH", "1h").replace("7H", "h7"),
        with_signs(CLEAN, "♣♦♥♠"),
        with_signs(CLEAN, "♧♢♡♤"),
        with_signs(CLEAN, [sign + "\ufe0f" for sign in "♣♦♥♠"]),
        with_signs(CLEAN, [" " + sign for sign in "♣♦♥♠"]),
        CLEAN.replace("QH KH", "\U0001f0bd\U0001f0be").replace("8S 7D", "8♠7♦"),
        CLEAN.replace("TD", "10 d").replace("QH KH", "♥ Q ♥ K").replace("9C", "Nine of Clubs"),
        CLEAN.replace("??x3", "######").replace("??x2", "????"),
        "#### Sunday ####\n" + CLEAN.replace("player 2", "Player 2 (Ann):  ### ahead"),
        CLEAN.replace(" / ", "|"),
        CLEAN.replace(" / ", ", "),
        re.sub("columns (.*)", r"columns | \1 |", CLEAN.replace("/", "|")),
        re.sub(r"([CDHS]) (?=\w)", r"\1, ", CLEAN),
        re.sub(r"(?m)^(\w+) ", r"\1: ", CLEAN),
        CLEAN.replace("player 1", "Player1:").replace("turn 2", "turn = player 2"),
        "\ufeff\n\n" + CLEAN.replace("\n", " \r\n\r\n\t"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("-", "–").replace("x", "×"),
        CLEAN.replace("??", "##"),
        CLEAN.replace("??x2", "?? ??").replace("??x16", "16"),
        "# Sunday; she is ahead\n" + CLEAN.replace("idle 1", "idle 1  # one end so far"),
        "# a comment; " + CLEAN.replace("\n", "; ") + ";",
        without(CLEAN, "rules", "stock"),
        without(CLEAN, "foundations"),
        CLEAN.replace("played 2C AD AH AS", "score 4"),
        without(CLEAN, "stock").replace("played 2C AD AH AS\n", ""),
    ],
    ids=lambda _: "",
)
def test_each_way_of_typing_gives_the_same_position(typed):
    assert Position.parse(typed).text() == CLEAN


def test_rule_options_may_be_parted_by_spaces():
    position = Position.parse(CLEAN.replace("standard", "Aces = free  draw=3"))
    assert str(position.rules) == "draw=3,aces=free"


def test_turn_and_idle_have_defaults():
    position = Position.parse(without(CLEAN, "turn", "idle"))
    assert (position.turn, position.idle) == (1, (0,))


def test_a_forgotten_card_stays_unknown():
    position = Position.parse(CLEAN.replace("QC 4S", "QC ??"))
    assert position.layout(1).waste[1] is None
    assert "4S" in map(str, position.unseen(1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("QH KH", "7H KH", "line 13: player 2 has the 7♥ twice: column 4 and the waste"),
        ("QH KH", "KH KH", "line 13: player 2 has the K♥ twice in the waste"),
        ("QH KH", "QX KH", "line 13: 'QX'"),
        ("QH KH", "\U0001f0bc KH", "line 13: .*knight"),
        ("??x3 TD", "??? TD", r"line 12: '\?\?\?' is unclear"),
        ("QH KH", "Q KH", "line 13: 'Q' is not a card"),
        ("player 2", "player 2 score 6", "line 10: expected a player's number and nothing more"),
        ("rules standard", '{"format": 1}', "looks like a game record"),
        ("KH 6C", "KH ??", "line 13: the top of a waste"),
        ("9D 8C 7H", "9D 8H 7H", "line 12: the 8♥ cannot lie on the 9♦ in column 4"),
        ("??x4 4D", "4D ??x4", "line 12: column 5 has a face-down card on a face-up one"),
        ("??x4 4D", "??x5", "line 12: the last card of column 5 must be face up"),
        ("??x4 JH", "??x6 JH", "line 7: column 5 has 6 face down, but is dealt only 4"),
        ("- / 9C", "9C", "line 7: expected 7 columns, not 6"),
        ("??x17", "??x16", "line 14: player 2 has 51 cards, not 52"),
        ("??x17", "30", "line 14: player 2 has 33 cards in the stock and waste"),
        ("3C 2D 2H", "4C 2D 2H", "line 4: the foundations hold the 4♣, but player 1 does not list it"),
        ("3C 2D 2H", "3C 2D 2H 2H", "line 4: 3 piles of ♥"),
        ("3C 2D 2H", "2C 2D 2H", "line 11: player 2 played the 3♣, but the foundations hold no such"),
        ("played 2C AD AH AS", "played 2C AD AH AS\nscore 5", "line 7: player 1 played 4 cards"),
        ("turn 2", "turn 3", "line 2: the turn must be 1 to 2"),
        ("idle 1", "idle -1", "line 3: expected a number"),
        ("idle 1", "turn 1", "line 3: the table already has a 'turn' line, at line 2"),
        ("idle 1", "offered", "line 3: a card is offered only under"),
        ("idle 1", "done", "line 3: only in a race"),
        ("idle 1", "waste 5H", "line 3: say whose"),
        ("standard", "draw=2", "line 1: draw cannot be '2'"),
        ("standard", "players=3", "line 14: the position ends without the lines of player 3"),
        ("player 2", "player 1", "line 10: player 1 is given twice"),
        ("player 2", "player 5", "line 10: there is no player 5"),
        ("waste QH", "wasted QH", "line 13: unknown keyword 'wasted': did you mean 'waste'"),
        ("waste QH KH 6C\n", "", "line 10: player 2 has no 'waste' line"),
        ("??x17", "??x17\npass 2", "line 15: the pass is counted only"),
    ],
)
def test_an_impossible_position_gets_the_line_and_the_cause(old, new, message):
    text = CLEAN.replace(old, new)
    for form in (text, text.replace("\n", "; ")):
        with pytest.raises(InputError, match=message):
            Sketch.parse(form)


@pytest.mark.parametrize(
    "waste",
    ["qh kh? 6c", "qh ?kh 6c", "qh k ♥? 6c", "qh kh?? 6c", "... 6c", "… 6c", "qh kh 6c ...", "qh - 6c",
     "-- 6c", "qh/kh 6c", "qh, , 6c", "qh # 6c", "qh to 6c", "6c on kh", "???? 6c", "? ?? 6c",
     "qh none 6c"],
)  # fmt: skip
def test_a_waste_that_could_be_two_is_refused(waste):
    with pytest.raises(PositionError) as refusal:
        Sketch.parse(without(CLEAN, "stock").replace("waste QH KH 6C", f"waste: {waste}"))
    assert (refusal.value.seat, refusal.value.keyword) == (2, "waste")


@pytest.mark.parametrize("stock", ["?", "??", ""])
def test_a_stock_that_may_not_have_been_counted_is_refused(stock):
    with pytest.raises(PositionError, match="give the number of cards"):
        Sketch.parse(without(CLEAN, "played").replace("??x17", stock))


@pytest.mark.parametrize(("old", "new", "column"), [("9D 8C", "9D 8X", 4), ("?? 5H", "?? QD", 3)])
def test_an_error_says_which_box_is_at_fault(old, new, column):
    with pytest.raises(PositionError) as refusal:
        Sketch.parse(CLEAN.replace(old, new))
    assert (refusal.value.seat, refusal.value.keyword, refusal.value.column) == (2, "columns", column)
    assert "line" not in refusal.value.cause


def test_a_position_past_the_limit_is_refused():
    with pytest.raises(InputError, match="at most 65,536"):
        Sketch.parse(CLEAN + " " * MAX_POSITION_SIZE)


def test_a_score_that_is_open_is_asked_for():
    with pytest.raises(InputError, match="line 5: the score of player 1 cannot be worked out"):
        Sketch.parse(without(CLEAN, "played", "stock"))


def test_open_ownership_gives_every_position_that_fits():
    text = without(CLEAN, "played")
    with pytest.raises(InputError, match="open whose cards"):
        Position.parse(text)
    samples = Sketch.parse(text).samples(100)
    assert len(set(samples)) == 15  # player 1 has two of A♣ 2♣ 3♣ A♦ 2♦ 2♥
    assert Position.parse(CLEAN) in samples


def test_with_one_deck_the_scores_are_enough():
    position = list(positions("mode=one-deck", every=1))[-1]
    assert min(position.scores) > 0
    text = without(position.text(), "played").replace("player 1", f"player 1; score {position.scores[0]}")
    assert without(Position.parse(text).text(), "played") == without(position.text(), "played")
    assert Position.parse(text).scores == position.scores


def test_samples_are_uniform_and_repeat():
    sketch = Sketch.parse(without(CLEAN, "played"))
    counts = Counter(sample.played(1) for seed in range(45) for sample in sketch.samples(10, seed))
    assert len(counts) == 15
    assert sum((count - 30) ** 2 / 30 for count in counts.values()) < 36  # chi-squared, p = 0.001
    assert sketch.samples(5) == sketch.samples(5)


@pytest.mark.parametrize("rules", RULES)
def test_samples_fit_what_was_typed(rules):
    for position in positions(rules, every=60):
        text = re.sub(
            r"player (\d)\nplayed .*",
            lambda line, position=position: f"player {line[1]}\nscore {position.scores[int(line[1]) - 1]}",
            position.text(),
        )
        for sample in Sketch.parse(text).samples(2):
            assert without(sample.text(), "played") == without(position.text(), "played")
            assert sample.scores == position.scores
