"""Finding a provider's key, and deciding between the key and the vendor's keyless tier."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import frozen

from websearch._context.settings import table_of
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message, with_remedy
from websearch._plugins.declarations import Component
from websearch._settings.schema import Stored, checked_key
from websearch._settings.tables import Table

KeySource = Literal["config", "credentials", "environment"]


@frozen(kw_only=True)
class KeyStatus:
    """Where a provider's key comes from. `source` is None if it has no key.

    `fallback` and `fallback_variable` describe the key that takes over if this one is removed.
    """

    provider: str
    variable: str
    source: KeySource | None
    optional: bool = False
    fallback: KeySource | None = None
    fallback_variable: str | None = None


def find_key(
    component: Component, stored: Stored, env: Mapping[str, str]
) -> tuple[KeyStatus, str | None]:
    """Works on a table with mistakes too, so that a key can be managed meanwhile."""
    table = table_of(component, stored)
    described = {each.name: each for each in table.describe(env)}
    chosen = described["api_key_env"].value
    variables = (chosen,) if chosen else component.api_key_env
    places: list[tuple[KeySource | None, str, object]] = [
        ("config", variables[0], table.as_written("api_key")),
        *(("credentials", name, stored.keys.get(name)) for name in variables),
        *(("environment", name, env.get(name)) for name in variables),
    ]
    filled = [place for place in places if str(place[2] or "").strip()]
    (source, variable, key), (fallback, other, _), *_ = filled + [(None, variables[0], None)] * 2
    optional = component.api_key_optional or component.keyless_tier
    status = KeyStatus(
        provider=component.id,
        variable=variable,
        source=source,
        optional=optional,
        fallback=fallback,
        fallback_variable=fallback and other,
    )
    return status, None if key is None else str(key)


@frozen(eq=False, repr=False)
class Access:
    """How a provider reaches its vendor. `tier` is None if the vendor has no keyless one.

    `tier_setting` is the dotted name of the setting that chooses the tier, if there is one.
    `key_name` is the variable or the setting that the key was read from.
    """

    provider: str
    variable: str | None = None
    key: str | None = None
    needs_key: bool = False
    tier: Literal["auto", "keyed", "keyless"] | None = None
    tier_setting: str | None = None
    key_name: str | None = None

    def no_key(self) -> WebError:
        remedy = 'Run "websearch keys set {id}"' + (" or set {variable}." if self.variable else ".")
        values = {"id": self.provider, "variable": self.variable}
        message = Message("key.missing", "{id} has no key.", remedy, **values)
        if self.tier_setting:
            advice = 'To do without one, run "websearch config set {name} keyless".'
            message = with_remedy(
                message, Message("key.do-without", advice, name=self.tier_setting)
            )
        return WebError(ErrorCode.PROVIDER_CREDENTIAL_MISSING, message, provider=self.provider)

    def tier_warnings(self) -> list[str]:
        """Someone who meant to use a key must learn that it is missing."""
        if self.key or self.tier != "auto" or not self.tier_setting:
            return []
        cause = "{id} has no key, so its free keyless tier served."
        remedy = 'Run "websearch keys set {id}", or set {name} to keyless to drop this note.'
        return [Message("key.tier-served", cause, remedy, id=self.provider, name=self.tier_setting)]

    def keyless_remedy(self) -> Message | None:
        """What to do when the keyless tier refuses."""
        if self.key or not self.tier:
            return None
        if self.tier == "keyless":
            advice = "Keyless use is capped. Try later, or use a key and set {name} to keyed."
            return Message("key.switch-tier", advice, name=self.tier_setting)
        advice = 'Keyless use is capped. Try later, or use a key: run "websearch keys set {id}".'
        return Message("key.get-one", advice, id=self.provider)


def access_of(
    component: Component,
    stored: Stored,
    env: Mapping[str, str],
    table: Table,
    values: Mapping[str, Any],
) -> Access:
    if not component.api_key_env:
        return Access(component.id)
    status, key = find_key(component, stored, env)
    tier: Any = "auto" if component.keyless_tier else None
    tier_setting = None
    for name, each in table.fields().items():
        if tier and {"keyed", "keyless"} <= set(each.setting.choices):
            tier, tier_setting = values.get(name, each.setting.default), f"{table.name}.{name}"
    try:
        key = checked_key(key) if key and tier != "keyless" else None
    except ValueError as problem:
        place = {
            "config": f"{stored.origin}: {component.table}.api_key",
            "credentials": f"credentials.toml: {status.variable}",
        }.get(status.source or "", f"The variable {status.variable}")
        raise WebError(
            ErrorCode.INVALID_CONFIG,
            Message("key.unusable", "{place} {problem}", place=place, problem=problem),
        ) from None
    needs_key = tier == "keyed" or not status.optional
    key_name = f"{component.table}.api_key" if status.source == "config" else status.variable
    return Access(component.id, status.variable, key, needs_key, tier, tier_setting, key_name)
