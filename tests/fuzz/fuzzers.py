"""Damage good input at random, and see that each reader accepts it or refuses it with one clean message.

`make fuzz` runs this file. A failure names the fuzzer and the seed; `--only NAME --seed N` starts there.
"""

import argparse
import faulthandler
import io
import json
import re
import threading
import time
from collections import Counter
from functools import cache
from itertools import count
from random import Random
from unittest import mock

from dsai.coach.reasons.explain import plainly
from dsai.engines.outside.client import read_bestmove
from dsai.engines.outside.process import split_command
from dsai.engines.protocol import serve
from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.files import decode
from dsai.game.cards import CARDS
from dsai.game.position import Position
from dsai.game.record import Record, parse_records
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.game.typed import parse_move

HANG_SECONDS = 30
RULES = [
    "standard",
    "players=4,start=cut",
    "draw=3,passes=2,aces=free",
    "mode=race",
    "players=3,mode=one-deck",
]
NUMBERS = [
    "0",
    "1",
    "2",
    "7",
    "24",
    "53",
    "-1",
    "0.5",
    "1e999",
    "nan",
    "9999",
    str(2**64),
    "9" * 5000,
    "٣",
    "²",
]
SIGNS = [*" \t\n\r\0\x1b;#/|,:=-?x\"'\\[]{}♥\ufe0f\ufeff\xa0\u202e\ud800ßİſK🂼🂷🂠", "??x99", "##", "[" * 3000]
VALUES = [
    None,
    True,
    -1,
    0,
    3,
    2**53,
    1e308,
    float("nan"),
    "",
    "end",
    "7H",
    "out",
    [],
    [[]],
    [1],
    {},
    "\x1b[2J",
]
SPECS = [
    "random:seed=1",
    "greedy",
    "book",
    "best:ms=10,threads=2",
    "expectimax:depth=3,nodes=1000,seed=5",
    "mcts:eval=playout,ms=5",
    "level3",
    "best:weights=missing.net",
]


@cache
def games():
    """Under each of the rules, a whole dealt game, and its start as if played on a real table."""
    found, greedy = [], create_engine("greedy")
    for deal, rules in enumerate(RULES):
        dealt = Game(deal, rules)
        real = Game.at_table(dealt.start)
        while not dealt.is_over:
            step = dealt.play(greedy.choose(dealt.position))
            if len(real.history) < 30:
                real.play(step.move)
                for card in step.turned:
                    real.reveal(card)
        found += [dealt, real]
    return found


def some_position(random):
    return random.choice(random.choice(games()).history).position


def damaged(text, random):
    for _ in range(random.choice([0, 1, 1, 1, 2, 3, 8])):
        parts = re.findall(random.choice([r"(?s).", r"\w+|\W", r".*\n|.+", r"\d+|\D+"]), text) or [""]
        place, other = random.randrange(len(parts)), random.randrange(len(parts))
        match random.randrange(7):
            case 0:
                del parts[place]
            case 1:
                del parts[place:]
            case 2:
                parts[place], parts[other] = parts[other], parts[place]
            case 3:
                parts[place] *= random.choice([2, 2, 30, 10_000 // max(1, len(parts[place]))])
            case 4:
                parts[place] = random.choice(NUMBERS)
            case 5:
                parts[place] = str(random.choice(CARDS))
            case 6:
                parts.insert(place, random.choice(SIGNS))
        text = "".join(parts)
    return text


def as_saved(text, random):
    data = text.encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]), "replace")
    return data if random.random() < 0.9 else data[: random.randrange(len(data) + 1)] + random.randbytes(3)


def fuzz_position(random):
    lines = some_position(random).text().split("\n")
    kept = [line for line in lines if not line.startswith(("played", "stock")) or random.random() < 0.6]
    text = damaged("\n".join(kept), random)
    sketch = Sketch.parse(text if random.random() < 0.8 else decode(as_saved(text, random)))
    for position in sketch.samples(2):  # what is accepted must be fit to play on
        assert Position.parse(str(position)) == position
        assert all(plainly(position, plan).sentence(None) for plan in position.plans())


def fuzz_move(random):
    position = some_position(random)
    move = random.choice(position.legal_moves())
    forms = [
        str(move),
        str(move).lower().replace("-", " "),
        f"{random.choice(CARDS).pretty} 8s",
        "w 5",
        "done",
    ]
    assert parse_move(position, damaged(random.choice(forms), random)) in position.legal_moves()


def fuzz_record(random):
    data = random.choice(games()).record().to_dict()
    if random.random() < 0.5:
        key = random.choice([*data, "loser", "start", "seats"])
        if isinstance(items := data.get(key), list) and items and random.random() < 0.7:
            items[random.randrange(len(items))] = random.choice([*VALUES, *items[:20]])
        else:
            data[key] = random.choice(VALUES)
        text = json.dumps(data)
    else:
        text = damaged(json.dumps(data, indent=random.choice([None, 1])), random)
    for record in parse_records(decode(as_saved(text, random))):
        Game.replay(record)
        assert Record.parse(record.to_json()).moves == record.moves


def fuzz_spec(random):
    if random.random() < 0.1:  # a command is only split, never started
        split_command(damaged("./engine --name 'two words' ~", random), None)
    elif "exec" not in (spec := damaged(random.choice(SPECS), random)).lower():
        create_engine(spec).close()


def fuzz_protocol(random):
    position = some_position(random)
    script = ["dsi", "setoption name seed value 4", "newgame", "isready", f"position {position}"]
    script += ["go movetime 5 nodes 100 depth 2 time 900 inc 1", "stop"]
    requests = (
        as_saved(damaged("\n".join(script), random), random).replace(b"quit", b"")
        + b"\nisready\ngo nodes last\n"
    )
    answers = io.BytesIO()
    with mock.patch.object(threading, "excepthook") as crashed:
        serve(create_engine("greedy"), "greedy", io.BytesIO(requests), answers)
    assert not crashed.called, crashed.call_args
    *said, error, move = answers.getvalue().decode().splitlines()
    assert "readyok" in said and move == "bestmove none"  # it still listens, and its queue still runs
    assert any(cause in error for cause in ("not 'last'", "needs a position"))
    answer = damaged(str(random.choice(position.legal_moves())), random)
    assert read_bestmove(position, answer) in position.legal_moves()


FUZZERS = {
    "position": fuzz_position,
    "move": fuzz_move,
    "record": fuzz_record,
    "spec": fuzz_spec,
    "protocol": fuzz_protocol,
}


def attempt(name, seed):
    """Whether the input of this seed was accepted."""
    try:
        try:
            FUZZERS[name](Random(seed))
        except InputError as error:
            message = str(error)
            assert 0 < len(message) < 600 and not re.search("[\0-\x1f\x7f]", message), repr(message)
            return False
    except Exception as error:
        error.add_note(f"Again: python tests/fuzz/fuzzers.py --only {name} --seed {seed}")
        raise
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--seed", type=int, default=Random().randrange(10**9))
    parser.add_argument("--only", choices=FUZZERS)
    options = parser.parse_args()
    names = [options.only] if options.only else list(FUZZERS)
    faulthandler.enable()
    for name in names:
        print(f"{name}, from seed {options.seed}: ", end="", flush=True)
        stop, accepted = time.monotonic() + options.seconds / len(names), Counter()
        for seed in count(options.seed):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            accepted[attempt(name, seed)] += 1
            if time.monotonic() > stop:
                break
        print(f"{accepted[True]:,} accepted, {accepted[False]:,} refused")


if __name__ == "__main__":
    main()
