"""What a reason, a puzzle or a mistake is about: the title that a player reads, and what to practise."""

THEMES = {
    "hold": "Hold a card back",
    "place": "Take the place",
    "dig": "Dig for a face-down card",
    "king": "Wait for a king",
    "block": "Use the block",
    "out": "Go out",
    "build": "Build your columns well",
}
ADVICE = {
    "hold": "Before a card goes up, see whether your opponent is waiting for it.",
    "place": "When you both need the same place on a foundation, get there first.",
    "dig": "Before you end a turn, look for a way to turn a face-down card.",
    "king": "Think which king needs an empty column most before you fill it.",
    "block": "When you lead, let the game block. When you trail, keep it alive.",
    "out": "Near the end, check whether all your cards can go up.",
    "build": "Before you end a turn, see what else fits on your columns.",
}
