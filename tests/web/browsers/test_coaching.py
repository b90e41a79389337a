"""Hints and the review, as a player who wants to improve meets them."""

import re

import pytest
from playwright.sync_api import expect
from tables import COMPUTER, PERSON, PHONE, greedy_move, moves_of


def option(move, win, rating, outcome=None):
    why = f"Is the {rating} one."
    return {
        "move": move,
        "win": win,
        "why": why,
        "rating": rating,
        "cards": [{"seat": 1, "card": "6S"}],
        "exact": bool(outcome),
        "outcome": outcome,
    }


def hinted(visitor, moves, **more):
    hint = {"seat": 1, "moves": moves, "turn": [], "close": False, "samples": 1, "summary": ""} | more
    visitor.page.route("**/hint", lambda route: route.fulfill(json=hint))
    visitor.press("Hint")
    visitor.sees("#advice", "Play it")
    return visitor.page.locator("#advice .row").all_inner_texts()


def test_a_close_hint_says_what_is_fine_without_figures(visit, opening):
    visitor = visit(opening)
    moves = [option("6S-4", 0.51, "best"), option("TC-2", 0.51, "fine"), option("end", 0.4, "avoid")]
    rows = hinted(visitor, moves, close=True, summary="Fine: either card. Avoid: end the turn.")
    assert [row.split("\n")[1] for row in rows] == ["fine", "fine", "avoid"]
    assert "%" not in "".join(rows) and all("Is the" in row for row in rows)
    visitor.count('[data-named="1-6S"]', 1)


def test_a_proved_result_is_a_word(visit, opening):
    moves = [option("6S-4", 1, "best", "wins"), option("TC-2", 0.3, "avoid") | {"exact": True}]
    rows = hinted(visit(opening), [*moves, option("end", 0, "avoid", "loses")])
    assert [row.split("\n")[1] for row in rows] == ["wins", "exactly 30%", "loses"]


def test_why_not_plays_the_line_out_and_comes_back(visit, opening):
    visitor = visit(opening, size=PHONE)
    visitor.press("Hint")
    visitor.page.get_by_text("Why not this move?").click()
    visitor.press("Why not 10 of spades onto the jack of hearts?")
    visitor.sees(".why [role=status]", "10♠ onto J♥")
    visitor.count('.why [data-spot="column-1-2"][aria-label*="jack of hearts, 10 of spades"]', 1)
    visitor.press("Back")
    visitor.check_access()
    visitor.press("Done")
    assert moves_of(visitor.rest()) == ["AC-F"]


@pytest.fixture
def bad_game(api, greedy_computer):
    """The person plays nothing but forced aces for a while, and resigns."""
    state = api.new(1664, "draw=3,passes=1", [PERSON, COMPUTER])
    while len(state["log"]) < 24 or not state["movers"]:
        if state["movers"]:
            state = api.move(state, greedy_move(state, 1) if state["forced"] else "end")
        else:
            state = api.step(state)
    return api.act(state, "resign", seat=1)


def test_the_review_leads_from_mistake_to_mistake_and_back_from_a_retry(visit, bad_game):
    visitor = visit(f"review/{bad_game['id']}", size=PHONE)
    visitor.sees(".tour", "Mistake 1 of")
    visitor.press("Next mistake")
    visitor.sees(".tour", "Mistake 2 of")
    visitor.sees(".lesson", "You: End the turn")
    lesson = visitor.page.locator(".lesson")
    expect(lesson.locator("p")).to_be_in_viewport()
    expect(visitor.page.locator("#review")).not_to_contain_text(re.compile(r"[Pp]layer \d|[CDHS]-[1-7F]"))
    taught = lesson.inner_text()
    lesson.get_by_role("button", name="Show me").click()
    visitor.sees(".why h2", "Why not “End the turn”?")
    visitor.press("Done")

    visitor.press("Try from here")
    visitor.sees("#about", "second try")
    visitor.page.reload()
    visitor.press("Back to the review")
    visitor.sees(".tour", "Mistake 2 of")
    assert lesson.inner_text() == taught


def test_a_guests_review_is_told_from_the_guests_side(visit, api):
    state = api.new(1664, "draw=3,passes=1", [{"name": "Ann"}, {"name": "Bo"}])
    while len(state["log"]) < 24:
        state = api.move(state, greedy_move(state, state["movers"][0]) if state["forced"] else "end")
    state = api.act(state, "resign", seat=1)
    visitor = visit("history")
    visitor.page.route(f"**/games/{state['id']}", lambda route: route.fulfill(json=state | {"mine": [2]}))
    with visitor.page.expect_request("**/board/review") as asked:
        visitor.go(f"review/{state['id']}")
    assert asked.value.post_data_json["reader"] == 2
    visitor.count("#review .graph", 1)
    tops = [visitor.page.locator(f".plate.seat-{seat}").bounding_box()["y"] for seat in (1, 2)]
    assert tops[0] < tops[1]
