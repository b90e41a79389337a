"""What the terminal game says about moves, cards and results."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from dsai.game.cards import END, SUIT_SIGNS, SUITS, Card, by_suit
from dsai.game.position import Position
from dsai.game.referee import Game, Step
from dsai.game.rules import Rules
from dsai.game.words import describe_move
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
  save FILE  write a copy of the game        quit, q    stop; the game is kept"""


def rules_text(rules: Rules) -> str:
    shared = rules.mode == "one-deck"
    sentences = {
        "Everyone builds on the same foundations, up by suit from the ace.": True,
        "Columns go down in alternating colours, and only a king fills an empty one.": True,
        f"A turn is any number of moves and then end, which turns {counted(rules.draw, 'stock card')}.": True,
        f"You may go through the stock {counted(rules.passes or 0, 'time')}.": rules.passes,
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


def step_text(step: Step, after: Position) -> str:
    words = describe_move(step.position, step.move)
    if step.move == END:
        waste = after.layout(step.seat).waste
        return words if words == "pass" else f"{words}: {_cards(waste[-1:])} on the waste"
    return f"{words}, turning the {_cards(step.turned)}" if step.turned else words


def moves_text(position: Position) -> str:
    return "\n".join(f"  {move:<5} {describe_move(position, move)}" for move in position.legal_moves())


def cards_text(position: Position, names: Sequence[str]) -> str:
    lines = []
    for seat in range(1, position.rules.decks + 1):
        layout = position.layout(seat)
        lines += [
            names[seat - 1] if position.rules.decks > 1 else "The table",
            f"  waste, top first:  {_cards(reversed(layout.waste))}",
            f"  stock, next first: {_cards(layout.stock)}",
        ]
        for suit, cards in groupby(sorted(position.unseen(seat), key=by_suit), lambda card: card.suit):
            lines.append(f"  {SUIT_SIGNS[SUITS.index(suit)]} not seen yet:    {_cards(cards)}")
    return "\n".join(lines)


def result_text(game: Game, names: Sequence[str]) -> str:
    winners = [names[seat - 1] for seat in game.winners]
    if game.loser:
        cause = f"{names[game.loser - 1]} {'resigned' if game.ending == 'resigned' else 'forfeited'}."
    else:
        cause = f"{winners[0]} went out." if game.ending == "out" else "The game is blocked."
    if len(winners) == 1:
        verdict = "You win!" if winners == ["You"] else f"{winners[0]} wins."
    else:
        verdict = "It is a draw." if len(winners) == len(names) else f"{listed(winners)} share the win."
    scores = ", ".join(f"{name} {score}" for name, score in zip(names, game.position.scores, strict=True))
    return f"{cause} {verdict} Cards up: {scores}."


def _cards(cards: Iterable[Card | None]) -> str:
    runs = groupby(cards)
    return " ".join(card.pretty if card else f"({len([*run])} unknown)" for card, run in runs) or "none"
