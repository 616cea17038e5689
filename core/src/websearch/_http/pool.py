"""Connections kept for reuse on one event loop.

httpcore2 speaks HTTP, TLS and the proxy protocols. Its own pool scans every connection on every
request, which dominates at a few hundred concurrent calls, so reuse is decided here.
"""

import asyncio
import functools
import ssl
import time
from collections.abc import AsyncIterator, Mapping
from typing import NamedTuple

import certifi
import httpcore2
import httpx

from websearch._errors import WebError
from websearch._http.guard import Guard
from websearch._http.logs import hide_secrets_in_httpcore_logs
from websearch._http.sockets import Socket

_MAX_PER_ROUTE = 200
_MAX_IDLE = 200
_IDLE_SECONDS = 15

hide_secrets_in_httpcore_logs()


@functools.cache
def _ssl_context(ca_file: str | None, ca_folder: str | None) -> ssl.SSLContext:
    try:
        if ca_file:
            return ssl.create_default_context(cafile=ca_file)
        return ssl.create_default_context(
            cafile=None if ca_folder else certifi.where(), capath=ca_folder
        )
    except OSError as error:
        message = f"SSL_CERT_FILE ({ca_file}) cannot be read: {error}. Correct or unset it."
        raise WebError("WEB_INVALID_CONFIG", message) from None


class _Route(NamedTuple):
    """Connections are shared only where all of this is equal, the guard included."""

    scheme: bytes
    host: bytes
    port: int
    proxy: httpx.URL | None
    guard: Guard | None


class _Lane:
    """The connections of one route."""

    def __init__(self, route: _Route) -> None:
        self.route = route
        self.slots = asyncio.Semaphore(_MAX_PER_ROUTE)
        self.idle: dict[_Connection, None] = {}
        self.users = 0


class _Connection:
    def __init__(self, lane: _Lane, env: Mapping[str, str]) -> None:
        scheme, host, port, proxy, guard = lane.route
        tls = None
        if scheme == b"https" or (proxy and proxy.scheme == "https"):
            tls = _ssl_context(env.get("SSL_CERT_FILE") or None, env.get("SSL_CERT_DIR") or None)
        self.lane = lane
        # Through a proxy the socket goes to the proxy, which the user chose.
        self.socket = Socket(None if proxy else guard)
        self.http = httpcore2.AsyncConnectionPool(
            ssl_context=tls, proxy=_proxy(proxy, tls), network_backend=self.socket
        ).create_connection(httpcore2.Origin(scheme, host, port))


def _proxy(url: httpx.URL | None, tls: ssl.SSLContext | None) -> httpcore2.Proxy | None:
    if url is None:
        return None
    return httpcore2.Proxy(
        httpcore2.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=b"/"),
        auth=(url.username.encode(), url.password.encode()) if url.userinfo else None,
        ssl_context=tls if url.scheme == "https" else None,
    )


def _as_httpx_error(error: Exception, route: _Route) -> Exception:
    """Providers hold an httpx client, so they get httpx's exceptions."""
    if isinstance(error, WebError):
        return error
    text = str(error) or type(error).__name__
    if isinstance(error, OSError):
        host = route.proxy.host if route.proxy else route.host.decode()
        return httpx.ConnectError(f"no connection to {host}: {text}")
    if isinstance(error, httpcore2.ProxyError):
        return httpx.ProxyError(f"the proxy answered: {text}")
    if isinstance(error, httpcore2.NetworkError):
        return httpx.ReadError(text)
    return httpx.RemoteProtocolError(text)


