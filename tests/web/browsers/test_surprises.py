"""The table never surprises: one test for each way in which it could."""

import pytest
from playwright.sync_api import expect
from tables import COMPUTER, PERSON, PHONE, SKETCH, first_moment, greedy_move, greedy_record, moves_of
from tables import only_going_out_is_left as going_out

from dsai.game.referee import Game

ANN_AND_BO = [{"name": "Ann"}, {"name": "Bo"}]
SIDEWAYS = (844, 390)
_NAMES_FIT = "() => [...document.querySelectorAll('.name')].every((e) => e.scrollWidth <= e.clientWidth)"


@pytest.fixture
def stern_tutor(monkeypatch):
    class Warning:
        def to_dict(self):
            return {"move": "end", "best": "6S-4", "grade": "blunder", "lesson": "It wastes the 6♠."}

    monkeypatch.setattr("dsai.web.routes.games.warning_for", lambda *_: Warning())


def quiet_deal(rules="standard"):
    """Seat 1 starts, and the first turns bring no ace."""

    def is_quiet(deal):
        game = Game(deal, rules)
        for _ in range(8):
            if game.position.forced_ace():
                return False
            game.play("end")
        return game.start.turn == 1

    return next(filter(is_quiet, range(1000)))


def games_of(api):
    return api.get("games")["games"]


# The picture is the position


@pytest.mark.parametrize("speed", [2, 3])
def test_a_card_that_follows_a_quick_ace_lies_on_top(visit, api, speed):
    visitor = visit(api.new(13, "mode=race", pace=30), speed=speed)
    visitor.press("Start the race")
    while "AS-F" not in moves_of(visitor.wait_for_my_move()):
        made = len(visitor.rest()["log"])
        visitor.page.keyboard.press("e")
        visitor.wait_for_my_move(made + 1)
    visitor.drag("1-2S", "pile-0")
    visitor.sees("#log", "2♠ up")
    visitor.rest()


# One gesture is one action


def test_a_double_click_or_a_held_key_ends_one_turn(visit, api):
    visitor = visit(api.new(quiet_deal(), seats=ANN_AND_BO))
    page, keys = visitor.page, visitor.page.keyboard

    def slow_double_click(x, y):
        """The first half is answered before the second comes."""
        page.mouse.move(x, y)
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            visitor.rest()

    def hold(key):
        for _ in range(3):
            keys.down(key)
            visitor.rest()
        keys.up(key)

    end = page.locator("#end").bounding_box()
    gestures = [
        lambda: slow_double_click(end["x"] + 9, end["y"] + 9),
        lambda: hold("Enter"),  # the button has the focus
        lambda: hold("e"),
        lambda: page.locator("#end").dblclick(),
        lambda: slow_double_click(*visitor.point("stock-1")),
    ]
    for made, gesture in enumerate(gestures, 1):
        gesture()
        visitor.wait_for_my_move(made)
        assert moves_of(visitor.rest()) == ["end"] * made


def test_a_press_made_before_the_answer_is_not_the_next_persons(visit, api):
    visitor, held = visit(api.new(quiet_deal(), seats=ANN_AND_BO)), []
    visitor.page.route("**/move", lambda route: held.append(route), times=1)
    with visitor.page.expect_request("**/move"):
        visitor.press("End the turn")
    visitor.press("End the turn")
    visitor.page.keyboard.press("e")
    held[0].continue_()
    visitor.sees("#status", "Bo to move")
    assert moves_of(visitor.rest()) == ["end"]


def test_in_a_race_a_double_tap_turns_two_cards(visit, api):
    visitor = visit(api.new(quiet_deal("mode=race"), "mode=race", pace=30), size=PHONE, touch=True)
    visitor.press("Start the race")
    visitor.count("#overlay:not([hidden])", 0)
    finger = visitor.page.context.new_cdp_session(visitor.page)
    x, y = visitor.point("stock-1")
    start = visitor.page.evaluate("Date.now() / 1000")
    for beat, kind in enumerate(["Start", "End"] * 2):
        points = [{"x": x, "y": y}] * (kind == "Start")
        touch = {"type": f"touch{kind}", "touchPoints": points, "timestamp": start + 0.06 * beat}
        finger.send("Input.dispatchTouchEvent", touch)
    visitor.wait_for_my_move(2)
    assert moves_of(visitor.rest()) == ["end", "end"]


