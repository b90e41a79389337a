"""The built site in a real browser. Each start of it takes seconds, so a test tells a longer story."""

import json
import shutil
from pathlib import Path

from playwright.sync_api import expect
from tables import PERSON, PHONE, SKETCH, greedy_move, greedy_record, moves_of

from dsai.files import data_folder
from dsai.game.record import Record
from dsai.game.referee import Game

SAMPLES = Path(__file__).parents[2] / "store/samples"
TWO_PEOPLE = "deal?number=7&seats=you.you"


def move_once(visitor):
    state = visitor.wait_for_my_move()
    visitor.play_by_mouse(state, seat := state["movers"][0], greedy_move(state, seat))
    return visitor.wait_for_my_move(len(state["log"]) + 1)


def export(visitor):
    visitor.go("history")
    with visitor.page.expect_download() as download:
        visitor.press("Export")
    return Path(download.value.path())


def test_a_whole_game_with_the_network_off(arrive, host, api):
    visitor = arrive().go("history")
    visitor.wait_until_kept()
    tools = visitor.page.context.new_cdp_session(visitor.page)
    assert tools.send("Page.getAppManifest")["errors"] == []
    obstacles = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in obstacles} <= {"in-incognito"}

    host.stop()
    visitor.page.context.set_offline(True)
    visitor.page.add_init_script("""new MutationObserver(() => {
      window.saidFetching ||= document.querySelector("#loading")?.textContent.includes("Fetching");
    }).observe(document, { subtree: true, childList: true });""")
    visitor.reload()
    assert not visitor.page.evaluate("window.saidFetching")
    visitor.go("deal?number=7&seats=you.level5")
    visitor.sees("#offline", "Ready to work offline")
    played = move_once(visitor)
    visitor.reload()
    assert moves_of(visitor.wait_for_my_move()) == moves_of(played)
    visitor.press("Hint")
    expect(visitor.page.locator("#advice")).to_be_visible()
    ended = visitor.play_to_the_end()

    file = export(visitor)
    save = json.loads(file.read_bytes())["games"][ended["id"]]
    assert list(Game.replay(Record.from_dict(save)).position.scores) == ended["scores"]
    assert api.client.post("/api/import", content=file.read_bytes()).json()["notices"] == []
    assert api.get(f"games/{ended['id']}")["log"] == ended["log"]


def test_every_part_answers_as_the_server_does(arrive, api):
    visitor = arrive().go("history")
    for number, rules in enumerate(
        ["standard", "players=3", "players=4", "mode=one-deck", "draw=3", "mode=race"]
    ):
        seats = [{"level": f"level{6 - number}"}] * Game(1, rules).rules.players
        state = visitor.post("games", rules=rules, deal=1, seats=seats, pace=0.01)
        if state["race"]:
            visitor.post(f"games/{state['id']}/pause", paused=False)
        while len(state["log"]) < 6:
            state = visitor.post(f"games/{state['id']}/advance")

    name = {"id": "0123456789ab"}
    record = greedy_record(3).to_dict()
    for path, body in [
        ("board/hint", {"position": SKETCH}),
        ("coach/why", {"text": SKETCH, "move": "end"}),
        ("practice/next", {}),
        ("follow", {"seats": [PERSON, PERSON], "position": SKETCH, **name}),
        ("retry", {"seats": [PERSON, PERSON], "record": record, "index": 9, "id": "ba9876543210"}),
        ("games/ba9876543210/move", {"revision": 0, "seat": 1, "move": "nonsense"}),
        ("games", {"seats": [PERSON, {"level": "levle3"}]}),
        ("board/open", {"padding": " " * 10**6}),
    ]:
        here, there = visitor.post(path, **body), api.client.post(f"/api/{path}", json=body).json()
        for differs in ("started", "seconds"):
            here.pop(differs, None), there.pop(differs, None)
        assert here == there
    assert visitor.get("guide") == api.get("guide")
    puzzle = visitor.post("practice/next")["puzzle"]
    assert visitor.post(
        "practice/answer", puzzle=puzzle["id"], move=puzzle["frame"]["legal"][puzzle["frame"]["turn"] - 1][0]
    )["lesson"]

    sample = json.loads((SAMPLES / "save-1.json").read_bytes())
    text = json.dumps({"kind": "dsai games", "format": 1, "games": {"aaaaaaaaaaaa": sample}})
    file = {"name": "games.json", "mimeType": "application/json", "buffer": text.encode("utf-16")}
    visitor.page.locator("#history input[type=file]").set_input_files(file)
    visitor.sees("dialog[open]", "1 game added")
    assert moves_of(visitor.get("games/aaaaaaaaaaaa")) == sample["moves"]


