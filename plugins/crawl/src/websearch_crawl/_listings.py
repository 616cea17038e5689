"""The addresses in a sitemap or a feed. Pure functions."""

import contextlib
import io
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin
from xml.etree.ElementTree import ParseError, XMLPullParser

from attrs import Factory, define

from websearch import FetchResult, Link

_STEP_CHARS = 65_536
_BLANK = "\ufeff \t\r\n"
_ROOT = re.compile(r"(?:<\?.*?\?>|<!--.*?-->|<![^>]*>|\s)*+<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
_FEEDS, _SITEMAPS = ("rss", "feed", "RDF"), ("urlset", "sitemapindex")


@define
class Listing:
    """`files` are further sitemaps or feeds. `damage` says why the rest could not be read."""

    pages: list[Link] = Factory(list)
    files: list[str] = Factory(list)
    damage: str | None = None
    is_feed: bool = False


def is_listing(file: FetchResult) -> bool:
    if file.is_feed:
        return True
    start = file.content[:_STEP_CHARS].lstrip(_BLANK)
    if start.startswith("<"):
        return _root_of(start) in (*_FEEDS, *_SITEMAPS)
    words = start.split()[:100]
    return len(words) > 1 and all(word.startswith(("http://", "https://")) for word in words)


def read_listing(file: FetchResult) -> Listing:
    text = file.content.lstrip(_BLANK)
    listing = Listing(is_feed=_root_of(text) in _FEEDS)
    try:
        for is_page, target, title in _entries(text):
            with contextlib.suppress(ValueError):  # an entry that is no URL
                url = urljoin(file.url, target)
                if target and is_page:
                    listing.pages.append(Link(url=url, text=title))
                elif target:
                    listing.files.append(url)
    except ParseError as error:
        listing.damage = str(error)
    return listing


def _root_of(text: str) -> str | None:
    root = _ROOT.match(text, 0, _STEP_CHARS)
    return root[1] if root else None


def _entries(text: str) -> Iterator[tuple[bool, str, str]]:
    """For each: whether it is a page, its address and its title."""
    if not text.startswith("<"):
        yield from ((True, word, "") for word in text.split() if word.lower().startswith("http"))
    elif "<!ENTITY" in text:  # they can expand a hundredfold, and no sitemap needs one
        raise ParseError("it declares entities")
    else:
        yield from _feed_entries(text) if _root_of(text) in _FEEDS else _sitemap_entries(text)


def _sitemap_entries(text: str) -> Iterator[tuple[bool, str, str]]:
    parser: Any = XMLPullParser(["end"])
    for start in range(0, len(text), _STEP_CHARS):
        parser.feed(text[start : start + _STEP_CHARS])
        for _, element in parser.read_events():
            namespace, brace, kind = element.tag.rpartition("}")
            if kind in ("url", "sitemap"):
                yield kind == "url", element.findtext(f"{namespace}{brace}loc", "").strip(), ""
                element.clear()
    parser.close()


def _feed_entries(text: str) -> Iterator[tuple[bool, str, str]]:
    import feedparser  # type: ignore[import-untyped]

    # As a stream, since feedparser would open a string that names a file or an address.
    feed = feedparser.parse(
        io.BytesIO(text.encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    for entry in feed.entries:
        yield True, entry.get("link", "").strip(), " ".join(entry.get("title", "").split())
    for link in feed.feed.get("links", ()):
        if link.get("rel") in ("next", "prev-archive"):
            yield False, link.get("href", ""), ""
    if feed.bozo:
        raise ParseError(feed.bozo_exception)
