"""What a page is told of a session. The page's types and docs/routes.md are generated from these."""

from typing import Annotated, Literal, NotRequired, TypedDict

from dsai.game.record import Record
from dsai.game.words import describe_move
from dsai.session.clock import RaceClock
from dsai.session.frames import FrameJson, LogEntryJson, seen_by
from dsai.session.real import RealSession
from dsai.session.saved import Saved
from dsai.session.seats import SeatJson, names_of
from dsai.session.series import Series
from dsai.session.session import Aid, Caller, Request, Session, Unasked
from dsai.session.turning import way_out


class SeriesJson(TypedDict):
    id: str
    target: Annotated[int, "the wins that take it"]
    game: int
    wins: list[int]
    winners: list[int]
    next: Annotated[str | None, "game's id, once it is dealt"]
    rules: Annotated[str, "that it began with"]


class SummaryJson(TypedDict):
    id: str
    started: str
    rules: str
    deal: Annotated[int | None, "a random one is kept back until the end"]
    seats: list[SeatJson]
    names: list[str]
    aids: list[Aid]
    scores: list[int]
    ending: Annotated[str | None, "null in play"]
    winners: list[int]
    real: bool
    pace: float | None
    played: Annotated[bool, "whether anyone has"]
    series: SeriesJson | None


class RaceJson(TypedDict):
    time: float
    paused: bool
    pace: float | None
    next: Annotated[float | None, "seconds to a computer's move"]
    patience: Annotated[float, "seconds until it blocks"]


class StoppedJson(TypedDict):
    seat: int
    reason: str


class UndoneJson(TypedDict):
    seat: int
    move: str
    words: str


class ProposalJson(TypedDict):
    kind: Request
    by: list[int]
    agreed: list[int]
    moves: NotRequired[Annotated[int, "that an undo would take from the end of the log"]]


class EntryJson(TypedDict):
    seat: int
    kind: str
    value: str
    words: str


class AskingJson(TypedDict):
    seat: int
    place: int | Literal["waste", "cut"]
    choices: list[str]
    seen: NotRequired[Annotated[dict[str, int], "the entry of each known card"]]


class MisfitJson(TypedDict):
    entry: int
    why: str


class ViewJson(SummaryJson):
    revision: int
    frame: FrameJson
    log: list[LogEntryJson]
    mine: Annotated[list[int], "the client's seats"]
    movers: list[int]
    forced: Annotated[list[int], "who must play an ace"]
    finish: Annotated[dict[int, list[str]], "by seat, the moves that go out"]
    due: Unasked | None
    turning: list[int]
    stopped: Annotated[StoppedJson | None, "who has just stopped turning"]
    can_undo: bool
    undone: UndoneJson | None
    proposal: ProposalJson | None
    race: RaceJson | None
    entries: NotRequired[Annotated[list[EntryJson], "with real cards"]]
    asking: NotRequired[Annotated[AskingJson | None, "the card to name"]]
    misfit: NotRequired[Annotated[MisfitJson | None, "the first entry that no longer fits"]]


def summary(name: str, game: Saved) -> SummaryJson:
    """A game as the history lists it. The store completes its `series`."""
    record, header = game
    over, series = game.is_over, Series.of(record)
    return {
        "id": name,
        "started": header.when,
        "rules": str(record.rules),
        "deal": record.deal if over or not header.secret else None,
        "seats": [seat.to_json() for seat in header.seats],
        "names": names_of(header.seats),
        "aids": header.aids,
        "scores": list(record.scores),
        "ending": record.ending if over else None,
        "winners": list(record.winners),
        "pace": header.pace,
        "real": record.deal is None,
        "played": game.is_played,
        "series": _series(series, record) if series else None,
    }


def view(name: str, session: Session, caller: Caller) -> ViewJson:
    game, position = session.game, session.game.position
    mine, movers = session.held_by(caller), session.movers(caller)
    stopped, undone, proposal = session.stopped, session.undone, session.proposal
    ways = {seat: way_out(position, seat) for seat in movers if game.deal is not None}
    shown: ViewJson = {
        **summary(name, Saved(session.record(), session.header)),  # type: ignore[typeddict-item]
        "revision": session.header.revision,
        "frame": session.memo.frame(game),
        "log": session.memo.log(game),
        "mine": mine,
        "movers": movers,
        "forced": [seat for seat in movers if seen_by(position, seat).forced_ace()],
        "finish": {seat: [str(move) for move in way] for seat, way in ways.items() if way},
        "due": session.next_unasked(),
        "turning": [seat for seat in mine if seat in session.turning],
        "stopped": {"seat": stopped[0], "reason": stopped[1]} if stopped and stopped[0] in mine else None,
        "can_undo": session.can_undo(caller),
        "undone": None,
        "proposal": None,
        "race": race_view(session, session.clock) if session.clock else None,
    }
    if undone:
        words = describe_move(undone.position, undone.move)
        shown["undone"] = {"seat": undone.seat, "move": str(undone.move), "words": words}
    if proposal:
        asked: ProposalJson = {"kind": proposal.kind, "by": proposal.by, "agreed": sorted(proposal.agreed)}
        if proposal.kind == "undo":
            asked["moves"] = session.would_undo(proposal.by)
        shown["proposal"] = asked
    if isinstance(session, RealSession):
        _add_entries(shown, session)
    return shown


def race_view(session: Session, clock: RaceClock) -> RaceJson:
    wait = clock.wait(session.game.position.done)
    return {
        "time": round(clock.time, 3),
        "paused": clock.paused,
        "pace": session.header.pace,
        "next": wait and round(wait, 3),
        "patience": round(max(0, session.game.deadline - clock.time), 1),
    }


def _series(series: Series, record: Record) -> SeriesJson:
    return {
        "id": series.id,
        "target": series.target,
        "game": series.game,
        "wins": series.wins(record.winners),
        "winners": series.champions(record.winners),
        "next": None,
        "rules": str(record.rules),
    }


def _add_entries(shown: ViewJson, session: RealSession) -> None:
    shown["entries"] = [
        {"seat": entry.seat, "kind": entry.kind, "value": str(entry.value), "words": entry.words}
        for entry in session.entries()
    ]
    shown["misfit"] = {"entry": session.fitted, "why": session.misfit} if session.waiting else None
    shown["asking"] = None
    if due := session.game.position.due:
        shown["asking"] = {
            "seat": due.seat,
            "place": due.column or "waste",
            "choices": [str(card) for card in session.game.sketch.unseen(due.seat)],
            "seen": {str(card): index for card, index in session.seen(due.seat).items()},
        }
    for entry in session.taken_back[-1:]:
        shown["undone"] = {"seat": entry.seat, "move": str(entry.value), "words": entry.words}
