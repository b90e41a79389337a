"""Hints and reviews as plain lines. The HTML page shows the same words and rows."""

from textwrap import fill

from dsai.coach.hints import Hint, RatedMove
from dsai.coach.judge import judge_nodes
from dsai.coach.progress import PlayJson, ProgressJson
from dsai.coach.reasons.sentences import Reason
from dsai.coach.review import Decision, Review
from dsai.coach.verdicts import ERRORS, GRADES, Verdict
from dsai.game.record import Record
from dsai.text import aligned, counted, listed, printable

WIDTH = 100
_FIGURES = "Move", "", "Win", "±", "Gap", "±"
PLAYER_HEADINGS = ("Player", "Decisions", "Mean loss", "Total loss", "Luck", *map(str.title, GRADES))
DECISION_HEADINGS = ("Move", "Player", "Played", "Best", "Chance", "Cost", "Grade", "Why")
UNITS = "Losses and luck are in winning chance. Luck is what the turned cards gave, against average ones."


def hint_text(hint: Hint, more: bool = False, width: int = WIDTH, whose: bool = True) -> str:
    """With `more`, also where the named cards lie, the other side of each point, and its line."""
    heading, *rows = aligned([(*_FIGURES, "Margin"), *((*_figures(o), _margin(o)) for o in hint.moves)], "<<")
    mover = f"Player {hint.seat} to move. " if whose else ""
    lines, notes = [wrapped(mover + hint.summary(hint.seat), width=width), "", heading], []
    is_deep = (hint.nodes or 0) > judge_nodes(hint.moves[0].reason.position.rules)
    for option, row in zip(hint.moves, rows, strict=True):
        said = [option.why, *(more_of(option.reason, hint.seat) if more else [])]
        if is_deep and len(option.pv) > 1:
            said.append(f"The search expects: {' '.join(map(str, option.pv))}")
        lines += [row, *(wrapped(each, "    ", "    ", width) for each in said)]
    if is_deep:
        notes.append(f"{'Proved' if hint.is_proved else 'Searched'} with {hint.nodes:,} nodes.")
    if len(hint.turn) > 1:
        notes.append(f"The turn, as far as the cards are known: {' '.join(map(str, hint.turn))}")
    if hint.samples > 1:
        notes.append(
            f"It is open whose cards are on the foundations, so this averages {hint.samples} samples."
        )
    return "\n".join([*lines, "", *notes] if notes else lines)


def figures_text(hint: Hint) -> str:
    """What changes while a search goes on."""
    heading, *rows = aligned([_FIGURES, *map(_figures, hint.moves)], "<<")
    lines = (" ".join(map(str, option.pv)) for option in hint.moves)
    return "\n".join(
        [
            f"{heading}  Line",
            *(f"{row:{len(heading)}}  {line}" for row, line in zip(rows, lines, strict=True)),
        ]
    )


def verdict_text(index: int, verdict: Verdict) -> str:
    """On a move of a recorded game."""
    cost = f", at a cost of {verdict.cost:.1%} ± {verdict.cost_error:.1%}" if verdict.cost else ""
    return f"Move {index + 1} of the game was {verdict.move}: {verdict.grade}{cost}."


def more_of(reason: Reason, reader: int | None) -> list[str]:
    moves = [str(each.move) for each in reason.known_line]
    line = f"The line, as far as the cards are known: {' '.join(moves)}" if len(moves) > 1 else ""
    return [words for words in (reason.places(reader), reason.more(reader), line) if words]


def wrapped(text: str, first: str = "", later: str = "", width: int = WIDTH) -> str:
    return fill(text, width, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)


