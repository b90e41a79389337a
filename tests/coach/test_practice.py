"""Puzzles, one's own mistakes and progress: in the library, through the routes and in the terminal."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from dsai.bench.puzzles import is_repeat
from dsai.coach.guide import TIPS, tip_puzzle
from dsai.coach.hints import hint
from dsai.coach.judge import rank
from dsai.coach.notebook import MINE
from dsai.coach.puzzles import Puzzle, mark, shipped
from dsai.coach.themes import THEMES
from dsai.engines.spec import create_engine
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.session.seats import Seat
from dsai.session.session import Header, Session
from dsai.store.disk import open_store
from dsai.web.api import answer
from dsai.web.host import Host

JUDGE = create_engine("best:nodes=300")
# The mover must take the one place on the 4♣ before the other 5♣ does.
MISSED = next(
    json.loads(line)["position"]
    for line in Path(__file__).with_name("lessons.jsonl").read_text("utf-8").splitlines()
    if '"place"' in line
)


def thrown_away():
    game = Game.at_table(Position.parse(MISSED))
    seat = game.position.turn
    game.play("end")
    game.resign(seat)
    return game, seat


@pytest.fixture
def post():
    def post(path, status=200, method="POST", **body):
        code, data = answer(post.host, method, path, json.dumps(body).encode() if method == "POST" else b"")
        assert code == status, data
        return json.loads(data)

    post.host = Host(open_store())
    return post


def test_every_shipped_puzzle_has_legal_answers_and_a_wrong_move():
    assert len({puzzle.id for puzzle in shipped()}) == len(shipped())
    for puzzle in shipped():
        legal = {str(move) for move in Position.parse(puzzle.position).legal_moves()}
        assert set() < set(puzzle.answers) < legal and puzzle.theme in THEMES and 0.06 <= puzzle.cost <= 1


def test_every_theme_and_difficulty_has_its_share_of_puzzles():
    assert min(sum(puzzle.theme == theme for puzzle in shipped()) for theme in THEMES) >= 25
    assert min(Counter(puzzle.difficulty for puzzle in shipped()).values()) >= 40


def test_the_hint_solves_the_puzzles():
    with create_engine("best") as judge:
        clear = [puzzle for puzzle in shipped() if puzzle.cost >= 0.15]  # beyond what a new net may change
        for puzzle in clear[:: len(clear) // 8]:
            assert str(rank(judge, [Position.parse(puzzle.position)])[0].move) in puzzle.answers


def test_no_puzzle_repeats_another():
    positions = [Position.parse(puzzle.position) for puzzle in shipped()]
    assert not any(is_repeat(position, positions[:index]) for index, position in enumerate(positions))


def test_a_puzzle_takes_a_move_that_the_hint_rates_the_same():
    position = Position.parse(MISSED)
    best = hint(position, JUDGE).moves[0].move
    assert mark(Puzzle(MISSED, ("end",), "hold", 0.1), best, JUDGE).is_right is True


def test_the_puzzles_command(run_dsai):
    found = json.loads(run_dsai("puzzles", "--count", 4, "--json").out)
    assert len({each["theme"] for each in found}) == 4
    assert all({"position", "answers", "theme", "cost"} <= set(each) for each in found)
    assert Position.parse(run_dsai("puzzles", "--count", 1, "--theme", "hold").out)
    assert "There are only" in run_dsai("puzzles", "--count", 10**6).err
    assert "did you mean 'hold'" in run_dsai("puzzles", "--theme", "hodl").err


def saved_in(store, game, seat):
    seats = [Seat() if number == seat else Seat.of("level2") for number in game.rules.seats]
    return store.games.add(Session(game, Header(seats, secret=False)))


def study(coaching, name):
    work = coaching.study(name, "best:nodes=300")
    work.advance()
    coaching.exchange(name, work)


def test_a_mistake_comes_back_until_it_is_put_right():
    coaching = (store := open_store()).coaching
    study(coaching, saved_in(store, *thrown_away()))
    own = coaching.notebook().next_puzzle()
    assert (own.position, own.answers, own.theme, coaching.waiting()) == (
        MISSED,
        ("5C-F",),
        "place",
        [],
    )
    assert mark(own, Move("end"), JUDGE).is_right is False
    coaching.attempt(own, is_right=False)
    between = []
    while (puzzle := coaching.notebook().next_puzzle()) != own:
        between.append(puzzle)
        coaching.attempt(puzzle, is_right=True)
    assert between == shipped()[:4]
    is_right, lesson, _ = mark(own, Move("5C-F"), JUDGE)
    assert is_right and "their 5♣" in lesson
    coaching.attempt(own, is_right)
    assert coaching.notebook().next_puzzle(MINE) is None and coaching.notebook().next_puzzle() == shipped()[4]


def test_a_game_studied_in_pieces_gives_the_same_figures():
    game, book = Game(3), create_engine("book")
    while len(game.history) < 50:
        game.play(book.choose(game.position))
    game.resign(1)
    store = open_store()
    study(store.coaching, saved_in(store, game, 1))
    name = saved_in(store, game, 1)
    while store.coaching.waiting():
        piece = store.coaching.study(name, "best:nodes=300")
        while piece.news < 3 and not piece.is_over:
            piece.advance(0)
        store.coaching.exchange(name, piece)
    whole, pieces = store.coaching.notebook().studies
    assert replace(pieces, started=whole.started) == whole and whole.decisions > 3


def test_the_routes_lead_from_a_lost_game_to_its_lesson(post):
    saved_in(post.host.store, *thrown_away())
    assert post("progress", study=False)["waiting"] == 1
    while (progress := post("progress"))["waiting"]:
        pass
    assert (progress["waiting"], progress["mistakes"], progress["recent"]["themes"][0]["theme"]) == (
        0,
        1,
        "place",
    )
    puzzle = post("practice/next", theme=MINE)["puzzle"]
    assert puzzle["own"] and puzzle["frame"]["chances"] is None
    post("practice/answer", 422, puzzle=puzzle["id"], move="KC-F")
    assert post("practice/answer", puzzle=puzzle["id"], move="5C-F")["right"] is True
    assert post("practice/next", theme=MINE)["puzzle"] is None
    assert len(post("games", method="GET")["games"]) == 1


def test_why_not_plays_the_answer_out(post):
    found = post("coach/why", text=MISSED, move="end")
    assert (found["best"]["move"], found["option"]["rating"]) == ("5C-F", "avoid")
    assert len(found["frames"]) == len(found["log"]) + 1
    assert found["log"][0]["move"] == "end" and "5C-F" in [entry["move"] for entry in found["log"]]
    post("coach/why", 422, text=MISSED, move="KC-F")


def test_practice_in_the_terminal(run_dsai):
    first, second, *_ = shipped()
    wrong = next(
        move for move in Position.parse(first.position).legal_moves() if str(move) not in first.answers
    )
    out = run_dsai("practice", typed=f"zz\n{wrong}\n\n{second.answers[0]}\nquit\n").out
    assert out.index("is not a move") < out.index("Not that.") < out.index("Right.")


def test_analyze_sums_up_a_file(run_dsai, tmp_path):
    game, seat = thrown_away()
    names = ["human:Ann" if number == seat else "level2" for number in game.rules.seats]
    (file := tmp_path / "games.jsonl").write_text(f"{game.record(names).to_json()}\n" * 2)
    for who in ("ann", seat):
        (player,) = json.loads(run_dsai("analyze", file, "--player", who, "--json").out)["players"]
        assert (player["games"], player["decisions"], player["themes"][0]["theme"]) == (2, 2, "place")
    assert "level2: no decisions in 2 games" in run_dsai("analyze", file, "--all").out
    assert "unknown player 'bob'" in run_dsai("analyze", file, "--player", "bob").err


def test_each_tip_of_the_guide_has_a_position_of_its_own():
    assert len({tip_puzzle(name).position for name in TIPS}) == len(TIPS)
