"""Games as the report steps through them. The page knows no rules: it is told which piles change."""

from typing import Any

from dsai.game.cards import CARDS, SUITS, Card
from dsai.game.position import Position
from dsai.game.record import Record
from dsai.game.referee import Game, Step

Piles = dict[str, list[str]]  # by name, bottom card first; "" is a face-down card
_FACES: dict[Card | None, str] = {None: "", **{card: card.pretty for card in CARDS}}
_ENDINGS = {"out": "by going out", "blocked": "on blockage", "forfeit": "by forfeit"}


def replay_data(record: Record) -> dict[str, Any]:
    """A frame for the deal, and one for each move. Raises InputError if the game cannot be replayed."""
    game = Game.replay(record)
    positions = [*(step.position for step in game.history), game.position]
    frames: list[dict[str, Any]] = []
    before: Piles = {}
    for step, position in zip([None, *game.history], positions, strict=True):
        piles = _piles(position, step)
        frames.append(
            {
                "piles": {name: cards for name, cards in piles.items() if before.get(name) != cards},
                "scores": position.scores,
                "seat": step and step.seat,
                "card": step and step.move.card and step.move.card.pretty,
                "words": _words(step) if step else "The deal",
            }
        )
        before |= piles
    winners = " and ".join(f"seat {seat}" for seat in record.winners).capitalize()
    verb = "wins" if len(record.winners) == 1 else "share the win"
    result = f"{winners} {verb} {_ENDINGS.get(record.ending, '')}, {'–'.join(map(str, record.scores))}"
    return {
        "players": record.players,
        "decks": record.rules.decks,
        "deal": str(record.deal),
        "result": result,
        "frames": frames,
    }


def _piles(position: Position, step: Step | None) -> Piles:
    """Those that the step can have changed; for the deal, all."""
    piles: Piles = {}
    if step is None or step.move.goes_up:
        piles = {
            f"up {suit}": [_FACES[top] for top in position.foundations if top.suit == suit] for suit in SUITS
        }
    decks = position.rules.decks
    for deck in [min(step.seat, decks)] if step else range(1, decks + 1):
        layout = position.layout(deck)
        piles[f"{deck} stock"] = [""] * len(layout.stock)
        piles[f"{deck} waste"] = [_FACES[card] for card in layout.waste]
        for number, (hidden, cards) in enumerate(layout.columns, 1):
            piles[f"{deck} {number}"] = [""] * hidden + [_FACES[card] for card in cards]
    return piles


def _words(step: Step) -> str:
    if card := step.move.card:
        deed = f"{card.pretty} to " + ("a foundation" if step.move.goes_up else f"column {step.move.column}")
    else:
        deed = str(step.move)
    return f"Seat {step.seat}: {deed}" + ("" if step.time is None else f", at {step.time:g} s")
