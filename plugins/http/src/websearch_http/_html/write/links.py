"""Links and images: absolute, safe to follow, and worth their tokens."""

import re
from itertools import islice
from typing import Any
from urllib.parse import unquote, urldefrag

from turbohtml import Document, Element, Text

from websearch import ErrorCode, Link, Message, WebError
from websearch_http._html.dom import HEADING, element_before

_FOLLOWABLE = re.compile(r"(?:https?|ftp|mailto|tel):", re.IGNORECASE)
# Most addresses are such that resolving would not change them.
_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]*)+/?|/", re.ASCII)
_PLAIN_ADDRESS = re.compile(
    rf"(?P<origin>https?://[a-z0-9.-]+[a-z])(?:{_PLAIN_PATH.pattern})", re.ASCII
)
_PERMALINK_SIGNS = frozenset({"", "#", "¶", "§", "🔗", "\u200b", "\uf0c1"})
# Different pictures may share a description as short as "Screenshot".
_SHORT_ALT = 15
_LAZY_SOURCE = re.compile(r"data-([\w-]*src(set)?|original|lazy(load)?|echo|url)")
_FIRST_OF_SET = re.compile(r"(?:\s[\d.]+[wx]\b|,\s).*", re.DOTALL)
_MAX_ADDRESS = 2_000
# A long <base> is repeated in every link, so a small page could make any amount of Markdown.
_MAX_LINK_CHARS = 20_000_000
# A list that scrolls without end names its other pages only in the head.
_LINKING = """a[href], area[href], frame[src], iframe[src],
    link[href]:is([rel~=next i], [rel~=prev i])"""


def tidy_links(root: Element, base: str) -> None:
    here = urldefrag(base).url + "#"
    for line_break in root.select("a[href] br"):
        line_break.replace_with(Text(" "))
    for fallback in root.select("img + noscript:has(> img[alt])"):
        if placeholder := element_before(fallback):
            placeholder.extract()
    _drop_images_that_repeat_text(root)
    budget = _MAX_LINK_CHARS
    for element in reversed(root.select("a[href], img")):
        budget -= (
            _tidy_image(element, base) if element.tag == "img" else _tidy_link(element, base, here)
        )
        if budget < 0:
            raise _too_many_links()


def every_link(document: Document, base: str) -> tuple[Link, ...]:
    """In page order, navigation included. Only exact repeats are left out."""
    links: dict[Link, None] = {}
    budget = _MAX_LINK_CHARS
    for element in document.select(_LINKING):
        if address := _absolute(element.attr("href") or element.attr("src"), base):
            links[Link(url=address, text=_label(element))] = None
            if (budget := budget - len(address)) < 0:
                raise _too_many_links()
    return tuple(links)


def crawler_fields(document: Document, base: str) -> dict[str, Any]:
    """The values of the page's robots tags, and its canonical address."""
    tags = document.select("meta[name=robots i], meta[name=websearch i]")
    canonical = document.select_one("head link[rel~=canonical i]")
    return {
        "robots": tuple(tag.attr("content") or "" for tag in tags),
        "canonical_url": _absolute(canonical.attr("href"), base) if canonical else None,
    }


def _label(link: Element) -> str:
    text = "".join(islice(link.strings, 100)) if link.tag == "a" else ""
    if not text.strip():
        image = link.select_one("img[alt]") or link
        text = link.attr("aria-label") or image.attr("alt") or link.attr("title") or ""
    return " ".join(text[:1000].split())


def _too_many_links() -> WebError:
    said = "The page's links come to more than {count} characters.", "Fetch a more specific page."
    message = Message("http.many-links", *said, count=f"{_MAX_LINK_CHARS:,}")
    return WebError(ErrorCode.FETCH_TOO_LARGE, message)


