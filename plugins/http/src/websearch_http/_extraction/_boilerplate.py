"""Dropping what a tag, a role or a word in a class or id marks as the site's furniture.

Sites also use these words for layout ("content-with-sidebar", "text-widget"). So a mark is
believed only if all that it marks on the page is not too much of what there is to read.
"""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import filterfalse

from ._hidden import is_question
from ._metadata import Kind
from ._outline import HEADINGS, Box, Outline, holders, words

_ROLES = words(
    """navigation banner contentinfo complementary dialog alertdialog search menu menubar toolbar
    tooltip"""
)
_COMMENTS = words("comment comments disqus reply replies")
_STRONG = _COMMENTS | words(
    """<nav> <footer> <aside> <dialog> <noscript> <header> [role]
    nav navbar navigation menu submenu megamenu breadcrumb breadcrumbs footer masthead sidebar
    pagination pager toolbar skip cookie cookies consent gdpr modal popup drawer
    share sharing social newsletter subscribe signup login respond byline
    related recommended recommendations trending popular advert advertisement sponsored
    cart minicart upsell reviews"""
)
_WEAK = words(
    """<button> <label> <legend> <form> <figcaption> [aria-hidden]
    overlay subscription promo ad ads banner widget cta rail latest gallery toc tags
    author meta date timestamp caption credit attribution badge count disclaimer
    form search filter filters facet facets dropdown tooltip feedback btn button actions loading"""
)
# The share of the page past which a mark is not believed.
_STRONG_SHARE, _WEAK_SHARE = 0.7, 0.3
_PARTS_OF_POSTS = _COMMENTS | words("author byline date meta attribution")
_AROUND_POSTS = words("signature joined extras notice reactions stats rank postedit")
# These often outweigh the article or the product that they are about.
_OPINIONS = words("comment reviews")
# In a reference manual, these name the description of a function and its parameters.
_ALSO_IN_MANUALS = words("comment meta tags")
# Shops put a product's details in a panel that one click opens.
_OVERLAYS = words("modal drawer popup")
_DETAILS = "[class*=details i], [class*=description i], [class*=specification i]"

# Classes that tell a state, a subject or a style rule, rather than what the element is.
_NOT_A_NAME = re.compile(
    r"(?:has|no|with|is|tag|category|author)-|elementor-widget|.*(?:[\[:]|[rR]esult|text-caption)"
)
_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])")
_LONGEST_NAMES = 1000
_NOTES = """[class*=note], [class*=callout], [class*=admonition], [class*=aside--], [role=note],
    .topic"""

Marks = frozenset[str]
_NO_MARKS: Marks = frozenset()
_TAGS = frozenset(mark.strip("<>") for mark in _STRONG | _WEAK if mark.startswith("<"))


def drop_boilerplate(root: Box, box_of: Outline, kind: Kind, headline: Box | None) -> None:
    wanted = _STRONG | _WEAK
    if kind is Kind.FORUM:
        wanted = (wanted - _PARTS_OF_POSTS) | _AROUND_POSTS
    marked = _marked(root, box_of, wanted)
    for box in headline.lineage() if headline else ():
        if box is headline or box.weight > 0.15 * root.weight:
            marked.pop(box, None)
    if kind is Kind.PRODUCT:
        for box in [box for box, marks in marked.items() if marks <= _OVERLAYS]:
            if box.element.matches(_DETAILS):
                del marked[box]
    if kind is Kind.OTHER:
        for box in _descriptions_of_code(root, marked):
            del marked[box]
    certain = _OPINIONS if kind in (Kind.ARTICLE, Kind.PRODUCT) else frozenset()
    _drop_believed(root, marked, wanted & _STRONG, _STRONG_SHARE, certain)
    root.measure()
    _drop_believed(root, marked, wanted - _STRONG, _WEAK_SHARE, certain)
    root.measure()


def _descriptions_of_code(root: Box, marked: dict[Box, Marks]) -> list[Box]:
    """Readers' comments quote code too, but they come with a time or a picture."""
    boxes = [box for box, marks in marked.items() if marks <= _ALSO_IN_MANUALS]
    if not boxes or not (with_code := holders(root.element.select("code, tt"))):
        return []
    described = with_code - holders(root.element.select("time, img, form"))
    return [box for box in boxes if box.element in described]


