"""Importing one plugin, when it is first needed, so that its faults stay its own."""

import re
import threading
from collections.abc import Callable, Collection, Iterator
from itertools import combinations
from typing import Any

import pluggy
from attrs import frozen

from websearch import _hookspecs
from websearch._plugins.declarations import Component, Role, declare
from websearch._text import one_line

_HOOKS: dict[Role, str] = {
    "search": "websearch_search_providers",
    "fetch": "websearch_fetch_providers",
    "rankers": "websearch_rankers",
    "converters": "websearch_converters",
    "middleware": "websearch_middleware",
}


@frozen(kw_only=True, eq=False, repr=False)
class Loaded:
    """`problem` is set for a broken plugin, whose components are then known but never used."""

    source: object = None
    hooks: Any = None
    components: tuple[Component, ...] = ()
    problem: str | None = None
    warnings: tuple[str, ...] = ()


class Plugin:
    """`declared` is the group and id of each of its entry points, such as `("search", "acme")`.

    Without any, only importing it tells what it offers.
    """

    def __init__(
        self, name: str, obtain: Callable[[], object], declared: Collection[tuple[str, str]] = ()
    ) -> None:
        self.name = name
        self.obtain = obtain
        self.declared = declared
        self.loaded: Loaded | None = None
        self._lock = threading.RLock()

    def load(self) -> Loaded:
        if self.loaded is None:
            with self._lock:
                self.loaded = self.loaded or self._import()
        return self.loaded

    def offers(self) -> Collection[tuple[str, str]]:
        return self.declared or [
            *((each.role, each.id) for each in self.working()),
            *((f"{each.role}_claims", "*") for each in self.working() if each.claims),
        ]

    def known_ids(self, role: Role) -> list[str]:
        """Even if it is broken. A plugin's only entry point is named for its provider."""
        if self.declared:
            return [id_ for group, id_ in self.declared if group == role]
        return [self.name, *(each.id for each in self.load().components)]

    def working(self) -> tuple[Component, ...]:
        return () if self.load().problem else self.load().components

    def _import(self) -> Loaded:
        components: list[Component] = []
        source = None
        try:
            source = self.obtain()
            # pluggy stops at the first hook that raises, so each plugin gets a manager of its own.
            manager = pluggy.PluginManager("websearch")
            manager.add_hookspecs(_hookspecs)
            manager.register(source() if isinstance(source, type) else source, self.name)
            for role, hook in _HOOKS.items():
                for offered in getattr(manager.hook, hook)():
                    components.extend(declare(each, role, self.name) for each in offered)
            self._check_ids(components)
        except (Exception, SystemExit) as error:
            problem = one_line(f"{type(error).__name__}: {error}")
            return Loaded(source=source, components=tuple(components), problem=problem)
        warnings = tuple(self._unknown_hooks(manager))
        return Loaded(
            source=source, hooks=manager.hook, components=tuple(components), warnings=warnings
        )

    def _check_ids(self, components: list[Component]) -> None:
        for first, second in combinations(components, 2):
            if first.table == second.table and first.role == second.role:
                raise ValueError(f"it offers {first.id} twice")
            if first.table == second.table and first.settings_class is not second.settings_class:
                raise ValueError(f"all parts of {first.id} must share one settings_class")
        for each in components:
            if self.declared and (each.role, each.id) not in self.declared:
                raise ValueError(f"its entry-point group websearch.{each.role} lacks {each.id}")

    def _unknown_hooks(self, manager: pluggy.PluginManager) -> Iterator[str]:
        for caller in manager.get_hookcallers(manager.get_plugin(self.name)) or ():
            if not caller.has_spec():
                yield f"The plugin {self.name} has the unknown hook {caller.name}. It is ignored."


def plugin_name(name: str) -> str:
    """`websearch-acme`, `websearch_acme` and `acme` all name the plugin `acme`."""
    return re.sub(r"^websearch[-_]", "", name.strip().lower()).replace("_", "-")
