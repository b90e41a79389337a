import json
import re
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest

from dsai.cli import main
from dsai.coach.hints import hint
from dsai.coach.luck import luck_of
from dsai.coach.page import review_page
from dsai.coach.reasons.sentences import Reason
from dsai.coach.reviewing import Reviewing, review
from dsai.coach.text import review_text
from dsai.coach.verdicts import Verdict, judge_move
from dsai.engines.spec import create_engine
from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import END, Move
from dsai.game.position import Position
from dsai.game.referee import Game

QUICK = "best:nodes=100"
# The score is level and any `end` blocks the game. Player 1 wins by moving the 10♠ aside to score the J♥.
ENDING = Position.parse("""idle 2
foundations KC KC 9D 9D TH TH 8S 8S
player 1
columns JH TS / ??x3 JD / ??x5 QH / - / - / - / -
waste -
stock -
player 2
columns ??x5 JS / ??x5 QS / - / - / - / - / -
waste -
stock -
""")


@pytest.fixture(autouse=True)
def quick_lines_and_luck(monkeypatch):
    monkeypatch.setattr("dsai.coach.lines.DEALS", 4)
    monkeypatch.setattr("dsai.coach.luck._NODES", 200)


def played(rules="standard", engine="greedy", moves=10**6):
    game, player = Game(13, rules), create_engine(engine)
    player.new_game(1)
    while not game.is_over and len(game.history) < moves:
        game.play(player.choose(game.position))
    return game


def test_throwing_a_won_game_away_is_a_blunder():
    verdict = judge_move(ENDING, END)
    assert (verdict.best, verdict.best_words, verdict.theme) == (Move("TS-2"), "10♠ onto the J♦", "block")
    assert (verdict.win, verdict.grade, verdict.is_error) == (pytest.approx(0.5, abs=0.01), "blunder", True)
    assert verdict.lesson.startswith("Passing draws at once: the game blocks at 40 to 40; freeing the J♥")


def test_an_illegal_move_gets_no_verdict():
    with pytest.raises(IllegalMoveError):
        judge_move(ENDING, Move("JH-F"))


@pytest.mark.parametrize(
    ("cost", "grade"),
    [(0, "good"), (0.029, "good"), (0.031, "inaccuracy"), (0.08, "mistake"), (0.2, "blunder")],
)
def test_grades_go_by_cost(cost, grade):
    assert Verdict(END, 0.5 - cost, Move("AH-F"), 0.5, Reason(ENDING, ""), forced=False).grade == grade


def test_the_move_that_the_hint_ranks_first_is_always_graded_best():
    game = Game(2)
    while len(game.history) < 12:
        game.play(hint(game.position).moves[0].move)
    decisions = review(game.record()).decisions
    assert decisions
    assert {(decision.verdict.grade, decision.verdict.cost) for decision in decisions} == {("best", 0)}


def test_moves_that_search_prunes_are_valued():
    game = played(engine="random", moves=200)
    verdicts = {
        decision.index: decision.verdict for decision in review(game.record(), engine=QUICK).decisions
    }
    swaps = 0
    for index, step in enumerate(game.history):
        if step.move.card and not step.position.makes_progress(step.move):
            assert 0 <= verdicts[index].cost <= 1
            if step.position.after(step.move).board.tidy_key == step.position.board.tidy_key:
                swaps += 1
                assert verdicts[index].cost == 0  # it can be taken back, so it gives nothing up
    assert swaps


@pytest.mark.parametrize("rules", ["standard", "players=4,draw=3", "mode=race", "players=3,mode=one-deck"])
def test_a_whole_game_in_each_mode(rules, monkeypatch):
    monkeypatch.setattr("dsai.coach.review._LEAST_SWING", 0)  # so that any weights give turning points
    game, calls = played(rules), []
    found = review(game.record(), QUICK, lambda *call: calls.append(call))
    data = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert calls == [(done, len(found.decisions)) for done in range(1, len(found.decisions) + 1)]
    assert all(sum(point["wins"]) == pytest.approx(1, abs=1e-3) for point in data["graph"])
    assert data["graph"][-1]["index"] == len(game.moves)
    assert [seat for seat, win in enumerate(data["graph"][-1]["wins"], 1) if win] == list(game.winners)
    assert [card["card"] for card in data["cards"]] == [str(c) for step in game.history for c in step.turned]
    for player in data["players"]:
        costs = [each["cost"] for each in data["decisions"] if each["seat"] == player["seat"]]
        assert player["mean_loss"] == pytest.approx(fmean(costs), abs=1e-3)
        assert sum(player["grades"].values()) == len(costs)
    assert review_page(found).count("<h3") == len(data["turning_points"]) > 0
    assert "Mean loss" in review_text(found)


