import _thread
import subprocess
import sys
import threading
from functools import cache
from random import Random
from statistics import fmean

import pytest
from game.endings import KINDS, after, random_ending
from game.sampling import EVERY_RULES, some_positions

from dsai import Game, InputError, Limits, Rules, create_engine
from dsai._core.search.expectimax import Expectimax
from dsai._core.search.mcts import Mcts
from dsai.engines.estimates import estimate
from dsai.engines.weights import NETS, net_name, shipped_weights
from dsai.game.cards import END

SEARCHES = ["expectimax", "expectimax:eval=hand", "mcts", "mcts:eval=playout", "best"]
FOR_EVER = Limits(ms=10**8)


@cache
def choices():
    return [position for position in some_positions(Rules(), every=9) if len(position.plans()) > 2]


class TooLargeError(Exception):
    pass


def solve(position, seat, known):
    """The expected result and margin, as search weighs them, by plain expectimax."""
    if position.ending:
        lead = 2 * position.scores[seat - 1] - sum(position.scores)
        return (seat in position.winners) / len(position.winners) + 0.0005 * lead
    if len(known) > 3000:
        raise TooLargeError
    if position.key not in known:
        if position.due:
            cards = position.unseen(position.due.seat)
            value = sum(solve(position.reveal(card), seat, known) for card in cards) / len(cards)
        else:
            values = [solve(after(position, plan), seat, known) for plan in position.plans()]
            value = max(values) if position.turn == seat else min(values)
        known[position.key] = value
    return known[position.key]


@cache
def solved_endings():
    random, endings = Random(1), []
    while len(endings) < 150:
        position, known = random_ending(random, random.choice(list(KINDS))), {}
        if position.rules.players == 2 and len(position.unseen(1)) <= 3 >= len(position.unseen(2)):
            try:
                values = {
                    plan: solve(after(position, plan), position.turn, known) for plan in position.plans()
                }
            except TooLargeError:
                continue
            endings.append((position, values))
    return endings


@pytest.mark.parametrize("spec", ["expectimax", "expectimax:eval=hand"])
def test_expectimax_solves_endings_exactly_and_then_stops(spec):
    engine = create_engine(spec)
    assert sum(0.1 < max(values.values()) < 0.9 for _, values in solved_endings()) >= 5
    for position, values in solved_endings():
        analysis = engine.analyse(position, Limits(nodes=10**7))
        assert analysis.nodes < 10**7
        best = analysis.candidates[0]
        assert best.win + 0.0005 * best.margin == pytest.approx(values[best.plan], abs=1e-4)
        assert values[best.plan] > max(values.values()) - 0.005


@pytest.mark.parametrize("spec", ["mcts", "best"])
def test_tree_search_finds_the_wins_in_endings(spec):
    engine, at_stake, lost = create_engine(spec), 0, 0
    for position, values in solved_endings():
        at_stake += max(values.values()) - min(values.values())
        lost += max(values.values()) - values[engine.analyse(position, Limits(nodes=2000)).candidates[0].plan]
    assert at_stake > 10
    assert lost < at_stake / 20


@pytest.mark.parametrize("spec", SEARCHES)
def test_nodes_and_a_seed_repeat_exactly_whatever_came_before(spec):
    used, limits = create_engine(spec), Limits(nodes=400)
    for position in choices()[:6]:
        analysis = used.analyse(position, limits)
        assert analysis.candidates == create_engine(spec).analyse(position, limits).candidates
        assert sorted(candidate.plan for candidate in analysis.candidates) == sorted(position.plans())
        assert analysis.nodes < 600


@pytest.mark.parametrize("search", [Mcts, Expectimax])
@pytest.mark.parametrize("rules", [rules for rules in EVERY_RULES if rules.players == 2][::9], ids=str)
def test_remembering_the_nets_values_saves_runs_and_changes_nothing(search, rules):
    used, net, recalls = search(), shipped_weights().net(net_name(rules)), 0
    for position in some_positions(rules, every=2)[:25]:
        used.run(net, position.board, 2, 1e6, 100, 99)
        fresh, arguments = search(), (net, position.board, 1, 1e6, 300, 99)
        assert used.run(*arguments) == fresh.run(*arguments)
        recalls += used.recalls - fresh.recalls
    assert recalls > 0


