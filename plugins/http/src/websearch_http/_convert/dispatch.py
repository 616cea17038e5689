"""Choosing the converter for a download, and the lane in which it runs."""

import codecs
import math
from functools import partial

from attrs import evolve

from websearch import Context, FetchRequest, FetchResult
from websearch_http._convert.documents import read_document
from websearch_http._convert.lanes import MEDIUM_TAGS, as_document, as_page
from websearch_http._convert.markdown import document_links
from websearch_http._fetch.download import Download
from websearch_http._fetch.redirects import MetaRefresh
from websearch_http._files.api_viewers import Viewer
from websearch_http._settings import Settings

# Work is measured in HTML tags. So many bytes take about as long to read as one tag does.
_HTML_BYTES_A_TAG, _MARKDOWN_BYTES_A_TAG = 80, 8
_FEED_BYTES_A_TAG, _API_BYTES_A_TAG, _JSON_BYTES_A_TAG = 15, 60, 250


async def convert(
    download: Download, request: FetchRequest, context: Context[Settings], *, rendered: bool
) -> FetchResult | MetaRefresh | Viewer:
    """`rendered` means that a browser has run the page's scripts and followed its refresh."""
    request = evolve(request, on_redirect=None, previous=None)  # a child process gets it pickled
    if download.kind != "document":
        read = partial(_read_page, download, request, rendered)
        return await as_page(read, _work(download, request), context.time_left())
    read_it = partial(read_document, download, request, context)
    page = await as_document(read_it, len(download.body), context.time_left)
    if request.links and download.signature != "pdf":  # a PDF's links are not in its text
        tags = len(page.content) // _MARKDOWN_BYTES_A_TAG
        return evolve(page, links=await as_page(partial(document_links, page.content), tags))
    return page


async def convert_all(download: Download, context: Context[Settings]) -> FetchResult:
    """HTML with no menus or the like around it, of which nothing may be left out."""
    tags = download.body.count(b"<")
    return await as_page(partial(_read_all, download), tags, context.time_left())


def _read_all(download: Download) -> FetchResult:
    from websearch_http._html.fragments import fragment_markdown  # turbohtml is slow to import

    html = download.body.decode(download.charset or "utf-8", "replace")
    markdown, anchors = fragment_markdown(html, download.url)
    return download.result(markdown, anchors=anchors)


def _work(download: Download, request: FetchRequest) -> int:
    body = download.body
    if download.kind != "html":
        return int(len(body) / _bytes_a_tag(download, request))
    if (tags := body.count(b"<")) > MEDIUM_TAGS:
        return tags
    # Scripts and styles are most of many a large page, and cost next to nothing.
    skipped = sum(
        max(rest.find(b"</" + tag), 0)
        for tag in (b"script", b"style")
        for rest in body.split(b"<" + tag)[1:]
    )
    return max(tags, (len(body) - skipped) // _HTML_BYTES_A_TAG)


def _bytes_a_tag(download: Download, request: FetchRequest) -> float:
    """Of a text file, by what it may turn out to be. In UTF-16 no sign shows but a zero byte."""
    body, head = download.body, download.body[:10_000]
    is_data = download.kind == "api" or head.lstrip(codecs.BOM_UTF8 + b" \t\r\n")[:1] in b"[{"
    is_feed = any(sign in head for sign in (b"<rss", b"<feed", b":feed", b":RDF", b"\0"))
    if download.kind == "markdown" or (request.links and download.kind != "api"):
        return _MARKDOWN_BYTES_A_TAG
    if is_feed and not request.raw:
        return _FEED_BYTES_A_TAG
    if not request.raw and (b"openapi" in body or b"swagger" in body):
        return _API_BYTES_A_TAG
    return _JSON_BYTES_A_TAG if is_data else math.inf


def _read_page(
    download: Download, request: FetchRequest, rendered: bool
) -> FetchResult | MetaRefresh | Viewer:
    from websearch_http._convert.pages import read_page  # turbohtml is slow to import

    return read_page(download, request, rendered)
