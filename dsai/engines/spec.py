"""Engine specs."""

from dsai.engines.base import Engine
from dsai.engines.baselines import Baseline
from dsai.errors import unknown_name

NAMES = ("random", "greedy", "book")


def create_engine(spec: str) -> Engine:
    """Make the engine that a spec names. Raises InputError."""
    name, _, rest = spec.strip().partition(":")
    if name == "exec":
        from dsai.engines.outside import OutsideEngine

        return OutsideEngine(rest)
    if name not in NAMES:
        raise unknown_name("engine", name, NAMES)
    return Baseline(name)
