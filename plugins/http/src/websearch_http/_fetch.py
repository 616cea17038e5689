"""The provider: settings, and the way from a URL to a result."""

from typing import TYPE_CHECKING

import httpx
from attrs import frozen

from websearch import Context, FetchRequest, FetchResult, WebError, setting
from websearch_http._bot_checks import announces_check, blocked
from websearch_http._download import MAX_PAGE_BYTES, Download, download
from websearch_http._pdf import read_pdf
from websearch_http._redirects import Trail
from websearch_http._robots import Robots
from websearch_http._threads import in_thread

if TYPE_CHECKING:
    from websearch_http._pages import Forward

_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
_UNREADABLE = ("WEB_UNSUPPORTED_CONTENT_TYPE", "WEB_FETCH_TOO_LARGE")


def _header_value(text: str | None) -> str | None:
    if text is not None and not (text.strip().isascii() and text.strip().isprintable()):
        raise ValueError("must be one line of ASCII text")
    return text and text.strip()


@frozen(kw_only=True)
class Settings:
    respect_robots: bool = setting(
        False, description="Fetch only what a site's robots.txt allows for the user agent."
    )
    max_pdf_mb: int = setting(
        30, description="The largest PDF to download, in MB.", minimum=1, maximum=100
    )
    user_agent: str | None = setting(
        None, description="Sent in place of websearch/VERSION.", converter=_header_value
    )


class Http:
    id = "http"
    label = "Local reader"
    description = "Downloads pages and PDFs from this machine and keeps their main content."
    billing = "free"
    default = True
    public_addresses_only = True
    settings_class = Settings

    def __init__(self) -> None:
        self._robots = Robots()

    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        trail = Trail(httpx.URL(request.url))
        while True:
            try:
                if (result := await self._visit(trail, context)) is not None:
                    return result
            except WebError as error:
                if not trail.redirects or error.code != "WEB_BLOCKED_URL":
                    raise
                # Without this the message would name a host that the caller never asked for.
                raise WebError(error.code, f"The page redirects. {error}") from None

    async def _visit(self, trail: Trail, context: Context[Settings]) -> FetchResult | None:
        """None if the trail has moved on."""
        settings = context.settings
        user_agent = settings.user_agent or context.http.headers["User-Agent"]
        if settings.respect_robots:
            await self._robots.check(trail.url, user_agent, context)
        max_pdf_bytes = settings.max_pdf_mb * 1_000_000
        async with context.http.stream(
            "GET",
            trail.url,
            headers={"Accept": _ACCEPT, "User-Agent": user_agent},
            extensions={"max_bytes": max(max_pdf_bytes, MAX_PAGE_BYTES)},
        ) as response:
            url, status = str(trail.url), response.status_code
            if trail.follow_if_redirect(response):
                return None
            if announces_check(response):
                raise blocked(url, status)
            try:
                downloaded = await download(response, max_pdf_bytes)
            except WebError as error:
                if status < 400 or error.code not in _UNREADABLE:
                    raise
                # The status is the news here, whatever came with it.
                note = f"The page answered HTTP {status}, with a body that cannot be read."
                return FetchResult(url=url, status_code=status, content="", warnings=[note])
        if downloaded.kind == "pdf":
            return await read_pdf(downloaded, context.time_left)
        outcome = await in_thread("text", _read, downloaded)
        if isinstance(outcome, FetchResult):
            return outcome
        trail.follow(outcome.location)
        return None


def _read(downloaded: Download) -> "FetchResult | Forward":
    from websearch_http._pages import read_html, read_text  # turbohtml is slow to import

    return read_html(downloaded) if downloaded.kind == "html" else read_text(downloaded)
