"""The `httpx.AsyncClient` in a provider's context."""

import contextlib
import re
import time
from datetime import timedelta
from typing import Any

import httpx

from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._network.body import BoundedBody
from websearch._network.guard import Guard, is_loopback
from websearch._network.metering import metering_of
from websearch._network.network import Network
from websearch._network.proxies import Proxies, Route
from websearch._version import VERSION

_HEADERS = {"User-Agent": f"websearch/{VERSION}", "Accept-Encoding": "gzip"}
_REWRITTEN = (b"location", b"content-encoding")
_OF_ENCODING = (b"content-encoding", b"content-length")
_AUTHORITY_OR_HIGH_BYTE = re.compile(rb"^(?:\w+:)?//[^/?#]*|([\x80-\xff])")


class ProviderClient(httpx.AsyncClient):
    """One provider's requests, within its guard, its proxy and the rules for its key.

    httpx's own `send` keeps cookies, logs URLs, expands bodies without limit and carries key
    headers across redirects. This one does none of that, and never follows a redirect.
    """

    def __init__(
        self,
        network: Network,
        provider: str,
        proxies: Proxies,
        guard: Guard | None,
        *,
        has_key: bool,
        allow_insecure_key: bool,
    ) -> None:
        unused = httpx.AsyncBaseTransport()
        super().__init__(transport=unused, headers=_HEADERS, trust_env=False, timeout=None)
        self._network = network
        self._provider = provider
        self._proxies = proxies
        self._guard = guard
        self._has_key = has_key
        self._needs_tls = has_key and not allow_insecure_key

    def check(self, url: httpx.URL) -> None:
        if url.scheme not in ("http", "https") or not url.host:
            raise WebError(
                ErrorCode.INVALID_URL, "Only absolute http and https URLs can be requested."
            )
        if url.userinfo:
            raise WebError(ErrorCode.BLOCKED_URL, "A URL must not hold a user name or password.")
        if self._guard is not None:
            self._guard.check_host(url.raw_host.decode())
        if self._needs_tls and url.scheme == "http" and not is_loopback(url.host):
            message = Message(
                "key.unencrypted",
                "The key of {id} would go to {host} unencrypted.",
                "Use an https:// address, or run "
                '"websearch config set providers.{id}.allow_insecure_key true".',
                id=self._provider,
                host=url.host,
            )
            raise WebError(ErrorCode.INVALID_CONFIG, message)

    async def send(
        self,
        request: httpx.Request,
        *,
        stream: bool = False,
        auth: Any = httpx.USE_CLIENT_DEFAULT,
        **_: Any,
    ) -> httpx.Response:
        scheme = self.auth if auth is httpx.USE_CLIENT_DEFAULT else self._build_auth(auth)
        history: list[httpx.Response] = []
        async with contextlib.aclosing((scheme or httpx.Auth()).async_auth_flow(request)) as flow:
            request = await anext(flow)
            while True:
                response = await self._exchange(request)
                response.history = history.copy()
                try:
                    for hook in self.event_hooks["response"]:
                        await hook(response)
                    if not stream:
                        await response.aread()
                    request = await flow.asend(response)
                    await response.aread()
                except StopAsyncIteration:
                    return response
                except BaseException:
                    await response.aclose()
                    raise
                history.append(response)

    async def _exchange(self, request: httpx.Request) -> httpx.Response:
        for hook in self.event_hooks["request"]:
            await hook(request)
        url = request.url
        self.check(url)
        route = Route(url.scheme, url.host, url.port, self._proxies.route(url), self._guard)
        metering = metering_of(self._provider) if request.extensions.get("billed", True) else None
        if metering:
            await metering.count_now()
        # Even a GET may be billed.
        idempotent = request.method == "GET" and not (self._has_key or metering)
        started = time.perf_counter()
        response = await self._network.send(request, route, idempotent=idempotent)
        response.request, response.stream = request, BoundedBody(response, request)
        if any(name.lower() in _REWRITTEN for name, _ in response.headers.raw):
            # The body is decoded already, so its encoding and its length no longer hold.
            dropped = _OF_ENCODING if "content-encoding" in response.headers else ()
            response.headers = httpx.Headers(
                [
                    (name, _escaped(value) if name.lower() == b"location" else value)
                    for name, value in response.headers.raw
                    if name.lower() not in dropped
                ]
            )
        response.elapsed = timedelta(seconds=time.perf_counter() - started)
        return response


def _escaped(location: bytes) -> bytes:
    """The server must get back the bytes that it sent, in whatever charset they are."""
    return _AUTHORITY_OR_HIGH_BYTE.sub(
        lambda found: b"%%%02X" % found[1][0] if found[1] else found[0], location
    )
