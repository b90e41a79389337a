"""Games, positions and perft counts from an independent implementation."""

import json
from pathlib import Path

import pytest

from dsai.game.perft import perft
from dsai.game.position import Position
from dsai.game.record import read_records
from dsai.game.referee import Game, quick_record

FOLDER = Path(__file__).parent / "conformance"
GAMES = read_records(FOLDER / "games.jsonl") + read_records(FOLDER / "house-rules.jsonl")
PERFTS = [json.loads(line) for line in (FOLDER / "perft.jsonl").read_text().splitlines()]


def name_of(record):
    return f"{record.rules}-{record.deal}-{record.players[0]}"


@pytest.mark.parametrize("record", GAMES, ids=name_of)
def test_game(record):
    game = Game.replay(record)
    positions = [step.position for step in game.history]
    assert [len(position.legal_moves()) for position in positions] == record.extra["legal_counts"]
    for index, expected in record.extra["positions"].items():
        position = positions[int(index)]
        assert str(position) == expected["text"]
        assert Position.parse(expected["text"]) == position
        assert sorted(map(str, position.legal_moves())) == sorted(expected["legal"])
    assert (game.position.scores, game.winners, game.ending) == (record.scores, record.winners, record.ending)


@pytest.mark.parametrize("record", [game for game in GAMES if set(game.players) == {"greedy"}], ids=name_of)
def test_greedy_game_in_the_core(record):
    written = {key: value for key, value in record.to_dict().items() if key not in record.extra}
    assert quick_record(record.deal, record.rules, record.players, record.players).to_dict() == written


@pytest.mark.parametrize("case", PERFTS, ids=lambda case: f"{case['rules']}-{case['deal']}")
def test_perft(case):
    game = Game(case["deal"], case["rules"])
    for move in case["moves"]:
        game.play(move)
    assert [perft(game, depth) for depth in range(len(case["counts"]) + 1)] == [1, *case["counts"]]
