"""What a page is told of a session. docs/routes.md describes each key."""

from dsai.game.record import Record
from dsai.game.words import describe_move
from dsai.session.clock import RaceClock
from dsai.session.forms import Json
from dsai.session.frames import seen_by
from dsai.session.real import RealSession
from dsai.session.seats import names_of
from dsai.session.series import Series
from dsai.session.session import Caller, Header, Session
from dsai.session.turning import way_out


def summary(record: Record, header: Header) -> Json:
    """A game as the history lists it."""
    over, series = record.ending != "unfinished", Series.of(record)
    return {
        "started": header.when,
        "rules": str(record.rules),
        "deal": record.deal if over or not header.secret else None,
        "seats": [seat.to_json() for seat in header.seats],
        "names": names_of(header.seats),
        "aids": header.aids,
        "scores": record.scores,
        "ending": record.ending if over else None,
        "winners": record.winners,
        "real": record.deal is None,
        "played": bool(over or header.acted or record.deal is None or (series and series.game > 1)),
        "series": series and _series(series, record.winners),
    }


def view(session: Session, caller: Caller, with_chances: bool = True) -> Json:
    game, position = session.game, session.game.position
    mine, movers = session.held_by(caller), session.movers(caller)
    stopped, undone, proposal = session.stopped, session.undone, session.proposal
    ways = {seat: way_out(position, seat) for seat in movers if game.deal is not None}
    return {
        **summary(session.record(), session.header),
        "revision": session.header.revision,
        "frame": session.memo.frame(game, with_chances),
        "log": session.memo.log(game),
        "mine": mine,
        "movers": movers,
        "forced": [seat for seat in movers if seen_by(position, seat).forced_ace()],
        "finish": {seat: [str(move) for move in way] for seat, way in ways.items() if way},
        "due": session.next_unasked(),
        "turning": [seat for seat in mine if seat in session.turning],
        "stopped": {"seat": stopped[0], "reason": stopped[1]} if stopped and stopped[0] in mine else None,
        "can_undo": session.can_undo(caller),
        "undone": undone
        and {
            "seat": undone.seat,
            "move": str(undone.move),
            "words": describe_move(undone.position, undone.move),
        },
        "proposal": proposal
        and {"kind": proposal.kind, "by": proposal.by, "agreed": sorted(proposal.agreed)},
        "race": session.clock and race_view(session, session.clock),
        **(_real(session) if isinstance(session, RealSession) else {}),
    }


def _series(series: Series, winners: tuple[int, ...]) -> Json:
    score = {"wins": series.wins(winners), "winners": series.champions(winners)}
    return {"id": series.id, "target": series.target, "game": series.game, "next": series.next, **score}


def race_view(session: Session, clock: RaceClock) -> Json:
    wait = clock.wait(session.game.position.done)
    return {
        "time": round(clock.time, 3),
        "paused": clock.paused,
        "pace": session.header.pace,
        "next": wait and round(wait, 3),
        "patience": round(max(0, session.game.deadline - clock.time), 1),
    }


def _real(session: RealSession) -> Json:
    due, last = session.game.position.due, session.taken_back[-1:]
    return {
        "entries": [
            {"seat": entry.seat, "kind": entry.kind, "value": str(entry.value), "words": entry.words}
            for entry in session.entries()
        ],
        "asking": due
        and {
            "seat": due.seat,
            "place": due.column or "waste",
            "choices": [str(card) for card in session.game.sketch.unseen(due.seat)],
            "seen": {str(card): index for card, index in session.seen(due.seat).items()},
        },
        "misfit": {"entry": session.fitted, "why": session.misfit} if session.waiting else None,
        "undone": next(({"seat": e.seat, "move": str(e.value), "words": e.words} for e in last), None),
    }
