"""Choosing the part of the page that a person came for."""

from urllib.parse import urlsplit

from turbohtml import Element

from ._boilerplate import drop_boilerplate
from ._clutter import card_grids, drop_link_lists, drop_repeats
from ._metadata import Kind
from ._outline import HEADINGS, Box, Outline, outline, release
from ._posts import simplify_credits

# Parts of a text, which never stand for the whole of it.
_PASSAGES = HEADINGS | {
    "p",
    "ul",
    "ol",
    "li",
    "dl",
    "dd",
    "pre",
    "blockquote",
    "table",
    "tbody",
    "tr",
}
# What a byte of links, and a byte of any text, count against a byte of prose.
_COSTS = {Kind.ARTICLE: (0.5, 0.15), Kind.PRODUCT: (0.5, 0.3)}
_USUAL_COSTS = (0.1, 0.05)
# The prose that may be left outside an article's body: about a standfirst and a byline.
_LEAD_IN = 300
# Most of the elements of many pages, and never worth weighing.
_MENU_ITEMS = ":is(nav, [role=navigation]) li:has(> a)"
_MAIN = ":is(main, [role=main]):not(main *, [role=main] *)"
# A <main> of this weight is believed, whatever else the page holds.
_AMPLE = 1000


def main_content(body: Element, kind: Kind, url: str) -> Box:
    """Prunes the page, and returns the box that holds its content, measured."""
    if kind is Kind.FORUM:
        simplify_credits(body)
    body.remove(_MENU_ITEMS)
    box_of = _outline_of_main(body)
    main = next(iter(box_of.values()))
    headline = _headline(main.element, url) or _headline(body, url)
    drop_boilerplate(main, box_of, kind, box_of.get(headline))

    if kind is not Kind.FORUM and (grids := card_grids(main, box_of)):
        has_subject = kind in (Kind.ARTICLE, Kind.PRODUCT)
        other_prose = main.prose - sum(grid.prose for grid in grids)
        if sum(grid.text for grid in grids) > (4 if has_subject else 1) * other_prose:
            kind = Kind.LISTING
        elif has_subject:
            for grid in grids:
                grid.drop()
            main.measure()

    # Much of a reference page is signatures, which are neither prose nor clutter.
    is_reference = kind is Kind.OTHER and main.element != body and main.element.find("code")
    content = main if kind is Kind.LISTING or is_reference else _densest(main, kind)
    is_technical = content.element.find("pre") is not None
    # In manuals, and in what a page itself calls main, lists of links are often the point.
    keeps_links = kind is Kind.LISTING or (
        kind is Kind.OTHER and (is_technical or main.element != body)
    )
    if not keeps_links and content.prose > content.text / 4:
        drop_link_lists(content, url)
        content.measure()
    if kind is Kind.FORUM or not (kind is Kind.ARTICLE or is_technical):
        drop_repeats(content)
    content.measure()
    if headline and content.text and _are_apart(headline, content.element):
        content.element.insert(0, headline)
    release(box_of)
    return content


def _outline_of_main(body: Element) -> Outline:
    """Of the page's <main>, or of the whole page if that is nearly empty."""
    landmarks = body.select(_MAIN)
    if len(landmarks) == 1:  # the usual case, in which the rest need not be measured
        box_of = outline(landmarks[0])
        if box_of[landmarks[0]].weight >= _AMPLE:
            return box_of
    box_of = outline(body)
    page = box_of[body]
    main = max(filter(None, map(box_of.get, landmarks)), key=lambda box: box.weight, default=page)
    # An index has little prose, and would lose to its own footer by weight alone.
    is_ample = main.weight >= min(0.3 * page.weight, _AMPLE) or main.text >= 0.4 * page.text
    return outline(main.element) if is_ample and main is not page else box_of


def _headline(root: Element, url: str) -> Element | None:
    """The first <h1> that is not a link to another page, as the site's name and a teaser are."""
    path = urlsplit(url).path.rstrip("/")
    for heading in root.select("h1"):
        if not any(heading.stripped_strings) or heading.closest("nav, footer, aside"):
            continue
        link = heading.closest("a[href]") or heading.select_one("a[href]:not([href^='#'])")
        if not link or not any(link.stripped_strings):
            return heading
        if path and (link.attr("href") or "").rstrip("/").endswith(path):
            return heading
    return None


def _are_apart(one: Element, other: Element) -> bool:
    return one != other and one not in other.ancestors and other not in one.ancestors


def _densest(main: Box, kind: Kind) -> Box:
    """The box with the most prose for the least of anything else."""
    boxes = [main]
    for box in boxes:
        boxes += [child for child in box.children if child.prose]
    per_link, per_text = _COSTS.get(kind, _USUAL_COSTS)
    best = max(
        (box for box in reversed(boxes) if box.prose and _is_container(box) and not box.block),
        key=lambda box: box.prose - per_link * box.linked - per_text * box.text,
        default=main,
    )
    if best.prose < main.text / 5:  # prose is not what this page is made of
        return main
    if kind is Kind.ARTICLE:
        most = max(0.8 * best.prose, best.prose - _LEAD_IN)
        while inner := [box for box in best.children if box.prose >= most and _is_container(box)]:
            best = inner[0]
    return _with_code_and_tables(best, main)


def _is_container(box: Box) -> bool:
    return box.tag not in _PASSAGES and bool(box.children or box.element.find())


def _with_code_and_tables(best: Box, main: Box) -> Box:
    """Widens the choice to take in code or data right beside it, however short."""
    parent = best.parent
    if best is main or parent is None:
        return best
    beside = (box for box in parent.children if box is not best and box.text)
    if any(box.tag == "pre" or box.element.find(["pre", "th"]) for box in beside):
        return parent
    return best
