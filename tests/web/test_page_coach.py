"""Practice, progress and the strategy guide in the browser."""

import json
from pathlib import Path

from dsai.coach.guide import TIPS, tip_puzzle
from dsai.coach.puzzles import shipped
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.session.seats import Seat
from dsai.session.session import Header, Session

LESSONS = (Path(__file__).parents[1] / "coach" / "lessons.jsonl").read_text("utf-8").splitlines()
MISSED = next(json.loads(line)["position"] for line in LESSONS if '"place"' in line)


def play(visitor, text, move):
    visitor.play_by_mouse({"frame": {"mode": "turns"}}, Position.parse(text).turn, move)


def test_a_lost_game_leads_from_history_to_its_lesson(store, visit):
    game = Game.at_table(Position.parse(MISSED))
    seats = [Seat() if seat == game.position.turn else Seat.of("level2") for seat in game.rules.seats]
    game.resign(game.play("end").seat)
    store.games.add(Session(game, Header(seats, secret=False)))
    visitor = visit("history", size=(360, 640))
    visitor.sees("#progress", "Take the place")
    visitor.count("#progress .chart circle", 1)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 360
    visitor.page.get_by_role("link", name="Put 1 mistake right").click()
    visitor.sees("#puzzle", "From one of your games")
    visitor.press("End the turn")
    visitor.sees("#puzzle", "The answer: 5♣ up.")
    visitor.sees("#puzzle", "their 5♣")
    visitor.check_access()
    visitor.press("Next")
    visitor.sees("#status", "Find the best move")
    play(visitor, MISSED, "5C-F")
    visitor.sees("#status", "Right")
    visitor.press("Next")
    visitor.sees("#puzzle", "Nothing is left there")
    play(visitor, shipped()[0].position, shipped()[0].answers[0])
    visitor.sees("#status", "Right")


def test_a_series_from_the_terminal_shows_in_history(run_dsai, visit):
    people = "--player=human:Ann", "--player=human:Bo", "--rules", "aces=free,start=2"
    run_dsai("play", *people, "--series", 2, typed="end\nresign\ny\ny\nquit\n")
    visitor = visit("history")
    visitor.count(".games li", 2)
    visitor.sees(".games", "First to 2, game 2: Bo leads 1–0")
    visitor.page.locator(".games").get_by_role("link", name="Review").click()
    visitor.count("#log li", 1)


def test_the_guide_has_a_position_to_try_for_each_tip(visit):
    visitor = visit("practice")
    visitor.page.get_by_role("link", name="Strategy guide").click()
    visitor.count("#strategy article a", len(TIPS))
    visitor.page.locator("#strategy a").first.click()
    visitor.sees("#puzzle", "From the guide")
    puzzle = tip_puzzle(next(iter(TIPS)))
    play(visitor, puzzle.position, puzzle.answers[0])
    visitor.sees("#status", "Right")
    visitor.press("Back to the guide")
    visitor.sees("#strategy", "What the engine adds")
