"""What the terminal game says about moves, cards and results."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from dsai.coach.verdicts import Verdict
from dsai.engines.levels import LEVELS
from dsai.game.cards import END, SUIT_SIGNS, SUITS, Card, by_suit
from dsai.game.position import Position
from dsai.game.referee import Game, Step
from dsai.game.rules import Rules
from dsai.game.words import describe_move
from dsai.session.frames import shown_by
from dsai.session.real import RealSession
from dsai.session.session import Session
from dsai.text import counted, listed

HELP = """\
Moves
  7h 5       the 7♥, with any cards on it, to column 5 (or say 7h 8s)
  7h f       the 7♥ to a foundation
  7h         the 7♥ to the one place that it can go (w is the top of the waste)
  end, e     turn your next stock card and end your turn
  turn, t    keep turning cards until you have a new move
Commands
  moves, m   list your legal moves           hint, h    ask the engine
  cards, c   every waste and stock           undo, u    take back your last move
  table      draw the table again            rules      how the game goes
  text       the position in writing         resign     give up this game
  save FILE  write a copy of the game        quit, q    stop; the game is kept
  why not 7h 5    what any move is worth, and why
  more       the hint, with more about each reason
  think 30   a deeper hint, after 30 seconds; with no number, at Ctrl-C
  auto       skip empty turns after each end, or no longer
  tutor      be warned before a mistake, or no longer"""
FOLLOW_HELP = """\
Type each move and each turned card, one at a time or a whole turn on a line.
  7h 5, 7h f, 7h 8s, 7h    move the 7♥          end, e    end the turn
  8d 4s e 5h               the 8♦ moved and uncovered the 4♠; the turn ended with the 5♥
  5h                       if it cannot move: the turn ended with the 5♥
Slips
  undo, u    take back the last entry        log, log all    list the entries
  fix 23 9h  correct entry 23                drop 23         leave entry 23 out
Commands
  hint, h    rank the moves                  moves, m   list the legal moves
  cards, c   every waste and stock           table      draw the table again
  text       the position in writing         rules      how the game goes
  resign     the mover gives up              quit, q    stop; the game is kept
  why not 7h 5    what any move is worth, and why
  more       the hint, with more about each reason
  think 30   a deeper hint, after 30 seconds; with no number, at Ctrl-C"""
RACE_HELP = "\n  player N   say who moves next              done       the mover has finished"
OVERTAKEN = (
    "This game was played on in another window, so your last move here was not made. "
    "Here it is as it now stands."
)


def sentence(words: object) -> str:
    return f"{str(words)[:1].upper()}{str(words)[1:].rstrip('.')}."


def greeting(session: Session) -> str:
    game, series = session.game, session.series
    rules = "the standard rules" if game.rules == Rules() else game.rules
    lines = [f"Double Solitaire, deal {game.deal}, {rules}. Type help for help."]
    for level in dict.fromkeys(seat.level for seat in session.header.seats if seat.level):
        if level in LEVELS:
            place = f"Level {LEVELS.index(level) + 1} of {len(LEVELS)}"
            lines.append(f"{level.title} is {place}, rated {level.rating}.")
        else:
            lines.append(f"Your opponent plays at a rating of {level.rating}.")
    if series:
        score = _by_name(session, series.earlier)
        lines.append(f"Game {series.game} of a series to {counted(series.target, 'win')}: {score}.")
    return "\n".join(lines)


def rules_text(rules: Rules) -> str:
    shared = rules.mode == "one-deck"
    sentences = {
        "Everyone builds on the same foundations, up by suit from the ace.": True,
        "Columns go down in alternating colours, and only a king fills an empty one.": True,
        f"A turn is any number of moves and then end, which turns {counted(rules.draw, 'stock card')}.": True,
        f"You may go through the stock {counted(rules.passes or 0, 'time')}.": rules.passes,
        "If the card that you turn fits, you keep the turn. To leave it, type end.": rules.turned == "plays",
        "An ace that can go up must go first.": rules.aces == "forced",
        "You may hold back a card that would help an opponent.": not shared,
        "The first to put all 52 cards up wins.": not shared,
        "The layout is shared, and you may not end while you can make progress.": shared,
        "You keep the turn if the card that you turn can be played.": shared,
        "Whoever plays the last card wins.": shared,
        "Progress is a card going up, leaving a waste, or being turned in a column.": True,
        "After a whole round of the stocks without any, the most cards up wins.": True,
    }
    return "\n".join(sentence for sentence, applies in sentences.items() if applies)


def step_text(step: Step) -> str:
    words, shown = describe_move(step.position, step.move), shown_by(step)
    if step.move == END and shown:
        return f"{words}: {_cards(shown[-1:])} on the waste"
    return f"{words}, turning the {_cards(shown)}" if shown else words


def warning_text(verdict: Verdict) -> str:
    chances = f"it leaves you a {verdict.win:.0%} chance, where you had {verdict.best_win:.0%}"
    return f"That looks like a {verdict.grade}: {chances}. {verdict.lesson}"


def fitted_hint(text: str, room: int) -> str:
    """As many of a hint's moves as fit in `room` lines. The best one and its reason always stay."""
    lines = text.split("\n")
    ends = [n for n in range(1, len(lines)) if lines[n - 1].startswith(" ") and not lines[n].startswith(" ")]
    if len(lines) <= room or not ends:
        return text
    end = max([ends[0], *(n for n in ends if n < room)])
    return "\n".join([*lines[:end], "Type more for the rest."])


