"""Which connections are kept for reuse on one event loop."""

import asyncio
import time
import weakref
from collections.abc import AsyncGenerator, AsyncIterator, Mapping

import httpcore2
import httpx

from websearch._network.connection import Connection
from websearch._network.proxies import Route
from websearch._queues import CALLER

# For each caller, or one with many slow requests to a vendor would shut out the others.
_MAX_PER_ROUTE = 200
# Past this many idle connections a new one replaces the oldest, to spare file descriptors.
_MAX_IDLE = 32
_IDLE_SECONDS = 15


class Pool:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._slots = weakref.WeakValueDictionary[tuple[Route, str | None], asyncio.Semaphore]()
        self._idle_since: dict[Connection, float] = {}
        self._open: set[Connection] = set()

    async def send(
        self, request: httpx.Request, route: Route, *, idempotent: bool
    ) -> httpx.Response:
        """Wait for the head of the reply. Closing the response frees the connection.

        Only an `idempotent` request is sent again when a reused connection turns out to be dead.
        """
        await request.aread()
        key = route, CALLER.get()
        slots = self._slots.get(key) or self._slots.setdefault(
            key, asyncio.Semaphore(_MAX_PER_ROUTE)
        )
        await slots.acquire()
        body = _Body(self, slots)
        try:
            body.connection, reused = await self._take(route)
            try:
                body.reply = reply = await body.connection.send(request)
            except (httpx.RemoteProtocolError, httpx.NetworkError):
                if not (reused and idempotent):
                    raise
                body.reply = reply = await body.connection.send(request)
        except BaseException:
            await body.aclose()
            raise
        about = {name: reply.extensions[name] for name in ("http_version", "reason_phrase")}
        return httpx.Response(reply.status, headers=reply.headers, stream=body, extensions=about)

    async def _take(self, route: Route) -> tuple[Connection, bool]:
        idle = self._idle_since
        while idle and next(iter(idle.values())) < time.monotonic() - _IDLE_SECONDS:
            await self._close(next(iter(idle)))
        if kept := next((each for each in reversed(idle) if each.route == route), None):
            del idle[kept]
            return kept, True
        if len(idle) >= _MAX_IDLE:
            await self._close(next(iter(idle)))
        connection = Connection(route, self._env)
        self._open.add(connection)
        return connection, False

    async def release(self, connection: Connection) -> None:
        if connection.is_reusable and connection in self._open:
            self._idle_since[connection] = time.monotonic()
        else:
            await self._close(connection)

    async def _close(self, connection: Connection) -> None:
        self._idle_since.pop(connection, None)
        self._open.discard(connection)
        await connection.aclose()

    async def aclose(self) -> None:
        await asyncio.gather(*map(self._close, self._open))


class _Body(httpx.AsyncByteStream):
    """A reply's body, and all that its request holds until it is closed."""

    def __init__(self, pool: Pool, slots: asyncio.Semaphore) -> None:
        self._pool = pool
        self._slots: asyncio.Semaphore | None = slots
        self._pieces: AsyncGenerator[bytes] | None = None
        self.connection: Connection | None = None
        self.reply: httpcore2.Response | None = None

    def __aiter__(self) -> AsyncIterator[bytes]:
        assert self.connection is not None
        assert self.reply is not None
        self._pieces = self.connection.body(self.reply)
        return self._pieces

    async def aclose(self) -> None:
        if (slots := self._slots) is None:
            return
        self._slots = None
        try:
            if self._pieces:
                await self._pieces.aclose()
            if self.reply:
                await self.reply.aclose()
        finally:
            slots.release()
            if self.connection:
                await self._pool.release(self.connection)
