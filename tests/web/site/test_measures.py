"""The site beside the native build. `make test-site` prints the figures, and the times are not judged."""

import gzip
from pathlib import Path
from time import process_time

from hosting import SITE

from dsai.bench import speed

ROUNDS = 3
_SEARCHES = "sum(_searcher('best').analyse(each, Limits(nodes=40_000)).nodes for each in positions())"
_START_PYTHON = """async ([script, bench]) => {
  window.python = await (await import(script)).startPython(() => {});
  python.runPython(bench);
}"""

_STOPWATCH = """window.ready = new Promise((resolve) => {
  new MutationObserver(() => document.querySelector("#choices button") && resolve(performance.now()))
    .observe(document, { subtree: true, childList: true });
});"""


def processor_seconds(browser):
    """Used so far by all of its processes."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes)


def test_the_first_load_is_under_8_mb():
    size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in SITE.rglob("*") if file.is_file())
    print(f"all files, with gzip: {size / 1e6:.2f} MB")
    assert size < 8e6


def test_the_core_has_the_native_signature(browser, arrive, host):
    page, build = arrive().page, f"{host.address}/{host.build.name}"
    page.goto(f"{build}/licences.txt")  # which, unlike the page itself, may run WebAssembly
    page.evaluate(_START_PYTHON, [f"{build}/js/site/python.js", Path(speed.__file__).read_text("utf-8")])

    def in_browser(code):
        return page.evaluate("(code) => python.runPython(code)", code)

    assert in_browser("signature()") == speed.signature()
    ratios = []
    for _ in range(ROUNDS):  # by processor time, which other work on the machine hardly changes
        start = processor_seconds(browser)
        nodes = in_browser(_SEARCHES)
        seconds, start = processor_seconds(browser) - start, process_time()
        assert eval(_SEARCHES, vars(speed)) == nodes
        ratios.append((process_time() - start) / seconds)
    print("nodes a second, as a share of the native build's:", *(f"{ratio:.2f}" for ratio in ratios))


def test_a_later_start_needs_no_host(browser, arrive, host):
    visitor = arrive().go("deal?number=7&seats=you.you")
    visitor.wait_for_my_move()
    visitor.wait_until_kept()
    visitor.page.add_init_script(_STOPWATCH)
    host.stop()
    for _ in range(ROUNDS):
        start = processor_seconds(browser)
        visitor.page.reload()
        seconds, used = visitor.page.evaluate("ready") / 1000, processor_seconds(browser) - start
        print(f"to the first card that can be moved: {seconds:.2f} s, and {used:.2f} s of processor time")
    assert visitor.rest()["movers"] == [1]
