"""The plugins that one client has, as they come and go."""

import importlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from websearch._errors import WebError
from websearch._plugins.catalog import Catalog
from websearch._plugins.loading import Plugin, load_plugin, name_of, plugin_name

PluginSources = Iterable[object] | Mapping[str, object] | None
_Obtain = Callable[[], object]


def _installed() -> dict[str, _Obtain]:
    import importlib_metadata

    points = list(importlib_metadata.entry_points(group="websearch"))
    claims = Counter(plugin_name(point.name) for point in points)
    found: dict[str, _Obtain] = {}
    for point in points:
        name = plugin_name(point.name)
        # Two packages with one entry-point name must both show, whichever was installed first.
        found[name if claims[name] == 1 else plugin_name(point.module)] = point.load
    return found


def _installed_plugin(name: str) -> _Obtain:
    if obtain := _installed().get(name):
        return obtain
    message = f'No plugin named "{name}" is installed. Install its package first.'
    raise WebError("WEB_PROVIDER_CONFIGURED_MISSING", message)


class Registry:
    """Not thread-safe: the runtime holds its lock around every use."""

    def __init__(self, sources: PluginSources) -> None:
        self._discovers = sources is None
        self._found: dict[str, _Obtain] | None = None
        self._given: dict[str, _Obtain] = {}
        self._unloaded: set[str] = set()
        self._plugins: dict[str, Plugin] = {}
        self._selected: list[str] = []
        if isinstance(sources, Mapping):
            for name, source in sources.items():
                self.add(source, name)
        else:
            for source in sources or ():
                self.add(source, None)

    def add(self, source: object, name: str | None) -> str:
        if isinstance(source, str):
            name = plugin_name(source)
            obtain = _installed_plugin(name)
            if not self._discovers:
                self._given[name] = obtain
            elif self._found is not None:
                self._found[name] = obtain
        else:
            name = plugin_name(name) if name else self._free_name(source)
            self._given[name] = lambda: source
            if name in self._plugins and self._plugins[name].source is not source:
                del self._plugins[name]
        self._unloaded.discard(name)
        return name

    def _free_name(self, source: object) -> str:
        """Two objects of one class are two plugins."""
        name, number = name_of(source), 1
        while name in self._given and self._given[name]() is not source:
            number += 1
            name = f"{name_of(source)}-{number}"
        return name

    def select(self, name: str) -> None:
        self._selected = [*(other for other in self._selected if other != name), name]

    def remove(self, plugin: object) -> None:
        if isinstance(plugin, str):
            names = [plugin_name(plugin)]
        else:
            names = [name for name, each in self._plugins.items() if each.source is plugin]
        for name in names:
            self._unloaded.add(name)
            self._given.pop(name, None)

    def rediscover(self) -> None:
        importlib.invalidate_caches()
        self._found = None
        self._plugins = {name: p for name, p in self._plugins.items() if p.problem is None}

    def catalog(self, blocked: Iterable[str]) -> Catalog:
        """Import what is wanted and not yet loaded, and let go of the rest."""
        if self._found is None:
            self._found = _installed() if self._discovers else {}
        unwanted = self._unloaded | set(map(plugin_name, blocked))
        self._plugins = {
            name: self._plugins.get(name) or load_plugin(name, obtain)
            for name, obtain in sorted((self._found | self._given).items())
            if name not in unwanted
        }
        self._selected = [name for name in self._selected if name in self._plugins]
        return Catalog(self._plugins, self._selected)
