"""Loading one plugin, so that its faults stay its own."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import pluggy
from attrs import frozen

from websearch._plugins import hooks
from websearch._plugins.declarations import Component, declare
from websearch._text import one_line
from websearch._values import Kind

_COMPONENT_HOOKS: dict[str, Kind | None] = {
    "websearch_search_providers": "search",
    "websearch_fetch_providers": "fetch",
    "websearch_middleware": None,
}


@frozen(kw_only=True, eq=False)
class Plugin:
    """`problem` is set for a broken plugin, whose components are then known but never used."""

    name: str
    source: object = None
    hooks: Any = None
    components: tuple[Component, ...] = ()
    problem: str | None = None
    warnings: tuple[str, ...] = ()


def plugin_name(name: str) -> str:
    """`websearch-acme`, `websearch_acme` and `acme` all name the plugin `acme`."""
    return re.sub(r"^websearch[-_]", "", name.strip().lower()).replace("_", "-")


def name_of(source: object) -> str:
    return plugin_name(str(getattr(source, "__name__", type(source).__name__)))


def load_plugin(name: str, obtain: Callable[[], object]) -> Plugin:
    components: list[Component] = []
    try:
        source = obtain()
        # pluggy stops at the first hook that raises, so each plugin gets a manager of its own.
        manager = pluggy.PluginManager("websearch")
        manager.add_hookspecs(hooks)
        manager.register(source() if isinstance(source, type) else source, name)
        for hook, kind in _COMPONENT_HOOKS.items():
            for targets in getattr(manager.hook, hook)():
                components.extend(declare(target, kind, name) for target in targets)
        _check_ids(components)
    except (Exception, SystemExit) as error:
        problem = one_line(f"{type(error).__name__}: {error}")
        return Plugin(name=name, components=tuple(components), problem=problem)
    return Plugin(
        name=name,
        source=source,
        hooks=manager.hook,
        components=tuple(components),
        warnings=tuple(_unknown_hooks(manager, name)),
    )


def _check_ids(components: list[Component]) -> None:
    for index, first in enumerate(components):
        for second in components[index + 1 :]:
            if first.table == second.table and first.kind == second.kind:
                raise ValueError(f"it offers {first.id} twice")
            if first.table == second.table and first.settings_class is not second.settings_class:
                raise ValueError(f"search and fetch of {first.id} must share one settings_class")


def _unknown_hooks(manager: pluggy.PluginManager, name: str) -> Iterator[str]:
    for plugin in manager.get_plugins():
        for caller in manager.get_hookcallers(plugin) or ():
            if not caller.has_spec():
                yield f"The plugin {name} has the unknown hook {caller.name}, which is ignored."
