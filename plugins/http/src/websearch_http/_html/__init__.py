"""HTML to the Markdown of what a person came to the page for."""

from urllib.parse import urlsplit

import attrs
from turbohtml import Document

from websearch import ErrorCode, Link, WebError
from websearch_http._html.boxes import measure_boxes
from websearch_http._html.gaps import holders_of_gaps, is_in_content
from websearch_http._html.javascript import SCRIPT, is_empty_without_scripts, is_unmounted_app
from websearch_http._html.json_ld_text import add_product_details, as_body
from websearch_http._html.metadata import (
    declared_date,
    declared_product,
    declared_text,
    is_story,
    page_type_of,
    title_of,
)
from websearch_http._html.parsing import parse
from websearch_http._html.prepare.assembly import assembled_body
from websearch_http._html.prepare.readable import make_readable
from websearch_http._html.select.main_content import main_content
from websearch_http._html.write.anchors import Anchors
from websearch_http._html.write.frames import frame_links
from websearch_http._html.write.inline import mark_struck, struck_selectors
from websearch_http._html.write.links import crawler_fields, every_link
from websearch_http._html.write.markdown import render

# With fewer bytes of text than this, the real content may have been missed.
_SHORT_PAGE = 250
# A JavaScript app's page may have this much text for search engines.
_APP_SUMMARY = 1500
_SENTENCE = 50


@attrs.frozen
class Extracted:
    """`whole_page`: no main content was found, so `markdown` is all of the page.

    `needs_javascript`: the page has next to no text until its scripts run.
    `has_gap`: among its text is a place that a script has yet to fill.
    `omits_comments`: it has readers' comments or reviews that `markdown` lacks.
    """

    markdown: str
    anchors: Anchors
    title: str | None
    links: tuple[Link, ...] = ()
    whole_page: bool = False
    needs_javascript: bool = False
    has_gap: bool = False
    omits_comments: bool = False
    published_at: str | None = None
    robots: tuple[str, ...] = ()
    canonical_url: str | None = None


def extract(
    html: str | bytes,
    url: str,
    *,
    charset: str | None = None,
    with_links: bool = False,
    rendered: bool = False,
) -> Extracted:
    """`charset` is that of the Content-Type header. `rendered` means that its scripts have run.

    Raises WebError for a page past the limits.
    """
    try:
        urlsplit(url)
    except ValueError as error:
        cause = f"The page's address is not a URL: {error}."
        raise WebError(ErrorCode.INVALID_URL, cause) from None
    document = parse(html, charset)
    title, page_type, base = title_of(document), page_type_of(document, url), document.base_url(url)
    product = declared_product(document) if page_type == "product" else None
    links = every_link(document, base) if with_links else ()
    declared = crawler_fields(document, base) if with_links else {}
    declared["published_at"] = declared_date(document)
    may_be_thread = page_type in ("article", "other") and not is_story(document)
    struck = struck_selectors(document)
    body = assembled_body(document)
    is_app = is_unmounted_app(body, rendered=rendered)
    holders = holders_of_gaps(document, body, rendered=rendered)
    content, omits_comments = main_content(body, page_type, url, may_be_thread=may_be_thread)
    has_gap = any(is_in_content(holder, content.element) for holder in holders)
    if product and content.size:
        add_product_details(content.element, *product)
    mark_struck(content.element, struck)
    kept, first = content.size, Extracted(*render(content.element, base), title, links)
    first = attrs.evolve(first, has_gap=has_gap, omits_comments=omits_comments, **declared)
    if kept >= _SHORT_PAGE:
        return attrs.evolve(first, needs_javascript=is_app and kept < _APP_SUMMARY)
    del document, body, content, holders  # so that two trees are never held at once
    page = _retry_short_page(parse(html, charset), base, first, kept)
    omits_comments = omits_comments and not page.whole_page
    return attrs.evolve(page, has_gap=has_gap, omits_comments=omits_comments, **declared)


def _retry_short_page(document: Document, base: str, first: Extracted, kept: int) -> Extracted:
    """Little was kept. Either the page is short, or its text is elsewhere, or scripts bring it."""
    declared = declared_text(document)
    if len(declared) > max(_SHORT_PAGE, 2 * kept):
        return Extracted(*render(as_body(declared), base), first.title, first.links)

    scripts = [script.text for script in document.select(SCRIPT)]
    body = assembled_body(document)
    much = max(_SHORT_PAGE, 3 * kept)
    revealed = make_readable(body, reveal_size=much)
    if kept >= _SENTENCE:  # a short page is not outweighed by its small print
        body.remove(":is(footer, .footer, #footer, .site-footer):not(:has(h1))")
    page = measure_boxes(body)[body]
    needs_javascript = not revealed and is_empty_without_scripts(body, first.markdown, scripts)
    is_full = not needs_javascript and page.size >= max(4 * _SHORT_PAGE, 20 * kept)
    if revealed or is_full or page.prose >= much:
        return Extracted(*render(body, base), first.title, first.links, True, needs_javascript)
    if not kept and (whole := render(body, base))[0]:
        is_whole = page.size > 0 and not needs_javascript
        return Extracted(*whole, first.title, first.links, is_whole, needs_javascript)
    frames = (render(link, base)[0] for link in frame_links(body))
    parts = [first.markdown, *(frame for frame in frames if frame not in first.markdown)]
    return attrs.evolve(first, markdown="\n\n".join(parts), needs_javascript=needs_javascript)
