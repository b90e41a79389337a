from tables import PERSON, PHONE


def test_history_loads_in_parts(api, visit):
    state = api.move(api.new(7, seats=[PERSON, PERSON]), "AC-F")
    archive = api.get("export")["archive"]
    api.post("import", **archive | {"games": {f"{n:012x}": archive["games"][state["id"]] for n in range(60)}})
    visitor = visit("history", size=PHONE)
    visitor.count(".games li", 50)
    visitor.press("Show older games")
    visitor.count(".games li", 61)
    visitor.count("#history > button:visible", 0)
