import close_call
import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("size", [close_call.SMALL_PHONE, (1280, 720)])
def test_a_close_call_is_settled_and_found_after_a_restart(visit, api, start_server, size):
    visitor, name = visit("history", size=size), close_call.lose_a_game(api.post)
    verdict = close_call.settle(visitor, name)
    visitor.check_access()
    close_call.roll_out(visitor)
    work = visitor.page.evaluate("localStorage['dsai.board-work.1']")  # which has the place in the game
    with start_server() as restarted:
        visitor.address = str(restarted.client.base_url)
        visitor.go("history").page.evaluate("(work) => (localStorage['dsai.board-work.1'] = work)", work)
        close_call.find_again(visitor.go(f"review/{name}"), verdict)


def test_the_table_stays_live_while_a_hint_deepens(visit, opening):
    visitor = visit(opening, size=close_call.SMALL_PHONE)
    expect(visitor.page.get_by_text("Think longer")).to_have_count(0)
    visitor.press("Hint")
    visitor.press("Think longer")
    visitor.sees(".thinking:visible", "thousand positions")
    visitor.page.locator(".thinking .row").last.click()
    visitor.count(".thinking .row:last-child[aria-pressed=true]", 1)
    visitor.drag("1-6S", "column-1-4")
    visitor.sees("#log", "6♠ onto 7♥")
    visitor.count(".thinking:visible", 0)
