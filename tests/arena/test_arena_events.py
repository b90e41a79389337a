"""Matches, formats and modes."""

import json
from collections import Counter
from itertools import islice, pairwise, permutations
from typing import ClassVar

import pytest
from arena_helpers import games_in

from dsai.arena.plan.event_file import build_event
from dsai.arena.plan.schedule import TIE_BREAKS, Match, Pair, Schedule, deal_number, pairs_to_play
from dsai.arena.play.pairs import Outcome
from dsai.arena.play.players import Identity
from dsai.arena.reports.results import Results
from dsai.arena.reports.standings import standings
from dsai.arena.runner import run_match, run_tournament
from dsai.arena.workers.pool import all_cores
from dsai.engines.spec import create_engine
from dsai.errors import InputError
from dsai.game.cards import DONE, END
from dsai.game.record import read_records
from dsai.game.referee import Game, race_moments

GREEDY = create_engine("greedy")


class Mine:
    def choose(self, position):
        return str(GREEDY.choose(position))


def replayed(folder):
    return [Game.replay(record) for record in read_records(folder / "games.jsonl")]


def test_an_end_that_keeps_the_turn_is_not_counted_as_one(tmp_path):
    results = run_match("book", "greedy", pairs=2, seed=1, rules="turned=plays", out=tmp_path)
    games = replayed(tmp_path)
    movers = [[*(step.seat for step in game.history), game.position.turn] for game in games]
    turns = sum(one != other for seats in movers for one, other in pairwise(seats))
    assert results.to_dict()["mean_turns"] == turns / 4
    assert turns < sum(game.moves.count(END) for game in games)


def test_a_match_reports_what_its_records_show(run_dsai, tmp_path):
    code, out, err = run_dsai(
        "match", "book", "greedy", "--pairs=30", "--seed=1", "--jobs=1", "--json", "--out", tmp_path
    )
    result, games = json.loads(out), games_in(tmp_path)
    points = [(game["players"].index("book") + 1 in game["winners"]) / len(game["winners"]) for game in games]
    pairs = Counter(a + b for a, b in zip(points[::2], points[1::2], strict=True))
    assert (code, result["games"], result["forfeits"]) == (0, 60, 0)
    assert [result[key] for key in ("wins", "draws", "losses")] == [points.count(p) for p in (1, 0.5, 0)]
    assert result["score"] == pytest.approx(sum(points) / 60)
    assert result["pentanomial"] == [pairs[p] for p in (0, 0.5, 1, 1.5, 2)]
    assert result["mean_turns"] == sum(game["moves"].count("end") for game in games) / 60
    assert [game["players"] for game in games] == [["book", "greedy"], ["greedy", "book"]] * 30
    assert list(Counter(game["deal"] for game in games).values()) == [2] * 30
    assert json.loads((tmp_path / "results.json").read_text()) == result
    assert "60/60" in err
    assert "±" in err


def test_deal_numbers_never_change_and_are_hard_to_guess():
    event = build_event(["greedy", "book"], {"seed": 1})
    assert deal_number(event, Pair(Match(1, 1, (0, 1), 9), 1)) == 2633442774444862
    assert len({run_match("greedy", "book", pairs=1).event.seed for _ in range(3)}) == 3


def test_a_huge_schedule_is_made_as_it_goes():
    event = build_event(["greedy"] * 3, {"pairs": 10**9})
    pairs = pairs_to_play(next(iter(Schedule(event, None))), Counter())
    assert [(pair.match.number, pair.number) for pair in islice(pairs, 4)] == [(1, 1), (2, 1), (3, 1), (1, 2)]


@pytest.mark.parametrize("mine", [Mine, Mine(), create_engine("greedy")], ids=["class", "object", "engine"])
def test_a_python_engine_plays_move_by_move_what_the_core_plays_at_once(mine, tmp_path):
    results = run_match(
        {"spec": mine, "name": "greedy"}, "book", pairs=1, seed=3, luck=True, out=tmp_path / "a"
    )
    run_match("greedy", "book", pairs=1, seed=3, luck=True, out=tmp_path / "b")
    assert games_in(tmp_path / "a") == games_in(tmp_path / "b")
    own = [
        step
        for seat, game in enumerate(replayed(tmp_path / "a"), 1)
        for step in game.history
        if step.seat == seat
    ]
    row = results.to_dict()["engines"][0]
    assert row["decisions"] == sum(len(step.position.plans()) > 1 for step in own)
    assert min(row["mean_ms"], row["p95_ms"]) > 0


