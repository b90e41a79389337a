"""Cards as large as the room allows, no text cut off, and no message on the table."""

import pytest
from playwright.sync_api import expect
from tables import COMPUTER, PERSON, greedy_move, greedy_record

# The least width of my own cards: in a game of two, in its review, and at other tables.
LEAST = {(390, 720): (42, 40, 40), (844, 390): (40, 40, 33), (1280, 800): (80, 72, 60)}
# Text that its box, or one that does not scroll, or the side of the window cuts short.
_CUT_OFF = """() => {
  const cut = [];
  const walker = document.createTreeWalker(document.querySelector("dialog[open]") ?? document.body, 4);
  while (walker.nextNode()) {
    const [text, range] = [walker.currentNode, document.createRange()];
    const parent = text.parentElement;
    if (!text.data.trim() || !parent.checkVisibility({ visibilityProperty: true })) continue;
    if (parent.closest(".unseen, header span, textarea, select, .card, svg")) continue;
    range.selectNode(text);
    const { left, right, bottom } = range.getBoundingClientRect();
    let [isCut, scrolls] = [left < -1 || right > innerWidth + 1, false];
    for (let box = parent; box !== document.body; box = box.parentElement) {
      const [{ overflowX, overflowY }, edge] = [getComputedStyle(box), box.getBoundingClientRect()];
      if (!edge.width) continue;
      scrolls ||= overflowY === "auto";
      if (overflowX !== "visible" || box.matches("button")) isCut ||= right > edge.right + 1;
      if (overflowY === "hidden" && !scrolls) isCut ||= bottom > edge.bottom + 1;
    }
    if (isCut) cut.push(text.data);
  }
  return cut;
}"""

_IS_ON_TOP = """(element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def widths(visitor):
    return [stock.bounding_box()["width"] for stock in visitor.page.locator("#table .spot.stock").all()]


def check(visitor, least=0, *in_sight):
    visitor.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert visitor.page.evaluate(_CUT_OFF) == []
    if least:
        mine = visitor.page.locator('#table [data-spot="stock-1"]').bounding_box()["width"]
        assert mine >= least and mine >= max(widths(visitor)) - 0.1
    felt = visitor.page.locator("#felt").bounding_box()
    for selector in in_sight:
        expect(visitor.page.locator(selector)).to_be_in_viewport(ratio=0.99)
        box = visitor.page.locator(selector).bounding_box()
        assert box["x"] >= felt["x"] + felt["width"] - 1 or box["y"] >= felt["y"] + felt["height"] - 1


@pytest.mark.parametrize("size", LEAST)
def test_a_game_its_hint_its_end_and_its_review(visit, api, greedy_computer, size):
    state = api.new(1664, "draw=3,passes=1", [PERSON, {"level": "level5"}], series=2)
    while len(state["log"]) < 24 or not state["movers"] or state["forced"]:
        is_free = state["movers"] and not state["forced"]
        state = api.move(state, "end") if is_free else api.step(state)
    visitor = visit(state, size=size)
    check(visitor, LEAST[size][0], "#series", "#resign", "#end")
    visitor.press("Hint")
    visitor.sees("#advice", "Play it")
    check(
        visitor,
        LEAST[size][0],
        *(["#advice .row >> nth=0", "#advice .buttons"] if size[1] == 800 else ["#tip"]),
    )
    visitor.page.locator("#hint").click()
    visitor.sees(".why [role=status]", "1 of")
    check(visitor)
    visitor.press("Done")
    visitor.play_by_mouse(state, 1, greedy_move(state, 1))
    visitor.wait_for_my_move(len(state["log"]) + 1)
    visitor.press("Undo")
    check(visitor, LEAST[size][0], "#toast")
    visitor.press("Resign")
    visitor.page.locator("dialog").get_by_role("button", name="Resign").click()
    visitor.sees("#overlay", "resigned")
    check(visitor)
    visitor.press("Look at the table")
    check(visitor, 0, "#again", "#end")
    visitor.go(f"review/{state['id']}").sees(".tour", "Mistake 1 of")
    check(visitor, LEAST[size][1], ".lesson p", ".lesson button >> nth=0", ".tour")


@pytest.mark.parametrize("size", LEAST)
def test_other_tables_and_the_set_up_form(visit, api, size):
    record = greedy_record(3, "players=4").to_dict()
    visitor = visit(api.post("retry", record=record, index=20, seats=[PERSON, *[COMPUTER] * 3]), size=size)
    visitor.wait_for_my_move()
    check(visitor, LEAST[size][2])
    for rules, seats in ("players=3", [PERSON, COMPUTER, COMPUTER]), ("mode=race", [PERSON, PERSON]):
        visitor.go(api.new(5, rules, seats)).count(".mat", len(seats))
        check(visitor, LEAST[size][2])
    visitor.go("board").press("Set up card by card")
    cards = visitor.page.locator(".editor .palette button")
    assert cards.first.bounding_box()["width"] >= 44
    check(visitor)


def uncovered(visitor, *selectors):
    for selector in selectors:
        element = visitor.page.locator(selector).last
        expect(element).to_be_in_viewport(ratio=0.99)
        assert element.evaluate(_IS_ON_TOP), selector


@pytest.mark.parametrize("size", LEAST)
def test_a_real_game_is_set_up_and_put_right(visit, api, size):
    visitor = visit("history", size=size)
    for name in ("New game", "Follow a real game", "Join a game under way", "Follow"):
        visitor.press(name)
    visitor.sees(".editor .error", "needs a face-up one")
    uncovered(visitor, ".editor .error", "[aria-invalid]", ".editor .primary", '[data-card="KS"]')
    visitor.page.keyboard.press("Escape")
    visitor.press("Enter the first cards")
    uncovered(visitor, ".dealt .target", '[data-card="KS"]', ".compact .buttons button")

    cards = ["2H", "9C", "8D", "KS", "5S", "5D", "JC", "3C", "4C", "6C", "7C", "TC", "QC", "KC"]
    visitor.go(api.move(api.post("follow", seats=[PERSON, PERSON], cards=cards), "8D-2"))
    uncovered(visitor, ".banner h2", '[data-card="KS"]')
    visitor.press("Correct an entry")
    visitor.page.get_by_role("button", name="9♣ dealt").click()
    visitor.press("9 of hearts")
    check(visitor, 40, "#misfit", "#undo")

    visitor.go(api.move(api.post("follow", rules="draw=3", seats=[PERSON, PERSON], cards=cards), "end"))
    visitor.press("4 of hearts")
    visitor.sees("#overlay", "and the next card?")
