"""The `httpx.AsyncClient` in a provider's context."""

from typing import Any

import httpx
from attrs import field, frozen

from websearch._errors import WebError
from websearch._http.body import MAX_REPLY_BYTES, BoundedBody
from websearch._http.connection import route_to
from websearch._http.guard import Guard, is_loopback
from websearch._http.network import Network
from websearch._http.proxies import Proxies
from websearch._version import VERSION

_HEADERS = {"User-Agent": f"websearch/{VERSION}", "Accept-Encoding": "gzip"}


@frozen(kw_only=True)
class Policy:
    """What one provider's requests may do."""

    provider: str
    proxies: Proxies
    guard: Guard | None = None
    has_key: bool = False
    allow_insecure_key: bool = False
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def check(self, url: httpx.URL) -> None:
        if url.scheme not in ("http", "https") or not url.host:
            raise WebError("WEB_INVALID_URL", "Only absolute http and https URLs can be requested.")
        if url.userinfo:
            raise WebError("WEB_BLOCKED_URL", "A URL must not hold a user name or password.")
        if self.guard is not None:
            self.guard.check_host(url.raw_host.decode())
        exposed = self.has_key and url.scheme == "http" and not is_loopback(url.host)
        if exposed and not self.allow_insecure_key:
            raise WebError(
                "WEB_INVALID_CONFIG",
                f"The key of {self.provider} would go to {url.host} unencrypted. Use an https:// "
                f'address, or run "websearch config set providers.{self.provider}.'
                'allow_insecure_key true".',
            )


class ProviderClient(httpx.AsyncClient):
    """Builds requests as httpx does, and sends them our way.

    httpx's own `send` keeps cookies, logs URLs, expands bodies without limit and carries key
    headers across redirects. This one does none of that, and never follows a redirect.
    """

    def __init__(self, network: Network, policy: Policy) -> None:
        unused = httpx.AsyncBaseTransport()
        super().__init__(transport=unused, headers=_HEADERS, trust_env=False, timeout=None)
        self._network = network
        self._policy = policy

    async def send(
        self, request: httpx.Request, *, stream: bool = False, auth: Any = None, **_: Any
    ) -> httpx.Response:
        self._network.check_open()
        self._policy.check(request.url)
        if isinstance(auth, tuple | httpx.Auth):
            scheme = httpx.BasicAuth(*auth) if isinstance(auth, tuple) else auth
            request = await anext(scheme.async_auth_flow(request))
        status, headers, raw = await self._exchange(request)
        # The body below is already decoded, so httpx must not see this header.
        encodings = headers.pop("content-encoding", "")
        length = "" if request.method == "HEAD" else headers.get("content-length", "")
        max_bytes = request.extensions.get("max_bytes", MAX_REPLY_BYTES)
        body = BoundedBody(raw, encodings, length, max_bytes)
        if stream:
            return httpx.Response(status, headers=headers, stream=body, request=request)
        try:
            content = b"".join([piece async for piece in body])
        finally:
            await body.aclose()
        return httpx.Response(status, headers=headers, content=content, request=request)

    async def _exchange(
        self, request: httpx.Request
    ) -> tuple[int, httpx.Headers, httpx.AsyncByteStream]:
        if self._network.transport is not None:
            reply = await self._network.transport.handle_async_request(request)
            assert isinstance(reply.stream, httpx.AsyncByteStream)
            return reply.status_code, reply.headers.copy(), reply.stream
        policy = self._policy
        free = request.method == "GET" and not policy.has_key
        route = route_to(request.url, policy.proxies.route(request.url), policy.guard)
        exchange = await self._network.pool().send(request, route, free=free)
        return exchange.status, httpx.Headers(exchange.headers), exchange
