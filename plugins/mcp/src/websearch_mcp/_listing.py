"""The tools that are on, and telling clients when a setting or a claimed site changes them."""

import asyncio
import contextlib
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.subscriptions import InMemorySubscriptionBus, ToolsListChanged

from websearch import AsyncClient, WebError
from websearch.tools import Tools

_WATCH_SECONDS = 0.5


class Listing:
    """Clients of protocol 2026-07-28 and later hear of changes through `bus`."""

    def __init__(self, client: AsyncClient, tools: Tools) -> None:
        self.bus = InMemorySubscriptionBus()
        self._client = client
        self._tools = tools
        self._revision = self._saved_revision()
        self.schemas = tools.schemas("mcp")

    async def update(self) -> None:
        if (revision := self._saved_revision()) != self._revision:
            self._revision = revision
            with contextlib.suppress(WebError):
                self._client.refresh()  # the settings may name a plugin installed since the start
        if (schemas := self._tools.schemas("mcp")) != self.schemas:
            self.schemas = schemas
            await self.bus.publish(ToolsListChanged())

    def _saved_revision(self) -> str | None:
        try:
            return self._client.config().revision
        except WebError:  # each call reports the damage
            return None

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            await self.update()

    async def notify_session(
        self, context: ServerRequestContext[Any], _: types.NotificationParams
    ) -> None:
        """For a client of an earlier protocol. Runs from its handshake until it disconnects."""
        changed = asyncio.Event()
        unsubscribe = self.bus.subscribe(lambda _: changed.set())
        try:
            while await changed.wait():
                changed.clear()
                await context.session.send_tool_list_changed()
        finally:
            unsubscribe()
