"""The rule options. The parser, the help and the page's form all come from it."""

from typing import Any, NamedTuple, TypedDict

MODES = ("turns", "race", "one-deck")


class Value(NamedTuple):
    value: Any  # as `Rules` holds it
    label: str
    words: str = ""  # what it changes, for anything but the default
    modes: tuple[str, ...] = MODES  # those that it goes with
    players: int = 2  # the fewest that it goes with

    @property
    def written(self) -> str:
        return "unlimited" if self.value is None else str(self.value)


class RuleOption(NamedTuple):
    label: str
    values: list[Value]  # the default first


class RuleSet(NamedTuple):
    name: str
    rules: str
    words: str


_TURNS = ("turns",)
# In the order of a written line of rules.
OPTIONS = {
    "players": RuleOption(
        "Players",
        [Value(2, "Two"), Value(3, "Three", "Three people play."), Value(4, "Four", "Four people play.")],
    ),
    "start": RuleOption(
        "Who starts",
        [
            Value("column", "Lowest column card"),
            Value("cut", "Lowest cut", "Everyone turns a stock card, and the lowest starts.", _TURNS),
            *(Value(n, f"Player {n}", f"Player {n} starts.", _TURNS, max(n, 2)) for n in range(1, 5)),
        ],
    ),
    "draw": RuleOption(
        "Cards turned at a time",
        [Value(1, "One"), Value(3, "Three", "The stock is turned three cards at a time.")],
    ),
    "passes": RuleOption(
        "Passes through the stock",
        [
            Value(None, "Unlimited"),
            Value(1, "1", "You go through your stock only once."),
            *(Value(n, str(n), f"You go through your stock at most {n} times.") for n in range(2, 10)),
        ],
    ),
    "aces": RuleOption(
        "Aces", [Value("forced", "Must go up"), Value("free", "May be held", "An ace may be held back.")]
    ),
    "turned": RuleOption(
        "A turned card that fits",
        [
            Value("waits", "Waits for your next turn"),
            Value("plays", "Plays at once", "A turned card that fits plays at once, and you go on.", _TURNS),
        ],
    ),
    "mode": RuleOption(
        "Game",
        [
            Value("turns", "Turns"),
            Value("race", "Race", "Nobody waits for a turn."),
            Value("one-deck", "One deck", "Everyone plays from one layout, and the 52nd card wins."),
        ],
    ),
}
RULE_SETS = [
    RuleSet("Standard", "standard", "You end your turn by turning a card, which waits for your next turn."),
    RuleSet("Bicycle", "turned=plays", "If the card that you turn fits, you may play it at once and go on."),
    RuleSet("Draw three", "draw=3", "As the standard game, but you turn three cards at a time."),
    RuleSet("Race", "mode=race", "No turns: everyone plays at once, and the quicker hand takes the place."),
    RuleSet("One deck", "mode=one-deck", "You share one layout, and whoever plays the 52nd card wins."),
]
# Each option's values by their written names.
CHOICES = {name: {each.written: each.value for each in option.values} for name, option in OPTIONS.items()}
HELP = ", ".join(f"{name}={'|'.join(values)}" for name, values in CHOICES.items())


def chosen(rules: object) -> dict[str, Value]:
    """The options in which some `Rules` differ from the standard game."""
    return {
        name: each
        for name, option in OPTIONS.items()
        for each in option.values[1:]
        if each.value == getattr(rules, name)
    }


class RuleValueJson(TypedDict):
    value: str
    label: str
    words: str
    modes: list[str]
    players: int


class RuleOptionJson(TypedDict):
    name: str
    label: str
    default: str
    values: list[RuleValueJson]


class RuleSetJson(TypedDict):
    name: str
    rules: str
    words: str


class RuleOptionsJson(TypedDict):
    options: list[RuleOptionJson]
    sets: list[RuleSetJson]


def form() -> RuleOptionsJson:
    """The options and the rule sets, as JSON for the page."""
    return {
        "options": [
            {"name": name, "label": label, "default": values[0].written, "values": [*map(_to_json, values)]}
            for name, (label, values) in OPTIONS.items()
        ],
        "sets": [{"name": name, "rules": rules, "words": words} for name, rules, words in RULE_SETS],
    }


def _to_json(choice: Value) -> RuleValueJson:
    _, label, words, modes, players = choice
    return {"value": choice.written, "label": label, "words": words, "modes": [*modes], "players": players}
