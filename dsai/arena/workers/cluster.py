"""Playing on a Dask cluster."""

import logging
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any

from dsai.arena.plan.event import Event
from dsai.arena.plan.schedule import Pair
from dsai.arena.play.pairs import PairPlayer, Played
from dsai.arena.play.players import Identity
from dsai.arena.workers.pool import Workers
from dsai.errors import InputError, quoted
from dsai.version import VERSION

WORKER_WAIT_SECONDS = 30
_LOOK_SECONDS = 2  # between two looks at the workers, while games are awaited
_ASK_VERSION = pkgutil.resolve_name, "dsai.version:VERSION"  # a call that needs no dsai to be sent


class Cluster(Workers[Pair, Played]):
    """Each batch makes its own engines, so nothing stays on a worker that the runner would have to clear."""

    batch_seconds = 3

    def __init__(self, event: Event, identities: Sequence[Identity], address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a scheduler needs the dask extra: pip install 'dsai[dask]'") from None
        self._dask: Any = distributed
        self._setup = event, identities
        self._patience = max(WORKER_WAIT_SECONDS, event.timeout or 0)
        self._checked: set[str] = set()  # workers
        self._empty_since: float | None = None
        # One that fails to start would try for long to close itself, and then print a traceback.
        client = type("Client", (self._dask.Client,), {"__del__": lambda self: None})
        try:
            self._client = client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
        except Exception as error:
            raise self._other_dask("the scheduler", f"another ({type(error).__name__})") from None
        try:
            with self._noting_losses():
                self._check_scheduler()
                self._check_workers()
        except BaseException:
            self.close()
            raise

    @property
    def backlog(self) -> int:
        with self._noting_losses():
            return 3 * max(1, sum(self._client.nthreads().values()))

    def submit(self, pairs: Sequence[Pair]) -> Callable[[], Played]:
        with self._noting_losses():
            return partial(self._result, self._client.submit(partial(_play, *self._setup, pairs), pure=False))

    def close(self) -> None:
        self._client.close()

    def _result(self, future: Any) -> Played:
        with self._noting_losses():
            while not future.done():
                try:
                    future.exception(_LOOK_SECONDS)
                except TimeoutError:
                    self._check_workers()
            if future.status == "error":
                self._check_workers()
            played: Played = future.result()
            return played

    def _check_scheduler(self) -> None:
        self._check_dask("the scheduler", self._client.get_versions()["scheduler"])
        try:
            version = self._client.run_on_scheduler(*_ASK_VERSION)
        except ImportError as error:
            version = error
        _check_dsai("the scheduler", version)

    def _check_workers(self) -> None:
        """They may come and go at any time."""
        if workers := set(self._client.nthreads()):
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = monotonic()
            logging.getLogger("dsai").warning(
                f"The Dask scheduler has no workers. Waiting {self._patience:g} s for one."
            )
        elif monotonic() > self._empty_since + self._patience:
            raise InputError("the Dask scheduler has no workers: start one with `dask worker ADDRESS`")
        if new := sorted(workers - self._checked):
            with suppress(OSError):  # one has just left
                for address, packages in self._client.get_versions()["workers"].items():
                    self._check_dask(f"the worker {address}", packages)
                for address, version in self._client.run(
                    *_ASK_VERSION, workers=new, on_error="return"
                ).items():
                    _check_dsai(f"the worker {address}", version)
                self._checked.update(new)

    def _check_dask(self, who: str, versions: dict[str, Any]) -> None:
        if (theirs := versions["packages"]["distributed"]) != self._dask.__version__:
            raise self._other_dask(who, theirs)

    def _other_dask(self, who: str, theirs: str) -> InputError:
        ours = self._dask.__version__
        return InputError(f"this is Dask {ours}, but {who} has {theirs}: install the same version everywhere")

    @contextmanager
    def _noting_losses(self) -> Iterator[None]:
        try:
            yield
        except self._dask.KilledWorker:
            raise InputError("one worker after another died over the same games") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, self._dask.CancelledError):
                raise
            raise InputError("the connection to the Dask scheduler was lost") from None


def _check_dsai(who: str, version: object) -> None:
    if isinstance(version, ImportError) or (isinstance(version, str) and version != VERSION):
        found = f"dsai {version}" if isinstance(version, str) else "no dsai"
        raise InputError(f"{who} has {found}: install dsai {VERSION} there")


def _play(event: Event, identities: Sequence[Identity], pairs: Sequence[Pair]) -> Played:
    with closing(PairPlayer(event, identities)) as player:
        return player.play(pairs)