class Pool:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._lanes: dict[_Route, _Lane] = {}
        self._idle_since: dict[_Connection, float] = {}
        self._busy: set[_Connection] = set()

    async def send(
        self, request: httpx.Request, proxy: httpx.URL | None, guard: Guard | None, *, free: bool
    ) -> "Exchange":
        """Send a request and wait for the head of its reply.

        A `free` request is sent again if a reused connection turns out to be dead. Others are
        not, since the first one may have been billed.
        """
        url = request.url
        port = url.port or (443 if url.scheme == "https" else 80)
        route = _Route(url.raw_scheme, url.raw_host, port, proxy, guard)
        message = httpcore2.Request(
            request.method,
            httpcore2.URL(scheme=route.scheme, host=route.host, port=url.port, target=url.raw_path),
            headers=request.headers.raw,
            content=await request.aread(),
        )
        connection, reused = await self._acquire(route)
        try:
            try:
                reply = await connection.http.handle_async_request(message)
            except (httpcore2.RemoteProtocolError, httpcore2.ReadError):
                if not (reused and free):
                    raise
                connection = self._replace(connection)
                reply = await connection.http.handle_async_request(message)
        except BaseException as error:
            self.release(connection, reusable=False)
            if isinstance(error, Exception):
                raise _as_httpx_error(error, route) from None
            raise
        return Exchange(self, connection, reply)

    async def _acquire(self, route: _Route) -> tuple[_Connection, bool]:
        lane = self._lanes.get(route) or self._lanes.setdefault(route, _Lane(route))
        lane.users += 1
        try:
            await lane.slots.acquire()
        except BaseException:
            self._leave(lane)
            raise
        try:
            self._drop_stale()
            reused = self._take_idle(lane)
            connection = reused or _Connection(lane, self._env)
        except BaseException:
            lane.slots.release()
            self._leave(lane)
            raise
        self._busy.add(connection)
        return connection, reused is not None

    def _take_idle(self, lane: _Lane) -> _Connection | None:
        while lane.idle:
            connection, _ = lane.idle.popitem()
            del self._idle_since[connection]
            if connection.socket.is_quiet:
                return connection
            connection.socket.abort()
        return None

    def _replace(self, dead: _Connection) -> _Connection:
        fresh = _Connection(dead.lane, self._env)
        dead.socket.abort()
        self._busy.discard(dead)
        self._busy.add(fresh)
        return fresh

    def release(self, connection: _Connection, *, reusable: bool) -> None:
        self._busy.discard(connection)
        if reusable and connection.http.is_available():
            connection.lane.idle[connection] = None
            self._idle_since[connection] = time.monotonic()
        else:
            connection.socket.abort()
        connection.lane.slots.release()
        self._leave(connection.lane)
        self._drop_stale()

    def _leave(self, lane: _Lane) -> None:
        lane.users -= 1
        self._forget_if_unused(lane)

    def _forget_if_unused(self, lane: _Lane) -> None:
        if not lane.users and not lane.idle:
            self._lanes.pop(lane.route, None)

    def _drop_stale(self) -> None:
        cutoff = time.monotonic() - _IDLE_SECONDS
        while self._idle_since:
            oldest = next(iter(self._idle_since))
            if len(self._idle_since) <= _MAX_IDLE and self._idle_since[oldest] > cutoff:
                return
            del self._idle_since[oldest], oldest.lane.idle[oldest]
            oldest.socket.abort()
            self._forget_if_unused(oldest.lane)

    def close(self) -> None:
        for connection in (*self._idle_since, *self._busy):
            connection.socket.abort()


class Exchange(httpx.AsyncByteStream):
    """A reply whose body is still on the wire. Closing it frees the connection."""

    def __init__(self, pool: Pool, connection: _Connection, reply: httpcore2.Response) -> None:
        self.status = reply.status
        self.headers = reply.headers
        self._pool = pool
        self._route = connection.lane.route
        self._connection: _Connection | None = connection
        self._reply = reply

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self._reply.stream:  # type: ignore[union-attr]
                yield chunk
            await self._reply.aclose()
        except Exception as error:
            raise _as_httpx_error(error, self._route) from None
        self._release(reusable=True)

    async def aclose(self) -> None:
        self._release(reusable=False)

    def _release(self, *, reusable: bool) -> None:
        if self._connection is not None:
            connection, self._connection = self._connection, None
            self._pool.release(connection, reusable=reusable)
