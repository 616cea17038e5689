"""All that a client holds, kept in step with its settings and its plugins."""

import contextlib
import functools
import os
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextvars import ContextVar

import httpx

from websearch._call.copies import Copies
from websearch._call.running import RunningCalls
from websearch._client.closing import Closer
from websearch._context.pacing import Turns
from websearch._context.snapshot import Resources, Snapshot
from websearch._errors import WebError
from websearch._network.network import Network
from websearch._plugins.registry import Registry
from websearch._selection.rules import Selection, select
from websearch._settings.schema import Stored
from websearch._settings.store import Store
from websearch._values import Kind, Request

_all: "weakref.WeakSet[ClientState]" = weakref.WeakSet()
# The choices of `select` blocks, newest first. One variable serves all clients, as context
# variables are never freed.
TEMPORARY: ContextVar[tuple[tuple["ClientState", Kind, str], ...]] = ContextVar(
    "websearch_selections", default=()
)


class ClientState:
    """Each new snapshot ends the calls that it forbids, and closes what it no longer has."""

    def __init__(
        self,
        store: Store,
        registry: Registry,
        env: Mapping[str, str],
        transport: httpx.AsyncBaseTransport | None,
    ) -> None:
        self.store = store
        self.resources = Resources(Network(env, transport, store.check_last_save), store.state_dir)
        self.latest: Snapshot | None = None
        self._registry = registry
        self._env = env
        self._start_in_this_process()
        _all.add(self)

    def _start_in_this_process(self) -> None:
        """After a fork, the parent's locks may be held and its calls are not ours."""
        self.lock = threading.RLock()
        self.copies = Copies()
        self.resources.turns_of = functools.cache(Turns)
        self.running = RunningCalls(self.current)
        self.closer = Closer(self.running)
        self.latest = None

    def current(self) -> Snapshot:
        latest = self.latest
        if not latest or latest.stored is not self.store.current() or latest.variables_changed():
            with self.lock:
                return self._renew()
        return latest

    def select(
        self, snapshot: Snapshot, kind: Kind, provider: str | None, request: Request | None = None
    ) -> Selection:
        self.store.check_last_save()
        mine = [id_ for owner, of, id_ in TEMPORARY.get() if (owner, of) == (self, kind)]
        return select(snapshot, kind, provider, mine, request)

    def current_or_unvalidated(self) -> Snapshot:
        """Works even if the settings have a mistake, so that commands can mend it."""
        with contextlib.suppress(WebError):
            return self.current()
        with self.lock:
            return self._of(self.store.unchecked())

    @contextlib.contextmanager
    def changing_plugins(self) -> Iterator[Registry]:
        with self.lock:
            yield self._registry
            self._renew()

    def _renew(self) -> Snapshot:
        former, latest = self.latest, self._of(self.store.current())
        self.running.review(latest)
        self.latest = latest
        if former is not None:
            self.closer.close_later({*former.catalog.imported()} - {*latest.catalog.imported()})
        return latest

    def _of(self, stored: Stored) -> Snapshot:
        catalog = self._registry.catalog(stored.config.blocked_plugins)
        return Snapshot(stored, catalog, self._env, self.resources)


def _after_fork() -> None:
    for state in _all:
        state._start_in_this_process()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
