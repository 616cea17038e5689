"""Dropping boilerplate: elements that a hint names as such, and that also look like it.

Sites use the same words for layout ("content-with-sidebar", "text-widget"). So a hint is trusted
only if the elements that have it hold a limited share of the page's text.
"""

from collections import defaultdict
from collections.abc import Iterator

from turbohtml import Element

from websearch_http._html.boxes import Box, Boxes
from websearch_http._html.metadata import PageType
from websearch_http._html.select.boilerplate_shapes import CAPTIONS, looks_like_boilerplate
from websearch_http._html.select.captions import captioned_pictures
from websearch_http._html.select.hints import (
    NO_HINTS,
    POST_EXTRAS,
    READER_COMMENTS,
    STRONG,
    WEAK,
    Hints,
    hints_of,
)
from websearch_http._html.select.neighbours import belongs_to_text

# The share of the page past which a hint is not trusted.
_STRONG_SHARE, _WEAK_SHARE = 0.7, 0.3
_DETAILS = "[class*=details i], [class*=description i]"


def drop_boilerplate(
    root: Box, box_of: Boxes, page_type: PageType, headline: Box | None, opening: set[Box]
) -> list[Box]:
    """Returns the suspects: boxes with a hint but no other sign, to be judged by position.

    In the `opening` of a thread, names such as "signature" and "notice" are no hints.
    """
    hinted = hints_of(root, box_of, page_type)
    for box in opening & hinted.keys():
        hinted[box] -= POST_EXTRAS
    for box in headline.self_and_ancestors() if headline else ():
        if box is headline or box.weight > 0.15 * root.weight:
            hinted.pop(box, None)
    # Trusted at any size: comments often outweigh their article, and a footer a short page.
    certain = READER_COMMENTS if page_type in ("article", "product") else NO_HINTS
    certain |= {"footer"} if headline else NO_HINTS
    is_product = page_type == "product"
    suspects = []
    for hints, share in ((STRONG, _STRONG_SHARE), (WEAK | POST_EXTRAS, _WEAK_SHARE)):
        for box, trusted in _trusted(root, hinted, hints, share, certain):
            if belongs_to_text(box, trusted) or (is_product and _is_details(box, trusted)):
                continue
            buries_product = is_product and "reviews" in trusted and 2 * box.prose > root.prose
            if buries_product or looks_like_boilerplate(box, trusted, page_type):
                if trusted <= CAPTIONS and (pictures := captioned_pictures(box.element)):
                    box.element.insert_before(*(Element("p", None, [each]) for each in pictures))
                box.drop()
            else:
                suspects.append(box)
        root.measure()
    return [box for box in dict.fromkeys(suspects) if box.size]


def _is_details(box: Box, hints: Hints) -> bool:
    """Shops put a product's details in a panel that one click opens."""
    return hints <= {"modal", "popup"} and box.element.matches(_DETAILS)


def _trusted(
    root: Box, hinted: dict[Box, Hints], hints: Hints, share: float, certain: Hints
) -> Iterator[tuple[Box, Hints]]:
    outermost = list(_outermost(root, hinted, hints))
    covered: defaultdict[str, float] = defaultdict(float)
    for box, fresh in outermost:
        for hint in fresh:
            covered[hint] += box.weight
    trusted = certain | {hint for hint, size in covered.items() if size < share * root.weight}
    for box, fresh in outermost:
        if fresh & trusted and box.is_on_page():
            yield box, hinted[box] & trusted


def _outermost(root: Box, hinted: dict[Box, Hints], hints: Hints) -> Iterator[tuple[Box, Hints]]:
    """Each remaining box, with those of its hints that none of its ancestors has."""
    unseen_at = {root: hints}
    for box, own in hinted.items():
        if own.isdisjoint(hints) or not box.size:
            continue
        path = []
        while box not in unseen_at and box.parent:
            path.append(box)
            box = box.parent
        unseen = unseen_at[box]
        for box in reversed(path):
            if not box.size:
                unseen = NO_HINTS
            elif box in hinted and (fresh := hinted[box] & unseen):
                yield box, fresh
                unseen -= fresh
            unseen_at[box] = unseen
