"""Engine specs: `NAME` or `NAME:key=value,key=value`."""

import math
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from dsai.arguments import expect
from dsai.core import PLAYOUTS, POLICIES, Best, Expectimax, Mcts, Search
from dsai.engines.base import NO_LIMITS, Engine, Limits
from dsai.engines.baselines import Baseline
from dsai.engines.levels import HIGHEST, LEVELS, LOWEST, RATED, CarelessEngine, Level, level_at, level_named
from dsai.engines.outside.python import PythonEngine, load_class
from dsai.engines.searchers import DEFAULT_MS, SearchEngine, Settings
from dsai.engines.weights import Weights, shipped_weights
from dsai.errors import InputError, quoted, unknown_name
from dsai.files import user_path

MAX_SPEC = 4096
_RANGES = {
    "ms": (0.01, 10**9),
    "nodes": (1, 10**15),
    "depth": (1, 250),
    "threads": (1, 64),
    "seed": (0, 2**64 - 1),
    "rating": (LOWEST, HIGHEST),
}
_SEARCH_KEYS = ("ms", "nodes", "threads", "seed", "weights")
# Each searcher's searches by the value of `eval`, the default first.
_SEARCHES: dict[str, dict[str, Callable[[], Search]]] = {
    "expectimax": {"net": Expectimax, "hand": Expectimax},
    "mcts": {"net": Mcts, "hand": Mcts} | {name: partial(Mcts, name) for name in PLAYOUTS},
    "best": {"net": Best},
}
_KEYS = {
    **dict.fromkeys(POLICIES, ("seed",)),
    "expectimax": (*_SEARCH_KEYS, "eval", "depth"),
    "mcts": (*_SEARCH_KEYS, "eval"),
    **dict.fromkeys(("best", *(level.name for level in LEVELS)), _SEARCH_KEYS),
    "level": ("rating", "seed"),
}


def create_engine(spec: str) -> Engine:
    """Make the engine that a spec names, such as `best:ms=10`. Raises InputError."""
    return engine_from_spec(spec, None)


def engine_of(source: object) -> Engine:
    """An engine from a spec, an `Engine`, or a user's class or object with `choose`. Raises InputError."""
    if isinstance(source, Engine):
        return source
    return create_engine(source) if isinstance(source, str) else PythonEngine(source)


def kind_of(spec: str) -> str:
    return spec.partition(":")[0].strip().lower()


def runs_code(spec: str) -> bool:
    """Whether the spec runs a program or a class that is not dsai's own."""
    return kind_of(spec) in ("exec", "py")


def engine_from_spec(spec: str, directory: Path | None) -> Engine:
    """Like `create_engine`, where the spec's relative paths start at `directory`."""
    expect(spec, str, "an engine's spec, such as 'best:ms=10'")
    if len(spec) > MAX_SPEC:
        raise InputError(f"an engine spec has at most {MAX_SPEC} characters")
    name, rest = kind_of(spec), spec.partition(":")[2]
    if name == "py":
        return PythonEngine(load_class(rest, directory))
    if name == "exec":
        from dsai.engines.outside.program import OutsideEngine  # processes and threads are slow to import

        return OutsideEngine(rest, directory=directory)
    if name not in _KEYS and re.search(r"[/\\]|\.(py|exe|sh)\b", spec):
        advice = "for a program of your own, write exec:COMMAND, and for a class py:FILE.py:CLASS"
        raise InputError(f"unknown engine {quoted(spec)}: {advice}")
    if name not in _KEYS:
        raise unknown_name("engine", name, [*_KEYS, "exec", "py"])
    options = _read_options(name, rest)
    for key, reason in _unused(name, options).items():
        raise InputError(f"{key} would have no effect in {quoted(spec)}, as {reason}: leave it out")
    if "weights" in options:
        options["weights"] = Weights((directory or Path()) / user_path(options["weights"]))
    if name in POLICIES:
        return Baseline(name, options.get("seed"))
    if level := _level(name, options):
        options.pop("rating", None)
        if not options.keys() & {"ms", "nodes"}:
            options["nodes"] = level.nodes
        search = _SEARCHES["best"]["net"] if level.nodes > 1 else Search
        return CarelessEngine(search, _settings(options, level.evaluator), level.careless)
    searches = _SEARCHES[name]
    evaluator = options.pop("eval", "net").lower()
    if evaluator not in searches:
        raise unknown_name(f"{name} eval", evaluator, searches)
    return SearchEngine(searches[evaluator], _settings(options, evaluator))


