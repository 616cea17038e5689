"""The fetch provider, which is also the converter of what other providers download."""

import contextlib

import httpx
from attrs import evolve

from websearch import Context, ErrorCode, FetchRequest, FetchResult, Freshness, Message, WebError
from websearch_http._convert.dispatch import convert, convert_all
from websearch_http._convert.lanes import as_page
from websearch_http._convert.viewers import read_viewer, unfollowed
from websearch_http._fetch.bot_checks import bot_check_error, has_bot_check_header
from websearch_http._fetch.caching import cache_headers, revalidated
from websearch_http._fetch.directives import with_headers
from websearch_http._fetch.download import Download, announced_size, download, max_bytes, page_limit
from websearch_http._fetch.memory import Room
from websearch_http._fetch.redirects import MetaRefresh, RedirectChain
from websearch_http._fetch.robots import Robots
from websearch_http._files.api_viewers import Viewer
from websearch_http._settings import Settings

_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
# For `raw` and `links`, since a site's Markdown has neither its markup nor its navigation.
_ACCEPT_HTML = "text/html, application/xhtml+xml, */*;q=0.8"
_UNREADABLE = (ErrorCode.UNSUPPORTED_CONTENT_TYPE, ErrorCode.FETCH_TOO_LARGE)


class Http:
    id = "http"
    label = "Local reader"
    description = "Downloads pages and documents from this machine and keeps their main content."
    billing = "free"
    default = True
    renders = False
    public_addresses_only = True
    fetch_options = ("raw", "links", "focus")
    settings_class = Settings
    formats = ("*",)

    def __init__(self) -> None:
        self._robots = Robots(as_page)

    def allows_claims(self, context: Context[Settings]) -> bool:
        """A site's API would give a page that its robots.txt may forbid."""
        return not context.settings.respect_robots

    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        chain = RedirectChain(httpx.URL(request.url), request.on_redirect)
        while True:
            try:
                async with contextlib.AsyncExitStack() as held:
                    result = await self._visit(chain, request, context, Room(held, context))
                if isinstance(result, FetchResult):
                    return result
            except WebError as error:
                if not chain.redirects or error.code != ErrorCode.BLOCKED_URL:
                    raise
                # Without this the message would name a host that the caller never asked for.
                said = Message(
                    "http.redirected", "The page redirects. {reason}", reason=error.message
                )
                raise WebError(error.code, said) from None
            if result is not None:
                return await read_viewer(result, chain, request, context, self.fetch)

    async def convert(
        self, response: httpx.Response, request: FetchRequest, context: Context[Settings]
    ) -> FetchResult:
        """Convert what a caller or another provider got. A page is taken to be rendered."""
        received = await _receive(response, request, context.settings)
        if isinstance(received, FetchResult):
            return received
        if response.extensions.get("all_content") and received.kind == "html":
            return await convert_all(received, context)
        rendered = response.extensions.get("rendered", True)
        outcome = await convert(received, request, context, rendered=rendered)
        if isinstance(outcome, FetchResult):
            return outcome
        if isinstance(outcome, Viewer):
            return await unfollowed(outcome, received, request, context)
        cause = "The page only leads to {url}, which was not read."
        note = Message("http.only-leads", cause, url=outcome.location)
        return received.result("", warnings=[note], canonical_url=outcome.location)

    async def _visit(
        self, chain: RedirectChain, request: FetchRequest, context: Context[Settings], room: Room
    ) -> FetchResult | Viewer | None:
        """Request the chain's current URL. Return None if that redirects."""
        settings = context.settings
        user_agent = settings.user_agent or context.http.headers["User-Agent"]
        if settings.respect_robots:
            await self._robots.check(chain.url, user_agent, context)
        accept = _ACCEPT_HTML if request.raw or request.links else _ACCEPT
        # An ETag or a date is valid only at the address that gave it.
        previous = request.previous
        previous = previous if previous and previous.url == str(chain.url) else None
        outgoing = context.http.build_request(
            "GET",
            chain.url,
            headers={
                "Accept": accept,
                "User-Agent": user_agent,
                **cache_headers(request, previous),
            },
            extensions={"max_bytes": max_bytes(request, settings)},
        )
        chain.cookies.set_cookie_header(outgoing)
        async with contextlib.aclosing(await context.http.send(outgoing, stream=True)) as response:
            chain.cookies.extract_cookies(response)
            chain.freshness = Freshness.from_headers(response.headers).within(chain.freshness)
            if chain.follow_if_redirect(response):
                return None
            received: Download | FetchResult
            if previous and response.status_code == 304:
                return with_headers(revalidated(previous, chain.freshness), response)
            if context.has_converter(response, request):
                size = announced_size(response) or page_limit(request)
                await room.reserve(min(size, max_bytes(request, settings)), is_document=True)
                received = await context.convert(response, request)
            else:
                received = await _receive(response, request, settings, room)
        if isinstance(received, Download):
            outcome = await convert(received, request, context, rendered=False)
            if isinstance(outcome, MetaRefresh):
                chain.follow(outcome.location)
                return None
            if isinstance(outcome, Viewer):
                return outcome
            received = outcome
        wait = context.error(response, detail="").retry_after if response.is_error else None
        freshness = chain.freshness.within(received.freshness)
        return evolve(with_headers(received, response), freshness=freshness, retry_after=wait)


async def _receive(
    response: httpx.Response, request: FetchRequest, settings: Settings, room: Room | None = None
) -> Download | FetchResult:
    url, status = str(response.url), response.status_code
    if has_bot_check_header(response):
        raise bot_check_error(url, status)
    try:
        return await download(response, settings, page_limit(request), room)
    except WebError as error:
        if status < 400 or error.code not in _UNREADABLE:
            raise
        # For an error page, the status matters more than the body.
        cause = "The page answered HTTP {status}, with a body that cannot be read."
        note = Message("http.unreadable-body", cause, status=status)
        return FetchResult(url=url, status_code=status, content="", warnings=[note])
