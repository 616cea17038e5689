"""Recognising the places in a page's text that its scripts have yet to fill."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import cast

from turbohtml import Document, Element, Node, NodeFilter, NodeIterator, Text

from websearch_http._html.dom import element_after, element_before, opening_text
from websearch_http._html.generators import markup
from websearch_http._html.javascript import SCRIPT, is_waiting
from websearch_http._html.prepare.hidden import is_shown

_QUOTED = "script, style, code, pre, kbd, samp, q, blockquote, a, button, option, label, noscript"
_EMPHASIS = "b, strong, i, em"
_BUSY = """[aria-busy=true], [role=progressbar]:not([aria-valuenow]), .spinner, .spinner-border,
    .loading-spinner, .loader, .loading, [class*=skeleton i]"""
_SLOTS = ":is(div, section, ul, ol, dl, table, tbody):not(:has(> *)):is([id], [class], tbody)"
_LISTS = ("ul", "ol", "dl", "table", "tbody")
_LIST_NAME = re.compile(
    r"(?:^|[-_ ])(?:list|listings?|results|items|entries|products|posts|jobs|events|rows)$",
    re.IGNORECASE,
)
# What such a box would bring is not kept anyway.
_FURNITURE = re.compile(
    r"comment|disqus|shar(?:e|ing)|social|related|recommend|newsletter|subscri|cookie|modal|popup"
    r"|video|player|banner|sponsor|taboola|outbrain|advert|(?<![a-z])(?:ads?|gpt|dfp|cart)(?![a-z])",
    re.IGNORECASE,
)
# These are often empty for good, so they count only if they say that they are loading.
_WIDGETS = re.compile(
    r"review|rating|recent|sign-?up|image|gallery|slide|carousel|progress|error|message|suggest"
    r"|pagina|infinite|captcha|(?<![a-z])(?:likes?|toc|nav|menu|form|map|more)(?![a-z])",
    re.IGNORECASE,
)
_TEXT = "p, h2, h3, h4, pre, ul, ol"
_EMBED = re.compile(r"(?:https?:)?//[^?#]*(?:embed|/[\da-f]{5,}\.js)")
_SOURCES = ("data-src", "data-url", "data-include", "data-endpoint", "hx-get")
_SOURCED = f":is(div, section, figure, ul, tbody):is([{'], ['.join(_SOURCES)}])"
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|mp[34]|webm)\b|img|image|anim|lottie")
_FILLS = ("innerHTML", "insertAdjacent", "replaceChildren", "insertRow", ".append", ".html(")
_LOOPS = re.compile(r"\bfor ?\(|\bwhile ?\(|[eE]ach\(|\.map\(|\bfetch\(|\.(?:ajax|getJSON)\(")
_TEXT_MARKUP = re.compile(r"<(?:p|li|tr|td|dd|h[1-6]|article)[\s>]")
_LOOKED_UP = re.compile(
    r"""(?:ById|ByClassName|Selector(?:All)?|\$|jQuery)\(\s*["'`]([^"'`]{1,80})"""
)
_WRITTEN_TO = re.compile(r"(?<![\w.])\w{3,}$")  # an id is a global variable too
_NAME = re.compile(r"[\w-]+")
# A longer script is a library or a whole application, and names all kinds of elements.
_BUNDLE_CHARS = 30_000
_MAX_SUSPECTS = 200
_MAX_WRAPPERS = 6


def holders_of_gaps(document: Document, body: Element, *, rendered: bool) -> list[Element]:
    """For each gap, the element that has it among its text. Found before the page is pruned."""
    scripts = document.select(SCRIPT)
    if not scripts:
        return []
    gaps = [*_placeholders(body), *_empty_slots(body, scripts)]
    if not rendered:  # these stay in the page once they have done their work
        gaps += [*filter(_writes_text, scripts), *body.select(markup("list template"))]
        gaps += [
            *filter(_is_embedding_script, scripts),
            *filter(_names_source, body.select(_SOURCED)),
        ]
    return [holder for gap in gaps[:_MAX_SUSPECTS] if (holder := _holder_of(gap))]


def is_in_content(holder: Element, content: Element) -> bool:
    """A gap has no text to be chosen for, so one right beside the content counts too."""
    if holder == content or content in holder.ancestors:
        return True
    return holder == content.parent


def _placeholders(body: Element) -> Iterator[Element]:
    if notices := set(filter(is_waiting, set(body.stripped_strings))):
        for text in cast("Iterator[Text]", NodeIterator(body, NodeFilter.SHOW_TEXT)):
            box = text.parent
            if text.data.strip() in notices and isinstance(box, Element) and _is_notice(box):
                yield box
    for box in body.select(_BUSY)[:_MAX_SUSPECTS]:
        words = opening_text(box)
        is_blank = not words and box.tag in ("div", "section", "ul", "tbody")
        if is_blank or is_waiting(f"{words}…"):
            yield box


def _is_notice(box: Element) -> bool:
    """The words may also be spoken of in a sentence, or be a heading, a term or a value."""
    words = opening_text(box)
    around = (box.previous_sibling, box.next_sibling)
    is_in_sentence = any(isinstance(each, Text) and each.data.strip() for each in around)
    if not is_waiting(words) or box.closest(_QUOTED) or (is_in_sentence and box.matches(_EMPHASIS)):
        return False
    is_plain = box.tag in ("div", "span", "p") and not box.closest("td, li, dt")
    return is_plain or words.endswith(("...", "…"))


def _empty_slots(body: Element, scripts: list[Element]) -> Iterator[Element]:
    filled = _names_filled_by(scripts)
    for slot in body.select(_SLOTS):
        name = slot.attr("id") or ""
        is_filled = not filled.isdisjoint([name, *(slot.attr("class") or "").split()])
        if (
            is_filled or _is_list(slot) or (name and _is_whole_section(slot))
        ) and not slot.text.strip():
            yield slot
    for table in body.select("table[id]:not(:has(td))"):
        if table.attr("id") in filled:
            yield table
    yield from (each for each in body.select(markup("late part")) if not opening_text(each))


def _names_filled_by(scripts: list[Element]) -> set[str]:
    """The ids and classes that are named by a script which writes lists or paragraphs."""
    names: set[str] = set()
    for code in (script.text for script in scripts):
        is_writer = len(code) < _BUNDLE_CHARS and any(call in code for call in _FILLS)
        if is_writer and (_LOOPS.search(code) or _TEXT_MARKUP.search(code)):
            looked_up = " ".join(_LOOKED_UP.findall(code))
            names.update(_NAME.findall(looked_up))
            targets = (_WRITTEN_TO.search(each[-40:]) for each in code.split(".innerHTML")[:-1])
            names.update(target[0] for target in targets if target)
    return names


def _is_list(slot: Element) -> bool:
    """A class is a weaker sign than an id, so a heading or a paragraph must lead into it."""
    name = slot.attr("id")
    if slot.tag == "tbody" or (name and (slot.tag in _LISTS or _LIST_NAME.search(name))):
        return True
    if not _LIST_NAME.search(slot.attr("class") or ""):
        return False
    before = element_before(slot)
    return before is not None and before.tag in ("h1", "h2", "h3", "p")


def _is_whole_section(slot: Element) -> bool:
    """Whether it is all that stands under a heading."""
    before, after = element_before(slot), element_after(slot)
    if before is None or before.tag not in ("h2", "h3"):
        return False
    next_to = slot.next_sibling
    if isinstance(next_to, Text) and next_to.data.strip():
        return False
    return after is None or after.tag in ("script", "h2", before.tag)


def _writes_text(script: Element) -> bool:
    code = script.text
    if "document.write" not in code or "<scr" in code or "<iframe" in code:
        return False
    return bool(_TEXT_MARKUP.search(code) or ("<div" in code and _LOOPS.search(code)))


def _is_embedding_script(script: Element) -> bool:
    """Whether it follows a paragraph, and its address is that of one item or of an embed."""
    address = script.attr("src") or ""
    if not _EMBED.match(address) or _FURNITURE.search(address) or _WIDGETS.search(address):
        return False
    place: Node | None = script
    for _ in range(_MAX_WRAPPERS):
        if not isinstance(place, Element):
            break
        if (before := element_before(place)) and opening_text(before):
            # A paragraph that is named after the service stands in for the embed.
            names = (before.attr("class") or "").split()
            return before.matches(_TEXT) and not any(f"{name}." in address for name in names)
        place = before or place.parent
    return False


def _names_source(slot: Element) -> bool:
    """Whether an empty element says where its content is, and that is no picture."""
    address = next(filter(None, map(slot.attr, _SOURCES)), "")
    if "/" not in address or _PICTURE.search(f"{slot.attr('class')} {address}".lower()):
        return False
    return not opening_text(slot) and not slot.matches(":has(> :is(img, picture, iframe, svg))")


def _holder_of(gap: Element) -> Element | None:
    """None if the gap is hidden, or named as something other than the page's text."""
    own = opening_text(gap)
    for box in islice((gap, *gap.ancestors), _MAX_WRAPPERS):
        if not isinstance(box, Element):
            break
        if opening_text(box) != own:
            is_seen = is_shown(box if gap.tag == "template" else gap)
            return box if is_seen and not box.closest(_QUOTED) else None
        names = f"{box.attr('id') or ''} {box.attr('class') or ''}"[:300]
        says = own if is_waiting(own) else ""
        if _FURNITURE.search(f"{names} {says}") or (not says and _WIDGETS.search(names)):
            break
    return None
