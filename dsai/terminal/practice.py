"""Puzzles and one's own mistakes, in the terminal."""

from contextlib import suppress

from dsai.coach.notebook import MINE
from dsai.coach.puzzles import Puzzle, mark
from dsai.coach.rating import rating_of
from dsai.coach.text import progress_text, wrapped
from dsai.coach.themes import THEMES
from dsai.errors import InputError
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import Game
from dsai.game.typed import parse_move
from dsai.game.words import short_move
from dsai.store.disk import open_store
from dsai.terminal import commentary
from dsai.terminal.prompt import QUIT
from dsai.terminal.screen import Screen

_HELP = "Type the best move, such as 7h 5, 7h f or end. Or type moves, skip or quit."


def practise(theme: str | None) -> None:
    store, screen = open_store(), Screen()
    coaching = store.coaching
    coaching.notebook().next_puzzle(theme)  # a bad theme is refused at once
    waiting = coaching.waiting()
    for number, name in enumerate(waiting, 1):
        screen.say(f"Looking for mistakes in your games: {number} of {len(waiting)}")
        if study := coaching.study(name):
            study.advance()
            coaching.exchange(name, study)
    screen.say(progress_text(coaching.notebook().progress(rating_of(store.ratings.current()))) + _HELP)
    with suppress(EOFError):
        while puzzle := coaching.notebook().next_puzzle(theme):
            coaching.attempt(puzzle, _pose(screen, puzzle))
            if screen.ask("Press Enter for the next, or type quit: ").lower() in QUIT.split():
                return
        screen.say(
            "No mistake of yours is left to put right." if theme == MINE else "You have solved them all."
        )


def _pose(screen: Screen, puzzle: Puzzle) -> bool:
    position = Position.parse(puzzle.position)
    names = ["You" if seat == position.turn else f"Player {seat}" for seat in position.rules.seats]
    source = f"A puzzle, {puzzle.difficulty}" if puzzle.difficulty else "From one of your games"
    screen.say(f"\n{source}. Rules: {position.rules}.\n", "bold")
    screen.show(position, names)
    screen.say(f"\n{commentary.cards_text(Game.at_table(position), names)}")
    while (line := screen.ask("Your move> ").lower()) != "skip":
        if line in QUIT.split():
            raise EOFError
        try:
            if line in ("moves", "m", "help", "?", ""):
                screen.say(commentary.moves_text(position) if line.startswith("m") else _HELP)
                continue
            is_right, lesson, _ = mark(puzzle, parse_move(position, line))
        except InputError as error:
            screen.say(commentary.sentence(error), "yellow")
            continue
        if is_right is not None:
            answer = f"The answer is: {short_move(position, Move(puzzle.answers[0]))}."
            verdict = "Right." if is_right else f"Not that. {answer} It will come back later."
            theme = f" Theme: {THEMES[puzzle.theme].lower()}." if puzzle.theme in THEMES else ""
            screen.say(verdict + theme, "green" if is_right else "yellow")
        screen.say(wrapped(lesson, width=screen.width))
        if is_right is not None:
            return is_right
    return False
