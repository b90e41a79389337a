"""`make soak`: a million games under every set of rules, with invariants checked and memory watched."""

import argparse
import pickle
import random
from itertools import product

import numpy as np
import psutil
from tqdm import tqdm

from dsai.engines.base import Limits
from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.game.rules import CHOICES, Rules
from dsai.interop.batch import Batch

TABLES = 128
CHECK_EVERY = 41  # moves; a broken state stays broken, so a later look still finds it
LONGEST_GAME = 100_000
ALLOWED_GROWTH_MB = 4
POLICIES = ("random", "greedy", "book")
ENGINES = (*POLICIES, "expectimax", "mcts", "mcts:eval=playout", "best", "level1")


def all_rules():
    for values in product(*(choices.values() for choices in CHOICES.values())):
        try:
            yield Rules(**dict(zip(CHOICES, values, strict=True)))
        except InputError:
            continue  # options that do not go together


def check_tables(observations, rules):
    """The invariants of many positions at once. docs/api.md says what each row of an observation is."""
    columns, counts = observations[:, :, :7], observations[:, :, 12].astype(int)
    waste, stock, unseen, played = (observations[:, :, row] > 0 for row in (8, 9, 10, 11))
    piles = played.sum(axis=1)
    up = piles[:, None] if rules.mode == "one-deck" else played
    assert (columns.sum(axis=2) + waste + stock + unseen + up == 1).all(), "a card is lost or doubled"
    unknown = counts[..., :7].sum(axis=-1) + counts[..., 8] - stock.sum(axis=-1)
    assert (unseen.sum(axis=-1) == unknown).all(), "the unseen cards do not fit the unknown places"
    assert (waste.sum(axis=-1) == counts[..., 7]).all(), "a waste has an unknown card"
    assert (played.sum(axis=-1) == counts[..., 10]).all(), "a score is not the count of the played cards"
    assert (piles[:, 4:] <= piles[:, :-4]).all(), "a foundation has a gap"
    assert (counts[..., 9] <= (rules.passes or 1)).all(), "a pass too many"
    black, red = columns[..., 0::4] + columns[..., 3::4], columns[..., 1::4] + columns[..., 2::4]
    cards = (black + red).sum(axis=-1, dtype=int)
    links = (black[..., 1:] & red[..., :-1] | red[..., 1:] & black[..., :-1]).sum(axis=-1)
    assert ((black + red) <= 1).all() and (links == np.maximum(cards - 1, 0)).all(), "a run is broken"
    assert ((cards > 0) | (counts[..., :7] == 0)).all(), "a face-down card was left unturned"


def play_batch(rules, first_deal, games, chance):
    """Play these deals to their ends, by a changing mix of policies."""
    batch = Batch(min(TABLES, games), rules, first_deal)
    deals, waited = batch.reset().deals, 0
    while (oldest := deals.min()) < first_deal + games:
        policy = chance.choice(POLICIES)
        for _ in range(CHECK_EVERY - 1):
            batch._games.step(batch.choose(policy).tobytes())  # spares the observations
        step = batch.step(batch.choose(policy))
        check_tables(step.observations, rules)
        assert step.masks.any(axis=1).all(), "a player has no move"
        assert np.allclose(step.rewards.sum(axis=1), 0, atol=1e-6), "the shares of a win do not add up"
        deals = step.deals
        waited = waited + CHECK_EVERY if deals.min() == oldest else 0
        assert waited < LONGEST_GAME, f"deal {oldest} does not end"


def play_refereed(rules, deal, engines, chance):
    """One game through the Python layer and the searchers, with every position checked."""
    game, seats = Game(deal, rules), chance.choices(engines, k=rules.players)
    for engine in seats:
        engine.new_game(deal)
    while not game.is_over:
        position = game.position
        assert position.board.key == position.board.fresh_key, "the incremental key has drifted"
        if len(game.history) % CHECK_EVERY == 0:
            assert Position.parse(str(position)) == pickle.loads(pickle.dumps(position)) == position
        game.play(seats[position.turn - 1].choose(position, Limits(nodes=20)))
        assert len(game.history) < LONGEST_GAME, "the game does not end"
    assert game.ending in ("out", "blocked") and game.winners
    assert Game.replay(Record.parse(game.record().to_json())).position == game.position


def soak(games, variants, seed=0):
    """Returns the megabytes in use after each variant."""
    chance, each = random.Random(seed), -(-games // len(variants))
    engines, memory = list(map(create_engine, ENGINES)), []
    # A table takes its pages as they are first used, which would look like growth.
    engines[ENGINES.index("expectimax")].analyse(Game(13).position, Limits(nodes=300_000))
    for rules in tqdm(chance.sample(variants, len(variants)), unit="rules", disable=None):
        first_deal = chance.getrandbits(52)
        try:
            play_batch(rules, first_deal, each, chance)
            play_refereed(rules, first_deal, engines, chance)
        except Exception as error:
            error.add_note(f"under {rules}, in the deals from {first_deal}, with seed {seed}")
            raise
        memory.append(psutil.Process().memory_info().rss / 1e6)
    return memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be at least 1")
    variants = list(all_rules())
    memory = soak(options.games, variants, options.seed)
    warm, last = max(memory[: len(memory) // 5]), memory[-1]
    print(f"{options.games:,} games under {len(variants)} sets of rules broke no invariant.")
    print(f"Memory: at most {warm:.1f} MB in the first fifth, and {last:.1f} MB at the end.")
    if last > warm + ALLOWED_GROWTH_MB:
        raise SystemExit("Memory has grown.")


if __name__ == "__main__":
    main()
