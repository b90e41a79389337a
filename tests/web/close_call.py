"""A close call from a lost game is settled, on a server or on the static site."""

import re

from playwright.sync_api import expect
from tables import PERSON, greedy_record

SMALL_PHONE = (390, 720)


def lose_a_game(post):
    """Returns its id."""
    seats, record = [PERSON, {"level": "level1"}], greedy_record(6).to_dict()
    state = post("retry", seats=seats, record=record, index=40)
    return post(f"games/{state['id']}/resign", revision=state["revision"], seat=1)["id"]


def settle(visitor, name):
    """Think longer about the first mistake. Returns what the review then says of its cost."""
    page = visitor.go(f"review/{name}").page
    visitor.sees("#review", "Mistake 1 of")
    page.locator("#review").get_by_role("button", name="Think longer").click()
    visitor.sees(".thinking:visible", "Thinking…")
    visitor.sees(".lesson small", "after")
    visitor.count("#review .graph", 1)  # the review has gone on meanwhile

    table, second = (page.locator(each).bounding_box() for each in ("#felt", ".thinking .row >> nth=1"))
    assert table["y"] >= 0 and second["y"] + second["height"] <= page.viewport_size["height"]
    assert second["y"] >= table["y"] + table["height"] or second["x"] >= table["x"] + table["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    visitor.press("Stop")
    visitor.sees(".thinking:visible", "Searched")
    page.wait_for_function(
        """() => {
          const depth = (css) => document.querySelector(css).textContent.match(/[\\d.]+ \\w+ positions/)[0];
          return depth(".lesson small") === depth(".thinking:not([hidden]) p");
        }"""
    )
    return page.locator(".lesson small").inner_text()


def roll_out(visitor):
    visitor.press("Roll out")
    expect(visitor.page.locator(".thinking:visible")).to_contain_text(re.compile(r"[1-9]\d* games each"))
    visitor.press("Stop")
    visitor.sees(".thinking:visible", "Roll on")


def find_again(visitor, verdict):
    """It may be deeper, as the step that was under way at Stop is kept too."""
    visitor.count("#review .graph", 1)
    visitor.sees(".lesson small", "after")
    found = visitor.page.locator(".lesson small").inner_text()
    assert found == verdict or _positions(found) > _positions(verdict)
    visitor.sees("#advice", f"From a search of {found.partition('after ')[2]}")


def _positions(verdict):
    number, unit = re.search(r"after ([\d.]+) (\w+)", verdict).groups()
    return float(number) * {"thousand": 1e3, "million": 1e6}[unit]
