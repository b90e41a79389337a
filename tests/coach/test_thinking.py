"""Long work: a hint that deepens, and a review that is done once and takes up deeper verdicts."""

import asyncio
import json
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from test_hints import TABLE

from dsai.bench.samples import played
from dsai.coach import judge
from dsai.coach.hints import hint
from dsai.coach.judgments import decisions_of
from dsai.coach.reviewing import Reviewing, review
from dsai.coach.thinking import Thinking
from dsai.coach.verdicts import judge_move
from dsai.engines.searchers import SearchEngine
from dsai.errors import InputError
from dsai.game.cards import END
from dsai.game.referee import Game, quick_record
from dsai.game.sketch import Sketch
from dsai.session.seats import Seat
from dsai.session.session import Header, Session
from dsai.store.disk import open_store
from dsai.web import api
from dsai.web.host import Host
from dsai.web.share import ration

USUAL = 600


@pytest.fixture(autouse=True)
def quick_judge(monkeypatch):
    monkeypatch.setattr(judge, "JUDGE_NODES", USUAL)
    monkeypatch.setattr("dsai.coach.lines.DEALS", 4)
    monkeypatch.setattr("dsai.web.routes.analysis._MOST_NODES", 20_000)


class Table:
    """The routes over the test's store. A new one is a restart."""

    def __init__(self):
        self.host = Host(open_store())

    def post(self, path, status=200, **body):
        code, data = api.answer(self.host, "POST", path, api.encode(body))
        assert code == status, data
        return json.loads(data)

    def until(self, key, path, **body):
        while not (answer := self.post(path, **body))[key]:
            pass
        return answer


@pytest.fixture
def lost():
    """A saved game's keys for a request, and the index of one of the person's decisions."""
    (game,) = played([3], ["level1", "book"])
    while len(game.history) > 90:
        game.undo()
    game.resign(1)
    session = Session(game, Header([Seat(), Seat.of("level2")], secret=False))
    index = next(
        n for n in decisions_of(game, 1) if len({p[0] for p in game.history[n].position.plans()}) > 1
    )
    return {"game": open_store().games.add(session), "record": session.record()}, index


def searches(monkeypatch):
    made, search = [], SearchEngine._search
    monkeypatch.setattr(SearchEngine, "_search", lambda *given: made.append(given[2].nodes) or search(*given))
    return made


def decision(found, index):
    return next(each for each in found["decisions"] if each["index"] == index)


@pytest.mark.parametrize("text", [Game(13).position.text(), TABLE])
def test_thinking_begins_with_the_usual_hint_and_repeats_exactly(text):
    whole, pieces, depths = Thinking(text, most_nodes=9600), Thinking(text, most_nodes=9600), set()
    whole.advance()
    assert whole.advice.hint == hint(text)
    whole.longer = pieces.longer = True
    whole.advance()
    while not pieces.is_over:
        pieces.advance(0)
        depths.add(pieces.depth)
    assert pieces.advice == whole.advice and len(depths) > 3 and 9000 < whole.depth < 11_000
    best, *others = whole.advice.hint.to_dict()["moves"]
    assert (best["gap"], best["gap_error"], best["pv"][0]) == (0, 0, best["move"]) and others
    for each in others:
        assert each["gap"] == pytest.approx(best["win"] - each["win"], abs=2e-4) and each["gap_error"] > 0


def test_a_proof_ends_the_thinking():
    position = (
        Game.replay(quick_record(815, "standard", ["book", "greedy"], ["a", "b"])).history[233].position
    )
    thinking = Thinking(position)
    thinking.longer = True
    thinking.advance()
    assert thinking.advice.hint.is_proved and not thinking.can_go_on


def test_a_hint_that_is_cut_off_is_not_taken_for_whole(monkeypatch):
    def fail(*_):
        raise InputError("cut off")

    table = Table()
    with monkeypatch.context() as patch:
        patch.setattr("dsai.coach.thinking.rating", fail)
        table.post("board/hint", 422, position=TABLE)
    assert table.post("board/hint", position=TABLE) == hint(TABLE).to_dict()


