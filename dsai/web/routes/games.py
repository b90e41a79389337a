"""Starting, listing and playing games."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Annotated, TypedDict

from dsai.arguments import check_range
from dsai.coach.hints import HintJson
from dsai.coach.progress import NamedLevelJson, named
from dsai.coach.verdicts import VerdictJson
from dsai.engines.levels import LEVELS
from dsai.errors import InputError
from dsai.game import options
from dsai.game.cards import END, Move
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.session.frames import sketch_for
from dsai.session.seats import Seat
from dsai.session.series import Series
from dsai.session.session import Aided, Header, Pace, Session
from dsai.session.tutor import warning_for
from dsai.session.view import SummaryJson
from dsai.store.games import ResultsJson
from dsai.web.host import Host
from dsai.web.routes import Call, GameJson, route
from dsai.web.routes.analysis import whole_hint
from dsai.web.routes.board import within_limit

_TERMINAL_GAMES = 100  # the last played, as each comes with its record


class LevelJson(NamedLevelJson):
    pace: float


class HistoryJson(TypedDict):
    games: list[SummaryJson]
    notices: list[str]
    more: str | None
    table: Annotated[str | None, "the current game of the link's shared table"]


class RecordedJson(SummaryJson):
    record: Record


class RecordsJson(TypedDict):
    games: list[RecordedJson]
    notices: list[str]


class NothingJson(TypedDict):
    pass


def start(call: Call, session: Session, id: str | None, replaces: str | None = None) -> GameJson:
    return call._replace(name=call.client.deal(call.host, session, id, replaces)).act()


@route("GET", "levels")
def levels(call: Call) -> list[LevelJson]:
    return [{**named(level), "pace": level.pace} for level in LEVELS]


@route("GET", "rules")
def rule_options(call: Call) -> options.RuleOptionsJson:
    return options.form()


@route("GET", "games")
def history(call: Call, limit: int | None = None, before: str | None = None) -> HistoryJson:
    """The last played first. After a `limit`, give the answer's `more` as `before` for the next ones."""
    check_range("limit", limit, range(1, 10**6))
    games, own = call.host.store.games, call.client.games()
    if own is not None:
        listed = [games.summary(name, game) for name in own[:limit] if (game := games.get(name))]
        return {"games": listed, "notices": [], "more": None, "table": call.client.current_game()}
    found = [*islice(games.history() if before is None else games.history(before), limit and limit + 1)]
    return {
        "games": [games.summary(name, game) for name, game, _ in found[:limit]],
        "notices": call.host.store.notices,
        "more": found[-2].place if limit and len(found) > limit else None,
        "table": call.client.current_game(),
    }


@route("GET", "results")
def results(call: Call) -> list[ResultsJson]:
    """Of one person against each level."""
    return call.host.store.games.results()


@route("GET", "terminal")
def terminal_history(call: Call) -> RecordsJson:
    """The last 100 of the games that were dealt in the terminal."""
    games = call.host.store.games
    return {
        "games": [
            {**games.summary(name, game), "record": replace(game.record, extra={})}
            for name, game, _ in islice(games.history(terminal=True), _TERMINAL_GAMES)
            if game.is_over or call.client.may_see_deals
        ],
        "notices": call.host.store.notices,
    }


@route("POST", "games")
def new_game(
    call: Call,
    seats: list[Seat],
    rules: str = "standard",
    deal: int | None = None,
    pace: Pace | None = None,
    series: int | None = None,
    id: str | None = None,
    replaces: str | None = None,
) -> GameJson:
    """With an `id` of your own, 12 hex digits, a repeat deals once. `replaces` is deleted if unplayed."""
    game = Game(deal, rules)
    session = Session(game, Header(seats, deal is None, pace), Series.start(series, game.rules))
    return start(call, session, id, replaces)


@route("POST", "retry")
def retry(
    call: Call, seats: list[Seat], record: Record, index: int, pace: Pace | None = None, id: str | None = None
) -> GameJson:
    """A new game after the record's first `index` moves."""
    game = Game.replay(within_limit(record))
    if game.deal is None:
        raise InputError("a game from a real table cannot be played on, as its hidden cards are unknown")
    if index not in range(len(game.history)):
        raise InputError(f"index must be from 0 and less than {len(game.history)}, the record's moves")
    while len(game.history) > index:
        game.undo()
    return start(call, Session(game, Header(seats, False, pace, aided=[Aided("retry", 0, index)])), id)


