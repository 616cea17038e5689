"""The list that `websearch providers` and the settings page show."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any, get_args

import attrs
from attrs import frozen

from websearch._context.keys import find_key
from websearch._context.settings import table_of
from websearch._context.snapshot import Snapshot
from websearch._errors import WebError
from websearch._messages import Message
from websearch._plugins.declarations import Component
from websearch._plugins.restart import restart_warnings
from websearch._protocols import Metadata
from websearch._selection.availability import (
    Status,
    not_ready,
    unavailable_error,
    why_broken,
)
from websearch._selection.claims import claimed_sites
from websearch._selection.rules import Selection
from websearch._values import KINDS, Filter, Kind, Rule


@frozen(kw_only=True)
class ProviderStatus:
    """A row of `client.providers()`. `kind` is None for a ranker or a broken plugin."""

    id: str
    kind: Kind | None
    plugin: str | None
    metadata: Metadata
    status: Status
    reason: str | None = None  # why it is unavailable or held back
    in_use: bool = False  # the next call would go to it
    selected_by: Rule | None = None
    filters: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()  # the settings that it lacks, such as `api_key`
    claims: tuple[str, ...] = ()  # the sites for which it is asked first
    renders: bool = False  # it can be `fetch.renderer`
    free_without_key: bool = False  # it bills only with a key, and now uses none


def statuses(snapshot: Snapshot, select: Callable[[Kind], Selection]) -> tuple[ProviderStatus, ...]:
    notices = _notices(snapshot)
    rows = [row for kind in KINDS for row in _rows(snapshot, kind, select, notices)]
    shown = {row.plugin for row in rows}
    rows += [
        ProviderStatus(
            id=name,
            kind=None,
            plugin=name,
            metadata=Metadata(label=name),
            status="broken",
            reason=why_broken(snapshot, plugin),
            warnings=restart_warnings(plugin),
        )
        for name, plugin in snapshot.catalog.plugins.items()
        if plugin.load().problem and name not in shown
    ]
    return tuple(rows)


def ranker_statuses(snapshot: Snapshot) -> Iterator[ProviderStatus]:
    for ranker in snapshot.catalog.components("rankers"):
        found = not_ready(snapshot, ranker)
        row = ProviderStatus(
            id=ranker.id,
            kind=None,
            plugin=ranker.plugin,
            metadata=ranker.metadata,
            status=found.status if found else "available",
            reason=found.message if found else None,
            in_use=not found and ranker.id == snapshot.stored.config.focus.ranker,
        )
        yield _described(snapshot, row, ranker)


def _rows(
    snapshot: Snapshot, kind: Kind, select: Callable[[Kind], Selection], notices: dict[str, str]
) -> Iterator[ProviderStatus]:
    chosen: dict[str, Rule] = {}
    with contextlib.suppress(WebError):
        selection = select(kind)
        chosen = dict.fromkeys(selection.providers, selection.rule)
    claims = claimed_sites(snapshot, kind, next(iter(chosen), None))
    catalog, order = snapshot.catalog, snapshot.stored.config.routing(kind).order or ()
    for provider in dict.fromkeys([*order, *(each.id for each in catalog.components(kind))]):
        found, component = unavailable_error(snapshot, kind, provider), catalog.find(kind, provider)
        broken = None if component else catalog.broken_owner(kind, provider)
        row = ProviderStatus(
            id=provider,
            kind=kind,
            plugin=broken.name if broken else None,
            metadata=Metadata(label=provider),
            status=found.status if found else "available",
            reason=found.message if found else notices.get(provider),
            in_use=provider in chosen,
            selected_by=chosen.get(provider),
            claims=claims.get(provider, ()),
            warnings=restart_warnings(broken) if broken else (),
        )
        yield _described(snapshot, row, component) if component else row


def _described(snapshot: Snapshot, row: ProviderStatus, component: Component) -> ProviderStatus:
    plugin = snapshot.catalog.plugins[component.plugin]
    metadata: dict[str, Any] = {
        name: text and snapshot.safe(text)
        for name, text in attrs.asdict(component.metadata).items()
    }
    return attrs.evolve(
        row,
        plugin=component.plugin,
        metadata=Metadata(**metadata),
        filters=tuple(name for name in get_args(Filter) if name in component.filters),
        warnings=(*component.mistakes.values(), *plugin.load().warnings, *restart_warnings(plugin)),
        missing=() if row.status == "available" else _missing(snapshot, component, row.reason),
        renders=component.can_render,
        free_without_key=_is_free_without_key(snapshot, component),
    )


def _is_free_without_key(snapshot: Snapshot, component: Component) -> bool:
    if component.metadata.billing in ("request", "tokens"):
        with contextlib.suppress(Exception):  # its row says what is wrong
            access = snapshot.context(component)._access
            return bool(access.variable) and not (access.key or access.needs_key)
    return False


def _missing(snapshot: Snapshot, component: Component, reason: str | None) -> tuple[str, ...]:
    settings = table_of(component, snapshot.stored).describe(snapshot.env)
    names = [each.name for each in settings if each.required and each.source == "default"]
    lacks_key = isinstance(reason, Message) and reason.includes("key.missing")
    if component.api_key_env:
        key, _ = find_key(component, snapshot.stored, snapshot.env)
        lacks_key = lacks_key or not (key.source or key.optional)
    return (*names, "api_key") if lacks_key and "api_key" not in names else tuple(names)


def _notices(snapshot: Snapshot) -> dict[str, str]:
    accounts = {}
    for component in snapshot.catalog.components(*KINDS):
        with contextlib.suppress(Exception):  # its own row says what is wrong
            accounts[component.id] = snapshot.context(component).account
    notices: dict[str, str] = {
        each.provider: each.describe(is_shared=False)
        for each in snapshot.resources.cooldowns.copy().values()
        if each.until > time.time() and accounts.get(each.provider) == each.account
    }
    for middleware in snapshot.catalog.middleware:
        if middleware.notices:
            with snapshot.logging_failure(middleware, "notices"):
                said = middleware.notices(snapshot.context(middleware), accounts)
                notices |= {id_: snapshot.safe(text) for id_, text in said.items()}
    return notices
