"""One httpcore2 connection, opened only to an address that passed the guard."""

import asyncio
import contextlib
import functools
import logging
import os
import re
import socket
from collections.abc import AsyncGenerator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from ipaddress import ip_address
from itertools import chain, zip_longest
from typing import Any

import httpcore2
import httpx

from websearch._errors import ErrorCode, WebError
from websearch._network.guard import Address, Guard, literal_address
from websearch._network.proxies import Route
from websearch._network.tls import tls_context

_SECONDS_PER_ADDRESS = 3
_MAX_LOOK_UPS = 256
_FAILURES = (
    httpcore2.TimeoutException,
    httpcore2.NetworkError,
    httpcore2.ProtocolError,
    httpcore2.ProxyError,
)

# At DEBUG httpcore2 logs hosts and reply headers, which can hold URLs and echoed keys.
_sending = ContextVar("websearch_sending", default=False)
for _name in ("connection", "http11", "proxy", "socks"):
    logging.getLogger(f"httpcore2.{_name}").addFilter(lambda _: not _sending.get())


@functools.cache
def _resolvers(pid: int) -> ThreadPoolExecutor:
    """The loop's own few threads are soon all taken, by other work or by names that hang."""
    return ThreadPoolExecutor(_MAX_LOOK_UPS, "websearch-names")


async def _resolve(host: str, port: int) -> list[Address]:
    if (literal := literal_address(host)) is not None:
        return [literal]
    look_up = _resolvers(os.getpid()).submit(
        socket.getaddrinfo, host, port, type=socket.SOCK_STREAM
    )
    answers = await asyncio.wrap_future(look_up)
    addresses = list(dict.fromkeys(ip_address(answer[4][0]) for answer in answers))
    # Alternate the families, so that a dead IPv6 route costs one wait and not several.
    preferred = [a for a in addresses if a.version == addresses[0].version]
    others = [a for a in addresses if a not in preferred]
    return [a for a in chain.from_iterable(zip_longest(preferred, others)) if a is not None]


class _GuardedBackend(httpcore2.AnyIOBackend):
    """Resolves the name itself, so that the address it checks is the one it connects to."""

    def __init__(self, guard: Guard | None) -> None:
        self._guard = guard
        self.stream: httpcore2.AsyncNetworkStream | None = None

    async def connect_tcp(
        self, host: str, port: int, timeout: float | None = None, *_: Any, **__: Any
    ) -> httpcore2.AsyncNetworkStream:
        try:
            *others, last = addresses = await _resolve(host, port)
        except (OSError, UnicodeError) as error:
            raise httpcore2.ConnectError(str(error)) from None
        if self._guard is not None:
            self._guard.check_resolved(host, addresses)
        for address in others:
            with contextlib.suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                self.stream = await super().connect_tcp(str(address), port, _SECONDS_PER_ADDRESS)
                return self.stream
        self.stream = await super().connect_tcp(str(last), port, timeout)
        return self.stream


class Connection:
    """A pool of one, since httpcore2 scans a whole pool on every request."""

    def __init__(self, route: Route, env: Mapping[str, str]) -> None:
        self.route = route
        # The user chose the proxy, so the guard does not apply to it.
        self._backend = _GuardedBackend(None if route.proxy else route.guard)
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=tls_context(env) if route.scheme == "https" else None,
            proxy=_proxy(route.proxy, env) if route.proxy else None,
            max_connections=1,
            network_backend=self._backend,
        )

    @property
    def is_reusable(self) -> bool:
        return any(connection.is_available() for connection in self._pool.connections)

    async def send(self, request: httpx.Request) -> httpcore2.Response:
        url = request.url
        target = httpcore2.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        outgoing = httpcore2.Request(
            request.method,
            target,
            headers=request.headers.raw,
            content=request.content,
            extensions={"timeout": request.extensions.get("timeout", {})},
        )
        token = _sending.set(True)
        try:
            with self._as_httpx_errors():
                reply = await self._pool.handle_async_request(outgoing)
        finally:
            _sending.reset(token)
        if reply.status == 407 and self.route.proxy:
            raise httpx.ProxyError(f"the proxy {self.route.proxy.host} wants a login (HTTP 407)")
        if reply.status == 101:
            raise httpx.RemoteProtocolError("the server switched to another protocol")
        return reply

    async def body(self, reply: httpcore2.Response) -> AsyncGenerator[bytes]:
        with self._as_httpx_errors():
            async for piece in reply.aiter_stream():
                yield piece

    async def aclose(self) -> None:
        # Not the pool's own close, which misses a socket that is still shaking hands with a proxy.
        if self._backend.stream is not None:
            await self._backend.stream.aclose()

    @contextlib.contextmanager
    def _as_httpx_errors(self) -> Iterator[None]:
        """Providers hold an httpx client, whose exceptions have the same names."""
        try:
            yield
        except _FAILURES as error:
            cause, host = str(error) or type(error).__name__, self.route.host
            if isinstance(error, httpcore2.ConnectError | httpcore2.ProxyError):
                way = f" through the proxy {self.route.proxy.host}" if self.route.proxy else ""
                cause = f"no connection to {host}{way}: {cause}"
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                cause += ". To trust another authority, add it to the system or to SSL_CERT_FILE"
            # h11 has one exception for all that it refuses.
            if re.search("illegal header line|Transfer-Encoding|Content-Length", cause):
                cause = f"{host} sends a header that HTTP/1.1 does not allow ({cause})."
                remedy = "Trying again will not help, but a hosted reader may."
                raise WebError(ErrorCode.PROVIDER_ERROR, cause, remedy=remedy) from None
            cause = cause.replace("Invalid username/password", "it refused the login")
            raise getattr(httpx, type(error).__name__, httpx.NetworkError)(cause) from None


def _proxy(url: httpx.URL, env: Mapping[str, str]) -> httpcore2.Proxy:
    return httpcore2.Proxy(
        httpcore2.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=b"/"),
        auth=(url.username.encode(), url.password.encode()) if url.userinfo else None,
        ssl_context=tls_context(env) if url.scheme == "https" else None,
    )
