"""Links and images: absolute, safe to follow, and worth their tokens."""

import re
from urllib.parse import urldefrag

from turbohtml import Element, Text

from websearch import WebError

_FOLLOWABLE = re.compile(r"(?:https?|ftp|mailto|tel):", re.IGNORECASE)
_PERMALINK_SIGNS = frozenset({"", "#", "¶", "§", "🔗", "\u200b", "\uf0c1"})
# Different pictures may share a description as short as "Screenshot".
_SHORT_ALT = 15
_MAX_ADDRESS = 2_000
# A long <base> is repeated in every link, so a small page could make any amount of Markdown.
MAX_ADDRESSES = 20_000_000


def tidy_links(root: Element, base: str) -> None:
    here = urldefrag(base).url + "#"
    for line_break in root.select("a[href] br"):
        line_break.replace_with(Text(" "))
    _drop_echoes(root)
    budget = MAX_ADDRESSES
    for element in reversed(root.select("a, img")):
        budget -= (
            _tidy_image(element, base) if element.tag == "img" else _tidy_link(element, base, here)
        )
        if budget < 0:
            raise WebError(
                "WEB_FETCH_TOO_LARGE",
                f"The page's links come to more than {MAX_ADDRESSES:,} characters, "
                "which is too many to read.",
            )


def _drop_echoes(root: Element) -> None:
    """A card's picture is often described by its title, and a gallery's pictures all alike."""
    if images := root.select("img[alt]:not(td *, th *)"):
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
    if alt and len(alt) <= 2 and not alt.isascii():  # an emoji
        image.tag = "span"
        image.text = alt
        return 0
    is_icon = len(width) <= 2 and width.isdecimal()
    is_thumbnail = image.closest("a[href]") and not image.closest("p, figure")
    source = image.attr("data-src") or image.attr("data-lazy-src") or image.attr("src")
    address = _absolute(source, base) if alt and not is_icon and not is_thumbnail else None
    if not address:
        if alt and image.closest("td, th") and not is_thumbnail:  # such as a tick for "Yes"
            image.tag = "span"
            image.text = alt
        else:
            image.extract()
        return 0
    image.replace_with(Element("img", {"alt": " ".join(alt.split()), "src": address}))
    return len(address)


def _tidy_link(link: Element, base: str, here: str) -> int:
    address = _absolute(link.attr("href"), base)
    is_local = address is not None and (address.startswith(here) or address == here[:-1])
    texts = link.stripped_strings
    first = next(texts, "")
    if is_local and first in _PERMALINK_SIGNS and not any(texts) and link.find("img") is None:
        link.extract()
    elif not address or not first or is_local or link.find(["pre", "table", "a"]):
        link.tag = "span"
    else:
        link.attrs.pop("title", None)
        link.attrs["href"] = address
        # A Markdown link holds one line, so a card's link moves to its heading.
        if heading := link.select_one("h1, h2, h3, h4, h5, h6"):
            heading.wrap_children(Element("a", {"href": address}))
            link.tag = "div"
        return len(address)
    return 0


def _absolute(reference: str | None, base: str) -> str | None:
    if not reference or len(reference) > _MAX_ADDRESS:
        return None
    # One at a time, since a malformed address would stop the resolving of all after it.
    link = Element("a", {"href": reference})
    try:
        link.resolve_links(base)
    except ValueError:
        return None
    address = link.attr("href") or ""
    return address if _FOLLOWABLE.match(address) else None
