"""Joining a provider or middleware with the user's settings, its key and an HTTP client."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Any, Literal

import httpx
from attrs import field, frozen

from websearch._errors import WebError
from websearch._http.client import Policy, ProviderClient
from websearch._http.guard import Guard
from websearch._http.network import Network
from websearch._http.proxies import DIRECT, PROXY_VARIABLES, Proxies, parse_proxy
from websearch._json import to_json
from websearch._plugins.context import Context, no_key_message
from websearch._plugins.declarations import Component
from websearch._plugins.tally import Tally
from websearch._secrets import spellings
from websearch._settings.fields import setting
from websearch._settings.schema import VARIABLE_NAME, Stored, checked_key
from websearch._settings.tables import Table

KeySource = Literal["config", "credentials", "environment"]


def _proxy(text: str | None) -> str | None:
    if text is None or text.strip().lower() == DIRECT:
        return text and DIRECT
    parse_proxy(text)
    return text.strip() if "://" in text else f"http://{text.strip()}"


def _variable(name: str | None) -> str | None:
    if name is not None and not VARIABLE_NAME.fullmatch(name := name.strip()):
        raise ValueError('must name a variable, such as "MY_KEY". The key itself goes in api_key')
    return name


def _networks(ranges: Iterable[str]) -> tuple[str, ...]:
    try:
        return tuple(str(ip_network(each.strip(), strict=False)) for each in ranges)
    except ValueError:
        raise ValueError('must be a list of address ranges, such as ["10.0.0.0/8"]') from None


@frozen(kw_only=True)
class _ProxySettings:
    proxy: str | None = setting(
        None,
        description='An http, https or socks5 proxy, or "direct" to ignore the proxy variables.',
        converter=_proxy,
    )


@frozen(kw_only=True)
class _KeySettings:
    api_key: str | None = setting(None, description="The key itself.", secret=True)
    api_key_env: str | None = setting(
        None, description="Another variable name for the key.", converter=_variable
    )
    allow_insecure_key: bool = setting(
        False, description="Send the key over plain HTTP to another machine."
    )


@frozen(kw_only=True)
class _GuardSettings:
    allow_networks: tuple[str, ...] = setting(
        (), description="Non-public address ranges that may be reached.", converter=_networks
    )


def table_of(component: Component, stored: Stored) -> Table:
    """The component's own settings, then those that the core handles for it."""
    classes = [
        component.settings_class,
        _GuardSettings if component.guarded else None,
        _KeySettings if component.key_variables else None,
        _ProxySettings if component.kind else None,
    ]
    return stored.table(component.table, filter(None, classes))


@frozen(kw_only=True)
class KeyStatus:
    """Whether a provider has a key, and from where. `source` is None when it has none."""

    provider: str
    variable: str
    source: KeySource | None
    optional: bool = False


def find_key(
    component: Component, stored: Stored, env: Mapping[str, str]
) -> tuple[KeyStatus, str | None]:
    """Works on a table with mistakes too, so that a key can be managed meanwhile."""
    table = table_of(component, stored)
    described = {each.name: each for each in table.describe(env)}
    chosen = described["api_key_env"].value
    variables = (chosen,) if chosen else component.key_variables
    places: list[tuple[KeySource, str, object]] = [
        ("config", variables[0], table.as_written("api_key")),
        *(("credentials", name, stored.keys.get(name)) for name in variables),
        *(("environment", name, env.get(name)) for name in variables),
    ]
    source, variable, key = next(
        (place for place in places if str(place[2] or "").strip()), (None, variables[0], None)
    )
    optional = component.key_optional
    status = KeyStatus(provider=component.id, variable=variable, source=source, optional=optional)
    return status, None if key is None else str(key)


@frozen(kw_only=True)
class Binding:
    """`context` is None while a required setting is missing, and `lacks` then says which."""

    component: Component
    context: Context[Any] | None
    lacks: str | None
    fingerprint: str = ""
    account: str = ""
    secrets: tuple[str, ...] = field(default=(), repr=False)


