"""robots.txt, as RFC 9309 has it: a missing file allows everything, and a failing one nothing."""

import asyncio
import re
import threading
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import httpx
from cachetools import TTLCache

from websearch import Context, ErrorCode, Message, WebError
from websearch_http._fetch.download import chunks_of, read_past
from websearch_http._fetch.redirects import RedirectChain

if TYPE_CHECKING:
    from protego import Protego

_MAX_SECONDS = 5
_MAX_BYTES = 512 * 1024
# Only the start is read, so a file that is announced as larger than usual need not be refused.
_HIGH_CAP = {"max_bytes": 50_000_000}
# Rules take as long to parse as a page with a tag for each so many bytes.
_BYTES_A_TAG = 32
_KEEP_SECONDS = 3600
_KEEP_SITES = 64
_AGENT_LINE = re.compile(r"^(\s*user[- ]?agent\s*[:\s]\s*[\w.-]+).*", re.IGNORECASE)
_OPT_OUT = 'To fetch it anyway, run "websearch config set providers.http.respect_robots false".'


class Robots:
    """Checks URLs against robots.txt, and keeps the rules of recently visited sites."""

    def __init__(self, as_page: Callable[[Callable[[], Any], int], Awaitable[Any]]) -> None:
        self._as_page = as_page
        self._rules: TTLCache[httpx.URL, Protego] = TTLCache(_KEEP_SITES, _KEEP_SECONDS)
        self._lock = threading.Lock()

    async def check(self, url: httpx.URL, user_agent: str, context: Context[Any]) -> None:
        if url.path == "/robots.txt":
            return
        rules = await self._rules_at(url.join("/robots.txt"), user_agent, context)
        names = re.sub(r"[\w.-]+", r"\g<0>/", user_agent)
        if not await self._as_page(lambda: rules.can_fetch(str(url), names), 0):
            cause = "The robots.txt of {host} does not allow this page."
            message = Message("http.robots-disallowed", cause, _OPT_OUT, host=url.host)
            raise WebError(ErrorCode.BLOCKED_URL, message)

    async def _rules_at(self, url: httpx.URL, user_agent: str, context: Context[Any]) -> "Protego":
        with self._lock:
            if (rules := self._rules.get(url)) is not None:
                return rules
        try:
            async with asyncio.timeout(min(_MAX_SECONDS, context.time_left() / 2)):
                body = await _download(url, user_agent, context.http)
        except TimeoutError:
            raise _unreadable(url, Message("http.robots-late", "did not arrive in time")) from None
        parsed: Protego = await self._as_page(lambda: _parse(body), len(body) // _BYTES_A_TAG)
        with self._lock:
            self._rules[url] = parsed
        return parsed


async def _download(url: httpx.URL, user_agent: str, http: httpx.AsyncClient) -> bytes:
    chain, headers = (
        RedirectChain(url),
        {"User-Agent": user_agent, "Accept": "text/plain, */*;q=0.1"},
    )
    while True:
        async with http.stream("GET", chain.url, headers=headers, extensions=_HIGH_CAP) as response:
            if chain.follow_if_redirect(response):
                continue
            if response.is_server_error or response.status_code == 429:
                status = response.status_code
                raise _unreadable(
                    url, Message("http.robots-status", "answered HTTP {status}", status=status)
                )
            return await _first_lines(response) if response.is_success else b""


async def _first_lines(response: httpx.Response) -> bytes:
    async with chunks_of(response) as chunks:
        body = await read_past(_MAX_BYTES, chunks)
    # Cut at the end of a line, since half a rule would match more than the whole one.
    return body[:_MAX_BYTES].rpartition(b"\n")[0] if len(body) > _MAX_BYTES else body


def _parse(body: bytes) -> "Protego":
    from protego import Protego

    # Protego takes `web` to mean `websearch`. With a slash after each name, only whole ones match.
    lines = body.decode("utf-8-sig", "replace").splitlines()
    return Protego.parse("\n".join(_AGENT_LINE.sub(r"\1/", line) for line in lines))


def _unreadable(url: httpx.URL, problem: str) -> WebError:
    cause = "The robots.txt of {host} {problem}, so the page counts as not allowed."
    remedy = f"Try again later. {_OPT_OUT}"
    message = Message("http.robots-unreadable", cause, remedy, host=url.host, problem=problem)
    return WebError(ErrorCode.BLOCKED_URL, message)
