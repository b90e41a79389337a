"""The report borrows the page's table, and runs with no server."""

from dsai.arena.runner import run_match


def opened(browser, file):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(file.as_uri())
    return page, errors


def test_the_arrow_keys_step_through_the_game_that_was_chosen(browser, tmp_path):
    run_match({"spec": "book", "name": "<i>A"}, "greedy", pairs=1, seed=1, evals=True, out=tmp_path)
    page, errors = opened(browser, tmp_path / "report.html")
    page.focus("#game")
    page.select_option("#game", index=1)
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.inner_text("#words").startswith("2 / ")
    assert page.locator(".plate .name").all_inner_texts() == ["greedy", "<i>A"]
    assert page.locator(".thoughts:visible svg").count() == 1
    page.click("#last")
    scores = page.locator(".plate .score b").all_inner_texts()
    assert (page.inner_text("#words").endswith(f"{'–'.join(scores)}."), errors) == (True, [])
    page.close()
