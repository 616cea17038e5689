"""The list that `websearch providers` and the settings page show."""

import contextlib
from collections.abc import Iterator
from typing import Any

import attrs
from attrs import frozen

from websearch._call.selection import Rule, Selection, Status
from websearch._client.runtime import Runtime
from websearch._client.view import View
from websearch._errors import WebError
from websearch._plugins.contracts import Metadata
from websearch._plugins.declarations import FILTERS
from websearch._secrets import hide
from websearch._text import one_line
from websearch._values import KINDS, Kind


@frozen(kw_only=True)
class ProviderStatus:
    """One provider of one kind, a saved id that is not loaded, or a broken plugin (`kind` None).

    `in_use` is true only if the next call would go to it, and `selected_by` names the rule.
    An available provider has a `reason` only while a middleware has something to say about it.
    """

    id: str
    kind: Kind | None
    plugin: str | None
    metadata: Metadata
    status: Status
    reason: str | None = None
    in_use: bool = False
    selected_by: Rule | None = None
    filters: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def statuses(runtime: Runtime) -> tuple[ProviderStatus, ...]:
    view = runtime.view()
    notices = _notices(view)
    rows = [row for kind in KINDS for row in _rows(runtime, view, kind, notices)]
    shown = {row.plugin for row in rows}
    rows += [
        ProviderStatus(
            id=plugin.name,
            kind=None,
            plugin=plugin.name,
            metadata=Metadata(label=plugin.name),
            status="broken",
            reason=view.why_broken(plugin),
        )
        for plugin in view.catalog.broken
        if plugin.name not in shown
    ]
    return tuple(rows)


def _rows(
    runtime: Runtime, view: View, kind: Kind, notices: dict[str, str]
) -> Iterator[ProviderStatus]:
    selection = Selection((), "only")
    with contextlib.suppress(WebError):
        runtime.network.check_open()
        selection = runtime.select(view, kind)
    loaded, secrets = view.catalog.providers[kind], view.secrets()
    for provider in dict.fromkeys([*(view.config.routing(kind).order or ()), *loaded]):
        standing, component = view.standing(kind, provider), loaded.get(provider)
        broken = None if component else view.catalog.broken_owner(provider)
        row = ProviderStatus(
            id=provider,
            kind=kind,
            plugin=broken.name if broken else None,
            metadata=Metadata(label=provider),
            status=standing.status,
            reason=standing.reason or notices.get(provider),
            in_use=provider in selection.providers,
            selected_by=selection.rule if provider in selection.providers else None,
        )
        if component is not None:
            metadata: dict[str, Any] = {
                name: text and hide(text, secrets)
                for name, text in attrs.asdict(component.metadata).items()
            }
            row = attrs.evolve(
                row,
                plugin=component.plugin,
                metadata=Metadata(**metadata),
                filters=tuple(name for name in FILTERS if name in component.filters),
                warnings=component.warnings + view.catalog.plugins[component.plugin].warnings,
            )
        yield row


def _notices(view: View) -> dict[str, str]:
    notices: dict[str, str] = {}
    accounts = {}
    for component in view.catalog.components:
        with contextlib.suppress(Exception):  # its own row says what is wrong
            accounts[component.id] = view.binding(component).account
    for middleware in view.catalog.middleware:
        # A middleware in trouble says so on each call; the list must still be shown.
        with contextlib.suppress(Exception):
            said = middleware.target.notices(view.binding(middleware).context, accounts)
            notices |= {id_: one_line(hide(text, view.secrets())) for id_, text in said.items()}
    return notices