def without_unused(spec: str) -> str:
    """For a spec from a stored game or folder: earlier releases took settings that had no effect."""
    if (name := kind_of(spec)) not in _KEYS:
        return spec
    options = _read_options(name, spec.partition(":")[2])
    unused = _unused(name, options)
    kept = [
        item for item in spec.partition(":")[2].split(",") if kind_of(item.replace("=", ":")) not in unused
    ]
    return f"{name}:{','.join(kept)}" if unused else spec


def limits_used(spec: str, asked: Limits) -> Limits:
    """What an engine keeps to in a decision. Of a user's engine we know only what it is asked."""
    if spec in (Baseline.__name__, CarelessEngine.__name__, SearchEngine.__name__):
        return NO_LIMITS  # it was entered as an object, whose name does not tell
    if (name := kind_of(spec)) not in _KEYS:
        return asked
    options = _read_options(name, spec.partition(":")[2])
    if not _searches(name, level := _level(name, options)):
        return NO_LIMITS
    ms, nodes, depth = options.get("ms"), options.get("nodes"), options.get("depth")
    if not (ms or nodes):
        ms, nodes = (None, level.nodes) if level else (asked.ms, asked.nodes)
    return Limits(ms if ms or nodes or depth or asked.clock_ms else DEFAULT_MS, nodes, depth)


def _level(name: str, options: dict[str, Any]) -> Level | None:
    if name != "level":
        return level_named(name)
    if "rating" not in options:
        raise InputError(f"say how strong, as in level3 or {RATED}{LEVELS[2].rating}")
    return level_at(options["rating"])


def _searches(name: str, level: Level | None) -> bool:
    return level.nodes > 1 if level else name in _SEARCHES


def _unused(name: str, options: dict[str, Any]) -> dict[str, str]:
    """The settings that would change nothing, each with the reason."""
    level, reasons = _level(name, options), {}
    if not _searches(name, level):
        reasons = dict.fromkeys(("ms", "nodes", "threads"), f"{name} always looks one move ahead")
        if not (name == "random" or (level and level.careless)):
            reasons["seed"] = f"{name} leaves nothing to chance"
    if (level.evaluator if level else options.get("eval", "net").lower()) in ("hand", "playout", "random"):
        reasons["weights"] = "that engine does not use the net"
    return {key: reason for key, reason in reasons.items() if key in options}


def _read_options(name: str, text: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for item in filter(str.strip, text.split(",")):
        key, _, value = (part.strip() for part in item.partition("="))
        key = key.lower()
        if key not in _KEYS[name]:
            raise unknown_name(f"{name} option", key, _KEYS[name])
        if not value:
            raise InputError(f"the {name} option {key} needs a value, as in {key}=…")
        if key in options:
            raise InputError(f"the {name} option {key} is given twice")
        options[key] = _number(key, value) if key in _RANGES else value
    return options


def _number(key: str, text: str) -> float:
    low, high = _RANGES[key]
    number: float = math.nan
    if re.fullmatch(r"[0-9]{1,20}", text):
        number = int(text)
    elif key == "ms" and re.fullmatch(r"[0-9]*\.[0-9]+", text):
        number = float(text)
    if not low <= number <= high:
        kind = "a number" if key == "ms" else "a whole number"
        raise InputError(f"{key} must be {kind} from {low:,} to {high:,}, not {quoted(text)}")
    return number


def _settings(options: dict[str, Any], evaluator: str) -> Settings:
    weights = options.pop("weights", None)
    if evaluator in ("net", "policy"):
        return Settings(**options, weights=weights or shipped_weights())
    return Settings(**options)