def test_each_game_has_a_new_engine_or_a_new_seed():
    class Forgets(Mine):
        made: ClassVar = []

        def choose(self, position):
            self.made += [self] * (self not in self.made)
            return super().choose(position)

    class Seeded(Mine):
        seeds: ClassVar = []

        def new_game(self, seed):
            self.seeds.append(seed)

    run_match(Forgets, Seeded, pairs=2, seed=1)
    assert len(Forgets.made) == len(set(Seeded.seeds)) == 4
    with pytest.raises(InputError, match="picklable"):
        run_match(Forgets, "greedy", jobs=2)


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda self, position: 1 / 0, "it raised ZeroDivisionError"),
        (lambda self, position: None, "'None' is not a move"),
        (lambda self, position: "done", "it played the illegal move done"),
    ],
)
def test_a_forfeit_loses_for_all_the_seats_of_its_engine(choose, reason, tmp_path):
    results = run_match(
        "greedy", type("Bad", (), {"choose": choose}), pairs=1, rules="players=3", out=tmp_path
    )
    assert (results.score, results.forfeits) == (1, 3)
    assert [engine["forfeits"] for engine in results.to_dict()["engines"]] == [0, 3]
    assert all(game["reason"].startswith(reason) for game in games_in(tmp_path))


def test_the_forfeits_of_a_match_are_its_first_engines():
    bad = type("Bad", (), {"choose": lambda self, position: None})
    keys = ("forfeits", "opponent_forfeits")
    for engines, counts in (((bad, "greedy"), [2, 0]), (("greedy", bad), [0, 2])):
        results = run_match(*engines, pairs=1, seed=1)
        assert [results.to_dict()[key] for key in keys] == counts
        assert str(results).count("Forfeits") == 2  # the total, and each engine's own
    pool = run_tournament(["greedy", bad, "book"], pairs=1, seed=1).to_dict()
    assert [[match[key] for key in keys] for match in pool["matches"]] == [[0, 2], [0, 0], [2, 0]]
    assert pool["forfeits"] == 4


def test_a_built_in_engine_that_cannot_play_stops_the_event_unscored(monkeypatch, tmp_path):
    def refuse(*_):
        raise InputError("the weights are damaged")

    monkeypatch.setattr("dsai.engines.baselines.Baseline.choose", refuse)
    with pytest.raises(InputError, match="damaged"):
        run_match("random", "greedy", out=tmp_path)
    assert games_in(tmp_path) == []


def test_stalling_forfeits_and_earns_no_time(tmp_path):
    class Shuffler:
        clocks: ClassVar = []

        def choose(self, position, limits):
            for move in position.legal_moves():
                idle = move.card and not position.makes_progress(move)
                if idle and any(back.card == move.card for back in position.after(move).legal_moves()):
                    self.clocks.append(limits.clock_ms)
                    return move
            return GREEDY.choose(position)

    run_match(Shuffler, "greedy", pairs=2, seed=1, clock=100, increment=10, out=tmp_path)
    assert any(game.get("reason", "").startswith("it stalled") for game in games_in(tmp_path))
    assert Shuffler.clocks[0] > 100_000
    assert Shuffler.clocks[200] < Shuffler.clocks[100]


@pytest.mark.parametrize("rules", ["players=3", "players=4,draw=3", "players=3,mode=one-deck"])
def test_seats_rotate_and_a_deal_is_one_sample(rules, tmp_path):
    result = run_match("book", "greedy", pairs=20, seed=1, rules=rules, out=tmp_path).to_dict()
    games = games_in(tmp_path)
    seats = len(games[0]["players"])
    assert [game["players"].index("book") for game in games] == list(range(seats)) * 20
    assert {game["players"].count("book") for game in games} == {1}
    shares = Counter()
    for game in games:
        shares[game["deal"]] += (
            (game["players"].index("book") + 1 in game["winners"]) / len(game["winners"]) / seats
        )
    mean = shares.total() / 20
    assert result["score"] == pytest.approx(mean)
    squares = sum((share - mean) ** 2 for share in [*shares.values(), 0, 1])
    assert result["score_error"] == pytest.approx(2.080 * squares**0.5 / 20, 1e-3)
    assert (result["elo"], result["elo_error"], result["pentanomial"]) == (None, None, None)


