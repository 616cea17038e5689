"""One HTTP/1.1 connection, direct or through a proxy. h11 speaks the protocol."""

import base64
from collections.abc import Mapping
from typing import NamedTuple

import h11
import httpx

from websearch._http.guard import Guard
from websearch._http.sockets import Socket
from websearch._http.tls import tls_context

_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
_MAX_HEAD_BYTES = 100_000


class Route(NamedTuple):
    """Connections are shared only where all of this is equal, the guard included."""

    scheme: str
    host: str
    port: int
    proxy: httpx.URL | None
    guard: Guard | None


def route_to(url: httpx.URL, proxy: httpx.URL | None, guard: Guard | None) -> Route:
    return Route(url.scheme, url.raw_host.decode(), url.port or _PORTS[url.scheme], proxy, guard)


def _new_protocol() -> h11.Connection:
    return h11.Connection(h11.CLIENT, max_incomplete_event_size=_MAX_HEAD_BYTES)


class Connection:
    """Providers hold an httpx client, so failures come out as httpx's exceptions."""

    def __init__(self, route: Route) -> None:
        self.route = route
        self.socket = Socket()
        self._protocol = _new_protocol()
        self._forwarded = False

    async def open(self, env: Mapping[str, str]) -> None:
        scheme, host, port, proxy, guard = self.route
        try:
            if proxy is None:
                await self.socket.connect(host, port, guard)
            else:
                await self._open_through(proxy, env)
            if scheme == "https":
                await self.socket.start_tls(tls_context(env), host)
        except (OSError, UnicodeError) as error:
            way = f" through the proxy {proxy.host}" if proxy else ""
            cause = str(error) or type(error).__name__
            raise httpx.ConnectError(f"no connection to {host}{way}: {cause}") from None

    async def _open_through(self, proxy: httpx.URL, env: Mapping[str, str]) -> None:
        scheme, host, port, _, _ = self.route
        via = route_to(proxy, None, None)
        await self.socket.connect(via.host, via.port, None)  # the user chose it
        if via.scheme == "https":
            await self.socket.start_tls(tls_context(env), via.host)
        authority = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        if via.scheme.startswith("socks"):
            from websearch._http.socks import open_tunnel

            await open_tunnel(self.socket, proxy, host, port)
        elif scheme == "https":
            headers = [(b"Host", authority.encode()), *_proxy_login(proxy)]
            head = await self._ask("CONNECT", authority.encode(), headers, b"")
            if head.status_code >= 300:
                raise httpx.ProxyError(f"the proxy answered HTTP {head.status_code}")
            self._protocol = _new_protocol()
        else:
            self._forwarded = True

    async def send(self, request: httpx.Request) -> h11.Response:
        """Returns the head of the reply. `read` gives its body."""
        target, headers = request.url.raw_path, request.headers.raw
        if self._forwarded and self.route.proxy is not None:
            target = b"http://" + request.url.netloc + target
            headers += _proxy_login(self.route.proxy)
        return await self._ask(request.method, target, headers, request.content)

    async def _ask(
        self, method: str, target: bytes, headers: list[tuple[bytes, bytes]], body: bytes
    ) -> h11.Response:
        send = self._protocol.send
        try:
            head = send(h11.Request(method=method, target=target, headers=headers))
            self.socket.write(head + send(h11.Data(body)) + send(h11.EndOfMessage()))
        except h11.LocalProtocolError as error:
            raise httpx.LocalProtocolError(str(error)) from None
        except OSError as error:
            raise httpx.WriteError(str(error)) from None
        while not isinstance(event := await self._next_event(), h11.Response):
            pass  # such as 103 Early Hints
        return event

    async def read(self) -> bytes:
        """The next piece of the body. Empty at its end."""
        event = await self._next_event()
        return bytes(event.data) if isinstance(event, h11.Data) else b""

    async def _next_event(self) -> object:
        protocol = self._protocol
        try:
            while (event := protocol.next_event()) is h11.NEED_DATA:
                data = await self.socket.read()
                if not data and protocol.their_state is h11.SEND_RESPONSE:
                    raise httpx.RemoteProtocolError("the server hung up without an answer")
                protocol.receive_data(data)
        except h11.RemoteProtocolError as error:
            raise httpx.RemoteProtocolError(str(error)) from None
        except OSError as error:
            raise httpx.ReadError(str(error)) from None
        if event is h11.PAUSED:
            raise httpx.RemoteProtocolError("the server switched to another protocol")
        return event

    def recycle(self) -> bool:
        """Make it ready for another request, if the last one ended cleanly."""
        protocol = self._protocol
        clean = protocol.our_state is protocol.their_state is h11.DONE
        if clean := clean and not protocol.trailing_data[0]:
            protocol.start_next_cycle()
        return clean


def _proxy_login(proxy: httpx.URL) -> list[tuple[bytes, bytes]]:
    login = base64.b64encode(f"{proxy.username}:{proxy.password}".encode())
    return [(b"Proxy-Authorization", b"Basic " + login)] if proxy.userinfo else []
