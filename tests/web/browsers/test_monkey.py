"""A seeded monkey plays whole games as people do at their worst, in `make browsers` and `make soak`.

Whenever the table is at rest its picture must be the position, and a gesture must make the move that it
meant and no other.
"""

import os
from random import Random

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from tables import COMPUTER, PERSON, PHONE, greedy_move

from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.session.turning import is_dead

GAMES = [
    ("players=2", [PERSON, PERSON]),
    ("turned=plays", [PERSON, COMPUTER]),
    ("players=4,aces=free", [COMPUTER, PERSON, COMPUTER, PERSON]),
    ("mode=one-deck", [PERSON, PERSON]),
    ("mode=race", [PERSON, PERSON]),
    ("mode=race", [PERSON, COMPUTER]),
]
SPEEDS = range(5)
SIZES = [(1280, 720), PHONE, (844, 390)]
FIRST_SEED = int(os.environ.get("DSAI_SEED", "0"))
# A short game changes its speed as it goes. A long one has the whole stock, and keeps one speed.
if os.environ.get("DSAI_THOROUGH"):
    PLANS = [(rules, seats, speed) for speed in reversed(SPEEDS) for rules, seats in GAMES]
else:
    PLANS = [(f"{rules},draw=3,passes=1", seats, None) for rules, seats in GAMES]
_CHOOSE = """([choice, times]) => {
  for (let n = 0; n < times; n++) document.querySelectorAll("#choices button")[choice].click();
}"""


