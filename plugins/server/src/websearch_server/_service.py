"""The client as a remote caller may use it. The rules that all dialects share are here."""

import asyncio
import functools
import math
import time
from collections.abc import Awaitable, Iterable
from typing import Any, Literal, TypeVar

from attrs import evolve, frozen

from websearch import AsyncClient, ErrorCode, FetchResult, Ranking, SearchResult, WebError
from websearch.serving import RefusalError
from websearch_server._capacity import Capacity
from websearch_server._monitoring import Record

R = TypeVar("R", SearchResult, FetchResult)
Pages = dict[str, FetchResult | WebError]
# Any other failure would hold for every page, such as a spent budget.
_FAILURES_OF_A_PAGE = {
    ErrorCode.BLOCKED_URL,
    ErrorCode.FETCH_TOO_LARGE,
    ErrorCode.INVALID_URL,
    ErrorCode.PROVIDER_ERROR,
    ErrorCode.REDIRECT_BLOCKED,
    ErrorCode.TIMEOUT,
    ErrorCode.UNSUPPORTED_CONTENT_TYPE,
}


@frozen
class Service:
    """For one request, which holds one place of `capacity`. Its calls are noted in `record`."""

    client: AsyncClient
    _capacity: Capacity
    _record: Record

    async def search(
        self,
        query: str | list[str],
        *,
        max_results: int | None = None,
        max_age: float | None = None,
        **options: Any,
    ) -> SearchResult:
        """A cached result that is more than `max_age` seconds old is asked for again."""
        self._note([query] if isinstance(query, str) else query, options)
        self._check_provider("search", options.get("provider"))
        notes = []
        # The client lets its owner's own code exceed a limit that was never saved.
        if max_results and max_results > (limit := self.client.config().limits.max_results):
            notes.append(f"The results were limited to {limit}, this server's limits.max_results.")
            max_results = limit
        search = functools.partial(self.client.search, query, max_results=max_results, **options)
        result = await self._noted(search())
        if max_age is not None and result.cached and _age(result) > max_age:
            result = await self._noted(search(cache=False))
        return evolve(result, warnings=(*notes, *result.warnings)) if notes else result

    async def fetch(self, url: str, **options: Any) -> FetchResult:
        self._note([url], options)
        self._check_provider("fetch", options.get("provider"))
        return await self._noted(self.client.fetch(url, **options))

    async def rank(self, question: str, texts: list[str], *, timeout: float) -> Ranking:
        self._note([question], {})
        with self.client.on_behalf_of(self._record.caller):
            return await self.client.rank(question, texts, timeout=timeout)

    def at_most(self, seconds: float) -> float:
        """For a time-out that no person chose, which needs no warning when it is lowered."""
        return min(seconds, self.client.config().limits.timeout)

    async def page(self, url: str, **options: Any) -> FetchResult:
        """For hosts that read only the text: an error page is a failure, and a cut is marked."""
        # They cannot read on, so a `#section` must not narrow the page.
        try:
            page = await self.fetch(url, offset=0, **options)
        except WebError as error:
            if error.code == ErrorCode.PROVIDER_ERROR and error.message.includes("page.unread"):
                raise _unreadable(error.message) from None
            raise
        problem = None
        if (page.status_code or 200) >= 400:
            problem = f"The page answered HTTP {page.status_code}."
        elif not page.content.strip():
            problem = " ".join(page.warnings) or "The page has no text."
        if problem:
            failure = _unreadable(problem)
            self._record.failures.append(failure.code)
            self._record.messages.append(failure.message)
            raise failure
        if page.match in ("weak", "none") and page.truncated:
            note = "[The page does not match the query well, and may not hold the answer.]"
            page = evolve(page, content=f"{note}\n\n{page.content}")
        if page.next_offset is None:
            return page
        note = f"[This is {page.next_offset:,} of the page's {page.total_chars:,} characters.]"
        return evolve(page, content=f"{page.content}\n\n{note}")

    async def page_or_error(self, url: str, **options: Any) -> FetchResult | WebError:
        try:
            return await self.page(url, **options)
        except WebError as error:
            return error

    async def pages(self, urls: Iterable[str], **options: Any) -> Pages:
        """By the URL as it was asked for. Raises if none was read, for no fault of the pages."""

        async def outcome(url: str) -> FetchResult | WebError:
            await self._capacity.stagger(self._record.caller)
            return await self.page_or_error(url, **options)

        distinct = dict.fromkeys(urls)
        more = max(min(len(distinct), self._capacity.limit) - 1, 0)
        with self._capacity.reserve(more, self._record.caller):
            outcomes = await asyncio.gather(*map(outcome, distinct))
        failures = [each for each in outcomes if isinstance(each, WebError)]
        general = [each for each in failures if not is_failure_of_page(each)]
        if general and len(failures) == len(outcomes):
            raise general[0]
        return dict(zip(distinct, outcomes, strict=True))

    async def pages_of(self, result: SearchResult, **options: Any) -> Pages:
        """Never raises, as the search is paid for and still of use."""
        urls = [source.url for source in result.sources]
        try:
            return await self.pages(urls, **options)
        except WebError as error:
            return dict.fromkeys(urls, error)

    def _note(self, asked: list[str], options: dict[str, Any]) -> None:
        self._record.asked += asked
        self._record.sent += [str(v) for v in options.values() if isinstance(v, str | list)]

    def _check_provider(self, kind: Literal["search", "fetch"], provider: str | None) -> None:
        """A key in the environment is not the owner's wish that others spend it."""
        if provider is None:
            return
        offered = self.client.config().routing(kind).order or self.client.selection(kind).providers
        if provider.strip().lower() not in offered:
            cause = f"That {kind} provider is not offered here."
            raise WebError(ErrorCode.FORBIDDEN, cause, remedy=f"Use one of: {', '.join(offered)}.")

    async def _noted(self, call: Awaitable[R]) -> R:
        try:
            with self.client.on_behalf_of(self._record.caller):
                result = await call
        except WebError as error:
            self._record.failures.append(error.code)
            self._record.messages.append(error.message)
            self._record.attempts += error.attempts
            raise
        self._record.cached.append(result.cached)
        self._record.attempts += result.attempts
        return result


def is_failure_of_page(outcome: FetchResult | WebError) -> bool:
    return isinstance(outcome, WebError) and outcome.code in _FAILURES_OF_A_PAGE


def page_warnings(pages: Pages) -> list[str]:
    return [
        f"{url}: {warning}"
        for url, page in pages.items()
        for warning in (page.warnings if isinstance(page, FetchResult) else [page.message])
    ]


def _unreadable(message: str) -> WebError:
    """The fault is the page's. A 5xx would make clients ask, and perhaps pay, again."""
    return RefusalError(422, ErrorCode.PROVIDER_ERROR, message, "")


def _age(result: SearchResult) -> float:
    return time.time() - result.fetched_at.timestamp() if result.fetched_at else math.inf
