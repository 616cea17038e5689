"""Choosing the part of the page that a person came for."""

from urllib.parse import urlsplit

from turbohtml import Element

from websearch_http._html.boxes import (
    Box,
    Boxes,
    measure_boxes,
    measured_without,
    release,
    with_ancestors,
)
from websearch_http._html.generators import markup
from websearch_http._html.metadata import PageType
from websearch_http._html.prepare.hidden import is_shown
from websearch_http._html.prepare.readable import make_readable
from websearch_http._html.select.boilerplate import drop_boilerplate
from websearch_http._html.select.captions import gather_pictures
from websearch_http._html.select.contents import mark_contents, with_contents
from websearch_http._html.select.density import add_sibling_sections, densest, drop_outside_content
from websearch_http._html.select.forum_posts import simplify_bylines
from websearch_http._html.select.lead import lead_of, restore_lead
from websearch_http._html.select.link_lists import drop_link_lists, drop_prev_next_bars
from websearch_http._html.select.neighbours import has_file_links, is_introduced
from websearch_http._html.select.repeats import drop_repeats
from websearch_http._html.select.teasers import are_items, card_grids, drop_announced_teasers
from websearch_http._html.select.threads import (
    is_thread,
    opening_of,
    own_words,
    signed_replies,
    whole_thread,
)

# Removed before measuring, since they are most of many a page's elements. One that holds the
# content, because its end tag is missing, is left for `drop_boilerplate` to judge.
_LANDMARKS = f""":is(nav, [role=navigation], [role=dialog], [role=alertdialog], [role=banner],
    [role=contentinfo], footer:not(main *, article *, blockquote *),
    header:not(main *, article *, section *), body > :is({markup("cookie banner")})
    ):not(:has(main, h1, [role=main]))"""
_AROUND_TEXT = "nav, footer, aside, [role=dialog]"
_MAIN = ":is(main, [role=main]):not(main *, [role=main] *)"
# A <main> of this weight is trusted, whatever else the page holds.
_MUCH_TEXT = 1000
# Less prose than this is no article and no description, whatever the page declares.
_MIN_PROSE = 300
_CARDS_TO_PROSE = {"article": 4, "product": 2}


def main_content(
    body: Element, page_type: PageType, url: str, *, may_be_thread: bool
) -> tuple[Box, bool]:
    """Prunes the page. Returns its content, measured, and whether that leaves out any replies."""
    if page_type == "forum":
        simplify_bylines(body)
    else:
        mark_contents(body, url)
    box_of = _measure_main(body)
    main = next(iter(box_of.values()))
    headline = _headline(main.element, url, prepared=True) or _headline(body, url, prepared=False)
    lead = lead_of(headline) if headline and page_type != "forum" else []
    replies = signed_replies(main, box_of)
    is_declared = page_type == "other" and main.element != body
    opening: set[Box] = set()
    if may_be_thread and is_thread(replies, page_type):
        box_of = _with_simple_bylines(main, box_of)
        main = box_of[main.element]
        replies = [box_of[reply.element] for reply in replies if reply.element in box_of]
        if page_type == "other":  # it may also be a manual with readers' notes
            opening = opening_of(replies)
        page_type = "forum"
    drop_prev_next_bars(main, box_of)
    if suspects := drop_boilerplate(main, box_of, page_type, box_of.get(headline), opening):
        drop_outside_content(suspects, main, page_type)
    if page_type != "forum":
        page_type = _drop_teaser_cards(main, box_of, page_type)

    keeps_all = page_type == "listing" or is_declared
    content = main
    if not keeps_all:
        text = with_contents(densest(main, page_type), main, box_of)
        if page_type == "forum":
            text = whole_thread(text, replies, box_of.get(headline))
        content = add_sibling_sections(text, main, page_type)
    is_technical = content.element.find("pre") is not None
    # In manuals, and in what a page itself calls main, lists of links are often the point.
    keeps_links = keeps_all or (page_type == "other" and is_technical)
    if page_type == "article":
        drop_announced_teasers(content, box_of, url)
    if not keeps_links and content.prose > content.size / 4:
        drop_link_lists(content, url)
        content.measure()
    if page_type == "forum" or not (page_type == "article" or is_technical):
        drop_repeats(content, page_type, own_words(replies) | opening)
    content.measure()
    gather_pictures(content.element)
    if headline and content.size and _are_apart(headline, content.element):
        make_readable(headline)
        content.element.insert(0, headline)
    if content.size:
        restore_lead(lead, content.element)
    release(box_of)
    return content, any(_are_apart(reply.element, content.element) for reply in replies)