def review_text(review: Review, errors_only: bool = False, more: bool = False) -> str:
    """The summary comes last, where a terminal leaves it in view."""
    shown = [decision for decision in review.decisions if decision.verdict.is_error or not errors_only]
    lessons = {decision.index: decision.verdict.lesson_for(review.reader) for decision in shown}
    points = [
        f"Move {point.index + 1}, {name_of(review.record, point.seat)}: "
        + point.text.removesuffix(f" {lessons.get(point.index)}")
        for point in review.turning_points
    ]
    blocks = [
        _decision_lines(shown, review.reader, more) if shown else [],
        ["Turning points", *points] if points else [],
        [f"{title(review.record)}. {outcome(review.record)}"],
        aligned([PLAYER_HEADINGS, *player_rows(review)], "<"),
        [UNITS],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def summary_text(name: str, summary: PlayJson) -> str:
    """What `summed` gives, for one player."""
    if not summary["decisions"]:
        return f"{name}: no decisions in {counted(summary['games'], 'game')}."
    errors = ", ".join(f"{grade} {summary['grades'][grade]}" for grade in ERRORS)
    extent = f"{counted(summary['decisions'], 'decision')} in {counted(summary['games'], 'game')}"
    words = f"{name}: {summary['mean_loss']:.2%} lost a decision. {extent}: {errors}."
    words += f" Plays as if {summary['likeness']}." if summary["likeness"] else ""
    themes = [(f"  {each['title']}", f"{each['loss']:.1%} a game") for each in summary["themes"]]
    return "\n".join([wrapped(words), *aligned(themes, "<")])


def progress_text(progress: ProgressJson) -> str:
    """What `Notebook.progress` gives. Empty before the first game."""
    recent, level = progress["recent"], progress["next_level"]
    lines = [f"You are {recent['likeness']}."] if recent["likeness"] else []
    if level:
        lines.append(f"Next up: {level['title']} ({level['name']}), at {level['rating']}.")
    lines += [f"{each['title']}. {each['advice']}" for each in recent["themes"] if each["advice"]][:2]
    return "".join(f"{line}\n" for line in lines)


def title(record: Record) -> str:
    source = "A game on a real table" if record.deal is None else f"Deal {record.deal}"
    return source if str(record.rules) == "standard" else f"{source}, {record.rules}"


def outcome(record: Record) -> str:
    scores = " to ".join(map(str, record.scores))
    if record.ending == "unfinished":
        return f"Unfinished, at {scores}."
    how = {"out": "Gone out", "blocked": "Blocked", "resigned": "Resigned", "forfeit": "Forfeited"}
    winners = listed(name_of(record, seat) for seat in record.winners)
    return f"{how[record.ending]} at {scores}: {winners} {'won' if len(record.winners) == 1 else 'tied'}."


def name_of(record: Record, seat: int) -> str:
    """Short, and with nothing in it that a terminal would act on."""
    name = printable(record.players[seat - 1][:40])
    return f"player {seat}" if name.lower() in ("", f"player {seat}") else f"{name} ({seat})"


def player_rows(review: Review) -> list[tuple[str, ...]]:
    return [
        (
            name_of(review.record, player.seat),
            str(player.decisions),
            "-" if player.mean_loss is None else f"{player.mean_loss:.2%}",
            f"{player.total_loss:.1%}",
            f"{player.luck:+z.1%}",
            *map(str, player.grades.values()),
        )
        for player in review.players
    ]


def decision_row(decision: Decision, reader: int | None) -> tuple[str, ...]:
    verdict = decision.verdict
    cells = decision.index + 1, decision.seat, verdict.move, verdict.best, f"{verdict.best_win:.1%}"
    return (
        *map(str, cells),
        f"{verdict.cost:.1%}",
        verdict.grade,
        (verdict.fault or verdict.merit).sentence(reader),
    )


def _decision_lines(decisions: list[Decision], reader: int | None, more: bool) -> list[str]:
    """A lesson is too long for a column, so it goes under its row."""
    heading, *rows = aligned(
        [DECISION_HEADINGS[:-1], *(decision_row(each, reader)[:-1] for each in decisions)], ">><<>><"
    )
    lines = [heading]
    for row, decision in zip(rows, decisions, strict=True):
        fault = decision.verdict.fault
        said = [fault.sentence(reader), *(more_of(fault, reader) if more else [])] if fault else []
        if (nodes := decision.verdict.nodes or 0) > judge_nodes(decision.position.rules):
            row += f"  (± {decision.verdict.cost_error:.1%} after {nodes:,} nodes)"
        lines += [row, *(wrapped(each, "      ", "      ") for each in said)]
    return lines


def _figures(option: RatedMove) -> tuple[str, ...]:
    figures = option.win, option.error, option.gap, option.gap_error
    win, error, *gap = ("-" if value is None else f"{value:.1%}" for value in figures)
    chance = option.outcome or win, "exact" if option.exact else error
    return str(option.move), option.words, *chance, *(["", ""] if option.rating == "best" else gap)


def _margin(option: RatedMove) -> str:
    return "-" if option.margin is None else f"{option.margin:+z.1f}"