def test_equal_engines_score_their_share_exactly():
    assert run_match("greedy", "greedy", pairs=9, rules="players=3").score == 1 / 3
    assert run_match("greedy", "greedy", pairs=9, rules="mode=one-deck").score == 1 / 2
    pool = run_tournament(["greedy"] * 3, pairs=3, rules="players=4").to_dict()
    assert pool["games"] == 3 * 3 * 8
    assert [(e["name"], e["score"]) for e in pool["engines"]] == [
        ("greedy", 0.5),
        ("greedy (2)", 0.5),
        ("greedy (3)", 0.5),
    ]


def test_racers_act_at_their_pace_and_ties_go_round_from_the_lot():
    moments = race_moments(Game(1, "players=3,mode=race"), [0.2, 0.1, 0.3], first=2)
    assert list(islice(moments, 6)) == [(2, 0.1), (1, 0.2), (2, 0.2), (3, 0.3), (2, 0.3), (1, 0.4)]


def test_no_seat_gains_from_ties_in_a_race(tmp_path):
    results = run_match("greedy", "book", pairs=12, seed=1, rules="mode=race,players=3", out=tmp_path)
    games = games_in(tmp_path)
    assert {game["seats"][0] for game in games} == {1, 2, 3}
    assert Counter(game["players"][game["seats"][0] - 1] for game in games) == {"greedy": 12, "book": 24}
    assert results.forfeits == 0


def test_a_faster_racer_makes_more_moves_and_the_record_replays(run_dsai, tmp_path):
    run_dsai("match", "greedy", "greedy", "--pairs=1", "--rules=mode=race", "--pace=0.5,2", "--out", tmp_path)
    for fast, game in enumerate(replayed(tmp_path), 1):
        assert [step.time for step in game.history if step.seat == fast][:3] == [0.5, 1, 1.5]
        assert [step.time for step in game.history if step.seat != fast][:3] == [2, 4, 6]


def test_a_racer_that_is_done_waits_for_progress(tmp_path):
    class Quitter:
        def choose(self, position):
            assert position.turn not in position.done
            return DONE if DONE in position.legal_moves() else position.legal_moves()[0]

    assert run_match(Quitter, "greedy", pairs=1, seed=1, rules="mode=race", out=tmp_path).forfeits == 0
    for seat, game in enumerate(replayed(tmp_path), 1):
        times = [step.time for step in game.history if step.seat == seat]
        assert game.moves.count(DONE) > 1
        assert max(later - earlier for earlier, later in pairwise(times)) > 1


def test_a_slow_race_is_blocked_after_two_minutes_without_progress(tmp_path):
    slow = {"spec": "greedy", "pace": 50}
    run_match(slow, slow, pairs=1, seed=1, rules="mode=race", out=tmp_path)
    assert [(game.ending, game.position.ending) for game in replayed(tmp_path)] == [("blocked", None)] * 2


def test_a_gauntlet_gives_each_opponent_its_own_pairs():
    engines = ["book", {"spec": "greedy", "pairs": 7}, {"spec": "random", "pairs": 1}, "book"]
    results = run_tournament(engines, format="gauntlet", pairs=3, anchor="greedy")
    figures = results.to_dict()
    assert [(m["second"], m["pairs"]) for m in figures["matches"]] == [
        ("greedy", 7),
        ("random", 1),
        ("book (2)", 3),
    ]
    assert figures["engines"][1]["rating"] == 0
    assert "Row's score against" in str(results)


def scheduled(kind, strengths, **settings):
    """The rounds of an event in which the stronger engine always wins."""
    event = build_event(["greedy"] * len(strengths), {"format": kind, **settings})
    schedule = Schedule(event, lambda match: strengths[match.sides[0]] - strengths[match.sides[1]])
    return [[match.sides for match in matches] for matches in schedule], schedule.standing


