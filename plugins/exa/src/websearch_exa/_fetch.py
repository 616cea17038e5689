"""Exa's `/contents`. A page that failed arrives inside a 200."""

from attrs import field, frozen

from websearch import Context, FetchRequest, FetchResult
from websearch_exa._service import Exa, Settings, ask

# Other tags carry a status too, such as 504 for a time-out, but the page never sent it.
_TAGS_WITH_THE_PAGES_STATUS = ("CRAWL_NOT_FOUND", "CRAWL_HTTP_", "SOURCE_NOT_AVAILABLE")


@frozen
class Page:
    url: str | None = None
    title: str | None = None
    text: str | None = None


@frozen
class Failure:
    tag: str | None = None
    http_status_code: int | None = None


@frozen
class Status:
    error: Failure | None = None


@frozen
class Reply:
    results: list[Page]
    statuses: list[Status] = field(factory=list)


class ExaFetch(Exa):
    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        body = {"urls": [request.url], "text": True, "maxAgeHours": context.settings.max_age_hours}
        reply = await ask(context, "/contents", body, Reply)
        page = reply.results[0] if reply.results else Page()
        failure = reply.statuses[0].error if reply.statuses else None
        if page.text or (page.text is not None and failure is None):
            return FetchResult(url=page.url or request.url, title=page.title, content=page.text)
        return _failed_page(request.url, failure or Failure(), context)


def _failed_page(url: str, failure: Failure, context: Context[Settings]) -> FetchResult:
    tag = failure.tag or ""
    status = failure.http_status_code or (404 if tag == "CRAWL_NOT_FOUND" else 0)
    if tag.startswith(_TAGS_WITH_THE_PAGES_STATUS) and 400 <= status < 600:
        warning = f"The page answered HTTP {status}, and exa gives no text for such a page."
        return FetchResult(url=url, content="", status_code=status, warnings=[warning])
    code = "WEB_INVALID_URL" if tag == "UNSUPPORTED_URL" else "WEB_PROVIDER_ERROR"
    raise context.page_error(tag, code=code)
