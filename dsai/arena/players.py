"""From an entrant to an `Engine`."""

from dsai.arena.event import Entrant, Event
from dsai.engines.base import Engine
from dsai.engines.guest import Guest
from dsai.engines.outside import OutsideEngine
from dsai.engines.spec import engine_at_home

Identity = dict[str, str]


def make_engine(event: Event, entrant: Entrant) -> Engine:
    """Raises InputError if it cannot be made or started."""
    if entrant.is_outside:
        command = entrant.spec.partition(":")[2]
        return OutsideEngine(command, entrant.options, event.timeout, event.restart, event.home)
    if isinstance(entrant.engine, str):
        return engine_at_home(entrant.spec, event.home)
    return Guest(entrant.engine)


def identify(event: Event) -> list[Identity]:
    """Start each engine once, so that one that cannot start stops the event before its first game."""
    identities = []
    for entrant in event.entrants:
        with make_engine(event, entrant) as engine:
            identities.append(engine.identity)
    return identities