def test_a_deal_button_deals_once_even_if_its_answer_is_lost(visit, api, opening):
    visitor = visit(api.act(opening, "resign", seat=1))
    visitor.page.locator("#overlay").get_by_role("button", name="New deal").dblclick()
    visitor.sees("#about", "random deal")
    assert len(games_of(api)) == 2
    visitor.press("New game")
    visitor.page.get_by_label("Deal number").fill("8")
    visitor.lose_answer("games")
    visitor.press("Deal the cards")
    visitor.sees(".error", "does not answer")
    visitor.page.get_by_role("button", name="Deal the cards").dblclick()
    visitor.sees("#about", "deal 8")
    assert [game["deal"] for game in games_of(api)] == [8, 7]  # and the unplayed one is gone


def test_one_more_enter_does_not_skip_the_result(visit, api):
    visitor = visit(api.post("retry", seats=ANN_AND_BO, **first_moment(going_out)))
    visitor.page.locator("#end").press("Enter")
    visitor.sees("#overlay", "The last card went up")
    visitor.page.keyboard.press("Enter")
    visitor.rest()
    assert "#/game/" in visitor.page.url


def test_the_tutor_warns_once(visit, opening, stern_tutor):
    visitor = visit(opening, tutor=True)
    visitor.page.evaluate("for (const _ of [1, 2]) document.getElementById('end').click()")
    visitor.press("Take it back")
    assert moves_of(visitor.rest()) == ["AC-F"]
    visitor.count("dialog[open]", 0)
    visitor.press("Skip to a new move")
    visitor.press("Play it anyway")
    assert moves_of(visitor.wait_for_my_move(2))[1] == "end"
    visitor.count("dialog[open]", 0)


# No move is made that was not meant


def test_a_tap_with_a_card_in_hand_means_what_a_drag_would(visit, opening):
    visitor = visit(opening)
    visitor.page.keyboard.press("5")  # the 10♣, which goes on the J♥
    visitor.tap("1-6S")  # which has a move of its own
    visitor.sees("#toast", "10♣")
    visitor.sees("#toast", "6♠")
    visitor.page.keyboard.press("5")
    visitor.tap("stock-1")
    visitor.sees("#toast", "A card goes to a foundation")
    visitor.drag("stock-1", "column-1-3")
    x, y = visitor.point("1-TH")  # dropped here, the 6♠ only brushes the 7♥ that it would go on
    visitor.page.mouse.move(*visitor.point("1-6S"))
    visitor.page.mouse.down()
    visitor.page.mouse.move(x + 10, y)
    visitor.page.mouse.up()
    visitor.sees("#toast", "10♥")
    assert moves_of(visitor.rest()) == ["AC-F"]


# A control acts for the right person


def test_each_racer_has_their_own_controls(visit, api):
    visitor = visit(api.new(quiet_deal("mode=race"), "mode=race", ANN_AND_BO))
    visitor.press("Start the race")
    ann, bo = (visitor.page.get_by_role("group", name=name) for name in ("Ann", "Bo"))
    for made, racer in enumerate([bo, ann, bo], 1):
        racer.get_by_role("button", name="Turn a card").click()
        visitor.count("#log li", made)
    assert [entry["seat"] for entry in visitor.state()["log"]] == [2, 1, 2]
    with visitor.page.expect_request("**/hint") as asked:
        ann.get_by_role("button", name="Hint").click()
    assert asked.value.post_data_json["seat"] == 1
    ann.get_by_role("button", name="Done").click()
    visitor.sees(".plate.seat-1", "done")
    assert visitor.state()["frame"]["done"] == [1]
    visitor.check_access()
    visitor.press("Resign")
    visitor.press("Ann resigns")
    visitor.sees("#overlay", "Bo wins")
    visitor.sees("#overlay", "Ann resigned")


def two_people_with_nothing_to_do(game, index):
    steps = game.history[index : index + 6]
    return (
        len(steps) == 6
        and steps[0].seat == 1
        and all(len(s.position.legal_moves()) == 1 and not s.move.card for s in steps)
    )


def test_one_persons_turning_is_not_the_others(visit, api):
    moment = first_moment(two_people_with_nothing_to_do)
    visitor, made = visit(api.post("retry", seats=ANN_AND_BO, **moment)), moment["index"]
    visitor.press("Skip to a new move")
    visitor.sees("#status", "Bo to move")
    visitor.sees("#skip", "Skip to a new move")
    visitor.press("End the turn")
    visitor.count("#log li", made + 3)  # Ann's turning has gone on
    assert visitor.rest()["turning"] == [1]


# No choice is ignored


