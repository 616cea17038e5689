"""Finding the installed plugins by their entry points, without importing them."""

import functools
import importlib.metadata
import site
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
        plugins[name] = Plugin(name, functools.partial(_imported, root), declared[root.value])
    return plugins


def _imported(point: importlib.metadata.EntryPoint) -> object:
    """An editable install is a .pth file, and Python has read those only when it started."""
    try:
        return point.load()
    except ModuleNotFoundError:
        if not point.dist or ".pth," not in (record := point.dist.read_text("RECORD") or ""):
            raise
    _read_path_files(str(point.dist.locate_file("")), record)
    return point.load()


@functools.cache
def _read_path_files(folder: str, record: str) -> None:
    """Once for each installation, as a broken plugin is tried again and again."""
    site.addsitedir(folder)
