"""`best` proves what can be proved, and a proved chance is the true one."""

from collections import Counter
from functools import cache
from itertools import count
from random import Random

import pytest
from game.endings import KINDS, Solver, TooLargeError, after, by_legal_moves, random_ending

from dsai import Game, Limits, Position, create_engine
from dsai._core.search.base import FOR_GAME
from dsai._core.search.best import Best
from dsai.engines.weights import shipped_weights
from dsai.game.cards import END

WIN_IN_ONE = """turn 2; idle 1; foundations KC 3C KD 2D KH AH KS 4S
player 1; played AC 2C 3C 4C AD 2D AH AS 2S 3S 4S; waste 7H 8S 3H; stock -
columns KD QC / KH QS JH TC 9D 8C 7D 6C 5D / KC QD JC TH 9S 8H 7C 6D 5S 4D / KS QH JS TD 9C 8D 7S 6H \
/ JD TS / 5C 4H / ??x3 6S 5H
player 2; columns - / - / - / - / - / - / -; waste 4C; stock -"""

SOONER_BY_WAITING = """idle 5; foundations KC 7D 2D JH 5H 8S
player 1; columns KC QH JS TD 9S 8D 7C / KD QC / 3C / - / - / ??x2 QS JD / KS QD JC; waste 9D 6C 3D; stock -
player 2; played 3C 6C 7C JC QC KC AD 2D 3D AH 2H 3H 4H 5H; waste 5C QD 8D; stock 4S
columns KD / KS QH JS TH 9S 8H 7S 6H 5S 4D 3S / - / ?? 2C / KH QS JD TS 9D 8S 7D 6S 5D 4C \
/ ??x3 TC 9H 8C 7H / ??x2 2S"""


class Chances(Solver):
    """Seat 1's chance alone, by every legal move."""

    def _work_out(self, board):
        return (0 in board.winners) / len(board.winners) if board.ending else super()._work_out(board)


@cache
def wins_within(position, seat, ends):
    """Whether a seat wins for sure with no more than so many `end` moves by anyone."""
    if ends < 0 or position.ending:
        return ends >= 0 and position.winners == (seat,)
    if position.due:
        return all(wins_within(position.reveal(c), seat, ends) for c in position.unseen(position.due.seat))
    wins = (wins_within(after(position, plan), seat, ends - (END in plan)) for plan in position.plans())
    return any(wins) if position.turn == seat else all(wins)


@cache
def solved():
    random, endings = Random(2), []
    while sum(0.1 < max(wins.values()) < 0.9 for _, wins in endings) < 10:  # most are won or lost
        position, solver = random_ending(random, random.choice(list(KINDS))), Chances(by_legal_moves, 2000)
        if position.rules.players == 2:
            try:
                firsts = {plan: solver.value(after(position, plan).board) for plan in position.plans()}
            except TooLargeError:
                continue
            endings.append((position, {p: w if position.turn == 1 else 1 - w for p, w in firsts.items()}))
    return endings


def book_against_greedy(deal, moves):
    game, engines = Game(deal), {1: create_engine("book"), 2: create_engine("greedy")}
    while len(game.moves) < moves:
        game.play(engines[game.position.turn].choose(game.position))
    return game


@pytest.mark.parametrize("spec", ["best:nodes=30000", "best:nodes=30000,threads=2"])
def test_every_chance_in_a_small_ending_is_exact(spec):
    with create_engine(spec) as engine:
        for position, wins in solved():
            candidates = engine.analyse(position).candidates
            assert {(c.exact, c.error) for c in candidates} == {(True, 0)}
            assert {c.plan: c.win for c in candidates} == pytest.approx(wins, abs=1e-6)
            assert wins[candidates[0].plan] == pytest.approx(max(wins.values()))


@pytest.mark.parametrize("nodes", [1, 30, 300])
def test_what_a_short_search_calls_exact_is_so(nodes):
    engine, proofs = create_engine(f"best:nodes={nodes}"), 0
    for position, wins in solved():
        for candidate in engine.analyse(position).candidates:
            proofs += candidate.exact
            assert not candidate.exact or candidate.win == pytest.approx(wins[candidate.plan], abs=1e-6)
    assert proofs > 10


