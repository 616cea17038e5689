"""All that a client does without the network. The async and the blocking client share it."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from websearch._client import changes as checks
from websearch._client.runtime import Runtime
from websearch._client.statuses import ProviderStatus, statuses
from websearch._client.view import View
from websearch._errors import WebError
from websearch._plugins.binding import KeyStatus, find_key
from websearch._settings.fields import Setting
from websearch._settings.schema import CORE_TABLES, VARIABLE_NAME, Config, normal_id
from websearch._settings.tables import shown, suggestion
from websearch._values import Kind, Strategy


class Controls:
    """Every method is quick, local and safe from any thread."""

    _runtime: Runtime

    def providers(self) -> tuple[ProviderStatus, ...]:
        """Search providers, then fetch providers (each in the saved order), then broken plugins."""
        return statuses(self._runtime)

    @contextlib.contextmanager
    def select(self, *, search: str | None = None, fetch: str | None = None) -> Iterator[None]:
        """Use these providers within the block, in the current task or thread only."""
        wanted: dict[Kind, str | None] = {"search": search, "fetch": fetch}
        choices = {kind: self._loaded(kind, id_) for kind, id_ in wanted.items() if id_ is not None}
        with self._runtime.selecting(choices):
            yield

    def load(self, plugin: object, *, select: bool = False, name: str | None = None) -> str:
        """Add a module or object with hooks, or an installed plugin by name. Returns its name.

        With `select`, its providers serve the whole client until it is unloaded. A plugin that
        fails is listed as broken; with `select` that is an error too.
        """
        with self._runtime.changing_plugins() as registry:
            name = registry.add(plugin, name)
            if select:
                registry.select(name)
        view = self._runtime.view()
        loaded = view.catalog.plugins.get(name)
        if loaded is None:
            raise WebError("WEB_DISABLED", f"{name} is in blocked_plugins. Remove it there first.")
        if select and loaded.problem is not None:
            raise WebError("WEB_PROVIDER_CONFIGURED_UNAVAILABLE", view.why_broken(loaded))
        return name

    def unload(self, plugin: object) -> None:
        """Remove a plugin, end its running calls, and restore the selection from before it."""
        with self._runtime.changing_plugins() as registry:
            registry.remove(plugin)

    def refresh(self) -> None:
        """Notice plugins that were installed or uninstalled. It does not undo `unload`."""
        with self._runtime.changing_plugins() as registry:
            registry.rediscover()

    @property
    def config_path(self) -> Path | None:
        """Where config.toml is or would be, even if it is damaged. None for settings in memory."""
        return self._runtime.store.path

    def config(self) -> Config:
        """The core's settings as they are now."""
        return self._runtime.store.current().config

    def settings(self) -> dict[str, tuple[Setting, ...]]:
        """Every setting with its value, by table: `limits`, `providers.ID` and so on."""
        view = self._runtime.view()
        names = [*CORE_TABLES, *(each.table for each in view.catalog.components), ""]
        return {name: checks.known_table(view, name).describe(view.env) for name in names}

    def save(self, changes: Mapping[str, Any], *, revision: str | None = None) -> str:
        """Save settings by dotted name, all or none. None restores a default.

        Returns the new revision. A stale `revision` is refused with WEB_CONFIG_CONFLICT.
        """
        return self._save(lambda: changes, revision)

    def use(
        self,
        *ids: str,
        kind: Kind = "search",
        strategy: Strategy | None = None,
        reset: bool = False,
    ) -> str:
        """Put providers in front of the saved order, enabled. `reset` forgets the order first."""
        chosen = [self._loaded(kind, id_) for id_ in ids]
        return self._save(
            lambda: checks.using(self.config().routing(kind), kind, chosen, strategy, reset=reset)
        )

    def disable(self, provider: str, *, kind: Kind = "search") -> str:
        """Stop a provider from serving, and end its running calls. `use` undoes it."""
        provider = normal_id(provider)
        if provider not in (self.config().routing(kind).order or ()):
            self._loaded(kind, provider)
        return self._save(
            lambda: {f"{kind}.disabled": [*self.config().routing(kind).disabled, provider]}
        )

    def keys(self) -> tuple[KeyStatus, ...]:
        """For each provider that takes a key: whether it has one, and from where."""
        view = self._runtime.view()
        keyed = {each.id: each for each in view.catalog.components if each.key_variables}
        return tuple(find_key(keyed[id_], view.stored, view.env)[0] for id_ in sorted(keyed))

    def set_key(self, provider: str, key: str, *, revision: str | None = None) -> str:
        """Store a key in credentials.toml, by provider id or by the name of its variable."""
        variable, key = self._key_variable(provider), checks.pasted_key(key)
        return self._saving(lambda: self._runtime.store.save_key(variable, key, revision))

    def remove_key(self, provider: str, *, revision: str | None = None) -> str:
        """Remove a key from credentials.toml. One in config.toml or the environment stays."""
        variable = self._key_variable(provider)
        return self._saving(lambda: self._runtime.store.save_key(variable, None, revision))

    def _loaded(self, kind: Kind, provider: str) -> str:
        provider = normal_id(provider)
        standing = self._runtime.view().standing(kind, provider)
        if standing.status in ("not-loaded", "broken"):
            raise WebError(standing.code, standing.reason, provider=provider)
        return provider

    def _key_variable(self, name: str) -> str:
        variables = {status.provider: status.variable for status in self.keys()}
        if normal_id(name) in variables:
            return variables[normal_id(name)]
        if VARIABLE_NAME.fullmatch(name) and "_" in name:
            return name
        # The name is left out when it is long enough to be a key typed in the wrong place.
        subject = shown(name) if len(name) < 20 else "That"
        hint = suggestion(name, variables) if variables else "None that is loaded takes one."
        raise WebError("WEB_INVALID_REQUEST", f"{subject} is no provider that takes a key. {hint}")

    def _save(self, changes: Callable[[], Mapping[str, Any]], revision: str | None = None) -> str:
        view = self._view_for_saving()
        return self._saving(
            lambda: self._runtime.store.save_config(
                lambda: checks.edits_for(view, changes()),
                lambda stored: checks.check_saved(view, changes(), stored),
                revision,
            )
        )

    def _view_for_saving(self) -> View:
        try:
            return self._runtime.view()
        except WebError:
            # A save may be what mends the bad value. The result is checked before it is written.
            return self._runtime.view_despite_mistakes()

    def _saving(self, save: Callable[[], str]) -> str:
        runtime = self._runtime
        try:
            with runtime.lock:
                revision = save()
        except WebError as error:
            if error.code == "WEB_CONFIG_SAVE_FAILED":
                runtime.network.suspended = True
                runtime.end_all_calls("the settings could not be saved")
            raise
        runtime.network.suspended = False
        runtime.view()
        return revision
