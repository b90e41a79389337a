"""Pairs that start from the positions of a book."""

import json
import sys
from itertools import islice

import pytest
from arena_helpers import HERE, games_in

from dsai import Game, InputError, Position, Rules, read_records, run_match, run_tournament
from dsai.arena.plan.openings import LATE, OPEN, late_positions, read_openings
from dsai.arena.runner import read_results
from dsai.engines.estimates import estimate


def positions(count, rules="standard"):
    return list(islice(late_positions(Rules.parse(rules), 16, 1), count))


def book(folder, chosen, name="book.txt"):
    (folder / name).write_text("".join(f"{position}\n" for position in chosen))
    return folder / name


@pytest.mark.parametrize(
    "rules", ["standard", "turned=plays", "mode=race", "mode=one-deck", "players=3,draw=3"]
)
def test_a_pair_has_one_position_and_the_same_hidden_cards(rules, tmp_path):
    chosen, seats = positions(3, rules), Rules.parse(rules).players
    settings = {"rules": rules, "openings": book(tmp_path, chosen), "seed": 1, "out": tmp_path / "run"}
    results = run_match("greedy", "greedy", pairs=6, luck=True, **settings)
    records = read_records(tmp_path / "run/games.jsonl")
    assert [Game.replay(record).start for record in records] == [
        chosen[r.extra["opening"] - 1] for r in records
    ]
    assert sorted(record.extra["opening"] for record in records[: 3 * seats : seats]) == [1, 2, 3]
    played = [(record.start, record.turned, record.moves) for record in records]
    assert all(played[seat::seats] == played[::seats] for seat in range(seats))
    assert len(set(played)) > 3  # a position that comes again has other cards
    assert results.score == pytest.approx(1 / seats) and any(record.extra["luck"][0] for record in records)
    assert read_results(tmp_path / "run").to_dict()["matches"] == results.to_dict()["matches"]


def test_a_folder_resumes_with_its_book_and_no_other(tmp_path, run_dsai):
    chosen = positions(4)
    command = ["match", "book", "greedy", "--seed=1", "--jobs=1", "--openings"]
    run_dsai(*command, book(tmp_path, chosen), "--pairs=5", "--out", tmp_path / "whole")
    run_dsai(*command, tmp_path / "book.txt", "--pairs=2", "--out", run := tmp_path / "run")
    assert (
        "its openings were those of 'book.txt'"
        in run_dsai(*command, book(tmp_path, chosen[1:]), "--out", run).err
    )
    assert "holds another event" in run_dsai(*command[:-1], "--out", run).err
    assert run_dsai(*command, book(tmp_path, chosen, "moved"), "--pairs=5", "--out", run).code == 0
    assert games_in(run) == games_in(tmp_path / "whole")
    (tmp_path / "moved").unlink()
    assert "openings from moved" in run_dsai("report", run).out


def test_a_book_lies_beside_its_event_file(tmp_path):
    book(tmp_path, positions(1))
    (tmp_path / "e.toml").write_text('openings = "book.txt"\nengines = ["greedy", "book", "random"]')
    assert run_tournament(tmp_path / "e.toml", pairs=1).to_dict()["event"]["openings"] == "book.txt"


def test_a_tuning_starts_from_the_book(tmp_path, run_dsai, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    command = ["tune", f"py:{HERE / 'released/mine.py'}:Mine", "--pairs=16", "--jobs=1", "--out", tmp_path]
    assert run_dsai(*command, "--openings", book(tmp_path, positions(2))).code == 0
    assert json.loads((tmp_path / "tuning.json").read_text())["book"]["size"] == 2


def test_positions_may_be_laid_out_in_any_way(tmp_path):
    one, two, three = chosen = positions(3)
    text = f"```\n# mine\n\n{one.text()}\n{two.text().upper()}\n  {three} # good\n;;;\n{one.text()[15:]}\n```"
    (tmp_path / "book").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    _, openings = read_openings(tmp_path / "book", Rules())
    assert [(each.line, each.position) for each in openings] == [
        (line, str(position)) for line, position in zip((4, 18, 32, 34), [*chosen, one], strict=True)
    ]


def test_a_position_that_cannot_be_played_is_refused_with_its_line(tmp_path):
    game, good = Game(1), Game(2).position
    while not game.is_over:
        game.play(game.position.legal_moves()[-1])
    for bad, message in [
        (game.position, "line 2: the game is over"),
        (
            Game(1, "draw=3").position,
            "line 2: this position has the rules draw=3, but the event has standard",
        ),
        (good.text().replace("idle 0", "idle x"), "line 4: "),
        (str(good).replace("idle 0", "idle x"), "line 2: "),
    ]:
        with pytest.raises(InputError, match=message):
            run_match("book", "greedy", openings=book(tmp_path, [good, bad]), out=tmp_path / "run")
    with pytest.raises(InputError, match="no position in"):
        run_match("book", "greedy", openings=book(tmp_path, ["# none yet"]))
    assert not (tmp_path / "run").exists()


def test_the_command_makes_open_late_positions(run_dsai):
    _, *lines = run_dsai("openings", "--count=5", "--unseen=12").out.splitlines()
    assert len(set(lines)) == 5
    for position in map(Position.parse, lines):
        assert len(position.unseen(1) + position.unseen(2)) == 12
        assert 1 - OPEN <= estimate(position, 1).win <= OPEN


def test_the_shipped_book_has_a_thousand_late_positions():
    _, openings = read_openings(LATE, Rules())
    assert len({each.position for each in openings}) == 1000
