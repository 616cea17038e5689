"""From downloaded HTML or text to a result. Runs in a thread or a child process."""

import contextlib
import re
from urllib.parse import urlsplit

import turbohtml.detect  # noqa: F401 (registers the codecs named whatwg-*)
from attrs import evolve

from websearch import ErrorCode, FetchRequest, FetchResult, Message, WebError
from websearch_http._convert.markdown import markdown_anchors, markdown_links
from websearch_http._fetch.bot_checks import bot_check_error, is_bot_check, may_be_bot_check
from websearch_http._fetch.directives import with_directives
from websearch_http._fetch.download import Download
from websearch_http._fetch.redirects import MetaRefresh
from websearch_http._files.api_viewers import Viewer, may_be_viewer, viewer_in_page
from websearch_http._files.text import read_file
from websearch_http._html import Extracted, extract
from websearch_http._html.javascript import is_only_notices
from websearch_http._html.parsing import parse

_NEEDS_JAVASCRIPT = Message(
    "http.needs-javascript",
    "The page needs JavaScript, which http does not run.",
    'To have such pages rendered, run "websearch config set fetch.renderer browser", '
    "or name crawl4ai, jina or firecrawl there.",
)
_PART_NEEDS_JAVASCRIPT = Message(
    "http.part-needs-javascript",
    "A script seems to fill in part of this page, and http runs none, so text may be missing.",
    _NEEDS_JAVASCRIPT.remedy,
)
_PART_UNFILLED = Message(
    "http.part-unfilled",
    "Part of the page was still loading or empty after its scripts ran, so text may be missing.",
)
_WHOLE_PAGE = Message(
    "http.whole-page", "No main content was recognised, so this is the whole page."
)
_OMITS_COMMENTS = Message(
    "http.omits-comments", "Readers' comments or reviews were left out. The raw page has them."
)
# A page with no more text than this is a notice: "Loading", "Redirecting", "Enable JavaScript".
_NOTICE_CHARS = 200
_MAX_REFRESH_CHARS = 1000
_MAX_REFRESH_SECONDS = 5
_REFRESH = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.IGNORECASE)
# Parsing more might pass the limit on memory, and the text matters more than its sections.
_MAX_MARKDOWN_LINES = 150_000
_NO_SECTIONS = Message(
    "http.no-sections",
    "The file has over {count} lines, so its sections have no links.",
    count=f"{_MAX_MARKDOWN_LINES:,}",
)
_SHOWS_API = "The page also shows the API description at {url}, which can be fetched."
# Not UTF-16, which a file that can be read as ASCII is not, whatever it says.
_XML_CHARSET = re.compile(rb"""\s*<\?xml [^>]{0,50}encoding=["'](?!(?i:utf))([\w-]{1,30})""")
_GUESSED = "The charset was guessed to be {name}, so accents and currency signs may be wrong."
_MARKDOWN_SUFFIXES = (".md", ".mdx", ".markdown", ".txt")


def read_page(
    download: Download, request: FetchRequest, rendered: bool
) -> FetchResult | MetaRefresh | Viewer:
    if download.kind != "html":
        return _read_text(download, request)
    return _read_raw(download, request) if request.raw else _read_html(download, request, rendered)


def _read_text(download: Download, request: FetchRequest) -> FetchResult:
    text, warnings = _decoded(download.body, download.charset or _xml_charset(download.body))
    is_markdown = download.kind == "markdown"
    # Such files, llms.txt among them, are mostly served as plain text.
    has_links = is_markdown or urlsplit(download.url).path.lower().endswith(_MARKDOWN_SUFFIXES)
    too_long = is_markdown and text.count("\n") > _MAX_MARKDOWN_LINES
    page = download.result(
        text,
        format="markdown" if is_markdown else "text",
        links=markdown_links(text, download.url) if request.links and has_links else (),
        anchors=markdown_anchors(text) if is_markdown and not too_long else (),
        warnings=[*warnings, _NO_SECTIONS] if too_long else warnings,
        cacheable=True,
    )
    return evolve(page, verbatim="text") if is_markdown else read_file(page, request)


def _xml_charset(body: bytes) -> str | None:
    declared = _XML_CHARSET.match(body)
    return declared[1].decode() if declared else None