def test_the_same_deal_takes_the_rules_and_level_that_are_picked(visit, api):
    visitor = visit(api.new(7, seats=[COMPUTER, PERSON]))
    visitor.press("New game")
    visitor.page.get_by_label("Rules", exact=False).first.wait_for()
    visitor.page.locator("dialog[open] select").first.select_option("draw=3")
    visitor.page.get_by_label("Seat 2", exact=True).select_option("level2")
    visitor.press("Same deal, other seat")
    visitor.sees("#about", "Draw 3 · deal 7")
    assert [seat["level"] for seat in visitor.state()["seats"]] == [None, "level2"]


def test_two_tabs_keep_each_others_settings(visit, opening):
    first = visit(opening)
    second = first.second_tab()
    for visitor, setting in ((first, "Four-colour cards"), (second, "Show the winning chance")):
        visitor.press("Settings")
        visitor.page.get_by_label(setting).check()
    first.count("#chance:not([hidden])", 1)
    second.page.reload()
    second.count("body.four-colours #chance:not([hidden])", 1)


def test_play_returns_to_the_game_that_was_continued(visit, api, opening):
    older = api.move(opening, "6S-4")
    api.act(api.new(8), "resign", seat=1)
    visitor = visit("history")
    visitor.page.get_by_role("link", name="Continue").click()
    visitor.sees("#about", "deal 7")
    visitor.page.get_by_role("link", name="History").click()
    visitor.count("#history:not([hidden])", 1)
    visitor.page.get_by_role("link", name="Play").click()
    visitor.page.wait_for_url(f"**/game/{older['id']}")
    assert len(games_of(api)) == 2


def test_what_the_first_release_kept_in_the_browser_still_holds(visit):
    seats = [{"name": "Ann"}, {"level": "level2"}]
    visitor = visit("", fourColours=True, newGame={"rules": "draw=3", "seats": seats, "pace": None})
    visitor.sees(".four-colours #about", "Draw 3")
    visitor.sees(".plate.seat-1", "Ann")
    visitor.page.evaluate("(text) => (sessionStorage['dsai.board.1'] = JSON.stringify(text))", SKETCH)
    visitor.go("board").count('.on-board [data-key$="-AD"]', 1)


def test_a_whole_game_by_keyboard(visit, api, greedy_computer):
    visitor = visit(api.new(1664, "draw=3,passes=1"))
    state = visitor.rest()
    while not state["ending"]:
        move, made = greedy_move(state, 1), len(state["log"])
        columns = state["frame"]["layouts"][0]["columns"]
        source = next((str(n) for n, column in enumerate(columns, 1) if move[:2] in column["cards"]), "w")
        visitor.page.keyboard.type("e" if move == "end" else source + move[3].lower())
        state = visitor.wait_for_my_move(made + 1)
        assert moves_of(state)[made] == move
    expect(visitor.page.locator("#overlay h2")).to_be_focused()
    visitor.page.keyboard.press("Tab")
    visitor.page.keyboard.press("Enter")
    visitor.page.wait_for_url("**/review/*")


# The page says only what is so


def test_a_forced_ace_is_not_called_a_new_move(visit, api, greedy_computer):
    def ace_and_nothing_else(game, index):
        steps = game.history[index : index + 6]
        kinds = [(s.seat, s.move.goes_up, len(s.position.legal_moves())) for s in steps]
        wanted = [(1, False, 1), (1, True, 1), (1, False, 1)]
        return kinds[:1] + kinds[2:4] == wanted and steps[2].position.forced_ace()

    moment = first_moment(ace_and_nothing_else)
    visitor = visit(api.post("retry", seats=[PERSON, COMPUTER], **moment))
    visitor.press("Skip to a new move")
    state = visitor.wait_for_my_move(moment["index"] + 4)
    visitor.sees("#toast", "You ")
    assert len(visitor.rest()["frame"]["legal"][0]) > 1, state["stopped"]


def test_after_a_lost_answer_the_page_finds_out_what_happened(visit, opening):
    visitor = visit(opening)
    visitor.lose_answer("move", arrives=False)
    visitor.tap("1-6S")
    visitor.sees("#toast", "did not get through")
    assert moves_of(visitor.rest()) == ["AC-F"]
    visitor.page.route("**/games/*", lambda route: route.abort())
    visitor.lose_answer("move")
    visitor.tap("1-6S")
    visitor.sees("#status", "No answer")
    visitor.page.unroute("**/games/*")
    made = len(visitor.wait_for_my_move(2)["log"])
    visitor.count("#toast.shown", 0)
    visitor.tap("1-TC")
    assert moves_of(visitor.wait_for_my_move(made + 1))[made] == "TC-2"


