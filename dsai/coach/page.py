"""A review as one HTML page that needs no other file."""

from dsai.coach.reasons.sentences import Reason
from dsai.coach.review import Review, TurningPoint
from dsai.coach.text import (
    DECISION_HEADINGS,
    PLAYER_HEADINGS,
    UNITS,
    decision_row,
    name_of,
    outcome,
    player_rows,
    title,
)
from dsai.coach.verdicts import ERRORS
from dsai.game.cards import Move
from dsai.game.picture import Picture, picture
from dsai.pages.chart import Axis, Chart, Flag, Line
from dsai.pages.render import render


def review_page(review: Review) -> str:
    record = review.record
    names = [name_of(record, seat) for seat in record.rules.seats]
    grades = ", ".join(f"{grade} from {least:.0%}" for grade, least in ERRORS.items())
    return render(
        "review.html",
        title=title(record),
        outcome=outcome(record),
        players=[PLAYER_HEADINGS, *player_rows(review)],
        note=f"{UNITS} Grades go by cost: {grades}.",
        graph=_graph(review, names),
        points=[
            (f"Move {point.index + 1}, {names[point.seat - 1]}", point.text, _picture(review, point, names))
            for point in review.turning_points
        ],
        decisions=[DECISION_HEADINGS, *(decision_row(each, review.reader) for each in review.decisions)],
        grades=[decision.verdict.grade for decision in review.decisions],
    )


def _picture(review: Review, point: TurningPoint, names: list[str]) -> Picture:
    """An error's has the better move and the cards that its lesson names."""
    verdicts = {each.index: each.verdict for each in review.decisions if point.kind == "move"}
    if (verdict := verdicts.get(point.index)) and verdict.fault:
        return explained(verdict.fault, verdict.best, names, review.reader or 1)
    drawn = picture(point.position, names)
    return drawn._replace(view=drawn.view | {"near": review.reader or 1})


def explained(reason: Reason, move: Move, names: list[str], near: int) -> Picture:
    """A reason's table as the game's page shows it."""
    drawn, pointer = picture(reason.position, names), {"seat": reason.position.turn, "move": str(move)}
    named = [each.to_dict() for each in reason.cards]
    return drawn._replace(view=drawn.view | {"near": near, "pointer": pointer, "named": named})


def _graph(review: Review, names: list[str]) -> Chart:
    seats = review.record.rules.seats if len(names) > 2 else [1]  # of two, each is the other upside down
    return Chart(
        "Winning chances, move by move",
        Axis(0, max(1, *review.graph), "move", least_step=1),
        Axis(0, 1, style=".0%"),
        [Line([(move, wins[s - 1]) for move, wins in review.graph.items()], names[s - 1], s) for s in seats],
        flags=[
            Flag(point.index, point.text, f"#point-{number}", point.seat)
            for number, point in enumerate(review.turning_points, 1)
        ],
    )
