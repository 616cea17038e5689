"""A client's way out: its pools, or the transport that it was given."""

import asyncio
from collections.abc import Mapping

import httpx

from websearch._errors import WebError
from websearch._http.pool import Pool


class Network:
    def __init__(self, env: Mapping[str, str], transport: httpx.AsyncBaseTransport | None) -> None:
        self.transport = transport
        # Set after a failed save: what is on disk may not be what the user meant.
        self.suspended = False
        self._env = env
        self._pools: dict[asyncio.AbstractEventLoop, Pool] = {}

    def check_open(self) -> None:
        if self.suspended:
            raise WebError(
                "WEB_CONFIG_SAVE_FAILED",
                "Web access is paused because the settings could not be saved. Save them again.",
            )

    def pool(self) -> Pool:
        loop = asyncio.get_running_loop()
        if loop not in self._pools:
            live = {key: pool for key, pool in self._pools.items() if not key.is_closed()}
            self._pools = {**live, loop: Pool(self._env)}
        return self._pools[loop]

    async def aclose(self) -> None:
        if pool := self._pools.pop(asyncio.get_running_loop(), None):
            pool.close()
            await asyncio.sleep(0)  # asyncio closes an aborted socket on the loop's next turn