def _marked(root: Box, box_of: Outline, wanted: Marks) -> dict[Box, Marks]:
    @functools.cache
    def marks_in(names: str) -> Marks:
        return _marks_in(names[:_LONGEST_NAMES], wanted)

    marked: defaultdict[Box, Marks] = defaultdict(frozenset)
    for box in box_of.values():
        if (names := box.element.attr("class")) and (marks := marks_in(names)) and box is not root:
            marked[box] = marks
        if box.tag in _TAGS and box is not root:
            marked[box] |= {f"<{box.tag}>"}
    for box in filter(None, map(box_of.get, root.element.select("[id], [role], [aria-hidden]"))):
        attr = box.element.attr
        if (name := attr("id")) and marks_in(name) and not _is_named_for_subject(box, name):
            marked[box] |= marks_in(name)
        if attr("role") in _ROLES:
            marked[box] |= {"[role]"}
        if attr("aria-hidden") == "true":
            marked[box] |= {"[aria-hidden]"}
    return {box: marks for box, marks in marked.items() if not _belongs_to_text(box)}


def _marks_in(names: str, wanted: Marks) -> Marks:
    # Most classes have no such word, which splitting shows much sooner than the patterns do.
    if names.islower() and wanted.isdisjoint(names.replace("-", " ").replace("_", " ").split()):
        return _NO_MARKS
    own = " ".join(filterfalse(_NOT_A_NAME.match, names.split()))
    found = wanted.intersection(" ".join(_WORD.findall(own)).lower().split())
    return found if found.isdisjoint(_COMMENTS) else found - _COMMENTS | {"comment"}


def _is_named_for_subject(box: Box, name: str) -> bool:
    """The id of a manual's section or entry is made from its title, which may be "Cookies"."""
    if box.tag in HEADINGS or box.tag in ("dt", "tr") or (box.tag == "a" and not box.in_link):
        return True
    is_section = box.element.matches("section, .section, [class^=sect], [class^=refsect]")
    return (is_section and name not in _COMMENTS) or "." in name or len(_WORD.findall(name)) > 4


def _belongs_to_text(box: Box) -> bool:
    element = box.element
    match box.tag:
        case "header":
            return element.closest("article, main, section") is not None
        case "aside":
            return element.matches(_NOTES)
        case "button":  # the question of a folded answer
            opens_panel = box.text > 20 and "aria-controls" in element.attrs
            return (
                opens_panel
                or is_question(element)
                or element.closest("h2, h3, h4, h5, dt") is not None
            )
        case "code":
            return True
    if box.block and box.block.tag in HEADINGS and 2 * box.text > box.block.text:
        return True  # a heading's own words, such as its link back to the table of contents
    # Words in the middle of a sentence.
    in_sentence = box.block is not None and box.block.tag == "p" and box.block.own > box.text
    return in_sentence and element.attr("aria-hidden") != "true" and box.text < 50


def _drop_believed(
    root: Box, marked: dict[Box, Marks], marks: Marks, share: float, certain: Marks
) -> None:
    outermost = list(_outermost(root, marked, marks))
    covered: Counter[str] = Counter()
    for box, fresh in outermost:
        for mark in fresh:
            covered[mark] += round(box.weight)
    believed = certain | {mark for mark, size in covered.items() if size < share * root.weight}
    for box, fresh in outermost:
        if fresh & believed:
            box.drop()


def _outermost(root: Box, marked: dict[Box, Marks], marks: Marks) -> Iterator[tuple[Box, Marks]]:
    """Each remaining box that has one of the marks which no box around it has."""
    unseen_at = {root: marks}
    for box, own in marked.items():
        if own.isdisjoint(marks):
            continue
        path = []
        while box not in unseen_at and box.parent:
            path.append(box)
            box = box.parent
        unseen = unseen_at[box]
        for box in reversed(path):
            if not box.text:
                unseen = _NO_MARKS
            elif box in marked and (fresh := marked[box] & unseen):
                yield box, fresh
                unseen -= fresh
            unseen_at[box] = unseen