def _drop_images_that_repeat_text(root: Element) -> None:
    """A card's picture is often described by its title, and a gallery's pictures all alike."""
    if images := root.select("img[alt]:not(td *, th *, [data-mark=drawing])"):
        said = set(root.stripped_strings)
        for image in images:
            alt = (image.attr("alt") or "").strip()
            if len(alt) > _SHORT_ALT and alt in said:
                image.extract()
            elif not (image.attr("src") or "").startswith("data:"):
                said.add(alt)


def _tidy_image(image: Element, base: str) -> int:
    """Only a described picture tells a reader anything. Icons and thumbnails repeat their text."""
    alt, width = (image.attr("alt") or "").strip(), image.attr("width") or ""
    is_emoji = len(alt) <= 2 and not alt.isascii()
    is_icon = len(width) <= 2 and width.isdecimal() and int(width) > 1  # 1 is for a placeholder
    is_thumbnail = image.closest("a[href]") and not image.closest("p, figure")
    if alt and not (is_emoji or is_icon or is_thumbnail):
        address = _source_of(image, base) or ""
        if address or "data-mark" in image.attrs:
            image.replace_with(Element("img", {"alt": " ".join(alt.split()), "src": address}))
            return len(address)
    if is_emoji or (alt and image.closest("td, th") and not is_thumbnail):  # a tick for "Yes"
        image.tag = "span"
        image.text = alt
    else:
        image.extract()
    return 0


def _source_of(image: Element, base: str) -> str | None:
    """A lazily loaded picture has a placeholder for its `src`, or none."""
    lazy = (name for name in image.attrs if _LAZY_SOURCE.fullmatch(name))
    sources = [image.attr(name) for name in (*sorted(lazy, key=len), "src", "srcset")]
    if (other := element_before(image)) and other.tag == "source":
        sources += [other.attr("data-srcset"), other.attr("srcset")]
    for source in filter(None, sources):
        if address := _absolute(_FIRST_OF_SET.sub("", source[: _MAX_ADDRESS + 1]), base):
            return address
    return None


def _tidy_link(link: Element, base: str, here: str) -> int:
    address = _absolute(href := link.attr("href") or "", base)
    # In a local file no link has an address that can be followed.
    is_local = (address.startswith(here) or address == here[:-1]) if address else href[:1] == "#"
    texts = link.stripped_strings
    first = next(texts, "")
    has_parts = link.find() is not None
    if is_local and first in _PERMALINK_SIGNS and not any(texts) and link.find("img") is None:
        link.replace_with(_anchor_of(link))
    elif (
        not address
        or not first
        or is_local
        or (has_parts and link.select_one("pre, table, a[href]"))
    ):
        del link.attrs["href"]
    else:
        link.attrs.pop("title", None)
        link.attrs["href"] = address
        # A Markdown link holds one line, so a card's link moves to its heading.
        if has_parts and (heading := link.select_one(HEADING)):
            heading.wrap_children(Element("a", {"href": address}))
            link.tag = "div"
        return len(address)
    return 0


def _anchor_of(permalink: Element) -> Element:
    """Some sites put a prefix on the id, and a script finds it from the link's own fragment."""
    name = permalink.attr("id") or permalink.attr("name") or ""
    fragment = unquote((permalink.attr("href") or "").partition("#")[2])
    return Element("span", {"id": fragment if fragment and name.endswith(fragment) else name})


def _absolute(reference: str | None, base: str) -> str | None:
    if not reference or len(reference) > _MAX_ADDRESS:
        return None
    if _PLAIN_ADDRESS.fullmatch(reference):
        return reference
    if _PLAIN_PATH.fullmatch(reference) and (site := _PLAIN_ADDRESS.match(base)):
        return site["origin"] + reference
    # One at a time, since a malformed address would stop the resolving of all after it.
    link = Element("a", {"href": reference})
    try:
        link.resolve_links(base)
    except ValueError:
        return None
    address = link.attr("href") or ""
    return address if _FOLLOWABLE.match(address) else None
