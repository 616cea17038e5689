"""From downloaded HTML or text to a result. Runs in a thread."""

import contextlib
import re

import turbohtml
from attrs import frozen
from turbohtml.detect import detect

from websearch import FetchResult, WebError
from websearch_http._bot_checks import blocked, is_check
from websearch_http._download import Download
from websearch_http._extraction import extract

_NEEDS_JAVASCRIPT = (
    "The page needs JavaScript, which http does not run. "
    "Fetch it with a provider that renders pages: crawl4ai, jina or firecrawl."
)
_WHOLE_PAGE = "No main content was recognised, so this is the whole page."
# A page with no more text than this is a notice: "Loading", "Redirecting", "Enable JavaScript".
_NOTICE_CHARS = 200
_MAX_FORWARDING_CHARS = 1000
_MAX_FORWARDING_SECONDS = 5


@frozen
class Forward:
    """A page that only sends its reader on, as static sites do in place of a redirect."""

    location: str


def read_text(download: Download) -> FetchResult:
    return FetchResult(
        url=download.url,
        status_code=download.status,
        content=decoded(download.body, download.charset),
        format="markdown" if download.kind == "markdown" else "text",
    )


def decoded(body: bytes, charset: str | None) -> str:
    """As in a browser, a charset that is missing or unknown is told from the bytes."""
    with contextlib.suppress(LookupError, ValueError):
        return body.decode(f"whatwg-{charset}").removeprefix("\ufeff")
    return body.decode(detect(body).codec or "utf-8", "replace").removeprefix("\ufeff")


def read_html(download: Download) -> FetchResult | Forward:
    page = extract(download.body, download.url, charset=download.charset)
    if is_check(download.body, download.status, page.title, page.markdown):
        raise blocked(download.url, download.status)
    succeeded = download.status < 300
    if succeeded and len(page.markdown) <= _MAX_FORWARDING_CHARS and (to := _forward(download)):
        return to
    if succeeded and page.needs_javascript and len(page.markdown) <= _NOTICE_CHARS:
        said = f' All it says is "{page.markdown.strip()}".' if page.markdown.strip() else ""
        raise WebError("WEB_PROVIDER_ERROR", _NEEDS_JAVASCRIPT + said)
    notes = {_WHOLE_PAGE: page.whole_page, _NEEDS_JAVASCRIPT: page.needs_javascript}
    return FetchResult(
        url=download.url,
        status_code=download.status,
        title=page.title,
        content=page.markdown,
        warnings=[note for note, applies in notes.items() if applies],
    )


def _forward(download: Download) -> Forward | None:
    if not re.search(rb"http-equiv\s*=\s*[\"']?refresh", download.body, re.IGNORECASE):
        return None
    document = turbohtml.parse(decoded(download.body, download.charset), positions=False)
    with contextlib.suppress(ValueError):  # a target that is no URL
        if refresh := document.meta_refresh(download.url):
            seconds, target = refresh
            moves = target.partition("#")[0] != download.url.partition("#")[0]
            if moves and target.startswith("http") and seconds <= _MAX_FORWARDING_SECONDS:
                return Forward(target)
    return None
