"""From what people type to plain data: cards, moves and whole tables. Nothing here knows a `Position`."""

from dsai.game.reading.cards import parse_card
from dsai.game.reading.statements import read_known_cards
from dsai.game.reading.table import read_position_text, read_table

__all__ = ["parse_card", "read_known_cards", "read_position_text", "read_table"]