def variables_read(component: Component, stored: Stored) -> tuple[str, ...]:
    """Every variable that `bind` depends on."""
    table = table_of(component, stored)
    names = (
        *(field.setting.env for field in table.fields().values()),
        *component.key_variables,
        str(table.as_written("api_key_env") or "").strip(),
        *PROXY_VARIABLES,
    )
    return tuple(name for name in names if name and name.isascii())


def bind(
    component: Component,
    stored: Stored,
    env: Mapping[str, str],
    network: Network,
    state_dir: Path | None,
    tally_for: Callable[[str, str | None], Tally],
) -> Binding:
    """Raises WEB_INVALID_CONFIG for a mistake in the component's table or key."""
    table = table_of(component, stored)
    values = table.values(env)
    if missing := _missing_setting(table, values):
        return Binding(component=component, context=None, lacks=f"{component.id} {missing}")
    variable, key = _usable_key(component, stored, env)
    if key and "api_key" in table.fields():
        values["api_key"] = key
    own = component.settings_class
    settings = table.build(own, values) if own else None
    policy = _policy(component, table, values, key, env)
    base_url = getattr(settings, "base_url", None)
    if key and base_url:
        policy.check(httpx.URL(base_url))
    context = Context(
        id=component.id,
        settings=settings,
        api_key=key,
        http=ProviderClient(network, policy),
        tally=tally_for(component.id, key),
        state_dir=state_dir,
        key_variable=variable,
        secrets=policy.secrets,
    )
    lacks_key = variable and not key and not component.key_optional
    answer_depends_on = [
        {name: value for name, value in values.items() if not name.startswith("api_key")},
        to_json(settings),
        key is not None,
        policy.proxies.variables,
    ]
    return Binding(
        component=component,
        context=context,
        lacks=no_key_message(component.id, variable) if lacks_key else None,
        fingerprint=_digest(answer_depends_on),
        account=_digest([key, base_url, policy.proxies.setting, policy.proxies.variables])[:12],
        secrets=policy.secrets,
    )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(to_json(value), sort_keys=True).encode()).hexdigest()[:32]


def _missing_setting(table: Table, values: Mapping[str, Any]) -> str | None:
    for name, each in table.fields().items():
        if each.setting.required and name not in values:
            alternative = f" or set {each.setting.env}" if each.setting.env else ""
            command = f"websearch config set {table.name}.{name} VALUE"
            return f'has no {name}. Run "{command}"{alternative}.'
    return None


def _usable_key(
    component: Component, stored: Stored, env: Mapping[str, str]
) -> tuple[str | None, str | None]:
    if not component.key_variables:
        return None, None
    status, key = find_key(component, stored, env)
    try:
        return status.variable, key and checked_key(key)
    except ValueError as problem:
        place = {
            "config": f"{stored.origin}: {component.table}.api_key",
            "credentials": f"credentials.toml: {status.variable}",
        }.get(status.source or "", f"The variable {status.variable}")
        message = f"{place} {problem}."
    raise WebError("WEB_INVALID_CONFIG", message)


def _policy(
    component: Component,
    table: Table,
    values: Mapping[str, Any],
    key: str | None,
    env: Mapping[str, str],
) -> Policy:
    allowed = tuple(map(ip_network, values.get("allow_networks", ())))
    hidden = (str(values[n]) for n, f in table.fields().items() if f.setting.secret and n in values)
    return Policy(
        provider=component.id,
        proxies=Proxies(values.get("proxy"), {n: env[n] for n in PROXY_VARIABLES if env.get(n)}),
        guard=Guard(component.id, allowed) if component.guarded else None,
        has_key=key is not None,
        allow_insecure_key=values.get("allow_insecure_key", False),
        secrets=spellings([key, *hidden]),
    )
