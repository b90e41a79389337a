"""Rollouts: some moves of one position, each played out again and again on the same sampled cards."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from itertools import combinations
from statistics import NormalDist
from typing import Annotated, SupportsIndex, TypedDict

from dsai import convert
from dsai.arguments import expect
from dsai.convert import Between
from dsai.engines.base import NO_LIMITS, Engine, Limits, Searcher, check_request
from dsai.engines.luck import luck_of
from dsai.engines.spec import create_engine, engine_of, runs_code
from dsai.engines.work import Steps, Work, finished
from dsai.errors import within
from dsai.game.cards import Move
from dsai.game.position import Position
from dsai.game.referee import Game, race_moments
from dsai.game.sketch import Sketch
from dsai.game.typed import legal_move
from dsai.mean import Mean
from dsai.text import aligned, counted, listed, printable

ENGINE = "level5"
MAX_GAMES = 1_000_000
LOOKS = (100, 200, 400, 800, 1600, 3200)  # where a rollout of no set length asks if it is decided
NO_MATTER = 0.005  # a gap that is surely smaller decides nothing
_LOOKING_COST = 10  # so many times smaller is the risk at each look, for all of them to keep to 5%
_MOVES, _SCOUTING_NODES = 3, 20_000  # where no moves are named

Games = Annotated[int, Between(1, MAX_GAMES)]
Trial = tuple[float, ...]  # each move's result on one sample of the hidden cards, less its luck


@dataclass(frozen=True)
class RolledMove:
    move: Move
    win: float  # the mover's expected result, 0 to 1
    error: float  # half the width of a 95% interval, as `behind_error` is
    behind: float  # the gap to the first move, on the same cards
    behind_error: float


class RolledMoveJson(TypedDict):
    move: str
    win: float
    error: float
    behind: float
    behind_error: float


class RolloutJson(TypedDict):
    games: Annotated[int, "for each move"]
    moves: Annotated[list[RolledMoveJson], "best first"]
    engine: Annotated[str, "whose play is measured"]
    seed: int
    decided: bool


class Rollout(Work):
    """It has no thread: `advance` plays on for a while, and `moves` is the answer so far. Raises InputError.

    A trial depends on the seed and its number alone, so other processes may `play` them for `add`.
    """

    def __init__(
        self,
        position: Position | Sketch | str,
        moves: Iterable[SupportsIndex | str] = (),
        engine: object = ENGINE,
        seed: int = 0,
        length: int | None = None,
    ) -> None:
        position = Sketch.parse(position) if isinstance(position, str) else position
        self.sketch = position if isinstance(position, Sketch) else Sketch(position)
        check_request(example := self.sketch.example, NO_LIMITS)
        expect(moves, Iterable, "a list of moves")
        named = [legal_move(example, move) for move in ([moves] if isinstance(moves, str) else moves)]
        self.choices = tuple(dict.fromkeys(named)) or _likeliest(example)
        self.engine, self.seed = engine, convert.read(Annotated[int, Between(0, 2**53 - 1)], seed, "seed")
        self.length: int | None = convert.read(Games | None, length, "games")  # None: until it is decided
        self.wins = [Mean() for _ in self.choices]
        # For each two choices, the first one's lead, taken from -1..1 to 0..1.
        self.leads = [Mean() for _ in combinations(self.choices, 2)]
        self._players: dict[Move | None, Engine] = {}

    @property
    def games(self) -> int:
        """How often each move has been played out."""
        return self.wins[0].size

    @property
    def moves(self) -> list[RolledMove]:
        """Best first. Empty before the first game."""
        if not self.games:
            return []
        leads = dict(zip(combinations(range(len(self.choices)), 2), self.leads, strict=True))
        order = sorted(range(len(self.choices)), key=lambda index: -self.wins[index].value)
        # The first move is picked by its result, which flatters it. So the gaps share the risk of 5%.
        risk = 0.05 if self.length else 0.05 / _LOOKING_COST
        win_z, gap_z = (NormalDist().inv_cdf(1 - risk / share / 2) for share in (1, len(leads) or 1))
        rolled = []
        for index in order:
            win, lead = self.wins[index], leads.get((min(order[0], index), max(order[0], index)))
            gap = (abs(2 * lead.value - 1), 2 * lead.half_width(gap_z)) if lead else (0.0, 0.0)
            rolled.append(
                RolledMove(self.choices[index], min(max(win.value, 0), 1), win.half_width(win_z), *gap)
            )
        return rolled

    @property
    def is_decided(self) -> bool:
        """Whether each other move is surely worse than the first, or surely as good as makes no matter."""
        return len(moves := self.moves) > 1 and all(
            each.behind > each.behind_error or each.behind + each.behind_error < NO_MATTER
            for each in moves[1:]
        )

    @property
    def is_over(self) -> bool:
        """To go on all the same, set a greater `length`."""
        return self.games >= (self.length or LOOKS[-1]) or (
            self.length is None and self.games in LOOKS and self.is_decided
        )

    def play(self, number: int) -> Trial:
        return finished(self._steps(number))

    def add(self, trial: Trial) -> None:
        """In the order of their numbers, from 0."""
        leads = [(1 + one - other) / 2 for one, other in combinations(trial, 2)]
        self.wins, self.leads = (
            list(map(Mean.with_sample, self.wins, trial)),
            list(map(Mean.with_sample, self.leads, leads)),
        )

    def close(self) -> None:
        super().close()
        while self._players:
            if (player := self._players.popitem()[1]) is not self.engine:
                player.close()

    @property
    def engine_name(self) -> str:
        if isinstance(self.engine, str):
            return self.engine.strip()
        return (self.engine if isinstance(self.engine, type) else type(self.engine)).__name__

    def to_dict(self) -> RolloutJson:
        moves = convert.write(self.moves)
        return RolloutJson(
            games=self.games, moves=moves, engine=self.engine_name, seed=self.seed, decided=self.is_decided
        )

    def __str__(self) -> str:
        rows = [["Move", "Wins", "Behind"]] + [
            [
                str(each.move),
                f"{100 * each.win:.1f} ± {100 * each.error:.1f}%",
                f"{100 * each.behind:.1f} ± {100 * each.behind_error:.1f}" if rank else "",
            ]
            for rank, each in enumerate(self.moves)
        ]
        heading = (
            f"Player {self.sketch.example.turn}'s chances after {counted(self.games, 'game')} for each move, "
            f"if {printable(self.engine_name)} plays on for everyone:"
        )
        return "\n".join([heading, *aligned(rows, "<"), *self._verdict()])

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_players": {}, "_under_way": None}

    def _verdict(self) -> list[str]:
        if len(moves := self.moves) < 2:
            return []
        close = [each.move for each in moves if each.behind <= each.behind_error]
        if not self.is_decided:
            return [f"{listed(close)} are too close to call so far."]
        is_alone = len(close) == 1
        return [
            f"{moves[0].move} is the best of these."
            if is_alone
            else f"None beats {moves[0].move} by half a point."
        ]

    def _next_piece(self) -> Steps[None]:
        self.add((yield from self._steps(self.games)))

    def _steps(self, number: int) -> Steps[Trial]:
        """One trial, with a pause after each decision."""
        cards, chance = (
            int.from_bytes(blake2b(f"{use} {self.seed} {number}".encode(), digest_size=size).digest())
            for use, size in (("cards", 7), ("engine", 3))
        )
        start, results = self.sketch.samples(1, cards)[0], []
        for move in self.choices:
            game, player = Game.sampled(start, cards), self._player(move)
            player.new_game(chance)
            game.play(move)
            if is_race := start.rules.mode == "race":
                moments = race_moments(game, [1] * start.rules.players, start.turn)
            while not game.is_over:
                seat, time = next(moments) if is_race else (game.position.turn, None)
                game.pass_time(time or 0)
                if not game.is_over:
                    with within(f"{printable(self.engine_name)} cannot play the game out"):
                        game.play(
                            player.choose(game.position.asking(seat) if is_race else game.position),
                            seat,
                            time,
                        )
                yield
            won = 1 / len(game.winners) if start.turn in game.winners else 0
            results.append(won - luck_of(game)[start.turn - 1])
        return tuple(results)

    def _player(self, move: Move) -> Engine:
        """A user's engine might remember the cards, so each move has its own."""
        key = None if isinstance(self.engine, str) and not runs_code(self.engine) else move
        if key not in self._players:
            self._players[key] = engine_of(self.engine)
        return self._players[key]


def _likeliest(position: Position) -> tuple[Move, ...]:
    with create_engine("best") as scout:
        assert isinstance(scout, Searcher)
        candidates = scout.analyse(position, Limits(nodes=_SCOUTING_NODES)).candidates
    return tuple(dict.fromkeys(each.move for each in candidates))[:_MOVES]
