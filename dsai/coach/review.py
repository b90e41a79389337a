"""A recorded game, decision by decision: skill, luck and where it turned."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from dsai.coach.judge import JUDGE, judge_nodes, rounded
from dsai.coach.luck import Luck
from dsai.coach.verdicts import GRADES, Verdict, VerdictJson
from dsai.game.position import Position
from dsai.game.record import Record

FORMAT = 1
_TURNING_POINTS = 6
_LEAST_SWING = 0.01


class PlayerJson(TypedDict):
    seat: int
    name: str
    decisions: int
    mean_loss: float | None
    total_loss: float
    luck: float
    start: float
    grades: dict[str, int]


class DecisionJson(VerdictJson):
    index: int
    seat: int


class LuckJson(TypedDict):
    index: int
    seat: int
    card: str
    luck: list[float]


class ChancesJson(TypedDict):
    index: int
    wins: list[float]


class TurningPointJson(TypedDict):
    index: int
    seat: int
    kind: Literal["move", "card"]
    swing: float
    text: str
    position: str


class ReviewJson(TypedDict):
    format: int
    rules: str
    deal: int | None
    ending: str
    winners: list[int]
    scores: list[int]
    engine: str
    nodes: int | None
    players: list[PlayerJson]
    decisions: list[DecisionJson]
    cards: list[LuckJson]
    graph: list[ChancesJson]
    turning_points: list[TurningPointJson]


@dataclass(frozen=True)
class Decision:
    index: int  # of the move, from 0
    position: Position  # before it
    verdict: Verdict

    @property
    def seat(self) -> int:
        return self.position.turn

    def told_to(self, reader: int | None) -> DecisionJson:
        return {"index": self.index, "seat": self.seat, **self.verdict.told_to(reader)}


@dataclass(frozen=True)
class PlayerReview:
    """Losses and luck are in winning chance, 0 to 1."""

    seat: int
    name: str
    decisions: int
    total_loss: float
    luck: float  # from every card that was turned, by whichever player
    start: float  # the chance before the first move
    grades: dict[str, int]

    @property
    def mean_loss(self) -> float | None:
        return self.total_loss / self.decisions if self.decisions else None

    def to_dict(self) -> PlayerJson:
        return {
            "seat": self.seat,
            "name": self.name,
            "decisions": self.decisions,
            "mean_loss": rounded(self.mean_loss),
            "total_loss": rounded(self.total_loss),
            "luck": rounded(self.luck),
            "start": rounded(self.start),
            "grades": self.grades,
        }


@dataclass(frozen=True)
class TurningPoint:
    index: int
    seat: int
    kind: Literal["move", "card"]
    swing: float  # in that seat's chance
    text: str
    position: Position  # before a move, or after a card

    def to_dict(self) -> TurningPointJson:
        return {
            "index": self.index,
            "seat": self.seat,
            "kind": self.kind,
            "swing": rounded(self.swing),
            "text": self.text,
            "position": str(self.position),
        }


@dataclass(frozen=True)
class Review:
    record: Record
    engine: str
    decisions: tuple[Decision, ...]
    cards: tuple[Luck, ...]
    graph: dict[int, tuple[float, ...]]  # each seat's chance after so many moves
    reader: int | None = None  # the seat that its reasons call "you"

    @property
    def players(self) -> list[PlayerReview]:
        players = []
        for seat, name in enumerate(self.record.players, 1):
            verdicts = [decision.verdict for decision in self.decisions if decision.seat == seat]
            grades: dict[str, int] = {
                grade: sum(verdict.grade == grade for verdict in verdicts) for grade in GRADES
            }
            loss = sum(verdict.cost for verdict in verdicts)
            luck = sum(card.gains[seat - 1] for card in self.cards)
            players.append(
                PlayerReview(seat, name, len(verdicts), loss, luck, self.graph[0][seat - 1], grades)
            )
        return players

    @property
    def turning_points(self) -> list[TurningPoint]:
        """The errors and the cards that changed the chances most, in the order of play."""
        # Missing the same move turn after turn is one lesson, so only its costliest time is kept.
        missed = (decision for decision in self.decisions if decision.verdict.is_error)
        lessons = {(d.seat, d.verdict.best): d for d in sorted(missed, key=lambda d: d.verdict.cost)}
        errors = [_erred(decision, self.reader) for decision in lessons.values()]
        cards = [_turned(luck) for luck in self.cards if abs(luck.gains[luck.seat - 1]) >= _LEAST_SWING]
        for points in errors, cards:
            points.sort(key=lambda point: -abs(point.swing))
        # Errors teach more than cards do, so they have first call on all but two places.
        chosen = errors[: _TURNING_POINTS - min(2, len(cards))] + cards
        return sorted(chosen[:_TURNING_POINTS], key=lambda point: point.index)

    def to_dict(self) -> ReviewJson:
        record = self.record
        return {
            "format": FORMAT,
            "rules": str(record.rules),
            "deal": record.deal,
            "ending": record.ending,
            "winners": list(record.winners),
            "scores": list(record.scores),
            "engine": self.engine,
            "nodes": judge_nodes(self.record.rules) if self.engine == JUDGE else None,
            "players": [player.to_dict() for player in self.players],
            "decisions": [decision.told_to(self.reader) for decision in self.decisions],
            "cards": [
                {"index": c.index, "seat": c.seat, "card": str(c.card), "luck": [*map(rounded, c.gains)]}
                for c in self.cards
            ],
            "graph": [{"index": index, "wins": [*map(rounded, wins)]} for index, wins in self.graph.items()],
            "turning_points": [point.to_dict() for point in self.turning_points],
        }


def _erred(decision: Decision, reader: int | None) -> TurningPoint:
    verdict = decision.verdict
    grade = "An inaccuracy" if verdict.grade == "inaccuracy" else f"A {verdict.grade}"
    text = f"{grade} that cost {verdict.cost:.1%}. {verdict.lesson_for(reader)}"
    return TurningPoint(decision.index, decision.seat, "move", -verdict.cost, text, decision.position)


def _turned(luck: Luck) -> TurningPoint:
    gain = luck.gains[luck.seat - 1]
    how = "better" if gain > 0 else "worse"
    text = f"Turned the {luck.card.pretty}, {abs(gain):.1%} {how} than the average card."
    return TurningPoint(luck.index, luck.seat, "card", gain, text, luck.position)
