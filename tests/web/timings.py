"""Measures how soon the table is up, and how soon a move shows: `python tests/web/timings.py`."""

import os
import sys
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import sync_playwright
from tables import PERSON, dsai_play, find_browser

# From letting go of the mouse to the end of the first frame that is drawn after the cards have changed.
_STOPWATCH = """() => {
  window.delays = [];
  addEventListener("pointerup", ({ timeStamp }) => {
    const drawn = () => delays.push(performance.now() - timeStamp);
    const watcher = new MutationObserver(() => {
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(drawn));
    });
    watcher.observe(document.querySelector("#table"), { attributeFilter: ["style"], subtree: true });
  }, true);
}"""


def main():
    sys.path.append(str(Path(__file__).parents[1]))
    from visitor import Visitor

    with TemporaryDirectory() as os.environ["DSAI_DATA"], sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=find_browser(), args=["--disable-background-networking"]
        )
        page, started = browser.new_page(), perf_counter()
        with dsai_play() as api:
            page.goto(str(api.client.base_url))
            page.locator(".card").first.wait_for(state="attached")
            print(f"the table is up after {perf_counter() - started:.2f} s")
            page.close()

            visitor = Visitor(browser, api).go(api.new(1664, seats=[PERSON, PERSON]))
            visitor.page.evaluate(_STOPWATCH)
            visitor.play_to_the_end()
            delays = visitor.page.evaluate("delays")
            typical, slow = median(delays), quantiles(delays, n=20)[-1]
            print(f"{len(delays)} moves: median {typical:.0f} ms, 95% within {slow:.0f} ms")


if __name__ == "__main__":
    main()