@pytest.mark.parametrize("spec", ["best:nodes=5000", "best:ms=100000"])
def test_no_result_is_thrown_in_play(spec):
    engine = create_engine(spec)
    for position, wins in solved():
        engine.new_game()
        move = engine.choose(position)
        assert max(win for plan, win in wins.items() if plan[0] == move) == pytest.approx(max(wins.values()))


@pytest.mark.parametrize("spec", ["best", "mcts", "expectimax", "level5", "level6"])
def test_a_win_in_one_comes_first(spec):
    best = create_engine(spec).analyse(Position.parse(WIN_IN_ONE), Limits(nodes=2000)).candidates[0]
    assert (str(best.move), best.win, best.exact) == ("4C-F", 1, True)


@pytest.mark.parametrize("spec", ["level6", "best:nodes=500"])
def test_a_player_who_can_go_out_does_so_in_this_turn(spec):
    game, engine = book_against_greedy(35, 154), create_engine(spec)
    seat = game.position.turn
    while not game.is_over:
        game.play(engine.choose(game.position))
    assert END not in game.moves[154:]
    assert game.winners == (seat,)


def test_of_several_wins_the_shortest_is_played():
    engine, choices = create_engine("best:nodes=20000"), 0
    waiting = Position.parse(SOONER_BY_WAITING)
    for position, wins in [(waiting, dict.fromkeys(waiting.plans(), 1)), *solved()]:
        lengths = {
            plan[0]: next(n for n in count() if wins_within(after(position, plan), position.turn, n))
            + (END in plan)
            for plan, win in wins.items()
            if win == 1
        }
        if len(set(lengths.values())) > 1:
            choices += 1
            assert lengths[engine.choose(position)] == min(lengths.values())
    assert choices > 5


def test_a_win_is_not_given_away_for_a_draw():
    position = book_against_greedy(815, 233).position
    wins = {str(c.move): (c.win, c.exact) for c in create_engine("best").analyse(position).candidates}
    assert (next(iter(wins)), wins["end"], wins["KD-F"]) == ("end", (1, True), (0.5, True))


def test_a_lost_player_plays_its_cards_without_waiting():
    lost = [(p, wins) for p, wins in solved() if len(wins) > 1 and max(wins.values()) == 0]
    assert len(lost) > 10
    engine = create_engine("best:nodes=5000")
    assert END not in [engine.choose(position) for position, _ in lost]


@pytest.mark.parametrize("rules", ["standard", "players=3", "mode=race", "mode=one-deck", "turned=plays"])
def test_an_opening_is_not_exact_and_its_lines_can_be_played(rules):
    position = Game(13, rules).position
    for candidate in create_engine("best:nodes=2000").analyse(position).candidates:
        assert not candidate.exact and candidate.error > 0
        assert candidate.line[: len(candidate.plan)] == candidate.plan
        assert rules == "mode=race" or after(position, candidate.line) != position


@pytest.mark.parametrize("threads", [2, 3, 7])
def test_threads_share_the_plans_out(threads):
    net, board, owners = shipped_weights().net("two-player"), Game(13).position.board, Counter()
    for thread in range(threads):
        search = Best()
        search.thread, search.threads = thread, threads
        owners.update(found.plan for found in search.run(net, board, 1, 1e6, 300, 99).plans if found.visits)
    assert set(owners) == set(board.plans())
    assert owners.total() == max(threads, len(owners))


def test_in_a_timed_game_a_search_goes_on_from_the_last_until_a_new_game():
    search, net, board = Best(), shipped_weights().net("two-player"), Game(13).position.board

    def visits():
        return sum(found.visits for found in search.run(net, board, 1, 1e6, 1000, 99, FOR_GAME).plans)

    first = visits()
    assert visits() > 1.5 * first
    search.forget()
    assert visits() == first