class Monkey:
    def __init__(self, visitor, random, changes_speed):
        self.visitor, self.page, self.random = visitor, visitor.page, random
        self.antics = [self.reload, self.miss, self.open_a_dialog, self.resize, self.undo, self.keep_turning]
        self.antics += [self.dawdle] * changes_speed
        self.diary = []

    def play(self):
        while not (state := self.wait())["ending"]:
            if self.random.random() < 0.15:
                antic = self.random.choice(self.antics)
                self.diary.append(antic.__name__)
                antic(state)
            elif state["frame"]["blocking"]["left"] > 3 and self.is_bored(state):
                self.keep_turning(state)
            else:
                self.move(state)
        return self.visitor.rest()

    def is_bored(self, state):
        idle = all(entry["move"] == "end" for entry in state["log"][-6:])
        return idle and len(state["log"]) > 6 and not state["race"] and self.random.random() < 0.7

    def wait(self):
        """For the monkey's move. It does not always wait for the cards to land."""
        state = self.visitor.state()
        if state["race"] and state["race"]["paused"] and not state["ending"]:
            self.page.locator("#overlay [data-focus]").press("Enter")
            self.visitor.count("#overlay.veil:not([hidden])", 0)
        return self.visitor.rest(landed=self.random.random() < 0.6)

    def move(self, state):
        if not state["movers"]:  # done, in a race that the computer has yet to finish
            return self.page.wait_for_timeout(100)
        seat = self.random.choice(state["movers"])
        legal = state["frame"]["legal"][seat - 1]
        whims = [move for move in legal if move != "done"] or legal
        is_whim = self.random.random() < 0.1
        move = self.random.choice(whims) if is_whim else greedy_move(state, seat)
        if state["race"] and len(state["mine"]) < len(state["seats"]):
            return self.race(state, seat, move)
        gesture = self.random.choice([self.by_mouse, self.by_double_click, self.by_held_keys, self.by_list])
        if state["race"] and move == "end" and gesture == self.by_double_click:
            gesture = self.by_mouse  # a racer's second click is meant
        fate = self.random.choices(["answered", "unanswered", "never sent"], [18, 1, 1])[0]
        self.diary.append(f"{len(state['log'])}: seat {seat} {move} {gesture.__name__}, {fate}")
        if gesture in (self.by_mouse, self.by_double_click):
            self.visitor.rest()  # a card in flight would take the click
        if fate != "answered":
            self.visitor.lose_answer("move", arrives=fate == "unanswered")
        event = "requestfinished" if fate == "answered" else "requestfailed"
        with self.page.expect_event(event, lambda request: request.url.endswith("/move")):
            gesture(state, seat, move)
        made = self.choices_since(state, move)
        if fate == "never sent":
            self.visitor.sees("#toast", "did not get through")
            assert made == []
        else:
            assert made == [(seat, move)]

    def race(self, state, seat, move):
        """The computer may take the place, or end the game, under the monkey's hand."""
        self.diary.append(f"{len(state['log'])}: seat {seat} {move} in a race")
        try:
            with self.page.expect_response("**/move"):
                if move == "done":
                    self.page.locator("#done").dispatch_event("click")
                else:
                    self.by_held_keys(state, seat, move)
        except PlaywrightTimeout:
            assert self.visitor.state()["ending"]
        assert self.choices_since(state, move) in ([], [(seat, move)])

    def choices_since(self, before, meant=None):
        """The moves that people made, without forced aces or the turning that they asked for."""
        state = self.visitor.rest(landed=False)
        if state["ending"] == "blocked" and not state["race"]:  # a dead game has played itself out
            steps = Game.replay(Record.from_dict(self.visitor.api.get(f"games/{state['id']}/record"))).history
            state["log"] = [
                entry for entry, step in zip(state["log"], steps, strict=True) if not is_dead(step.position)
            ]
        forced = "aces=free" not in state["rules"]
        return [
            (entry["seat"], entry["move"])
            for entry in state["log"][len(before["log"]) :]
            if entry["seat"] in state["mine"] and entry["seat"] not in before["turning"]
            if entry["move"] == meant or not (forced and entry["move"][0] == "A")
        ]

    def by_mouse(self, state, seat, move):
        if move == "done":
            return self.by_list(state, seat, move)
        self.visitor.play_by_mouse(state, seat, move)

    def by_double_click(self, state, seat, move):
        if move != "end":
            places = [each for each in state["frame"]["legal"][seat - 1] if each[:2] == move[:2]]
            if len(places) > 1 or move == "done":
                return self.by_mouse(state, seat, move)
        deck = min(seat, len(state["frame"]["layouts"]))
        point = self.visitor.point(f"stock-{deck}" if move == "end" else f"{deck}-{move[:2]}")
        self.page.mouse.dblclick(*point, delay=self.random.choice([0, 40]))

    def by_held_keys(self, state, seat, move):
        deck = min(seat, len(state["frame"]["layouts"]))
        columns = state["frame"]["layouts"][deck - 1]["columns"]
        source = next((str(n) for n, column in enumerate(columns, 1) if move[:2] in column["cards"]), "w")
        if move == "done":
            return self.by_list(state, seat, move)
        self.page.locator(f'[data-spot="stock-{deck}"]').focus()
        for key in [self.random.choice(["e", "Enter"])] if move == "end" else [source, move[3].lower()]:
            for _ in range(self.random.randint(1, 4)):
                self.page.keyboard.down(key)
            self.page.keyboard.up(key)

    def by_list(self, state, seat, move):
        choices = [(each, legal) for each in state["movers"] for legal in state["frame"]["legal"][each - 1]]
        self.page.evaluate(_CHOOSE, [choices.index((seat, move)), 1 if state["race"] else 2])

    def reload(self, _):
        self.page.reload()
        self.page.locator(".card:visible").first.wait_for()
        if self.visitor.state()["race"]:
            self.visitor.count("#overlay:not([hidden])", 1)

    def miss(self, state):
        """Drop a card where nothing can go."""
        seat = self.random.choice(state["mine"])
        deck = min(seat, len(state["frame"]["layouts"]))
        cards = [
            card for column in state["frame"]["layouts"][deck - 1]["columns"] for card in column["cards"]
        ]
        if cards and seat in state["movers"]:
            self.visitor.rest()
            self.visitor.drag(f"{deck}-{self.random.choice(cards)}", f"stock-{deck}")
            assert self.choices_since(state) == []

    def open_a_dialog(self, state):
        self.page.locator(self.random.choice(["#open-guide", "#open-settings", "#open-new"])).dblclick()
        self.close_the_dialog(state)

    def dawdle(self, state):
        """A few moves at a slower speed."""
        self.set_speed(state, self.random.choice(SPEEDS[:-1]))
        for _ in range(3):
            if not (state := self.wait())["ending"]:
                self.move(state)
        self.set_speed(self.wait(), SPEEDS[-1])

    def set_speed(self, state, speed):
        self.page.locator("#open-settings").click()
        self.page.locator("[name=speed]").fill(str(speed))
        self.close_the_dialog(state)

    def close_the_dialog(self, state):
        self.visitor.count("dialog[open]", 1)
        if state["race"]:
            self.visitor.count("#overlay:not([hidden])", 1)
        self.page.keyboard.press("Escape")
        self.visitor.count("dialog[open]", 0)
        assert self.choices_since(state) == []

    def resize(self, _):
        width, height = self.random.choice(SIZES)
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def undo(self, state):
        if state["can_undo"]:
            with self.page.expect_response("**/undo"):
                self.page.locator("#undo").dblclick()
            self.visitor.sees("#toast", "Taken back")
            assert self.visitor.rest()["revision"] == state["revision"] + 1

    def keep_turning(self, state):
        if not state["race"] and "end" in state["frame"]["legal"][state["movers"][0] - 1]:
            with self.page.expect_response("**/turning"):
                self.page.locator("#skip").dblclick()


@pytest.mark.parametrize(
    ("number", "plan"), list(enumerate(PLANS)), ids=[f"{rules}-{speed}" for rules, _, speed in PLANS]
)
def test_the_monkey_is_never_surprised(visit, api, greedy_computer, number, plan):
    rules, seats, speed = plan
    random = Random(FIRST_SEED + number)
    state = api.new(random.randrange(10**6), rules, seats, pace=0.6 if "race" in rules else None)
    visitor = visit(state, size=random.choice(SIZES), speed=4 if speed is None else speed)
    monkey = Monkey(visitor, random, changes_speed=speed is None)
    try:
        state = monkey.play()
    except Exception as error:
        error.add_note(f"DSAI_SEED={FIRST_SEED}. The last gestures:\n" + "\n".join(monkey.diary[-8:]))
        raise
    print(f"{len(state['log'])} moves, {len(monkey.diary)} gestures")
    game = Game.replay(Record.from_dict(api.get(f"games/{state['id']}/record")))
    assert game.ending in ("out", "blocked")
    visitor.sees("#overlay .scores", "".join(map(str, game.position.scores)))
