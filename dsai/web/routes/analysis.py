"""Long work: a hint that deepens, a review and a rollout. Each request does a little of it."""

from contextlib import suppress
from typing import Annotated, TypedDict

from dsai.arguments import check_range
from dsai.coach.hints import Hint, HintJson
from dsai.coach.review import DecisionJson, ReviewJson
from dsai.coach.reviewing import Reviewing
from dsai.coach.thinking import Thinking
from dsai.engines.rollout import Rollout, RolloutJson
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.record import Record
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.pages.chart import Shape
from dsai.session.frames import sketch_for
from dsai.session.seats import titles_of
from dsai.web.charts import review_chart
from dsai.web.routes import Call, route
from dsai.web.routes.board import within_limit

KEEP_EVERY = 40  # decisions of a review or a study
_MOST_NODES = 10**9  # some twenty minutes, after which a page that was forgotten comes to rest
_MOST_GAMES, _MOST_MOVES = 100_000, 4  # of a rollout


class ThinkingJson(TypedDict):
    hint: Annotated[HintJson | None, "the deepest so far"]
    nodes: Annotated[int, "of the long search"]
    over: bool
    can_go_on: bool
    judged: Annotated[bool, "whether the review has a new verdict"]


class ReviewingJson(TypedDict):
    progress: float
    decisions: Annotated[list[DecisionJson], "those judged so far, until there is a `review`"]
    review: ReviewJson | None
    chart: Shape | None


class RollingJson(RolloutJson):
    over: bool


@route("POST", "board/hint")
def board_hint(call: Call, position: str, reader: int | None = None) -> HintJson:
    """Its words call the `reader` "you", who is by default the mover."""
    found = whole_hint(call, Sketch.parse(position))
    return found.told_to(reader or found.seat)


@route("POST", "board/think")
def think(
    call: Call, position: str, seat: int | None = None, reader: int | None = None, longer: bool = False
) -> ThinkingJson:
    """The hint a little at a time and, with `longer`, ever deeper ones. Ask again until it is `over`."""
    with call.desk.lock:
        return _advanced(call, _thinking(call, _sketch(position, seat)), reader, longer)


@route("POST", "board/judge")
def judge(
    call: Call,
    record: Record,
    index: int,
    game: str | None = None,
    reader: int | None = None,
    longer: bool = False,
) -> ThinkingJson:
    """As `think`, before a record's move. A deeper verdict on that move goes into the review."""
    if index not in range(len(record.moves)):
        raise InputError(f"index must be from 0 and less than {len(record.moves)}, the record's moves")
    with call.desk.lock:
        reviewing = _reviewing(call, record, game)
        thinking = _thinking(call, reviewing.sketches[index], record.moves[index])
        thinking.recall(known := reviewing.judgment(index))
        answer = _advanced(call, thinking, reader, longer)
        found = thinking.judgment(index)
        # While the search goes on, it is kept each time that it has doubled.
        is_due = found and (thinking.is_over or not known or found.nodes >= 2 * known.nodes)
        if found and is_due and (found.ranking or not known or found.grade != known.grade):
            reviewing.learn([found])
            if reviewing.judgment(index) != known:
                _exchange(call, game, reviewing)
                answer["judged"] = True
        return answer


@route("POST", "board/review")
def review(
    call: Call, record: Record, game: str | None = None, seat: int = 1, reader: int | None = None
) -> ReviewingJson:
    """Ask until there is a `review`. It calls `reader` "you", and is kept with the saved `game`."""
    check_range("seat", seat, record.rules.seats)
    with call.desk.lock:
        reviewing = _reviewing(call, record, game)
        call.desk.advance(reviewing)
        if reviewing.is_over or reviewing.news >= KEEP_EVERY:
            _exchange(call, game, reviewing)
        if not reviewing.is_over:
            decisions = [each.told_to(reviewing.reader(reader)) for each in reviewing.decisions]
            return {"progress": reviewing.progress, "decisions": decisions, "review": None, "chart": None}
        found = reviewing.result(reader).to_dict()
    chart = review_chart(found, len(record.moves), seat, titles_of(record.players, "")[seat - 1])
    return {"progress": 1, "decisions": [], "review": found, "chart": chart}


@route("POST", "board/rollout")
def rollout(
    call: Call, position: str, moves: list[Move], seat: int | None = None, games: int | None = None
) -> RollingJson:
    """Plays up to four moves out, until it is decided or for so many `games` each. Ask until it is `over`."""
    check_range("games", games, range(1, _MOST_GAMES + 1))
    check_range("the number of moves", len(moves), range(1, _MOST_MOVES + 1))
    sketch = _sketch(position, seat)
    with call.desk.lock:
        work = call.desk.get((Rollout, sketch.text(), *sorted(moves)), lambda: Rollout(sketch, sorted(moves)))
        work.length = games
        call.desk.advance(work, is_long_search=True)
        return {**work.to_dict(), "over": work.is_over}


def whole_hint(call: Call, sketch: Sketch, move: Move | None = None) -> Hint:
    """One that rates this move too. Mostly it is the hint that was just given, however deep."""
    while True:
        with call.desk.lock:  # which others have in between
            thinking = _thinking(call, sketch)
            for other in call.desk.all_of(Thinking) if move else ():
                if other.position == thinking.position and other.depth > thinking.depth:
                    thinking = other
            if move and thinking.advice and move not in (each.move for each in thinking.advice.hint.moves):
                thinking = _thinking(call, sketch, move)
            if thinking.advice:
                return thinking.advice.hint
            thinking.longer = False
            call.desk.advance(thinking)


def _sketch(text: str, seat: int | None) -> Sketch:
    game = Game.at_table(Sketch.parse(text))
    return sketch_for(game, seat or game.position.turn)


def _thinking(call: Call, sketch: Sketch, played: Move | None = None) -> Thinking:
    text = sketch.text()
    return call.desk.get(
        (Thinking, text, played), lambda: Thinking(text, None, played, most_nodes=_MOST_NODES)
    )


def _advanced(call: Call, thinking: Thinking, reader: int | None, longer: bool) -> ThinkingJson:
    thinking.longer = longer
    call.desk.advance(thinking, is_long_search=longer)
    hint = thinking.advice.hint if thinking.advice else None
    return {
        "hint": hint.told_to(reader or hint.seat) if hint else None,
        "nodes": thinking.nodes,
        "over": thinking.is_over,
        "can_go_on": thinking.can_go_on,
        "judged": False,
    }


def _reviewing(call: Call, record: Record, game: str | None) -> Reviewing:
    def begin() -> Reviewing:
        _exchange(call, game, reviewing := Reviewing(within_limit(record)))
        return reviewing

    return call.desk.get((Reviewing, record, game), begin)


def _exchange(call: Call, game: str | None, reviewing: Reviewing) -> None:
    own = call.client.games()
    if game and (own is None or game in own):
        with suppress(InputError):  # a review that cannot be kept is still shown
            call.host.store.coaching.exchange(game, reviewing)
