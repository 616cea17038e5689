"""Whether a provider may serve. Selection, running calls and the status list all ask here."""

import contextlib
from typing import Literal

from websearch._context.failures import as_web_error
from websearch._context.snapshot import Snapshot
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._plugins.declarations import Component
from websearch._plugins.loading import Plugin
from websearch._settings.tables import shown, suggestion
from websearch._text import shortened
from websearch._values import Kind

Status = Literal["available", "unavailable", "disabled", "conflict", "broken", "not-loaded"]
_UNAVAILABLE = ErrorCode.PROVIDER_CONFIGURED_UNAVAILABLE


class UnavailableError(WebError):
    """What a call to a provider would raise, and the word for that in the status list."""

    def __init__(self, status: Status, code: str, message: str, provider: str) -> None:
        super().__init__(code, message, provider=provider)
        self.status: Status = status


def use_command(kind: Kind, provider: str) -> str:
    flag = "--fetch " if kind == "fetch" else ""
    return Message("command.use", '"websearch use {flag}{id}"', flag=flag, id=provider)


def check_switched_on(snapshot: Snapshot, kind: Kind, *, named: bool) -> None:
    """A provider that the caller `named` serves even when the saved order is empty."""
    routing = snapshot.stored.config.routing(kind)
    if not routing.enabled:
        said = "kind.off", "Web {kind} is off.", 'Run "websearch config set {kind}.enabled true".'
    elif routing.order == () and not named:
        cause = "Web {kind} is off, as its saved order is empty."
        said = "kind.no-order", cause, "Choose a provider with {command}."
    else:
        return
    raise WebError(ErrorCode.DISABLED, Message(*said, kind=kind, command=use_command(kind, "ID")))


def unavailable_error(snapshot: Snapshot, kind: Kind, provider: str) -> UnavailableError | None:
    """None if the provider can serve."""
    component = snapshot.catalog.find(kind, provider)
    if component is None:
        return _absent(snapshot, kind, provider)
    if provider in snapshot.stored.config.routing(kind).disabled:
        reason = Message(
            "provider.disabled",
            "{id} is disabled for {kind}.",
            "Run {command} to enable it, or name another provider there.",
            id=provider,
            kind=kind,
            command=use_command(kind, provider),
        )
        return UnavailableError("disabled", ErrorCode.DISABLED, reason, provider)
    if len(plugins := snapshot.catalog.owners(provider)) > 1:
        reason = Message(
            "provider.conflict",
            "The plugins {plugins} both claim the id {id}.",
            "Uninstall one, or add it to blocked_plugins in the settings.",
            plugins=" and ".join(plugins),
            id=provider,
        )
        return UnavailableError("conflict", ErrorCode.DUPLICATE_PROVIDER, reason, provider)
    return not_ready(snapshot, component)


def not_ready(snapshot: Snapshot, component: Component) -> UnavailableError | None:
    """The error for a bad or missing setting or key, or from its `unavailable_reason`."""
    try:
        context = snapshot.context(component)
        if context._access.needs_key:
            context.require_key()
        if not (said := component.unavailable_reason and component.unavailable_reason(context)):
            return None
        code, reason = str(_UNAVAILABLE), snapshot.safe(said)
    except Exception as error:
        failure = as_web_error(error, component.id, snapshot.secrets())
        is_own = isinstance(error, WebError) and error.code != ErrorCode.PROVIDER_CREDENTIAL_MISSING
        code, reason = failure.code if is_own else _UNAVAILABLE, failure.message
    return UnavailableError("unavailable", code, reason, component.id)


def auto_selectable(snapshot: Snapshot, kind: Kind) -> list[str]:
    """Those that may serve without being chosen: not one collection, nor a vendor's free tier."""
    return [
        each.id
        for each in snapshot.catalog.components(kind)
        if not each.metadata.collection and not _falls_back_on_free_tier(snapshot, each)
    ]


def _falls_back_on_free_tier(snapshot: Snapshot, component: Component) -> bool:
    """It has no key, and the user has not said to do without one."""
    if component.keyless_tier:
        with contextlib.suppress(WebError):  # a mistake in its settings makes it unavailable
            access = snapshot.context(component)._access
            return access.key is None and access.tier in ("auto", None)
    return False


def check_still_allowed(snapshot: Snapshot, kind: Kind, running: Component, *, named: bool) -> None:
    """Raises if a call that has begun must end. A changed key or setting lets it finish."""
    check_switched_on(snapshot, kind, named=named)
    plugin = snapshot.catalog.plugins.get(running.plugin)
    if plugin is None or running not in plugin.working():
        raise WebError(ErrorCode.ABORTED, Message("plugin.unloaded", "Its plugin was unloaded."))
    if (found := unavailable_error(snapshot, kind, running.id)) and found.status == "disabled":
        raise found


def why_broken(snapshot: Snapshot, plugin: Plugin) -> Message:
    return Message(
        "plugin.broken",
        "The plugin {name} failed to load: {cause}.",
        "Reinstall or uninstall it.",
        name=plugin.name,
        cause=shortened(snapshot.safe(plugin.load().problem), 500).rstrip("."),
    )


def _absent(snapshot: Snapshot, kind: Kind, provider: str) -> UnavailableError:
    catalog = snapshot.catalog
    if plugin := catalog.broken_owner(kind, provider):
        return UnavailableError("broken", _UNAVAILABLE, why_broken(snapshot, plugin), provider)
    if kind == "search" and catalog.offering("fetch", provider):
        id_, remedy = "only-fetches", "It only fetches pages: add --fetch to choose or disable it."
    elif kind == "fetch" and catalog.offering("search", provider):
        id_, remedy = (
            "only-searches",
            "It only searches: leave out --fetch to choose or disable it.",
        )
    else:
        id_, remedy = "absent", "Install its package, or choose another. {hint}"
    hint = suggestion(provider, ids) if (ids := catalog.ids(kind)) else ""
    cause = "No {kind} provider named {id} is loaded."
    reason = Message(f"provider.{id_}", cause, remedy, kind=kind, id=shown(provider), hint=hint)
    return UnavailableError("not-loaded", ErrorCode.PROVIDER_CONFIGURED_MISSING, reason, provider)
