"""Links to a deal or a position, and carrying games in a file."""

from tables import PERSON, moves_of


def test_links_open_the_same_deal_and_the_same_position(api, visit):
    game = api.new(7, "draw=3", seats=[{"name": "Ann"}, PERSON])
    visitor = visit(game)
    state = visitor.wait_for_my_move()
    visitor.press("Link")
    deal, position = (
        visitor.page.get_by_label(label).input_value() for label in ("same deal", "This position")
    )
    assert "Ann" not in deal + position

    visitor.page.goto(deal)
    visitor.page.wait_for_url(lambda url: "#/game/" in url and game["id"] not in url)
    assert [visitor.state()[key] for key in ("deal", "rules")] == [7, game["rules"]]
    visitor.page.goto(position)
    visitor.page.wait_for_url("**/#/board")
    assert (
        visitor.page.evaluate("JSON.parse(sessionStorage['dsai.board.1'])") == state["frame"]["text"].strip()
    )
    visitor.page.goto(position[:-200])
    visitor.sees("#notices", "That link does not open")


def test_an_exported_game_comes_back(api, visit, opening):
    visitor = visit("history")
    with visitor.page.expect_download() as download:
        visitor.press("Export")
    api.post(f"games/{opening['id']}/delete")
    visitor.page.locator("#history input[type=file]").set_input_files(download.value.path())
    visitor.sees("dialog[open]", "1 game added")
    assert moves_of(api.get(f"games/{opening['id']}")) == ["AC-F"]
