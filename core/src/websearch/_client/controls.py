"""All that a client does without the network. The async and the blocking client share it."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

from websearch._call.checking import invalid
from websearch._call.job import ALLOWED
from websearch._client import changes as checks
from websearch._client.state import TEMPORARY, ClientState
from websearch._client.warnings import settings_warnings
from websearch._context.keys import KeyStatus, find_key
from websearch._errors import ErrorCode, WebError
from websearch._plugins.declarations import PROVIDER_ROLES
from websearch._protocols import Command
from websearch._queues import CALLER, REFUSING
from websearch._selection.availability import unavailable_error, why_broken
from websearch._selection.rules import Selection, with_coverage
from websearch._selection.statuses import ProviderStatus, ranker_statuses, statuses
from websearch._settings.fields import Setting
from websearch._settings.schema import VARIABLE_NAME, Config, normal_id
from websearch._settings.tables import shown, suggestion
from websearch._values import Kind, Strategy

T = TypeVar("T")


class Controls:
    """Every method is quick, local and safe from any thread."""

    _state: ClientState

    def providers(self) -> tuple[ProviderStatus, ...]:
        """The status of each search provider, fetch provider and broken plugin, in that order."""
        return statuses(self._state.current(), self.selection)

    def rankers(self) -> tuple[ProviderStatus, ...]:
        """The rankers that plugins offer for `focus.ranker`."""
        return tuple(ranker_statuses(self._state.current()))

    def selection(self, kind: Kind = "search", *, provider: str | None = None) -> Selection:
        """The providers that a call would go to now. Raises if there are none."""
        snapshot = self._state.current()
        selection = self._state.select(snapshot, kind, provider)
        return with_coverage(snapshot, selection) if kind == "search" else selection

    def warnings(self) -> tuple[str, ...]:
        """Warnings about settings that have no effect. Every result carries them too."""
        return settings_warnings(self._state.current())

    @contextlib.contextmanager
    def select(self, *, search: str | None = None, fetch: str | None = None) -> Iterator[None]:
        """Use these providers within the block, in the current task or thread only."""
        wanted: dict[Kind, str | None] = {"search": search, "fetch": fetch}
        chosen = {kind: self._loaded(kind, id_) for kind, id_ in wanted.items() if id_ is not None}
        added = tuple((self._state, kind, id_) for kind, id_ in chosen.items())
        with _setting(TEMPORARY, added + TEMPORARY.get()):
            yield

    def on_behalf_of(self, caller: str | None) -> AbstractContextManager[None]:
        """Tell middleware, as `Call.caller`, for whom the block's calls are made."""
        return _setting(CALLER, caller)

    def refusing_when_busy(self) -> AbstractContextManager[None]:
        """Calls in the block raise `WEB_SERVER_BUSY` instead of waiting in a long queue."""
        return _setting(REFUSING, True)

    def restricted_to(self, providers: Iterable[str]) -> AbstractContextManager[None]:
        """Calls in the block use only these providers, even for rendering or failover."""
        return _setting(ALLOWED, frozenset(providers))

    def plugins(self) -> tuple[str, ...]:
        """The names of this client's plugins."""
        return tuple(self._state.current_or_unvalidated().catalog.plugins)

    def commands(
        self, name: str | None = None, *, warn: Callable[[str], object] = lambda _: None
    ) -> Iterator[Command]:
        """Plugins' commands, even if the settings have a mistake. Failures are passed to `warn`.

        With a `name`, only the plugins that may have that command are imported.
        """
        snapshot = self._state.current_or_unvalidated()
        for plugin in snapshot.catalog.plugins.values():
            names = [id_ for group, id_ in plugin.declared if group == "commands"]
            if plugin.declared and not (name in names if name else names):
                continue
            try:
                if hooks := plugin.load().hooks:
                    yield from (each for offered in hooks.websearch_commands() for each in offered)
                elif names:
                    warn(why_broken(snapshot, plugin))
            except Exception as error:
                warn(f"The commands of {plugin.name} are left out: {snapshot.safe(error)}")

    def load(self, plugin: object, *, select: bool = False, name: str | None = None) -> str:
        """Add a module or object with hooks, or an installed plugin by name. Returns its name.

        With `select`, its providers serve until it is unloaded, and a broken plugin raises.
        """
        with self._state.changing_plugins() as registry:
            name = registry.add(plugin, name)
            if select:
                registry.select(name)
        snapshot = self._state.current()
        loaded = snapshot.catalog.plugins.get(name)
        if loaded is None:
            raise WebError(
                ErrorCode.DISABLED, f"{name} is in blocked_plugins.", remedy="Remove it there."
            )
        if select and loaded.load().problem:
            raise WebError(ErrorCode.PROVIDER_CONFIGURED_UNAVAILABLE, why_broken(snapshot, loaded))
        return name

    def unload(self, plugin: object) -> None:
        """Remove a plugin, end its running calls, and restore the earlier selection."""
        with self._state.changing_plugins() as registry:
            registry.remove(plugin)

    def refresh(self) -> None:
        """Notice plugins that were installed or uninstalled. It does not undo `unload`."""
        with self._state.changing_plugins() as registry:
            registry.rediscover()

    @property
    def config_path(self) -> Path | None:
        """The path of config.toml, or None for settings in memory."""
        return self._state.store.path

    def config(self) -> Config:
        """The core's current settings."""
        return self._state.store.current().config

    def settings(self) -> dict[str, tuple[Setting, ...]]:
        """Every setting with its value, by table: `limits`, `providers.ID` and so on."""
        snapshot = self._state.current()
        names = [*checks.table_names(snapshot), ""]
        return {name: checks.known_table(snapshot, name).describe(snapshot.env) for name in names}

    def save(self, changes: Mapping[str, Any], *, revision: str | None = None) -> str:
        """Save settings by dotted name, all or none. The value None restores a default.

        Raises `WEB_CONFIG_CONFLICT` if the settings have changed since `revision`.
        """
        return self._save(lambda: changes, revision)

    def use(
        self,
        *ids: str,
        kind: Kind = "search",
        strategy: Strategy | None = None,
        reset: bool = False,
    ) -> str:
        """Enable providers and save them at the front of the order. `reset` clears it first."""
        chosen = [self._loaded(kind, id_) for id_ in ids]
        return self._save(
            lambda: checks.using(self.config().routing(kind), kind, chosen, strategy, reset=reset)
        )

    def disable(self, provider: str, *, kind: Kind = "search") -> str:
        """Save a provider as disabled, and end its running calls. `use` undoes it."""
        provider = normal_id(provider)
        if provider not in (self.config().routing(kind).order or ()):
            self._loaded(kind, provider)
        return self._save(
            lambda: {f"{kind}.disabled": [*self.config().routing(kind).disabled, provider]}
        )

    def resume(self, provider: str) -> bool:
        """End a provider's cooldowns, and return whether it had any."""
        snapshot, provider = self._state.current(), normal_id(provider)
        own = snapshot.resources.cooldowns
        ended = [bool(own.pop(key, None)) for key in own.copy() if key[0] == provider]
        for each in snapshot.catalog.middleware:
            ended.append(bool(each.resume and each.resume(snapshot.context(each), provider)))
        return any(ended)

    def keys(self) -> tuple[KeyStatus, ...]:
        """The status of the key of each provider that takes one."""
        snapshot = self._state.current()
        keyed = {
            each.id: each
            for each in snapshot.catalog.components(*PROVIDER_ROLES, "middleware")
            if each.api_key_env
        }
        return tuple(
            find_key(keyed[id_], snapshot.stored, snapshot.env)[0] for id_ in sorted(keyed)
        )

    def set_key(self, provider: str, key: str, *, revision: str | None = None) -> str:
        """Store a key in credentials.toml. `provider` is an id or a variable's name."""
        variable, key = self.key_variable(provider), checks.pasted_key(key, provider)
        return self._saving(lambda: self._state.store.save_key(variable, key, revision))

    def remove_key(self, provider: str, *, revision: str | None = None) -> str:
        """Remove a key from credentials.toml. A key in config.toml or the environment stays."""
        variable = self.key_variable(provider)
        return self._saving(lambda: self._state.store.save_key(variable, None, revision))

    def _loaded(self, kind: Kind, provider: str) -> str:
        provider = normal_id(provider)
        found = unavailable_error(self._state.current(), kind, provider)
        if found and found.status in ("not-loaded", "broken"):
            raise WebError(found.code, found.message, provider=provider)
        return provider

    def key_variable(self, name: str) -> str:
        """The name under which `set_key` stores the key of a provider."""
        variables = {status.provider: status.variable for status in self.keys()}
        if normal_id(name) in variables:
            return variables[normal_id(name)]
        if VARIABLE_NAME.fullmatch(name) and "_" in name:
            return name
        # The name is left out when it is long enough to be a key typed in the wrong place.
        subject = shown(name) if len(name) < 20 else "That"
        hint = suggestion(name, variables) if variables else "None that is loaded takes one."
        raise invalid(f"{subject} is no provider that takes a key.", hint)

    def _save(self, changes: Callable[[], Mapping[str, Any]], revision: str | None = None) -> str:
        # A save may be what mends a bad value. The result is checked before it is written.
        snapshot = self._state.current_or_unvalidated()
        return self._saving(
            lambda: self._state.store.save_config(
                lambda: checks.edits_for(snapshot, changes()),
                lambda stored: checks.check_saved(snapshot, changes(), stored),
                revision,
            )
        )

    def _saving(self, save: Callable[[], str]) -> str:
        try:
            with self._state.lock:
                revision = save()
        except WebError as error:
            if error.code == ErrorCode.CONFIG_SAVE_FAILED:
                self._state.running.end_all("The settings could not be saved.")
            raise
        self._state.current()
        return revision


@contextlib.contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
