"""Reading the description that a page of Swagger UI or Redoc shows, in place of the page."""

import asyncio
from collections.abc import Awaitable, Callable

from attrs import evolve

from websearch import Context, ErrorCode, FetchRequest, FetchResult, Message, WebError
from websearch_http._convert.dispatch import convert
from websearch_http._fetch.download import Download
from websearch_http._fetch.redirects import RedirectChain
from websearch_http._files.api_viewers import Viewer, viewer_in_script
from websearch_http._settings import Settings

# A page may name a script, which names a file of settings, which names the description.
_MAX_SETTINGS_FILES = 3
_MAX_OTHERS_NAMED = 8

_Fetch = Callable[[FetchRequest, Context[Settings]], Awaitable[FetchResult]]


async def read_viewer(
    viewer: Viewer,
    chain: RedirectChain,
    request: FetchRequest,
    context: Context[Settings],
    fetch: _Fetch,
) -> FetchResult:
    """Every file is got by `fetch`, so the address guard, robots.txt and the limits hold for it."""
    page_url = str(chain.url.copy_with(fragment=None))

    async def file_at(url: str) -> FetchResult:
        try:
            file = await fetch(FetchRequest(url=url, raw=True, max_age=request.max_age), context)
        except WebError as error:
            cause = "The page shows an API description from {url}. {reason}"
            message = Message("http.api-failed", cause, url=url, reason=error.message)
            is_final = error.code in (ErrorCode.BLOCKED_URL, ErrorCode.FETCH_TOO_LARGE)
            raise WebError(error.code, message, needs_javascript=not is_final) from None
        if (file.status_code or 200) >= 300:
            why = "{url} answers HTTP {status}"
            raise _unread(Message("http.api-status", why, url=url, status=file.status_code))
        return file

    waiting = list(viewer.settings)
    for _ in range(_MAX_SETTINGS_FILES):
        if waiting and not (viewer.inline or viewer.descriptions):
            script = await file_at(waiting.pop(0))
            viewer = await asyncio.to_thread(viewer_in_script, script.content, viewer.base)
            waiting[:0] = viewer.settings
    if viewer.inline:
        file = FetchResult(url=page_url, content=viewer.inline)
    elif viewer.descriptions:
        chain.follow(viewer.descriptions[0], 302)  # a crawl may refuse to go there
        file = await file_at(viewer.descriptions[0])
    else:
        raise _unread(Message("http.api-hidden", "only its scripts know the address"))
    page = await _converted(file.content, file.url, request, context)
    # A file that is given as it is has a warning if it is a description that could not be read.
    if page.verbatim and not page.warnings and "#L" not in request.url:
        raise _unread(Message("http.api-other", "{url} is something else", url=file.url))
    source = Message("http.api-shown", "This is the description that {url} shows.", url=page_url)
    notes = [] if viewer.inline else [source]
    if others := viewer.descriptions[1:]:
        listed = ", ".join(others[:_MAX_OTHERS_NAMED])
        cause = "The page offers {count} more, such as {urls}"
        notes.append(Message("http.api-more", cause, count=len(others), urls=listed))
    return evolve(
        page,
        warnings=(*notes, *file.warnings, *page.warnings),
        freshness=file.freshness.within(chain.freshness),
    )


async def unfollowed(
    viewer: Viewer, download: Download, request: FetchRequest, context: Context[Settings]
) -> FetchResult:
    """For a page that the caller holds, from which nothing may be downloaded."""
    if viewer.inline:
        return await _converted(viewer.inline, download.url, request, context)
    source = (*viewer.descriptions, *viewer.settings)[0]
    cause = "The page only shows an API description, by way of {url}, which was not read."
    return download.result("", warnings=[Message("http.api-unfollowed", cause, url=source)])


async def _converted(
    text: str, url: str, request: FetchRequest, context: Context[Settings]
) -> FetchResult:
    body = text.encode(errors="replace")
    download = Download(url=url, status=200, kind="text", charset="utf-8", body=body)
    page = await convert(download, request, context, rendered=False)
    assert isinstance(page, FetchResult), "only HTML leads elsewhere"
    return page


def _unread(reason: str) -> WebError:
    cause = "The page needs JavaScript, and its API description could not be read: {reason}."
    remedy = 'To have it rendered, run "websearch config set fetch.renderer browser".'
    message = Message("http.api-unread", cause, remedy, reason=reason)
    return WebError(ErrorCode.PROVIDER_ERROR, message, needs_javascript=True)
