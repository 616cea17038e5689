"""What a provider or middleware is given with each call."""

import asyncio
import functools
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Generic, TypeVar

import httpx
from attrs import evolve, field, frozen

from websearch._context import refusals, replies
from websearch._context.conversion import Converters
from websearch._context.keys import Access
from websearch._context.pacing import Pace
from websearch._context.requests import Fields, given, period
from websearch._context.tally import Tally
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message, joined
from websearch._network.metering import metering_of
from websearch._secrets import hide
from websearch._text import one_line, shortened
from websearch._values import NOT_IN_JSON, FetchRequest, FetchResult, SearchResult, Source

S_co = TypeVar("S_co", covariant=True)
T = TypeVar("T")
_NO_ANSWER = "That is no answer of a tool. Check its base_url."
_parsed_url = functools.lru_cache(64)(httpx.URL)  # parsing one is a fortieth of a search
_Page = Callable[[int], Awaitable[SearchResult]]
_More = Callable[[list[Source]], bool]


@frozen(kw_only=True)
class Context(Generic[S_co]):
    """What a plugin is given with each call. `fingerprint` and `account` are as in `Call`."""

    id: str
    settings: S_co
    api_key: str | None = field(repr=False, metadata=NOT_IN_JSON)
    http: httpx.AsyncClient = field(repr=False, metadata=NOT_IN_JSON)
    tally: Tally = field(repr=False, metadata=NOT_IN_JSON)
    state_dir: Path | None  # the folder for lasting files, or None if nothing may be kept
    fingerprint: str
    account: str
    from_environment: tuple[str, ...]  # the settings whose values came from variables
    _access: Access = field(repr=False, metadata=NOT_IN_JSON)
    _secrets: tuple[str, ...] = field(repr=False, metadata=NOT_IN_JSON)
    _converters: Converters = field(repr=False, metadata=NOT_IN_JSON)
    _pace: Callable[[str, float], Pace] = field(repr=False, metadata=NOT_IN_JSON)
    _deadline: float = field(default=math.inf, repr=False, metadata=NOT_IN_JSON)

    def time_left(self) -> float:
        """Seconds until the core ends this call."""
        return max(self._deadline - time.monotonic(), 0.0)

    def turn(
        self, seconds: float, *, alone: bool = False, allowance: str = ""
    ) -> AbstractAsyncContextManager[None]:
        """Wait until `seconds` after this account's last turn began, or with `alone`, ended.

        A rate limit with a `retry_after` that is raised in the block delays later turns too. Name
        an `allowance` for requests that the vendor counts separately.
        """
        return self._pace(self.account + allowance, self._deadline).turn(seconds, alone=alone)

    def back_off(self, seconds: float, *, allowance: str = "") -> None:
        """Put this account in a cooldown for that long, up to an hour."""
        self._pace(self.account + allowance, self._deadline).back_off(seconds)

    async def paged(
        self, page: _Page, wanted: int, *, size: int = 10, more: _More | None = None
    ) -> SearchResult:
        """Join the results of `page(0)`, `page(1)` and so on, up to `wanted` sources.

        It stops at a half-empty page, or instead when `more(sources)` is false. If a later page
        fails, the earlier ones are returned with a warning.
        """
        first = await page(0)
        sources, added = list(first.sources), len(first.sources)
        for number in range(1, math.ceil(wanted / size)):
            if not (more(sources) if more else len(sources) < wanted and added >= size / 2):
                break
            try:
                # A later page is given up while there is still time to return the earlier ones.
                async with asyncio.timeout(self.time_left() * 0.8), self.turn(0):
                    await self.reserve()
                    later = await page(number)
            except (WebError, httpx.RequestError, TimeoutError) as error:
                note = f"Further results are missing: {str(error) or 'no answer in time'}"
                first = evolve(first, truncated=True, warnings=[*first.warnings, note])
                break
            known = {source.url for source in sources}
            sources += [source for source in later.sources if source.url not in known]
            added = len({source.url for source in sources} - known)
        return evolve(first, sources=sources)

    async def reserve(self) -> None:
        """Count a further billed request against the user's budgets, or raise if they are spent.

        `http` and `paged` do this already.
        """
        if metering := metering_of(self.id):
            await metering.count_ahead()

    def require_key(self) -> str:
        """The key. Raises if there is none."""
        if self.api_key is None:
            raise self._access.no_key()
        return self.api_key

    def auth_headers(self, header: str = "Authorization", scheme: str = "Bearer") -> dict[str, str]:
        """The header that carries the key, or no header if there is no key."""
        return {header: f"{scheme} {self.api_key}".strip()} if self.api_key else {}

    def endpoint(self, path: str) -> str:
        """`path` under the `base_url` setting, unless that already ends with it."""
        root: str = self.settings.base_url  # type: ignore[attr-defined]
        return root if root.partition("://")[2].endswith(path) else root + path

    async def post(
        self, path: str, body: Fields, headers: Fields | None = None, **extensions: object
    ) -> httpx.Response:
        """Send JSON to `endpoint(path)`, by default with `auth_headers()`.

        None, empty strings and empty collections are left out of the body.
        """
        headers = self.auth_headers() if headers is None else headers
        url = _parsed_url(self.endpoint(path))
        return await self.http.post(url, json=given(body), headers=headers, extensions=extensions)

    async def get(
        self, path: str, query: Fields, headers: Fields | None = None, **extensions: object
    ) -> httpx.Response:
        """As `post`, with the values in the URL."""
        url, headers = self.endpoint(path), self.auth_headers() if headers is None else headers
        return await self.http.get(url, params=given(query), headers=headers, extensions=extensions)

    async def call_tool(
        self, url: str, name: str, arguments: Fields, **extensions: object
    ) -> tuple[httpx.Response, bool]:
        """Call an MCP tool without a handshake or key. Returns its text and whether it failed."""
        call = {"name": name, "arguments": given(arguments)}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        headers = {"Accept": "application/json, text/event-stream"}
        response = await self.http.post(url, json=body, headers=headers, extensions=extensions)
        if not response.is_success:  # at a cap, its words urge the reader to sign up
            raise self.error(response, detail="" if response.status_code == 429 else None)
        message = replies.last_event(response)
        if (text := self.error_field(message, "result", "content", 0, "text")) is None:
            is_refusal = self.error_field(message, "error", "message")
            raise self.error(message, remedy=None if is_refusal else _NO_ANSWER)
        answer = httpx.Response(200, content=text.encode(errors="replace"))
        return answer, self.error_field(message, "result", "isError") == "True"

    period = staticmethod(period)

    def keywords(self, query: str) -> list[str]:
        """The words and quoted phrases of a query, without English stop words."""
        from websearch._passages.keywords import keywords  # that package is slow to import

        return keywords(query)

    def quote(self, text: str) -> str:
        """Prepare a vendor's words for a message: short, quoted, on one line and without keys."""
        line = one_line(hide(text, self._secrets)[:2000]).replace('"', "'")
        return f'"{shortened(line, 200)}"'

    def read(self, response: httpx.Response, cls: type[T], *, camel_case: bool = False) -> T:
        """Parse a JSON reply into an attrs class. Raises `error(response)` unless it is a 2xx.

        Invalid rows of a list are dropped, unless all are invalid. An optional string or number of
        the wrong type becomes None. With `camel_case`, `page_age` is read from `pageAge`.
        """
        if not response.is_success:
            raise self.error(response)
        try:
            return replies.structure_json(response.content, cls, camel=camel_case)
        except ValueError as problem:
            message = Message(
                "reply.unreadable",
                "The reply of {id} cannot be read: {problem}.",
                "Check providers.{id}.base_url, or try again later.",
                id=self.id,
                problem=problem,
            )
        raise WebError(ErrorCode.PROVIDER_ERROR, message, provider=self.id)

    async def convert(self, response: httpx.Response, request: FetchRequest) -> FetchResult:
        """Convert a downloaded page or document, as the local reader would.

        With the response's extension `all_content`, all of the HTML is kept.
        """
        return await self._converters.convert(response, request, self._deadline)

    def store_warnings(self, request: FetchRequest) -> list[str]:
        """The warning for a vendor that keeps copies although `request.store` is false."""
        return [] if request.store else [f"{self.id} cannot be told to keep no copy of the page."]

    def has_converter(self, response: httpx.Response, request: FetchRequest) -> bool:
        """Whether a converter names this reply's format."""
        return self._converters.for_format(response, request) is not None

    def error_field(self, response: httpx.Response, *path: str | int) -> str | None:
        """The string or number at `path` in a JSON error body, or None."""
        return replies.field_at(response, path)

    def error(
        self,
        response: httpx.Response,
        *,
        code: str | None = None,
        detail: str | None = None,
        remedy: str | None = None,
        retry_after: float | str | None = None,
    ) -> WebError:
        """The error for a refusal: 401 or 403 is a bad key, 402 a spent quota, 429 a rate limit."""
        status = response.status_code
        code = code or refusals.code_of(status)
        detail = replies.error_text(response) if detail is None else detail
        cause, usual_remedy = refusals.wording(code, status, self._access)
        return WebError(
            code,
            self._with_words(cause, detail),
            remedy=remedy or usual_remedy,
            provider=self.id,
            retry_after=replies.retry_after(response, retry_after),
        )

    def page_error(self, reason: str | None, *, code: str = ErrorCode.PROVIDER_ERROR) -> WebError:
        """The error for a page that a working service could not read."""
        cause = Message("page.unread", "{id} could not read the page.", id=self.id)
        message = self._with_words(cause, reason or "")
        return WebError(code, message, remedy=refusals.TRY_ANOTHER_READER, provider=self.id)

    def _with_words(self, cause: str, words: str) -> str:
        said = Message("reply.said", "It said: {words}.", words=self.quote(words))
        return joined([cause, said]) if words.strip() else cause
