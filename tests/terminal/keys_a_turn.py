"""Follows whole games through `dsai follow` and counts the keys: `python tests/terminal/keys_a_turn.py`.

In each game one card is mistyped, and put right when the real one comes up. Spaces and Enter count as keys.
"""

import re
import subprocess
import sys
from itertools import combinations, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from dsai import Game, InputError, create_engine, read_records
from dsai.game.cards import DONE, END
from dsai.game.options import RULE_SETS
from dsai.game.reading import read_known_cards
from dsai.session.entries import entries_of, first_cards, put
from dsai.session.typed_turn import ClashError, read_turn

DEALS = 5


def words_of(step, briefly):
    cards = [str(card) for card in step.turned]
    if step.move == END:
        return cards or ["e"]
    if step.move == DONE:
        return ["done"]
    places = [move for move in step.position.legal_moves() if move.card == step.move.card]
    return [str(step.move.card if briefly and len(places) == 1 else step.move).replace("-", ""), *cards]


def lines_of(game):
    """A line a turn: as short as it can be, or spelled out where dsai would ask what it means."""
    twin = Game.at_table(game.start)
    for seat, steps in groupby(game.history, lambda step: step.seat):
        steps = list(steps)
        short, full = (
            " ".join(w for step in steps for w in words_of(step, briefly)) for briefly in (True, False)
        )
        wanted = [str(value) for step in steps for value in (step.move, *step.turned)]
        for line in short, full, " ".join(wanted):
            try:
                entries = read_turn(twin, seat, line)
            except InputError:
                continue
            if [str(entry.value) for entry in entries] == wanted:
                break
        yield seat, line.lower()
        for entry in entries:
            put(twin, entry)


def with_a_slip(game, turns):
    """One player's card is typed as another that they turn later, with nothing amiss until then."""
    places = {}
    for at, (seat, line) in enumerate(turns):
        for card in read_known_cards(line) if re.fullmatch(r"(\w[cdhs] ?)+", line) else ():
            places.setdefault((seat, str(card).lower()), at)
    for ((seat, right), first), ((other, wrong), second) in combinations(places.items(), 2):
        lines = [*turns[:first], (seat, turns[first][1].replace(right, wrong)), *turns[first + 1 :]]
        if seat == other and second > first + 6 and first_clash(game, lines) == (second, wrong):
            return [*lines[: second + 1], (seat, f"fix {right}"), *lines[second + 1 :]]
    return turns


def first_clash(game, lines):
    twin = Game.at_table(game.start)
    for at, (seat, line) in enumerate(lines):
        try:
            for entry in read_turn(twin, seat, line):
                put(twin, entry)
        except InputError as error:
            is_on_course = twin.moves == game.moves[: len(twin.moves)]
            return is_on_course and isinstance(error, ClashError) and (at, str(error.card).lower())
    return None


def follow(game, lines, file):
    typed = [" ".join(str(entry.value) for entry in first_cards(game.start)), *lines]
    command = [sys.executable, "-m", "dsai", "follow", file, "--rules", str(game.rules)]
    out = subprocess.run(command, input="\n".join(typed), text=True, capture_output=True, check=True).stdout
    followed = Game.replay(*read_records(file))
    assert [str(e.value) for e in entries_of(followed)] == [str(e.value) for e in entries_of(game)], out[
        -2000:
    ]
    return out.count("Corrected:")


def main():
    engine = create_engine("level5")
    for rule_set in RULE_SETS:
        keys = turns = corrected = 0
        for deal in range(DEALS):
            game = Game(deal, rule_set.rules)
            while not game.is_over:
                game.play(engine.choose(game.position))
            clean = list(lines_of(game))
            lines = []
            for seat, line in with_a_slip(game, clean):
                lines += [f"player {seat}"] * (game.rules.mode == "race") + [line]
            with TemporaryDirectory() as folder:
                corrected += follow(game, lines, Path(folder, "game.json"))
            keys, turns = keys + sum(len(line) + 1 for line in lines), turns + len(clean)
        print(f"{rule_set.name}: {keys / turns:.1f} keys a turn in {turns}, {corrected} slips put right")


if __name__ == "__main__":
    main()
