"""Firecrawl's `/v2/scrape`. A page's own 404 is a success, shown only in its metadata."""

import re
from typing import Any

import httpx
from attrs import frozen

from websearch import Context, FetchRequest, FetchResult, WebError
from websearch_firecrawl._service import Firecrawl, Settings, has_failed, post, refusal

_MILLISECONDS_AN_HOUR = 3_600_000


@frozen
class Metadata:
    url: str | None = None
    title: str | None = None
    status_code: Any = None  # a number, or its digits
    error: str | None = None

    @property
    def status(self) -> int | None:
        return int(self.status_code) if re.fullmatch(r"[1-9]\d\d", str(self.status_code)) else None


@frozen
class Page:
    markdown: str | None = None
    metadata: Metadata = Metadata()
    warning: str | None = None


@frozen
class Reply:
    data: Page


class FirecrawlFetch(Firecrawl):
    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        hours = context.settings.max_age_hours
        body = {
            "url": request.url,
            "formats": ["markdown"],
            "onlyMainContent": context.settings.only_main_content,
            "maxAge": hours and hours * _MILLISECONDS_AN_HOUR,
        }
        response = await post(context, "/v2/scrape", body)
        if has_failed(response, context):
            raise _failure(response, context)
        page = context.read(response, Reply, camel_case=True).data
        if page.markdown is None and (page.metadata.status or 200) < 300:
            raise context.page_error(page.metadata.error)
        return FetchResult(
            url=page.metadata.url or request.url,
            status_code=page.metadata.status,
            title=page.metadata.title,
            content=page.markdown or "",
            warnings=[f"firecrawl said: {context.quote(page.warning)}."] if page.warning else [],
        )


def _failure(response: httpx.Response, context: Context[Settings]) -> WebError:
    # The code outranks the status: a dead host can arrive as a 200 or a 500.
    code = context.error_field(response, "code") or ""
    if code.startswith("SCRAPE_") and response.status_code not in (401, 402, 429):
        return context.page_error(context.error_field(response, "error") or code)
    if response.status_code in (400, 403):
        return context.error(response, code="WEB_INVALID_URL")
    return refusal(response, context)
