"""Connections kept for reuse on one event loop.

The pools of httpx and httpcore scan every connection on every request, which dominates at a few
hundred concurrent calls.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping

import h11
import httpx

from websearch._http.connection import Connection, Route

_MAX_PER_ROUTE = 200
_MAX_IDLE = 200
_IDLE_SECONDS = 15


class _Lane:
    """The connections of one route."""

    def __init__(self) -> None:
        self.slots = asyncio.Semaphore(_MAX_PER_ROUTE)
        self.idle: dict[Connection, None] = {}
        self.users = 0


class Pool:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._lanes: dict[Route, _Lane] = {}
        self._idle_since: dict[Connection, float] = {}
        self._busy: set[Connection] = set()

    async def send(self, request: httpx.Request, route: Route, *, free: bool) -> "Exchange":
        """Send a request and wait for the head of its reply.

        A `free` request is sent again if a reused connection turns out to be dead. Others are
        not, since the first one may have been billed.
        """
        await request.aread()
        lane = await self._enter(route)
        self._drop_stale()
        kept = self._take_idle(lane)
        connection = kept or Connection(route)
        self._busy.add(connection)
        try:
            if kept is not None:
                try:
                    return Exchange(self, kept, await kept.send(request))
                except (httpx.RemoteProtocolError, httpx.NetworkError):
                    if not free:
                        raise
                connection = self._replace(kept)
            await connection.open(self._env)
            return Exchange(self, connection, await connection.send(request))
        except BaseException:
            self.release(connection)
            raise

    async def _enter(self, route: Route) -> _Lane:
        lane = self._lanes.get(route) or self._lanes.setdefault(route, _Lane())
        lane.users += 1
        try:
            await lane.slots.acquire()
        except BaseException:
            lane.users -= 1
            self._forget_if_unused(route, lane)
            raise
        return lane

    def _take_idle(self, lane: _Lane) -> Connection | None:
        while lane.idle:
            connection, _ = lane.idle.popitem()
            del self._idle_since[connection]
            if connection.socket.is_quiet:
                return connection
            connection.socket.abort()
        return None

    def _replace(self, dead: Connection) -> Connection:
        fresh = Connection(dead.route)
        dead.socket.abort()
        self._busy.discard(dead)
        self._busy.add(fresh)
        return fresh

    def release(self, connection: Connection) -> None:
        lane = self._lanes[connection.route]
        self._busy.discard(connection)
        if connection.recycle():
            lane.idle[connection] = None
            self._idle_since[connection] = time.monotonic()
        else:
            connection.socket.abort()
        lane.slots.release()
        lane.users -= 1
        self._forget_if_unused(connection.route, lane)
        self._drop_stale()

    def _forget_if_unused(self, route: Route, lane: _Lane) -> None:
        if not lane.users and not lane.idle:
            del self._lanes[route]

    def _drop_stale(self) -> None:
        cutoff = time.monotonic() - _IDLE_SECONDS
        while self._idle_since:
            oldest = next(iter(self._idle_since))
            if len(self._idle_since) <= _MAX_IDLE and self._idle_since[oldest] > cutoff:
                return
            lane = self._lanes[oldest.route]
            del self._idle_since[oldest], lane.idle[oldest]
            oldest.socket.abort()
            self._forget_if_unused(oldest.route, lane)

    def close(self) -> None:
        for connection in (*self._idle_since, *self._busy):
            connection.socket.abort()


class Exchange(httpx.AsyncByteStream):
    """A reply whose body is still on the wire. Closing it frees the connection."""

    def __init__(self, pool: Pool, connection: Connection, head: h11.Response) -> None:
        self.status = head.status_code
        self.headers = head.headers.raw_items()
        self._pool = pool
        self._connection: Connection | None = connection

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self._connection is not None and (piece := await self._connection.read()):
            yield piece
        await self.aclose()

    async def aclose(self) -> None:
        if self._connection is not None:
            connection, self._connection = self._connection, None
            self._pool.release(connection)
