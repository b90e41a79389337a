"""The state machine by itself, with no server and no terminal."""

import ast
import itertools
from pathlib import Path

import pytest

import dsai.session
from dsai.engines.spec import create_engine
from dsai.errors import IllegalMoveError, InputError
from dsai.game.cards import END, Move
from dsai.game.referee import Game, quick_record
from dsai.session import saved
from dsai.session.seats import Seat
from dsai.session.series import Series
from dsai.session.session import LOCAL, Caller, Header, Session, StaleError
from dsai.session.view import view

GREEDY = create_engine("greedy")


def seated(deal, rules="aces=free,start=1", players=("human:Ann", "human:Bo"), wins=None):
    game = Game(deal, rules)
    return Session(game, Header([*map(Seat.of, players)], secret=False), Series.start(wins, game.rules))


def as_seat(session, seat):
    return Caller({seat}, session.header.revision)


def run_on(session):
    while (turn := session.due()) or session.automatic():
        session.answer(turn, GREEDY.choose(turn.position)) if turn else session.play_automatic()


def started_race(deal=5):
    session = seated(deal, "aces=free,mode=race")
    session.pause(LOCAL, False)
    return session


def test_it_has_no_threads_files_or_clock():
    for path in Path(dsai.session.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
        assert not modules & {"threading", "asyncio", "time", "os", "pathlib", "dsai.files"}, path


@pytest.mark.parametrize("rules", ["standard", "turned=plays", "draw=3,passes=3"])
def test_turning_never_passes_a_new_move_and_stops_only_for_a_true_reason(rules):
    reasons = set()
    for deal in range(6):
        session = seated(deal, rules, ("human", "greedy"))
        run_on(session)
        while not session.game.is_over:
            first = len(session.game.history)
            session.keep_turning(LOCAL, 1)
            run_on(session)
            ends = [s.position for s in session.game.history[first:] if (s.seat, s.move) == (1, END)]
            offers = [set(position.legal_moves()) for position in ends]
            assert all(later <= earlier for earlier, later in itertools.pairwise(offers))
            if not session.game.is_over:
                now, (_, reason) = set(session.game.position.legal_moves()), session.stopped
                assert now != {END} and ("new move" in reason) == bool(now - offers[-1])
                reasons.add(reason.partition(":")[0])
                if deal % 2:
                    session.play(LOCAL, 1, GREEDY.choose(session.game.position))
                    run_on(session)
    assert len(reasons) == 3


def test_turning_is_one_persons_and_one_undo_takes_back_the_run():
    session = seated(3)
    while session.game.position.turn == 2 or len(session.game.position.legal_moves()) > 1:
        session.play(LOCAL, session.game.position.turn, GREEDY.choose(session.game.position))
    before = session.game.position
    session.keep_turning(LOCAL, 1)
    assert view("", session, as_seat(session, 2))["turning"] == []
    session.play(LOCAL, 2, END)
    assert session.play_automatic().seat == 1
    for seat in 1, 2:
        session.undo(as_seat(session, seat))
    assert session.game.position == before and not session.turning
    assert view("", session, LOCAL)["undone"] == {"seat": 1, "move": "end", "words": "end the turn"}


def test_a_caller_acts_only_for_their_own_seat():
    session = seated(3)
    for act in (Session.resign, Session.keep_turning, Session.stop_turning, Session.finish):
        with pytest.raises(InputError, match="that is Ann's seat"):
            act(session, as_seat(session, 2), 1)
    with pytest.raises(IllegalMoveError, match="it is Ann's turn"):
        session.play(as_seat(session, 2), 2, END)
    assert session.header.revision == 0


def test_an_undo_needs_everyone_and_lapses_with_the_next_move():
    session = seated(3)
    session.play(LOCAL, 1, END)
    waiting = as_seat(session, 2)
    session.undo(as_seat(session, 1))
    session.undo(as_seat(session, 1))
    assert len(session.game.history) == 1 and session.proposal.agreed == {1}
    session.play(waiting, 2, END)  # the request did not make Bo stale
    assert session.proposal is None
    session.undo(as_seat(session, 1))
    session.undo(as_seat(session, 2))
    assert session.game.history == []


def test_a_request_to_undo_counts_all_that_would_go_and_one_that_crosses_it_is_no_consent():
    session = seated(3)
    for seat in 1, 2, 1:
        session.play(LOCAL, seat, END)
    unaware = as_seat(session, 1)
    session.undo(as_seat(session, 2))
    assert session.would_undo(session.proposal.by) == 2 and not session.can_undo(unaware)
    with pytest.raises(StaleError):
        session.undo(unaware)
    session.attend([1])
    session.stand_in(as_seat(session, 2))
    session.undo(as_seat(session, 2))  # nor is being away, even with a stand-in
    assert len(session.game.history) == 3


def test_a_race_pauses_for_whoever_leaves_and_its_clock_cannot_end_it_without_them():
    session = started_race()
    session.tick(1)
    session.attend([2])
    assert not session.is_live
    session.pause(as_seat(session, 1), False)
    for second in range(300):
        session.attend([2])
        session.tick(2 + second)
    assert session.is_live and session.game.deadline - session.clock.time == pytest.approx(30)

    session.stand_in(as_seat(session, 1))
    for second in range(10):
        session.tick(302 + second)
    turn = session.due()
    assert turn.seat == 2 and session.answer(turn, END)
    session.attend([])
    assert session.answer(turn, END) is None and session.due() is None
    for second in range(31):
        session.tick(312 + second)
    assert session.game.ending == "blocked"


def test_a_request_to_undo_outlasts_the_computers_moves():
    session = seated(3, "aces=free,start=1,players=3", ("human", "greedy", "human"))
    session.play(LOCAL, 1, END)
    session.undo(as_seat(session, 1))
    run_on(session)
    session.undo(as_seat(session, 3))
    assert session.game.history == []


def test_racers_do_not_make_each_other_stale_but_a_repeat_is():
    session = started_race()
    ann, bo = as_seat(session, 1), as_seat(session, 2)
    session.play(ann, 1, END)
    session.play(bo, 2, END)
    with pytest.raises(StaleError):
        session.play(ann, 1, END)
    assert len(session.game.history) == 2


def test_a_pause_needs_everyone_and_can_be_declined():
    session = started_race()
    session.pause(as_seat(session, 1), True)
    session.play(as_seat(session, 2), 2, END)
    assert session.is_live and session.proposal.kind == "pause"
    session.decline()
    session.pause(as_seat(session, 2), True)
    assert session.is_live
    session.pause(as_seat(session, 1), True)
    assert not session.is_live and not session.proposal


def test_a_move_that_was_searched_for_an_older_position_is_dropped():
    session = seated(3, players=("human", "greedy"))
    session.play(LOCAL, 1, END)
    turn = session.due()
    session.undo(LOCAL)
    session.play(LOCAL, 1, END)
    assert session.answer(turn, END) is None
    assert session.answer(session.due(), END)


def test_the_log_names_a_turned_card_on_every_pass():
    session = seated(3, "aces=free,start=1,draw=3")
    for _ in range(18):
        session.play(LOCAL, session.game.position.turn, END)
    log = view("", session, LOCAL)["log"]
    assert log[16]["turned"] == [] and log[16]["shown"] == log[0]["turned"] == log[0]["shown"] != []


@pytest.mark.parametrize("rules", ["players=3,start=cut", "players=3,mode=one-deck"])
def test_in_a_series_each_player_starts_in_turn_and_keeps_their_wins(rules):
    session, starters = seated(3, rules, ("human:Ann", "human:Bo", "human:Cy"), wins=25), []
    wins = dict.fromkeys(session.names, 0)
    for _ in range(6):
        starters.append(session.names[session.game.position.turn - 1])
        with pytest.raises(InputError, match="not over"):
            session.next_game()
        while not session.game.is_over:
            session.game.play(GREEDY.choose(session.game.position))
        if len(session.game.winners) == 1:
            wins[session.names[session.game.winners[0] - 1]] += 1
        session = saved.resume(
            *saved.read(saved.write(saved.Saved(session.record(), session.header)))
        ).next_game()
        assert dict(zip(session.names, session.series.earlier, strict=True)) == wins
    assert sorted(starters[:3]) == ["Ann", "Bo", "Cy"] and starters[:3] == starters[3:]


def test_a_save_keeps_the_keys_that_others_added():
    session = seated(3)
    text = saved.write(saved.Saved(session.record(), session.header))
    text = text.replace('"table":{', '"event": 3, "series": "spring", "table": {"by": 1, ')
    session = saved.resume(*saved.read(text))
    session.play(LOCAL, 1, Move("end"))
    extra = saved.read(saved.write(saved.Saved(session.record(), session.header)))[0].extra
    assert (extra["event"], extra["series"], extra["table"]["by"]) == (3, "spring", 1)


def test_a_game_in_which_nobody_can_make_progress_plays_itself_out_to_the_same_record():
    dead = 0
    for deal in range(12):
        record = quick_record(deal, "standard", ["greedy"] * 2, ["human", "human"])
        session = Session(Game(deal), Header([Seat(), Seat()], secret=False))
        for step in Game.replay(record).history:
            if session.next_unasked() == "blocking":
                dead += 1
                session.play_automatic()
                break
            session.play(LOCAL, step.seat, step.move)
        assert session.record() == record
    assert dead >= 3