def _decoded(body: bytes, charset: str | None) -> tuple[str, list[str]]:
    """A charset that is missing or unknown is told from the bytes. A mere guess has a warning."""
    with contextlib.suppress(LookupError, ValueError):
        return body.decode(f"whatwg-{charset}").removeprefix("\ufeff"), []
    import chardet  # slow to import, and most pages never need it

    # The code pages of DOS, old Macs and mainframes would be guessed more often than they are met.
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    guess = chardet.detect(body, encoding_era=eras, max_bytes=len(body) + 1, prefer_superset=True)
    name = guess["encoding"] or "UTF-8"
    text = body.decode(name, "replace").removeprefix("\ufeff")
    is_sure = guess["confidence"] > 0.9 or name.upper().startswith("UTF")
    return text, [] if is_sure else [Message("http.charset-guessed", _GUESSED, name=name)]


def _read_raw(download: Download, request: FetchRequest) -> FetchResult:
    needs_parsing = request.links or may_be_bot_check(download.body)
    links = _extract(download, request).links if needs_parsing else ()
    text, warnings = _decoded(download.body, download.charset)
    return download.result(text, format="html", links=links, warnings=warnings, cacheable=True)


def _read_html(
    download: Download, request: FetchRequest, rendered: bool
) -> FetchResult | MetaRefresh | Viewer:
    page = _extract(download, request, rendered)
    is_final = rendered or download.status >= 300
    if not is_final and (to := _meta_refresh(download, len(page.markdown))):
        return to
    viewer = None
    if not is_final and may_be_viewer(download.body):
        viewer = viewer_in_page(download.body, download.charset, download.url)
    if viewer and len(page.markdown) <= _NOTICE_CHARS:
        return viewer
    apis = viewer.descriptions[:1] if viewer else ()
    shown = [Message("http.shows-api", _SHOWS_API, url=url) for url in apis]
    if page.needs_javascript and download.status < 300 and len(page.markdown) <= _NOTICE_CHARS:
        _refuse_shell(page.markdown.strip(), rendered)
    has_gap = page.has_gap and download.status < 300
    notes = {
        _WHOLE_PAGE: page.whole_page,
        _OMITS_COMMENTS: page.omits_comments,
        _NEEDS_JAVASCRIPT: page.needs_javascript and not rendered,
        _PART_NEEDS_JAVASCRIPT: has_gap and not (page.needs_javascript or rendered),
        _PART_UNFILLED: has_gap and rendered,
    }
    needs_javascript = page.needs_javascript or has_gap
    result = download.result(
        page.markdown,
        title=page.title,
        published_at=page.published_at,
        warnings=[note for note, applies in notes.items() if applies] + shown,
        links=page.links,
        anchors=page.anchors,
        cacheable=not has_gap and (rendered or not needs_javascript),
        needs_javascript=needs_javascript,
        canonical_url=page.canonical_url,
    )
    return with_directives(result, page.robots)


def _refuse_shell(text: str, rendered: bool) -> None:
    """A rendered page may look like a shell and yet be whole, so only notices are refused there."""
    if not rendered:
        message = _NEEDS_JAVASCRIPT
        if text:
            cause = 'The page needs JavaScript, which http does not run. All it says is "{text}".'
            message = Message("http.javascript-notice", cause, message.remedy, text=text)
    elif not text:
        message = Message("http.rendered-blank", "The page showed no text.")
    elif is_only_notices(text):
        cause = 'The page did not finish loading. All it says is "{text}".'
        message = Message("http.rendered-notice", cause, text=text)
    else:
        return
    raise WebError(ErrorCode.PROVIDER_ERROR, message, needs_javascript=True)


def _extract(download: Download, request: FetchRequest, rendered: bool = False) -> Extracted:
    page = extract(
        download.body,
        download.url,
        charset=download.charset,
        with_links=request.links,
        rendered=rendered,
    )
    if is_bot_check(download.body, download.status, page.title, page.markdown):
        raise bot_check_error(download.url, download.status)
    return page


def _meta_refresh(download: Download, chars: int) -> MetaRefresh | None:
    if chars > _MAX_REFRESH_CHARS or not _REFRESH.search(download.body):
        return None
    document = parse(download.body, download.charset)
    # On a page with real text, a refresh in <noscript> leads only to "Please enable JavaScript".
    if chars <= _NOTICE_CHARS:
        document.strip_tags("noscript")
    with contextlib.suppress(ValueError):  # a target that is no URL
        if refresh := document.meta_refresh(document.base_url(download.url)):
            seconds, target = refresh
            moves = target.partition("#")[0] != download.url.partition("#")[0]
            if moves and target.startswith("http") and seconds <= _MAX_REFRESH_SECONDS:
                return MetaRefresh(target)
    return None
