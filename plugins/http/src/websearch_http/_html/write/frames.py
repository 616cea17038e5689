"""Frames and embedded files, whose content is at another address."""

from turbohtml import Element, Text

from websearch_http._html.prepare.embeds import address_of
from websearch_http._html.prepare.hidden import is_too_small

_FRAMES = "frame[src], iframe, embed[src], object[data]"
_MAX_FRAMES = 20


def link_frames(root: Element) -> None:
    """Replaces each frame with a link, or removes it if it is too small to be read."""
    for frame in root.select("frame, iframe, embed, object"):
        frame.replace_with(_link_to(frame) or Text(""))


def frame_links(body: Element) -> list[Element]:
    return [link for frame in body.select(_FRAMES)[:_MAX_FRAMES] if (link := _link_to(frame))]


def _link_to(frame: Element) -> Element | None:
    address = address_of(frame)
    if is_too_small(frame):
        return None
    scheme, has_scheme, _ = address.strip().lower().partition(":")
    if not scheme or (has_scheme and scheme.isalpha() and scheme not in ("http", "https")):
        return None
    title = (frame.attr("title") or frame.attr("name") or "").strip()
    text = Text(f"Embedded: {title}" if title else "Embedded")
    return Element("p", None, [Element("a", {"href": address}, [text])])
