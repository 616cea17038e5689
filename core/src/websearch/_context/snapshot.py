"""Making each provider's context from one reading of the settings."""

import contextlib
import functools
import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Any

import httpx
from attrs import define, evolve, field

from websearch._context.context import Context
from websearch._context.conversion import Converters
from websearch._context.keys import access_of
from websearch._context.pacing import Cooldown, Pace, Turns, turns_of
from websearch._context.settings import table_of
from websearch._context.tally import Tally
from websearch._errors import ErrorCode, WebError
from websearch._json import to_json
from websearch._messages import Message, if_changed
from websearch._network.client import ProviderClient
from websearch._network.guard import Guard
from websearch._network.network import Network
from websearch._network.proxies import PROXY_VARIABLES, Proxies
from websearch._plugins.catalog import Catalog
from websearch._plugins.declarations import Component
from websearch._protocols import SharedState
from websearch._secrets import environment_secrets, hide, spellings
from websearch._settings.schema import Stored
from websearch._settings.tables import Table
from websearch._text import one_line
from websearch._version import VERSION

_cooldowns_by_folder: dict[Path, dict[tuple[str, str], Cooldown]] = {}


@define(eq=False, repr=False)
class Resources:
    """What a client's contexts share, and keep when the settings change."""

    network: Network
    state_dir: Path | None
    tallies: dict[str, Tally] = field(factory=dict)
    turns_of: Callable[[str], Turns] = field(factory=lambda: functools.cache(Turns))

    @functools.cached_property
    def cooldowns(self) -> dict[tuple[str, str], Cooldown]:
        """Those that no shared state holds. Clients with one state folder have the same."""
        return _cooldowns_by_folder.setdefault(self.state_dir, {}) if self.state_dir else {}


@define(eq=False, repr=False)
class Snapshot:
    """The stored settings, the plugins, and the contexts made from them.

    A new one is taken when the settings, the plugins or a variable that they use changes.
    """

    stored: Stored
    catalog: Catalog
    env: Mapping[str, str]
    resources: Resources
    _contexts: dict[tuple[Component, str | None], Context[Any]] = field(factory=dict)
    _variables: dict[str, str | None] = field(factory=dict)

    def variables_changed(self) -> bool:
        return any(self.env.get(name) != was for name, was in self._variables.copy().items())

    def context(
        self, component: Component, deadline: float | None = None, proxy: str | None = None
    ) -> Context[Any]:
        """Raises for a mistake in the component's table or key, and for a missing setting."""
        if (context := self._contexts.get((component, proxy))) is None:
            table = table_of(component, self.stored)
            for name in _variables(component, table):
                self._variables.setdefault(name, self.env.get(name))
            context = self._contexts[component, proxy] = self._new_context(component, table, proxy)
        return context if deadline is None else evolve(context, deadline=deadline)

    def proxy_of(self, component: Component) -> str | None:
        return table_of(component, self.stored).values(self.env).get("proxy")

    def secrets(self) -> tuple[str, ...]:
        """Everything that a plugin's own words might hold by mistake."""
        literals = (
            self.stored.table(name, ()).as_written("api_key") for name in self.stored.tables
        )
        keys = (str(key).strip() for key in (*literals, *self.stored.keys.values()))
        saved = (key for key in keys if len(key) >= 8)
        in_use = (each for made in self._contexts.copy().values() for each in made._secrets)
        return spellings([*in_use, *saved, *environment_secrets(self.env)])

    def safe(self, text: object) -> str:
        """A plugin's own words, on one line and without keys."""
        text = text if isinstance(text, str) else str(text)
        return if_changed(text, one_line(hide(text, self.secrets())))

    @contextlib.contextmanager
    def logging_failure(self, component: Component, method: str) -> Iterator[None]:
        """For a plugin's method whose failure must not fail what the user asked for."""
        try:
            yield
        except Exception as error:
            cause = self.safe(f"{type(error).__name__}: {error}")
            logging.getLogger("websearch").warning("%s.%s failed. %s", component.id, method, cause)

    def shared_state(self, deadline: float) -> SharedState | None:
        for each in self.catalog.middleware:
            if each.shared_state:
                return each.shared_state(self.context(each, deadline))
        return None

    def pace(self, provider: str, account: str, deadline: float, *, own: bool = False) -> Pace:
        """A provider's `own` turns are those that its vendor asks of every client."""
        if own:  # by process, so that a forked one does not wait for a turn that its parent holds
            turns = turns_of(f"{provider}:{account}", os.getpid())
        else:
            turns = self.resources.turns_of(provider)
        shared = self.shared_state(deadline)
        return Pace(provider, account, turns, self.resources.cooldowns, shared, deadline)

    def _new_context(self, component: Component, table: Table, proxy: str | None) -> Context[Any]:
        id_, env, values = component.id, self.env, table.values(self.env)
        if mistakes := component.safety_mistakes:
            raise WebError(ErrorCode.PROVIDER_CONFIGURED_UNAVAILABLE, " ".join(mistakes))
        _check_required(id_, table, values)
        access = access_of(component, self.stored, env, table, values)
        if key := access.key:
            values["api_key"] = key
        settings = component.settings_class and table.build(component.settings_class, values)
        variables = {name: env[name] for name in PROXY_VARIABLES if env.get(name)}
        proxies = Proxies(proxy or values.get("proxy"), variables)
        allowed = tuple(map(ip_network, values.get("allow_networks", ())))
        http = ProviderClient(
            self.resources.network,
            id_,
            proxies,
            Guard(id_, allowed) if component.public_addresses_only else None,
            has_key=key is not None,
            allow_insecure_key=values.get("allow_insecure_key", False),
        )
        base_url = getattr(settings, "base_url", None)
        if key and base_url:
            http.check(httpx.URL(base_url))
        hidden = (str(v) for name, v in values.items() if table.fields()[name].setting.secret)
        keyless = {name: v for name, v in values.items() if not name.startswith("api_key")}
        readers = VERSION, self.catalog.ids("converters")
        account = _digest(key, base_url, proxies.setting, proxies.variables)[:12]
        tally = Tally(self.resources.state_dir, id_, key)
        return Context(
            id=id_,
            settings=settings,
            api_key=key,
            http=http,
            tally=self.resources.tallies.setdefault(tally.owner, tally),
            state_dir=self.resources.state_dir,
            fingerprint=_digest(keyless, settings, key is not None, proxies.variables, readers),
            account=account,
            from_environment=tuple(
                s.name for s in table.describe(env) if s.source == "environment"
            ),
            access=access,
            secrets=spellings([key, *hidden]),
            converters=Converters(self.catalog, self.context),
            pace=functools.partial(self.pace, id_, own=True),
        )


def _variables(component: Component, table: Table) -> list[str]:
    """Every variable that a context depends on."""
    names = (
        *(each.setting.env for each in table.fields().values()),
        *component.api_key_env,
        str(table.as_written("api_key_env") or "").strip(),
        *PROXY_VARIABLES,
    )
    return [name for name in names if name and name.isascii()]


def _check_required(provider: str, table: Table, values: Mapping[str, Any]) -> None:
    for name, each in table.fields().items():
        if each.setting.required and name not in values:
            variable = each.setting.env
            message = Message(
                "setting.missing",
                "{id} has no {name}.",
                'Run "websearch config set {table}.{name} VALUE"'
                + (" or set {variable}." if variable else "."),
                id=provider,
                name=name,
                table=table.name,
                variable=variable,
            )
            raise WebError(ErrorCode.PROVIDER_CONFIGURED_UNAVAILABLE, message, provider=provider)


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(to_json(values), sort_keys=True).encode()).hexdigest()[:32]
