"""A shared table in two browsers that have nothing in common but their links."""

from urllib.parse import urlsplit

import pytest
from sharing import TWO, shared_server
from tables import contested_card

PHONE = 390, 760


@pytest.fixture
def join(browser):
    """Open a link, as it comes from a QR code."""
    from visitor import Visitor

    visitors = []

    def join(device, prepare=lambda page: None, **options):
        visitors.append(visitor := Visitor(browser, device, **options))
        prepare(visitor.page)
        visitor.page.goto(device.link)
        visitor.page.locator(".card:visible").first.wait_for()
        return visitor

    yield join
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


def moves_of(visitor):
    return [(entry["seat"], entry["move"]) for entry in visitor.state()["log"]]


def test_from_the_invitation_to_an_agreed_undo_and_a_replaced_link(tmp_path, join):
    with shared_server(tmp_path) as host:
        game = host.new(7, seats=TWO)
        guest = host.guests(game)[2]
        ann = join(host)
        assert ann.page.get_by_label("Link for Bo", exact=True).input_value() == guest.link
        ann.check_access()
        ann.press("To the table")
        ann.sees(".plate.seat-2", "Bo (invited)")
        bo = join(guest, size=PHONE)
        ann.count(".plate:has-text('invited')", 0)
        assert bo.point("stock-2")[1] > bo.point("stock-1")[1]
        assert not any(bo.page.locator(part).is_visible() for part in ("#hint", "#open-new", "#invite"))

        ann.count("#log li", 1)  # the forced A♣
        ann.drag("1-6S", "column-1-4")
        bo.sees("#log", "6♠ onto 7♥")
        ann.press("Undo")
        ann.sees("#sharing", "Waiting for Bo")
        bo.press("No")
        ann.sees("#toast", "The move stands")
        ann.press("Undo")
        bo.sees("#sharing", "Ann would like to take back 1 move. Ann’s: 6♠ onto 7♥")
        bo.press("Yes")
        ann.count("#log li", 1)

        ann.press("Invite")
        ann.press("Replace the link for Bo")
        ann.press("Replace")
        bo.sees("#sharing", "replaced this link")


def test_a_race_through_delay_lost_answers_and_a_restart(tmp_path, join):
    deal, first, ace, two = contested_card()
    held, is_holding = [], False

    def hold_up_the_news(page):
        def relay(socket):
            socket.connect_to_server().on_message(
                lambda news: held.append((socket, news)) if is_holding else socket.send(news)
            )

        page.route_web_socket("**/live", relay)

    with shared_server(tmp_path) as host:
        _, *devices = host.guests(host.new(deal, "mode=race", TWO))
        ann, bo = join(devices[0], hold_up_the_news), join(devices[1], size=PHONE)
        ann.press("Start the race")
        bo.press("Ready too")
        ann.count("#log li", 1)

        is_holding = True  # so Ann goes on seeing a free place for her two
        bo.drag(f"2-{two[:2]}", "pile-0")
        bo.count("#log li", 2)
        ann.drag(f"1-{two[:2]}", "pile-0")
        ann.sees("#toast", "Too late: Bo")
        ann.page.locator("#end").click()  # on that old table too, but this move has no rival
        bo.count("#log li", 3)
        is_holding = False
        for socket, news in held:
            socket.send(news)

        bo.lose_answer("move")
        bo.page.locator("#end").click()
        ann.count("#log li", 4)
        made = [(first, ace), (2, two), (1, "end"), (2, "end")]
        assert moves_of(bo) == made

    bo.sees("#sharing", "connection is lost")
    with shared_server(tmp_path, urlsplit(host.link).port):
        ann.page.reload()
        ann.page.get_by_role("button", name="Resume the race").wait_for()
        bo.press("Resume the race")
        ann.press("Ready too")
        ann.sees("#status", "Race")
        ann.page.locator("#end").click()
        bo.count("#log li", 5)
        assert moves_of(ann) == [*made, (1, "end")]
