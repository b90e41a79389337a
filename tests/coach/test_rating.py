"""The levels' ratings, the player's, and the opponent that follows it."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest

from dsai.bench.samples import played
from dsai.coach.judgments import decisions_of
from dsai.coach.progress import next_level, summed
from dsai.coach.rating import Form, Rating, form_of, matched, rating_of
from dsai.engines.levels import HIGHEST, LEVELS, LOWEST, level_at
from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.game.referee import Game
from dsai.session.seats import Seat
from dsai.session.session import Aided, Header, Session
from dsai.store.disk import open_store
from dsai.web.api import answer, encode
from dsai.web.host import Host

STEADY = Form(decisions=80, cost=0.5, opponent=1200, result=0.5)


def post(path, status=200, **body):
    code, data = answer(Host(open_store()), "POST", path, encode(body))
    assert code == status, data
    return json.loads(data)


def progress():
    while (found := post("progress"))["waiting"]:
        pass
    return found


def opponent():
    while not (found := post("opponent")["level"]):
        pass
    return found


def save(spec, deal, aided=()):
    """A game that the engine played in seat 1, as if it were the person."""
    (game,) = played([2 * deal + 1], [spec, "level3"])
    header = Header([Seat(), Seat.of("level3")], secret=False, aided=[*aided])
    return open_store().games.add(Session(game, header))


@pytest.fixture(autouse=True)
def quick_judge(monkeypatch):
    monkeypatch.setattr("dsai.coach.judge.JUDGE_NODES", 30)
    monkeypatch.setattr("dsai.coach.lines.DEALS", 2)


def test_a_higher_rating_overlooks_less_or_searches_further():
    levels = [level_at(rating) for rating in range(LOWEST, HIGHEST + 1, 7)]
    for low, high in pairwise(levels):
        assert low.evaluator != high.evaluator or (low.careless >= high.careless and low.nodes <= high.nodes)
    for level in LEVELS:
        assert level_at(level.rating)[2:] == pytest.approx(level[2:])


def test_a_higher_rating_wins():
    games = played(range(1, 61, 2), ["level:rating=1300", "level:rating=800"])
    assert sum(game.winners == (1,) for game in games) >= 24


@pytest.mark.parametrize("spec", ["level", f"level:rating={LOWEST - 1}", f"level:rating={HIGHEST + 1}"])
def test_a_rating_off_the_scale_is_refused(spec):
    with pytest.raises(InputError, match="rating"):
        create_engine(spec)
    assert "level" in post("games", 422, seats=[{}, {"level": spec}])["error"]


def test_better_moves_and_better_results_each_raise_a_rating_and_more_games_narrow_it():
    few, many = rating_of([STEADY] * 2), rating_of([STEADY] * 20)
    assert few.low < many.low < many.value < many.high < few.high
    assert rating_of([replace(STEADY, cost=0.3)] * 2).value > few.value
    assert rating_of([replace(STEADY, result=0.9)] * 2).value > few.value
    assert rating_of([]) is None and rating_of([replace(STEADY, result=0)] * 2000)


@pytest.mark.parametrize("level", [LEVELS[0], LEVELS[4]])
def test_a_level_is_given_about_its_own_rating(level):
    games = played(range(1, 17, 2), [level.name, level.name])
    rating = rating_of([form_of(game, 1, decisions_of(game, 1), level) for game in games])
    assert abs(rating.value - level.rating) <= 150


def test_shifting_cards_to_and_fro_is_no_good_play():
    (game,) = played([1], ["random", "book"])
    own = decisions_of(game, 1)[:60]
    assert form_of(game, 1, own, None).decisions < len(own)


def test_match_me_starts_gently_and_closes_on_the_rating():
    ratings = [matched([STEADY] * games).rating for games in (0, 1, 3, 20)]
    assert ratings == sorted({*ratings}) and ratings[0] == LOWEST
    assert ratings[-1] == rating_of([STEADY] * 20).value
    assert matched([replace(STEADY, cost=8, result=0)] * 20).rating == LOWEST


def test_the_documented_levels_follow_from_the_rating():
    rating = Rating(LEVELS[2].rating + 10, 0, 2000, 1)
    assert (summed([], rating)["level"]["name"], next_level(rating)["name"]) == ("level3", "level4")
    assert next_level(rating._replace(value=HIGHEST)) is None


def test_the_rating_follows_the_saved_games(run_dsai):
    assert opponent()["rating"] == LOWEST and progress()["recent"]["rating"] is None
    names = [save("level5", deal) for deal in range(3)]
    rival, found = opponent(), progress()
    assert LOWEST < rival["rating"] < found["recent"]["rating"]["value"] and found["chart"]
    assert post("games", seats=[{}, {"level": rival["name"]}])["names"] == ["You", rival["title"]]
    assert f"a rating of {rival['rating']}" in run_dsai("play", "--terminal", typed="quit\n").out
    assert found["recent"]["likeness"] in run_dsai("practice", typed="quit\n").out
    for name in names:
        post(f"games/{name}/delete")
    assert opponent()["rating"] == LOWEST and progress()["recent"]["rating"] is None


def test_help_raises_no_rating():
    for aid in "hints", "undo", "tutor", "retry":
        save("level5", 1, [Aided(aid, 0, 10_000 if aid == "hints" else 0)])
    assert open_store().ratings.current() == []
    save("level5", 1, [Aided("hints", 0, 0)])
    (form,) = open_store().ratings.current()
    assert form.decisions and form.opponent is None


def test_games_that_say_nothing_push_no_others_out(monkeypatch):
    monkeypatch.setattr("dsai.store.ratings.WINDOW", 2)
    save("level5", 1)
    before = open_store().ratings.current()
    for _ in range(3):
        game = post("games", seats=[{}, {"level": "level1"}])
        post(f"games/{game['id']}/resign", revision=game["revision"], seat=1)
    assert open_store().ratings.current() == before != []


def test_the_terminal_notes_advice_on_a_saved_game_and_a_change_of_players(run_dsai):
    def aids(name):
        return open_store().games.get(name).header.aids

    def begun():
        (game := Game(1, "aces=free,start=1")).play("end")
        game.play("end")
        return open_store().games.add(Session(game, Header([Seat(), Seat.of("level1")], secret=False)))

    for command, *flags in [("hint",), ("rollout", "--games", 2, "--jobs", 1)]:
        assert run_dsai(command, name := begun(), *flags, "--after", 0).code == 0 and aids(name) == []
        assert run_dsai(command, name, *flags).code == 0 and aids(name) == ["hints"]
    run_dsai("play", name := begun(), "--level", 1, typed="end\nquit\n")
    assert aids(name) == []
    run_dsai("play", name, "--level", 6, typed="quit\n")
    assert aids(name) == ["retry"]
