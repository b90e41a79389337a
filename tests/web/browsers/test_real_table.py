"""Rule sets, series, and following a game with real cards."""

import pytest
from onlooker import Onlooker
from playwright.sync_api import expect
from tables import COMPUTER, PERSON, PHONE, SKETCH, first_moment, moves_of

from dsai.game.referee import Game


def test_a_rule_set_is_chosen_by_name_remembered_and_explained(visit, api):
    visitor = visit(api.new())
    visitor.press("New game")
    sets = visitor.page.locator("dialog[open] select").first
    assert sets.locator("option").all_inner_texts()[:2] == ["Standard", "Bicycle"]
    sets.select_option(label="Race")
    visitor.page.get_by_text("House rules").click()
    expect(visitor.page.locator("[name=turned] [value=plays]")).to_be_disabled()
    sets.select_option(label="Bicycle")
    visitor.sees("dialog[open]", "you may play it at once")
    visitor.check_access()
    visitor.press("Deal the cards")
    visitor.sees("#about", "Bicycle rules")
    visitor.page.reload()
    visitor.press("New game")
    expect(sets).to_have_value("turned=plays")


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        ("turned=plays,draw=3", "three cards onto your waste. If it fits, play it", "waits for your next"),
        ("mode=one-deck,aces=free", "play the 52nd card", "must go up"),
    ],
)
def test_the_first_visit_explains_the_rules_in_force(visit, api, rules, said, unsaid):
    visitor = visit(api.new(7, rules), welcomed=False)
    visitor.sees("dialog[open]", said)
    expect(visitor.page.locator("dialog[open]")).not_to_contain_text(unsaid)


def test_an_offered_card_is_marked_and_can_be_left(visit, api):
    def will_be_offered(game, index):
        after = [step.position for step in game.history[index : index + 2]][-1]
        return not game.history[index].position.offered and after.offered and not after.forced_ace()

    state = api.post("retry", seats=[PERSON, PERSON], **first_moment(will_be_offered, "turned=plays"))
    visitor, seat = visit(state), state["frame"]["turn"]
    visitor.press("Turn a card")
    visitor.sees("#status", "fits")
    card = visitor.state()["frame"]["offered"]
    visitor.count(f'.offered[data-key="{seat}-{card}"]', 1)
    visitor.sees("#end", "Leave the")
    visitor.page.locator("#end").click()
    visitor.sees("#status", f"Player {3 - seat} to move")
    assert visitor.state()["frame"]["layouts"][seat - 1]["waste"][-1] == card


def test_a_series_keeps_its_score_and_resumes(visit, api, greedy_computer):
    visitor = visit(api.new())
    visitor.press("New game")
    visitor.page.get_by_label("Play to").select_option("2")
    visitor.press("Deal the cards")
    visitor.sees("#series", "First to 2, game 1: level at 0–0")
    visitor.press("Resign")
    visitor.press("Resign")
    visitor.sees("#overlay", "Rival leads 1–0")
    visitor.go("history").sees(".games", "First to 2, game 1")
    visitor.page.get_by_role("link", name="Play").click()
    visitor.page.locator("#overlay").get_by_role("button", name="Next game").click()
    visitor.sees("#series", "game 2")
    visitor.press("Resign")
    visitor.press("Resign")
    visitor.sees("#overlay", "Rival wins the series")


def test_a_slip_in_a_real_game_is_put_right_when_the_true_card_comes(visit):
    visitor = visit("history", size=PHONE, touch=True)
    onlooker = Onlooker(visitor, Game(1664))
    onlooker.begin("Standard")
    onlooker.follow(moves=40, slip=True)
    assert onlooker.was_corrected
    visitor.page.reload()
    assert visitor.rest()["frame"]["text"] == onlooker.game.position.text()


def test_the_first_cards_outlast_a_reload_and_can_be_changed(visit):
    visitor = visit("history", size=PHONE)
    for cards in (["2H", "9C"], []):
        visitor.page.reload()
        for name in ("New game", "Follow a real game", "Enter the first cards"):
            visitor.press(name)
        for card in cards:
            visitor.page.locator(f'[data-card="{card}"]').click()
        visitor.count(".dealt button", 2)
    visitor.check_access()
    visitor.page.locator(".dealt button").first.click()
    visitor.press("3 of hearts")
    visitor.count('.dealt [aria-label*="column 1: 3 of hearts"]', 1)
    visitor.sees("dialog [role=status]", "column 3")


def test_a_correction_shows_the_first_entry_that_no_longer_fits(visit, api):
    cards = ["2H", "9C", "8D", "KS", "5S", "5D", "JC", "3C", "4C", "6C", "7C", "TC", "QC", "KC"]
    state = api.post("follow", seats=[PERSON, PERSON], cards=cards)
    state = api.act(api.move(state, "8D-2"), "reveal", card="4S")
    visitor = visit(state, size=PHONE)
    visitor.press("Correct an entry")
    visitor.page.get_by_role("button", name="9♣ dealt").click()
    visitor.press("9 of hearts")
    visitor.sees("#status", "An entry does not fit")
    visitor.sees("#misfit", "8♦ from column 3")
    visitor.check_access()
    visitor.press("Undo")
    visitor.count("#misfit:not([hidden])", 0)
    assert moves_of(visitor.rest()) == ["8D-2"]


def test_the_computer_says_what_to_play_with_real_cards(visit, api, greedy_computer):
    cards = ["2H", "9C", "8D", "KS", "5S", "5D", "JC", "3C", "4C", "6C", "7C", "TC", "QC", "KC"]
    visitor = visit(api.post("follow", seats=[COMPUTER, PERSON], cards=cards), size=PHONE)
    visitor.sees("#overlay", "Beginner’s column 3: which card?")
    visitor.sees("#overlay", "First move its cards: 8♦ onto 9♣")
    visitor.check_access()
    visitor.press("4 of spades")
    visitor.count('[data-spot="column-1-5"][aria-label$="4 of spades"], [data-key="1-4S"]', 1)


def test_a_game_under_way_is_joined_with_no_guess(visit, api):
    visitor = visit("history", size=PHONE)
    for name in ("New game", "Follow a real game", "Join a game under way"):
        visitor.press(name)
    boxes = {"foundations": "ac ad", "score1": "1", "score2": "1"}
    for seat, line in enumerate(SKETCH.splitlines()[:2], 1):
        columns = line.split("columns ")[1].split(";")[0].split(" / ")
        boxes |= {f"column{seat}{n}": column[-2:] for n, column in enumerate(columns)}
    for name, text in boxes.items():
        visitor.page.locator(f"[name={name}]").fill(text)
    visitor.press("Follow")
    visitor.sees("#about", "real cards")
    visitor.count(".card .emblem", 0)
    visitor.tap("stock-1")
    visitor.press("ace of diamonds")
    visitor.count('[aria-label="Foundation, ace of diamonds, played by Player 2"]', 1)
