"""asyncio sockets, opened only to addresses that passed the guard."""

import asyncio
import socket
import ssl
from collections import deque
from ipaddress import ip_address
from itertools import chain, zip_longest
from typing import cast

from websearch._http.guard import Address, Guard, literal_address

_PAUSE_AT_BYTES = 256 * 1024
_SECONDS_PER_ADDRESS = 3


async def _resolve(host: str, port: int) -> list[Address]:
    if (literal := literal_address(host)) is not None:
        return [literal]
    answers = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(ip_address(answer[4][0]) for answer in answers))
    # Alternate the families, so that a dead IPv6 route costs one wait and not several.
    preferred = [a for a in addresses if a.version == addresses[0].version]
    others = [a for a in addresses if a not in preferred]
    return [a for a in chain.from_iterable(zip_longest(preferred, others)) if a is not None]


class Socket(asyncio.Protocol):
    """`abort` closes it at any stage, without awaiting.

    That is what keeps a cancelled call from leaving a connection behind. The call's deadline
    stands in for timeouts.
    """

    def __init__(self) -> None:
        self._transport: asyncio.Transport | None = None
        self._chunks: deque[bytes] = deque()
        self._buffered = 0
        self._ended = False
        self._error: Exception | None = None
        self._reader: asyncio.Future[None] | None = None

    @property
    def is_quiet(self) -> bool:
        """Open, with nothing unread: fit for another request."""
        return not (self._ended or self._chunks)

    def abort(self) -> None:
        if self._transport is not None:
            self._transport.abort()
            self._transport = None
        self.connection_lost(ConnectionAbortedError("the connection was closed"))

    async def connect(self, host: str, port: int, guard: Guard | None) -> None:
        addresses = await _resolve(host, port)
        if guard is not None:
            guard.check_resolved(host, addresses)
        for address in addresses[:-1]:
            try:
                async with asyncio.timeout(_SECONDS_PER_ADDRESS):
                    return await self._connect(address, port)
            except OSError:
                continue
        return await self._connect(addresses[-1], port)

    async def _connect(self, address: Address, port: int) -> None:
        await asyncio.get_running_loop().create_connection(lambda: self, str(address), port)

    async def start_tls(self, context: ssl.SSLContext, host: str) -> None:
        if not self.is_quiet:  # plain bytes must never pass for a reply that came encrypted
            raise ConnectionError("the server spoke before TLS began")
        self._transport = await asyncio.get_running_loop().start_tls(
            self._open_transport(), self, context, server_hostname=host
        )

    async def read(self) -> bytes:
        """Empty at the end."""
        while self.is_quiet:
            self._reader = asyncio.get_running_loop().create_future()
            await self._reader
        if not self._chunks:
            if self._error is not None:
                raise ConnectionError(str(self._error))
            return b""
        chunk = self._chunks.popleft()
        was_full = self._buffered > _PAUSE_AT_BYTES
        self._buffered -= len(chunk)
        if was_full and self._buffered <= _PAUSE_AT_BYTES and not self._ended:
            self._open_transport().resume_reading()
        return chunk

    def write(self, data: bytes) -> None:
        self._open_transport().write(data)

    def _open_transport(self) -> asyncio.Transport:
        if self._transport is None or self._ended:
            raise ConnectionError("the server closed the connection")
        return self._transport

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._ended = False

    def data_received(self, data: bytes) -> None:
        self._chunks.append(data)
        was_full = self._buffered > _PAUSE_AT_BYTES
        self._buffered += len(data)
        if not was_full and self._buffered > _PAUSE_AT_BYTES and self._transport is not None:
            self._transport.pause_reading()
        self._wake_reader()

    def connection_lost(self, exc: Exception | None) -> None:
        self._ended = True
        self._error = self._error or exc
        self._wake_reader()

    def _wake_reader(self) -> None:
        if self._reader is not None and not self._reader.done():
            self._reader.set_result(None)