def _with_simple_bylines(main: Box, box_of: Boxes) -> Boxes:
    release(box_of)
    simplify_bylines(main.element)
    return measure_boxes(main.element)


def _drop_teaser_cards(main: Box, box_of: Boxes, page_type: PageType) -> PageType:
    """Unless cards are most of the page: then it is a listing. Returns the page's type."""
    if not (grids := card_grids(main, box_of)):
        return page_type
    cards = sum(grid.size for grid in grids)
    with measured_without(grids, main):
        prose, has_subject = main.prose, densest(main, page_type).prose > _MIN_PROSE
    if page_type not in _CARDS_TO_PROSE:
        return "listing" if cards > prose else page_type
    most_teasers = prose * (_CARDS_TO_PROSE[page_type] if has_subject else 1)
    if cards > most_teasers and not _has_story(main, box_of, grids):
        return "listing"
    for grid in grids:
        if page_type == "article" and are_items(grid):
            grid.element.attrs["data-contents"] = ""
        elif not (is_introduced(grid) or has_file_links(grid)):
            grid.drop()
    main.measure()
    return page_type


def _has_story(main: Box, box_of: Boxes, grids: list[Box]) -> bool:
    """An <article> with a headline and ample prose, apart from the cards."""
    with_cards = with_ancestors(grid.element for grid in grids)
    articles = {heading.closest("article") for heading in main.element.select("h1")}
    stories = map(box_of.get, articles - with_cards)
    return any(story and story.prose >= _MUCH_TEXT for story in stories)


def _measure_main(body: Element) -> Boxes:
    """The boxes of the page's <main>, or of the whole page if <main> is nearly empty."""
    landmarks = body.select(_MAIN)
    # The usual case, in which the rest need not be looked at.
    if len(landmarks) == 1 and is_shown(landmarks[0]):
        box_of = _prepare_and_measure(landmarks[0])
        if box_of[landmarks[0]].weight >= _MUCH_TEXT:
            return box_of
        release(box_of)
    box_of = _prepare_and_measure(body)
    page = box_of[body]
    main = max(filter(None, map(box_of.get, landmarks)), key=lambda box: box.weight, default=page)
    # An index has little prose, and would lose to its own footer by weight alone.
    is_ample = main.weight >= min(0.3 * page.weight, _MUCH_TEXT) or main.size >= 0.4 * page.size
    if main is page or not (is_ample or (main.element.find("h1") and main.size > 100)):
        return box_of
    release(box_of)
    return measure_boxes(main.element)


def _prepare_and_measure(root: Element) -> Boxes:
    root.remove(_LANDMARKS)
    make_readable(root)
    return measure_boxes(root)


def _headline(root: Element, url: str, *, prepared: bool) -> Element | None:
    """The first <h1> that is not a link to another page, as the site's name and a teaser are."""
    path = urlsplit(url).path.rstrip("/")
    for heading in root.iter_elements("h1"):
        if not any(heading.stripped_strings) or heading.closest(_AROUND_TEXT):
            continue
        link = heading.closest("a[href]") or heading.select_one("a[href]:not([href^='#'])")
        target = (link.attr("href") or "") if link and any(link.stripped_strings) else None
        is_own = target is None or (path and target.rstrip("/").endswith(path))
        if is_own and (prepared or is_shown(heading)):
            return heading
    return None


def _are_apart(one: Element, other: Element) -> bool:
    return one != other and one not in other.ancestors and other not in one.ancestors