def test_a_move_is_judged_without_the_cards_that_came_later():
    game = played(moves=40)
    early = played(moves=20)
    at_table = Game.at_table(early.start)
    for step in early.history:
        at_table.play(step.move)
        for card in step.turned:
            at_table.reveal(card)
    decisions = review(at_table.record(), engine=QUICK).decisions
    assert decisions and decisions == review(game.record(), engine=QUICK).decisions[: len(decisions)]


def test_a_review_in_pieces_is_the_same_review():
    record = played(moves=40).record()
    reviewing, shares = Reviewing(record, QUICK), []
    while not reviewing.is_over:
        reviewing.advance(0)
        shares.append(reviewing.progress)
    assert shares == sorted(shares) and len(set(shares)) > 10 and shares[-1] == 1
    assert reviewing.result() == review(record, QUICK)


def test_luck_averages_zero_over_the_cards_that_could_come():
    step = next(step for step in played(moves=30).history[10:] if step.turned)
    gains = [
        next(luck_of(0, step._replace(turned=(card,)))).gains for card in step.position.unseen(step.seat)
    ]
    assert max(gains)[0] > 0
    assert [sum(column) for column in zip(*gains, strict=True)] == pytest.approx([0, 0])


def test_a_game_without_moves_has_no_mean_loss():
    found = review(Game(1).record())
    assert [player["mean_loss"] for player in found.to_dict()["players"]] == [None, None]
    assert "Unfinished" in review_page(found) and "Unfinished" in review_text(found)


def test_the_page_puts_its_tables_in_a_box_that_the_styles_lay_out():
    page = review_page(review(Game(1).record()))
    box = re.search(r'<div [^>]*class="([\w-]+)"[^>]*><div id="table">', page)
    assert box
    assert re.search(rf"\.{box[1]} > \.card-table {{[^}}]*position: absolute", page)
    assert re.search(rf"\.{box[1]} {{[^}}]*position: relative", page)


def test_the_json_keeps_every_key_of_the_released_form():
    released = json.loads(Path(__file__).with_name("review-format-1.json").read_text("utf-8"))
    now = review(played(moves=60).record(), QUICK).to_dict()
    assert now["format"] == released["format"] and set(released) <= set(now)
    for key in "players", "decisions", "cards", "graph", "turning_points":
        assert released[key][0].keys() <= now[key][0].keys()


def test_names_stay_text():
    found = review(replace(Game(1).record(), players=("<script>", "\x1b[2J")))
    assert "<script>" not in review_page(found)
    assert "\x1b" not in review_text(found)


def test_only_a_searcher_can_judge():
    with pytest.raises(InputError, match="cannot say what a move is worth"):
        review(Game(1).record(), engine="greedy")


def test_the_command(tmp_path, capsys):
    file, page = tmp_path / "games.jsonl", tmp_path / "review.html"
    text = f"{Game(1).record().to_json()}\n{played(moves=20).record().to_json()}\n"
    file.write_text(text)

    def run(*options):
        with pytest.raises(SystemExit) as done:
            main(["analyze", str(file), "--engine", QUICK, *options])
        return done.value.code or 0, *capsys.readouterr()

    code, out, _ = run("--game", "2", "--json", "--html", str(page))
    assert (code, json.loads(out)["deal"]) == (0, 13)
    assert "<polyline" in page.read_text(encoding="utf-8")
    assert "the first of 2 games" in run()[2]
    assert run("--game", "3")[0] == run("--html", str(file))[0] == 2
    assert file.read_text() == text
    assert run("--html", str(page))[0] == 0  # an earlier page may go
    (other := tmp_path / "other.jsonl").write_text(text)
    code, _, err = run("--html", str(other))
    assert (code, other.read_text()) == (2, text) and "is not a web page" in err


def test_a_review_is_told_to_the_one_person_who_played():
    game = Game.at_table(ENDING)
    game.play(END)

    def told(*players, reader=None):
        reviewing = Reviewing(replace(game.record(), players=players), QUICK)
        return reviewing.result(reader).reader

    assert (told("book", "human:Ann"), told("human", "human"), told("human", "human", reader=2)) == (
        2,
        None,
        2,
    )


@pytest.mark.parametrize(
    ("source", "page"),
    [("game.json", "~/game.json"), ("~/game.json", "game.json"), ("-", "game.json"), ("game.json", "-")],
)
def test_the_page_needs_a_file_of_its_own(tmp_path, monkeypatch, source, page):
    monkeypatch.chdir(tmp_path)
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    (file := tmp_path / "game.json").write_text(text := Game(1).record().to_json())
    with file.open() as redirected, pytest.raises(SystemExit) as done:
        monkeypatch.setattr("sys.stdin", redirected)
        main(["analyze", source, f"--html={page}"])
    assert done.value.code == 2
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(file, text)]
