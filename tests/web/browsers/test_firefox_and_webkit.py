"""The page's main paths in Firefox and WebKit, through WebDriver. `make browsers` runs it.

With DSAI_SHOTS set to a folder, it leaves screenshots there.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from extras import need
from tables import COMPUTER, PATIENCE_MS, PERSON, SKETCH, greedy_move, moves_of
from visitor import AT_REST

webdriver = need("selenium.webdriver")
# Firefox must talk to nothing but the test's server, which has a bare address.
_OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH")
    return path


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in _OFFLINE.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


def _webkit():
    """WebKitGTK has no headless mode, so it needs a display: `xvfb-run` gives one."""
    # There OpenGL is Mesa's software driver, which can crash if WebKit both paints and composites with it.
    environment = os.environ | {"WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1"}
    service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module", params=[_firefox, _webkit], ids=["firefox", "webkit"])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1280, 800)
        driver.set_script_timeout(2 * PATIENCE_MS / 1000)
        yield driver


class Guest:
    def __init__(self, driver, api):
        self.driver, self.api = driver, api

    def go(self, place, **settings):
        self.driver.get(f"{self.api.client.base_url}/icon.svg")
        stored = json.dumps({"welcomed": True, "speed": 4} | settings)
        self.driver.execute_script("localStorage.setItem('dsai.settings.1', arguments[0])", stored)
        self.driver.get(f"{self.api.client.base_url}/#/{place}")
        self.find(".card")
        self.driver.execute_script(
            "window.faults = []; for (const type of ['error', 'unhandledrejection'])"
            " addEventListener(type, (event) => faults.push(String(event.message ?? event.reason)))"
        )

    def until(self, script, *arguments):
        wait = need("selenium.webdriver.support.wait").WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.05)
        return wait.until(
            lambda driver: driver.execute_script(script, *arguments), f"waiting for {arguments}"
        )

    def find(self, selector, text=""):
        return self.until(
            "return [...document.querySelectorAll(arguments[0])].findLast((element) =>"
            " element.getClientRects().length && element.textContent.includes(arguments[1]))",
            selector,
            text,
        )

    def press(self, text):
        self.find("button", text).click()

    def rest(self, moves=0):
        self.until("return document.querySelectorAll('#log li').length >= arguments[0]", moves)
        state, faults = self.driver.execute_script(f"return (\n{AT_REST})(arguments[0])", PATIENCE_MS)
        assert faults == []
        return state

    def mouse(self, *names):
        """Press on the first card or place, and let go on the last."""
        actions = webdriver.ActionChains(self.driver, duration=0)
        pointer = actions.w3c_actions.pointer_action
        for number, name in enumerate(names):
            element = self.find(f'[data-key="{name}"], [data-spot="{name}"]')
            box = self.driver.execute_script("return arguments[0].getBoundingClientRect().toJSON()", element)
            pointer.move_to_location(int(box["x"] + box["width"] / 2), int(box["y"] + box["width"] / 6))
            if number == 0:
                pointer.pointer_down()
        pointer.pointer_up()
        actions.perform()

    def keys(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def check_the_dialog(self, name):
        """It is as tall as its content, and so are its buttons."""
        dialog = self.find("dialog[open]")
        self.shoot(name)
        content = dialog.find_element("css selector", ".stack")
        assert dialog.rect["height"] < content.rect["height"] + 50
        assert all(
            each.rect["height"] < 60 for each in dialog.find_elements("css selector", ".buttons button")
        )

    def shoot(self, name):
        if folder := os.environ.get("DSAI_SHOTS"):
            self.driver.save_screenshot(str(Path(folder) / f"{name}-{self.driver.name}.png"))


@pytest.fixture
def guest(driver, api, greedy_computer):
    yield Guest(driver, api)
    assert driver.execute_script("return faults") == []


def test_a_first_visit_a_whole_game_and_its_review(guest, api):
    state = api.new(1664, "draw=3,passes=1", [PERSON, COMPUTER])
    guest.go(f"game/{state['id']}", welcomed=False)
    guest.check_the_dialog("guide")
    guest.press("Let’s play")
    state = guest.rest()
    guest.press("Hint")
    guest.find("#advice", "Play it")
    guest.shoot("hint")
    while not state["ending"]:
        move, made = greedy_move(state, 1), len(state["log"])
        card, _, to = move.partition("-")
        if move == "end":
            guest.keys("e")
        else:
            guest.mouse(f"1-{card}", "pile-0" if to == "F" else f"column-1-{to}")
        state = guest.rest(made + 1)
        assert moves_of(state)[made] == move
    guest.find("#overlay", "New deal")
    guest.shoot("result")
    guest.find("#overlay button", "Review").click()
    guest.find("#review .graph")
    guest.shoot("review")


def test_taps_keys_undo_a_double_click_and_a_new_game(guest, opening):
    guest.go(f"game/{opening['id']}", speed=3)
    guest.mouse("1-6S")
    made = len(guest.rest(2)["log"])
    guest.keys("5", "2")
    assert moves_of(guest.rest(made + 1))[made] == "TC-2"
    guest.keys("u")
    guest.find("#toast", "Taken back")
    webdriver.ActionChains(guest.driver).double_click(guest.find("#end")).perform()
    assert moves_of(guest.rest(made + 1)).count("end") == 1
    guest.press("Resign")
    guest.check_the_dialog("resign")
    guest.press("Play on")
    guest.press("New game")
    guest.check_the_dialog("new-game")
    guest.press("Deal the cards")
    guest.find("#about", "random deal")
    guest.rest()
    guest.press("Settings")
    guest.check_the_dialog("settings")


def test_a_race(guest, api):
    guest.go(f"game/{api.new(5, 'mode=race', pace=0.3)['id']}", speed=2)
    guest.press("Start the race")
    guest.find("#log .seat-2")
    guest.keys("e")
    guest.find("#log .seat-1")
    guest.keys("p")
    guest.find("#overlay", "The clock is stopped")
    guest.rest()


def test_the_board_and_a_real_game(guest, api):
    guest.go("board")
    box = guest.find("textarea")
    box.clear()
    box.send_keys(SKETCH.replace("\n", "; "))
    guest.press("Analyse")
    guest.find('[data-key$="-AD"]')
    guest.mouse("stock-1")
    guest.find('[data-card="2H"]').click()
    guest.find("#log", "Turned 2♥")

    state = api.post("follow", seats=[PERSON, PERSON], position=SKETCH)
    guest.go(f"game/{state['id']}")
    guest.mouse("stock-1")
    card = guest.find('[data-card="2H"]')
    guest.shoot("real")
    card.click()
    guest.find("#log", "Turned 2♥")
    guest.rest()
