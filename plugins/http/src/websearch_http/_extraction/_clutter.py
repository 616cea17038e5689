"""Clutter that is known by its shape rather than its name: teasers, link lists and repeats."""

from urllib.parse import urlsplit

from ._outline import HEADINGS, Box, Outline, holders
from ._posts import POSTERS

_CARD_PROSE = 400
_ROWS_AND_ITEMS = frozenset({"li", "dt", "dd", "td", "th", "tr", "tbody", "thead", "pre", "code"})
# Shorter text repeats by chance. The upper bound keeps the work linear in deeply nested pages.
_REPEAT_SIZES = range(30, 2000)


def card_grids(root: Box, box_of: Outline) -> list[Box]:
    """The outermost boxes made of three or more cards: a linked title or picture, and few words."""
    signs = [*root.element.select("a[href] img")]
    for heading in filter(None, map(box_of.get, root.element.select(", ".join(HEADINGS)))):
        if heading.linked > 0.7 * heading.text:
            signs.append(heading.element)
    titled = holders(signs)
    grids, stack = [], [root]
    while stack:
        box = stack.pop()
        parts = [child for child in box.children if child.text and child.element in titled]
        cards = [part for part in parts if part.linked and part.prose < _CARD_PROSE]
        if len(cards) >= 3 and sum(card.text for card in cards) > 0.7 * box.text:
            if box.tag != "tbody":
                grids.append(box)
        else:
            stack += parts
    return grids


def drop_link_lists(content: Box, url: str) -> None:
    """Drops blocks that only lead elsewhere on the site. Links to other sites are references."""
    site = ".".join((urlsplit(url).hostname or "").split(".")[-2:])
    references: set[Box] = set()
    for box in content.walk():
        address = box.element.attr("href") or "" if box.tag == "a" else ""
        if address.startswith("http") and site not in address:
            for holder in box.lineage():
                if holder in references:
                    break
                references.add(holder)
    for box in content.walk():
        if box.linked > 0.7 * box.text and not (box.prose or box.block or box in references):
            is_heading = box.tag in HEADINGS or [
                child.tag in HEADINGS for child in box.children
            ] == [True]
            if not is_heading and box.tag not in _ROWS_AND_ITEMS:
                box.drop()


def drop_repeats(content: Box) -> None:
    """Drops second copies: a layout for small screens, a carousel's clones, a quoted post."""
    seen: dict[str, Box] = {}
    for box in content.walk():
        parent = box.parent
        if box.text not in _REPEAT_SIZES or parent is None or box.text == parent.text:
            continue
        if box.tag in _ROWS_AND_ITEMS or (box.block and parent.own):
            continue
        first = seen.setdefault("".join(box.element.text.split()), box)
        is_refrain = box.tag == "p" and first.parent is parent
        if (
            first is not box
            and not is_refrain
            and not box.element.closest(f"td, pre, {POSTERS}")
            and not box.element.select_one(f"pre, {POSTERS}")
        ):
            box.drop()