def moves_text(position: Position) -> str:
    return "\n".join(f"  {move:<5} {describe_move(position, move)}" for move in position.legal_moves())


def cards_text(game: Game, names: Sequence[str]) -> str:
    position, lines = game.position, []
    for seat in range(1, position.rules.decks + 1):
        layout = position.layout(seat)
        lines += [
            names[seat - 1] if position.rules.decks > 1 else "The table",
            f"  waste, top first:  {_cards(reversed(layout.waste))}",
            f"  stock, next first: {_cards(layout.stock)}",
        ]
        for suit, cards in groupby(sorted(game.sketch.unseen(seat), key=by_suit), lambda card: card.suit):
            lines.append(f"  {SUIT_SIGNS[SUITS.index(suit)]} not seen yet:    {_cards(cards)}")
    return "\n".join(lines)


def result_text(session: Session) -> str:
    game, names, series = session.game, session.names, session.series
    winners = [names[seat - 1] for seat in game.winners]
    if game.loser:
        cause = f"{names[game.loser - 1]} {'resigned' if game.ending == 'resigned' else 'forfeited'}."
    else:
        cause = f"{winners[0]} went out." if game.ending == "out" else "The game is blocked."
    if len(winners) == 1:
        verdict = _wins(winners[0])
    else:
        verdict = "It is a draw." if len(winners) == len(names) else f"{listed(winners)} share the win."
    result = f"{cause} {verdict} Cards up: {_by_name(session, game.position.scores)}."
    if not series:
        return result
    result += f"\nWins: {_by_name(session, series.wins(game.winners))}."
    for seat in series.champions(game.winners):
        result += f" {_wins(names[seat - 1], ' the series')}"
    return result


def entries_text(session: RealSession, first: int, end: int | None) -> str:
    return "\n".join(
        f"{number:4}  {session.names[entry.seat - 1]}: {entry.words}"
        + (" (waiting)" if number > session.fitted else "")
        for number, entry in enumerate(session.entries()[first:end], first + 1)
    )


def clash_text(session: RealSession, index: int) -> str:
    ago = session.fitted - index
    return (
        f"That was entry {index + 1}, {'the last' if ago == 1 else f'{ago} entries ago'}: "
        f"{session.entries()[index].words}.\nIf that was a slip, type fix and the card that it really was"
    )


def misfit_text(session: RealSession) -> str:
    number, later = session.fitted + 1, len(session.waiting) - 1
    return (
        f"Entry {number} ({session.waiting[0].words}) no longer fits: {session.misfit}.\n"
        f"Type fix {number} and what it should be, drop {number}, or what is missing before it."
    ) + (f" {later} more will then follow." if later else "")


def undo_text(session: RealSession) -> str:
    if not session.taken_back:
        return "Took that back."
    *computers, typed = session.taken_back
    lines = [f"Take back player {entry.seat}'s {entry.value}." for entry in computers]
    what = f"the {typed.value.pretty}" if isinstance(typed.value, Card) else typed.value
    return "\n".join([*lines, f"Took back {what}."])


def _wins(name: str, what: str = "") -> str:
    return f"You win{what}!" if name == "You" else f"{name} wins{what}."


def _by_name(session: Session, counts: Iterable[int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in zip(session.names, counts, strict=True))


def _cards(cards: Iterable[Card | None]) -> str:
    runs = groupby(cards)
    return " ".join(card.pretty if card else f"({len([*run])} unknown)" for card, run in runs) or "none"
