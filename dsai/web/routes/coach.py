"""Why not this move, practice, progress and the strategy guide."""

from contextlib import suppress
from typing import Annotated, TypedDict

from dsai.coach.guide import GuideJson, tip_puzzle
from dsai.coach.guide import guide as guide_page
from dsai.coach.hints import RatedMoveJson
from dsai.coach.judge import rounded
from dsai.coach.lines import played_on
from dsai.coach.notebook import ThemeJson
from dsai.coach.progress import NamedLevelJson, ProgressJson, named
from dsai.coach.puzzles import Puzzle, mark
from dsai.coach.rating import WINDOW, matched, rating_of
from dsai.coach.reasons.sentences import NamedJson
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.game.words import short_move
from dsai.pages.chart import Shape
from dsai.session.frames import FrameJson, frame_of, sketch_for
from dsai.web.charts import rating_chart
from dsai.web.routes import Call, route
from dsai.web.routes.analysis import KEEP_EVERY, whole_hint
from dsai.web.routes.board import LineJson, line_of


class WhyJson(LineJson):
    option: RatedMoveJson
    best: RatedMoveJson
    lesson: str
    imagined: Annotated[bool, "whether the line turns sampled cards"]


class PosedJson(TypedDict):
    id: str
    frame: FrameJson
    own: bool
    difficulty: str | None


class PracticeJson(TypedDict):
    puzzle: Annotated[PosedJson | None, "null if none is left"]
    themes: list[ThemeJson]
    mistakes: int


class SolutionJson(TypedDict):
    answers: list[str]
    words: list[str]
    theme: str | None
    cost: float | None


class MarkJson(TypedDict):
    right: Annotated[bool | None, "null for a harmless move that is not the answer"]
    lesson: str
    cards: list[NamedJson]
    solution: SolutionJson | None


class OpponentJson(TypedDict):
    level: NamedLevelJson | None


class ChartedProgressJson(ProgressJson):
    waiting: int
    chart: Shape | None


@route("POST", "coach/why")
def why(call: Call, text: str, move: Move, seat: int | None = None, reader: int | None = None) -> WhyJson:
    """What any legal move is worth, why, and the line that answers it."""
    game = Game.at_table(Sketch.parse(text))
    sketch = sketch_for(game, seat or game.position.turn)
    options, reader = whole_hint(call, sketch, move).moves, reader or sketch.example.turn
    option = next(each for each in options if each.move == move)
    line = played_on(Game.at_table(sketch), option.reason.line)
    return {
        "option": option.to_dict(reader),
        "best": options[0].to_dict(reader),
        "lesson": option.reason.sentence(reader),
        **line_of(line),
        "imagined": any(step.turned for step in line.history),
    }


@route("POST", "practice/next")
def next_puzzle(
    call: Call, theme: str | None = None, tip: str | None = None, skip: str | None = None
) -> PracticeJson:
    """The guide's position for a tip, or else the next puzzle. `skip` puts one off."""
    coaching = call.host.store.coaching
    if skipped := skip and coaching.notebook().puzzle(skip):
        coaching.attempt(skipped, is_right=False)
    notebook = coaching.notebook()
    puzzle = tip_puzzle(tip) if tip else notebook.next_puzzle(theme)
    return {
        "puzzle": _posed(puzzle, is_own=puzzle in notebook.mistakes) if puzzle else None,
        "themes": notebook.themes(),
        "mistakes": len(notebook.mistakes),
    }


@route("POST", "practice/answer")
def answer(call: Call, puzzle: str, move: Move, tip: str | None = None) -> MarkJson:
    coaching = call.host.store.coaching
    asked = tip_puzzle(tip) if tip else coaching.notebook().puzzle(puzzle)
    if asked is None:
        raise InputError("that puzzle has been solved already: go on to the next")
    is_right, lesson, cards = mark(asked, move)
    if is_right is not None and not tip:
        coaching.attempt(asked, is_right)
    position = Position.parse(asked.position)
    words = dict.fromkeys(short_move(position, Move(each)) for each in asked.answers)
    solution: SolutionJson = {
        "answers": list(asked.answers),
        "words": [*words],
        "theme": asked.theme,
        "cost": rounded(asked.cost),
    }
    return {
        "right": is_right,
        "lesson": lesson,
        "cards": [each.to_dict() for each in cards],
        "solution": None if is_right is None else solution,
    }


@route("POST", "progress")
def progress(call: Call, study: bool = True) -> ChartedProgressJson:
    """Studies the saved games a little, unless `study` is false. Ask again while any is `waiting`."""
    coaching, ratings = call.host.store.coaching, call.host.store.ratings
    if study and (waiting := ratings.waiting()):
        ratings.measure(waiting[0])
    elif study and (waiting := coaching.waiting()):
        _study(call, waiting[0])
    forms = ratings.forms()
    return {
        **coaching.notebook().progress(rating_of(ratings.forms(WINDOW))),
        "waiting": len({*coaching.waiting(), *ratings.waiting()}),
        "chart": rating_chart(forms) if forms else None,
    }


@route("POST", "opponent")
def opponent(call: Call) -> OpponentJson:
    """The `level` for "Match me", whose name goes in a seat. Ask again while it is null."""
    ratings = call.host.store.ratings
    if waiting := ratings.waiting(WINDOW):
        with suppress(InputError):
            ratings.measure(waiting[0])
            return {"level": None}
    return {"level": named(matched(ratings.forms(WINDOW)))}


@route("GET", "guide")
def guide(call: Call) -> GuideJson:
    return guide_page()


def _study(call: Call, name: str) -> None:
    store = call.host.store
    with call.desk.lock:
        if study := call.desk.get(
            ("study", name, store.games.text(name)), lambda: store.coaching.study(name)
        ):
            call.desk.advance(study)
            if study.is_over or study.news >= KEEP_EVERY:
                store.coaching.exchange(name, study)


def _posed(puzzle: Puzzle, is_own: bool) -> PosedJson:
    frame = frame_of(Game.at_table(Position.parse(puzzle.position)))
    return {"id": puzzle.id, "frame": frame, "own": is_own, "difficulty": puzzle.difficulty}
