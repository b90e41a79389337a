"""What every engine must do, whatever its strength."""

from collections import Counter
from random import Random

import pytest
from game.sampling import SOME_RULES, some_positions

from dsai import Game, Limits, Position, Rules, create_engine, run_match
from dsai._core.rules.board import Dealer
from dsai.engines.levels import LEVELS

SEARCHERS = [
    "expectimax:nodes=150",
    "expectimax:eval=hand,nodes=150",
    "mcts:nodes=100",
    "mcts:eval=hand,nodes=100",
    "mcts:eval=playout,nodes=20",
    "mcts:eval=random,nodes=5",
    "mcts:eval=policy,nodes=5",
    "best:nodes=100",
    *(f"{level.name}:nodes=30" if level.nodes > 1 else level.name for level in LEVELS),
]
SENSIBLE = ["greedy", "book", *SEARCHERS]


def turn_cards(position, dealer):
    while position.due:
        position = position.reveal(dealer.due_card(position.board))
    return position


@pytest.mark.parametrize("spec", SENSIBLE)
@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_an_engine_ends_its_games_and_never_repeats_a_position(spec, rules):
    engine, dealer = create_engine(spec), Dealer(13)
    position, seen = Game(13, rules).position, set()
    while not position.ending:
        assert position.key not in seen
        seen.add(position.key)
        position = turn_cards(position.after(engine.choose(position)), dealer)
    assert len(seen) > 20


@pytest.mark.parametrize("spec", ["book", "best:nodes=60", "expectimax:nodes=60", "level2"])
def test_an_engine_asked_afresh_goes_on_with_its_plan(spec):
    engine, prepared = create_engine(spec), 0
    for deal in range(12):
        game = Game(deal)
        while not game.is_over:
            engine.new_game()
            move = engine.choose(game.position)
            if (
                move.card
                and not game.position.makes_progress(move)
                and move_splits_a_run(game.position, move)
            ):
                prepared += 1
                game.play(move)
                engine.new_game()
                move = engine.choose(game.position)
                assert move.goes_up
            game.play(move)
    assert prepared >= 3


def move_splits_a_run(position, move):
    return any(move.card in column.cards[1:] for column in position.layout(position.turn).columns)


@pytest.mark.parametrize("spec", ["random", *SENSIBLE])
def test_no_engine_peeks(spec):
    """Two deals that agree on every card seen so far get the same moves, until a card tells them apart."""
    compared = 0
    for index, start in enumerate(some_positions(Rules(), every=25)):
        lines = []
        for hidden in (1, 2):
            engine, dealer, position = (
                create_engine(spec),
                Dealer.sample(start.board, 100 * index + hidden),
                start,
            )
            engine.new_game(5)
            line = []
            while not position.ending and len(line) < 6:
                move = engine.choose(position)
                line.append((str(position), move))
                position = turn_cards(position.after(move), dealer)
            lines.append(line)
        for (one, first), (other, second) in zip(*lines, strict=False):
            if one != other:
                compared += 1
                break
            assert first == second
    assert compared >= 5  # the deals really did differ


def test_a_position_holds_nothing_of_its_deal():
    """An engine gets only the position, and that is the same as one read from its text."""
    engine = create_engine("best:nodes=300")
    for position in some_positions(Rules(), every=20):
        assert engine.analyse(position).candidates == engine.analyse(Position.parse(str(position))).candidates


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_random_plays_each_legal_move_equally_often(rules):
    engine, chi_square, freedom = create_engine("random:seed=1"), 0, 0
    positions = some_positions(rules, every=3)
    for position in Random(0).sample(positions, min(len(positions), 60)):
        legal = position.legal_moves()
        counts = Counter(engine.choose(position) for _ in range(40 * len(legal)))
        assert set(counts) == set(legal)
        chi_square += sum((count - 40) ** 2 / 40 for count in counts.values())
        freedom += len(legal) - 1
    assert chi_square < freedom + 4 * (2 * freedom) ** 0.5


def test_book_holds_back_a_card_that_the_opponent_waits_for():
    def table(theirs):
        rest = "?? 9C / ??x2 9S / ??x3 KD / ??x4 KH / ??x5 5C"
        return Position.parse(
            f"foundations 2H AS; player 1; played AH 2H AS; columns 3H / {rest} / ??x3 5S; waste -;"
            f"player 2; columns {theirs} / {rest} / ??x6 5S; waste -"
        )

    assert str(create_engine("book").choose(table("4H"))) == "end"
    assert str(create_engine("book").choose(table("4C"))) == "3H-F"


@pytest.mark.parametrize(
    ("spec", "opponent", "rules", "pairs", "floor"),
    [
        ("book", "greedy", "standard", 300, 0.6),
        ("expectimax:eval=hand,nodes=200", "greedy", "standard", 50, 0.6),
        ("mcts:eval=playout,nodes=40", "greedy", "standard", 40, 0.6),
        ("best:nodes=100", "book", "standard", 50, 0.65),
        ("best:nodes=30", "greedy", "draw=3,passes=3,aces=free", 50, 0.6),
        ("best:nodes=30", "greedy", "mode=race", 30, 0.65),
        ("best:nodes=30", "greedy", "players=3", 25, 0.45),
    ],
)
def test_engines_beat_weaker_ones(spec, opponent, rules, pairs, floor):
    assert run_match(spec, opponent, rules=rules, pairs=pairs, seed=1, jobs=1).score > floor


def test_a_weak_level_overlooks_moves_but_makes_no_pointless_ones():
    careless, careful, differences = create_engine("level1"), create_engine("level1"), 0
    for position in some_positions(Rules(), every=2):
        careless.new_game(1)
        move = careless.choose(position, Limits())
        assert move in [plan[0] for plan in position.plans()]
        differences += move != careful.analyse(position).candidates[0].move
    assert differences > 10
