"""The reader's requests: the token, redirects, the allowance and paging."""

import asyncio
from typing import TypeVar

import httpx
from attrs import frozen

from websearch import Context, ErrorCode, WebError
from websearch_github._errors import refusal, seconds_until_reset
from websearch_github._settings import Settings

T = TypeVar("T")
_JSON = "application/vnd.github+json"
_MAX_BYTES = 25_000_000
_MAX_REDIRECTS = 3
_PAGE_SIZE = 100
# Without a token there are 60 requests an hour, and one thread must not use them all.
_MAX_ANONYMOUS_PAGES = 10


@frozen
class Api:
    context: Context[Settings]

    @property
    def has_token(self) -> bool:
        return self.context.settings.read_with_token and self.context.api_key is not None

    async def get(self, path: str, accept: str = _JSON, **query: str | int) -> httpx.Response:
        """A success or a 404. Any other reply is raised."""
        url = httpx.URL(self.context.settings.base_url + path, params=query)
        headers = {"Accept": accept, "X-GitHub-Api-Version": "2022-11-28"}
        if self.has_token:
            return await self._send(url, headers | self.context.auth_headers(), "token")
        return await self._send(url, headers, "anonymous")

    async def download(self, path: str) -> httpx.Response:
        """From the host of raw files, which never gets the token."""
        url = httpx.URL(self.context.settings.raw_url.rstrip("/") + path)
        return await self._send(url, {}, "files")

    def found(self, response: httpx.Response) -> httpx.Response:
        if response.status_code == 404:
            cause = "github did not find that (HTTP 404). It may be private, moved or deleted."
            raise WebError(ErrorCode.PROVIDER_ERROR, cause)
        return response

    def read(self, response: httpx.Response, cls: type[T]) -> T:
        return self.context.read(self.found(response), cls)

    async def rows(self, path: str, cls: type[list[T]], share: float) -> tuple[list[T], str | None]:
        """A whole list, or what came in that share of the time left and why the rest did not.

        The pages after the first are read from the end, since a thread ends with its outcome.
        """
        pages: dict[int, list[T]] = {}
        last, problem = 1, None
        try:
            async with asyncio.timeout(self.context.time_left() * share):
                while number := next((n for n in range(last, 0, -1) if n not in pages), None):
                    if len(pages) >= _MAX_ANONYMOUS_PAGES and not self.has_token:
                        problem = "Reading more takes a token and providers.github.read_with_token."
                        break
                    response = await self.get(path, per_page=_PAGE_SIZE, page=number)
                    pages[number] = self.read(response, cls)
                    last = max(last, _last_page(response))
        except (WebError, httpx.RequestError, TimeoutError) as error:
            if not pages:
                raise
            problem = str(error) or "The rest did not come in time."
        return [row for number in sorted(pages) for row in pages[number]], problem

    async def _send(
        self, url: httpx.URL, headers: dict[str, str], allowance: str
    ) -> httpx.Response:
        """Each `allowance` is counted apart from the others, and from that of searches."""
        context, limit = self.context, {"max_bytes": _MAX_BYTES}
        for _ in range(_MAX_REDIRECTS + 1):
            async with context.turn(0, allowance=allowance):
                response = await context.http.get(url, headers=headers, extensions=limit)
                error = refusal(response, context) if response.is_error else None
                is_limited = error and error.code == ErrorCode.PROVIDER_RATE_LIMITED
                wait = error.retry_after if error and is_limited else seconds_until_reset(response)
                context.back_off(wait or 0, allowance=allowance)
            if response.is_success or response.status_code == 404:
                return response
            if error:  # without its `retry_after`, which would stop searches too
                raise WebError(error.code, error.message)
            if (target := _redirect_within_host(url, response)) is None:
                break
            url = target
        raise context.error(response, remedy="Only redirects within its own host are followed.")


def _redirect_within_host(url: httpx.URL, response: httpx.Response) -> httpx.URL | None:
    """A renamed repository or a transferred issue. The token must not go anywhere else."""
    try:
        target = url.join(response.headers["location"])
    except (KeyError, httpx.InvalidURL):
        return None
    is_same = (target.scheme, target.userinfo, target.netloc) == (url.scheme, b"", url.netloc)
    return target if is_same else None


def _last_page(response: httpx.Response) -> int:
    link = response.links.get("last") or response.links.get("next") or {}
    number = httpx.QueryParams(link.get("url", "").partition("?")[2]).get("page", "")
    return int(number[:6]) if number.isdecimal() else 0
