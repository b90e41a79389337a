import io
import signal
import sys
from typing import NamedTuple

import pytest

from dsai.cli import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def pytest_configure():
    # A shell starts background jobs with Ctrl-C ignored, and the tests of Ctrl-C would wait for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    """No test touches the saved games of whoever runs it."""
    monkeypatch.setenv("DSAI_DATA", str(tmp_path / "dsai-data"))


@pytest.fixture
def run_dsai(capsys, monkeypatch):
    """Run a command in this process: `run_dsai("moves", "-", typed=text)`."""

    def run(*arguments, typed=""):
        data = typed.encode() if isinstance(typed, str) else typed
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
