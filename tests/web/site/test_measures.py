"""The site beside the native build. `make test-site` prints the figures, and the times are not judged."""

import gzip
from pathlib import Path
from statistics import median

from hosting import SITE

from dsai.bench import speed

ROUNDS = 5
_START_PYTHON = """async ([script, bench]) => {
  window.python = await (await import(script)).startPython(() => {});
  python.runPython(bench);
}"""

_STOPWATCH = """window.ready = new Promise((resolve) => {
  new MutationObserver(() => document.querySelector("#choices button") && resolve(performance.now()))
    .observe(document, { subtree: true, childList: true });
});"""


def test_the_first_load_is_under_8_mb():
    size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in SITE.rglob("*") if file.is_file())
    print(f"all files, with gzip: {size / 1e6:.2f} MB")
    assert size < 8e6


def test_the_core_has_the_native_signature(arrive, host):
    page, build = arrive().page, f"{host.address}/{host.build.name}"
    page.goto(f"{build}/licences.txt")  # which, unlike the page itself, may run WebAssembly
    page.evaluate(_START_PYTHON, [f"{build}/js/site/python.js", Path(speed.__file__).read_text("utf-8")])

    def in_browser(code):
        return page.evaluate("(code) => python.runPython(code)", code)

    assert in_browser("signature()") == speed.signature()
    rates = [(in_browser("nodes_per_s('best', 0.5)"), speed.nodes_per_s("best", 0.5)) for _ in range(ROUNDS)]
    print("nodes a second, in the browser and natively:", *(f"{a:,.0f}/{b:,.0f}" for a, b in rates))
    print(f"median ratio: {median(a / b for a, b in rates):.2f}")


def test_a_later_start_needs_no_host(arrive, host):
    visitor = arrive().go("deal?number=7&seats=you.you")
    visitor.wait_for_my_move()
    visitor.wait_until_kept()
    visitor.page.add_init_script(_STOPWATCH)
    host.stop()
    times = []
    for _ in range(ROUNDS):
        visitor.reload()
        times.append(visitor.page.evaluate("ready") / 1000)
    print("seconds to the first card that can be moved:", *(f"{time:.2f}" for time in times))
    assert visitor.rest()["movers"] == [1]
