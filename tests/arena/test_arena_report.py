import csv
import json
import re
from html.parser import HTMLParser

import pytest
from arena_helpers import games_in

from dsai.arena.runner import run_match, run_tournament
from dsai.game.record import read_records
from dsai.game.referee import Game

NAMES = ['=HYPERLINK("x")', "</script><img src=x onerror=alert(1)>", "@a\x1b[2J\nb, 日本 $games"]


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.texts = [], []
        self.source = (folder / "report.html").read_text(encoding="utf-8")
        self.feed(self.source)
        self.games = json.loads(re.search('type="application/json">(.*?)</script>', self.source)[1])

    def handle_starttag(self, tag, attributes):
        assert not {"src", "href"} & dict(attributes).keys()
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text_everywhere(tmp_path):
    engines = [{"spec": "greedy", "name": name} for name in NAMES]
    results = run_tournament(engines, name=NAMES[1], anchor=NAMES[1], pairs=1, out=tmp_path)
    page = Page(tmp_path)
    assert ("img" in page.tags, page.tags.count("script"), page.tags.count("circle")) == (False, 2, 3)
    assert set(results.event.labels) <= set(page.texts)
    assert page.games[0]["players"] == NAMES[:2]
    assert "\x1b" not in str(results)
    with open(tmp_path / "standings.csv", encoding="utf-8-sig", newline="") as file:
        names = {row["name"] for row in csv.DictReader(file)}
    assert names == {f"'{NAMES[0]}", NAMES[1], "'@a?[2J b, 日本 $games"}


@pytest.mark.parametrize("rules", ["draw=3", "mode=one-deck", "players=3,mode=race"])
def test_the_frames_add_up_to_the_last_position(rules, tmp_path):
    run_match("book", "greedy", pairs=1, rules=rules, out=tmp_path)
    frames = Page(tmp_path).games[0]["frames"]
    last = Game.replay(read_records(tmp_path / "games.jsonl")[0]).position
    piles = {name: cards for frame in frames for name, cards in frame["piles"].items()}
    assert len(frames) == len(games_in(tmp_path)[0]["moves"]) + 1
    assert [top for suit in "CDHS" for top in piles[f"up {suit}"]] == [top.pretty for top in last.foundations]
    for number, (hidden, cards) in enumerate(last.layout(1).columns, 1):
        assert piles[f"1 {number}"] == [""] * hidden + [card.pretty for card in cards]


def test_the_report_draws_the_path_of_an_sprt(tmp_path):
    results = run_match("book", "greedy", seed=1, sprt=(0, 50), out=tmp_path)
    points = re.search('<polyline class="mark" points="(.*?)"', Page(tmp_path).source)[1]
    assert len(points.split()) == results.games // 2 + 1
