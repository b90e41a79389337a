"""The strategy guide. `python -m dsai.bench.tips` measures its figures and writes docs/strategy.md."""

import json
from pathlib import Path
from typing import NamedTuple, TypedDict

from dsai.coach.puzzles import Puzzle, PuzzleJson
from dsai.errors import unknown_name
from dsai.text import counted

FORMAT = 1
FIGURES = Path(__file__).with_name("guide.json")


class TipFigures(TypedDict):
    """What was measured of a tip, as guide.json keeps it."""

    cases: int
    followed: float  # the share of them in which the engine follows it
    cost: float  # of ignoring it, in winning chance
    error: float
    vital: float  # the share in which ignoring it is an error
    wrong: float  # and in which following it is
    themes: dict[str, int]
    puzzle: PuzzleJson | None


class TipJson(TypedDict):
    name: str
    title: str
    usual: bool
    figures: str
    advice: str
    invitation: str


class GuideJson(TypedDict):
    tips: list[TipJson]
    method: str


class Tip(NamedTuple):
    title: str
    case: str  # the choice that was measured
    advice: str
    is_usual: bool = True  # or else a habit of the engine's


TIPS = {
    "dig": Tip(
        "Turn face-down cards first",
        "a move would turn a face-down card",
        "Usually right, and seldom urgent: the move is often still there next turn. It is wrong when the "
        "card that you lift goes up and opens the foundation to one of theirs.",
    ),
    "foundations": Tip(
        "Use all eight foundations",
        "a card could go on the lower pile of its suit",
        "The weakest of the four, since the second pile is a second chance for them too. Before you build on "
        "it, see who holds the next card. If they do, you are building it for them.",
    ),
    "think": Tip(
        "Think before a card goes up",
        "a card going up would let in one of theirs that has been seen",
        "Think, but do not hold back by habit: the right answer goes both ways, and often matters. Holding "
        "back fails when they have the same card as yours, and can take the place themselves.",
    ),
    "king": Tip(
        "Empty a column only with a king ready",
        "a move would empty a column with no king ready",
        "Shifting a whole column gains nothing until a king comes, so that can wait. But do not keep a card "
        "down just to keep its column filled, when it could win a place on a foundation.",
    ),
    "place": Tip(
        "Take the place first",
        "both players have been seen to hold the card for a foundation's one place",
        "Whoever comes second must wait for the other pile, with all their higher cards of that suit behind. "
        "The exception is when they hold the next card too, ready to follow yours.",
        is_usual=False,
    ),
    "block": Tip(
        "Sit on a lead",
        "you lead, the game is half-way to blocking, and you could make progress",
        "A blocked game goes to whoever has more cards up. If they have been stuck for a while, any progress "
        "of yours starts the count again and may free them. Just end your turns.",
        is_usual=False,
    ),
    "bridge": Tip(
        "Build towards your face-down cards",
        "a waste card would make a place for one that covers face-down cards",
        "Such a card is worth more than it looks. If you let it be buried, those face-down cards may wait "
        "for a whole pass of your stock.",
        is_usual=False,
    ),
}


def guide() -> GuideJson:
    """The page, as JSON."""
    data = json.loads(FIGURES.read_text(encoding="utf-8"))
    method = (
        f"The figures come from {data['games']} standard games of the engine against itself. When a tip "
        "first applied to a card, with no other progress to be made and no card just sent up, a search of "
        f"{data['nodes']:,} nodes set that move against ending the turn without it. "
        "A clear difference is one of 3 games in 100 or more."
    )
    return {"tips": [_section(name, tip, data["tips"][name]) for name, tip in TIPS.items()], "method": method}


def tip_puzzle(name: str) -> Puzzle:
    """Raises InputError."""
    if name not in TIPS:
        raise unknown_name("tip", name, TIPS)
    stored = json.loads(FIGURES.read_text(encoding="utf-8"))["tips"][name]["puzzle"]
    return Puzzle.from_dict(stored)


def _section(name: str, tip: Tip, figures: TipFigures) -> TipJson:
    games = round(100 * abs(figures["cost"]))
    if not games or abs(figures["cost"]) <= figures["error"]:
        balance = "makes no difference that we can measure"
    else:
        balance = f"{'gains' if figures['cost'] > 0 else 'costs'} about {counted(games, 'game')} in 100"
    return {
        "name": name,
        "title": tip.title,
        "usual": tip.is_usual,
        "figures": f"When {tip.case}, the engine follows this tip {figures['followed']:.0%} of the time. "
        f"It clearly helps in {figures['vital']:.0%} of {figures['cases']:,} such positions, "
        f"and clearly hurts in {figures['wrong']:.0%}. On average, following it {balance}.",
        "advice": tip.advice,
        "invitation": "Try a position where it is wrong" if tip.is_usual else "Try a position",
    }
