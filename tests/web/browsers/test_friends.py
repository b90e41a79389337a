"""An evening on three phones: three games on the first links, with a dropped phone and a killed server."""

import os
from contextlib import ExitStack

from playwright.sync_api import expect
from sharing import Device, dsai_share
from tables import PHONE, greedy_move
from visitor import Visitor

# One pass through the stock, three cards at a time, makes a whole game short.
COMMAND = "--deal", "7", "--rules", "draw=3,passes=1,aces=free,start=1"
_HIDE = """(hidden) => {
  for (const [name, value] of Object.entries({ hidden, visibilityState: hidden ? "hidden" : "visible" }))
    Object.defineProperty(document, name, { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


class Friend(Visitor):
    def __init__(self, browser, device, **settings):
        super().__init__(browser, device, size=PHONE, autoTurn=False, **settings)
        self.come()

    def come(self):
        self.page.goto(self.api.link)
        self.page.locator(".card:visible").first.wait_for()

    def picture(self, name):
        if folder := os.environ.get("DSAI_SHOTS"):
            self.page.screenshot(path=f"{folder}/{name}.png", animations="disabled")

    def resign(self):
        self.press("Resign")
        self.page.locator("dialog").get_by_role("button", name="Resign").click()


def play(friends, moves=1000):
    """Greedy's moves, each made on the mover's own phone. `friends` are in the order of their seats."""
    state = friends[0].state()
    while not state["ending"] and state["due"] != "blocking" and moves:
        seat, made, moves = state["frame"]["turn"], len(state["log"]), moves - 1
        mover = friends[seat - 1]
        mover.count("#log li", made)
        mover.play_by_mouse(state, seat, greedy_move(state, seat))
        mover.page.locator("#log li").nth(made).wait_for(state="attached")
        state = mover.state()
    return state


def all_move_on(friends, last):
    for friend in friends:
        friend.page.wait_for_url(lambda url: "#/game/" in url and last["id"] not in url)
        friend.count("#overlay:not([hidden]) .scores", 0)
    assert len({friend.page.url.rpartition("/")[2] for friend in friends}) == 1
    return friends[0].state()


def test_an_evening(browser):
    with ExitStack() as server:
        ann = Friend(browser, server.enter_context(dsai_share("--port", "0", *COMMAND)), welcomed=False)
        links = [
            ann.page.get_by_label(f"Link for {name}", exact=True).input_value()
            for name in ("Player 2", "Watching")
        ]
        ann.sees(".links", "Has not come yet")
        ann.picture("1-host-invites")
        ann.page.get_by_role("textbox", name="Your name").fill("Ann")
        ann.press("To the table")
        ann.sees("#sharing", "Player 2 has not come yet")
        expect(ann.page.locator("#invite")).to_be_in_viewport()
        ann.picture("2-host-waits")
        bo, watcher = (Friend(browser, Device(link)) for link in links)
        everyone = ann, bo, watcher
        bo.picture("3-guest-comes")
        bo.press("Your name")
        bo.page.get_by_label("Name", exact=True).fill("Bo")
        bo.press("Save")
        ann.sees(".plate.seat-2", "Bo")
        expect(watcher.page.get_by_text("You are watching")).to_be_visible()
        watcher.count("#play-actions button:visible", 0)

        ann.sees("#status", "Your turn")
        ann.page.evaluate(_HIDE, True)
        assert ann.page.title().startswith("Your turn")
        ann.page.evaluate(_HIDE, False)
        first = play([ann, bo], 8)
        ann.picture("4-host-plays")
        watcher.picture("5-watcher")
        asker, other = (ann, bo) if first["log"][-1]["seat"] == 2 else (bo, ann)
        asker.press("Undo")
        other.sees("#sharing", "Yours: ")
        expect(other.page.locator("#undo")).to_be_disabled()
        other.picture("6-undo")
        other.press("No")
        asker.sees("#toast", "The move stands")
        play([ann, bo])

        watcher.press("Review")
        bo.press("Rematch")
        ann.sees("#sharing", "Bo would like a rematch")
        ann.picture("7-rematch")
        ann.press("Play again")
        second = all_move_on(everyone, first)
        assert (second["names"], second["mine"], bo.state()["mine"]) == (["Bo", "Ann"], [2], [1])
        second = play([bo, ann], 4)

        server.close()
        bo.sees("#sharing", "connection is lost")
        server.enter_context(dsai_share(*COMMAND))
        for friend in everyone:
            expect(friend.page.locator("#sharing")).to_be_hidden()
        assert len(play([bo, ann], 2)["log"]) == len(second["log"]) + 2
        bo.resign()
        watcher.sees("#overlay", "At this table")
        ann.page.get_by_role("link", name="Play").click()
        ann.page.wait_for_url(f"**/{second['id']}")

        ann.press("Other rules")
        ann.page.get_by_text("House rules", exact=True).wait_for()
        ann.page.locator('dialog [name="mode"]').select_option("race", force=True)
        ann.picture("8-other-rules")
        ann.press("Deal the cards")
        race = all_move_on(everyone, second)
        assert (race["names"], race["mine"]) == (["Bo", "Ann"], [2])
        expect(ann.page.locator("#sharing")).to_be_hidden()
        ann.press("Start the race")
        bo.press("Ready too")
        bo.sees("#status", "Race")
        bo.page.locator("#end").click()
        ann.count("#log li", 1)

        bo.page.goto("about:blank")
        ann.sees("#sharing", "Bo is away, so the race is paused")
        ann.picture("9-dropped")
        bo.come()
        bo.press("Resume the race")
        ann.press("Ready too")
        for racer in ann, bo:
            racer.sees("#status", "Race")
            racer.page.locator("#done").click()
        watcher.sees("#overlay", "blocked")
        bo.picture("10-guest-result")

        ann.press("Invite")
        ann.press("Replace the link for Bo")
        ann.press("Replace")
        bo.sees("#sharing", "Ask for a new one")
        bo.page.reload()
        bo.sees("h1", "Ask the host for a new link")
        bo.picture("11-replaced")
    for friend in everyone:
        friend.page.context.close()
        assert friend.faults == []
