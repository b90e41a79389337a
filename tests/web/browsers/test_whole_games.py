"""Whole games of each kind, by mouse."""

import time

import pytest
from tables import (
    COMPUTER,
    PERSON,
    PHONE,
    greedy_move,
    greedy_record,
)

from dsai.game.record import Record
from dsai.game.referee import Game


def check_the_end(visitor, state):
    """The record replays to the result that the page shows."""
    game = Game.replay(Record.from_dict(visitor.api.get(f"games/{state['id']}/record")))
    assert game.ending in ("out", "blocked")
    visitor.sees("#overlay .scores", "".join(map(str, game.position.scores)))
    return game


def test_a_first_visit_and_a_whole_game_by_mouse(visit, greedy_computer):
    visitor = visit(welcomed=False)
    visitor.sees("dialog[open]", "How to play")
    visitor.check_access()
    visitor.press("Let’s play")
    visitor.press("New game")
    visitor.page.get_by_label("Seat 2", exact=True).select_option("level1")
    visitor.page.get_by_label("Deal number").fill("seven")
    visitor.press("Deal the cards")
    visitor.sees(".error", "A deal is a whole number")
    visitor.check_access()
    visitor.page.get_by_label("Deal number").fill(" 1,664 ")
    visitor.press("Deal the cards")
    visitor.sees("#about", "deal 1664")

    state = visitor.play_to_the_end()
    assert check_the_end(visitor, state).moves == list(greedy_record(1664).moves)
    visitor.check_access()
    visitor.press("Same deal, other seat")
    visitor.sees(".plate.seat-2", "You")
    visitor.sees("#about", "deal 1664")
    visitor.page.get_by_role("link", name="History").click()
    visitor.count(".games li", 2)
    visitor.sees(".levels li:first-child", "1 won")
    visitor.check_access()


@pytest.mark.parametrize(
    ("rules", "seats", "size"),
    [
        ("players=3,draw=3,passes=1", [COMPUTER, PERSON, COMPUTER], PHONE),
        ("players=4,draw=3,passes=1", [PERSON, COMPUTER, PERSON, COMPUTER], (1280, 720)),
        ("mode=one-deck", [PERSON, COMPUTER], (1280, 720)),
    ],
)
def test_other_games_to_their_end(visit, api, greedy_computer, rules, seats, size):
    visitor = visit(api.new(1216, rules, seats), size=size)
    check_the_end(visitor, visitor.play_to_the_end())


def test_a_race_to_its_end(visit, api, greedy_computer):
    state = api.new(5, "mode=race", pace=0.03)
    visitor, path = visit(state), f"games/{state['id']}"
    visitor.press("Start the race")
    visitor.page.locator("#log .seat-2").first.wait_for()
    visitor.press("Pause")
    visitor.sees("#overlay", "The clock is stopped")
    paused = api.get(path)
    assert api.post(f"{path}/advance") == paused
    visitor.press("Resume the race")

    turns_left, deadline = 10, time.monotonic() + 300
    while not (state := visitor.wait_for_my_move())["ending"] and time.monotonic() < deadline:
        move = greedy_move(state, 1) if turns_left else "done"
        turns_left -= move == "end"
        if move == "done":
            # Not by the mouse, as the button may vanish with the game's end.
            visitor.page.evaluate("document.getElementById('done').click()")
            visitor.page.wait_for_timeout(100)
        elif state["movers"]:
            visitor.play_by_mouse(state, 1, move)
    game = check_the_end(visitor, state)
    mine = [str(step.move) for step in game.history if step.seat == 1]
    assert "done" in mine and any("-" in move for move in mine)
