"""Checking changes to the settings, and turning them into edits of the file."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from websearch._context.settings import table_of
from websearch._context.snapshot import Snapshot
from websearch._errors import ErrorCode, WebError
from websearch._json import to_json
from websearch._messages import Message
from websearch._plugins.declarations import PROVIDER_ROLES
from websearch._secrets import HIDDEN
from websearch._settings.documents import Edits
from websearch._settings.schema import (
    CORE_TABLES,
    Routing,
    Stored,
    TopLevel,
    checked_key,
    normal_id,
)
from websearch._settings.tables import Table, shown, suggestion
from websearch._values import Kind, Strategy


def split_name(name: str) -> tuple[str, list[str]]:
    """`providers.acme.region` is the key `region` of the table `providers.acme`."""
    parts = [part.strip() for part in name.split(".")]
    depth = 2 if normal_id(parts[0]) == "providers" else min(len(parts) - 1, 1)
    return normal_id(".".join(parts[:depth])), parts[depth:]


def known_table(snapshot: Snapshot, name: str, stored: Stored | None = None) -> Table:
    """The table of that name, which the core or a plugin must read."""
    stored = stored or snapshot.stored
    if name == "" or name in CORE_TABLES:
        return stored.table(name, [CORE_TABLES.get(name, TopLevel)])
    if owner := snapshot.catalog.owner_of(name):
        return table_of(owner, stored)
    hint = suggestion(name, table_names(snapshot))
    raise WebError(
        ErrorCode.INVALID_CONFIG, f"No loaded plugin reads [{shown(name)}].", remedy=hint
    )


def table_names(snapshot: Snapshot) -> list[str]:
    components = snapshot.catalog.components(*PROVIDER_ROLES, "middleware")
    return [
        *CORE_TABLES,
        *dict.fromkeys(each.table for each in sorted(components, key=lambda each: each.plugin)),
    ]


def edits_for(snapshot: Snapshot, changes: Mapping[str, Any]) -> Edits:
    edits: dict[tuple[str, ...], Any] = {}
    for name, value in changes.items():
        table_name, keys = split_name(name)
        prefix = tuple(filter(None, table_name.split(".")))
        if value is None and _is_written(snapshot, table_name, keys):
            edits[(*prefix, *keys)] = None  # also for a key that no loaded plugin knows
            continue
        table = known_table(snapshot, table_name)
        field = table.find(keys[0] if keys else "")
        if len(keys) > (2 if field.setting.type == "table" else 1):
            raise table.error(".".join(keys), Message("setting.unknown", "is not a setting."))
        if isinstance(value, str) and HIDDEN in value:
            said = f"holds {HIDDEN}.", "Type the whole value again."
            raise table.error(keys[0], Message("value.hidden", *said))
        if value is None or value == "":
            value = None if value is None else field.empty
        elif len(keys) == 2:
            value = next(iter(table.convert(field, {keys[1]: value}).values()))
        elif field.setting.name == "api_key":
            value = pasted_key(value, prefix[-1])
        else:
            value = table.convert(field, value)
        written = next(iter(table.keys_for(field.setting.name)), field.setting.name)
        edits[(*prefix, written, *keys[1:])] = to_json(value)
    return edits


def _is_written(snapshot: Snapshot, table: str, keys: Sequence[str]) -> bool:
    return bool(keys) and snapshot.stored.table(table, ()).as_written(keys[0]) is not None


def check_saved(snapshot: Snapshot, changes: Mapping[str, Any], stored: Stored) -> None:
    """Run the validators of each table that was given a value, before anything is written."""
    for name in {split_name(name)[0] for name, value in changes.items() if value is not None}:
        table = known_table(snapshot, name, stored)
        values = table.values(snapshot.env)
        if all(n in values for n, field in table.fields().items() if field.setting.required):
            table.build(table.classes[0], values)
    if (renderer := stored.config.fetch.renderer) != snapshot.stored.config.fetch.renderer:
        reader = snapshot.catalog.find("fetch", renderer) if renderer else None
        if reader and not reader.can_render:
            said = "cannot be {id}, which runs no JavaScript.", "Choose a reader that does."
            problem = Message("value.renderer", *said, id=renderer)
            raise known_table(snapshot, "fetch", stored).error("renderer", problem)


def pasted_key(text: object, owner: str) -> str:
    try:
        return checked_key(_unwrapped(str(text)))
    except ValueError as problem:
        message = Message("key.invalid", "The key for {id} {problem}", id=owner, problem=problem)
        raise WebError(ErrorCode.INVALID_CONFIG, message) from None


def _unwrapped(text: str) -> str:
    """Without the `export NAME=` and the quotes that come with a line from a .env file."""
    key = re.sub(r"^\s*(export\s+)?[A-Z][A-Z0-9]*_[A-Z0-9_]+\s*=\s*(?=[^\s=])", "", text).strip()
    return key[1:-1] if key[:1] + key[-1:] in ('""', "''", "“”", "‘’", "``") else key


def using(
    routing: Routing, kind: Kind, ids: Sequence[str], strategy: Strategy | None, *, reset: bool
) -> dict[str, Any]:
    changes: dict[str, Any] = {"order": None, "strategy": None} if reset else {}
    if ids:
        changes["order"] = [*ids, *(() if reset else routing.order or ())]
        if not routing.enabled:
            changes["enabled"] = True
        if set(ids) & set(routing.disabled):
            changes["disabled"] = [each for each in routing.disabled if each not in ids] or None
    if strategy is not None:
        changes["strategy"] = strategy
    return {f"{kind}.{name}": value for name, value in changes.items()}
