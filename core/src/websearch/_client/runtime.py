"""The state behind a client: settings, plugins, connections and the calls that are running."""

import contextlib
import hashlib
import os
import threading
import time
import weakref
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from typing import Any

import httpx

from websearch._call.paging import PageMemory
from websearch._call.selection import Rule, Selection, Wishes, select, selection_variable
from websearch._call.supervision import Supervised
from websearch._client.view import View
from websearch._errors import WebError
from websearch._http.network import Network
from websearch._plugins.binding import Binding, bind
from websearch._plugins.declarations import Component
from websearch._plugins.registry import PluginSources, Registry
from websearch._plugins.tally import Tally
from websearch._settings.schema import Stored, normal_id
from websearch._settings.store import ConfigSource, Store
from websearch._values import Kind

_WATCH_SECONDS = 0.2
_runtimes: "weakref.WeakSet[Runtime]" = weakref.WeakSet()
# Newest first. One variable serves all clients, as context variables are never freed.
_temporary: ContextVar[tuple[tuple["Runtime", Kind, str], ...]] = ContextVar(
    "websearch_selections", default=()
)


class Runtime:
    def __init__(
        self,
        config: ConfigSource,
        plugins: PluginSources,
        env: Mapping[str, str] | None,
        transport: httpx.AsyncBaseTransport | None,
        overrides: Mapping[str, Any] | None,
    ) -> None:
        self.env = os.environ if env is None else env
        self.store = Store(config, overrides, self.env)
        self.network = Network(self.env, transport)
        self._registry = Registry(plugins)
        self._tallies: dict[tuple[str, str], Tally] = {}
        self._view: View | None = None
        self._watched_at = 0.0
        self._start_in_this_process()
        _runtimes.add(self)

    def _start_in_this_process(self) -> None:
        """After a fork, the parent's locks may be held and its calls are not ours."""
        self.lock = threading.RLock()
        self.pages = PageMemory()
        self._running: dict[Supervised[Any], tuple[Component, Rule]] = {}

    def view(self) -> View:
        stored, view = self.store.current(), self._view
        if view is not None and view.stored is stored:
            return view
        with self.lock:
            return self._rebuild()

    def view_despite_mistakes(self) -> View:
        """The tables as written, unchecked, for the commands that can mend them."""
        stored = self.store.unchecked()
        with self.lock:
            catalog = self._registry.catalog(stored.config.blocked_plugins)
        return View(stored, catalog, self.env, self._bind)

    @property
    def last_view(self) -> View:
        return self._view or self.view()

    @contextlib.contextmanager
    def changing_plugins(self) -> Iterator[Registry]:
        with self.lock:
            yield self._registry
            self._rebuild()

    def _rebuild(self) -> View:
        stored = self.store.current()
        catalog = self._registry.catalog(stored.config.blocked_plugins)
        self._view = View(stored, catalog, self.env, self._bind)
        self.end_forbidden_calls()
        return self._view

    def _bind(self, component: Component, stored: Stored) -> Binding:
        return bind(component, stored, self.env, self.network, self.store.state_dir, self._tally)

    def _tally(self, provider: str, key: str | None) -> Tally:
        owner = hashlib.sha256(f"{provider}\0{key}".encode()).hexdigest()[:12]
        folder = self.store.state_dir
        path = folder / "tallies" / f"{provider}.json" if folder else None
        return self._tallies.setdefault((provider, owner), Tally(path, owner))

    def select(self, view: View, kind: Kind, provider: str | None = None) -> Selection:
        providers = view.catalog.providers[kind]
        wishes = Wishes(
            kind=kind,
            routing=view.config.routing(kind),
            call=None if provider is None else normal_id(str(provider)),
            temporary=[id_ for owner, of, id_ in _temporary.get() if owner is self and of == kind],
            loaded=view.catalog.selected[kind],
            environment=normal_id(self.env.get(selection_variable(kind), "")) or None,
            defaults=[id_ for id_, component in providers.items() if component.default],
        )
        return select(wishes, list(providers), lambda id_: view.standing(kind, id_))

    @contextlib.contextmanager
    def selecting(self, choices: Mapping[Kind, str]) -> Iterator[None]:
        added = tuple((self, kind, provider) for kind, provider in choices.items())
        token = _temporary.set(added + _temporary.get())
        try:
            yield
        finally:
            _temporary.reset(token)

    @contextlib.contextmanager
    def tracking(self, call: Supervised[Any], component: Component, rule: Rule) -> Iterator[None]:
        self._running[call] = component, rule
        try:
            # Another thread may have changed things since `check_may_run`.
            if reason := self._why_forbidden(component, rule):
                call.abort(reason)
            yield
        finally:
            self._running.pop(call, None)

    def check_may_run(self, component: Component, rule: Rule) -> None:
        if reason := self._why_forbidden(component, rule):
            raise WebError("WEB_ABORTED", f"The call to {component.id} was ended: {reason}.")

    def _why_forbidden(self, component: Component, rule: Rule) -> str | None:
        view, kind = self.last_view, component.kind
        assert kind is not None
        routing = view.config.routing(kind)
        if self.network.suspended:
            return "the settings could not be saved"
        if component not in view.catalog.components:
            return "its plugin was unloaded"
        if component.id in routing.disabled:
            return "it was disabled"
        follows_order = rule not in ("call", "temporary", "loaded")
        if not routing.enabled or (routing.order == () and follows_order):
            return f"web {kind} was turned off"
        return None

    def end_forbidden_calls(self) -> None:
        for call, (component, rule) in self._running.copy().items():
            if reason := self._why_forbidden(component, rule):
                call.abort(reason)

    def end_all_calls(self, reason: str) -> None:
        for call in self._running.copy():
            call.abort(reason)

    def watch(self) -> None:
        """While calls run, notice what another process saved."""
        if time.monotonic() - self._watched_at >= _WATCH_SECONDS:
            self._watched_at = time.monotonic()
            with contextlib.suppress(WebError):  # a half-typed file fails the next call, not these
                self.view()

    @property
    def loaded_middleware(self) -> list[Component]:
        return self._view.catalog.middleware if self._view else []


def _after_fork() -> None:
    for runtime in _runtimes:
        runtime._start_in_this_process()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
