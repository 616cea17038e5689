"""What config.toml and credentials.toml may hold."""

import difflib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from attrs import frozen

from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._settings.fields import fields_of, setting
from websearch._settings.tables import Table, loose_name, shown, suggestion
from websearch._values import Kind, Strategy

FORMAT_VERSION = 1
MAX_RESULTS = 50
VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*")


def normal_id(name: str) -> str:
    return name.strip().lower()


def _ids(names: Iterable[str]) -> tuple[str, ...]:
    if isinstance(names, Mapping):
        raise TypeError
    ids = tuple(dict.fromkeys(map(normal_id, names)))
    if not all(re.fullmatch(r"[\w.-]+", each) for each in ids):
        raise ValueError('must be a list of ids, each in its own quotes, such as ["one", "two"]')
    return ids


def _order(names: Iterable[str] | None) -> tuple[str, ...] | None:
    return None if names is None else _ids(names)


def checked_key(text: str) -> str:
    """A key without the white space that came with pasting it."""
    key = text.strip(" \t\r\n\u00a0\u200b\ufeff")
    if not key or not key.isascii() or not key.isprintable() or len(key) > 8000:
        said = "must be one line of plain ASCII characters.", "Paste the key again."
        raise ValueError(Message("value.key", *said))
    return key


@frozen(kw_only=True)
class Routing:
    """The `[search]` or `[fetch]` table. An `order` of None means that none is saved."""

    enabled: bool = setting(True, description="Whether calls of this kind are allowed at all.")
    order: tuple[str, ...] | None = setting(
        None, description="Provider ids, most wanted first. An empty list is off.", converter=_order
    )
    disabled: tuple[str, ...] = setting(
        (), description="Provider ids that must never serve.", converter=_ids
    )
    strategy: Strategy = setting("first", description="What happens along the order.")


@frozen(kw_only=True)
class FetchRouting(Routing):
    renderer: str | None = setting(
        None,
        description="The fetch provider for pages that need JavaScript.",
        converter=lambda name: name and normal_id(name),
    )


@frozen(kw_only=True)
class Focus:
    """The `[focus]` table."""

    ranker: str = setting("lexical", description="What ranks passages.", converter=normal_id)


@frozen(kw_only=True)
class Limits:
    """The `[limits]` table: each is both the default and the ceiling for a call."""

    max_results: int = setting(8, description="Sources in a reply.", minimum=1, maximum=MAX_RESULTS)
    max_queries: int = setting(4, description="Queries in a call.", minimum=1, maximum=10)
    timeout: float = setting(30, description="Seconds for a whole call.", minimum=1, maximum=120)
    max_fetch_chars: int = setting(
        100_000, description="Characters of page text in a reply.", minimum=1000, maximum=200_000
    )


@frozen(kw_only=True)
class ToolLimits:
    """The `[tools]` table."""

    max_chars: int = setting(
        20_000, description="Characters in a reply to an agent.", minimum=2000, maximum=200_000
    )


@frozen(kw_only=True)
class TopLevel:
    blocked_plugins: tuple[str, ...] = setting(
        (), description="Plugins that are never imported.", converter=_ids
    )


CORE_TABLES: dict[str, type] = {
    "search": Routing,
    "fetch": FetchRouting,
    "focus": Focus,
    "limits": Limits,
    "tools": ToolLimits,
}


@frozen(kw_only=True)
class Config:
    """The core's settings at one moment. Pass `revision` to `save` to detect a later change."""

    search: Routing
    fetch: FetchRouting
    focus: Focus = Focus()
    limits: Limits
    tools: ToolLimits
    blocked_plugins: tuple[str, ...]
    revision: str
    path: Path | None

    def routing(self, kind: Kind) -> Routing:
        return self.search if kind == "search" else self.fetch


@frozen(kw_only=True, eq=False, repr=False)
class Stored:
    """Everything that was read. Plugins' tables are checked when their plugin is used."""

    config: Config
    origin: str
    tables: Mapping[str, Mapping[str, Any]]
    keys: Mapping[str, str]

    def table(self, name: str, classes: Iterable[type]) -> Table:
        return Table(self.origin, name, tuple(classes), self.tables.get(name, {}))


def without_version(document: Mapping[str, Any], origin: str) -> dict[str, Any]:
    rest = {key: value for key, value in document.items() if loose_name(key) != "version"}
    for key in document.keys() - rest.keys():
        if str(document[key]) != str(FORMAT_VERSION):
            found = f"{origin}: version is {shown(document[key])}"
            cause = f"{found}, but this websearch reads version {FORMAT_VERSION}."
            raise WebError(ErrorCode.INVALID_CONFIG, cause, remedy="Upgrade websearch.")
    return rest


def split_tables(document: Mapping[str, Any], origin: str) -> dict[str, dict[str, Any]]:
    """Tables by dotted name, such as `limits` and `providers.ID`. The top level is named ``."""
    top = Table(origin, "", (TopLevel,), {})
    tables: dict[str, dict[str, Any]] = {"": {}}

    def add(name: str, table: object) -> None:
        if not isinstance(table, Mapping):
            raise top.error(name, f"must be a table: write [{shown(name)}] on a line of its own")
        if name in tables:
            raise top.error(name, "appears twice, in different spellings.", "Keep one of them.")
        tables[name] = dict(table)

    for key, value in without_version(document, origin).items():
        name = normal_id(str(key))
        if name == "providers" and isinstance(value, Mapping):
            for provider, table in value.items():
                add(f"providers.{normal_id(str(provider))}", table)
        elif name in CORE_TABLES or name == "providers" or isinstance(value, Mapping):
            hint = suggestion(name, [*CORE_TABLES, "providers"])
            if name not in CORE_TABLES and _is_misspelt(name):
                raise top.error(key, Message("table.unknown", "is not a table of settings."), hint)
            add(name, value)
        elif homes := _tables_with(key):
            raise top.error(key, f"belongs under {' or '.join(homes)}.", "Move it there.")
        else:
            tables[""][key] = value
    return tables


def _is_misspelt(name: str) -> bool:
    known = [*CORE_TABLES, "providers"]
    return name not in known and bool(difflib.get_close_matches(name, known, cutoff=0.82))


def _tables_with(key: str) -> list[str]:
    return [
        f"[{name}]"
        for name, cls in CORE_TABLES.items()
        if loose_name(key) in map(loose_name, fields_of(cls))
    ]


def read_config(
    tables: Mapping[str, Mapping[str, Any]], origin: str, revision: str, path: Path | None
) -> Config:
    def read(name: str, cls: type) -> Any:
        return Table(origin, name, (cls,), tables.get(name, {})).read()

    parts = {name: read(name, cls) for name, cls in CORE_TABLES.items()}
    if parts["fetch"].strategy == "merge":
        message = f"{origin}: fetch.strategy must be first or failover; merge is for search only."
        raise WebError(ErrorCode.INVALID_CONFIG, message)
    blocked = read("", TopLevel).blocked_plugins
    return Config(**parts, blocked_plugins=blocked, revision=revision, path=path)


def read_keys(document: Mapping[str, Any], origin: str) -> dict[str, str]:
    keys = {}
    for number, (name, value) in enumerate(without_version(document, origin).items(), start=1):
        if not isinstance(value, str):
            # The name is not shown, since it may be a key that was typed in the wrong place.
            message = f'{origin}: entry {number} must be a key in quotes: NAME_OF_VARIABLE = "key".'
            raise WebError(ErrorCode.INVALID_CONFIG, message)
        keys[name.upper()] = value
    return keys
