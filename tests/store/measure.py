"""What a long history costs: `python tests/store/measure.py`. The routes are called with no server."""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

from devices import ALONE, Device

from dsai.store.disk import FILE_NAME, open_store

JUDGED = 1000  # of the games, which is as many as progress looks at


def milliseconds(action, times=9):
    def once():
        start = time.perf_counter()
        action()
        return 1000 * (time.perf_counter() - start)

    return median(once() for _ in range(times))


def measure(folder, count, save, judgments):
    device, names = Device(open_store(folder)), [f"{number:012x}" for number in range(count)]
    notebook = {"format": 2, "judgments": dict.fromkeys(names[-min(JUDGED, count // 20) :], judgments)}
    archive = {"kind": "dsai games", "format": 1, "games": dict.fromkeys(names, save), "notebook": notebook}
    body, start = json.dumps(archive).encode(), time.process_time()
    device.take(body)
    imported, game = time.process_time() - start, [device.look(device.new(7, rules="aces=free"))]

    def move():
        request = {"revision": game[0]["revision"], "seat": game[0]["movers"][0], "move": "end"}
        game[0] = device.call(f"games/{game[0]['id']}/move", request)

    print(
        f"{count:>6,} games: import {imported:.1f} s of processor time, "
        f"a move {milliseconds(move, 31):.1f} ms, "
        f"History {milliseconds(lambda: (device.call('games?limit=50'), device.call('results'))):.0f} ms, "
        f"progress {milliseconds(lambda: device.call('progress', {'study': False})):.0f} ms, "
        f"{(folder / FILE_NAME).stat().st_size / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        first = Device(open_store(Path(scratch, "first")))
        name = first.play(first.new(1, ALONE), 999)
        first.progress()
        exported = first.export()
        for count in 0, 2000, 20_000:
            save, judgments = exported["games"][name], exported["notebook"]["judgments"][name]
            measure(Path(scratch, str(count)), count, save, judgments)
