"""A game keeps moving."""

from playwright.sync_api import expect
from tables import COMPUTER, PERSON, first_moment, moves_of

from dsai.session.turning import is_dead


def test_empty_turns_are_offered_once_and_then_go_by_themselves(visit, api, greedy_computer):
    def quiet_spell(game, index):
        steps = game.history[index : index + 9]
        choices = [len(step.position.legal_moves()) for step in steps[::2]]
        is_steady = all(step.move.card is None for step in steps[:8])
        return index > 6 and steps[0].seat == 1 and is_steady and choices == [1, 1, 1, 1, 2]

    moment = first_moment(quiet_spell)
    visitor = visit(api.post("retry", seats=[PERSON, COMPUTER], **moment))
    visitor.sees("#offer", "go by themselves?")
    visitor.press("Yes")
    visitor.sees("#toast", "You have a new move: ")
    assert moves_of(visitor.wait_for_my_move())[moment["index"] :] == ["end"] * 8
    visitor.go(api.post("retry", seats=[PERSON, COMPUTER], **moment)).page.reload()
    visitor.press("End the turn")
    visitor.sees("#toast", "You have a new move: ")
    expect(visitor.page.locator("#offer")).to_be_hidden()


def test_a_dead_game_says_so_and_plays_itself_out(visit, api, greedy_computer):
    def before_it_dies(game, index):
        step, rest = game.history[index], game.history[index + 1 :]
        return step.seat == 1 and step.move.card and len(rest) > 8 and is_dead(rest[0].position)

    moment = first_moment(before_it_dies)
    state = api.post("retry", seats=[PERSON, COMPUTER], **moment)
    visitor = visit(state, speed=2)
    visitor.play_by_mouse(state, 1, moment["record"]["moves"][moment["index"]])
    visitor.sees("#toast", "Nobody can make progress any more")
    visitor.sees("#overlay", "The game is blocked, and ")
    assert moves_of(visitor.state()) == moment["record"]["moves"]


def test_a_race_takes_every_quick_click_on_the_stock(visit, api):
    visitor = visit(api.new(5, "mode=race,aces=free", [PERSON, PERSON]))
    visitor.press("Start the race")
    visitor.count("#overlay:not([hidden])", 0)
    visitor.page.mouse.move(*visitor.point("stock-1"))
    for count in range(1, 9):
        visitor.page.mouse.down(click_count=count)
        visitor.page.mouse.up(click_count=count)
    visitor.count("#log li", 8)


def test_with_one_tap_play_off_a_tap_changes_the_card_in_hand_or_puts_it_down(visit, opening):
    visitor = visit(opening, oneTap=False)
    visitor.tap("1-TC")
    visitor.tap("1-6S")
    visitor.count('.picked[data-key="1-6S"]', 1)
    mat = visitor.page.locator(".mat").last.bounding_box()
    visitor.page.mouse.click(mat["x"] + mat["width"] / 4, mat["y"] + mat["height"] - 8)
    visitor.count(".picked", 0)
    assert moves_of(visitor.rest()) == ["AC-F"]


def test_under_bicycles_rules_the_gold_button_plays_the_card(visit, api):
    def offered(game, index):
        position, _, move, *_ = game.history[index]
        return (
            position.offered and len(position.legal_moves()) == 2 and not position.forced_ace() and move.card
        )

    moment = first_moment(offered, "turned=plays")
    visitor = visit(api.post("retry", seats=[PERSON, PERSON], **moment))
    visitor.sees("#about", "Bicycle rules")
    visitor.page.locator("#play-actions .primary:visible").click()
    played = moves_of(visitor.wait_for_my_move(moment["index"] + 1))
    assert played[moment["index"]] == moment["record"]["moves"][moment["index"]]


def test_the_set_up_form_takes_a_quick_second_card(visit):
    visitor = visit("board")
    visitor.press("Set up card by card")
    for count, card in enumerate(("9H", "8S"), 1):
        box = visitor.page.locator(f'.editor [data-card="{card}"]').bounding_box()
        visitor.page.mouse.move(box["x"] + 9, box["y"] + 9)
        visitor.page.mouse.down(click_count=count)
        visitor.page.mouse.up(click_count=count)
    expect(visitor.page.locator("[name=column10]")).to_have_value("9H 8S")