def test_the_released_database_comes_over_once_and_is_left_as_it_was(arrive):
    released = """(saves) => new Promise((resolve) => {
      const opening = indexedDB.open("dsai", 1);
      opening.onupgradeneeded = () => {
        const [table] = ["saves", "marks"].map((name) => opening.result.createObjectStore(name));
        for (const save of saves) table.put(save, save.name);
      };
      opening.onsuccess = () => {
        opening.result.transaction("saves").objectStore("saves").getAll().onsuccess = ({ target }) =>
          resolve(target.result, opening.result.close());
      };
    })"""
    saves, visitor = json.loads((SAMPLES / "site-0.2.json").read_bytes()), arrive()
    visitor.page.goto(f"{visitor.address}/manifest.json")
    visitor.page.evaluate(released, saves)
    visitor.page.add_init_script("navigator.storage.persist = async () => (window.askedToKeep = true);")
    visitor.go("history")
    latest = sorted(saves, key=lambda save: -save["written"])
    names = [game["id"] for game in visitor.get("games")["games"]]
    first, following, *older = (save["name"] for save in latest if save["name"] != "notebook")
    assert names == [following, first, *older]  # the release wrote a series' game again after its next one
    assert visitor.post("progress", study=False)["mistakes"] == 4 and visitor.page.evaluate("askedToKeep")
    visitor.post(f"games/{names[0]}/delete")
    visitor.reload()
    assert [game["id"] for game in visitor.get("games")["games"]] == names[1:]
    assert visitor.page.evaluate(released, []) == saves


def test_each_releases_data_folder_is_carried_to_the_site_and_back(arrive, start_server):
    for release in "0.1", "0.2":
        shutil.copytree(SAMPLES / f"data-{release}", data_folder(), dirs_exist_ok=True)
    visitor = arrive().go("history")
    with start_server() as api:
        archive, games = api.get("export")["archive"], api.get("games")["games"]
        assert visitor.post("import", **archive)["added"] == len(games)
        name = next(
            game["id"]
            for game in games
            if not (game["ending"] or game["real"] or game["pace"]) and game["rules"] == "standard"
        )
        played = move_once(visitor.go(f"game/{name}"))
        back = api.client.post("/api/import", content=export(visitor).read_bytes()).json()
        assert back == {"added": 0, "continued": 1, "known": len(games) - 1, "notices": []}
        assert api.get(f"games/{name}")["log"] == played["log"]


def test_a_game_is_reviewed(arrive):
    visitor = arrive(size=PHONE).go("history")
    record = greedy_record(3).to_dict()
    state = visitor.post("retry", seats=[PERSON, PERSON], record=record, index=12)
    visitor.post(f"games/{state['id']}/resign", revision=state["revision"], seat=1)
    visitor.go(f"review/{state['id']}").page.locator("#review svg").first.wait_for(state="attached")


def test_two_tabs_lose_nothing(arrive):
    one = arrive().go(TWO_PEOPLE)
    one.wait_for_my_move()
    other = one.second_tab()
    state = move_once(one)
    other.count("#log li", len(state["log"]))

    # At one moment, each deals games of its own, and ends turns in the game that both have open.
    hurry = """(id) => {
      const post = (path, body) => fetch(`api/${path}`, { method: "POST", body: JSON.stringify(body) });
      window.hurry = async () => {
        const made = [];
        for (let n = 0; n < 12; n++) {
          const { revision, frame, forced } = await (await fetch(`api/games/${id}`)).json();
          const move = forced.length ? frame.legal[frame.turn - 1][0] : "end";
          const answer = await post(`games/${id}/move`, { revision, seat: frame.turn, move });
          if (answer.ok) made.push([(await answer.json()).log.length, move]);
          await post("games", { seats: [{}, {}] });
        }
        return made;
      };
      window.done = new Promise((resolve) => {
        (window.signal = new BroadcastChannel("go")).onmessage = () => resolve(hurry());
      });
    }"""
    for tab in (one, other):
        tab.go("history").page.evaluate(hurry, state["id"])
    one.page.evaluate("new BroadcastChannel('go').postMessage(0)")
    made = sorted(move for tab in (one, other) for move in tab.page.evaluate("done"))
    other.reload()
    assert len(made) >= 12
    assert moves_of(other.get(f"games/{state['id']}")) == moves_of(state) + [move for _, move in made]
    assert len(other.get("games")["games"]) == 25