@route("GET", "games/ID")
def look(call: Call) -> GameJson:
    return call.act()


@route("GET", "games/ID/record")
def record(call: Call) -> Record:
    """That of a dealt game is kept back until it is over."""
    with call.host.open(call.name) as session:
        if not session.game.is_over and session.game.deal is not None:
            raise InputError("a record names the deal, so it is kept back until the game is over")
        return replace(session.record(), extra={})


@route("POST", "games/ID/delete")
def delete(call: Call) -> NothingJson:
    call.host.delete(call.name)
    return {}


@route("POST", "games/ID/next")
def next_game(call: Call) -> GameJson:
    """The series' next game, the same however often it is asked for. At a shared table, else a rematch."""
    following = call.client.next_game(call.host, call.name)
    call.host.on_change(call.name)
    return call._replace(name=following).act()


@route("POST", "games/ID/move")
def move(call: Call, revision: int, seat: int, move: Move, tutor: bool = False) -> GameJson:
    """With `tutor`, a mistake is held back, and the game has the verdict as its `warning`."""
    if warning := tutor and _warning(call, revision, seat, move):
        return {**call.act(lambda session: session.mark("tutor")), "warning": warning}
    return call.act(lambda session: session.play(call.caller(revision), seat, move))


@route("POST", "games/ID/turning")
def turning(call: Call, revision: int, seat: int, on: bool = True, tutor: bool = False) -> GameJson:
    """An `end` that goes on until the seat has a move, or `on` is false."""
    if warning := on and tutor and _warning(call, revision, seat, END):
        return {**call.act(lambda session: session.mark("tutor")), "warning": warning}
    action = Session.keep_turning if on else Session.stop_turning
    return call.act(lambda session: action(session, call.caller(revision), seat))


@route("POST", "games/ID/finish")
def finish(call: Call, revision: int, seat: int) -> GameJson:
    """Leaves that seat's last cards to go up by themselves."""
    return call.act(lambda session: session.finish(call.caller(revision), seat))


@route("POST", "games/ID/advance")
def advance(call: Call, automatic: bool = False, revision: int | None = None) -> GameJson:
    """One computer move or, with `automatic`, whatever is `due` if `revision` is the current one."""
    with call.host.open(call.name) as session:
        is_wanted = not automatic or session.clock or revision in (None, session.header.revision)
        is_made = is_wanted and automatic and session.play_automatic()
    if is_wanted and not is_made:
        call.host.advance(call.name)
    return call.act()


@route("POST", "games/ID/undo")
def undo(call: Call, revision: int) -> GameJson:
    return call.act(lambda session: session.undo(call.caller(revision)))


@route("POST", "games/ID/resign")
def resign(call: Call, revision: int, seat: int) -> GameJson:
    return call.act(lambda session: session.resign(call.caller(revision), seat))


@route("POST", "games/ID/pause")
def pause(call: Call, paused: bool) -> GameJson:
    return call.act(lambda session: session.pause(call.caller(), paused))


@route("POST", "games/ID/decline")
def decline(call: Call) -> GameJson:
    """Turns the `proposal` down."""
    return call.act(Session.decline)


@route("POST", "games/ID/hint")
def hint(call: Call, revision: int, seat: int) -> HintJson:
    with call.host.open(call.name) as session:
        session.position_for(call.caller(revision), seat)
        sketch, index = sketch_for(session.game, seat), len(session.game.history)
    advice = whole_hint(call, sketch).to_dict()
    with call.host.open(call.name) as session:
        session.mark("hints", len(advice["turn"]), index)
    return advice


def _warning(call: Call, revision: int, seat: int, move: Move) -> VerdictJson | None:
    if not call.client.may_be_helped(call.name):
        return None
    with call.host.open(call.name) as session:
        session.position_for(call.caller(revision), seat)
        sketch = sketch_for(session.game, seat)
    return _tutors_word(call.host, sketch.text(), move)


@lru_cache(maxsize=64)
def _tutors_word(host: Host, position: str, move: Move) -> VerdictJson | None:
    """A move that is held back can be tried again and again, by a guest too."""
    verdict = warning_for(Sketch.parse(position), move)
    return verdict.to_dict() if verdict else None
