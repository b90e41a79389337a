from tables import PERSON, PHONE

from dsai.bench.samples import played
from dsai.coach.rating import rating_of
from dsai.engines.levels import LOWEST
from dsai.session.seats import Seat
from dsai.session.session import Header, Session


def test_history_loads_in_parts(api, visit):
    state = api.move(api.new(7, seats=[PERSON, PERSON]), "AC-F")
    archive = api.get("export")["archive"]
    api.post("import", **archive | {"games": {f"{n:012x}": archive["games"][state["id"]] for n in range(60)}})
    visitor = visit("history", size=PHONE)
    visitor.count(".games li", 50)
    visitor.press("Show older games")
    visitor.count(".games li", 61)
    visitor.count("#history > button:visible", 0)


def test_a_newcomer_is_matched_and_the_opponent_follows_their_rating(visit, store):
    visitor = visit(size=PHONE)
    visitor.sees("#about", f"Rival is rated {LOWEST}")
    for game in played([1, 3], ["level5", "level3"]):
        store.games.add(Session(game, Header([Seat(), Seat.of("level3")], secret=False)))
    visitor.press("New game")
    visitor.press("Deal the cards")
    visitor.sees("#about", f"Rival is rated {store.ratings.opponent().rating}")
    assert store.ratings.opponent().rating > LOWEST
    visitor.go("history").sees("#progress", f"Your rating: {rating_of(store.ratings.current()).value}")
