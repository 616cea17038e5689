"""One client's world at one moment: the settings, the plugins, and how each provider stands."""

import contextlib
import difflib
import functools
from collections.abc import Callable, Iterator, Mapping

from websearch._call.failures import as_web_error
from websearch._call.selection import Standing, use_command
from websearch._errors import WebError
from websearch._plugins.binding import Binding, table_of, variables_read
from websearch._plugins.catalog import Catalog
from websearch._plugins.declarations import Component
from websearch._plugins.loading import Plugin
from websearch._secrets import environment_secrets, hide, spellings
from websearch._settings.schema import CORE_TABLES, Stored, TopLevel
from websearch._settings.tables import Table, shown, suggestion
from websearch._text import one_line, shortened
from websearch._values import Kind

_UNAVAILABLE = "WEB_PROVIDER_CONFIGURED_UNAVAILABLE"


class View:
    """Made anew when the settings or the plugins change. Variables are read at each use."""

    def __init__(
        self,
        stored: Stored,
        catalog: Catalog,
        env: Mapping[str, str],
        bind: Callable[[Component, Stored], Binding],
    ) -> None:
        self.stored = stored
        self.config = stored.config
        self.catalog = catalog
        self.env = env
        self._bind = bind
        self._bindings: dict[Component, tuple[dict[str, str | None], Binding]] = {}

    def binding(self, component: Component) -> Binding:
        known = self._bindings.get(component)
        if known is None or any(self.env.get(name) != was for name, was in known[0].items()):
            variables = {n: self.env.get(n) for n in variables_read(component, self.stored)}
            known = self._bindings[component] = variables, self._bind(component, self.stored)
        return known[1]

    def secrets(self, binding: Binding | None = None) -> tuple[str, ...]:
        """Everything that a plugin's own words might hold by mistake."""
        saved = (key.strip() for key in self.stored.keys.values() if len(key) >= 8)
        own = binding.secrets if binding else ()
        return spellings([*own, *saved, *environment_secrets(self.env)])

    def standing(self, kind: Kind, provider: str) -> Standing:
        component = self.catalog.providers[kind].get(provider)
        if component is None:
            return self._absent(kind, provider)
        if provider in self.config.routing(kind).disabled:
            reason = (
                f"{provider} is disabled for {kind}. Run {use_command(kind, provider)} to enable "
                "it, or name another provider there."
            )
            return Standing("disabled", "WEB_DISABLED", reason)
        if plugins := self.catalog.conflicts.get(provider):
            reason = (
                f"The plugins {' and '.join(plugins)} both claim the id {provider}. "
                "Uninstall one, or add it to blocked_plugins in the settings."
            )
            return Standing("conflict", "WEB_DUPLICATE_PROVIDER", reason)
        try:
            lack = self._lack(component)
        except WebError as error:
            return Standing("unavailable", error.code, error.message)
        if lack:
            return Standing("unavailable", _UNAVAILABLE, lack)
        return Standing("available")

    def _lack(self, component: Component) -> str | None:
        binding = None
        try:
            binding = self.binding(component)
            if binding.lacks or not hasattr(component.target, "unavailable_reason"):
                return binding.lacks
            reason = component.target.unavailable_reason(binding.context)
        except WebError as error:
            failure = as_web_error(error, component.id, self.secrets(binding))
        except Exception as error:
            return as_web_error(error, component.id, self.secrets(binding)).message
        else:
            return one_line(hide(str(reason), self.secrets(binding))) if reason else None
        raise failure

    def _absent(self, kind: Kind, provider: str) -> Standing:
        if plugin := self.catalog.broken_owner(provider):
            return Standing("broken", _UNAVAILABLE, self.why_broken(plugin))
        loaded = self.catalog.providers[kind]
        hint = f" {suggestion(provider, loaded)}" if loaded else ""
        reason = (
            f"No {kind} provider named {shown(provider)} is loaded. "
            f"Install its package, or choose another.{hint}"
        )
        return Standing("not-loaded", "WEB_PROVIDER_CONFIGURED_MISSING", reason)

    def why_broken(self, plugin: Plugin) -> str:
        cause = shortened(hide(plugin.problem or "", self.secrets()), 500).rstrip(".")
        return (
            f"The plugin {plugin.name} failed to load: {cause}. "
            "Reinstall or uninstall it; after an editable install, restart this program."
        )

    def table(self, name: str, stored: Stored | None = None) -> Table | None:
        """The table of that name, if the core or a loaded plugin reads it."""
        stored = stored or self.stored
        if name == "" or name in CORE_TABLES:
            return stored.table(name, [CORE_TABLES.get(name, TopLevel)])
        owner = self.catalog.owner_of(name)
        return table_of(owner, stored) if owner else None

    @functools.cached_property
    def warnings(self) -> tuple[str, ...]:
        """Settings that have no effect, though the user surely expects one."""
        return (*self._unread_tables(), *self._warnings_of_middleware())

    def _warnings_of_middleware(self) -> Iterator[str]:
        loaded = sorted({component.id for component in self.catalog.components if component.kind})
        for middleware in self.catalog.middleware:
            with contextlib.suppress(Exception):  # a mistake in its table fails the call itself
                said = middleware.target.warnings(self.binding(middleware).context, loaded)
                yield from (one_line(hide(text, self.secrets())) for text in said)

    def _unread_tables(self) -> Iterator[str]:
        loaded = [component.id for component in self.catalog.components if component.kind]
        for name, table in self.stored.tables.items():
            if not table or name in ("", *CORE_TABLES) or self.catalog.owner_of(name):
                continue
            where = f"[{shown(name)}] in {self.stored.origin}"
            if not name.startswith("providers."):
                keys = shortened(", ".join(map(shown, table)), 200)
                yield f"{where} has no effect ({keys}): the plugin that reads it is not loaded."
            elif close := difflib.get_close_matches(name.partition(".")[2], loaded, cutoff=0.8):
                yield f"{where} matches no loaded provider. Did you mean {close[0]}?"
