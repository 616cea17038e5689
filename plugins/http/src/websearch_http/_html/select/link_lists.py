"""Blocks that are mostly links: link lists and previous/next bars."""

from urllib.parse import urlsplit

from turbohtml import Element

from websearch_http._html.boxes import Box, Boxes, with_ancestors
from websearch_http._html.dom import HEADINGS, element_after, element_before
from websearch_http._html.generators import markup
from websearch_http._html.prepare.diagrams import DRAWING
from websearch_http._html.select.contents import CONTENTS
from websearch_http._html.select.neighbours import is_introduced, links_to_file

CARD_PROSE = 400
ROWS_AND_ITEMS = frozenset({"li", "dt", "dd", "td", "th", "tr", "tbody", "thead", "pre", "code"})


def drop_link_lists(content: Box, url: str) -> None:
    """Drops blocks that only lead to other pages of the site, unless the text leads into them."""
    site = site_of(url)
    references = None
    with_lead_in: set[Element | None] = set()
    stack = [content]
    while stack:
        box = stack.pop()
        parts = [child for child in reversed(box.children) if child.linked and not child.block]
        if box.element.matches(CONTENTS):
            continue
        if box.linked <= 0.7 * box.size or box.prose or box is content:
            stack += parts
        elif _goes_with_drawing(box):
            continue
        elif _has_lead_in(box) or (box.tag == "p" and element_before(box.element) in with_lead_in):
            with_lead_in.add(box.element)
        elif not _is_heading(box) and box.tag not in ROWS_AND_ITEMS:
            if references is None:
                links = content.element.select("a[href]")
                references = with_ancestors(link for link in links if is_reference(link, site))
                references |= with_ancestors(content.element.select(CONTENTS))
            if box.element in references:
                stack += parts
            else:
                box.drop()


def site_of(url: str) -> str:
    return ".".join((urlsplit(url).hostname or "").split(".")[-2:])


def is_reference(link: Element, site: str) -> bool:
    """Whether the link leads to another site, or to a file."""
    address = link.attr("href") or ""
    return links_to_file(link) or (address.startswith("http") and site not in address)


def _goes_with_drawing(box: Box) -> bool:
    """A diagram's title, the links to its parts, or those under a frame."""
    if box.element.find("iframe"):
        return True
    holders = (box.element, element_after(box.element))
    return any(each and (each.matches(DRAWING) or each.select_one(DRAWING)) for each in holders)


def _is_heading(box: Box) -> bool:
    return box.tag in HEADINGS or [child.tag in HEADINGS for child in box.children] == [True]


def _has_lead_in(box: Box) -> bool:
    """Whether a sentence or a heading of its own introduces the links."""
    if is_introduced(box):
        return True
    lead = element_before(box.element)
    is_list = len(box.element.find_all("a", limit=2)) > 1
    is_plain = box.tag in ("ul", "ol") or (
        is_list and not box.element.select_one("img, p, b, strong")
    )
    if is_plain and lead and lead.tag == "p":
        goes_on = (after := element_after(box.element)) is not None and after.tag in (
            "p",
            "h2",
            "h3",
        )
        return goes_on or ". " not in lead.text.strip()
    first = box.children[0] if box.children else box
    has_heading = box.tag == "section" and first.tag in ("h2", "h3") and not first.linked
    return is_list and (has_heading or (lead is not None and lead.tag in ("h2", "h3", "h4")))


def drop_prev_next_bars(root: Box, box_of: Boxes) -> None:
    """Drops the bars of a manual that lead to the next page and the one before."""
    for link in root.element.select(f"a:is([rel=next], [rel=prev], {markup('prev or next')})"):
        bar = box_of.get(link.closest("table, ul, div, p"))
        if not bar or bar is root or not 0 < bar.size < CARD_PROSE:
            continue
        if (bar.tag == "table" or not bar.prose) and not bar.element.select_one("h1, h2, p, pre"):
            bar.drop()
    root.measure()
