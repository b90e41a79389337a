"""Someone at the page, with a mouse, a finger or a keyboard."""

import json
from copy import copy
from pathlib import Path

from extras import need
from playwright.sync_api import expect
from tables import PATIENCE_MS, greedy_move

AT_REST = Path(__file__).with_name("at_rest.js").read_text("utf-8")
# Resolves to the server's state once the page has drawn `moves` moves and waits for a person.
_MY_MOVE = """async ([moves, patience]) => {
  const ready = () => document.querySelector("#log").children.length >= moves
    && document.querySelector("#choices button, #overlay:not([hidden]) .scores");
  await new Promise((resolve, reject) => {
    const watcher = new MutationObserver(() => ready() && resolve(watcher.disconnect()));
    if (ready()) return resolve();
    watcher.observe(document.body, { childList: true, subtree: true });
    setTimeout(reject, patience, new Error(`stuck before move ${moves}`));
  });
  return (await fetch(`api/games/${location.hash.split("/")[2]}`)).json();
}"""
# A card that is still sliding would be gone from the point by the time of the click.
_TOP_EDGE = """async (selector) => {
  const element = document.querySelector(selector);
  const slides = () => element.getAnimations();
  while (slides().length) await Promise.allSettled(slides().map((slide) => slide.finished));
  const { x, y, width } = element.getBoundingClientRect();
  return [x + width / 2, y + width / 6];
}"""


class Visitor:
    def __init__(self, browser, api, size=(1280, 720), touch=False, **settings):
        self.api, self.address, self.faults = api, str(api.client.base_url), []
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, has_touch=touch)
        stored = json.dumps(json.dumps({"welcomed": True, "speed": 4} | settings))
        context.add_init_script(f"if (location.host) localStorage['dsai.settings.1'] ??= {stored}")
        context.set_default_timeout(PATIENCE_MS)
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on(
            "console", lambda line: "Content Security" in line.text and self.faults.append(line.text)
        )

    def go(self, place):
        """To a game, given its state, or to another part of the page."""
        self.page.goto(f"{self.address}/#/" + (place if isinstance(place, str) else f"game/{place['id']}"))
        self.page.locator(".card:visible, .levels:visible").first.wait_for()
        return self

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def count(self, selector, number):
        expect(self.page.locator(selector)).to_have_count(number)

    def wait_for_my_move(self, moves=0):
        while True:
            state = self.page.evaluate(_MY_MOVE, [moves, PATIENCE_MS])
            if state["ending"] or (state["movers"] and not (state["forced"] or state["due"] == "blocking")):
                return self.page.evaluate(_MY_MOVE, [len(state["log"]), PATIENCE_MS])
            moves = len(state["log"]) + 1

    def state(self):
        """The game on the page, as the server has it."""
        return self.api.get(f"games/{self.page.url.rpartition('/')[2]}")

    def rest(self, landed=True):
        """Wait until nothing moves, and check that the picture is then the position. Returns the game.

        Unless they must have `landed`, cards may still be sliding, and the picture is not checked.
        """
        state, faults = self.page.evaluate(f"(given) => (\n{AT_REST})(...given)", [PATIENCE_MS, landed])
        assert faults == []
        return state

    def second_tab(self):
        other = copy(self)
        other.page = self.page.context.new_page()
        other.page.on("pageerror", lambda error: self.faults.append(error.stack))
        other.page.goto(self.page.url)
        other.page.locator(".card:visible, .levels:visible").first.wait_for()
        return other

    def lose_answer(self, route, arrives=True):
        """The next such request gets no answer, whether or not it `arrives`."""
        self.page.route(f"**/{route}", lambda lost: (arrives and lost.fetch(), lost.abort()), times=1)

    def tap(self, name):
        self.page.mouse.click(*self.point(name))

    def point(self, name):
        """Where to touch a card, such as `1-7H`, or a place, such as `column-1-5`."""
        return self.page.evaluate(_TOP_EDGE, f'[data-key="{name}"], [data-spot="{name}"]')

    def drag(self, source, target, drop=True):
        self.page.mouse.move(*self.point(source))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(target))
        if drop:
            self.page.mouse.up()

    def play_by_mouse(self, state, seat, move):
        frame, (card, _, to) = state["frame"], move.partition("-")
        deck = 1 if frame["mode"] == "one-deck" else seat
        if move == "done":
            self.page.locator("#done").click()
        elif move == "end":
            self.page.mouse.click(*self.point(f"stock-{deck}"))
        elif to == "F":
            self.drag(f"{deck}-{card}", "pile-0")
        else:
            self.drag(f"{deck}-{card}", f"column-{deck}-{to}")

    def play_to_the_end(self):
        """Play greedy's moves for every person, checking that each gesture made the move that it meant."""
        state = self.wait_for_my_move()
        while not state["ending"]:
            seat, made = state["movers"][0], len(state["log"])
            move = greedy_move(state, seat)
            self.play_by_mouse(state, seat, move)
            state = self.wait_for_my_move(made + 1)
            assert (state["log"][made]["seat"], state["log"][made]["move"]) == (seat, move)
        return state

    def check_access(self):
        axe = need("axe_playwright_python.sync_playwright").Axe()
        found = axe.run(self.page).response["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        assert [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]] == []
