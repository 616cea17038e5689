"""What the loaded plugins offer at one moment, and where they clash."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from websearch._plugins.declarations import Component
from websearch._plugins.loading import Plugin
from websearch._values import KINDS, Kind


class Catalog:
    def __init__(self, plugins: Mapping[str, Plugin], selected: Sequence[str]) -> None:
        self.plugins = dict(plugins)
        self.broken = [plugin for plugin in plugins.values() if plugin.problem is not None]
        self.components = [
            component
            for plugin in plugins.values()
            if plugin.problem is None
            for component in plugin.components
        ]
        self.middleware = sorted(
            (component for component in self.components if component.kind is None),
            key=lambda component: (component.priority, component.id),
        )
        self.providers: dict[Kind, dict[str, Component]] = {
            kind: {c.id: c for c in sorted(self.components, key=lambda c: c.id) if c.kind == kind}
            for kind in KINDS
        }
        claims = defaultdict(set)
        for component in self.components:
            if component.kind is not None:
                claims[component.id].add(component.plugin)
        self.conflicts = {id_: sorted(names) for id_, names in claims.items() if len(names) > 1}
        # From `load(select=True)`, newest first: each such plugin's first provider of the kind.
        self.selected: dict[Kind, list[str]] = {
            kind: [
                ids[0]
                for name in reversed(selected)
                if (ids := [c.id for c in plugins[name].components if c.kind == kind])
            ]
            for kind in KINDS
        }

    def broken_owner(self, provider: str) -> Plugin | None:
        """A plugin that fails to import names no ids, so its own name stands in for them."""
        for plugin in self.broken:
            by_name = f"{provider.replace('_', '-')}-".startswith(f"{plugin.name}-")
            if by_name or any(component.id == provider for component in plugin.components):
                return plugin
        return None

    def owner_of(self, table: str) -> Component | None:
        return next((each for each in self.components if each.table == table), None)
