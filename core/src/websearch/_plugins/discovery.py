"""Finding the installed plugins by their entry points, without importing them."""

import importlib.metadata
from collections import Counter, defaultdict
from typing import get_args

from websearch._plugins.declarations import Role
from websearch._plugins.loading import Plugin, plugin_name

_GROUPS = (*get_args(Role), "commands", "defaults", "search_claims", "fetch_claims")


def installed_plugins() -> dict[str, Plugin]:
    everything = importlib.metadata.entry_points()
    roots = {point.value: point for point in everything.select(group="websearch")}
    declared = defaultdict(list)
    for group in _GROUPS:
        for point in everything.select(group=f"websearch.{group}"):
            by_module = (root for root in roots.values() if root.module == point.module)
            root = roots.get(point.value) or next(by_module, point)
            roots[root.value] = root
            declared[root.value].append((group, point.name))
    names = Counter(plugin_name(root.name) for root in roots.values())
    plugins = {}
    for root in roots.values():
        # Two packages with one entry-point name must both show, whichever was installed first.
        name = plugin_name(root.name if names[plugin_name(root.name)] == 1 else root.module)
        plugins[name] = Plugin(name, root.load, declared[root.value])
    return plugins
