"""What lasts at a table from game to game: who sits where, their names, and the score."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from functools import lru_cache
from itertools import count
from typing import TypeVar

from dsai.game.referee import Game
from dsai.session import saved
from dsai.session.saved import Saved
from dsai.session.seats import Seat, names_of
from dsai.session.series import Series, seat_order
from dsai.session.session import Header, Session
from dsai.session.view import summary
from dsai.store import Store
from dsai.store.tables import Person, Table

LONGEST_BREAK = timedelta(hours=6)  # after which it is another evening

_Item = TypeVar("_Item")
_read = lru_cache(512)(saved.read)  # the score is worked out again for each push


def current_game(store: Store, table: Table) -> str | None:
    return next((name for name in reversed(table.games) if store.games.text(name)), None)


def game_after(store: Store, table: Table, name: str) -> str | None:
    names = [*table.games]
    return next((later for later in names[names.index(name) + 1 :] if store.games.text(later)), None)


def wins(store: Store, table: Table, name: str, session: Session) -> list[int]:
    """By seat, in this game and the evening's earlier ones. A shared win counts for nobody."""

    def players(name: str, header: Header) -> list[int | str]:
        seated = zip(table.games[name], names_of(header.seats), strict=True)
        return [title if who is None else who for who, title in seated]

    results, since = [(name, session.header, session.game.winners)], session.header.started
    for earlier, (record, header) in _games(store, table, before=name):
        if since - header.played > LONGEST_BREAK:
            break
        results.append((earlier, header, record.winners))
        since = header.started
    won = Counter(players(game, header)[seats[0] - 1] for game, header, seats in results if len(seats) == 1)
    return [won[player] for player in players(name, session.header)]


def deal_rematch(store: Store, table: Table, name: str, last: Session) -> None:
    """Within a transaction: new cards by the same rules, with everyone one seat on."""
    rules, target = str(last.game.rules), None
    if series := summary(name, Saved(last.record(), last.header))["series"]:
        store.games.complete(series)
        rules, target = series["rules"], series["target"]
    game, header = Game(None, rules), Header(_moved_on(last.header.seats), True, last.header.pace)
    session, people = Session(game, header, Series.start(target, game.rules)), _moved_on(table.games[name])
    _keep_names(session, people, _names(store, table))
    table.games[store.games.add(session)] = people


def deal_next_in_series(store: Store, table: Table, name: str, last: Session) -> str:
    """Within a transaction. Gives the game's id, also if it has been dealt already."""
    session = last.next_game()
    people = [table.who_has(seat, name) for seat in seat_order(last.game.rules)]
    _keep_names(session, people, _names(store, table))
    following = store.games.next_in_series(last, session)
    if not store.tables.of_game(following):
        table.games[following] = people
    return following


def seat_people(store: Store, table: Table, session: Session) -> list[int | None]:
    """Who has each seat of a game that the host deals. A seat too many brings a new person to the table.

    A name claims its person. The others stay where they sat or, if these cards have been played, move on.
    """
    games, names = [*_games(store, table)], _names(store, table)
    same_cards = [name for name, game in games if game.record.deal == session.game.deal]
    before = _moved_on(table.games[same_cards[0]]) if same_cards else [*table.games.values()][-1]
    wanted = {seat: session.header.seats[seat - 1].to_json()["name"].strip() for seat in session.people}
    people: dict[int, int] = {}

    def offer(seat: int, who: int | None) -> None:
        if who is not None and seat not in people and who not in people.values():
            people[seat] = who

    stayers = [(seat, who) for seat, who in enumerate(before, 1) if seat in wanted and who is not None]
    anyone = [(seat, who) for seat in wanted for who in range(len(table.people))]
    for seat, who in *stayers, *anyone:
        if wanted[seat] and wanted[seat].casefold() == names.get(who, "").casefold():
            offer(seat, who)
    if (free := [seat for seat in wanted if seat not in people]) and table.host in before:
        offer(
            next((seat for seat, who in stayers if who == table.host and seat in free), free[-1]), table.host
        )
    for seat, who in *stayers, *anyone:
        if who in before or not wanted[seat]:  # the link of someone who sat out gets no stranger's seat
            offer(seat, who)
    for seat in wanted:
        if seat not in people:
            people[seat] = len(table.people)
            table.people.append(Person())
    seated = [people.get(seat) for seat in session.game.rules.seats]
    _keep_names(session, seated, names)
    return seated


def _keep_names(session: Session, people: list[int | None], names: dict[int, str]) -> None:
    """Whoever was Player 2 is still called that in seat 1."""
    numbered = (name for number in count(1) if (name := f"Player {number}") not in names.values())
    for seat, who in enumerate(people, 1):
        if who is not None and session.header.seats[seat - 1] == Seat():
            name = names.get(who) or (next(numbered) if len(session.people) > 1 else "")
            if name and name != session.names[seat - 1]:
                session.rename(seat, name)


def _names(store: Store, table: Table) -> dict[int, str]:
    names: dict[int, str] = {}
    for name, game in _games(store, table):
        for who, title in zip(table.games[name], names_of(game.header.seats), strict=True):
            if who is not None and title != "You":
                names.setdefault(who, title)
    return names


def _games(store: Store, table: Table, before: str | None = None) -> Iterator[tuple[str, Saved]]:
    """The latest first."""
    names = [*table.games]
    for name in reversed(names[: names.index(before)] if before else names):
        if text := store.games.text(name):
            yield name, _read(text)


def _moved_on(seats: list[_Item]) -> list[_Item]:
    return [seats[-1], *seats[:-1]]
