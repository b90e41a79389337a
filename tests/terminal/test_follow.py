import io
import shutil
from pathlib import Path

import pytest

from dsai.cli import main
from dsai.game.record import Record, read_records
from dsai.game.referee import Game, quick_record
from dsai.store.disk import open_store

FIRST_CARDS = ["2h 9c 8d ks 5s 5d jc", "3♣ 4♣ 6♣ 7♣ 10♣ Q♣ K♣"]
# Written by the first release. Never change this file: every later release must resume it.
FROZEN = Path(__file__).parent / "followed-format-1.json"


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    """Types some lines into `dsai follow`, and gives back what it printed."""
    monkeypatch.setenv("DSAI_DATA", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(lines, *options, code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        with pytest.raises(SystemExit) as done:
            main(["follow", "--engine", "best:nodes=100", *options])
        assert (done.value.code or 0) == code
        return "".join(capsys.readouterr())

    return run


def saved(name="game.json"):
    return Game.replay(*read_records(name))


def typed(game):
    layouts = [game.start.layout(seat) for seat in range(1, game.rules.decks + 1)]
    lines = [" ".join(column.cards[0].pretty for layout in layouts for column in layout.columns)]
    lines += [str(card) for cut in zip(*(layout.waste for layout in layouts), strict=True) for card in cut]
    for step in game.history:
        lines += [f"player {step.seat}"] * (game.rules.mode == "race")
        lines += [str(step.move).lower(), " ".join(map(str, step.turned))]
    return lines


def test_a_whole_game_with_a_stop_in_the_middle_can_be_reviewed(follow):
    game = Game.replay(quick_record(4, "mode=one-deck", ["greedy"] * 2, ["a", "b"]))
    lines = typed(game)
    follow([*lines[:40], "quit"], "game.json", "--rules", "mode=one-deck")
    assert "undo or quit" in follow(lines[40:], "game.json")
    assert (saved().position, saved().ending) == (game.position, game.ending)
    with pytest.raises(SystemExit) as done:
        main(["analyze", "game.json", "--engine", "best:nodes=100"])
    assert not done.value.code


@pytest.mark.parametrize("rules", ["standard", "players=3,start=cut,draw=3", "mode=race"])
def test_it_keeps_up_under_other_rules(follow, rules):
    game = Game(4, rules)
    for _ in range(12):
        game.play(game.position.plans()[0][0])
    follow(typed(game), "game.json", "--rules", rules)
    assert saved().position == game.position


def test_slips_are_refused_or_undone(follow):
    wrong = ["2h 2h", "xx", "3h", "undo"]
    out = follow([*wrong, *FIRST_CARDS, "9c 1", "8d", "8d", "4h", "undo", "4s", "hint"], "game.json")
    for message in (
        "2♥ twice",
        "'xx' is not a card",
        "cannot go on the 2♥",
        "seen already",
        "Took back the 4♥",
    ):
        assert message in out
    assert "Margin" in out
    assert [str(card) for card in saved().record().turned] == ["4S"]
    follow(["undo", "undo"], "game.json")
    assert saved().moves == []


def test_a_resignation_can_be_undone(follow):
    follow([*FIRST_CARDS, "end", "4d", "resign"], "game.json")
    assert saved().ending == "resigned"
    assert "the game is over" in follow(["hint", "undo"], "game.json")
    assert (saved().ending, len(saved().moves)) == ("unfinished", 1)


def test_it_plays_one_side_and_remembers_which(follow):
    assert "Play for player 2" not in follow(FIRST_CARDS, "game.json", "--play", "2")
    assert "Play for player 2: end the turn" in follow(["end", "4d"], "game.json")
    assert saved().position.due == (2, None)
    follow(["undo"], "game.json")
    assert saved().position.due == (1, None)


def test_without_a_file_the_last_game_is_resumed_and_a_new_one_loses_nothing(follow, tmp_path):
    follow([*FIRST_CARDS, "end", "4d"])
    assert "Resuming after 1 move" in follow([])
    assert "Resuming" not in follow(FIRST_CARDS, "--new")
    assert sorted(len(each.game.record.moves) for each in open_store().games.history()) == [0, 1]


def test_it_joins_a_game_under_way(follow, tmp_path):
    position = Game.replay(quick_record(4, "standard", ["greedy"] * 2, ["a", "b"])).history[50].position
    (tmp_path / "table.txt").write_text(position.text())
    assert "nothing to take back" in follow(["undo", *FIRST_CARDS], "game.json", "--position", "table.txt")
    assert saved().start == position
    assert "leave out --position" in follow([], "game.json", "--position", "table.txt", code=2)


def test_the_first_cards_can_be_given_again(follow):
    follow([*FIRST_CARDS, "undo", *reversed(FIRST_CARDS)], "game.json")
    assert saved().start.turn == 2


@pytest.mark.parametrize("card", ["4 h", "♥ 4", "Four of Hearts"])
def test_a_turned_card_may_be_several_words(follow, card):
    follow([*FIRST_CARDS, "8d", card], "game.json")
    assert [str(card) for card in saved().record().turned] == ["4H"]


def test_a_game_of_the_first_release_is_resumed(follow, tmp_path):
    (tmp_path / "followed").mkdir()
    copy = Path(shutil.copy(FROZEN, tmp_path / "followed" / "2026-01-31-180000-000000.json"))
    assert "Card turned onto player 1's waste" in follow([])
    assert copy.read_text() == FROZEN.read_text()
    assert "Play for player 2" in follow(["4d"])


def test_a_resumed_race_goes_on_with_whoever_moved_last(follow):
    follow([*FIRST_CARDS, "end", "4d"], "game.json", "--rules", "mode=race")
    follow(["end"], "game.json")
    assert saved().record().seats == (1, 1)


def test_an_impossible_cut_is_asked_for_again_at_once(follow):
    out = follow([*FIRST_CARDS, "2h", "3h", "5c"], "game.json", "--rules", "start=cut")
    assert out.count("player 1 has the 2♥ twice") == 1
    assert [str(saved().start.layout(seat).waste[0]) for seat in (1, 2)] == ["3H", "5C"]


def test_with_one_deck_a_card_seen_twice_is_no_players_fault(follow):
    out = follow(["2h 9c 9d ks 5s 5d jc", "end", "9h", "end", "9h"], "--rules", "mode=one-deck")
    assert "nobody can turn the 9♥" in out


def test_with_nowhere_to_save_the_game_goes_on_and_is_printed(follow, tmp_path):
    (tmp_path / "games").write_text("a file is in the way")
    out = follow([*FIRST_CARDS, "end", "4d"], "games/game.json")
    assert out.count("not being saved") == 1 and "is saved in" not in out
    assert [str(card) for card in Record.parse(out.splitlines()[-1]).turned] == ["4D"]


def test_ctrl_c_loses_nothing(follow, monkeypatch):
    answers = [*FIRST_CARDS, "end"]

    def type_or_interrupt(prompt):
        if not answers:
            raise KeyboardInterrupt
        return answers.pop(0)

    monkeypatch.setattr("builtins.input", type_or_interrupt)
    assert "is saved in game.json" in follow([], "game.json", code=130)
    assert len(saved().moves) == 1


def test_standard_input_cannot_keep_the_record(follow):
    assert "a file of its own" in follow(FIRST_CARDS, "-", code=2)


@pytest.mark.parametrize("text", ["my notes", Game(1).record().to_json()], ids=["notes", "dealt game"])
def test_another_file_is_never_written_over(follow, tmp_path, text):
    (file := tmp_path / "game.json").write_text(text)
    follow(FIRST_CARDS, "game.json", code=2)
    follow(FIRST_CARDS, "game.json", "--new", code=2)
    assert file.read_text() == text


def test_a_row_that_is_typed_again_does_not_spill_into_the_next_players(follow):
    out = follow(["2h 9c 8d", "3h 4h 6h 7h 8h 9h th", "ks 5s 5d jc", FIRST_CARDS[1], "moves"], "game.json")
    assert "3 cards too many" in out
    assert str(saved().start.layout(2).columns[0].cards[0]) == "3C"
    assert all(str(move) in out for move in saved().position.legal_moves())


def test_a_clash_names_the_entry_and_fix_puts_it_right(follow):
    out = follow([*FIRST_CARDS, "8c", "9d", "4d", "2d", "8c", "fix 9h", "log", "cards"], "game.json")
    assert "That was entry 16, 7 entries ago: 8♣ turned onto the waste." in out
    assert "not seen yet" in out
    assert [str(card) for card in saved().record().turned] == ["9H", "9D", "4D", "2D", "8C"]


def test_the_first_entry_that_no_longer_fits_is_shown_after_a_restart_too(follow):
    follow([*FIRST_CARDS, "8d 4s 4s 7h 5h", "fix 16 4h"], "game.json")
    assert "Entry 17 (4♠ from column 3 onto the 5♦ in column 6) no longer fits" in follow([], "game.json")
    follow(["fix 17 4h"], "game.json")
    assert [str(move) for move in saved().moves] == ["8D-2", "4H-5", "end"]


def test_a_game_is_joined_without_knowing_whose_cards_are_up(follow, tmp_path):
    game = Game.replay(quick_record(4, "standard", ["greedy"] * 2, ["a", "b"]))
    steps, position = game.history[40:], game.history[40].position
    lines = [line for line in position.text().splitlines() if not line.startswith("played")]
    (tmp_path / "table.txt").write_text("\n".join(lines))
    typed = [" ".join(map(str, [step.move, *step.turned])) for step in steps]
    out = follow(["hint", *typed[:30]], "game.json", "--position", "table.txt")
    assert "It is open whose cards are on the foundations" in out
    follow(typed[30:], "game.json")
    assert (saved().position.scores, saved().ending) == (game.position.scores, game.ending)
