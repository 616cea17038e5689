"""Telling boilerplate from text by how an element is built, whatever it is called."""

import re

from websearch_http._html.boxes import Box, word_set
from websearch_http._html.dom import element_before
from websearch_http._html.metadata import PageType
from websearch_http._html.prepare.hidden import is_question
from websearch_http._html.select.hints import (
    EXPLICIT,
    METADATA,
    POST_EXTRAS,
    READER_COMMENTS,
    Hints,
)
from websearch_http._html.select.neighbours import has_file_links, has_sentence, is_introduced

CAPTIONS = word_set("<figcaption> caption credit gallery")
_OVERLAYS = word_set("modal popup overlay consent")
_NUMBERED = re.compile(r"\s*[^\W\d]+\.?\s\d[\d.-]*[.:]")
_FIELDS = "form, textarea, input:not([type=checkbox], [type=radio], [type=hidden])"
_BUTTONS = "button, [role=button], a[class*=btn i], a[class*=button i]"
_BYLINE_CLASS = re.compile(r"(?<![a-z])(?:avatar|author|user(?:name)?|date|rating|stars?)(?![a-z])")
_LINKED_TITLES = "a[href] :is(img, h2, h3, h4, h5), :is(h2, h3, h4, h5) > a[href]:not([href^='#'])"
# A box with less prose than this is only the text around a form or some links.
_LITTLE_PROSE = 400
_LABEL_SIZE = 40


def looks_like_boilerplate(box: Box, hints: Hints, page_type: PageType) -> bool:
    element = box.element
    if not hints.isdisjoint(EXPLICIT):
        return True
    if hints <= CAPTIONS | {"widget"} and element.find("iframe"):
        return False
    if box.linked > box.size / 2 or box.in_link:
        return not (is_introduced(box) or has_file_links(box))
    if not hints.isdisjoint(READER_COMMENTS) and _has_byline(box):
        return True
    if not hints.isdisjoint(CAPTIONS):
        return _is_picture_credit(box, page_type)
    if element.select_one("pre, th"):
        return False
    if not hints.isdisjoint(POST_EXTRAS):
        return True
    if (
        "author" in hints
        and box.prose < 3 * _LITTLE_PROSE
        and (box.linked or _is_beside_picture(box))
    ):
        return True
    if not hints.isdisjoint(_OVERLAYS) and _has_button(box):
        return True
    if box.prose < _LITTLE_PROSE and (element.select_one(_FIELDS) or _has_button(box)):
        return True
    return _is_teasers(box) or _is_label(box, hints)


def _has_byline(box: Box) -> bool:
    """Comments and reviews come with a name, a time, a rating or a reply form."""
    if box.element.select_one("time, form, textarea, [itemprop=author]"):
        return True
    parts = box.element.find_all(class_=True, limit=50)
    return any(_BYLINE_CLASS.search((part.attr("class") or "")[:200].lower()) for part in parts)


def _is_picture_credit(box: Box, page_type: PageType) -> bool:
    """A story's photographs are decoration. A numbered figure or a quotation is not."""
    element = box.element
    is_of_quote = (subject := element_before(element)) is not None and subject.tag == "blockquote"
    if is_of_quote or element.select_one("pre, table") or _NUMBERED.match(element.text):
        return False
    is_of_picture = element.closest("figure") is not None or _is_beside_picture(box)
    return is_of_picture and (page_type == "article" or not has_sentence(box))


def _is_beside_picture(box: Box) -> bool:
    holder = box
    while holder.parent and holder.parent.size < box.size + 3 * _LABEL_SIZE:
        holder = holder.parent
    before = element_before(holder.element)
    if before is not None and before.tag in ("img", "picture"):
        return True
    return holder.element.select_one("img, video, picture") is not None


def _has_button(box: Box) -> bool:
    """A button that unfolds an answer does not count."""
    buttons = box.element.select(_BUTTONS)[:9]
    return any(
        not each.matches("[aria-expanded]") and not is_question(each.text) for each in buttons
    )


def _is_teasers(box: Box) -> bool:
    """Linked titles or pictures, with a few words for each."""
    titles = len(box.element.select(_LINKED_TITLES))
    return (titles > 2 or box.linked > box.size / 10) and box.prose < _LITTLE_PROSE * titles


def _is_label(box: Box, hints: Hints) -> bool:
    """A few words that make no sentence, and are no list or figure either."""
    if box.prose > 100 or has_sentence(box):
        return False
    if not hints.isdisjoint(METADATA):
        return True
    if box.element.select_one("li:not(:has(a)), td, dd"):
        return False
    text = box.element.text
    is_name = box.size < _LABEL_SIZE and len(text.split()) < 5 and not any(map(str.isdigit, text))
    return is_name or box.linked > box.size / 5