def test_a_second_window_sees_no_refusal_over_a_forced_ace(visit, api):
    state = api.new(7, seats=ANN_AND_BO)
    windows, held = [visit("history"), visit("history")], []
    for window in windows:
        window.page.route("**/advance", lambda route: held.append(route), times=1)
        with window.page.expect_request("**/advance"):
            window.go(state)
    for route in held:
        route.continue_()
    for window in windows:
        assert moves_of(window.rest()) == ["AC-F"]
        window.count("#toast.shown", 0)


# The page tells what happened


def test_a_card_of_the_second_pass_and_an_undo_are_named(visit, api):
    def second_pass(game, index):
        step = game.history[index]
        return str(step.move) == "end" and any(step.position.next_cards)

    moment = first_moment(second_pass)
    state = api.post("retry", seats=ANN_AND_BO, **moment)
    card = Game.replay(greedy_record(state["deal"])).history[moment["index"]].position.next_cards[0]
    visitor = visit(state)
    visitor.press("End the turn")
    visitor.sees(f'#log [data-index="{moment["index"]}"]', f"Turned {card.pretty}")
    visitor.sees("#announcer", "end the turn, turning the")
    visitor.press("Undo")
    visitor.sees("#toast", f"Taken back: {state['names'][state['frame']['turn'] - 1]}: end the turn")


def test_the_one_deck_result_says_that_the_last_card_decides(visit, api):
    def last_card(game, index):
        return game.ending == "out" and index == len(game.history) - 1

    visitor = visit(api.post("retry", seats=ANN_AND_BO, **first_moment(last_card, "mode=one-deck")))
    visitor.press("Finish and go out")
    visitor.sees("#overlay", "played the 52nd card. With one deck that decides")
    visitor.go("history").sees(".games", "with the 52nd card")


# A phone


def test_four_players_can_be_read_on_a_phone(visit, api):
    visitor = visit(api.new(7, "players=4", [PERSON] * 4), size=SIDEWAYS, touch=True)

    def width(deck):
        return visitor.page.locator(f'[data-spot="stock-{deck}"]').bounding_box()["width"]

    assert min(map(width, range(1, 5))) >= 28
    visitor.page.touchscreen.tap(*visitor.point("column-3-7"))
    visitor.count(".mat", 1)
    assert width(3) >= 55
    visitor.rest()
    visitor.press("Show everyone")
    visitor.count(".mat", 4)

    names = [{"name": name} for name in ("Annabel", "Benedict", "Caroline", "Dominic")]
    visitor.go(api.new(7, "players=4,mode=one-deck", names)).sees(".plate.seat-4", "Dominic")
    for size in (SIDEWAYS, PHONE, (320, 560)):
        visitor.page.set_viewport_size({"width": size[0], "height": size[1]})
        visitor.page.wait_for_function(_NAMES_FIT)


# No clutter


def test_history_hides_unplayed_games_and_can_delete_or_replay_one(visit, api):
    played = api.move(api.move(api.new(7), "AC-F"), "6S-4")
    for deal in (1, 2, 3):
        api.new(deal)
    visitor = visit("history")
    visitor.count(".games li", 2)
    row = visitor.page.locator(".games li", has_text="deal 7")
    row.get_by_role("button", name="Same deal, other seat").click()
    visitor.sees(".plate.seat-2", "You")
    visitor.go("history").count("#history:not([hidden])", 1)
    row.last.get_by_role("button", name="Delete").click()
    visitor.press("Delete")
    visitor.count(".games li", 1)
    assert played["id"] not in [game["id"] for game in games_of(api)]


def test_nothing_is_played_behind_a_dialog(visit, api, greedy_computer):
    moment = first_moment(two_people_with_nothing_to_do)
    visitor, held = visit(api.post("retry", seats=[PERSON, COMPUTER], **moment)), []
    visitor.page.route("**/turning", lambda route: held.append(route), times=1)
    with visitor.page.expect_request("**/turning"):
        visitor.press("Skip to a new move")
    visitor.press("Settings")
    held[0].continue_()
    visitor.count("#log li", moment["index"] + 1)
    visitor.page.wait_for_timeout(300)
    assert len(visitor.state()["log"]) == moment["index"] + 1
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.locator("#log li").nth(moment["index"] + 4)).to_be_attached()
