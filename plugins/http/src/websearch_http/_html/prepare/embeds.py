"""Telling the frames and players that a page shows from its advertisements and trackers."""

import re
from itertools import islice

from turbohtml import Element

from websearch_http._html.dom import opening_text

_FURNITURE = re.compile(
    r"(?<![a-z0-9])(?:ads?|adv|gpt|dfp|share|social|sidebar|comments?)(?![a-z0-9])"
    r"|advert|sponsor|adsby|adslot|captcha|newsletter|disqus"
)
_AD_ADDRESS = re.compile(r"[/.](?:ads?|adserver|pagead|safeframe|recaptcha)[/.]")
_AD_TITLE = re.compile(r"(?:3rd party )?(?:ad|advert\w*|sponsored)(?: content)?", re.IGNORECASE)
# The standard sizes of banners.
_AD_SIZES = frozenset(
    "300x250 336x280 728x90 970x90 970x250 468x60 320x50 320x100 160x600 120x600 300x600".split()
)
_TINY = re.compile(r"(?<![\w-])(?:width|height)\s*:\s*[0-4]?\d(?:px)?\s*(?:[;!]|$)")
_NOT_FOR_READERS = "[aria-hidden=true], [role=presentation], [role=none]"
_MAX_WRAPPERS = 4
_LABEL_CHARS = 60


def keep_embedded_content(root: Element) -> None:
    """Removes the frames that are no content, and makes a frame of each player with controls."""
    for player in root.select(":is(video, audio)[controls]"):
        if source := player if player.attr("src") else player.select_one("source[src]"):
            title = player.attr("title") or player.attr("aria-label") or player.tag
            player.replace_with(Element("iframe", {"src": source.attr("src"), "title": title}))
    seen = set()
    for frame in root.select("iframe"):
        address = address_of(frame)
        if _is_furniture(frame) or (address in seen and frame.closest("noscript")):
            frame.extract()
        seen.add(address)


def address_of(frame: Element) -> str:
    """A frame that loads late, or after consent, has its address in a data attribute."""
    late = (name for name in frame.attrs if name.startswith("data-") and name.endswith("src"))
    return next(filter(None, map(frame.attr, (*late, "src", "data"))), "")


def _is_furniture(frame: Element) -> bool:
    style = frame.attr("style") or ""
    if frame.matches(_NOT_FOR_READERS) or (_TINY.search(style) and "min-" not in style):
        return True
    if _AD_TITLE.fullmatch(frame.attr("title") or ""):
        return True
    if f"{frame.attr('width')}x{frame.attr('height')}" in _AD_SIZES:
        return True
    names = [frame.attr("name"), frame.attr("id"), frame.attr("class")]
    for box in islice(frame.ancestors, _MAX_WRAPPERS):
        if (
            not isinstance(box, Element)
            or box.tag == "body"
            or len(opening_text(box)) > _LABEL_CHARS
        ):
            break
        names += [box.attr("id"), box.attr("class")]
    is_named = _FURNITURE.search(" ".join(filter(None, names)).lower())
    return bool(is_named or _AD_ADDRESS.search(address_of(frame)))
