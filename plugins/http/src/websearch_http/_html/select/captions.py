"""A photograph's caption becomes its description, so that it is not read as part of the story."""

from itertools import islice

from turbohtml import Element, Text

from websearch_http._html.dom import element_before
from websearch_http._html.prepare.diagrams import DRAWING
from websearch_http._html.write.inline import write_sub_and_superscripts

CAPTIONED = "[data-mark=captioned]"
_CAPTION = ":is(figcaption, [class*=caption i], [class*=credit i]):not(:has(img))"
_ARTICLE = "article, main"
_MAX_WRAPPERS = 3
_SHORTEST_CAPTION = 30


def captioned_pictures(holder: Element) -> list[Element]:
    """The pictures of the captions in this element, taken from their places and described."""
    captions = holder.select(_CAPTION) if holder.find("img") else [holder]
    outermost = set(captions)
    pictures: dict[Element, None] = {}
    for caption in (each for each in captions if outermost.isdisjoint(each.ancestors)):
        text = _one_line(caption)
        picture = _picture_of(caption)
        if picture is None and len(text) >= _SHORTEST_CAPTION:  # that of a video, perhaps
            picture = Element("img")
        if picture is not None and text:
            _describe(picture, text)
            pictures[picture] = None
    for picture in pictures:
        picture.extract()
    return list(pictures)


def gather_pictures(content: Element) -> None:
    """Moves into an article's body the pictures, diagrams and frames before or after it."""
    article = content.closest(_ARTICLE)
    if article is None or article == content:
        return
    content.attrs["data-body"] = ""
    shown = f":is({CAPTIONED}, {DRAWING}, iframe):not([data-body] *, aside *)"
    found = article.select(f"[data-body], {shown}")
    if content in found:
        place = found.index(content)
        before, after = (
            [Element("p", None, [each]) for each in part if each.closest(_ARTICLE) == article]
            for part in (found[:place], found[place + 1 :])
        )
        content.insert(0, Element("div", None, before))
        content.extend(after)


def _one_line(caption: Element) -> str:
    write_sub_and_superscripts(caption)
    for part in caption.select("br, p, div, li, small, cite, span[class]"):
        part.insert_before(Text(" "))
        part.insert_after(Text(" "))
    return " ".join(caption.text.split())


def _picture_of(caption: Element) -> Element | None:
    if (before := element_before(caption)) and before.tag == "img":
        return before
    for holder in islice(caption.ancestors, _MAX_WRAPPERS):
        if not isinstance(holder, Element) or holder.matches("article, main, body"):
            break
        if pictures := holder.find_all("img", limit=3):
            return pictures[-1] if len(pictures) < 3 else None  # a placeholder may come first
        if holder.tag == "figure":
            break
    return None


def _describe(picture: Element, caption: str) -> None:
    alt = " ".join((picture.attr("alt") or "").split())
    if alt == "Image" or alt in caption:
        alt = caption
    elif caption not in alt:
        alt = f"{alt} — {caption}"
    picture.attrs.update({"alt": alt, "data-mark": "captioned"})
    picture.attrs.pop("width", None)