def test_no_step_of_long_work_searches_more_than_a_hint_does(lost, monkeypatch):
    monkeypatch.setattr(judge, "JUDGE_NODES", 6000)
    made = searches(monkeypatch)
    for work in Reviewing(lost[0]["record"]), Thinking(TABLE):
        while not work.is_over:
            made.clear()
            work.advance(0)
            assert sum(made) <= 2 * 6000


def test_only_the_hints_own_search_calls_a_move_an_error(lost):
    decisions = review(lost[0]["record"]).decisions
    errors = [each for each in decisions if each.verdict.is_error]
    assert errors and any(each.verdict.nodes < USUAL for each in decisions)
    assert all(each.verdict == judge_move(each.position, each.verdict.move) for each in errors)


def test_the_review_of_a_joined_game_tells_what_its_hint_did(monkeypatch):
    monkeypatch.setattr("dsai.coach.verdicts._SCREENS", ())  # as for a move that may be an error
    game = Game.at_table(sketch := Sketch.parse(TABLE))
    best, *_ = moves = hint(sketch).moves
    game.play(END)
    game.reveal(game.sketch.unseen(2)[-1])
    (decided,) = Reviewing(game.record(), only=[0]).result().decisions
    ended = next(each for each in moves if each.move == END)
    assert (decided.verdict.win, decided.verdict.best_win) == (ended.win, best.win)
    assert decided.verdict.win != judge_move(sketch.example, END).win


def test_a_review_shows_a_mistake_early_and_is_done_once(lost, monkeypatch):
    keys, table = lost[0], Table()
    monkeypatch.setattr(table.host.desk, "_seconds", 0)
    so_far = {"decisions": []}
    while not any(each["lesson"] for each in so_far["decisions"]):
        so_far = table.post("board/review", **keys)
        assert not so_far["review"]
    assert {each["seat"] for each in so_far["decisions"]} == {1}
    whole = table.until("review", "board/review", **keys)

    made = searches(monkeypatch)
    again = Table()
    assert again.post("board/review", **keys) == whole
    assert (
        again.post("progress", study=False)["recent"]["decisions"]
        == whole["review"]["players"][0]["decisions"]
    )
    assert made == []


def test_a_deeper_verdict_outlasts_a_restart_in_the_review_and_the_hint(lost):
    (keys, index), table = lost, Table()
    before = decision(table.until("review", "board/review", **keys)["review"], index)
    deep = table.until("over", "board/judge", **keys, index=index, longer=True)
    assert deep["judged"] and deep["hint"]["nodes"] >= 20_000 > before["nodes"]

    table = Table()
    after = decision(table.post("board/review", **keys)["review"], index)
    shown = table.until("over", "board/judge", **keys, index=index)["hint"]
    rated = next(each for each in shown["moves"] if each["move"] == after["move"])
    assert after["nodes"] == shown["nodes"] == deep["hint"]["nodes"]
    assert (after["cost"], after["cost_error"]) == (rated["gap"], rated["gap_error"])
    assert [each["win"] for each in shown["moves"]] == [each["win"] for each in deep["hint"]["moves"]]


def test_another_games_record_is_not_kept_under_this_ones_id(lost):
    keys, table = lost[0], Table()
    other = Game(4)
    other.play(other.position.legal_moves()[0])
    table.until("review", "board/review", game=keys["game"], record=other.record())
    assert table.host.store.games.judgments(keys["game"]) == []


def test_a_damaged_judgment_is_made_again(lost):
    (keys, index), table = lost, Table()
    whole = table.until("review", "board/review", **keys)
    store = table.host.store
    (kept,) = (each for each in store.games.judgments(keys["game"]) if each.index == index)
    damaged = replace(kept, nodes=10**6, why="{7's} 5♣")
    store.coaching.keep(keys["game"], store.games.get(keys["game"]), [damaged])
    assert Table().until("review", "board/review", **keys) == whole