def test_another_net_is_not_answered_from_memory():
    used, board = Mcts(), choices()[0].board
    for name in NETS:
        arguments = shipped_weights().net(name), board, 1, 1e6, 300, 99
        assert used.run(*arguments) == Mcts().run(*arguments)


@pytest.mark.parametrize("spec", SEARCHES)
def test_the_seed_changes_the_samples(spec):
    engine, seen = create_engine(spec), set()
    for seed in range(3):
        engine.new_game(seed)
        seen.add(engine.analyse(choices()[0], Limits(nodes=3000)).candidates)
    assert len(seen) == 3


@pytest.mark.parametrize("spec", SEARCHES)
@pytest.mark.parametrize(
    "limits",
    [Limits(ms=2), *(Limits(**{key: n}) for key in ("ms", "nodes", "clock_ms", "depth") for n in (-1, 0, 1))],
)
def test_there_is_a_move_under_any_limit(spec, limits):
    assert create_engine(spec).choose(choices()[0], limits) in choices()[0].legal_moves()


def test_a_lone_plan_that_turns_a_card_is_valued_without_bias():
    engine = create_engine("mcts:nodes=60")
    lone = [p for p in some_positions(Rules(), every=1) if p.plans() == [(END,)] and p.after(END).due]
    gaps = [engine.analyse(p).candidates[0].win - estimate(p.after(END), p.turn).win for p in lone]
    assert len(gaps) >= 5
    assert abs(fmean(gaps)) < 0.02


def test_depth_limits_expectimax():
    assert create_engine("expectimax:depth=3").analyse(choices()[0]).depth == 3


def test_a_limit_in_the_spec_comes_first():
    assert 500 <= create_engine("mcts:nodes=500").analyse(choices()[0], Limits(nodes=5)).nodes < 700


def test_threads_share_the_nodes():
    analysis = create_engine("mcts:nodes=2000,threads=2").analyse(choices()[0])
    assert 2000 <= analysis.nodes < 2400
    assert analysis.candidates != create_engine("mcts:nodes=1000").analyse(choices()[0]).candidates


@pytest.mark.parametrize("spec", [*SEARCHES, "best:threads=2"])
def test_a_search_stops_on_request(spec):
    engine, found = create_engine(spec), []
    search = threading.Thread(
        target=lambda: found.append(engine.analyse(choices()[0], FOR_EVER)), daemon=True
    )
    search.start()
    for _ in range(2000):
        engine.stop()
        search.join(0.01)
    assert found[0].candidates[0].move in choices()[0].legal_moves()
    assert engine.analyse(choices()[0], Limits(nodes=200)).nodes >= 200


@pytest.mark.parametrize("spec", ["expectimax", "mcts:eval=playout", "mcts:threads=2"])
def test_ctrl_c_ends_a_search_and_the_engine_still_works(spec):
    engine, position = create_engine(spec), choices()[0]
    with pytest.raises(KeyboardInterrupt):  # on a busy machine it may come before the search begins
        threading.Timer(0.05, _thread.interrupt_main).start()
        engine.analyse(position, FOR_EVER)
    assert engine.analyse(position, Limits(nodes=200)).nodes >= 200


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_search_with_a_full_tree_holds_under_100_mb():
    script = """
import re, dsai
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
engine, game = dsai.create_engine("mcts:eval=hand"), dsai.Game(13)
before = peak()
engine.analyse(game.position, dsai.Limits(nodes=3_000_000))
print(peak() - before)
"""
    grown = int(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout)
    assert 30_000 < grown < 70_000  # kB: the tree did fill up


def test_a_finished_game_has_no_move():
    game, greedy = Game(7), create_engine("greedy")
    while not game.is_over:
        game.play(greedy.choose(game.position))
    for spec in ("greedy", "best"):
        with pytest.raises(InputError, match=r"over|no move"):
            create_engine(spec).choose(game.position)


def test_ctrl_c_while_a_thread_starts_leaves_none_searching(monkeypatch):
    engine, position = create_engine("mcts:threads=2"), choices()[0]
    submit, futures = engine._helpers.submit, []

    def interrupted(*task):
        futures.append(submit(*task))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(engine._helpers, "submit", interrupted)
        engine.analyse(position, FOR_EVER)
    try:
        futures[0].result(timeout=60)
    finally:
        engine.stop()
    assert engine.analyse(position, Limits(nodes=200)).nodes >= 200