def test_full_storage_is_reported_and_the_moves_are_saved_once_there_is_room(arrive):
    visitor = arrive(size=PHONE)
    visitor.page.goto(f"{visitor.address}/manifest.json")
    with visitor.storage_full():
        visitor.go(TWO_PEOPLE)
        visitor.sees("#notices", "storage is full")
        visitor.page.evaluate("document.querySelector('#notices').hidden = true")
        move_once(visitor)
    state = move_once(visitor)
    visitor.sees("#notices", "being saved again")
    visitor.reload()
    assert moves_of(visitor.wait_for_my_move()) == moves_of(state)


def test_with_storage_refused_the_page_says_so_and_can_still_play_and_export(arrive, host):
    refusal = 'indexedDB.open = () => { throw new DOMException("denied", "SecurityError"); };\n'
    script = host.build / "js/site/database.js"
    script.write_text(refusal + script.read_text("utf-8"), "utf-8")
    host.types[".wasm"] = "application/octet-stream"  # as an old host has it
    visitor = arrive().go(TWO_PEOPLE)
    visitor.sees("#notices", "does not let the page save")
    visitor.sees("#notices", "will not open without a network")  # since that script is not the build's
    visitor.page.evaluate("document.querySelector('#notices').hidden = true")
    state = move_once(visitor)
    assert json.loads(export(visitor).read_bytes())["games"][state["id"]]["moves"] == moves_of(state)


def test_a_new_build_takes_over_only_when_whole_and_keeps_the_games(arrive, host):
    update = """async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      while (!["activated", "redundant"].includes(installing.state))
        await new Promise((resolve) => (installing.onstatechange = resolve));
      return installing.state;
    }"""
    visitor = arrive().go(TWO_PEOPLE)
    visitor.wait_until_kept()
    visitor.reload()
    host.publish("second")
    whole = (archive := host.build / "python/dsai.pack").read_bytes()
    archive.write_bytes(whole[:1000])
    assert visitor.page.evaluate(update) == "redundant"
    archive.write_bytes(whole)
    for name in ("third", "fourth"):
        host.publish(name)
        assert visitor.page.evaluate(update) == "activated"
    visitor.sees("#notices", "A new version is ready")
    visitor.press("Dismiss")
    state = move_once(visitor)  # on the first build still

    host.stop()
    asked = []
    visitor.page.on("request", lambda request: asked.append(request.url.removeprefix(visitor.address)))
    visitor.reload()
    assert moves_of(visitor.wait_for_my_move()) == moves_of(state)
    assert {path.split("/")[1] for path in asked if path.count("/") > 1} == {"fourth"}
    assert [name.split()[-1] for name in visitor.page.evaluate("caches.keys()")] == ["third", "fourth"]


def test_the_first_load_shows_its_progress_and_its_failure(arrive, host):
    visitor = arrive()
    (archive := host.build / "python/library.pack").rename(aside := host.folder / "aside")
    visitor.page.goto(f"{visitor.address}/")
    visitor.sees("#loading", "could not start")
    aside.rename(archive)
    visitor.page.add_init_script("""window.shares = new Set();
      new MutationObserver(() => shares.add(document.querySelector("progress")?.position))
        .observe(document, { subtree: true, attributeFilter: ["value"] });""")
    visitor.press("Try again")
    visitor.page.locator(".card:visible").first.wait_for()
    shares = visitor.page.evaluate("[...shares].filter((share) => share > 0)")
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1
