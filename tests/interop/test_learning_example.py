import re
import subprocess
import sys
from pathlib import Path


def test_the_example_learns_to_beat_random_and_its_untrained_self():
    script = Path(__file__).parents[2] / "docs" / "examples" / "learn.py"
    printed = subprocess.check_output([sys.executable, "-X", "utf8", script], encoding="utf-8")
    rows = re.findall(r"(?m)^\d  (\w+) +\S+ ± \S+ +([\d.]+)(?: ± ([\d.]+))?%", printed)
    highest = {name: float(score) + float(error or 0) for name, score, error in rows}
    assert highest["random"] < 30 and highest["untrained"] < 50, printed
    assert "Forfeits" not in printed
