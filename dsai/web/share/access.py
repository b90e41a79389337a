"""What the holder of a key may see and do."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from secrets import compare_digest

from dsai.session.session import Session
from dsai.web.api import ForbiddenError
from dsai.web.host import Host
from dsai.web.routes import Client, GameJson, SharedJson
from dsai.web.share.keys import WATCHER, Invitation, Keys, Ticket

# A guest is refused any route that is not named here.
_TO_LOOK = {"levels", "rules", "games", "games/ID", "games/ID/record", "games/ID/live"}
_TO_PLAY = {f"games/ID/{act}" for act in "move turning finish undo resign pause decline next hint".split()}  # noqa: SIM905
_TO_STUDY = {"board/open", "board/move", "board/hint", "board/review", "coach/why"}


@dataclass
class Sharing:
    """All that a shared server has."""

    host: Host
    keys: Keys
    addresses: list[str]  # at which other devices may reach it
    present: dict[str, Counter[int]] = field(default_factory=dict)  # by game, the pages in view on each seat

    def holder(self, key: str) -> "Owner | Guest | None":
        if compare_digest(key.encode(errors="replace"), self.keys.host.encode()):
            return Owner(self, key)
        return Guest(self, key, ticket) if (ticket := self.keys.ticket(key)) else None

    def away(self, name: str, session: Session) -> list[int]:
        return [seat for seat in session.people if not self.present.get(name, Counter())[seat]]


@dataclass
class Holder(Client):
    sharing: Sharing
    key: str
    may_see_deals = False

    def seat(self, name: str) -> int | None:
        """None in a game that is not shared."""
        raise NotImplementedError

    def seats(self, name: str) -> Collection[int] | None:
        return None if (seat := self.seat(name)) is None else {seat} - {WATCHER}

    def may_be_helped(self, name: str) -> bool:
        return not (invitation := self.sharing.keys.to(name)) or invitation.hints

    def admit(self, method: str, pattern: str, name: str) -> None:
        if pattern == "games/ID/hint" and not self.may_be_helped(name):
            raise ForbiddenError("the host has not allowed hints in this game")

    def moves_on(self, name: str, following: str, order: list[int]) -> None:
        self.sharing.keys.carry_on(name, following, order)

    def view(self, name: str, session: Session) -> GameJson:
        if session.game.deal is None:  # real cards have a table of their own
            return super().view(name, session)
        invitation = self.sharing.keys.invite(name, session.game.rules.players, session.people)
        shared: SharedJson = {
            "host": isinstance(self, Owner),
            "hints": invitation.hints,
            "away": self.sharing.away(name, session),
            "watchers": self.sharing.present.get(name, Counter())[WATCHER],
        }
        return {**super().view(name, session), "shared": shared}


class Owner(Holder):
    """The host: every game and route is theirs, but at a shared table they have one seat like anyone."""

    def seat(self, name: str) -> int | None:
        invitation = self.sharing.keys.to(name)
        return invitation.seat_in(name, invitation.host) if invitation else None

    def admit(self, method: str, pattern: str, name: str) -> None:
        if name and pattern != "games/ID/delete" and not self.sharing.keys.to(name):
            self.invitation(name)
        super().admit(method, pattern, name)

    def invitation(self, name: str) -> Invitation | None:
        with self.sharing.host.open(name) as session:
            self.view(name, session)
        return self.sharing.keys.to(name)


@dataclass
class Guest(Holder):
    ticket: Ticket

    def seat(self, name: str) -> int:
        return self.ticket.invitation.seat_in(name, self.ticket.seat)

    def games(self) -> list[str]:
        return [*self.ticket.invitation.games][::-1]

    def moves_on(self, name: str, following: str, order: list[int]) -> None:
        super().moves_on(name, following, order)
        self.admit("GET", "games/ID", following)  # it may have links of its own already

    def admit(self, method: str, pattern: str, name: str) -> None:
        if name and name not in self.games():
            raise ForbiddenError("this link is for another game")
        is_dealt = pattern == "games/ID/next" and name != self.games()[0]  # so asking changes nothing
        if pattern in _TO_PLAY and self.ticket.seat == WATCHER and not is_dealt:
            raise ForbiddenError("this link is for watching")
        if pattern in _TO_STUDY and not self.ticket.invitation.hints:
            with self.sharing.host.open(self.games()[0]) as session:
                if not session.game.is_over:
                    raise ForbiddenError(
                        "the host has not allowed hints, so analysis waits for the game's end"
                    )
        elif pattern not in (_TO_LOOK if method == "GET" else _TO_PLAY | _TO_STUDY):
            raise ForbiddenError("only the host can do that")
        super().admit(method, pattern, name)
