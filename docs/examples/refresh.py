"""Run the examples of docs/hints.md again and put their output in place. New weights change it."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent.parent


def dsai(*words: str) -> str:
    command = [sys.executable, "-X", "utf8", "-m", "dsai", *words]
    return subprocess.check_output(command, cwd=DOCS.parent, encoding="utf-8")


def rerun(block: re.Match[str]) -> str:
    return f"```console\n$ dsai {block[1]}\n{dsai(*shlex.split(block[1]))}```"


def main() -> None:
    manual = DOCS / "hints.md"
    text = re.sub(r"```console\n\$ dsai (.*)\n[^`]*```", rerun, manual.read_text(encoding="utf-8"))
    manual.write_text(text, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        review = Path(folder) / "review.html"
        dsai("analyze", "docs/examples/game.json", "--html", str(review))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 1150})
        page.goto(review.as_uri())
        page.screenshot(path=DOCS / "images" / "review.png")


if __name__ == "__main__":
    main()
