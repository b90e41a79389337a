"""Why not this move, practice, progress and the strategy guide."""

from dsai.coach.guide import GuideJson, tip_puzzle
from dsai.coach.guide import guide as guide_page
from dsai.coach.hints import hint
from dsai.coach.judge import rounded
from dsai.coach.lines import Branch
from dsai.coach.notebook import Notebook, with_notebook
from dsai.coach.puzzles import Puzzle, mark
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.sketch import Sketch
from dsai.game.words import doing, short_move
from dsai.session.forms import Json
from dsai.session.frames import frame_of, frames_of, log_entry, sketch_for
from dsai.text import capitalised
from dsai.web.charts import progress_chart
from dsai.web.routes import Call, route

_DECISIONS_A_CALL = 10


@route("POST", "coach/why")
def why(call: Call, text: str, move: Move, seat: int | None = None) -> Json:
    """What any legal move is worth, why, and the line that answers it."""
    game = Game.at_table(Sketch.parse(text))
    sketch = sketch_for(game, seat or game.position.turn)
    with call.host.judge() as judge:
        options = hint(sketch, judge, move).moves
        option = next(each for each in options if each.move == move)
        line = Branch(judge, sketch.example, option.plan).answer(Game.at_table(sketch))
    return {
        "option": option.to_dict(),
        "best": options[0].to_dict(),
        "lesson": f"{capitalised(doing(sketch.example, option.plan))} {option.why}.",
        "frames": frames_of(line),
        "log": [log_entry(step) for step in line.history],
        "imagined": any(step.turned for step in line.history),
    }


@route("POST", "practice/next")
def next_puzzle(
    call: Call, theme: str | None = None, tip: str | None = None, skip: str | None = None
) -> Json:
    """The guide's position for a tip, or else the next puzzle. `skip` puts one off."""

    def choose(notebook: Notebook) -> Json:
        if skipped := skip and notebook.puzzle(skip):
            notebook.note(skipped, is_right=False)
        puzzle = tip_puzzle(tip) if tip else notebook.next_puzzle(theme)
        return {
            "puzzle": puzzle and _posed(puzzle, is_own=puzzle in notebook.mistakes),
            "themes": notebook.themes(),
            "mistakes": len(notebook.mistakes),
        }

    return with_notebook(call.host.store, choose)


@route("POST", "practice/answer")
def answer(call: Call, puzzle: str, move: Move, tip: str | None = None) -> Json:
    store = call.host.store
    asked = tip_puzzle(tip) if tip else with_notebook(store, lambda notebook: notebook.puzzle(puzzle))
    if asked is None:
        raise InputError("that puzzle has been solved already: go on to the next")
    with call.host.judge() as judge:
        is_right, lesson = mark(asked, move, judge)
    if is_right is not None and not tip:
        with_notebook(store, lambda notebook: notebook.note(asked, is_right))
    position = Position.parse(asked.position)
    words = dict.fromkeys(short_move(position, Move(each)) for each in asked.answers)
    solution = {
        "answers": asked.answers,
        "words": [*words],
        "theme": asked.theme,
        "cost": rounded(asked.cost),
    }
    return {"right": is_right, "lesson": lesson, "solution": None if is_right is None else solution}


@route("POST", "progress")
def progress(call: Call, study: bool = True) -> Json:
    """Studies a few more decisions of the saved games. Ask again until none is `waiting`."""
    games = list(call.host.store.played())

    def go_on(notebook: Notebook) -> Json:
        if study and (waiting := notebook.waiting(games)):
            with call.host.judge() as judge:
                notebook.study(waiting[0], judge, _DECISIONS_A_CALL)
        return notebook.progress() | {"waiting": len(notebook.waiting(games))}

    found = with_notebook(call.host.store, go_on)
    return found | {"chart": progress_chart(found["games"]) if found["games"] else None}


@route("GET", "guide")
def guide(call: Call) -> GuideJson:
    return guide_page()


def _posed(puzzle: Puzzle, is_own: bool) -> Json:
    frame = frame_of(Game.at_table(Position.parse(puzzle.position))) | {"chances": None}
    return {"id": puzzle.id, "frame": frame, "own": is_own, "difficulty": puzzle.difficulty}
