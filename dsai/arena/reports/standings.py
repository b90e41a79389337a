"""Results in words and tables. The terminal and the report show the same ones."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from dsai.text import aligned, printable

Figures = Mapping[str, Any]  # `Results.to_dict()`, or one of its rows
Rows = list[list[str]]  # the heading first

TOO_FEW = "not enough games"
_TITLES = {"round-robin": "Round robin", "swiss": "Swiss"}


def percent(score: float | None, error: float | None = None) -> str:
    if score is None:
        return "-"
    return f"{100 * score:.1f}%" if error is None else f"{100 * score:.1f} ± {100 * error:.1f}%"


def elo(value: float | None, error: float | None) -> str:
    return TOO_FEW if value is None or error is None else f"{value:+z.1f} ± {error:.1f}"


def title(results: Figures) -> str:
    event = results["event"]
    if event["name"]:
        return printable(event["name"])
    if event["format"] == "match":
        return " against ".join(engine["name"] for engine in results["engines"])
    return f"{_TITLES.get(event['format'], event['format'].title())} of {len(results['engines'])} engines"


def facts(results: Figures) -> Rows:
    """The settings, and the figures of a match, each as a name and a value."""
    event = results["event"]
    limits = [f"{event[key]:,} {key} a decision".replace(".0 ", " ") for key in ("ms", "nodes") if event[key]]
    limits += [f"clock {event['clock']:g}+{event['increment']:g} s"] if event["clock"] else []
    rows = [
        ["Rules", ", ".join([event["rules"], *limits, f"seed {event['seed']}"])],
        ["Games", f"{results['games']:,}, of {results['mean_turns']:.0f} turns on average"],
    ]
    if event["format"] == "match":
        score = percent(results["score"], results["score_error"])
        rows.append(["Score", f"{score} (+{results['wins']} ={results['draws']} -{results['losses']})"])
        if results["pentanomial"]:
            rows += [
                ["Elo", elo(results["elo"], results["elo_error"])],
                ["Normalized Elo", elo(results["normalized_elo"], results["normalized_elo_error"])],
                ["Pairs 0 ½ 1 1½ 2", ", ".join(map(str, results["pentanomial"]))],
            ]
        if results["adjusted_score_error"]:
            rows.append(["Without luck", _without_luck(results)])
        rows.append(
            ["Superiority", TOO_FEW if results["los"] is None else f"{percent(results['los'])} likely"]
        )
    elif results["engines"][0]["rating"] is None and results["matches"][0]["pentanomial"]:
        rows.append(["Ratings", f"{TOO_FEW}: no chain of matches links all the engines"])
    if event["even_score"] != 0.5:
        even = percent(event["even_score"])
        rows.append(
            ["Seats", f"the first engine has one, where an equal scores {even}; its opponent has the rest"]
        )
    if sprt := results["sprt"]:
        verdict = f"{sprt['verdict']} accepted" if sprt["verdict"] else "no verdict yet"
        bounds = f"{sprt['model']} [{sprt['elo0']:g}, {sprt['elo1']:g}]" + ", without luck" * sprt["adjusted"]
        rows.append(
            ["SPRT", f"{bounds}: LLR {sprt['llr']:.2f} ({sprt['lower']:.2f}, {sprt['upper']:.2f}), {verdict}"]
        )
    if forfeits := _all_forfeits(results):
        rows.append(["Forfeits", f"{forfeits:,}"])
    return rows


def ranked(results: Figures) -> list[Figures]:
    return sorted(results["engines"], key=lambda engine: engine["rank"])


def standings(results: Figures) -> Rows:
    """Without the columns that say nothing in this event."""
    points = "Rounds won" if results["event"]["format"] == "knockout" else "Points"
    is_match = results["event"]["format"] == "match"  # it has its Elo, and a second figure would only puzzle
    rows = [
        ["#", "Engine", points, "Rating", "Score", "Without luck", "Games", "Forfeits", "Mean ms", "95% ms"]
    ] + [
        [
            str(engine["rank"]),
            engine["name"],
            "-" if engine["points"] is None else f"{engine['points']:g}",
            "-" if is_match or engine["rating"] is None else elo(engine["rating"], engine["rating_error"]),
            percent(engine["score"], engine["score_error"]),
            "-" if is_match else percent(engine["adjusted_score"], engine["adjusted_score_error"]),
            f"{engine['games']:,}",
            f"{engine['forfeits']:,}" if _all_forfeits(results) else "-",
            *(_ms(engine[key]) for key in ("mean_ms", "p95_ms")),
        ]
        for engine in ranked(results)
    ]
    columns = [column for column in zip(*rows, strict=True) if set(column[1:]) != {"-"}]
    return [list(row) for row in zip(*columns, strict=True)]


def head_to_head(results: Figures) -> list[list[tuple[float, float | None] | None]]:
    """Each row's score and error against each column, in the order of the standings."""
    cells = {}
    for match in results["matches"]:
        cells[match["first"], match["second"]] = match["score"], match["score_error"]
        cells[match["second"], match["first"]] = 1 - match["score"], match["score_error"]
    names = [engine["name"] for engine in ranked(results)]
    return [[cells.get((row, column)) for column in names] for row in names]


def rounds(results: Figures) -> Rows:
    return [["Round", "First", "Second", "Games", "First's score"]] + [
        [str(match["round"]), match["first"], match["second"], f"{match['games']:,}", percent(match["score"])]
        for match in results["rounds"]
    ]


def standings_text(results: Figures) -> str:
    parts = [[title(results), *aligned(facts(results), "<<")], aligned(standings(results), "<<")]
    if len(results["engines"]) > 2:
        engines = ranked(results)
        grid = [["#", "Row's score against", *(str(engine["rank"]) for engine in engines)]] + [
            [str(engine["rank"]), engine["name"], *(percent(*cell) if cell else "-" for cell in cells)]
            for engine, cells in zip(engines, head_to_head(results), strict=True)
        ]
        parts.append(aligned(grid, "<<"))
    if results["rounds"]:
        parts.append(aligned(rounds(results), "<<<"))
    return "\n\n".join("\n".join(part) for part in parts)


def as_csv(rows: Sequence[Figures]) -> str:
    """With a byte-order mark, by which a spreadsheet knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([rows[0], *([_cell(value) for value in row.values()] for row in rows)])
    return f"\ufeff{text.getvalue()}"


def forfeit_details(game: Figures) -> list[str]:
    """The engine's last lines, and how to see the fault again. `game` has a record's added keys."""
    lines = game.get("last_lines")
    notes = [f"{key}: {game[key]}" for key in ("position", "replay") if game.get(key)]
    return [*map(str, lines if isinstance(lines, list) else ()), *notes]


def _without_luck(match: Figures) -> str:
    words = [percent(match["adjusted_score"], match["adjusted_score_error"])]
    if match["adjusted_elo_error"]:
        words.append(f"Elo {elo(match['adjusted_elo'], match['adjusted_elo_error'])}")
    if match["variance_ratio"]:
        words.append(f"as sure as {match['variance_ratio']:.1f} times the games")
    return ", ".join(words)


def _all_forfeits(results: Figures) -> int:
    return sum(engine["forfeits"] for engine in results["engines"])


def _cell(value: object) -> object:
    if isinstance(value, list):
        return " ".join(map(str, value))
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # a spreadsheet would run it as a formula
    return round(value, 6) if isinstance(value, float) else value


def _ms(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}" if value < 1 else f"{value:,.1f}"
