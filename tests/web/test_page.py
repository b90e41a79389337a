"""The table in a real browser."""

import time
from dataclasses import replace
from threading import Event

from tables import (
    COMPUTER,
    PERSON,
    PHONE,
    SKETCH,
    contested_card,
    first_moment,
    greedy_record,
    moves_of,
)
from tables import only_going_out_is_left as going_out

from dsai.coach.reasons.sentences import Reason
from dsai.coach.review import Review, TurningPoint
from dsai.coach.verdicts import Verdict
from dsai.engines.spec import create_engine
from dsai.game.cards import END, Move
from dsai.game.referee import Game

_DOT_IS_ON_THE_LINE = """() => {
  const { cx, cy } = document.querySelector(".graph circle");
  const dot = new DOMPoint(cx.baseVal.value, cy.baseVal.value);
  return document.querySelector(".graph polyline").isPointInStroke(dot);
}"""


def test_destinations_light_up_and_a_refused_card_slides_back(visit, opening):
    visitor = visit(opening)
    home = visitor.point("1-6S")
    visitor.drag("1-6S", "column-1-1", drop=False)
    assert visitor.page.locator(".spot.lit").get_attribute("data-spot") == "column-1-4"
    visitor.page.mouse.up()
    visitor.sees("#toast", "6♠")
    visitor.sees("#toast", "4♦")
    assert visitor.point("1-6S") == home
    visitor.page.mouse.click(*visitor.point("2-7H"))
    visitor.sees("#toast", "another player’s cards")
    assert moves_of(visitor.wait_for_my_move()) == ["AC-F"]


def test_a_move_shows_before_the_server_answers(visit, opening):
    visitor = visit(opening)
    held = []
    visitor.page.route("**/move", lambda route: held.append(route))
    visitor.page.mouse.click(*visitor.point("1-6S"))
    visitor.count('[data-spot="column-1-4"][aria-label$="7 of hearts, 6 of spades"]', 1)
    assert visitor.point("1-6S")[0] == visitor.point("1-7H")[0]
    assert moves_of(visitor.api.get(f"games/{opening['id']}")) == ["AC-F"]


