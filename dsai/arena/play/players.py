"""From an entrant to an `Engine`, and what tells that engine from other builds of it."""

from dataclasses import dataclass, fields

from dsai.arena.plan.event import Entrant, Event
from dsai.core import POLICIES
from dsai.engines.base import Engine
from dsai.engines.outside.builds import Program, own_build
from dsai.engines.outside.client import Log
from dsai.engines.outside.process import split_command
from dsai.engines.outside.program import OutsideEngine
from dsai.engines.outside.python import PythonEngine, load_class
from dsai.engines.spec import engine_from_spec, kind_of, without_unused


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What an engine says of itself, and checksums of its files. It must be the same on every worker."""

    version: str | None = None
    weights: str | None = None
    program: str | None = None
    module: str | None = None


def identity_of(engine: Engine) -> Identity:
    return Identity(**{each.name: engine.identity.get(each.name) for each in fields(Identity)})


def make_engine(event: Event, entrant: Entrant, log: Log | None = None) -> Engine:
    """Raises InputError if it cannot be made or started."""
    rest = entrant.spec.partition(":")[2]
    if entrant.is_outside:
        return OutsideEngine(rest, entrant.options, event.timeout, event.restart, event.directory, log)
    if not isinstance(entrant.engine, str):
        return PythonEngine(entrant.engine, entrant.options)
    if kind_of(entrant.spec) == "py":
        return PythonEngine(load_class(rest, event.directory), entrant.options)
    return engine_from_spec(
        without_unused(entrant.spec) if event.is_resumed else entrant.spec, event.directory
    )


def identify(event: Event) -> list[Identity]:
    """Start each engine once, so that one that cannot start stops the event before its first game."""
    identities = []
    for entrant in event.entrants:
        with make_engine(event, entrant) as engine:
            identities.append(identity_of(engine))
    return identities


def checksum_parts(event: Event, entrant: Entrant) -> dict[str, str]:
    """What an engine is made of, as far as that can be seen. Unlike an identity, play may change it."""
    if entrant.is_built_in:
        return {} if kind_of(entrant.spec) in POLICIES else {"build": own_build()}
    if entrant.is_outside:
        words = split_command(entrant.spec.partition(":")[2], event.directory)
        return Program(words, event.directory).named_files()
    with make_engine(event, entrant) as engine:
        assert isinstance(engine, PythonEngine)
        return engine.parts
