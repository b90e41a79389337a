import json
from pathlib import Path

import pytest
from sampling import SOME_RULES, played_game

from dsai.errors import InputError
from dsai.game.record import Record, parse_records, read_records
from dsai.game.referee import MAX_REPLAY_MOVES, Game

# Written by the first release. Never change this file: every later release must open it.
FROZEN = Path(__file__).parent / "records-format-1.jsonl"
DEALT, RESIGNED, RACE, REAL = map(json.loads, FROZEN.read_text().splitlines())
MISSING = object()


def test_the_records_of_the_first_release_open_and_are_written_the_same():
    records = read_records(FROZEN)
    assert [Game.replay(record).ending for record in records] == [
        "unfinished",
        "resigned",
        "blocked",
        "unfinished",
    ]
    assert [record.to_json() for record in records] == FROZEN.read_text().splitlines()


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_a_whole_game_goes_to_text_and_back(rules):
    game = played_game(6, rules)
    record = game.record([f"Zoë\n{seat}" for seat in rules.seats])
    assert "\n" not in record.to_json()
    assert Record.parse(record.to_json()) == record
    assert Game.replay(record).record(record.players) == record


def test_added_keys_are_kept():
    assert Record.from_dict(DEALT | {"event": {"round": 3}}).to_dict() == DEALT | {"event": {"round": 3}}


@pytest.mark.parametrize(("winners", "losers"), [([3], {1, 2}), ([1, 2], {3})])
def test_who_resigned_is_worked_out_where_another_program_does_not_say(winners, losers):
    without = {key: value for key, value in RESIGNED.items() if key != "loser"}
    assert Game.replay(Record.from_dict(without | {"winners": winners})).loser in losers


@pytest.mark.parametrize("players", ["ab", ["a"], [1, 2], ["a", None]], ids=str)
def test_no_record_is_made_with_players_that_could_not_be_read_back(players):
    with pytest.raises(InputError, match="the names of 2 players"):
        Game(1).record(players)


@pytest.mark.parametrize(
    "text",
    [
        f"\n{json.dumps(DEALT)}\n\n{json.dumps(RACE)}",
        json.dumps(DEALT, indent=2) + json.dumps(RACE, indent="\t"),
        f"```json\n{json.dumps(DEALT | {'deal': 1.0, 'scores': [1.0, 0.0]})}\n{json.dumps(RACE)}\n```\n",
        "\ufeff" + json.dumps([DEALT, RACE], indent=1, sort_keys=True),
    ],
)
def test_records_may_be_laid_out_in_any_way(text):
    assert parse_records(text) == [Record.from_dict(DEALT), Record.from_dict(RACE)]


@pytest.mark.parametrize(
    ("record", "change", "cause"),
    [
        (DEALT, {"format": 2}, "format 2.*upgrade"),
        (DEALT, {"format": MISSING}, 'with a "format"'),
        (DEALT, {"moves": MISSING}, '"moves" is missing'),
        (DEALT, {"rules": "draw=2"}, "rules: draw cannot be"),
        (DEALT, {"rules": None}, "rules must be text"),
        (DEALT, {"deal": 2**53}, "deal must be a whole number from 0 to"),
        (DEALT, {"deal": "1"}, "deal must be a whole number.*the text"),
        (DEALT, {"deal": None}, '"start" is missing'),
        (DEALT, {"deal": 2}, "move 1 of the record, 6S-1: "),
        (DEALT, {"players": ["a"]}, "players: expected 2 items"),
        (DEALT, {"players": "ab"}, "players must be a list"),
        (DEALT, {"moves": ["end", "7X-1"]}, "moves: item 2: '7X-1' is not a move"),
        (DEALT, {"moves": [["end"]]}, "moves: item 1 must be text"),
        (DEALT, {"moves": [416]}, "moves: item 1 must be text"),
        (DEALT, {"moves": ["6S-1", "end"]}, "move 2 of the record, end: aces go up"),
        (DEALT, {"moves": ["end"] * (MAX_REPLAY_MOVES + 1)}, "too long"),
        (DEALT, {"scores": [9, 9]}, r'"scores": \[9, 9\], but its moves lead to'),
        (DEALT, {"scores": [True, 0]}, "scores: item 1"),
        (DEALT, {"winners": [1]}, r'"winners": \[1\], but'),
        (DEALT, {"winners": [3]}, "winners: there is no seat"),
        (DEALT, {"ending": "blocked"}, '"ending": blocked, but its moves lead to unfinished'),
        (DEALT, {"ending": ["out"]}, "ending must be one of"),
        (DEALT, {"loser": 1}, '"loser"'),
        (DEALT, {"times": [1]}, "only the record of a race"),
        (DEALT, {"turned": ["AH"]}, 'has no "start" or "turned"'),
        (RESIGNED, {"winners": [1, 2, 3]}, '"winners"'),
        (RACE, {"seats": MISSING}, '"seats" is missing'),
        (RACE, {"times": [1]}, "times: expected 4 items"),
        (RACE, {"times": [1, 2, 1.5, 3]}, "move 3 .* cannot follow"),
        (RACE, {"times": [1, 2, 3, 500]}, "move 4 .*120 seconds"),
        (RACE, {"times": [1, 2, 3, float("inf")]}, "times: item 4"),
        (REAL, {"start": "columns"}, '"start": '),
        (REAL, {"rules": "draw=3"}, 'its "start" has standard'),
        (REAL, {"turned": []}, "does not name the card"),
        (REAL, {"turned": ["7D"]}, "move 1 .*seen already"),
        (REAL, {"turned": [*REAL["turned"], "KS"]}, "no move is left"),
    ],
)
def test_a_malformed_or_impossible_record_is_refused_with_its_cause(record, change, cause):
    data = {key: value for key, value in (record | change).items() if value is not MISSING}
    with pytest.raises(InputError, match=cause):
        Game.replay(Record.from_dict(data))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no game record"),
        ("rules standard", "line 1, column 1"),
        (json.dumps(DEALT) + "\n" + json.dumps(DEALT)[:50], "line 2"),
        (json.dumps(DEALT) + "\n\n7", r"game 2 \(line 3\): .* JSON object"),
        ("[" * 100_000, "too deep"),
        ("9" * 5000, "too long"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, text, cause):
    (tmp_path / "games.jsonl").write_text(text)
    with pytest.raises(InputError, match=f"games.jsonl.*{cause}"):
        read_records(tmp_path / "games.jsonl")