def test_keyboard_hint_undo_and_reload(visit, opening):
    visitor = visit(opening)
    keys = visitor.page.keyboard
    visitor.page.locator('[data-spot="column-1-6"]').focus()
    for key in ("ArrowRight", "Enter", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter"):
        keys.press(key)
    assert moves_of(visitor.wait_for_my_move(2))[1] == "6S-4"
    visitor.sees("#announcer", "6 of spades from column 7 onto the 7 of hearts")

    keys.press("u")
    visitor.count("#log li", 1)
    keys.press("h")
    visitor.count(".arrow path", 2)
    visitor.sees("#advice", "Play it")
    visitor.sees("#about", "hintsundo")
    visitor.check_access()

    keys.press("5")
    keys.press("2")
    state = visitor.wait_for_my_move(2)
    assert moves_of(state)[1] == "TC-2"
    visitor.count(".arrow path", 0)
    visitor.page.reload()
    visitor.count('[data-spot="column-1-2"][aria-label$="jack of hearts, 10 of clubs"]', 1)
    visitor.count("#log li", len(state["log"]))


def test_on_a_phone_the_guide_opens_at_its_start(visit):
    heading = visit(size=(390, 600), welcomed=False).page.locator("dialog[open] h2")
    assert heading.bounding_box()["y"] > 0


def test_touch_on_a_phone(visit, opening):
    visitor = visit(opening, size=PHONE, touch=True, oneTap=False)
    visitor.page.touchscreen.tap(*visitor.point("1-6S"))
    visitor.count(".card.lit", 1)
    visitor.page.touchscreen.tap(*visitor.point("1-7H"))
    state = visitor.wait_for_my_move(2)

    finger = visitor.page.context.new_cdp_session(visitor.page)
    for kind, names in (("Start", ["1-TC"]), ("Move", ["1-TH"]), ("Move", ["1-JH"]), ("End", [])):
        points = [dict(zip("xy", visitor.point(name), strict=True)) for name in names]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    moves = moves_of(visitor.wait_for_my_move(len(state["log"]) + 1))
    assert (moves[1], moves[len(state["log"])]) == ("6S-4", "TC-2")
    assert visitor.page.evaluate("scrollY") == 0
    x, y = visitor.point("2-7H")  # a swipe from a card that is not the player's own scrolls the page
    for kind, rise in (("Start", [0]), ("Move", [20]), ("Move", [50]), ("End", [])):
        points = [{"x": x, "y": y - each} for each in rise]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    visitor.page.wait_for_function("() => scrollY > 0")
    visitor.press("Seen cards")
    visitor.sees("dialog[open]", "Not seen yet")
    visitor.check_access()


def test_the_longest_columns_fit_every_screen(visit):
    """Six cards face down and king to ace on them, in every layout."""
    page = visit("history").page
    strays = page.evaluate("""async () => {
      const { arrange } = await import("./js/layout.js");
      const cards = [..."KQJT98765432A"].map((rank) => rank + "S");
      const columns = Array(7).fill({ hidden: 6, cards });
      const layout = { columns, waste: ["2C", "3C", "4C"], stock: [null] };
      const before = (a, b) => a.x + a.w < b.x + 1 || a.y + a.h < b.y + 1;
      const strays = [];
      for (const [w, h] of [[320, 414], [390, 606], [586, 342], [820, 1016], [966, 656], [1570, 1008]])
        for (const decks of [1, 2, 3, 4]) {
          const piles = Array(4 * decks).fill({ suit: "H", owners: [1] });
          const [scores, layouts] = [Array(Math.max(2, decks)).fill(0), Array(decks).fill(layout)];
          const { spots } = arrange({ draw: 3, scores, layouts, piles }, w, h, 1);
          for (const a of spots) {
            const inside = a.x >= 0 && a.y >= 0 && a.x + a.w <= w && a.y + a.h <= h;
            const apart = spots.every((b) => a === b || before(a, b) || before(b, a));
            if (!inside || !apart) strays.push([w, decks, a.id]);
          }
        }
      return strays;
    }""")
    assert strays == []


def test_turning_cards_stops_at_a_new_move(visit, api, greedy_computer):
    def quiet_spell(game, index):
        mine = [step for step in game.history[index : index + 20] if step.seat == 1][:4]
        choices = [len(step.position.legal_moves()) for step in mine]
        steady = all(step.move.card is None for step in game.history[index : index + 6])
        return game.history[index].seat == 1 and steady and choices == [1, 1, 1, 2]

    moment = first_moment(quiet_spell)
    visitor = visit(api.post("retry", seats=[PERSON, COMPUTER], **moment))
    visitor.press("Skip to a new move")
    visitor.sees("#toast", "You have a new move")
    assert moves_of(visitor.wait_for_my_move())[moment["index"] :] == ["end"] * 6


def test_finishing_is_offered_and_never_forced(visit, api):
    moment = first_moment(going_out)
    visitor = visit(api.post("retry", seats=[PERSON, PERSON], **moment))
    assert len(visitor.wait_for_my_move()["log"]) == moment["index"]
    visitor.press("Finish and go out")
    visitor.sees("#overlay", "The last card went up")


def test_the_tutor_warns_before_a_card_is_shown(visit, opening, monkeypatch):
    monkeypatch.setattr(
        "dsai.session.tutor.judge_move",
        lambda at, move, **_: Verdict(move, 0.2, END, 0.6, Reason(at.example, ""), False),
    )
    visitor = visit(opening, tutor=True, chanceBar=True)
    visitor.sees("#chance", "chance: ")
    faces = visitor.page.locator(".card .face").count()
    visitor.page.mouse.click(*visitor.point("1-6S"))
    visitor.sees("dialog[open]", "That looks like a blunder")
    assert visitor.page.locator(".card .face").count() == faces
    visitor.press("Take it back")
    visitor.count('[data-spot="column-1-7"][aria-label$="6 of spades"]', 1)
    visitor.drag("1-6S", "column-1-4")  # a click, this soon, could be taken for half of a double click
    visitor.press("Play it anyway")
    assert moves_of(visitor.wait_for_my_move(2))[1] == "6S-4"


def test_a_stale_tab_is_brought_up_to_date_and_names_stay_text(visit, api):
    name = "<b id=bold>Ann</b>"
    state = api.move(api.new(7, seats=[{"name": name}, PERSON]), "AC-F")
    visitor = visit(state)
    api.move(state, "TC-2")
    visitor.page.mouse.click(*visitor.point("1-6S"))
    visitor.sees("#toast", "moved on")
    assert "6S-4" not in moves_of(visitor.wait_for_my_move(2))
    visitor.sees(".plate.seat-1", name)
    visitor.count("#bold", 0)


def test_a_second_tab_follows_the_game(visit, opening):
    visitor = visit(opening)
    second = visitor.page.context.new_page()
    second.goto(visitor.page.url)
    second.locator("#log li").wait_for()
    visitor.page.mouse.dblclick(*visitor.point("1-6S"))
    second.locator("#log li", has_text="6♠ onto 7♥").wait_for()


def test_resign_review_and_try_again(visit, api, greedy_computer, monkeypatch):
    def downhill(review, to_dict=Review.to_dict):
        return to_dict(replace(review, graph={0: (1, 0), len(review.record.moves): (0, 1)}))

    first_card = TurningPoint(0, 1, "card", 0.1, "Turned the 6♠", Game(7).position)
    monkeypatch.setattr(Review, "turning_points", [first_card])
    monkeypatch.setattr(Review, "to_dict", downhill)
    state = api.new(7)
    while len(state["log"]) < 12 or not state["movers"] or state["forced"]:
        state = api.step(state)
    visitor = visit(state)
    visitor.press("Resign")
    visitor.press("Resign")
    visitor.sees("#overlay", "wins")
    visitor.press("Review")
    visitor.count("#review .graph", 1)
    visitor.sees("#review table", "You")
    visitor.check_access()
    assert visitor.page.evaluate(_DOT_IS_ON_THE_LINE)
    visitor.page.get_by_text("Turning points").click()
    visitor.page.locator("#review .row").click()
    visitor.count('[data-key="1-6S"]', 1)
    visitor.sees("#status", "Your turn")
    visitor.page.keyboard.press("Home")
    visitor.press("Next move")
    visitor.sees("#announcer", "ace of clubs")
    visitor.page.set_viewport_size(dict(zip(("width", "height"), PHONE, strict=True)))
    visitor.page.evaluate("scrollTo(0, 100), document.getElementById('retry').click()")
    visitor.sees("#about", "second try")
    assert visitor.page.evaluate("scrollY") == 0
    assert moves_of(visitor.wait_for_my_move()) == ["AC-F"]


def test_the_analysis_board(visit, opening, tmp_path):
    visitor = visit("board")
    text = visitor.page.get_by_label("Paste a position")
    text.fill(opening["frame"]["text"].replace("JH", "TH"))
    visitor.press("Analyse")
    visitor.sees(".error", "10♥ twice")
    text.fill(opening["frame"]["text"])
    visitor.press("Analyse")
    visitor.sees("#advice", "6♠ onto the 7♥")
    visitor.drag("1-6S", "column-1-4")
    visitor.press("king of diamonds")
    visitor.count('[data-spot="column-1-7"][aria-label$="king of diamonds"]', 1)

    record, file = greedy_record(3), tmp_path / "games.jsonl"
    file.write_text(f"{greedy_record(2).to_json()}\r\n{record.to_json()}\r\n", encoding="utf-16")
    visitor.press("Open or set up")
    visitor.page.locator("[type=file]").set_input_files(file)
    visitor.page.get_by_label("The file has 2 games").fill("2")
    visitor.press("Open")
    visitor.count("#log li", len(record.moves))
    visitor.press("Last position")
    visitor.sees(".plate.seat-2 .score", str(record.scores[1]))

    visitor.press("Open or set up")
    visitor.press("Set up card by card")
    visitor.press("queen of hearts")
    visitor.check_access()
    for seat, cards in ((1, "2c 3c 4c 5c 6c 7c"), (2, "10d 2d 3d 4d 5d 6d 7d")):
        for column, card in enumerate(cards.split(), 2 - seat):
            visitor.page.locator(f"[name=column{seat}{column}]").fill(card)
    visitor.press("Analyse")
    visitor.count('[data-key="1-QH"], [data-key="2-TD"]', 2)


def test_a_card_that_loses_the_race_slides_back(visit, api, monkeypatch):
    deal, _, ace, two = contested_card()
    go = Event()

    def rival(position):
        return (position.forced_ace() and Move(ace)) or (go.wait(60) and Move(two))

    engine = create_engine("greedy")
    monkeypatch.setattr(type(engine), "choose", lambda _, position, *__: rival(position))
    monkeypatch.setattr("dsai.web.host.create_engine", lambda _: engine)
    state = api.new(deal, "mode=race", pace=0.01)
    visitor = visit(state)
    visitor.press("Start the race")
    assert moves_of(visitor.wait_for_my_move(1)) == [ace]
    card = f"1-{two[:2]}"
    home = visitor.point(card)

    def rival_arrives_first(route):
        go.set()
        while two not in moves_of(api.get(f"games/{state['id']}")):
            time.sleep(0.02)
        route.continue_()

    visitor.page.route("**/move", rival_arrives_first, times=1)
    visitor.drag(card, "pile-0")
    visitor.sees("#toast", "Too late")
    visitor.count(f'[data-key="2-{two[:2]}"] .emblem', 1)
    assert visitor.point(card) == home


def test_a_failed_swap_of_seats_does_not_take_over_the_next_deal(visit, api):
    visitor = visit(api.new(7, seats=[PERSON, PERSON]))
    visitor.press("New game")
    visitor.page.route("**/games", lambda route: route.abort(), times=1)
    visitor.page.get_by_label("Deal number").fill("8")
    visitor.press("Same deal, other seat")
    visitor.sees(".error", "does not answer")
    visitor.press("Deal the cards")
    visitor.sees("#about", "deal 8")


def test_the_list_of_choices_keeps_nothing_of_the_last_game(visit, api):
    def with_no_move(rules):
        deal = next(n for n in range(1000) if Game(n, rules).position.legal_moves() == [END])
        return api.new(deal, rules, [PERSON, PERSON])

    first, second = with_no_move("standard"), with_no_move("mode=one-deck")
    visitor = visit(first)
    visitor.sees("#choices div", "End the turn")
    visitor.go(second).sees("#choices div", "Turn a card")


def test_a_slow_answer_does_not_pull_the_player_off_a_later_page(visit, api):
    api.new()
    visitor, held = visit("history"), []
    visitor.page.route("**/games?*", lambda route: held.append(route), times=1)
    with visitor.page.expect_request("**/games?*"):
        visitor.page.get_by_role("link", name="Play").click()
    visitor.page.get_by_role("link", name="Analyse").click()
    visitor.sees("dialog[open]", "Open or set up")
    with visitor.page.expect_request_finished(lambda request: "/games?" in request.url):
        held[0].continue_()
    visitor.page.evaluate("fetch('api/levels').then((answer) => answer.json())")  # lets the page act on it
    assert visitor.page.url.endswith("#/board")


def test_going_back_closes_the_dialog_of_the_page_that_is_left(visit):
    visitor = visit("history")
    visitor.page.get_by_role("link", name="Analyse").click()
    visitor.sees("dialog[open]", "Open or set up")
    visitor.page.go_back()
    visitor.count("dialog[open]", 0)


def test_pasted_records_outlast_a_closed_question(visit):
    visitor, text = visit("board"), "\n".join(greedy_record(deal).to_json() for deal in (2, 3))
    visitor.page.get_by_label("Paste a position").fill(text)
    visitor.press("Analyse")
    visitor.page.get_by_label("The file has 2 games").press("Escape")
    visitor.count('dialog[aria-label="Which game?"]', 0)
    assert visitor.page.get_by_label("Paste a position").input_value() == text


def test_the_board_never_gives_its_guess_back_as_the_players_position(visit):
    visitor = visit("board")
    visitor.page.get_by_label("Paste a position").fill(SKETCH)
    visitor.press("Analyse")
    visitor.count('[data-key$="-AD"]', 1)
    with visitor.page.expect_download() as download:
        visitor.press("Download")
    assert download.value.path().read_text() == SKETCH + "\n"
    visitor.press("Open or set up")
    assert visitor.page.get_by_label("Paste a position").input_value() == ""
    assert "??" not in visitor.page.locator("dialog[open]").inner_text()  # until the text is asked for
    visitor.press("Edit the board as text")
    assert visitor.page.get_by_label("Paste a position").input_value() == SKETCH


def test_the_board_works_with_storage_switched_off(visit):
    visitor = visit("history")
    visitor.page.evaluate("""() => {
      Object.defineProperty(window, "sessionStorage", { get() { throw new Error("denied"); } });
    }""")
    visitor.page.get_by_role("link", name="Analyse").click()
    visitor.page.get_by_label("Paste a position").fill(SKETCH)
    visitor.press("Analyse")
    visitor.count('[data-key$="-AD"]', 1)
