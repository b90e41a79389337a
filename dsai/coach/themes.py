"""What a reason, a puzzle or a mistake is about, and the title that a player reads."""

THEMES = {
    "hold": "Hold a card back",
    "place": "Take the place",
    "dig": "Dig for a face-down card",
    "king": "Wait for a king",
    "block": "Use the block",
    "out": "Go out",
    "build": "Build your columns well",
}
