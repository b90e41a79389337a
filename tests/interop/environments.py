"""What the tests of the environments share."""

VARIANTS = [
    "standard",
    "players=3,start=cut,aces=free",
    "players=4,draw=3,passes=2",
    "turned=plays,start=2",
    "players=3,draw=3,turned=plays",
    "mode=race",
    "players=3,mode=race",
    "mode=one-deck",
    "players=3,draw=3,mode=one-deck",
]


def first_cards(game):
    """The cards that a game shows before its first move, in the order in which chance deals them."""
    layouts = [game.start.layout(seat) for seat in range(1, game.rules.decks + 1)]
    cards = [column.cards[0] for layout in layouts for column in layout.columns]
    cuts = [card for place in range(24) for layout in layouts for card in layout.waste[place : place + 1]]
    return cards + cuts


def shuffle_or_end(position):
    """A move that can be taken back at once if there is one, so that the mover stalls in the end."""
    shifts = [move for move in position.legal_moves() if move.column and not position.makes_progress(move)]
    for move in shifts:
        if any(back.card == move.card and back.column for back in position.after(move).legal_moves()):
            return move
    return position.plans()[0][0]
