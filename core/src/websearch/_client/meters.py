"""Collecting usage figures from every plugin that has some."""

import inspect
import time
from typing import TYPE_CHECKING

from attrs import evolve

from websearch._call.failures import as_web_error
from websearch._call.strategies import outcomes
from websearch._call.supervision import Supervised
from websearch._client.view import View
from websearch._plugins.loading import Plugin
from websearch._secrets import hide
from websearch._values import Meter

if TYPE_CHECKING:
    from websearch import AsyncClient

_MAX_SECONDS = 10


async def collect_meters(client: "AsyncClient", view: View) -> tuple[Meter, ...]:
    """A plugin that fails or is slow costs a note, not the other figures."""
    deadline = time.monotonic() + min(view.config.limits.timeout, _MAX_SECONDS)

    async def ask(plugin: Plugin) -> list[Meter]:
        meters: list[Meter] = []
        for given in plugin.hooks.websearch_meters(client=client):
            meters.extend(await given if inspect.isawaitable(given) else given)
        return [evolve(m, note=m.note and hide(m.note, _secrets(view, plugin))) for m in meters]

    async def read(plugin: Plugin) -> list[Meter]:
        try:
            return await Supervised(ask(plugin), plugin.name).result(deadline)
        except Exception as error:
            note = as_web_error(error, plugin.name, _secrets(view, plugin)).message
            return [Meter(provider=plugin.name, label="Usage", note=note)]

    plugins = [p for p in view.catalog.plugins.values() if p.problem is None]
    found = await outcomes(read(p) for p in plugins if p.hooks.websearch_meters.get_hookimpls())
    return tuple(meter for meters in found if isinstance(meters, list) for meter in meters)


def _secrets(view: View, plugin: Plugin) -> list[str]:
    literals = (view.stored.table(c.table, ()).as_written("api_key") for c in plugin.components)
    return [*(str(key).strip() for key in literals if key), *view.secrets()]
