"""The analysis board loses nothing, guesses nothing, and keeps still."""

import pytest
from playwright.sync_api import expect
from tables import PHONE, SKETCH, greedy_record


@pytest.fixture
def analyse(visit):
    def analyse(text, **options):
        visitor = visit("board", **options)
        visitor.page.get_by_label("Paste a position").fill(text)
        visitor.press("Analyse")
        visitor.count("dialog[open]", 0)
        return visitor

    return analyse


def end_turn(visitor, seat, card):
    visitor.tap(f"stock-{seat}")
    visitor.press(card)
    visitor.count(f'[data-spot="waste-{seat}"][aria-label*="{card}"]', 1)


def test_whose_card_is_up_stays_open_until_the_cards_settle_it(analyse):
    visitor = analyse(SKETCH)
    visitor.count('[data-key$="-AC"], [data-key$="-AD"]', 2)
    visitor.count(".card .emblem", 0)
    end_turn(visitor, 1, "2 of hearts")
    visitor.tap("stock-2")
    for ace in ("ace of clubs", "ace of diamonds"):
        expect(visitor.page.get_by_role("button", name=ace, exact=True)).to_be_enabled()
    visitor.press("ace of clubs")
    visitor.count('[aria-label="Foundation, ace of clubs, played by Player 1"]', 1)
    visitor.count('[aria-label="Foundation, ace of diamonds, played by Player 2"]', 1)


def test_moves_outlast_a_reload_and_a_wrong_card_is_asked_for_again(analyse):
    visitor = analyse(SKETCH)
    end_turn(visitor, 1, "2 of hearts")
    end_turn(visitor, 2, "5 of clubs")
    visitor.page.reload()
    visitor.count("#log li", 2)
    visitor.go("history").count("#history:not([hidden])", 1)
    visitor.page.get_by_role("link", name="Analyse").click()
    visitor.count('#stage:not([hidden]) [data-spot="waste-2"][aria-label*="5 of clubs"]', 1)

    visitor.press("First position")
    end_turn(visitor, 1, "3 of hearts")
    visitor.sees("#log", "Turned 3♥")
    visitor.sees("#log", "Turned 5♣")  # what followed is kept

    visitor.press("First position")
    visitor.drag("1-7S", "1-8H")
    visitor.press("king of hearts")
    visitor.count("#log li", 1)
    visitor.press("First position")
    end_turn(visitor, 1, "3 of hearts")
    visitor.sees("#log", "Turned 5♣")  # and so is a line that was left


def test_what_is_typed_is_kept_and_a_fault_marks_its_box(visit):
    visitor = visit("board")
    page = visitor.page
    page.get_by_label("Paste a position").fill("half a posit")
    visitor.press("Set up card by card")
    for seat, cards in ((1, "qh 2c 3c 4c 5c 6c 7c"), (2, "10d 2d 3d 4d zz 6d 7d")):
        for column, card in enumerate(cards.split()):
            page.locator(f"[name=column{seat}{column}]").fill(card)
    page.keyboard.press("Escape")
    page.reload()
    assert page.get_by_label("Paste a position").input_value() == "half a posit"
    visitor.press("Set up card by card")
    page.locator(".editor").get_by_role("button", name="Analyse").click()  # the dialog below has one too
    expect(page.locator("[aria-invalid]")).to_have_attribute("name", "column24")
    expect(page.locator(".editor")).not_to_contain_text("line ", ignore_case=True)
    page.locator("[name=column24]").fill("5d")
    visitor.press("Analyse")
    visitor.count('[data-key="2-5D"]', 1)
    visitor.press("Open or set up")
    visitor.press("Set up card by card")
    expect(page.locator("[name=column10]")).to_have_value("qh")


@pytest.mark.parametrize("size", [(1280, 720), PHONE])
def test_the_list_of_moves_keeps_its_place(analyse, size):
    visitor = analyse(greedy_record(3).to_json(), size=size)
    tops = set()
    for _ in range(2):
        visitor.press("Next move")
        for text in ("", "Play it"):
            visitor.sees("#advice", text)
            tops.add(visitor.page.evaluate("document.getElementById('log').offsetTop"))
    assert len(tops) == 1
    visitor.page.locator('#log [data-index="40"]').dispatch_event("click")
    visitor.page.locator("#log").scroll_into_view_if_needed()
    expect(visitor.page.locator('#log [aria-current][data-index="40"]')).to_be_in_viewport()


def test_a_failed_hint_is_asked_for_again(analyse):
    visitor = analyse(SKETCH)
    visitor.page.route("**/board/think", lambda route: route.abort())
    visitor.page.reload()
    visitor.sees("#advice", "does not answer")
    expect(visitor.page.locator("body")).not_to_contain_text("game is saved")
    visitor.page.unroute("**/board/think")
    visitor.sees("#advice", "Play it")
