"""What a client's plugins offer. Each question imports only the plugins that it must."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence

from websearch._plugins.declarations import PROVIDER_ROLES, Component, Role
from websearch._plugins.loading import Plugin
from websearch._urls import is_within
from websearch._values import KINDS, Kind


class Catalog:
    """`selected` names the plugins of `load(select=True)`, newest first."""

    def __init__(self, plugins: Mapping[str, Plugin], selected: Sequence[str]) -> None:
        self.plugins = plugins
        self._selected = selected
        self._offers: dict[str, dict[str, list[Plugin]]] = defaultdict(dict)
        for plugin in plugins.values():
            for group, id_ in plugin.offers():
                self._offers[group].setdefault(id_, []).append(plugin)

    def ids(self, *roles: Role) -> list[str]:
        return sorted({id_ for role in roles for id_ in self._offers[role]})

    def offering(self, group: str, id_: str) -> Sequence[Plugin]:
        return self._offers[group].get(id_, ())

    def find(self, role: Role, id_: str) -> Component | None:
        offered = (each for plugin in self.offering(role, id_) for each in plugin.working())
        return next((each for each in offered if (each.role, each.id) == (role, id_)), None)

    def components(self, *roles: Role) -> list[Component]:
        found = (self.find(role, id_) for role in roles for id_ in self.ids(role))
        return [component for component in found if component is not None]

    @functools.cached_property
    def middleware(self) -> list[Component]:
        plugins = {p: None for group in self._offers["middleware"].values() for p in group}
        found = (each for p in plugins for each in p.working() if each.role == "middleware")
        return sorted(found, key=lambda component: (component.priority, component.id))

    def imported(self) -> list[Component]:
        """The components of the plugins that have been imported so far."""
        return [each for p in self.plugins.values() if p.loaded for each in p.working()]

    def owners(self, provider: str) -> list[str]:
        """The plugins that offer this id. More than one is a conflict, even across kinds."""
        plugins = {plugin for kind in KINDS for plugin in self.offering(kind, provider)}
        return sorted(plugin.name for plugin in plugins if plugin.working())

    def selected(self, kind: Kind) -> list[str]:
        """Each selected plugin's first provider of the kind."""
        offered = (
            [c.id for c in self.plugins[n].working() if c.role == kind] for n in self._selected
        )
        return [ids[0] for ids in offered if ids]

    def defaults(self, kind: Kind) -> list[str]:
        """Default providers. Those in the group `websearch.defaults` are tried first."""
        likely = [
            id_
            for id_, plugins in sorted(self._offers[kind].items())
            if self.offering("defaults", id_) or not plugins[0].declared
        ]
        for ids in (likely, self.ids(kind)):
            if found := [id_ for id_ in ids if (each := self.find(kind, id_)) and each.default]:
                return found
        return []

    def claimants(self, kind: Kind, urls: Sequence[str] | None) -> list[Component]:
        """The providers whose entry points name the site of these URLs, or with None, any site."""
        plugins = {
            plugin
            for site, offering in self._offers[f"{kind}_claims"].items()
            if urls is None or any(site == "*" or is_within(url, [site]) for url in urls)
            for plugin in offering
        }
        found = (each for p in plugins for each in p.working() if each.role == kind and each.claims)
        return sorted(found, key=lambda each: (not each.local, each.id))

    def broken_owner(self, kind: Kind, provider: str) -> Plugin | None:
        for plugin in self.plugins.values():
            if provider in plugin.known_ids(kind) and plugin.load().problem:
                return plugin
        return None

    def owner_of(self, table: str) -> Component | None:
        head, _, provider = table.partition(".")
        if head != "providers":
            return self.find("middleware", table)
        return next(filter(None, (self.find(role, provider) for role in PROVIDER_ROLES)), None)
