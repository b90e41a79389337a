"""Importing this registers `double_solitaire` with OpenSpiel, where players count from 0."""

from dataclasses import asdict
from typing import Any

import numpy as np

from dsai.arguments import expect
from dsai.engines.base import NO_LIMITS, Limits
from dsai.engines.spec import engine_of
from dsai.errors import IllegalMoveError, InputError, quoted
from dsai.game.cards import CARDS, Card, Move
from dsai.game.opening import Opening
from dsai.game.position import Position, check_position
from dsai.game.referee import STALLING_LIMIT, leaders, stalled_after
from dsai.game.rules import CHOICES, STANDARD, Rules, as_rules
from dsai.interop import encoding
from dsai.interop.encoding import ACTIONS, final_rewards, observation_shape, observe, reward

try:
    import pyspiel
except ImportError as error:
    raise ImportError("this needs OpenSpiel: pip install 'dsai[openspiel]'") from error

__all__ = ["EngineBot", "load_game", "position_of", "sensible_actions", "state_of"]

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def _parameters(rules: Rules) -> dict[str, Any]:
    """Each has one type, so a numbered start is `starter`."""
    start = {"start": "column", "starter": rules.start} if isinstance(rules.start, int) else {"starter": 0}
    return asdict(rules) | {"passes": rules.passes or 0} | start


_GAME_TYPE = pyspiel.GameType(
    short_name="double_solitaire",
    long_name="Double Solitaire",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=4,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_parameters(STANDARD),
)


def _longest_game(rules: Rules) -> int:
    """A bound that holds, though real games are thousands of times shorter."""
    progress = rules.decks * (52 + 24 + 21)  # cards that go up, leave a waste, or are turned in a column
    pauses = rules.players * (24 + 3)  # `end` and `done` between one progress and the next
    pauses *= 2 if rules.turned == "plays" else 1  # an `end` may only decline a card
    racers = rules.players if rules.mode == "race" else 1
    return (progress + 1) * pauses * (STALLING_LIMIT + 2) * racers


class _Game(pyspiel.Game):
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        options = _parameters(STANDARD) | (params or {})
        passes = options["passes"] or None
        if passes not in CHOICES["passes"].values():  # Rules would offer "unlimited", which OpenSpiel refuses
            raise InputError(f"passes is 1 to 9, or 0 for no limit, not {quoted(passes)}")
        if options["starter"] and options["start"] != "column":
            raise InputError("give either start or starter")
        given: dict[str, Any] = options | {"passes": passes, "start": options["starter"] or options["start"]}
        rules = Rules(**{option: value for option, value in given.items() if option != "starter"})
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTIONS,
            max_chance_outcomes=len(CARDS),
            num_players=rules.players,
            min_utility=reward(0.0, rules.players),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=_longest_game(rules),
        )
        super().__init__(_GAME_TYPE, info, options)
        self.opening = Opening.start(rules)

    def new_initial_state(self) -> "_State":
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return len(CARDS) * self.opening.rules.decks

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Any:
        if params:
            raise InputError("the observer takes no parameters")
        if iig_obs_type is None or (iig_obs_type.public_info and not iig_obs_type.perfect_recall):
            return _Observer(self.opening.rules)
        from open_spiel.python.observation import IIGObserverForPublicInfoGame

        return IIGObserverForPublicInfoGame(iig_obs_type, params)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_game, (self.opening.rules,)


class _State(pyspiel.State):
    """An action is a move's code, and at a chance node a card's."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.stage: Opening | Position = game.opening  # the deal until it is complete
        self.stalled = [0] * game.opening.rules.players
        self.winners: tuple[int, ...] = ()

    def current_player(self) -> int:
        if self.winners:
            return _TERMINAL
        return _CHANCE if isinstance(self.stage, Opening) or self.stage.board.due else self.stage.turn - 1

    def is_terminal(self) -> bool:
        return bool(self.winners)

    def returns(self) -> list[float]:
        return final_rewards(self.winners, self.stage.rules)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if isinstance(self.stage, Opening):
            cards = self.stage.unseen()
        else:
            cards = list(self.stage.unseen(due.seat)) if (due := self.stage.due) else []
        return [(int(card), 1 / len(cards)) for card in cards]

    def _legal_actions(self, player: int) -> list[int]:
        return [] if isinstance(self.stage, Opening) else self.stage.board.legal_moves()

    def _apply_action(self, action: int) -> None:
        if self.winners:
            raise IllegalMoveError("the game is over")
        if isinstance(self.stage, Opening) or self.stage.board.due:
            self.stage = self.stage.reveal(Card(action))
        else:
            self._play(self.stage, Move(action))
        if isinstance(self.stage, Position) and self.stage.ending and not self.stage.due:
            self.winners = self.stage.winners

    def _play(self, position: Position, move: Move) -> None:
        self.stage = position.after(move)
        player = position.turn - 1
        self.stalled[player] = stalled_after(self.stalled[player], position, move)
        if self.stalled[player] > STALLING_LIMIT:
            self.winners = leaders(position, position.turn)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(Card(action) if player == _CHANCE else Move(action))

    def __str__(self) -> str:
        return str(self.stage) if isinstance(self.stage, Opening) else self.stage.text()


class _Observer:
    def __init__(self, rules: Rules) -> None:
        self.dict = {"observation": np.zeros(observation_shape(rules), np.float32)}
        self.tensor = self.dict["observation"].reshape(-1)

    def set_from(self, state: _State, player: int) -> None:
        self.dict["observation"][:] = (
            0 if isinstance(state.stage, Opening) else observe(state.stage, player + 1)
        )

    def string_from(self, state: _State, player: int) -> str:
        return str(state)


def load_game(rules: Rules | str = STANDARD) -> pyspiel.Game:
    """`pyspiel.load_game`, with the rules as dsai writes them. Raises InputError."""
    return pyspiel.load_game(_GAME_TYPE.short_name, _parameters(as_rules(rules)))


def state_of(position: Position) -> pyspiel.State:
    """An OpenSpiel state that starts at this position, with an empty history. Raises InputError."""
    check_position(position)
    state = load_game(position.rules).new_initial_state()
    state.stage, state.winners = position, () if position.due else position.winners
    return state


def position_of(state: pyspiel.State) -> Position:
    """Raises InputError for another game's state, and while the cards are still being dealt."""
    if not isinstance(state, _State):
        raise InputError("this is not a state of double_solitaire")
    if isinstance(state.stage, Opening):
        raise InputError("there is no position yet: the cards are still being dealt")
    return state.stage


def sensible_actions(state: pyspiel.State) -> list[int]:
    """The legal actions of the player to move, less those that only shift cards. Raises InputError."""
    position = position_of(state)
    has_shifted = state.stalled[position.turn - 1] > 0
    return [] if state.is_terminal() else encoding.sensible_actions(position, has_shifted)


class EngineBot(pyspiel.Bot):
    """A spec, or a class or object with `choose`, as an OpenSpiel bot for any seat. Raises InputError."""

    def __init__(self, engine: object, limits: Limits = NO_LIMITS) -> None:
        super().__init__()
        expect(limits, Limits, "a dsai.Limits, such as Limits(ms=10)")
        self.engine = engine_of(engine)
        self.limits = limits

    def step(self, state: pyspiel.State) -> int:
        return int(self.engine.choose(position_of(state), self.limits))

    def restart(self) -> None:
        self.engine.new_game()

    def restart_at(self, state: pyspiel.State) -> None:
        self.restart()


pyspiel.register_game(_GAME_TYPE, _Game)