@pytest.mark.parametrize("size", [4, 5, 8, 11])
def test_a_swiss_has_no_rematch_and_no_second_bye(size):
    rounds, points = scheduled("swiss", range(size), rounds=3)
    meetings = [frozenset(sides) for matches in rounds for sides in matches]
    assert len(set(meetings)) == len(meetings) == size // 2 * 3
    assert min(Counter(entrant for meeting in meetings for entrant in meeting).values()) == 3 - size % 2
    assert (points[-1], sum(points)) == (3, (size + 1) // 2 * 3)


def test_a_swiss_pairs_winners_with_winners():
    assert scheduled("swiss", [1, 4, 3, 2])[0] == [[(0, 1), (2, 3)], [(1, 2), (0, 3)]]


def test_a_knockout_seeds_its_bracket_and_crowns_the_strongest():
    assert scheduled("knockout", [5, 4, 3, 2, 1])[0] == [[(3, 4)], [(0, 3), (1, 2)], [(0, 1)]]
    for strengths in permutations(range(5)):
        points = scheduled("knockout", strengths)[1]
        assert (points[strengths.index(4)], points.count(3)) == (3, 1)


def test_a_level_knockout_match_goes_to_tie_breaks_and_then_to_the_higher_seed():
    figures = run_tournament(["greedy", "greedy"], format="knockout", pairs=2).to_dict()
    assert [match["games"] for match in figures["rounds"]] == [2 * (2 + TIE_BREAKS)]
    assert [engine["rank"] for engine in figures["engines"]] == [1, 2]


def test_a_swiss_counts_each_game_for_the_right_engine(tmp_path):
    figures = run_tournament(
        ["random", "greedy", "book"], format="swiss", rounds=3, pairs=3, seed=1, out=tmp_path
    ).to_dict()
    wins = Counter(g["players"][g["winners"][0] - 1] for g in games_in(tmp_path) if len(g["winners"]) == 1)
    assert [engine["wins"] for engine in figures["engines"]] == [
        wins[name] for name in ("random", "greedy", "book")
    ]
    assert all(
        e["score"] == pytest.approx((e["wins"] + e["draws"] / 2) / e["games"]) for e in figures["engines"]
    )


@pytest.mark.parametrize(("engines", "rules"), [(3, "standard"), (4, "standard"), (3, "players=3")])
def test_a_swiss_too_short_to_link_its_engines_has_no_ratings(engines, rules, tmp_path):
    results = run_tournament(
        ["greedy"] * engines, format="swiss", rounds=1, rules=rules, pairs=2, out=tmp_path
    )
    assert [engine["rating"] for engine in results.to_dict()["engines"]] == [None] * engines
    assert ("no chain of matches" in str(results)) == (rules == "standard")
    assert f"greedy ({engines})" in (tmp_path / "report.html").read_text("utf-8")


def test_a_bye_is_not_a_round_won_but_ranks_as_one():
    engines = run_tournament(["random", "greedy", "book"], format="knockout", pairs=3, seed=1).to_dict()[
        "engines"
    ]
    assert (engines[0]["points"], engines[0]["rank"]) == (0, 2)
    assert sum(engine["points"] for engine in engines) == 2


def test_jobs_keep_to_a_containers_quota(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # which joblib reads beside the quota
    assert all_cores() == 1


@pytest.mark.parametrize(
    ("spec", "used"),
    [
        ("level2", "-"),
        (create_engine("level2"), "-"),
        ("level6", "400,000 nodes"),
        ("best", "50 ms"),
        ("best:nodes=5", "5 nodes"),
        ("expectimax:depth=1", "50 ms, depth 1"),
    ],
)
def test_the_standings_say_what_limit_each_engine_kept_to(spec, used):
    results = Results(build_event([spec, "mcts:ms=1234567"], {"ms": 50}), [Identity()] * 2)
    results.add(Pair(Match(1, 1, (0, 1), 1), 1), [Outcome("", 1, 1, None, 0)] * 2)
    heading, *rows = standings(results.figures())
    assert [row[heading.index("A decision")] for row in rows] == [used, "1234567 ms"]