def test_a_verdict_from_the_terminal_is_kept(lost, run_dsai):
    (keys, index), name = lost, lost[0]["game"]
    _, out, err = run_dsai("hint", name, "--after", index, "--nodes", 20_000)
    assert "Thinking:" in err and "Gap" in err and f"Move {index + 1} of the game was" in out
    deep = json.loads(run_dsai("hint", name, "--after", index, "--json").out)["nodes"]
    assert deep >= 20_000 and f"after {deep:,} nodes" in run_dsai("analyze", name).out
    assert decision(Table().post("board/review", **keys)["review"], index)["nodes"] == deep


def test_a_hint_takes_a_moment_of_a_record(lost, run_dsai):
    record, index = lost[0]["record"], lost[1]
    typed = f"{Game(1).record().to_json()}\n{record.to_json()}\n"
    found = json.loads(run_dsai("hint", "-", "--game", 2, "--after", index, "--json", typed=typed).out)
    assert found["moves"][0] == hint(Game.replay(record).history[index].position).to_dict()["moves"][0]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize("effort", [["--think"], ["--engine", "best:nodes=10000000000"]])
def test_ctrl_c_prints_the_answer_so_far(effort, tmp_path):
    (file := tmp_path / "position.txt").write_text(Game(13).position.text())
    command = [sys.executable, "-m", "dsai", "hint", file, "--json", *effort]
    heeds_it = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True, preexec_fn=heeds_it) as process:
        assert all(any("Thinking:" in line for line in process.stderr) for _ in range(2))
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate()
    assert process.returncode == 0 and json.loads(out)["nodes"] > 30_000


def test_the_prompt_thinks_longer_and_counts_it_as_help(run_dsai):
    out = run_dsai("play", "--terminal", "--deal", 1, typed="think 999999\nthink 0.05\nquit\n").out
    assert "at most 86,400" in out and "Gap" in out
    assert next(open_store().games.history()).game.header.aids == ["hints"]


def test_a_rollout_goes_on_from_where_it_stood():
    table, keys = Table(), {"position": TABLE, "moves": [str(each.move) for each in hint(TABLE).moves[:2]]}
    assert table.until("over", "board/rollout", **keys, games=1)["games"] == 1
    longer = table.until("over", "board/rollout", **keys, games=2)
    assert longer["games"] == 2 and longer == Table().until("over", "board/rollout", **keys, games=2)


def test_an_absurd_effort_is_refused(run_dsai, lost):
    for effort in ["--nodes", 10**14], ["--nodes", 0], ["--seconds", "1e9"], ["--seconds", "nan"]:
        code, _, err = run_dsai("hint", "-", *effort, typed=TABLE)
        assert code == 2 and effort[0] in err
    assert "at most" in run_dsai("analyze", lost[0]["game"], "--engine", "best:nodes=1000000000000").err
    assert "100000" in Table().post("board/rollout", 422, position=TABLE, moves=["end"], games=10**9)["error"]


def test_guests_together_get_half_a_core(monkeypatch):
    now, at_work = [1000.0], []

    async def sleep(seconds):
        now[0] += seconds
        await asyncio.sleep(0)

    async def request(shared):
        async with shared.turn():
            at_work.append(None)
            await sleep(1)
            assert len(at_work) == 1
            at_work.pop()

    async def crowd():
        shared = ration.Ration()
        await asyncio.gather(*(request(shared) for _ in range(50)))

    monkeypatch.setattr(ration, "monotonic", lambda: now[0])
    monkeypatch.setattr(ration, "sleep", sleep)
    asyncio.run(crowd())
    assert 50 / (now[0] - 1000) == pytest.approx(0.5, abs=0.03)
