import csv
import json
import re
from functools import reduce
from html.parser import HTMLParser
from itertools import cycle
from operator import getitem

import pytest
from arena_helpers import games_in

from dsai.arena.runner import run_match, run_tournament
from dsai.game.picture import Piles, table_frame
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
    assert ("img" in page.tags, page.tags.count("script"), page.tags.count("circle")) == (False, 3, 3)
    assert set(results.event.labels) <= set(page.texts)
    assert NAMES[:2] in [game["names"] for game in page.games]
    assert "\x1b" not in str(results)
    with open(tmp_path / "standings.csv", encoding="utf-8-sig", newline="") as file:
        names = {row["name"] for row in csv.DictReader(file)}
    assert names == {f"'{NAMES[0]}", NAMES[1], "'@a?[2J b, 日本 $games"}


@pytest.mark.parametrize("rules", ["draw=3,turned=plays", "mode=one-deck", "players=3,mode=race"])
def test_the_steps_add_up_to_the_last_position(rules, tmp_path):
    run_match("book", "greedy", pairs=1, rules=rules, out=tmp_path)
    shown = Page(tmp_path).games[0]
    frame = shown["start"]
    for step in shown["steps"]:
        for path, value in step["changes"].items():
            *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
            reduce(getitem, keys, frame)[last] = value
    game = Game.replay(read_records(tmp_path / "games.jsonl")[0])
    piles = Piles(game.start, [(step.seat, step.move) for step in game.history])
    assert len(shown["steps"]) == len(games_in(tmp_path)[0]["moves"])
    assert frame == json.loads(json.dumps(table_frame(game.position, piles.to_json())))


def test_every_match_has_a_game_and_the_top_two_come_first(tmp_path):
    engines = [{"spec": spec, "name": name} for name, spec in zip("ABCDE", cycle(["greedy", "book"]))]
    figures = run_tournament(engines, pairs=2, seed=1, out=tmp_path).to_dict()
    meetings = [frozenset(game["names"]) for game in Page(tmp_path).games]
    assert len(set(meetings)) == 10
    assert meetings[0] == {engine["name"] for engine in figures["engines"] if engine["rank"] <= 2}


def test_the_report_draws_what_the_engines_thought(tmp_path):
    run_match("best:nodes=50", "greedy", pairs=1, seed=1, evals=True, out=tmp_path)
    record = read_records(tmp_path / "games.jsonl")[0]
    steps = zip(Game.replay(record).history, record.extra["evals"], record.extra["ms"], strict=True)
    valued = [(step.seat, 0 <= win <= 1, ms > 0) for step, win, ms in steps if win is not None]
    assert set(valued) == {(1, True, True)}
    lines = re.findall('<polyline class="mark" points="(.*?)"', Page(tmp_path).source)
    chances, *times = (len(line.split()) for line in lines[:3])
    assert (chances, sum(times)) == (len(valued), len(record.moves))


def test_the_report_draws_the_path_of_an_sprt(tmp_path):
    results = run_match("book", "greedy", seed=1, sprt=(0, 50), out=tmp_path)
    points = re.search('<polyline class="mark" points="(.*?)"', Page(tmp_path).source)[1]
    assert len(points.split()) == results.games // 2 + 1
