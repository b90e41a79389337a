"""The manual's examples run. A `python` block stands alone; a page's `pycon` blocks are one session."""

import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from extras import need

ROOT = Path(__file__).parents[2]
PAGES = {
    page.name: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
EXTRAS = {"interop.openspiel": "pyspiel", "interop.pettingzoo": "pettingzoo", "distributed": "distributed"}


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


SCRIPTS = {
    f"{name}-{number}": script
    for name, text in sorted(PAGES.items())
    for number, script in enumerate(blocks(text, "python"), 1)
}
SESSIONS = {
    name: "\n".join(found) for name, text in sorted(PAGES.items()) if (found := blocks(text, "pycon"))
}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tournaments", tmp_path / "tournaments")
    monkeypatch.chdir(tmp_path)


def test_the_examples_are_found():
    assert "api.md-1" in SCRIPTS
    assert "api.md" in SESSIONS


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_runs(name):
    for word, package in EXTRAS.items():
        if word in SCRIPTS[name]:
            need(package)
    Path("example.py").write_text(SCRIPTS[name], encoding="utf-8")
    run = subprocess.run([sys.executable, "-X", "utf8", "example.py"], input=b"", capture_output=True)
    assert run.returncode == 0, run.stderr.decode(errors="replace")


@pytest.mark.parametrize("name", SESSIONS)
def test_a_session_shows_what_happens(name):
    session = doctest.DocTestParser().get_doctest(SESSIONS[name], {}, name, name, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(session)
    assert attempted and not failed
