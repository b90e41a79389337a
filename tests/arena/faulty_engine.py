"""The example engine with a fault: `faulty_engine.py FAULT [FILE]`."""

import os
import sys
import time

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "..", "tournaments"))
import example_engine

FAULT, FILE = [*sys.argv[1:], None][:2]
sound_choice = example_engine.choose
calls = 0


def note(text):
    with open(FILE, "a") as file:
        print(text, file=file)


def choose(table):
    global calls
    calls += 1
    if calls == 1 and FAULT != "sound":
        print("last words", file=sys.stderr, flush=True)
    if FAULT == "crash" or (FAULT == "crash-once" and not os.path.exists(FILE)):
        if FILE:
            note("crashed")
        os.kill(os.getpid(), 9)
    while FAULT.startswith("flood"):
        os.write(
            2 if FAULT == "flood-error" else 1, b"x" * 9999 if FAULT == "flood-line" else b"info x\n" * 999
        )
    if FAULT == "family":
        start_family()
    if FAULT in ("hang", "family"):
        time.sleep(300)
    if FAULT == "slow":
        time.sleep(0.1)
    if FAULT == "stuck-once" and not os.path.exists(FILE):
        note("stuck")
        time.sleep(300)
    if FAULT == "exit":
        sys.exit(3)
    if FAULT == "binary":
        os.write(1, b"\xff\xfe\x1b[2J\n")
    if FAULT == "chatty":
        print("info depth 1 win 0.25\ninfo string we win 1\n\nwho knows what this is\r")
    if FAULT == "forgetful" and calls > 12 and not sound_choice(table).startswith("A"):
        return "end"
    answers = {"illegal": "KH-F", "garbled": "kh to 5", "whole-turn": f"{sound_choice(table)}\nbestmove end"}
    return answers.get(FAULT, sound_choice(table))


def start_family():
    """A child in our process group, and a grandchild that has left it and lost its parent."""
    import subprocess

    sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(300)"]
    daemon = (
        f"import subprocess as s; print(s.Popen({sleeper}, start_new_session=True, stdout=s.DEVNULL).pid)"
    )
    escaped = (
        subprocess.check_output([sys.executable, "-S", "-c", daemon]) if sys.platform == "linux" else b""
    )
    note(f"{os.getpid()} {subprocess.Popen(sleeper).pid} {escaped.decode().strip()}")


class Eavesdropper:
    def __init__(self, stream):
        self.stream, self.reconfigure = stream, stream.reconfigure

    def __iter__(self):
        for line in self.stream:
            note(f"{os.getpid()} {line.strip()}")
            if line.strip() == "dsi":
                print("option name seed type spin\noption name style type string")
                print("option name depth type spin default 2 min 1 max 9\nwants legal")
                print("option name mood type combo default calm var calm var very angry")
            yield line


if FAULT == "stillborn":
    sys.exit("no weights found")
if FAULT == "deaf":  # it never reads again, so its input fills up
    print("dsiok\nreadyok", flush=True)
    time.sleep(300)
if FAULT == "listen":
    sys.stdin = Eavesdropper(sys.stdin)
example_engine.choose = choose
example_engine.main()
if FAULT == "clinging":
    time.sleep(300)
